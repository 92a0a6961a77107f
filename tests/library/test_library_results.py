"""Every result is derived and searched, and every slip is refuted."""

import re
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from lemmacheck import Refused, Slip, Theorem, theorems
from lemmacheck.judge.entries import HEADLINE_INSTANCES
from lemmacheck.refute import search
from lemmacheck.theorems import library

RESULTS = [name for name, entry in library().items() if isinstance(entry, Theorem)]
SLIPS = [name for name, entry in library().items() if isinstance(entry, Slip)]


@pytest.mark.parametrize("name", RESULTS)
def test_derivation(name):
    result = library()[name]
    assert result.steps, "a library result comes with a written proof"
    assert not result.verified().hypotheses


@pytest.mark.parametrize("name", RESULTS)
def test_hypothesis_finds_no_counterexample(name):
    result = library()[name]
    found = search(result.statement, instances=500)
    assert found.witness is None
    assert found.instances > 0, found.reason
    for step in result.steps:
        assert search(step.claim, instances=200).witness is None, f"line {step.span.line}"


@pytest.mark.parametrize("name", SLIPS)
def test_slip_is_refuted(name):
    slip = library()[name]
    witness = search(slip.statement, instances=HEADLINE_INSTANCES, shrink=False).witness
    assert witness is not None
    assert library()[slip.garbles.name] is slip.garbles
    assert not witness.breaks(slip.garbles.statement)


def test_every_entry_explains_itself_in_two_or_three_sentences():
    counts = {name: len(re.findall(r"(?<!i\.i\.d)\.(?: |$)", entry.intuition)) for name, entry in library().items()}
    assert {name: count for name, count in counts.items() if count not in (2, 3)} == {}


def test_no_two_entries_share_a_name():
    folder = Path(theorems.__file__).parent
    sources = (path.read_text(encoding="utf-8") for path in folder.rglob("*.py"))
    written = [name for source in sources for name in re.findall(r"^(\w+) = (?:Theorem|Slip)\(", source, re.MULTILINE)]
    assert sorted(written) == sorted(library())


@pytest.mark.parametrize(
    ("name", "step"),
    [("self_bounding", 0), ("self_bounding", 1), ("self_bounding", 2), ("co_coercivity", 1), ("replace_one_lemma", 2)],
)
def test_a_proof_with_one_wrong_step_is_refused_at_that_step(name, step):
    result = library()[name]
    [chain] = result.lines
    links = list(chain.links)
    left, right = links[step].statement.args
    wrong = left >= right + 1 if links[step].statement.op == "ge" else left <= right - 1
    links[step] = replace(links[step], statement=wrong)
    spoilt = replace(result, proof=replace(chain, links=tuple(links)))
    assert search(spoilt.steps[step].claim).witness is not None
    with pytest.raises(Refused) as refusal:
        spoilt.derive()
    assert refusal.value.step == step


def test_the_page_in_the_docs_is_current():
    script = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "write_library.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run: python docs/write_library.py"
