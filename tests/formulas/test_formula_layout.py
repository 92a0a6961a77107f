"""How a display falls into formulas, links, words and marks."""

import pytest
from lemmacheck.notes.formulas import Formula, continues, split, unfinished


def outline(text, inline=False):
    """Each formula as its links' own text, and each word or mark as itself."""
    return [
        [" ".join(text[part.start : part.end].split()) for part in piece.links or [piece]]
        if isinstance(piece, Formula)
        else piece.text
        for piece in split(text, inline)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &= b \\ &\le c \\ & \qquad + d \\ &< e", [["a &= b", r"\le c \\ & \qquad + d", "< e"]]),
        (r"a =& b \\ \le& c", [["a =& b", r"\le& c"]]),
        (r"a &= b, \\ c &= d.", [["a &= b"], ",", "row", ["c &= d"], "."]),
        (r"a &= b & c &= d", [["a &= b"], "gap", ["c &= d"]]),
        (r"\begin{array}{rcl} a & = & b \\ & \ge & c \end{array}", [["a & = & b", r"\ge & c"]]),
        (r"a \le b \implies a^2 \le b^2", [[r"a \le b"], "⇒", [r"a^2 \le b^2"]]),
        (r"p \ge q \quad \text{for every } p \in K", [[r"p \ge q"], "for every ", [r"p \in K"]]),
        (r"u_{k+1} = 2u_k, \quad k = 0, 1, \dots", [["u_{k+1} = 2u_k"], ",", [r"k = 0, 1, \dots"]]),
        (r"c > 0, p, q \in K", [["c > 0"], ",", [r"p, q \in K"]]),
        (r"\forall p, g(p) > 0", ["∀", ["p"], ",", ["g(p) > 0"]]),
        (r"a < b \quad (b > 0)", [["a < b"], "gap", "(", ["b > 0"], ")"]),
        (r"\min_p \quad g(p) \le 1", [[r"\min_p \quad g(p) \le 1"]]),
        (r"a \le b \wedge c", [[r"a \le b \wedge c"]]),
        (r"a \le 2 \text{Gap}", [[r"a \le 2 \text{Gap}"]]),
    ],
)
def test_pieces(text, expected):
    assert outline(text) == expected


def test_a_reason_beside_a_row_does_not_break_the_chain():
    (chain,) = split(r"a &\le b && \text{as } a < 1 \\ & \text{and now} \\ &= c")
    assert [link.relation for link in chain.links] == ["≤", "="]
    assert [getattr(piece, "text", "formula") for piece in chain.links[0].remarks] == ["as ", "formula", "and now"]


def test_a_sign_repeated_at_a_row_break_counts_once():
    (broken,), (whole,) = split(r"a &= b + \\ &+ c = \\ &= d"), split("a = b + c = d")
    assert broken.sides == whole.sides


def test_annotations_are_dropped():
    (marked,), (bare,) = split(r"a \overset{(ii)}{\le} \underbrace{b}_{\ge 0} \tag{$a<1$}"), split(r"a \le b")
    assert marked.links[0].relation == "≤"
    assert marked.sides == bare.sides


@pytest.mark.parametrize(
    ("text", "kind", "subjects"),
    [
        (r"p, q \in K", "membership", ("p", "q")),
        (r"g \colon K \to \mathbb R", "signature", ("g",)),
        (r"0 < \mu \le L", "chain", ("μ", "L")),
        (r"R_S(w) \stackrel{\text{def}}{=} 1", "chain", ("R_",)),
        (r"\hat u^{(k)} \sim P", "draw", ("û^",)),
        (r"k = 1, \ldots, N", "range", ("k",)),
        (r"2p = q", "chain", ()),
    ],
)
def test_kinds_and_subjects(text, kind, subjects):
    (formula,) = split(text)
    assert (formula.kind, formula.subjects) == (kind, subjects)


def test_bound_letters_are_not_mentioned():
    assert split(r"\sum_{j=1}^n c_j \le \min_u g(u)")[0].letters == ("n", "c_", "g")


def test_displays_that_go_on():
    assert [continues(text) for text in (r"\le c", "+ c", "-a = b", "a = b")] == [True, True, False, False]
    assert [unfinished(text) for text in ("a =", "a +", "a = x^+")] == [True, True, False]


def test_a_bracket_of_the_sentence_inside_inline_mathematics():
    assert outline("c > 0)", inline=True) == [["c > 0"], ")"]
