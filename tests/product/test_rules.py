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


@pytest.mark.parametrize("rows", [r"(\#eq:a) LINE", r"v &= 1 (\#eq:a) \\ LINE (\#eq:b)"])
def test_the_rows_after_a_bookdown_label_are_checked(rows):
    text = "Put\n\\begin{align}\n" + rows.replace("LINE", r"s &= \sum_{k=1}^m a_r^2") + "\n\\end{align}\n"
    assert [finding.rule for finding in read_text(text, ".md").findings] == ["wrong-index"]


def test_a_tall_brace_may_stand_a_cell_before_its_rows():
    rows = r"\begin{array}{l} \text{small} \\ \text{sparse} \end{array}"
    notes = read_text(rf"Hence \[ \begin{{array}}{{ll}} u^2 + v = w \; \Bigg\{{ & {rows} \end{{array}} \]")
    assert not any(assertion.malformed for assertion in notes.assertions)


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
        ("unpaired-bracket", r"The error (at one step) is $e = g(u) - g(v)«)¦»$ here."),
        ("missing-symbol", r"Put \[ s := \sum_{k=1}«¦^»{m} u_k. \]"),
        ("missing-symbol", r"Put \[ s := \sum«¦_»{k=1}^m u_k. \]"),
        ("misspelled-command", r"Put \[ h := \«parital¦partial» g + 1. \]"),
        ("member-for-subset", r"Let $C «\in¦\subset» \mathbb{R}^m$, and take $u \in C$."),
        ("member-for-subset", r"Take a vector $u «\subset¦\in» \mathbb{R}^m$."),
        ("missing-differential", r"Put \[ m := \frac{\int u g(u) «¦\, du»}{\int g(u) \, du}. \]"),
        ("argmin-for-min", r"Put $c_t := «¦\arg»\min_{c \ge 0} g(u - c v)$."),
        ("argmin-for-min", r"Put \[ e := W(u) - «\arg¦»\max_b (c(u, b) + \sum_v q(v, b) W(v)). \]"),
        ("same-operands", r"It lies in $[m - 2 s, m «-¦+» 2 s]$."),
        ("same-operands", r"The distance is \[ \sqrt{\sum_k (u_k - «u¦v»_k)^2} \]"),
        ("escaped-index", r"Put \[ s := \frac{1}{«n¦N»} \sum_{n=1}^N u_n. \]"),
        ("unused-variable", r"Put \[ C := \{ «u¦v» \in D : g(v) \le 0 \}. \]"),
        ("captured-variable", r"Put $\|«u¦v»\|_* := \sup_{u : \|u\| \le 1} \langle u, v \rangle$."),
        ("mismatched-limit", r"Put \[ s := \frac{1}{«n¦m»} \sum_{k=1}^m u_k. \]"),
        ("mismatched-limit", r"Take $(u_1, \dots, u_m) \in \mathbb{R}^«d¦m»$."),
        ("mismatched-limit", r"Let $h_k(u) = 0$, $k = 1, \dots, q$. Put \[ J := \sum_{k=1}^«m¦q» c_k h_k(u). \]"),
        ("broken-pattern", r"Put \[ s := c_1 u_1 + \dots + c_m u_m« + c_m u_m¦». \]"),
        ("doubtful-letter", r"Iterate \[ u_t = c u_{t-1} + g_t, \qquad «u¦v»_t = b v_{t-1} + h_t. \]"),
        ("doubtful-shape", r"Put \[ s := (u - m)«¦^\top» B^{-1} (u - m). \]"),
        ("doubtful-shape", r"Here $u \in \mathbb{R}^m$, $c \in \mathbb{R}$ and $«u¦v» \in \mathbb{R}^d$."),
        ("misquoted-formula", r"Put \[ q := \frac{e^{-c} c^m}{m«¦!»}. \]"),
        (
            "misquoted-formula",
            r"Then \[ g(v) - g(u) \le \nabla g(u)^\top (v - u) + \frac{c}{2} \|v - u\|«¦^2». \]",
        ),
        (
            "unusual-formula",
            r"It is on-average stable if \[ E[\ell(A(S^{(k)}), u_k«'¦») - \ell(A(S), u_k)] \le c. \]",
        ),
        (
            "unusual-formula",
            r"It is uniformly stable if \[ \ell(A(S), u'_k) - \ell(A(S^{(k)}), u«¦'»_k) \le c. \]",
        ),
        ("unusual-formula", r"The regret is \[ R = \sum_t g_t(u_t) - «\max¦\min»_v \sum_t g_t(v). \]"),
        ("unusual-formula", r"The proximal map is \[ T(v) = \arg\min_u g(u) + \frac{1}{2} \|u - v\|«¦^2». \]"),
        ("unusual-formula", r"It is sub-Gaussian if \[ E[e^{c U}] \le e^{c«¦^2» s^2 / 2}. \]"),
        ("unusual-formula", r"By Hoeffding, \[ P(U \ge c) \le 2 \exp(«¦-»m c^2). \]"),
        ("unusual-formula", r"The Rademacher complexity is \[ E[«\inf¦\sup»_g \frac{1}{m} \sum_k s_k g(u_k)]. \]"),
        ("unusual-formula", r"The Fisher information is \[ I = «¦-»E[\nabla^2 \log g(U)]. \]"),
        ("unusual-formula", r"The cross-entropy is \[ H(p, q) = «¦-»\sum_u p(u) \log q(u). \]"),
        ("unusual-formula", r"Newton's step is \[ v = u - [\nabla^2 g(u)]«¦^{-1}» \nabla g(u). \]"),
        (
            "unusual-formula",
            r"Fix $\gamma < 1$ with $\gamma > 0$. The Bellman equation is "
            r"\[ Q(u, b) = r(u, b) + «¦\gamma» \sum_v P(v \mid u, b) W(v). \]",
        ),
        ("same-operands", r"It lies in $[m - \hat{\text{SE}}, m «-¦+» \hat{\text{SE}}]$."),
        ("wrong-index", r"Put \[ s := \sum_{k=1}^m \pdv{g}{\vect{u}_«r¦k»}. \]"),
        ("broken-pattern", r"Put \[ c := (c_0, c_1, \dots, c«¦_m»). \]"),
        ("broken-pattern", r"Put \[ s := g(u_1) + g(u_«1¦2») + \dots + g(u_m). \]"),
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
        r"It is small (see below. Here $e = g(u) - g(v))$ holds.",
        r"Put \[ c := \bbeta + \thetab. \]",
        r"We set $B \in \mathbb{R}^m$.",
        r"Take $u \in \mathbb{R}^m$ or $u \in \mathbb{R}^d$.",
        r"Solve \[ \min_u g(u) = h(u) + c. \]",
        r"Put \[ G(u) = \int_0^u g(u) \, du. \]",
        r"Put \[ g(u) := \sum_{k=1}^m h(u - u_k). \]",
        r"Newton's step is \[ v = u - B^{-1}(u) \nabla g(u). \]",
        r"Then \[ g(u) - g(v) \le \nabla g(u)^\top (u - v) - \frac{c}{2} \|u - v\|^2. \]",
        r"The Bellman equation is \[ Q(u, b) = r(u, b) + \sum_v P(v \mid u, b) W(v). \]",
        r"The entropy is \[ H = \sum_u p(u) \log \frac{1}{p(u)}. \]",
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
        r"With $\binom{m}{k}$ ways, $U \sim binom(m, q)$.",
        r"Fix $\beta > 0$ and draw $U \sim beta(1, 2)$.",
        r"Then \[ u \to round\ u\ to\ an\ integer \]",
        r"Put \[ s := \overline{(u + v}) w. \]",
        r"It is $\sum_r g(c_r) <u_r,v> w_r$ in that basis.",
        r"Put \[ m := \int_0^1 g(u) \operatorname{du}. \]",
        r"Take $Q_1$, $Q_2$ and $\Pr(Q_t \mid c, u_0)$. It has the law $\Pr(Q_t = q \mid c, u_0)$.",
        r"Put \[ B := \Psi_{a} \Psi_{a}^\top + h, \] where $\psi_{kl} = 1$ and $a > 0$.",
        r"The proximal map sends $v$ to the solution of \[ \min_u \frac{1}{2} \|u - v\|^2 + c g(u). \]",
        r"Take $u \in \mathbb{R}^m$ and $g : \mathbb{R} \to \mathbb{R}$. The simplest is $g(u) = u$.",
        r"Take $u^{(1)}$, $u^{(2)}$, $\Pr(u^{(3)})$ and $\Pr(u^{(4)})$. Draw $u^{(1)}$ from $\Pr(U)$.",
        r"The covariance is $C = \tau I \tau$.",
        r"Let $c_{r+1}, \dots, c_m$ vanish. Put \[ J := \sum_{k=1}^r u_k - \sum_{k=1}^m g(u_k). \]",
        r"The reflected wave is \[ w_s(u) = c \, w_i(u) + g(u). \]",
        r"To find eigenvalues, map $U$ to $U'$ by \[ B_0 U = U' T_0. \]",
    ],
)
def test_usual_notation_is_left_alone(tex):
    assert rules(tex) == []
