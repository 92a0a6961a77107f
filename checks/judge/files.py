"""Whole files of notes, in stages. Each stage runs on all the files at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ..language.location import Span
from ..notes.assertion import Assertion
from ..result import Result
from ..runtime.runner import Plan, Runner
from . import premises, repairs
from .decision import Judge
from .lines import Line
from .verdicts import result_of

MOST_USES_OF_A_STRAY = 2
"""A chain counts once."""
FARTHEST_CAUSE = 20
"""How many lines back the cause of a finding is sought."""

Reads = Callable[[list[Line], int], Iterable[int]]


@dataclass(frozen=True)
class Stage:
    """Work on one line. When only some lines are asked about, it is done for those and for the lines they read."""

    label: str
    work: Callable[[Judge, list[Line], int], Plan[None] | None]
    """It is called for every line before any plan starts, so it sees the lines as the stage before left them."""
    reads: Reads = lambda lines, index: ()
    """The other lines whose evidence the work may use; their assertions are always at hand. Only the line's own first
    try is known when this is called."""


class _File:
    def __init__(self, assertions: Sequence[Assertion], asked: Collection[int] | None) -> None:
        self.lines = [Line(assertion) for assertion in assertions]
        self.asked = set(range(len(assertions)) if asked is None else asked)
        self.tried: set[int] = set()
        places = {(each.chain or id(each), letter) for each in assertions for letter in each.undeclared}
        uses = Counter(letter for _, letter in places)
        self.rare_letters = {letter for letter, count in uses.items() if count <= MOST_USES_OF_A_STRAY}

    def with_those_read(self, indices: set[int], reads: Reads) -> set[int]:
        if len(indices) == len(self.lines):
            return indices
        return indices.union(*(reads(self.lines, index) for index in indices))


def judge_files(
    runner: Runner,
    judge: Judge,
    files: Sequence[Sequence[Assertion]],
    asked: Sequence[Collection[int] | None] | None = None,
    settled: Collection[Span] = (),
) -> list[list[Result]]:
    """`asked` has, for each file, the positions of the assertions to judge. By default, that is all.

    The results also hold the lines that those rest on, or whose error they carry along.
    The `settled` lines follow from others, so no long search is spent on a proof of their own.
    """
    every = [_File(*pair) for pair in zip(files, asked or [None] * len(files), strict=True)]
    for line in (line for file in every for line in file.lines):
        line.is_settled = line.assertion.span in settled

    def tried(wanted: list[set[int]]) -> list[set[int]]:
        plans = []
        for file, indices in zip(every, wanted, strict=True):
            plans += [file.lines[index].decide(judge, file.rare_letters) for index in sorted(indices - file.tried)]
            file.tried |= indices
        runner.run(plans, "checking")
        return wanted

    def widened(wanted: list[set[int]], reads: Reads) -> list[set[int]]:
        return tried([file.with_those_read(indices, reads) for file, indices in zip(every, wanted, strict=True)])

    # A finding's verdict may hang on its cause, and on the cause of that.
    reported: list[set[int]] = []
    wanted = tried([file.asked for file in every])
    while wanted != reported:
        reported = wanted
        pairs = zip(every, widened(reported, _possible_causes), strict=True)
        wanted = [file.asked | {n for n in indices if _may_be_wrong(file.lines[n])} for file, indices in pairs]
    # Going back from the last stage, each must cover the lines that the later ones read.
    schedule = []
    for stage in reversed(STAGES):
        schedule.append((stage, wanted))
        wanted = widened(wanted, stage.reads)
    for stage, wanted in reversed(schedule):
        pairs = zip(every, wanted, strict=True)
        plans = [stage.work(judge, file.lines, index) for file, indices in pairs for index in sorted(indices)]
        runner.run([plan for plan in plans if plan], stage.label)
    return [_results(file, indices) for file, indices in zip(every, reported, strict=True)]


def _second_try(judge: Judge, lines: list[Line], index: int) -> Plan[None] | None:
    line = lines[index]
    proved = premises.available(lines, index) if line.deserves_retry else []
    return premises.retry(judge, line, proved) if proved and tuple(proved) != line.premises else None


def _on_trust(judge: Judge, lines: list[Line], index: int) -> Plan[None] | None:
    line = lines[index]
    trusted = premises.available(lines, index, on_trust=True) if line.deserves_retry else []
    return None if all(other.proved for other in trusted) else premises.retry(judge, line, trusted)


def _possible_premises(lines: list[Line], index: int) -> Iterable[int]:
    return premises.candidates(lines, index) if lines[index].deserves_retry else ()


def _long_work(judge: Judge, lines: list[Line], index: int) -> Plan[None] | None:
    """Last tries and repairs concern different lines, so they share a stage and no worker waits for the other."""
    line = lines[index]
    if line.deserves_long_proof:
        return premises.retry(judge, line, premises.available(lines, index), last=True)
    if not _may_be_wrong(line):
        return None
    before, after = (lines[n] if n in _links_beside(lines, index) else None for n in (index - 1, index + 1))
    # Whether the link before holds is settled now, since a last try may change that.
    return repairs.mend(judge, line, before if before and before.holds else None, after)


def _read_in_long_work(lines: list[Line], index: int) -> Iterable[int]:
    return _links_beside(lines, index) if _may_be_wrong(lines[index]) else _possible_premises(lines, index)


def _links_beside(lines: list[Line], index: int) -> list[int]:
    chain = lines[index].assertion.chain
    beside = (n for n in (index - 1, index + 1) if 0 <= n < len(lines))
    return [n for n in beside if chain is not None and lines[n].assertion.chain == chain]


def _may_be_wrong(line: Line) -> bool:
    return line.is_wrong or line.is_refuted


def _possible_causes(lines: list[Line], index: int) -> list[int]:
    """The lines just before a finding, in the same argument."""
    earlier = range(max(0, index - FARTHEST_CAUSE), index) if _may_be_wrong(lines[index]) else ()
    return [n for n in earlier if lines[n].assertion.statement == lines[index].assertion.statement]


def _cause(judge: Judge, lines: list[Line], index: int) -> Plan[None] | None:
    line = lines[index]
    if not line.is_wrong:
        return None
    if line.cause:
        line.repair = None  # the repair of the link before it mends both
        return None
    return repairs.trace_cause(judge, line, [lines[n] for n in _possible_causes(lines, index) if lines[n].is_wrong])


def _guesses(judge: Judge, lines: list[Line], index: int) -> Plan[None] | None:
    line = lines[index]
    return line.drop_guesses(judge) if line.proved and line.assertion.firm and not line.reread else None


_RETRIES = [Stage("proving", _second_try, _possible_premises)] * premises.ROUNDS
STAGES = [
    *_RETRIES,
    Stage("repairing", _long_work, _read_in_long_work),
    *_RETRIES,
    Stage("proving", _on_trust, _possible_premises),
    Stage("tracing", _cause),
    Stage("weighing", _guesses),
]
"""What follows each line's first try."""


def _results(file: _File, judged: set[int]) -> list[Result]:
    """An error is never folded under a mere warning, and what is folded hangs from the first finding."""
    results: dict[Line, Result] = {}
    for line in (file.lines[index] for index in sorted(_with_premises(file.lines, judged))):
        if line.cause:
            line.cause = line.cause.cause or line.cause
            if results[line.cause].level != "error" and result_of(line).level == "error":
                line.cause = None
        results[line] = result_of(line)
    cut = {line.assertion.statement for index, line in enumerate(file.lines) if index not in file.asked}
    return with_remarks_on_proofs(list(results.values()), cut)


def _with_premises(lines: list[Line], indices: set[int]) -> set[int]:
    positions = {line.assertion.span: index for index, line in enumerate(lines)}
    found, fresh = set(indices), indices
    while fresh := {positions[span] for n in fresh for span in lines[n].rests_on if span in positions} - found:
        found |= fresh
    return found


def with_remarks_on_proofs(results: list[Result], cut: Collection[int | None] = ()) -> list[Result]:
    """A statement and its proof get separate verdicts. Where they disagree, say so, unless only a part was judged."""
    results = list(results)
    groups: dict[int, list[int]] = defaultdict(list)
    for index, result in enumerate(results):
        if result.statement is not None and result.statement not in cut:
            groups[result.statement].append(index)

    def remark(index: int, note: str) -> None:
        results[index] = replace(results[index], notes=(*results[index].notes, note))

    for members in groups.values():
        statements = [index for index in members if results[index].kind == "statement"]
        steps = [index for index in members if results[index].kind == "step"]
        verdicts = {results[index].verdict for index in statements}
        wrong = [index for index in steps if results[index].level == "error" and not results[index].caused_by]
        if wrong and statements and verdicts <= {"proved", "tested"}:
            stated = results[statements[0]]
            name = f"the statement at line {stated.span.line}"
            if verdicts == {"proved"}:
                remark(wrong[0], f"{name} is true; only its proof is wrong")
            else:
                remark(wrong[0], f"{name} passed every test, so it may be only its proof that is wrong")
        if steps and all(results[index].verdict == "proved" for index in steps):
            for index in statements:
                if results[index].verdict == "refuted":
                    remark(index, "every line of its proof is true, but they do not reach this statement")
                elif results[index].verdict == "tested":
                    remark(index, "every line of its proof is true, but no way was found from them to this statement")
    return results
