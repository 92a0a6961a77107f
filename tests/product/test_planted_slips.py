"""The benchmark that mutates verified lines."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "planted_slips.py"


def benchmark(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


def lemma(formula):
    return rf"\begin{{lemma}}For all real $p$, ${formula}$.\end{{lemma}}" + "\n"


def test_false_mutants_are_caught_and_true_ones_are_listed():
    notes = lemma(r"p^2 + 1 \ge p") + lemma(r"p \cdot p = 5 + p^2")
    Path("n.tex").write_text(notes)
    printed = benchmark(".").stdout
    # Only the first line is verified, and it stays true with 2 for 1.
    assert "| all | 4 | 3 (75%) | 3 (75%) | 1 (25%) |" in printed
    assert "still verified, number: n.tex:1:39: `2` for `1`\n    p^2 + 2 \\ge p" in printed
    assert Path("n.tex").read_text() == notes


def test_notes_with_nothing_to_mutate_and_missing_files_are_told_apart():
    Path("n.tex").write_text("No mathematics.\n")
    assert "no verified line" in benchmark(".").stderr
    assert "holds no file m.tex" in benchmark(".", "m.tex").stderr
