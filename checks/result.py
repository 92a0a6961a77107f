"""What checking yields. Every renderer draws from these records alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple, get_args

from .language.claim import Claim
from .language.display import Displayed
from .language.evidence import Counterexample, Derivation, Shown
from .language.location import Edit, Span
from .language.printing import definitions, shown, text
from .notes.assertion import Assertion, Problem

Verdict = Literal["proved", "follows", "tested", "refuted", "ill-formed", "suspect", "unchecked"]
Kind = Literal["statement", "step", "slip", "formula"]
Level = Literal["pass", "error", "warning", "unchecked"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
VERIFIED = frozenset({"proved", "follows"})
"""The verdicts that count towards `fail_under`."""


class Rule(NamedTuple):
    verdict: Verdict
    level: Level


RULES = {
    "proved": Rule("proved", "pass"),
    "follows": Rule("follows", "pass"),
    "tested": Rule("tested", "pass"),
    "known-slip": Rule("refuted", "pass"),
    "false-statement": Rule("refuted", "error"),
    "false-step": Rule("refuted", "error"),
    "wrong-number": Rule("refuted", "error"),
    "near-miss": Rule("refuted", "error"),
    "possible-slip": Rule("suspect", "warning"),
    "ill-formed": Rule("ill-formed", "error"),
    "stray-letter": Rule("ill-formed", "error"),
    "doubtful-reading": Rule("suspect", "warning"),
    "undeclared-symbol": Rule("suspect", "warning"),
    "contradictory-hypotheses": Rule("suspect", "warning"),
    "refused-proof": Rule("suspect", "warning"),
    "unread": Rule("unchecked", "unchecked"),
    "undecided": Rule("unchecked", "unchecked"),
    "internal-fault": Rule("unchecked", "error"),
    # The checks of every formula, in docs/rules.md.
    "unpaired-bracket": Rule("ill-formed", "error"),
    "unpaired-bar": Rule("suspect", "warning"),
    "dangling-operator": Rule("ill-formed", "error"),
    "doubled-sign": Rule("ill-formed", "error"),
    "missing-symbol": Rule("suspect", "warning"),
    "uneven-derivative": Rule("ill-formed", "error"),
    "lost-backslash": Rule("ill-formed", "error"),
    "misplaced-relation": Rule("ill-formed", "error"),
    "misplaced-transpose": Rule("ill-formed", "error"),
    "overlapping-cases": Rule("ill-formed", "error"),
    "empty-range": Rule("ill-formed", "error"),
    "lone-differential": Rule("ill-formed", "error"),
    "argmin-for-min": Rule("ill-formed", "error"),
    "wrong-index": Rule("ill-formed", "error"),
    "escaped-index": Rule("ill-formed", "error"),
    "circular-definition": Rule("suspect", "warning"),
    "broken-pattern": Rule("suspect", "warning"),
    "unknown-letter": Rule("ill-formed", "error"),
    "shape-clash": Rule("ill-formed", "error"),
    "misquoted-formula": Rule("ill-formed", "error"),
    "same-operands": Rule("suspect", "warning"),
    "unbraced-script": Rule("suspect", "warning"),
    "missing-differential": Rule("suspect", "warning"),
    "unused-variable": Rule("suspect", "warning"),
    "mismatched-limit": Rule("suspect", "warning"),
    "loose-index": Rule("suspect", "warning"),
    "doubtful-circle": Rule("suspect", "warning"),
    "unused-argument": Rule("suspect", "warning"),
    "doubtful-letter": Rule("suspect", "warning"),
    "half-edited-copy": Rule("suspect", "warning"),
    "doubtful-shape": Rule("suspect", "warning"),
    "misspelled-command": Rule("suspect", "warning"),
    "captured-variable": Rule("suspect", "warning"),
    "lost-index": Rule("suspect", "warning"),
    "broken-chain-rule": Rule("suspect", "warning"),
    "member-for-subset": Rule("suspect", "warning"),
    "unusual-formula": Rule("suspect", "warning"),
}


@dataclass(frozen=True)
class Reading:
    """A claim as it was understood."""

    goal: Shown
    given: tuple[Shown, ...] = ()
    definitions: tuple[Shown, ...] = ()
    sides: tuple[Shown, ...] = ()
    """The left and right of the goal, if it is a relation."""
    places: tuple[Span | None, ...] = ()
    """Where the notes state each hypothesis."""
    guessed: tuple[int, ...] = ()
    """The positions of the hypotheses that are guesses."""
    idle: tuple[int, ...] = ()
    """Those of the hypotheses that do not matter to a finding, since the repaired line is proved without them."""

    @staticmethod
    def of(claim: Claim) -> Reading:
        goal = claim.goal
        sides = goal.args if goal.op in ("le", "lt", "ge", "gt", "eq") else ()
        try:
            given = tuple(map(shown, claim.given))
            return Reading(shown(goal), given, definitions(goal, *claim.given), tuple(map(shown, sides)))
        except RecursionError:
            return Reading(Shown("a formula nested too deeply to print", r"\ldots"))

    def placed(self, assertion: Assertion, claim: Claim) -> Reading:
        """With the place of each hypothesis, and with the guesses marked."""
        spans = {text(term): span for term, span in assertion.places} if self.given else {}
        firm = (assertion.firm or claim).given
        guessed = tuple(n for n, term in enumerate(claim.given[: len(self.given)]) if term not in firm)
        return replace(self, places=tuple(spans.get(part.text) for part in self.given), guessed=guessed)

    def essential(self) -> Reading:
        """Without the idle hypotheses."""
        kept = [n for n in range(len(self.given)) if n not in self.idle]
        return replace(
            self,
            given=tuple(self.given[n] for n in kept),
            places=tuple(self.places[n] for n in kept if self.places),
            guessed=tuple(place for place, n in enumerate(kept) if n in self.guessed),
            idle=(),
        )

    @property
    def stated(self) -> tuple[Shown, ...]:
        """The hypotheses that are no guesses."""
        return tuple(part for n, part in enumerate(self.given) if n not in self.guessed)

    @property
    def guesses(self) -> tuple[Shown, ...]:
        return tuple(self.given[n] for n in self.guessed)

    def __str__(self) -> str:
        words = ("", ", given ", ", guessing ", ", where ")
        clauses = zip(words, ((self.goal,), self.stated, self.guesses, self.definitions), strict=True)
        return "".join(word + "; ".join(part.text for part in parts) for word, parts in clauses if parts)


@dataclass(frozen=True)
class Repair:
    """A small edit after which the line checks."""

    description: str
    edits: tuple[Edit, ...]
    verdict: Literal["proved", "follows", "tested"] | None = None
    """The repair of a formula's form has none, and no reading."""
    reading: Reading | None = None


@dataclass(frozen=True)
class Result(Displayed):
    span: Span
    kind: Kind
    rule: str
    """A key of RULES, which settles the verdict and its level."""
    message: str = ""
    """The headline of a finding, or why a line is unchecked."""
    label: str | None = None
    statement: int | None = None
    """Shared, within a file, by a statement and the steps of its proof."""
    reading: Reading | None = None
    instances: int = 0
    """How many of the instances searched met every hypothesis."""
    counterexample: Counterexample | None = None
    derivation: Derivation | None = None
    repair: Repair | None = None
    notes: tuple[str, ...] = ()
    remark: str | None = None
    """What a reader should be told of a line although it passes."""
    remedy: str | None = None
    """The comment in the notes that would settle an unchecked or suspect line."""
    origin: Span | None = None
    """Where the doubt about an unchecked or suspect line arose."""
    caused_by: Span | None = None
    """The place of the earlier finding that this one follows from."""
    rests_on: tuple[Span, ...] = ()
    """The places of the other lines that its proof uses."""
    reason: str | None = None
    """The reason that a step written in Python gives for itself."""
    intuition: str = ""
    tight_for: str = ""
    """The case of equality, in the words of a theorem's author."""
    garbles: str | None = None
    """The name of the theorem that a known slip gets wrong."""
    claim: Claim | None = field(default=None, compare=False, repr=False)
    """The claim itself, for figures and further questions. It is the one field that JSON leaves out."""

    @property
    def verdict(self) -> Verdict:
        return RULES[self.rule].verdict

    @property
    def level(self) -> Level:
        return RULES[self.rule].level

    @property
    def is_finding(self) -> bool:
        return self.level in ("error", "warning")

    @property
    def cited(self) -> tuple[Span, ...]:
        """The other lines that it follows from, or that a finding with no reading of its own disagrees with."""
        against = (self.origin,) if self.origin and self.is_finding and not self.reading else ()
        return tuple(sorted({*self.rests_on, *against} - {self.span}))


@dataclass(frozen=True)
class Run(Displayed):
    """The results of one command, in the order of the files and of their text. Iterate over it to get them."""

    results: tuple[Result, ...] = ()
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """The lines of each file that a span can name."""
    library: bool = False
    """Whether these are the built-in results, where anything short of a proof is a failure."""
    excluded: tuple[str, ...] = ()
    """The notes and folders that a walk passed over because the settings exclude them."""
    ignored: tuple[Span, ...] = ()
    """The assertions and faulty formulas that `ignore` comments silence."""
    from_python: bool = False
    """Whether some claims were written in Python, where being unchecked is no fault of the reader."""
    fail_under: float = 0
    """The percentage of the assertions that must be verified."""

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    @property
    def counts(self) -> dict[Verdict, int]:
        found = Counter(result.verdict for result in self.results)
        return {verdict: found[verdict] for verdict in VERDICTS}

    @property
    def claims(self) -> tuple[Result, ...]:
        """Without the findings in formulas, which are no assertions."""
        return tuple(result for result in self.results if result.kind != "formula")

    @property
    def checked_nothing(self) -> bool:
        return all(result.verdict == "unchecked" for result in self.results)

    @property
    def verified_percent(self) -> Fraction:
        """Where nothing is asserted, nothing is left to verify. A slip is false on purpose, and is no assertion."""
        verified = [result.verdict in VERIFIED for result in self.results if result.kind in ("statement", "step")]
        return Fraction(100 * sum(verified), len(verified)) if verified else Fraction(100)

    @property
    def falls_short(self) -> bool:
        return self.verified_percent < Fraction(str(self.fail_under))

    @property
    def exit_status(self) -> int:
        if any(problem.fatal for problem in self.problems) or any(r.rule == "internal-fault" for r in self.results):
            return 2
        if self.library:
            return int(any(r.rule != ("known-slip" if r.kind == "slip" else "proved") for r in self.results))
        wrong = any(result.level == "error" for result in self.results)
        return int(wrong or self.falls_short or (self.from_python and self.checked_nothing))

    def steps_of(self, statement: Result) -> list[Result]:
        if statement.statement is None:
            return []
        place = (statement.span.file, statement.statement)
        return [r for r in self.results if r.kind == "step" and (r.span.file, r.statement) == place]
