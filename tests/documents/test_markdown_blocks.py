import json

import pytest
from lemmacheck.notes.documents import load, parse


@pytest.mark.parametrize(
    ("typed", "outline"),
    [
        ("So\n$$\na\n- b\n=\nc\n$$\nholds.", ["So $$a - b = c$$ holds."]),
        (r"Both \(a_1 * b_1\) and \[c<d\] and $`e`$.", ["Both $a_1 * b_1$ and $$c<d$$ and $e$."]),
        ("It costs $5, or $10 at most.", ["It costs $5, or $10 at most."]),
        ("Take $1\n+ a\\_1$ if $L-$smooth.", ["Take $1 + a_1$ if $L$-smooth."]),
        ("**Fact.** *Norms are convex.*", [("fact", "Norms are convex.")]),
        (r"In $\\{1\\}$.", [r"In $\{1 \}$."]),
        ("It is {prf:ref}`convex <def-convex>`.", ["It is convex."]),
        (
            "**Fact 2** the sum is even.\n\n**Proof** as before.",
            [("fact", "the sum is even."), ("proof", "as before.")],
        ),
        ("Take $2 + 2$ and $3 x$.", ["Take $2 + 2$ and $3 x$."]),
        ("```python\n$a<b$\n```\nSee `$c$` [here](u_v) ![fig](f.png)<!-- $d$ -->.", ["See code here."]),
        ("> Let\n> $$\n> a > b\n> $$", ["Let $$a > b$$"]),
        ("1. If so\n\n$$a$$\n\nOver.", [("enumerate", ("item", "If so", "$$a$$")), "Over."]),
        ("| one | two |\n|---|---|\n| $|a|$ | $|b|$ |", [("table", "one", "two", "$|a|$", "$|b|$")]),
        ("$$\\newcommand{\\h}{\\eta}$$\n\nTake $\\h$.", [r"Take $\eta$."]),
        ("\\def\\h#1{#1^2}\n\nTake $\\h b$.", ["Take $b^2$."]),
        ("---\nmath:\n  '\\h': '\\eta_{#1}'\n---\nTake $\\h{t}$.", [r"Take $\eta_{t}$."]),
        ("By @eq-a, {eq}`b` and :eqref:`c`.", ["By <eq-a>, <b> and <c>."]),
        ("So $a < b\n\nThen $c$.", ["So $\ufffda < b$", "Then $c$."]),
        ("$$a\n\nThen we have $$c$$", ["$$\ufffda$$", "Then we have $$c$$"]),
    ],
)
def test_markup_never_touches_formulas(view, typed, outline):
    assert view.outline(parse(typed, ".md").content) == outline


@pytest.mark.parametrize(
    "typed",
    [
        "::: {#lem-a}\n## Young\nIt holds.\n:::\n\n::: {.proof}\nClear.\n:::\nOn.",
        '::: {.lemma name="Young"}\nIt holds.\n:::\n::: proof\nClear.\n:::\nOn.',
        "````{prf:lemma} Young\n:label: lem-a\n\nIt holds.\n````\n```{prf:proof}\nClear.\n```\nOn.",
        "**Lemma 4 (Young).** It holds.\n\n*Proof.* Clear. $\\square$\n\nOn.",
        "**Lemma** (Young). It holds.\n_Proof:_ Clear. ∎\n\nOn.",
        "> **Lemma A** (Young) It holds.\n\n<details><summary>Proof</summary>\nClear.\n</details>\n\nOn.",
        '**Lemma 4: Young.** It holds.\n\n<div class="proof">Clear.</div>\n\nOn.',
        "> [!lemma] Young\n> It holds.\n\n> [!proof]-\n> Clear.\n\nOn.",
        '!!! lemma "Young"\n\n    It holds.\n\n??? proof\n    Clear.\n\nOn.',
        '```{lemma, name="Young"}\nIt holds.\n```\n```{proof}\nClear.\n```\nOn.',
        "### Lemma 4: Young\nIt holds.\n#### Proof\nClear.\n\n---\nOn.",
        "\\begin{lemma}[Young]\nIt holds.\n\\end{lemma}\n\\begin{proof}\nClear.\n\\end{proof}\nOn.",
    ],
)
def test_every_dialect_gives_the_same_lemma(view, typed):
    content = parse(typed, ".qmd").content
    assert view.outline(content) == [("lemma", "It holds."), ("proof", "Clear."), "On."]
    assert view.line(content[0].title) == "Young"
    assert content[1].proves == content[0].span


@pytest.mark.parametrize(
    "typed",
    [
        "$$a$$ {#eq-x}",
        "$$a$$ (eq-x)",
        "\\begin{equation}a (\\#eq-x)\\end{equation}",
        "$$a$$\n:eqlabel:`eq-x`",
        "```{math}\n:label: eq-x\na\n```",
    ],
)
def test_labels_of_displays(view, typed):
    [formula] = view.formulas(parse(typed, ".md"))
    assert (formula.text.string, [label.name for label in formula.labels]) == ("a", ["eq-x"])


def test_a_bold_statement_ends_where_the_discussion_starts(view):
    typed = "**Theorem.** Let $a>0$.\n\nThen\n\n$$b$$\n\nwhere $c$ is big.\n\nThis is useful.\n\n**Lemma 2** says more."
    assert view.outline(parse(typed, ".md").content) == [
        ("theorem", "Let $a>0$.", "Then", "$$b$$", "where $c$ is big."),
        "This is useful.",
        "Lemma 2 says more.",
    ]


def test_a_numbered_proof_finds_its_statement():
    first, _, proof = parse("**Theorem 1.** One.\n\n**Lemma 2.** Two.\n\n**Proof of Theorem 1.** So.", ".md").content
    assert proof.proves == first.span


def test_plain_text_has_bare_headings_and_openers(view):
    typed = (
        "Lemma:\n\nLet f be μ -convex.\n\nSo is g.\n\nPf:\n\n• Add\n\n$$a$$\n\nNote: easy\n\nDone.\n\nNew Topic\n\nOn."
    )
    document = parse(typed, ".txt")
    assert document.ocr
    assert view.outline(document.content) == [
        ("lemma", "Let $f$ be $μ$-convex.", "So is $g$."),
        ("proof", "Add", "$$a$$", ("note", "easy"), "Done."),
        ("heading",),
        "On.",
    ]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("If x, y ∈ ℝ^d, then ‖x + y‖² ≥ 0.", "If $x, y ∈ ℝ^d$, then $‖x + y‖² ≥ 0$."),
        (r"Draw z_{t+1} from \mathcal{D} (a law).", r"Draw $z_{t+1}$ from $\mathcal{D}$ (a law)."),
        ("A matrix A is a map, and I know it.", "A matrix $A$ is a map, and I know it."),
        (
            "It is (2λ)-strongly convex w.r.t. w (see Lemma B).",
            "It is $(2λ)$-strongly convex w.r.t. $w$ (see Lemma B).",
        ),
        ("For a > 0, Ax = b holds, i.e. it's solved.", "For $a > 0$, $Ax = b$ holds, i.e. it's solved."),
    ],
)
def test_bare_symbols_are_mathematics(view, typed, read):
    assert view.outline(parse(typed, ".txt").content) == [read]


def test_html_comments_to_lemmacheck(view):
    document = parse("<!-- lemmacheck: assume $a > 0$ -->\n$$\nb <!-- lemmacheck: ignore -->\n$$", ".md")
    found = [(each.command, each.span.line, each.trailing) for each in document.directives]
    assert found == [("assume", 1, False), ("ignore", 3, True)]
    assert view.tex(document) == ["b"]


def test_project_macros_and_includes(view, course):
    folder = course(
        {
            "_config.yml": 'mathjax:\n  macros:\n    "st": "\\\\eta"\n    "sq": ["#1^2", 1]\n',
            "_shared.qmd": "$\\def\\c{3}$",
            "a.qmd": "{{< include _shared.qmd >}}\n\n$\\st\\sq{b}\\c$",
        }
    )
    assert view.tex(load(folder / "a.qmd")) == [r"\etab^23"]


def test_a_notebook_gives_its_markdown_cells_at_lines_of_the_file(view):
    cells = [
        {"cell_type": "code", "source": ["'$no$'"], "outputs": [{"text": ["$no$"]}]},
        {"source": ["Café:\n", "$\\alpha < 1$"], "cell_type": "markdown"},
    ]
    typed = json.dumps({"cells": cells}, indent=1)
    document = parse(typed, ".ipynb")
    assert view.outline(document.content) == [r"Café: $\alpha < 1$"]
    [formula] = view.formulas(document)
    edit = formula.text.edit(0, 6, r"\beta")
    lines = typed.split("\n")
    line = lines[edit.span.line - 1]
    lines[edit.span.line - 1] = line[: edit.span.column - 1] + edit.text + line[edit.span.end_column - 1 :]
    assert formula.text.written() == r"\alpha < 1"
    assert json.loads("\n".join(lines))["cells"][1]["source"][1] == r"$\beta < 1$"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "_includes/head.html",
            "<script>MathJax = {tex: {macros: {st: '\\\\eta', // rate\n sq: ['#1^2', 1]}}}</script>",
        ),
        ("_layouts/page.html", "<p hidden>$$\\newcommand{\\st}{\n\\eta}\n\\newcommand{\\sq}[1]{#1^2}$$</p>"),
        ("assets/js/katex.js", 'render(body, {macros: {"\\\\st": "\\\\eta", "\\\\sq": "#1^2"}});'),
        ("conf.py", 'raise SystemExit\nconfig = {"tex": {"macros": {"st": r"\\eta", "sq": ["#1^2", 1]}}}'),
        ("make.jl", 'Dict(:macros => Dict(:st => raw"\\eta", :sq => ["#1^2", 1]))'),
        ("index.Rmd", "\\newcommand{\\st}{\\eta}\n\\def\\sq#1{#1^2}"),
    ],
)
def test_macros_of_a_site(view, course, name, content):
    folder = course({name: content, "week/a.md": "$\\st\\sq{b}$"})
    assert view.tex(load(folder / "week/a.md")) == [r"\etab^2"]


def test_double_backticks_hold_mathematics_only_for_documenter(view):
    assert view.tex(parse("Take ``a=b`` and `c`.\n\n```math\nd\n```", ".md")) == ["a=b", "d"]
    assert view.tex(parse("Type ``a=b`` and $d$.", ".md")) == ["d"]


def test_a_display_environment_between_inline_delimiters(view):
    assert view.tex(parse("So \\(\n\\begin{align} a &= b \\end{align}\n\\) holds.", ".md")) == ["a&=b"]
