"""Terms as text."""

from __future__ import annotations

from .terms import Term


def text(term: Term) -> str:
    if not term.args:
        return str(term.op if term.data is None else term.data)
    return f"{term.data or term.op}({', '.join(map(text, term.args))})"
