"""`ignore[rule]` silences that rule on its line, and nothing else."""

from pathlib import Path

import pytest
from lemmacheck import check

INDEX = r"The cost is $\sum_{i=1}^n c_j x_j$"
SLOPE = r"Let $L(w) = \frac12 (w x - y)^2$. Differentiating gives" "\n" r"\[ \frac{d L(w)}{d w} = (w x + y) x . \]"


def checked(text, name="n.tex"):
    Path(name).write_text(text + "\n")
    return check(name, jobs=1)


def rules(run):
    return [result.rule for result in run if result.is_finding]


@pytest.mark.parametrize(
    ("names", "left"),
    [
        ("wrong-index", ["unpaired-bracket"]),
        ("unpaired-bracket", ["wrong-index"]),
        ("wrong-index, unpaired-bracket", []),
        ("near-miss", ["wrong-index", "unpaired-bracket"]),
    ],
)
def test_only_the_named_rules_are_silenced(names, left):
    run = checked(INDEX + rf", and the risk is $R = (a + b$. % lemmacheck: ignore[{names}]")
    assert rules(run) == left
    assert len(run.ignored) == 2 - len(left)
    assert not run.problems


def test_a_comment_by_itself_covers_the_next_formula_alone():
    run = checked(f"<!-- lemmacheck: ignore[wrong-index] -->\n{INDEX}.\n\n{INDEX}.", "n.md")
    assert [result.span.line for result in run if result.is_finding] == [4]


def test_a_silenced_step_fails_no_run_and_gets_no_patch(lemmacheck):
    [rule] = rules(checked(SLOPE))
    assert checked(SLOPE + f" % lemmacheck: ignore[{rule}]").exit_status == 0
    assert lemmacheck("check", "n.tex", "--diff").stdout == ""


def test_a_misspelt_rule_is_reported_and_silences_nothing():
    run = checked(INDEX + ". % lemmacheck: ignore[wrong-indx]")
    assert rules(run) == ["wrong-index"]
    assert [p.message for p in run.problems] == ["no rule is named `wrong-indx`; did you mean `wrong-index`?"]
