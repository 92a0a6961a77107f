"""Putting the questions to judged claims, all at once."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, Literal, get_args

from ..judge.decision import Judge
from ..result import Result, Run
from ..runtime.runner import Plan, Runner
from .answers import Insight
from .foundations import earlier_lines, foundations
from .hypotheses import need
from .inquiry import Inquiry, Library
from .losses import losses
from .sharpness import sharpness

Question = Literal["needs", "sharpness", "losses"]
"""Those that take work. What a proof rests on is always answered."""
QUESTIONS: tuple[Question, ...] = get_args(Question)


def answer(
    runner: Runner,
    judge: Judge,
    run: Run,
    results: Sequence[Result],
    library: Library,
    questions: Collection[Question] = QUESTIONS,
) -> list[Insight]:
    asked = [
        {q: plans for q, plans in _plans(judge, run, result, library).items() if q in questions} for result in results
    ]
    outcomes = iter(runner.run([plan for one in asked for plans in one.values() for plan in plans], "explaining"))
    insights = []
    for result, one in zip(results, asked, strict=True):
        found = {question: tuple(islice(outcomes, len(plans))) for question, plans in one.items()}
        [constant], [shares] = found.get("sharpness", [None]), found.get("losses", [None])
        insights.append(Insight(found.get("needs", ()), constant, foundations(result, run, library), shares))
    return insights


def _plans(judge: Judge, run: Run, result: Result, library: Library) -> dict[Question, list[Plan[Any]]]:
    if result.claim is None or result.verdict not in ("proved", "follows", "tested", "refuted"):
        return {}
    steps = tuple(run.steps_of(result)) if result.kind == "statement" else ()
    inquiry = Inquiry(judge, result.claim, result, steps, tuple(earlier_lines(result, run)), library)
    if result.verdict == "refuted":
        return {"sharpness": [sharpness(inquiry)]}
    needs = [need(inquiry, position) for position in range(len(result.claim.given))]
    return {"losses": [losses(inquiry)], "needs": needs, "sharpness": [sharpness(inquiry)]}
