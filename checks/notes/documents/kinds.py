"""The words that name a kind of block, in environments, attributes and headings alike."""

from __future__ import annotations

import re

from .model import Kind

_SPELLINGS: dict[Kind, tuple[str, ...]] = {
    "statement": (
        "theorem thm theo",
        "lemma lem lemm",
        "proposition prop prp propo",
        "corollary cor coro corr corol",
        "claim clm",
        "fact",
        "observation obs",
        "property",
        "result",
    ),
    "proof": ("proof pf prf proofof proofsketch sketch", "solution sol soln answer", "derivation"),
    "definition": ("definition def defn defi dfn defin", "notation"),
    "assumption": ("assumption assumptions assum assump asm asmp ass", "hypothesis hyp", "condition", "setting"),
    "remark": ("remark remarks rem rmk", "note", "intuition", "warning", "recall"),
    "example": ("example examples ex exm exmp exa eg", "counterexample"),
    "exercise": ("exercise exercises exr exer", "problem prob", "question", "homework", "quiz"),
    "conjecture": ("conjecture conj cnj",),
    "algorithm": ("algorithm alg algo algorithmic algbox pseudocode procedure",),
}
NAMES: dict[str, tuple[Kind, str]] = {
    word: (kind, group.split()[0]) for kind, groups in _SPELLINGS.items() for group in groups for word in group.split()
}
_DECORATION = re.compile(r"^(?:my|boxed|box|named|new|main|callout|prf|tcb|md|rep|ieee)[-_:]?|[-_]?(?:box|env|[*@])+$")


def block_named(word: str) -> tuple[Kind, str] | None:
    """The kind and full name that `thm`, `Lemma*` or `mylemma` stands for."""
    word = word[:40].lower()
    return NAMES.get(word) or NAMES.get(_DECORATION.sub("", word))
