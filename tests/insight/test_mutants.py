import runpy
from collections import Counter
from pathlib import Path

import pytest
from lemmacheck import Claim, Real
from lemmacheck.kernel.algebra import Algebra
from lemmacheck.theorems import library

ORIGINALS = ["young", "triangle_inequality", "self_bounding", "descent_lemma", "moduli_add", "subgradient_bounded"]


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "mutants.py"))


def test_no_mutant_is_both_proved_and_refuted(benchmark):
    mutants = benchmark["mutants"]([library()[name].statement for name in ORIGINALS], 60, seed=0)
    outcomes = {mutant: benchmark["outcome"](mutant, seed=0, budget=1_500) for mutant in mutants}
    assert [mutant for mutant, outcome in outcomes.items() if outcome == benchmark["BOTH"]] == []
    counts = Counter(outcomes.values())
    assert len(mutants) == 60 and counts["proved"] >= 3 and counts["refuted"] >= 20


def test_an_unsound_kernel_would_be_caught(benchmark, monkeypatch):
    monkeypatch.setattr(Algebra, "decide", lambda self, statement: True)
    assert benchmark["outcome"](Claim.of([], Real("a") ** 2 >= 1), seed=0) == benchmark["BOTH"]
