"""Time an installed copy of lemmacheck beside its peers, and print one table.

    python benchmarks/speed.py [--claims FILE] [--only PART]... [--repeats N]

Run it in an environment with the `test` extra. The checkout is installed into a temporary folder first.
Times are wall times of whole processes, with the processor time of all their workers in square brackets.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
INPUTS = ROOT / "benchmarks" / "speed_inputs"
LECTURE = (INPUTS / "lecture.tex").read_text(encoding="utf-8")
LETTERS = list(product("fghFGHJKQV", "xuvwpqabrs"))

Row = tuple[str, str, str, str]
"""The work, our figure, what it is compared with, and the target with whether it is met."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    processor_seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s [{self.processor_seconds:.2f}]"


def middle(runs: list[Timed]) -> Timed:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def target(description: str, met: bool) -> str:
    return f"{description}: {'met' if met else 'missed'}"


def in_other_letters(text: str, function: str, point: str) -> str:
    return text.replace(r"\def\f{f}", rf"\def\f{{{function}}}").replace(r"\def\x{x}", rf"\def\x{{{point}}}")


class Bench:
    def __init__(self, folder: Path, claims: Path, repeats: int) -> None:
        self.folder, self.claims, self.repeats = folder, claims, repeats
        source = shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        subprocess.run([*install, "--target", folder / "site", source], check=True)
        self.environment = os.environ | {"PYTHONPATH": f"{folder}/site", "LEMMACHECK_CACHE_DIR": f"{folder}/cache"}

    def python(self, *arguments: str | Path, repeats: int | None = None) -> Timed:
        """The run of median wall time, start-up included."""
        runs = []
        for _ in range(repeats or self.repeats):
            start = time.perf_counter()
            command = [sys.executable, *arguments]
            with subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE) as process:
                assert process.stdout
                output = process.stdout.read().decode()
                _, status, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(status) not in (0, 1):
                raise SystemExit(f"{command} failed:\n{output}")
            runs.append(
                Timed(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)
            )
        return middle(runs)

    def lemmacheck(self, *arguments: str | Path, repeats: int | None = None) -> Timed:
        return self.python(self.folder / "site" / "bin" / "lemmacheck", *arguments, repeats=repeats)

    def uncached(self, path: Path, repeats: int | None = None) -> Timed:
        return self.lemmacheck("check", "--no-cache", "--jobs=2", "--format=json", path, repeats=repeats)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


def verdicts(run: Timed) -> Counter[str]:
    return Counter(result["verdict"] for result in json.loads(run.output)["results"])


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))


def sixteen(bench: Bench) -> Iterator[Row]:
    plain = bench.python(INPUTS / "plain_hypothesis.py")
    peer = f"plain Hypothesis {plain} ({listed(Counter(json.loads(plain.output).values()))})"
    for work, option in [("16 claims, no cache", "--repair"), ("The same, verdicts only", "--no-repair")]:
        ours = bench.lemmacheck("check", "--no-cache", "--jobs=2", "--format=json", option, bench.claims)
        met = ours.seconds <= plain.seconds / 2 and set(verdicts(ours)) == {"proved", "refuted"}
        yield work, f"{ours} ({listed(verdicts(ours))})", peer, target("half, all decided", met)


def proofs(bench: Bench) -> Iterator[Row]:
    runs = [json.loads(bench.python(INPUTS / "proof_search.py", repeats=1).output) for _ in range(bench.repeats)]
    ours, pepit = (median(median(run[tool]) for run in runs) * 1000 for tool in ("lemmacheck", "PEPit"))
    yield (
        "Proof search, median of 5 claims",
        f"{ours:.1f} ms",
        f"PEPit {pepit:.1f} ms",
        target("half", ours <= pepit / 2),
    )


def throughput(bench: Bench) -> Iterator[Row]:
    output = bench.python(ROOT / "benchmarks" / "search.py", repeats=1).output
    ours, plain, by_hand, huber = (int(rate.replace(",", "")) for rate in re.findall(r"([\d,]+) instances/s", output))
    peers = f"plain Hypothesis {plain:,}, NumPy by hand {by_hand:,} (on Huber functions alone {huber:,})"
    met = ours >= 1000 * plain and ours >= by_hand / 2
    yield "Instances searched a second", f"{ours:,}", peers, target("1,000 times, and half", met)
    for name, seconds in re.findall(r"(\w+) +[\d,]+ instances in (.+)", output):
        yield f"100,000 valid instances of `{name}`", seconds, "", ""


def lecture(bench: Bench) -> Iterator[Row]:
    path = bench.write("lecture.tex", LECTURE)
    cold = bench.uncached(path)
    yield "A 150-line lecture, no cache", f"{cold} ({listed(verdicts(cold))})", "", target("5 s", cold.seconds <= 5)
    bench.lemmacheck("check", path, repeats=1)
    yield "The same, unchanged", str(bench.lemmacheck("check", path)), "", ""
    edited = []
    for factor in range(2, 2 + bench.repeats):
        bench.write(
            path.name, LECTURE.replace(r"\ip{\nabla\f(\x)-\nabla\f(y)}", rf"{factor}\ip{{\nabla\f(\x)-\nabla\f(y)}}")
        )
        edited.append(bench.lemmacheck("check", "--jobs=2", path, repeats=1))
    yield "The same, one line changed", str(middle(edited)), "", target("1 s", middle(edited).seconds <= 1)


def start_up(bench: Bench) -> Iterator[Row]:
    for option in ("--help", "--version"):
        run = bench.lemmacheck(option)
        yield f"`{option}`", str(run), "", target("0.15 s", run.seconds <= 0.15)
    test = bench.write("test_unrelated.py", "def test_sum():\n    assert 1 + 1 == 2\n")
    with_it, without = (bench.python("-m", "pytest", *options, test) for options in ((), ("-p", "no:lemmacheck")))
    yield "An unrelated pytest run", str(with_it), f"without the plugin {without}", ""


def commands(bench: Bench) -> Iterator[Row]:
    library = bench.lemmacheck("library", "--no-cache", "--jobs=2", "--format=concise")
    yield "`library`, no cache", str(library), "", target("30 s", library.seconds <= 30)
    yield "`explain self_bounding`, no cache", str(bench.lemmacheck("explain", "--no-cache", "self_bounding")), "", ""
    path = bench.write("lecture.tex", LECTURE)
    report = bench.lemmacheck("report", "--no-cache", "--jobs=2", path, "-o", "report.html")
    yield "`report` on the lecture, no cache", str(report), "", ""
    call = f"import lemmacheck; lemmacheck.check({str(path)!r}, cache=False, jobs=2)"
    yield "`lemmacheck.check` on the lecture, no cache", str(bench.python("-c", call)), "", ""
    bench.write("plugin/lemmacheck.toml", "cache = false\njobs = 2\n")
    as_tests = bench.python("-m", "pytest", "--lemmacheck-notes", bench.write("plugin/lecture.tex", LECTURE))
    yield "The lecture under pytest, no cache", str(as_tests), "", ""


def long_file(bench: Bench) -> Iterator[Row]:
    head, body = LECTURE.removesuffix("\\end{document}\n").split(r"\begin{document}")
    parts = [in_other_letters(body, *letters).replace("{lem:", f"{{{n}:") for n, letters in enumerate(LETTERS[::11])]
    one = bench.uncached(INPUTS / "lecture.tex")
    ten = bench.uncached(bench.write("long.tex", f"{head}\\begin{{document}}{''.join(parts)}\\end{{document}}\n"), 1)
    met = ten.seconds <= 10 * one.seconds and ten.megabytes <= 10 * one.megabytes
    sizes = (f"{run}, {run.megabytes:.0f} MB ({listed(verdicts(run))})" for run in (ten, one))
    yield "One file of ten times the length", next(sizes), f"the lecture {next(sizes)}", target("in proportion", met)


def course(bench: Bench) -> Iterator[Row]:
    for number, letters in enumerate(LETTERS):
        for size in (10, 100) if number < 10 else (100,):
            bench.write(f"course{size}/lecture{number}.tex", in_other_letters(LECTURE, *letters))
    ten, hundred = (bench.uncached(bench.folder / f"course{size}", repeats=1) for size in (10, 100))
    total = 3 * hundred.megabytes  # an upper bound for the command and its two workers
    met = hundred.seconds <= 10 * ten.seconds and total < 1024
    yield "100 lectures", f"{hundred}, under {total:.0f} MB", f"10 lectures {ten}", target("ten times, 1 GB", met)


PARTS = {part.__name__: part for part in (sixteen, proofs, throughput, lecture, start_up, commands, long_file, course)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--claims", type=Path, default=INPUTS / "claims.tex", help="the 16 claims in another wording")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.claims.resolve(), options.repeats)
        print("| Work | lemmacheck | Compared with | Target |\n|---|---|---|---|")
        for name in options.only or PARTS:
            for row in PARTS[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
