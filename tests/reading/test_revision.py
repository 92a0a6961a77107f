"""An edit is tried on the passages that it can reach, with the outcome of reading the whole file again."""

import pytest
from lemmacheck.language.location import Edit, Span
from lemmacheck.language.printing import text
from lemmacheck.notes import documents, read_text

FILLER = "\\begin{lemma} For all real $p$, $p^2 \\ge -NUMBER$. \\end{lemma}\n\n"


def notes(*parts):
    return "\n\n".join([*parts[:-1], "".join(FILLER.replace("NUMBER", str(n)) for n in range(30)), parts[-1]]) + "\n"


def changes(source, old, new):
    before, _, _ = source.partition(old)
    ends = [(part.count("\n") + 1, len(part) - part.rfind("\n")) for part in (before, before + old)]
    found = read_text(source).assertions[0].revise([Edit(Span("notes.tex", *ends[0], *ends[1]), new)])
    return [(text(was.claim.goal), text(now.claim.goal)) for was, now in found]


@pytest.mark.parametrize(
    "definition",
    [
        r"Some words \newcommand{\twice}[1]{2 #1} and more words.",
        r"Words \def\twice#1{2 #1} and words.",
        r"\newcommand{\two}{2}\newcommand{\twice}[1]{\two #1}",
    ],
)
def test_a_macro_that_is_defined_far_away_still_counts(definition):
    source = notes(definition, r"\begin{lemma} For all real $u$, $u + u = u$. \end{lemma}")
    assert changes(source, "= u$", r"= \twice{u}$") == [("u + u = u", "u + u = 2u")]


def test_an_edit_to_a_hypothesis_reaches_a_distant_line():
    source = notes("Throughout, let $u > 1$.", r"\begin{lemma} We have $u^2 > u$. \end{lemma}")
    assert changes(source, "u > 1", "u > 0") == [("u² > u", "u² > u")]


@pytest.mark.parametrize(("old", "new"), [("u +\n%\n1", "u + 2"), ("u +\n%\n1", "u\n+\n%\n%\n2")])
def test_an_edit_may_change_the_number_of_lines(old, new):
    source = notes(f"\\begin{{lemma}} For all real $u$, \\[ u \\le {old} \\le u + 3. \\] \\end{{lemma}}")
    assert changes(source, old, new) == [("u ≤ u + 1", "u ≤ u + 2"), ("u + 1 ≤ u + 3", "u + 2 ≤ u + 3")]


def test_unrelated_passages_are_not_read_again(monkeypatch):
    parse, sizes = documents.parse, []

    def counting(*arguments):
        document = parse(*arguments)
        sizes.append(len(document.content))
        return document

    monkeypatch.setattr(documents, "parse", counting)
    assert changes(notes(r"\begin{lemma} For all real $u$, $u \le u + 1$. \end{lemma}"), "u + 1", "u + 2")
    assert sizes[0] == 31 and set(sizes[1:]) == {1}
