"""The syntax trees of notation that need not have a typed term."""

import pytest
from lemmacheck.notes.formulas import Formula, Table, Unread, relation, split
from lemmacheck.notes.formulas.syntax import NOTHING


def printed(node):
    """A tree in prefix form. Plain brackets show, and other nodes are set in «»."""
    parts = [printed(part) for part in node.parts]
    match node.kind:
        case "nothing":
            return "_"
        case "number" | "relation" | "times" | "dots" | "infinity":
            return node.text
        case "name":
            scripts = zip("_^", node.parts, strict=True)
            return node.text + "".join(f"{sign}{{{printed(part)}}}" for sign, part in scripts if part != NOTHING)
        case "signed" | "call":
            return node.text.replace("macro", "") + "".join(parts)
        case "group":
            return node.text[:1] + parts[0] + node.text[1:]
    while parts[-1:] == ["_"]:
        parts.pop()
    return "«" + " ".join(filter(None, [node.kind, node.text, *parts])) + "»"


def tree(text):
    (formula,) = (piece for piece in split(text) if isinstance(piece, Formula))
    return " ".join([printed(formula.sides[0]), *(f"{k.relation} {printed(k.right)}" for k in formula.links)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"q(u \mid v, \eta)", "q(«given u «list v η»»)"),
        (r"P(|U| > 1 | V = 0)", "P(«given «chain «norm | U» > 1» «chain V = 0»»)"),
        (r"\Pr\{U | V\}", "«expect Pr _ {«given U V»}»"),
        (r"\int g(u)\, dG(u)", "«integral G(u) g(u)»"),
        (r"\int du\, g(u) + 1", "«add «integral u g(u)» +1»"),
        (r"\int_1^2 \frac{du}{u}", "«integral u «fraction 1 u» 1 2»"),
        (r"\iint_K g \,\mathrm du\,\mathrm dv", "«integral v «integral u g» K»"),
        (r"\int g + \int h\, du", "«add «integral _ g» +«integral u h»»"),
        (r"\lim_{k \to \infty} u_k + v_k - 1", "«add «limit lim «chain k → ∞» «add u_{k} +v_{k}»» -1»"),
        (r"Ab \odot c + d", "«add «binary ⊙ «product A b» c» +d»"),
        (r"a + b \bmod 3", "«binary mod «add a +b» 3»"),
        (r"\text{gap}(u) + \own{u}", r"«add gap(u) +\own(u)»"),
        (r"M_{:,2}", "M_{«list «hole :» 2»}"),
        (r"\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}", "«norm | «array «list 1 2» «list 3 4»»»"),
        (r"u^\mathsf{T} v^{\rm T} w^T", "«product «transpose u» «transpose v» «power w T»»"),
        (r"\mathbf u' \mathbf v", "«product «transpose ′ 𝐮» 𝐯»"),
        (r"\left. g(u) \right|_0^1 + 2", "«add «evaluated g(u) 0 1» +2»"),
        (r"2 g\big(u \text{ is  red}\big)", "«product 2 g(«opaque u is red»)»"),
        (r"a + = b", "«add a +«malformed nothing follows the operator +»» = b"),
        (r"g(\|u - v) = 1", "g(«malformed a bar ‖ has no partner») = 1"),
    ],
)
def test_tree(text, expected):
    assert tree(text) == expected


def test_citations_belong_to_their_links():
    (chain,) = split(r"a &\overset{\eqref{one}}{=} g(2) \\ &\stackrel{(3)}{\le} c \\ &= d && \text{by (4.1)} \\ &= e")
    assert [link.cites for link in chain.links] == [("one",), ("3",), ("4.1",), ()]


@pytest.mark.parametrize(
    "text",
    [r"u_{a|b} = 1", r"a \otimes b = 1", r"\own{a} = 1", r"\lim_k 1 = 1", r"a + = a", r"\int_0^1 u\, dG(u) = 1"],
)
def test_notation_with_no_term_is_unread(text):
    with pytest.raises(Unread):
        relation(split(text)[0], Table())
