"""Feed mutated notes to the reader, and report each that ends in a traceback or a hang.

python benchmarks/fuzz.py [--count N] [--seed N] [MORE_NOTES...]
"""

from __future__ import annotations

import argparse
import json
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lemmacheck.notes import read

SEEDS = sorted((Path(__file__).parent / "fuzz_seeds").iterdir())
HANG_SECONDS = 5
"""Of processor time, for an input of a few lines."""
_WORD = re.compile(r"\\[A-Za-z]+|\\.|\w+|\s+|.", re.DOTALL)
_TROUBLE = [
    *"{}[]()$&^_|%#~<>=-+*/,.:;'\"`@!\0\t\r\xa0−²∇∑é😀",
    *(
        "$$",
        "\\",
        "\\\\",
        "\n\n",
        "\n- ",
        "\n> ",
        "\n:::\n",
        "\n```\n",
        "<!--",
        "**",
        "#1",
        "0",
        "9^{9^{9^9}}",
        "9" * 5000,
    ),
    *re.findall(
        r"\S+",
        r"""\def \let \newcommand \def\x{\x} \x \csname \endcsname \expandafter \iffalse \else \fi \input \item \left
        \right \frac \sqrt \sum \sum_{i=1}^{10^{12}} \int \text \label \tag \begin \end \begin{proof} \end{proof} \[ \]
        \begin{align} \end{align} \dots \| \top \nabla \in \le \E \max \footnote \section \verb \qed {} ^{-1} _{}""",
    ),
]


@dataclass(frozen=True)
class Failure:
    place: str
    suffix: str
    notes: str


class Hang(BaseException):
    """Not an Exception, so that nothing in the reader can catch it."""


def mutants(seeds: Sequence[Path], seed: int) -> Iterator[tuple[str, str]]:
    """Endless pairs of a suffix and notes: a few neighbouring paragraphs of a seed, with a few words changed."""
    choose = random.Random(seed)
    texts = [(path.suffix, path.read_text(encoding="utf-8", errors="replace").split("\n\n")) for path in seeds]
    vocabulary = [word for _, paragraphs in texts for word in _WORD.findall("\n".join(paragraphs))]
    while True:
        suffix, paragraphs = choose.choice(texts)
        start = choose.randrange(len(paragraphs))
        kept = paragraphs[: choose.choice([0, 0, 1])] + paragraphs[start : start + choose.choice([1, 1, 2, 3])]
        words = _WORD.findall("\n\n".join(kept)) or [" "]
        for _ in range(choose.randint(1, 6)):
            at, length = choose.randrange(len(words) + 1), choose.choice([0, 1, 1, 1, 2, 8])
            words[at : at + length] = choose.choice(
                [
                    [],
                    [choose.choice(_TROUBLE)],
                    [choose.choice(vocabulary)],
                    words[at : at + length] * choose.choice([2, 2, 2, 40]),
                ]
            )
        notes = "".join(words)
        suffix = choose.choice([suffix] * 12 + [".tex", ".md", ".txt", ".ipynb"])
        if suffix == ".ipynb":
            notes = json.dumps({"cells": [{"cell_type": "markdown", "source": notes.splitlines(True)}]}, indent=1)
        yield suffix, notes


def _hang(number: int, frame: object) -> None:
    raise Hang


def fault(suffix: str, notes: str, folder: Path) -> str | None:
    """Where reading the notes went wrong."""
    path = folder / f"notes{suffix}"
    path.write_text(notes, encoding="utf-8")
    previous = signal.signal(signal.SIGVTALRM, _hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        found = read(path)
        if found.faults:
            raise found.faults[0]
        for assertion in found.assertions:
            assert assertion.span.end_line <= len(found.sources[assertion.span.file]), "a span lies outside its file"
    except Hang:
        return "hang"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((each for each in reversed(frames) if "notes" in Path(each.filename).parts), frames[-1])
        return f"{type(error).__name__} in {'/'.join(Path(frame.filename).parts[-2:])}, {frame.name}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return None


def _shrunk(failure: Failure, folder: Path) -> Failure:
    words = _WORD.findall(failure.notes)
    for size in (64, 16, 4, 1):
        for at in reversed(range(0, len(words), size)):
            fewer = words[:at] + words[at + size :]
            if fault(failure.suffix, "".join(fewer), folder) == failure.place:
                words = fewer
    return Failure(failure.place, failure.suffix, "".join(words))


def fuzz(count: int, seed: int = 0, seeds: Sequence[Path] = SEEDS) -> Iterator[Failure]:
    """One small input for each place that fails."""
    seen = set()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix, notes in islice(mutants(seeds, seed), count):
            if (place := fault(suffix, notes, folder)) and place not in seen:
                seen.add(place)
                failure = Failure(place, suffix, notes)
                yield failure if place == "hang" else _shrunk(failure, folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="*", type=Path, help="more notes to mutate")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    failures = 0
    for failure in fuzz(options.count, options.seed, [*SEEDS, *options.notes]):
        failures += 1
        print(f"{failure.place} ({failure.suffix}): {failure.notes!r}", flush=True)
    print(f"{options.count:,} inputs, {failures} kinds of failure, {time.process_time():.0f} s of processor time")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
