"""Plant one slip at a time in the verified lines of some notes, and count how many lemmacheck catches.

    python benchmarks/planted_slips.py FOLDER [FILE...] [--count N] [--seed N] [--jobs N]

FOLDER is copied, so the notes are never changed. It must hold their macro files too. Each FILE is a path within it,
and with none, all its notes but notebooks are used. A mutant differs from a `proved` or `follows` line in one token.
Some mutants are still true, so those that stay verified are listed, to be read: a false one is a fault of soundness.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Literal

from lemmacheck import Result, Run, check

Outcome = Literal["error", "warning", "verified", "missed"]

VERIFIED = ("proved", "follows")
KINDS = ("sign", "relation", "number", "power", "index", "letter", "transpose")

_TOKEN = re.compile(
    r"""(?P<words>\\(?:text[a-z]*|math(?:rm|bb)|operatorname\*?|mbox|label|tag|eqref|begin|end|[hv]space)\s*\{[^{}]*\}
        | \\\\\[[^\]]*\] | %.*)
    | (?P<transpose>\^(?:\\(?:top|intercal)\b|T|\{(?:\\top|\\intercal|T|\\math(?:rm|sf)\{T\})\}))
    | \\[A-Za-z]+ | \\. | \d+ | \S""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[A-Za-z]|\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|eta|theta|lambda|mu|nu|rho|sigma|tau)")
_SIGNS = {"+": "-", "-": "+"}
_RELATIONS = {r"\le": r"\ge", r"\leq": r"\geq", "<": ">", "≤": "≥"}
_RELATIONS |= {reverse: relation for relation, reverse in _RELATIONS.items()}


@dataclass(frozen=True)
class Token:
    line: int
    column: int
    text: str
    role: str
    """`^` or `_` within a script, `transpose` for a whole one, and otherwise empty."""


@dataclass(frozen=True)
class Mutant:
    original: Result
    token: Token
    text: str
    kind: str

    def applied(self, lines: Sequence[str]) -> list[str]:
        edited, row, start = list(lines), self.token.line - 1, self.token.column - 1
        before, after = lines[row][:start], lines[row][start + len(self.token.text) :]
        # A letter must not run into the name of a command.
        runs_on = self.text.startswith("\\") and after[:1].isalpha()
        runs_back = self.text.isalpha() and re.search(r"\\[A-Za-z]+$", before) is not None
        edited[row] = before + " " * runs_back + self.text + " " * runs_on + after
        return edited


def tokens(result: Result, lines: Sequence[str]) -> Iterator[Token]:
    """Those of the relation that a result judges, without its words and layout."""
    span, groups, pending = result.span, [""], ""
    for number in range(span.line, span.end_line + 1):
        line = lines[number - 1]
        start = span.column - 1 if number == span.line else 0
        end = span.end_column - 1 if number == span.end_line else len(line)
        for match in _TOKEN.finditer(line, start, end):
            role, text = pending or groups[-1], match[0]
            pending = text if text in ("^", "_") else ""
            if text == "{":
                groups.append(role)
            elif text == "}":
                groups = groups[:-1] or [""]
            elif not match["words"]:
                yield Token(number, match.start() + 1, text, "transpose" if match["transpose"] else role)


def mutants(result: Result, lines: Sequence[str], rng: random.Random) -> Iterator[Mutant]:
    """One for each token that can change. A letter becomes another that the line uses in the same role."""
    written = list(tokens(result, lines))
    for token in written:
        in_script = {"^": "power", "_": "index"}.get(token.role)
        if token.role == "transpose":
            yield Mutant(result, token, "", "transpose")
        elif token.text in _RELATIONS and not in_script:
            yield Mutant(result, token, _RELATIONS[token.text], "relation")
        elif token.text in _SIGNS:
            yield Mutant(result, token, _SIGNS[token.text], in_script or "sign")
        elif token.text.isdecimal():
            yield Mutant(result, token, token.text[:-1] + str(int(token.text[-1]) % 9 + 1), in_script or "number")
        elif _LETTER.fullmatch(token.text):
            others = {other.text for other in written if other.role == token.role and _LETTER.fullmatch(other.text)}
            if others := others - {token.text}:
                yield Mutant(result, token, rng.choice(sorted(others)), in_script or "letter")


def chosen(runs: dict[str, Run], count: int, rng: random.Random) -> list[Mutant]:
    """The kinds take turns, since letters would otherwise crowd out the rest."""
    by_kind: dict[str, list[Mutant]] = defaultdict(list)
    for file, run in runs.items():
        for result in run:
            if result.verdict in VERIFIED and result.span.file == file:
                for mutant in mutants(result, run.sources[file], rng):
                    by_kind[mutant.kind].append(mutant)
    for pool in by_kind.values():
        rng.shuffle(pool)
    return list(filter(None, chain.from_iterable(zip_longest(*by_kind.values()))))[:count]


def outcome(mutant: Mutant, before: Run, jobs: int) -> Outcome:
    span = mutant.original.span
    file = Path(span.file)
    saved = file.read_bytes()
    file.write_text("\n".join(mutant.applied(before.sources[span.file])), encoding="utf-8")
    try:
        after = check(f"{file}:{span.line}-{span.end_line}", jobs=jobs)
    finally:
        file.write_bytes(saved)
    known = {(result.span.line, result.rule) for result in before if result.span.file == span.file}
    levels = {result.level for result in after if (result.span.line, result.rule) not in known}
    if levels & {"error", "warning"}:
        return "error" if "error" in levels else "warning"
    # The edit may move the end of the relation, but not its start.
    own = [result for result in after if (result.span.line, result.span.column) == (span.line, span.column)]
    return "verified" if any(result.verdict in VERIFIED for result in own) else "missed"


def table(outcomes: Sequence[tuple[Mutant, Outcome]]) -> Iterator[str]:
    yield "| Mutation | Mutants | Flagged | As errors | Still verified |"
    yield "|---|---|---|---|---|"
    for kind in (*KINDS, "all"):
        counts = Counter(found for mutant, found in outcomes if kind in (mutant.kind, "all"))
        if total := counts.total():
            figures = (counts["error"] + counts["warning"], counts["error"], counts["verified"])
            yield f"| {kind} | {total} | " + " | ".join(f"{n} ({n / total:.0%})" for n in figures) + " |"


def survivors(outcomes: Sequence[tuple[Mutant, Outcome]], runs: dict[str, Run], root: Path) -> Iterator[str]:
    verified = [mutant for mutant, found in outcomes if found == "verified"]
    for mutant in sorted(verified, key=lambda mutant: (KINDS.index(mutant.kind), mutant.original.span)):
        span, token = mutant.original.span, mutant.token
        old = runs[span.file].sources[span.file]
        new = mutant.applied(old)
        moved = replace(span, end_column=span.end_column + len(new[span.end_line - 1]) - len(old[span.end_line - 1]))
        place = f"{os.path.relpath(span.file, root)}:{token.line}:{token.column}"
        yield f"\nstill verified, {mutant.kind}: {place}: `{mutant.text}` for `{token.text}`"
        yield f"    {moved.quoted({span.file: new})}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=100, help="the most mutants to try")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"there is no folder {options.folder}")
    named = [Path(os.path.relpath(options.folder / file, options.folder)) for file in options.files]
    for file in named:
        if ".." in file.parts or not (options.folder / file).is_file():
            parser.error(f"{options.folder} holds no file {file}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LEMMACHECK_CACHE_DIR"] = os.path.join(scratch, "cache")
        root = Path(scratch, "notes")
        hidden = shutil.ignore_patterns(".*")
        shutil.copytree(
            options.folder, root, ignore=hidden, copy_function=shutil.copyfile, ignore_dangling_symlinks=True
        )
        (root / ".git").mkdir()  # so that any file of the folder may be input, as in a repository
        files = [str(root / file) for file in named] or sorted({r.span.file for r in check(root, jobs=options.jobs)})
        # Each file is checked by itself, as its mutants will be.
        runs = {file: check(file, jobs=options.jobs) for file in files if not file.endswith((".ipynb", ".py"))}
        sample = chosen(runs, options.count, random.Random(options.seed))
        if not sample:
            parser.exit(1, "these notes have no verified line to mutate\n")
        outcomes = [(mutant, outcome(mutant, runs[mutant.original.span.file], options.jobs)) for mutant in sample]
        print(*table(outcomes), *survivors(outcomes, runs, root), sep="\n")


if __name__ == "__main__":
    main()
