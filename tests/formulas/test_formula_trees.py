"""The syntax trees of notation that need not have a typed term."""

import pytest
from lemmacheck.notes.formulas import Formula, Table, Unread, relation, split
from lemmacheck.notes.formulas.syntax import NOTHING
from lemmacheck.notes.occurrences import occurrences
from lemmacheck.notes.reader import read_text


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\prod_k u_k \prod_l v_l", "«product «big ∏ k _ u_{k}» «big ∏ l _ v_{l}»»"),
        (r"\prod_k u_k c", "«either «big ∏ k _ «product u_{k} c»» «product «big ∏ k _ u_{k}» c»»"),
        (r"\sum u_k + v_k - c", "«add «big ∑ _ _ «add u_{k} +v_{k}»» -c»"),
        (r"\mathbb E_{u \sim q} u + u^2", "«expect 𝔼 «chain u ∼ q» «add u +«power u 2»»»"),
        (r"1/3 u", "«either «slash 1 «product 3 u»» «product «slash 1 3» u»»"),
        (r"\sin u v", "«either «operator sin «product u v»» «product «operator sin u» v»»"),
        (r"\log 2 u", "«operator log «product 2 u»»"),
        (r"m!(m+1)!", "«product «factorial ! m» «factorial ! («add m +1»)»»"),
        ("m!!", "!!(m)"),
        (r"\max -u - v", "«big max _ _ «add «add -u» -v»»"),
        (r"\mathop{\mathrm{minimize}}_u u", "«big min u _ u»"),
        (r"\mathbf{u_k^T v_{k}}", "«product «power 𝐮_{k} T» 𝐯_{k}»"),
        (r"a &= b \wedge c \\ &= d", "a = «binary ∧ b c» = d"),
        (r"[u^2]_0^3 - [Mu]_k^2", "«add «evaluated [«power u 2»] 0 3» -«power «entry [«product M u»] k» 2»»"),
        (r"a + u // v - b", "«add a +«opaque u / / v» -b»"),
        (r"a = b \text{ (convexity)} \le c", "a = b ≤ c"),
        (r"\begin{cases} 1 & \mbox{if $u > 0$.} \end{cases}", "«cases 1 «chain u > 0»»"),
        (r"\sup_u \langle u, v \rangle - g(u)", "«big sup u _ «add ⟨«list u v»⟩ -g(u)»»"),
        (r"\operatorname{maximize}_u \quad u", "«big max u _ u»"),
        (r"u^{(k)^\top}", "«transpose u^{k}»"),
        (r"du/dv", "«derivative u v»"),
        (r"u^\frac12 v", "«product «power u «fraction 1 2»» v»"),
        (r"a \underbrace{- b + c}_{0} {= d}", "«add a -b +c» = d"),
        (r"a = \frac13 & b + \\ & c", "a = «add «product «fraction 1 3» b» +c»"),
        (r"u_{\bullet k}", "u_{«list «hole ·» k»}"),
        (r"a \le_K b", "a ≤_K b"),
        (r"a \ll b \propto c", "a ≪ b ∝ c"),
    ],
)
def test_reach(text, expected):
    assert tree(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n = 2,345,000", "n = 2345000"),
        ("[1,200]", "[«list 1 200»]"),
        (r"12.5\%", "«either 0.125 12.5»"),
        ("2.5e-2", "0.025"),
        (r"5\frac{1}{4}", "«either «add 5 +«fraction 1 4»» «product 5 «fraction 1 4»»»"),
        (r"1/9 = 0.\overline{1}", r"«slash 1 9» = «opaque 0 . \overline 1»"),
        (r"\bf{M} = \mathbf{N^{-1}} \textbf{u} + \textbf{2.5}", "𝐌 = «add «product «power 𝐍 «add -1»» 𝐮» +2.5»"),
        (r"\text{net gain} = u + \text{small terms}", "net gain = «add u +small terms»"),
        (r"\frac{\text{hits}}{\text{all tries}}", "«fraction hits all tries»"),
        (r"u = 3 \text{ feet} = 36 \text{ inches}", "u = «product 3 feet» = «product 36 inches»"),
        (r"\begin{cases} 1, \text{if } u > 0 \\ 2, \text{else} \end{cases}", "«cases 1 «chain u > 0» 2»"),
        (r"\{u \ge v \;\forall v\}", "{«conditions «chain u ≥ v» «opaque ∀» v»}"),
    ],
)
def test_numbers_fonts_and_words(text, expected):
    assert tree(text) == expected


def test_a_brace_before_equations_only_gathers_them():
    pieces = split(r"\begin{cases} u + v = 3 \\ u - v = 1 \end{cases}")
    assert [len(piece.links) for piece in pieces if isinstance(piece, Formula)] == [1, 1]


def test_the_sentence_may_finish_inline_mathematics():
    assert [split("a = b +", inline)[0].sides[1].kind for inline in (True, False)] == ["opaque", "add"]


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


def links_of(notes):
    return [link for each in occurrences(read_text(notes).nodes) for link in each.maths.formula.links]


@pytest.mark.parametrize(
    ("between", "left"),
    [(r"\\ \intertext{and by convexity}", "b"), (r"\end{align} The first term is \begin{align}", "«unread")],
)
def test_a_chain_goes_on_after_words_unless_they_change_the_subject(between, left):
    last = links_of(rf"We have \begin{{align}} a &= b {between} &\le c. \end{{align}}")[-1]
    assert (printed(last.left).split()[0], last.relation) == (left, "≤")


def test_a_lone_term_is_not_resumed_after_many_words():
    (link,) = links_of(r"Take \[ a + b \] " + "and go on " * 8 + r"to get \[ = c. \]")
    assert link.left.kind == "unread"


def test_a_tag_cites():
    links = links_of(r"So \begin{align} a &= b \tag{by \eqref{one}} \\ &= c \tag{2} \end{align}")
    assert [link.cites for link in links] == [("one",), ()]


def test_derivatives_of_the_physics_package():
    (link,) = links_of(r"\usepackage{physics} So $\dv{u} g = \pdv{g}{u}{v} + \dv[2]{g}{u}$.")
    assert printed(link.left) == "«derivative g u»"
    assert printed(link.right) == "«add «derivative g u v» +«derivative g u u»»"


def test_a_comma_in_an_unclosed_bracket_ends_no_clause():
    (formula,) = split("a = g(b, c = d")
    assert [side.kind for side in formula.sides] == ["name", "malformed", "name"]
