"""One JSON object for other programs to read."""

from __future__ import annotations

import json
from itertools import zip_longest
from typing import Any

from ..language.evidence import Shown
from ..result import Reading, Result, Run
from ..runtime.plain_data import encode
from .summary import advice, severity, verified_share


def render(run: Run) -> str:
    problems = [{**encode(p.span), "level": severity(p), "message": p.message} for p in run.problems]
    results = [as_data(result) | {"cited": _cited(result, run)} for result in run]
    whole = {"version": 1, "results": results, "problems": problems, "counts": run.counts, "excluded": run.excluded}
    whole["ignored"] = [encode(span) for span in run.ignored]
    whole["verified_percent"] = verified_share(run)
    return json.dumps(whole).replace("##[", r"##\u005b")  # the same string to a parser, and no command to a log


def _cited(result: Result, run: Run) -> list[dict[str, Any]]:
    return [{**encode(span), "text": span.quoted(run.sources)} for span in result.cited]


def _plain(value: Any) -> Any:
    return encode(value, {Shown: lambda shown: shown.text})


def _hypotheses(reading: Reading) -> list[dict[str, Any]]:
    pairs = enumerate(zip_longest(reading.given, reading.places))
    return [{"text": part.text, "place": encode(span), "guess": n in reading.guessed} for n, (part, span) in pairs]


def as_data(result: Result) -> dict[str, Any]:
    repair = result.repair
    copied = (
        "message",
        "instances",
        "counterexample",
        "derivation",
        "notes",
        "remark",
        "remedy",
        "origin",
        "caused_by",
        "rests_on",
        "reason",
        "garbles",
    )
    return {
        **encode(result.span),
        "kind": result.kind,
        "label": result.label,
        "verdict": result.verdict,
        "level": result.level,
        "rule": result.rule,
        "reading": str(result.reading) if result.reading else None,
        "hypotheses": _hypotheses(result.reading) if result.reading else [],
        **{name: _plain(getattr(result, name)) for name in copied},
        "repair": repair and advice(repair),
        "repair_verdict": repair and repair.verdict,
        "repair_edits": [{**encode(edit.span), "text": edit.text} for edit in (repair.edits if repair else ())],
    }
