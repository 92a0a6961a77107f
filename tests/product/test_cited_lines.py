"""Results that come from the formulas around a line have no reading, so every output must quote those formulas."""

import html
import json
import subprocess
import sys
from pathlib import Path

import pytest
from lemmacheck import check, rests_on

LOSS = r"L(w) = \frac{1}{2} (w x - y)^2"
UPDATE = r"v_{t+1} = \beta v_t + \mathrm{Push}(x_t)"
NOTES = rf"""\section{{Least squares}}
The loss of the model is
\[ {LOSS} . \]
Differentiating gives
\[ \frac{{d L(w)}}{{d w}} = (w x + y) x . \]

\section{{Momentum}}
The wobble of the optimiser obeys
\[ {UPDATE}, \]
and the position is updated as
\[ x_{{t+1}} = x_t - \eta v_{{t+1}}. \]
Unrolling one step,
\begin{{align}}
  x_{{t+1}} - x_t &= -\eta v_{{t+1}} \\
  &= -\eta \beta v_t - \eta \mathrm{{Push}}(x_t).
\end{{align}}
The total cost is $\sum_{{i=1}}^n c_j x_j$.
"""


@pytest.fixture(autouse=True)
def notes(course):
    Path("n.tex").write_text(NOTES)


def test_a_near_miss_quotes_the_line_that_it_disagrees_with(lemmacheck):
    for format in ("text", "github"):
        assert f"compare line 3: {LOSS}" in lemmacheck("check", "n.tex", "--format", format).stdout


def test_one_line_a_finding_still_names_the_edit(lemmacheck):
    printed = lemmacheck("check", "n.tex", "--format", "concise").stdout
    assert "`- y` for `+ y`" in printed
    assert "write `j` for `i`" in printed


def test_a_step_that_follows_quotes_what_it_rests_on(lemmacheck):
    assert f"from line 9: {UPDATE}" in lemmacheck("check", "n.tex", "--verbose").stdout
    assert f"n.tex:9  {UPDATE}  (taken on trust)" in lemmacheck("explain", "n.tex:15").stdout
    assert [line.name for line in rests_on("n.tex:15").lines] == ["n.tex:9"]


def test_json_has_the_text_of_cited_lines_and_is_the_same_from_the_cache(lemmacheck):
    cold, warm = (lemmacheck("check", "n.tex", "--format", "json").stdout for _ in range(2))
    cited = {r["line"]: [(c["line"], c["text"]) for c in r["cited"]] for r in json.loads(cold)["results"]}
    assert (cited[5], cited[15]) == ([(3, LOSS)], [(9, UPDATE)])
    assert warm == cold


def test_the_report_quotes_cited_lines(lemmacheck):
    lemmacheck("report", "n.tex", "-o", "r.html")
    page = html.unescape(Path("r.html").read_text())
    assert f"line 3</span> <code>{LOSS}</code>" in page
    assert f"line 9</span> <code>{UPDATE}</code>" in page


def test_pytest_has_a_test_for_every_result():
    Path("n.tex").write_text(NOTES + r"We set $\mathrm{Acc} = \frac{30 + 45}{100 + 20} = 0.725$." + "\n")
    command = [sys.executable, "-m", "pytest", "--lemmacheck-notes", "-v", "--tb=no"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    run = check("n.tex")
    assert f"collected {len(run)} items" in printed
    assert f"{sum(result.level == 'error' for result in run)} failed" in printed
