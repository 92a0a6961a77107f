"""The checks of every formula: the examples of docs/rules.md, and how their findings are reported."""

import json
import re
from pathlib import Path

import pytest
from lemmacheck.notes import read_text
from lemmacheck.result import RULES

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text()
ENTRIES = dict(re.findall(r"^#+ `([a-z-]+)`\n(.*?)(?=^#|\Z)", PAGE, re.MULTILINE | re.DOTALL))
FAULTY = "Define\n\\[ g(u) := \\log(1 + \\exp(u). \\]\n"


def rules(tex):
    notes = read_text(tex)
    assert notes.faults == ()
    return [finding.rule for finding in notes.findings]


def test_each_rule_for_formulas_has_an_entry():
    names = list(RULES)
    assert sorted(ENTRIES) == sorted(names[names.index("unpaired-bracket") :])


@pytest.mark.parametrize("rule", ENTRIES)
def test_the_examples_of_a_rule(rule):
    (wrong,), (right,) = (re.findall(rf"```latex {k}\n(.*?)```", ENTRIES[rule], re.DOTALL) for k in ("wrong", "right"))
    assert (rules(wrong), rules(right)) == ([rule], [])
    assert ENTRIES[rule].split()[0] == RULES[rule].level.capitalize() + "."


def test_a_finding_is_no_assertion(lemmacheck, course):
    (course / "a.tex").write_text(FAULTY + "\nFor all real $x$ we have $x^2 \\geq 0$.\n")
    outcome = lemmacheck("check", "a.tex", "--fail-under", "100")
    assert outcome.exit_code == 1
    assert outcome.output.splitlines()[-1].startswith("1 claim: 1 proved; 1 faulty formula: 1 ill-formed")
    assert "--fail-under" not in outcome.output
    first, _ = json.loads(lemmacheck("check", "a.tex", "--format", "json").stdout)["results"]
    assert [first[key] for key in ("kind", "verdict", "line", "column")] == ["formula", "ill-formed", 2, 16]


@pytest.mark.parametrize("form", ["text", "concise", "json", "github"])
def test_a_finding_is_in_every_format(lemmacheck, course, form):
    (course / "a.tex").write_text(FAULTY)
    assert "is never closed" in lemmacheck("check", "a.tex", "--format", form).stdout


def test_a_finding_is_in_the_report_and_can_be_explained(lemmacheck, course):
    (course / "a.tex").write_text(FAULTY)
    lemmacheck("report", "a.tex", "-o", "a.html")
    assert "is never closed" in (course / "a.html").read_text()
    assert "is never closed" in lemmacheck("explain", "a.tex:2").stdout


@pytest.mark.parametrize(
    "tex", [FAULTY.replace("\\]", "\\] % lemmacheck: ignore"), FAULTY.replace("\\[", "% lemmacheck: ignore\n\\[")]
)
def test_a_comment_silences_a_finding(lemmacheck, course, tex):
    (course / "a.tex").write_text(tex)
    outcome = lemmacheck("check", "a.tex")
    assert outcome.exit_code == 0
    assert "1 ignored" in outcome.output


def test_what_the_notes_mark_as_wrong_has_no_finding():
    assert rules("Find the mistake in the following. " + FAULTY) == []


def test_a_claim_is_reported_once(lemmacheck, course):
    (course / "a.tex").write_text("For all real $x$ we have \\[ (x + 1)^2 \\geq 2 (x. \\]")
    results = json.loads(lemmacheck("check", "a.tex", "--format", "json").stdout)["results"]
    assert [result["level"] for result in results] == ["error"]
