"""Whole documents: the referee's rulings, the verdicts on claims and the findings in formulas, as one list each."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..language.location import Span
from ..notes.assertion import Notes
from ..result import Result
from ..runtime.runner import Runner
from .decision import Judge
from .files import judge_files
from .formulas import with_findings
from .rulings import Hearing


def judge_documents(
    runner: Runner, judge: Judge, documents: Sequence[tuple[Notes, Callable[[Span], bool]]]
) -> list[list[Result]]:
    """Each document comes with the test of which places are asked about."""
    hearings = [Hearing(notes, is_asked, judge.repair) for notes, is_asked in documents]
    pairs = list(zip(documents, hearings, strict=True))

    def heard() -> list[list[int]]:
        while plans := [plan for hearing in hearings for plan in hearing.plans()]:
            runner.run(plans, "refereeing")
        return [
            [n for n, each in enumerate(notes.assertions) if is_asked(each.span) or each.span in hearing.heard]
            for (notes, is_asked), hearing in pairs
        ]

    asked: list[list[int]] | None = None
    judged: list[list[Result]] = []
    # A ruling on a statement may bring in lines that were not asked about.
    while (wanted := heard()) != asked:
        asked, settled = wanted, {span for hearing in hearings for span in hearing.settled()}
        judged = judge_files(runner, judge, [notes.assertions for notes, _ in documents], asked, settled)
        left_open = (hearing.statement_plans(results) for hearing, results in zip(hearings, judged, strict=True))
        runner.run([plan for plans in left_open for plan in plans], "refereeing")
    return [
        [result for result in with_findings(hearing.merged(results), notes.findings) if is_asked(result.span)]
        for ((notes, is_asked), hearing), results in zip(pairs, judged, strict=True)
    ]
