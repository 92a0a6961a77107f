"""Explanations from Python. `lemmacheck explain` is a thin layer over this."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from ..authoring.theorem import Slip, Theorem
from ..insight.answers import Foundations, Insight, Need, Sharpness
from ..insight.questions import QUESTIONS, Question, answer
from ..language.claim import Claim
from ..language.display import Displayed
from ..report import explanation, terminal
from ..result import Result, Run
from ..runtime.runner import Inherited, Progress
from .checking import check_all, results_at, run_library, session
from .settings import Settings, UserError

Subject: TypeAlias = str | Theorem | Slip | Claim
"""A string is a library result's name, or FILE:LINE. Of several claims on one line, a finding comes first."""


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """One result in full. It prints as `lemmacheck explain` shows it."""

    result: Result
    insight: Insight
    run: Run = field(compare=False)

    def rows(self) -> Iterator[terminal.Row]:
        return explanation.render(self.result, self.run, self.insight)

    def __repr__(self) -> str:
        return terminal.as_text(self.rows())


def explain(subject: Subject, **settings: Any) -> Explanation:
    """Judge a claim and put every question to it. Keywords are settings, such as `seed=1` or `cache=False`."""
    return _first(explanations(subject, settings))


def needed_hypotheses(subject: Subject, **settings: Any) -> tuple[Need, ...]:
    """For each hypothesis of a claim that holds: a counterexample without it, a proof without it, or "unknown"."""
    return _first(explanations(subject, settings, ["needs"])).insight.needs


def sharp_constant(subject: Subject, **settings: Any) -> Sharpness | None:
    """The best constant, or the range that it is known to lie in. None if the claim has no constant to vary."""
    return _first(explanations(subject, settings, ["sharpness"])).insight.sharpness


def rests_on(subject: Subject, **settings: Any) -> Foundations | None:
    """The earlier lines, lemmas and axioms behind a claim's proof. None unless it is proved or follows."""
    return _first(explanations(subject, settings, [])).insight.foundations


def _first(found: list[Explanation]) -> Explanation:
    return min(found, key=lambda one: not one.result.is_finding)


def explanations(
    subject: Subject,
    options: dict[str, Any],
    questions: Collection[Question] = QUESTIONS,
    progress: Progress | None = None,
) -> list[Explanation]:
    place = re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?:?", subject) if isinstance(subject, str) else None  # and a column
    path = Path(place[1]) if place else Path()
    settings = Settings.near(path).updated(options)
    if place:
        run = check_all(settings, [path], progress=progress)
    elif isinstance(subject, Theorem | Slip | Claim):
        run = check_all(settings, written=[subject], progress=progress)
    elif not isinstance(subject, str):
        raise UserError(f"give a name, FILE:LINE, a Theorem or a Claim to explain, not a {type(subject).__name__}")
    elif Path(subject).suffix:
        raise UserError(f"say which line to explain, as in {subject}:12")
    else:
        run = run_library(settings, [subject], progress)
    results = results_at(run, path, int(place[2])) if place else [run[0]]
    found = insights(run, results, settings, questions, progress)
    return [Explanation(result, insight, run) for result, insight in zip(results, found, strict=True)]


def insights(
    run: Run,
    results: Sequence[Result],
    settings: Settings,
    questions: Collection[Question] = QUESTIONS,
    progress: Progress | None = None,
) -> list[Insight]:
    """The answers for some of a run's results, in their order."""
    from ..theorems import library

    theorems = {
        name: Inherited(entry, identity=name) for name, entry in library().items() if isinstance(entry, Theorem)
    }
    with session(settings, progress) as (runner, judge):
        return answer(runner, judge, run, results, theorems, questions)
