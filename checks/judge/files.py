"""Whole files of notes, in stages. Each stage runs on all the files at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..notes.assertion import Assertion
from ..result import Result
from ..runtime.runner import Plan, Runner
from . import premises, repairs
from .decision import Judge
from .lines import Line
from .verdicts import result_of

MOST_USES_OF_A_STRAY = 2
"""A chain counts once."""


def judge_files(runner: Runner, judge: Judge, files: Sequence[Sequence[Assertion]]) -> list[list[Result]]:
    all_lines = [[Line(assertion) for assertion in assertions] for assertions in files]
    retries = [("proving", _second_tries)] * premises.ROUNDS
    stages = [("checking", _first_tries), *retries, ("repairing", _long_work), *retries, ("proving", _on_trust)]
    for label, stage in [*stages, ("tracing", _causes), ("weighing", _guesses)]:
        runner.run([plan for lines in all_lines for plan in stage(judge, lines)], label)
    return [with_remarks_on_proofs(_results(lines)) for lines in all_lines]


def _first_tries(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    places = {(line.assertion.chain or id(line), letter) for line in lines for letter in line.assertion.undeclared}
    uses = Counter(letter for _, letter in places)
    rare = {letter for letter, count in uses.items() if count <= MOST_USES_OF_A_STRAY}
    return (line.decide(judge, rare) for line in lines)


def _second_tries(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    for index, line in enumerate(lines):
        if line.deserves_retry:
            proved = premises.available(lines, index)
            if proved and tuple(proved) != line.premises:
                yield premises.retry(judge, line, proved)


def _on_trust(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    for index, line in enumerate(lines):
        trusted = premises.available(lines, index, on_trust=True) if line.deserves_retry else []
        if not all(other.proved for other in trusted):
            yield premises.retry(judge, line, trusted)


def _long_work(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    """Last tries and repairs concern different lines, so they share a stage and no worker waits for the other."""
    yield from _last_tries(judge, lines)
    yield from _repairs(judge, lines)


def _last_tries(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    for index, line in enumerate(lines):
        if line.deserves_long_proof:
            yield premises.retry(judge, line, premises.available(lines, index), last=True)


def _repairs(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    def link(index: int, line: Line) -> Line | None:
        chain = line.assertion.chain
        linked = chain is not None and 0 <= index < len(lines) and lines[index].assertion.chain == chain
        return lines[index] if linked else None

    for index, line in enumerate(lines):
        if line.is_wrong or line.is_refuted:
            before = link(index - 1, line)  # whether it holds is settled now, since a last try may change that
            yield repairs.mend(judge, line, before if before and before.holds else None, link(index + 1, line))


def _causes(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    findings = [line for line in lines if line.is_wrong]
    for index, line in enumerate(findings):
        if line.cause:
            line.repair = None  # the repair of the link before it mends both
        else:
            yield repairs.trace_cause(judge, line, findings[max(0, index - repairs.MOST_CAUSES) : index])


def _guesses(judge: Judge, lines: list[Line]) -> Iterator[Plan[None]]:
    return (line.drop_guesses(judge) for line in lines if line.proved and line.assertion.firm and not line.reread)


def _results(lines: list[Line]) -> list[Result]:
    """An error is never folded under a mere warning, and what is folded hangs from the first finding."""
    results: dict[int, Result] = {}
    for line in lines:
        if line.cause:
            line.cause = line.cause.cause or line.cause
            if results[id(line.cause)].level != "error" and result_of(line).level == "error":
                line.cause = None
        results[id(line)] = result_of(line)
    return list(results.values())


def with_remarks_on_proofs(results: list[Result]) -> list[Result]:
    """A statement and its proof get separate verdicts. Where they disagree, say so."""
    results = list(results)
    groups: dict[int, list[int]] = defaultdict(list)
    for index, result in enumerate(results):
        if result.statement is not None:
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
