import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck.notes.documents import Math, Paragraph, parse, walk


@pytest.mark.parametrize(
    ("preamble", "typed", "meant"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{a}+\sq bc", "a^2+b^2c"),
        (r"\newcommand*\p[2][2]{|#2|_#1}", r"\p{x}+\p[1]{y}", "|x|_2+|y|_1"),
        (r"\newcommand{\k}{1}\renewcommand{\k}{2}\providecommand{\k}{3}", r"\k", "2"),
        (r"\providecommand{\norm}[1]{N(#1)}", r"\norm{x}", "N(x)"),
        (r"\global\long\def\pair(#1,#2){#2-#1}", r"\pair(a,b)", "b-a"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\a+\b", "2+1"),
        (r"\let\old\lim\def\lim{\old\limits}", r"\lim", r"\lim\limits"),
        (r"\def\s{a}\edef\s{\s b}", r"\s", "ab"),
        (r"\DeclareMathOperator*{\sgn}{sign}", r"\sgn x", r"\operatorname{sign}x"),
        (r"\DeclareMathOperator{\Ex}{\mathbb{E}}", r"\Ex X", r"\mathbb{E}X"),
        (r"\DeclarePairedDelimiter\br{(}{)}", r"\br*{a}\br[\big]{b}\br{c}", "(a)(b)(c)"),
        (r"\DeclarePairedDelimiterX{\dot}[2]{<}{>}{#1,#2}", r"\dot*{u}{v}", "<u,v>"),
        (r"\NewDocumentCommand{\n}{o m}{|#2|\IfValueT{#1}{_#1}}", r"\n{x}\n[1]{y}", "|x||y|_1"),
        (r"\def\mk#1{\expandafter\def\csname v#1\endcsname{\vec #1}}\mk{a}", r"\va", r"\veca"),
        (r"\newcommand{\mk}[1]{\newcommand{#1}[1]{[##1]}}\mk\br", r"\br{z}", "[z]"),
        (r"\makeatletter\def\m{\@ifstar{A}{B}}\makeatother", r"\m*\m", "AB"),
        (r"\newcommand{\g}[1][]{g\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\g+\g[t]", "g+g_t"),
        (r"\newif\iflong\longtrue\iflong\def\v{1}\else\def\v{2}\fi", r"\v", "1"),
        (r"\newif\iflong\iflong\def\v{1}\else\def\v{2}\fi", r"\v", "2"),
        (r"\def\draft{0}\ifnum\draft=1 \def\v{1}\else\def\v{2}\fi", r"\v", "2"),
        (r"\ifx\v\undefined\def\v{1}\fi\ifdefined\v\else\def\v{2}\fi", r"\v", "1"),
        (r"\def\u{a+b}\def\w{c+d}", r"\frac\u\w+\hat\u", r"\frac{a+b}{c+d}+\hat{a+b}"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec x", r"\mathbf{x}"),
        (r"\usepackage{physics}", r"\dv{f}{x}+\ip{u}", r"\frac{\mathrm{d}f}{\mathrm{d}x}+\langleu,u\rangle"),
        ("", r"\norm{x}\in\R", r"\lVertx\rVert\in\mathbb{R}"),
        ("", r"\ip{u}{v}=\ip{u,v}", r"\langleu,v\rangle=\langleu,v\rangle"),
        ("", r"\ifft(x)", r"\ifft(x)"),
        ("", r"a\textcolor{red}{\le}\boxed{b}\nonumber", r"a\leb"),
    ],
)
def test_a_macro_means_what_tex_would_make_of_it(view, preamble, typed, meant):
    document = parse(rf"\documentclass{{article}}{preamble}\begin{{document}}${typed}$\end{{document}}")
    assert view.tex(document) == [meant]
    assert not document.problems


def test_a_definition_ends_with_its_environment(view):
    assert view.tex(parse(r"\def\c{1}\begin{proof}\def\c{2}$\c$\end{proof}$\c$")) == ["2", "1"]


def test_macros_may_hide_environments_and_labels(view):
    document = parse(
        r"""\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}\newtheorem{hilfs}{Lemma}
        \newenvironment{framedlem}[1]{\begin{hilfs}\label{l:#1}}{\end{hilfs}}
        \begin{framedlem}{one}\be a=b\ee\end{framedlem}"""
    )
    assert view.outline(document.content) == [("lemma", "$$a=b$$")]
    assert document.content[0].label == "l:one"


def test_a_body_maps_to_the_call_and_an_argument_to_itself(view):
    [formula] = view.formulas(parse("\\newcommand{\\half}[1]{\\frac{#1}{2}}\n$y + \\half{abc}$"))
    text = formula.text
    assert text.string == r"y + \frac{abc}{2}"
    two, argument = text.string.index("2"), text.string.index("abc")
    assert text.written(two, two + 1) == r"\half{abc}"
    assert not text.is_verbatim(two, two + 1) and not text.is_replaceable(two, two + 1)
    assert text.is_verbatim(argument, argument + 3) and text.is_replaceable(argument, argument + 3)
    assert text.is_replaceable(4, len(text))
    span = text.span(argument + 1, argument + 2)
    assert (span.line, span.column, span.end_column) == (2, 13, 14)


def test_an_argument_used_twice_cannot_be_edited_once(view):
    [formula] = view.formulas(parse(r"\def\twice#1{#1+#1}$\twice{x}$"))
    assert formula.text.is_verbatim(0, 1) and not formula.text.is_replaceable(0, 1)


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["q", "7", " ", "\n ", r"\w{q}", r"\w{\w{7}}", r"\beta ", "%c\n", "+"]), min_size=1))
def test_every_typed_character_keeps_its_place(pieces):
    body = "".join(f"{piece}." for piece in pieces)
    document = parse(rf"\def\w#1{{(#1)}} ${body}$")
    [paragraph] = [part for part in walk(document.content) if isinstance(part, Paragraph)]
    [formula] = [run for run in paragraph.runs if isinstance(run, Math)]
    for at, character in enumerate(formula.text.string):
        typed = document.written(formula.text.span(at, at + 1))
        assert typed.startswith(r"\w{") if character in "()" else typed == character
