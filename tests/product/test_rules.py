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


# «wrong¦right»
@pytest.mark.parametrize(
    ("rule", "tex"),
    [
        ("unpaired-bracket", r"The data are $\{(u_k, v_k«¦)»\}_{k=1}^m$ as before."),
        ("unpaired-bar", r"Minimise \[ g(u) + c \|u«|¦»\|_1 \]"),
        ("doubled-sign", r"Put \[ s := 1 «+ ¦»\pm 2 r. \]"),
        ("missing-symbol", r"Take a point $u «¦\in» \mathbb{R}^m$."),
        ("missing-symbol", r"Take $r \in [0, «\inf¦\infty»)$."),
        ("missing-symbol", r"Put \[ g := c e«¦^»{-c u}. \]"),
        ("uneven-derivative", r"Put \[ h := \frac{\partial g}{«¦\partial» u}. \]"),
        ("same-operands", r"Hence $\|u - m_r\| \le \|u - m_«r¦q»\|$."),
        (
            "unused-variable",
            r"Put \[ s := u_n + \sum_{i=1}^n g(u_«n¦i») + \max_i g(u_i). \]",
        ),
        (
            "mismatched-limit",
            r"Take $g_1, \dots, g_m$, order $g_1, \dots, g_m$, and put \[ s := \sum_{k=1}^«n¦m» c_k g_k. \]",
        ),
        ("same-operands", r"The statistic is \[ F = \frac{s_1^2}{s_«1¦2»^2}. \]"),
        ("same-operands", r"Hence \[ g(v) - g(w) \le c \, (g(u) - g(«u¦w»)). \]"),
        ("empty-range", r"Put \[ m := \int_{«¦-»c}^c g(u) \, du. \]"),
        ("unused-variable", r"Put \[ S_m := \sum_{k=0}^m c_«m¦k». \]"),
        ("loose-index", r"Fix a vertex $r$. The times are $h = u - u_«t¦r» e$."),
        ("loose-index", r"We require \[ u_«1¦k»^2 = 1, \quad k = 1, \dots, m. \]"),
        ("unused-argument", r"Its law is $G(«u¦v») = \Pr(V \le v)$."),
        ("doubtful-letter", r"The window is \[ K(t) = (1 - t^2) \, 1\{|«y¦t»| \le 1\}. \]"),
        ("doubtful-letter", r"Fix $k$ and $c_k > 0$. Put \[ q := \prod_{k=1}^m (1 - c_k) (2 - c_«K¦k»). \]"),
        ("broken-pattern", r"Put \[ s := c_0 + c_«2¦1» u + c_2 v + c_3 u v. \]"),
        ("broken-pattern", r"Put \[ s := u_1^2 + u_2^2 + \dots + u_m«¦^2». \]"),
        (
            "broken-pattern",
            r"Put \[ B := \begin{pmatrix} b_{11} & \dots & b_{1q} \\ b_{21} & \dots & b_{«1¦2»q} \end{pmatrix}. \]",
        ),
    ],
)
def test_further_slips(rule, tex):
    wrong, right = (re.sub("«(.*)¦(.*)»", group, tex) for group in (r"\1", r"\2"))
    assert (rules(wrong), rules(right)) == ([rule], [])


@pytest.mark.parametrize(
    "tex",
    [
        r"Put \[ s := \sum_{n \in \mathbb{Z}} c_n e^{in u}. \]",
        r"The state is $s = \sum_u c_u |u\rangle$.",
        r"Put \[ J := [0, 2\pi[ \]",
        r"Put $s = u \| v$ for the joined string.",
        r"Put \[ h := \frac{\partial g}{\partial \sigma^2}. \]",
        r"The $L_1$ norm gives the $L1$ penalty.",
        r"Put \[ s := c_0 + c_1 u + c_1 v. \]",
        r"Put \[ C := \begin{pmatrix} c_{11} & c_{12} \\ c_{12} & c_{22} \end{pmatrix}. \]",
        r"Put \[ s := \mathrm{Cov}(U_1, U_1) + \mathrm{Cov}(U_1, U_2) + \dots + \mathrm{Cov}(U_m, U_m). \]",
        r"Put \[ \mathbf{S} := (\mathbf{u} - \mathbf{m})(\mathbf{u} - \mathbf{m})' + \mathbf{e} \mathbf{e}'. \]",
        r"Put \[ s := \int_0^1 g. \]",
        r"Given $h_{k+1}$, write $h_k = h_k^{\{0\}}$.",
        r"Put \[ q := \prod_{k=1}^m \sum_{u_k \in U} g(u_k). \]",
        r"Put \[ J := \min_{u(r), r \in [0, R]} g(R) + h(r_0). \]",
        r"For $u, v \in \mathbb{R}^m$ put $s := \|u v\|_1$.",
        r"Let $\mathbf{q} = (q_k)$, where $q_k \ge 0$.",
        r"Then $Y_{k+1} = Y_k+1$.",
        r"Given $u_{t-1}$, write \[ u_t = \mathbb{E}_{t-1} u_t + r_t. \]",
        r"Given $a_{k+1}$, write \[ a_k = (a_k \cdot e_1) e_1 + (a_k \cdot e_2) e_2. \]",
        r"Put \[ q := a_i b_j \cdots c_k. \]",
        r"Put \[ U := \Bigl\{ u : u > 0 \] and \[ g(u) < 1 \Bigr\} \]",
        r"Then \[ u \le v \text{ (with equality if } u > 0) \]",
        r"The share is \[ q := \frac{\sum_{k=1}^r c_k}{\sum_{k=1}^m c_k}. \]",
        r"Start from $\mathbf{dw} = 0$.",
        r"The half-normal has \[ g(t) = \sqrt{\frac{2}{\pi}} \exp(-t^2 / 2). \]",
        r"We find $\beta = `r round(beta, 2)`$.",
        r"Put \[ s := \sum_{i=1}^{m_{in}} u_i. \]",
        r"Put \[ s := c_1 u_1 + \dots + c_{m-1} u_{(m-1)}. \]",
        r"Then \[ \mathbb{E}(U_t \mid F_s) = U_s. \]",
        r"The squared hinge is \[ J = \max(0, 1 - t \, g(u))^2. \]",
        r"Put \[ e := \left| g(u) - g(v). \right| \]",
    ],
)
def test_usual_notation_is_left_alone(tex):
    assert rules(tex) == []
