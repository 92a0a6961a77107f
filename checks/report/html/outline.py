"""How the results of a run are grouped, named and linked on the page."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import abspath, commonpath, dirname, relpath
from pathlib import Path

from ...authoring.theorem import Theorem
from ...language.evidence import Shown
from ...language.location import Span
from ...result import Reading, Result, Run

_WORST_FIRST = ("refuted", "ill-formed", "suspect", "unchecked", "tested", "follows", "proved")


@dataclass(eq=False)
class Entry:
    """A statement with the steps of its proof, a stretch of free-standing lines, or a result that the notes cite."""

    anchor: str
    title: str
    statements: list[Result] = field(default_factory=list)
    steps: list[Result] = field(default_factory=list)
    rests_on: list[Entry] = field(default_factory=list)
    used_by: list[Entry] = field(default_factory=list)
    slips: list[Entry] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        return self.statements + self.steps

    @property
    def is_python(self) -> bool:
        return self.results[0].span.file.endswith(".py")

    @property
    def verdict(self) -> str:
        """That of the statement, which a broken proof does not change."""
        return min((result.verdict for result in self.statements or self.steps), key=_WORST_FIRST.index)

    @property
    def is_its_own_derivation(self) -> bool:
        """Whether the steps are the very lines that the kernel accepted, as they are in a proof written in Python."""
        return bool(self.steps) and all(step.reason and step.verdict == "proved" for step in self.steps)

    def blackboard(self) -> Iterator[tuple[Result, Shown | None]]:
        """Each step, with what to write for it. A link of a chain does not repeat its left side."""
        before: tuple[Shown, ...] = ()
        for step in self.steps:
            goal, sides = (step.reading.goal, step.reading.sides) if step.reading else (None, ())
            if goal and sides and before and sides[0] == before[1] and goal.latex.startswith(sides[0].latex):
                goal = Shown("…" + goal.text.removeprefix(sides[0].text), r"\cdots" + goal.latex[len(sides[0].latex) :])
            yield step, goal
            before = sides

    @property
    def has_faulty_proof(self) -> bool:
        return bool(self.statements) and any(step.level == "error" for step in self.steps)


@dataclass
class Section:
    anchor: str
    title: str
    entries: list[Entry]
    introduction: str = ""


class Outline:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._taken: Counter[str] = Counter()
        files = {result.span.file for result in run} | {problem.span.file for problem in run.problems}
        root = commonpath([dirname(abspath(file)) for file in files]) if files else ""
        self.file_names = {file: relpath(file, root) for file in sorted(files)}
        """A page is published, so it names no folder above the notes."""
        self.entries = list(self._entries())
        self.named = {entry.title: entry for entry in self.entries if run.library}
        """The entries that a reason or a derivation can cite by name."""
        self.cited: list[Entry] = []
        self._link()
        self.anchors = {id(result): self._anchor(f"line-{result.span.line}") for result in run}
        self.consequences: dict[Span | None, list[Result]] = defaultdict(list)
        for result in run:
            self.consequences[result.caused_by].append(result)
        self.findings = [result for result in self.consequences[None] if result.is_finding]
        self.finding_at = {result.span: result for result in reversed(self.findings)}

    def _anchor(self, name: str) -> str:
        slug = re.sub(r"\W+", "-", name).strip("-")[:80] or "entry"
        self._taken[slug] += 1
        return slug if self._taken[slug] == 1 else f"{slug}.{self._taken[slug]}"

    def place(self, span: Span) -> str:
        return f"{self.file_names[span.file]}, " * (len(self.file_names) > 1) + f"line {span.line}"

    def _entries(self) -> Iterator[Entry]:
        groups: dict[tuple[str, int | None, int], list[Result]] = defaultdict(list)
        stretch = 0
        for result in self.run.claims:
            stretch += result.statement is not None
            groups[result.span.file, result.statement, stretch * (result.statement is None)].append(result)
        for (_, number, _), results in groups.items():
            statements = [result for result in results if result.kind != "step" and number is not None]
            steps = [result for result in results if result.kind == "step" or number is None]
            first, last = results[0].span.line, results[-1].span.end_line
            lines = f"Lines {first}–{last}" if last > first else f"Line {first}"
            title = (statements[0].label or f"Statement at line {first}") if statements else lines
            yield Entry(self._anchor(title), title, statements, steps)

    def _link(self) -> None:
        """Notes can rest only on what comes before, so the links never form a loop."""
        earlier: dict[Span, Entry] = {}
        for entry in self.entries:
            found: list[Entry | None] = []
            for result in entry.results:
                found += map(earlier.get, result.rests_on)
                found += map(self._lemma, result.derivation.lemmas if result.derivation else ())
                if result.garbles and (garbled := self._lemma(result.garbles)):
                    garbled.slips.append(entry)
            entry.rests_on = [other for other in dict.fromkeys(found) if other]
            for other in entry.rests_on:
                other.used_by.append(entry)
            earlier |= {result.span: entry for result in entry.results}
            if entry.is_python:
                self.named[entry.title] = entry

    def _lemma(self, name: str) -> Entry | None:
        from ...theorems import library

        theorem = library().get(name)
        if name not in self.named and isinstance(theorem, Theorem):
            # The kernel verifies a lemma before a proof may cite it.
            reading = Reading.of(theorem.statement)
            stated = Result(
                theorem.span, "statement", "proved", label=name, reading=reading, intuition=theorem.intuition
            )
            self.named[name] = Entry(self._anchor(name), name, [stated])
            self.cited.append(self.named[name])
        return self.named.get(name)

    @property
    def headline(self) -> list[Entry]:
        from ...theorems import headlines

        return [self.named[name] for name in headlines() if name in self.named] if self.run.library else []

    def sections(self) -> list[Section]:
        """One for each file, without the entries that lead the page."""
        leading, by_file = self.headline, defaultdict(list)
        for entry in self.entries:
            if entry not in leading:
                by_file[entry.results[0].span.file].append(entry)
        slips_last = sorted(by_file.items(), key=lambda item: item[1][0].results[0].kind == "slip")
        return [self._section(file, entries) for file, entries in slips_last]

    def _section(self, file: str, entries: list[Entry]) -> Section:
        if not self.run.library:
            return Section(self._anchor(f"file-{self.file_names[file]}"), self.file_names[file], entries)
        topic = Path(file.removesuffix("__init__.py")).stem.replace("_", " ").capitalize()
        introduction = ast.get_docstring(ast.parse("\n".join(self.run.sources[file]))) or ""
        return Section(self._anchor(f"topic-{topic}"), topic, entries, introduction)

    def unchecked(self) -> list[tuple[str, list[Result]]]:
        """The lines for each reason, commonest reason first."""
        reasons = defaultdict(list)
        for result in self.run:
            if result.level == "unchecked":
                reasons[result.message].append(result)
        return sorted(reasons.items(), key=lambda item: -len(item[1]))
