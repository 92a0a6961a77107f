"""How the results of a run are grouped, named and linked on the page."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os.path import abspath, commonpath, dirname, relpath
from pathlib import Path

from ...judge.entries import HEADLINE_LEMMAS
from ...language.location import Span
from ...result import Reading, Result, Run
from ...theorem import Theorem

_WORST_FIRST = ("refuted", "ill-formed", "suspect", "unchecked", "tested", "proved")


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
    def verdict(self) -> str:
        """That of the statement, which a broken proof does not change."""
        return min((result.verdict for result in self.statements or self.steps), key=_WORST_FIRST.index)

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
        self.named = {e.results[0].label: e for e in self.entries if e.results[0].span.file.endswith(".py")}
        """The entries that a reason or a derivation can cite by name."""
        self.cited: list[Entry] = []
        self._link()
        self.anchors = {id(result): self._anchor(f"line-{result.span.line}") for result in run}
        self.consequences: dict[Span | None, list[Result]] = defaultdict(list)
        for result in run:
            self.consequences[result.caused_by].append(result)
        self.findings = {result.span: result for result in self.consequences[None] if result.is_finding}

    def _anchor(self, name: str) -> str:
        slug = re.sub(r"\W+", "-", name).strip("-")[:80] or "entry"
        self._taken[slug] += 1
        return slug if self._taken[slug] == 1 else f"{slug}.{self._taken[slug]}"

    def place(self, span: Span) -> str:
        return f"{self.file_names[span.file]}, " * (len(self.file_names) > 1) + f"line {span.line}"

    def _entries(self) -> Iterator[Entry]:
        groups: dict[tuple[str, int | None, int], list[Result]] = defaultdict(list)
        stretch = 0
        for result in self.run:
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
        latest = {}
        for entry in self.entries:
            for result in entry.results:
                if result.derivation:
                    lemmas = (self._lemma(name) for name in result.derivation.lemmas)
                    lines = (latest.get((result.span.file, premise)) for premise in result.derivation.premises)
                    entry.rests_on += [other for other in (*lemmas, *lines) if other and other is not entry]
                if result.garbles and (garbled := self._lemma(result.garbles)):
                    garbled.slips.append(entry)
            entry.rests_on = list(dict.fromkeys(entry.rests_on))
            for other in entry.rests_on:
                other.used_by.append(entry)
            latest |= {
                (r.span.file, r.reading.goal): entry for r in entry.results if r.reading and r.verdict == "proved"
            }

    def _lemma(self, name: str) -> Entry | None:
        from ...theorems import library

        theorem = library().get(name)
        if name not in self.named and isinstance(theorem, Theorem):
            # The kernel verifies a lemma before a proof may cite it, and a test holds the rest of the library to that.
            reading = Reading.of(theorem.statement)
            stated = Result(
                theorem.span, "statement", "proved", label=name, reading=reading, intuition=theorem.intuition
            )
            self.named[name] = Entry(self._anchor(name), name, [stated])
            self.cited.append(self.named[name])
        return self.named.get(name)

    @property
    def headline(self) -> list[Entry]:
        return [self.named[name] for name in HEADLINE_LEMMAS if self.run.library and name in self.named]

    def sections(self) -> list[Section]:
        """One for each file, without the entries that lead the page."""
        leading, by_file = self.headline, defaultdict(list)
        for entry in self.entries:
            if entry not in leading:
                by_file[entry.results[0].span.file].append(entry)
        return [self._section(file, entries) for file, entries in by_file.items()]

    def _section(self, file: str, entries: list[Entry]) -> Section:
        if not self.run.library:
            return Section(self._anchor(f"file-{self.file_names[file]}"), self.file_names[file], entries)
        topic = Path(file).stem.replace("_", " ").capitalize()
        introduction = ast.get_docstring(ast.parse("\n".join(self.run.sources[file]))) or ""
        return Section(self._anchor(f"topic-{topic}"), topic, entries, introduction)

    def unchecked(self) -> list[tuple[str, list[Result]]]:
        """The lines for each reason, commonest reason first."""
        return sorted(_by_message(r for r in self.run if r.level == "unchecked"), key=lambda item: -len(item[1]))


def _by_message(results: Iterable[Result]) -> Iterable[tuple[str, list[Result]]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.message].append(result)
    return groups.items()
