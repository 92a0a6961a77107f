import pytest
from lemmacheck.notes.documents import parse


def test_environments_become_blocks(view):
    document = parse(
        r"""\documentclass{article}\newtheorem{prp}{Proposition}\title{No}\begin{document}
        \section{Means}\label{s}
        \begin{prp}[AM--GM]\label{p} If $a>0$:
          \begin{enumerate}\item first \item[(b)] second\end{enumerate}
        \end{prp}
        \begin{proof} By~\eqref{e} and \cite[p.~3]{book}, done. \end{proof}
        \end{document} $ignored$"""
    )
    assert view.outline(document.content) == [
        ("section",),
        ("proposition", "If $a>0$:", ("enumerate", ("item", "first"), ("item", "second"))),
        ("proof", "By <e> and, done."),
    ]
    heading, statement, proof = document.content
    assert (heading.label, statement.label, view.line(statement.title)) == ("s", "p", "AM-GM")
    assert proof.proves == statement.span
    assert (statement.span.line, statement.span.end_line) == (3, 5)


def test_a_titled_proof_finds_its_statement():
    main, aid, first, second = parse(
        r"""\begin{theorem}\label{t} T\end{theorem}\begin{lemma} L\end{lemma}
        \begin{proof} one\end{proof}\begin{proof}[Proof of Theorem~\ref{t}] two\end{proof}"""
    ).content
    assert (first.proves, second.proves) == (aid.span, main.span)


def test_a_second_proof_is_of_the_same_statement_unless_another_is_owed_one():
    lemma, proof = r"\begin{lemma} L\end{lemma} ", r"\begin{proof} P\end{proof} "
    only, _, again = parse(lemma + proof * 2).content
    assert again.proves == only.span
    assert parse(lemma * 2 + proof * 2).content[-1].proves is None
    assert parse(lemma + proof + r"\section{Next}" + proof).content[-1].proves is None


def test_a_proof_of_something_elsewhere_proves_nothing_here():
    _, proof = parse(r"\begin{lemma} L\end{lemma}\begin{proof}[Proof of Theorem~\ref{far}] P\end{proof}").content
    assert proof.proves is None


def test_labels_and_tags_leave_the_formula_and_keep_their_rows(view):
    [formula] = view.formulas(parse(r"\begin{align*} a &= b \label{one}\\[2pt] &< c \tag{$\star$}\end{align*}"))
    assert formula.environment == "align"
    assert formula.text.string == r"a &= b \\ &< c"
    [label], [tag] = formula.labels, formula.tags
    assert (label.name, tag.name) == ("one", r"$\star$")
    assert label.offset <= formula.text.string.index("\\\\") < tag.offset


@pytest.mark.parametrize(
    ("typed", "outline"),
    [
        (r"H\"older's ``bound'' \emph{is} \textcolor{red}{tight}", ['Hölder\'s "bound" is tight']),
        ("one % $a$\ntwo\n% note\n\nthree", ["one two", "three"]),
        (r"\iffalse $a$ \ifx ab \fi \else $b$\fi", ["$b$"]),
        (r"so \verb|$a| it\begin{verbatim} $b$ \end{verbatim} is", ["so it is"]),
        (r"$u \text{ if $v$}$$w$", [r"$u \text{ if $v$}$$w$"]),
        (r"\begin{align}a&=b\intertext{and so}c&=d\end{align}", ["$$a&=b$$and so$$c&=d$$"]),
        (r"True\footnote{Nearly.} here.", ["True here.", ("footnote", "Nearly.")]),
        (r"\begin{tikzpicture}\node{$a<b$};\end{tikzpicture} after", ["after"]),
        (r"\proof Clear. \qed Next.", [("proof", "Clear."), "Next."]),
        (r"\paragraph{Claim 2.} It holds.", [("claim", "It holds.")]),
        (r"\begin{lemma}(Young) It holds.\end{lemma}", [("lemma", "It holds.")]),
        (
            r"\begin{frame}{Rates}\begin{block}{Theorem} Fast.\pause\end{block} Slow.\end{frame}",
            [("frame", ("theorem", "Fast."), "Slow.")],
        ),
        (r"\begin{algorithm}\caption{Go}\State $a=b$\end{algorithm}", [("algorithm", "$a=b$")]),
        (r"\newenvironment{lemma}[1]{\par\bf Lemma #1}{}\begin{lemma}{3} So.\end{lemma}", [("lemma", "So.")]),
    ],
)
def test_prose_is_clean(view, typed, outline):
    assert view.outline(parse(typed).content) == outline


def test_emphasis_is_kept_as_stretches():
    [prose] = parse(r"It is \emph{very flat} or {\bf not}.").content[0].runs
    assert [prose.text.string[start:end] for start, end in prose.emphasised] == ["very flat", "not"]


@pytest.mark.parametrize("fault", ["$a < b", r"\[ a < b", "$$a", r"\begin{align} a", r"$\frac{a{b}$", r"\emph{so"])
def test_an_unclosed_delimiter_costs_only_its_paragraph(view, fault):
    document = parse(f"Before {fault} and on.\n\n\\begin{{lemma}}$c<d$\\end{{lemma}}")
    assert view.outline(document.content)[-1] == ("lemma", "$c<d$")


def test_an_unclosed_formula_is_reported_and_cannot_be_misread(view):
    document = parse("Fine.\n\nSo $a < b")
    assert [problem.span.line for problem in document.problems] == [3]
    assert view.tex(document) == ["\ufffda<b"]


def test_formulas_that_take_turns_on_a_slide_are_not_multiplied(view):
    assert "\ufffd" in view.tex(parse(r"$a=\only<1>{b}\only<2>{c}$"))[0]


def test_comments_to_lemmacheck(view):
    document = parse(
        "\\def\\st{\\eta}\n% lemmacheck: assume $\\st > 0$\n$a$ % lemmacheck: ignore\n"
        "\\iffalse\n% lemmacheck: ignore\n\\fi\n% lemmacheck: prove it"
    )
    found = [(each.command, view.line(each.argument), each.span.line, each.trailing) for each in document.directives]
    assert found == [("assume", r"$\eta > 0$", 2, False), ("ignore", "", 3, True)]
    assert "must say `assume" in view.problems(document)
