"""What some letters mean when the notes do not say: I, 𝟏, eᵢ, Π_C, prox, λ_min, the risks of a loss."""

from __future__ import annotations

from collections.abc import Callable

from ...language import build
from ...language.build import Expect, Lambda, Sum, dimension, eigenvalue, grad, inner, named, norm
from ...language.sorts import INTEGER, REAL, Dimension, function, matrix, subset, vector
from ...language.substitution import fresh
from ...language.terms import Term, number
from . import hints
from .context import Context
from .linear import LOOSE
from .syntax import NOTHING, Node, Unread, bare, is_law, is_letter, items, name, spelled
from .table import unstyled

_ORDERS = ("O", "o", "Õ", "Θ", "Ω", "ω", "poly", "polylog")
_PROJECTIONS = ("Π", "proj", "Proj", "P", "π")
_INDICATORS = ("1", "I", "χ", "Ind", "ind")


def size(node: Node) -> Dimension:
    """The d of ℝᵈ or I_d."""
    node = bare(node)
    if is_letter(node) or (node.kind == "name" and [index.kind for index in node.indices] == ["number"]):
        return spelled(node)
    if node.kind == "number" and node.text.isdigit() and 0 < len(node.text) < 3 and int(node.text):
        return int(node.text)
    raise Unread(f"only a letter or a small number can be a dimension, not {spelled(node)}")


def named_object(context: Context, node: Node) -> Term | None:
    lower, upper = node.parts
    letter, table = unstyled(node.text), context.table
    if letter in ("S", "s") and len(node.indices) == 1:
        return _neighbour(context, node)
    if upper != NOTHING:
        return None
    if node.key == "z′_" and lower.text in ("i", "I") and table.get("S") in table.sizes and "S′" not in table:
        # With no second sample, z′ᵢ is the one example that replaces zᵢ.
        return context.term(name("z′"), hints.example(table))
    if node.text[0] in "ℝℕℤ∅":
        return context.term(Node("collection", "set", (node,)))
    if letter in _INDICATORS and bare(lower).kind in ("chain", "conditions"):
        return build.indicator(context.term(bare(lower)))
    if (
        letter in ("I", "Id", "id", "1")
        and (lower.text in "NTK" and not _is_set(context, lower.text) or not lower.text.isupper())
        and (lower.text or table.hints.get("I") != "integer")
    ):
        length = LOOSE if lower == NOTHING else size(items(lower)[0].parts[0] if lower.kind == "product" else lower)
        context.unsure |= letter == "1"
        is_ones = letter == "1" and context.choose(("ones",), (True, False))
        return build.ones(length) if is_ones else build.identity(length)
    plain = table.get(node.text.removesuffix("_+"))
    if node.text.endswith("_+") and plain is not None and plain.sort == REAL and lower == NOTHING:
        return build.Max(plain, 0)
    if node.text == "𝟎" or (
        node.key == "O" and any(entry.term.sort.kind == "matrix" for entry in table.entries.values())
    ):
        return number(0)
    if node.key in ("e", "π"):
        return build.exp(1) if node.key == "e" else build.PI
    if letter == "e" and lower.text in ("i", "j", "k", "1"):
        index = context.integer(lower)
        if index in context.bound:
            context.ranges.setdefault(index, (number(1), dimension(LOOSE)))
        return build.basis(index, LOOSE)
    if letter in _PROJECTIONS:
        return _projection(context, letter, lower)
    if letter in ("prox", "Prox") and lower != NOTHING:
        return _proximal(context, node)
    if letter == "L" and lower != NOTHING:
        return _risk(context, node)
    return None


def _projection(context: Context, letter: str, onto: Node) -> Term | None:
    table = context.table
    if onto == NOTHING:
        sets = {
            entry.term: None for entry in table.entries.values() if entry.term.sort == subset(vector(table.dimension))
        }
        if letter in "Pπ" or len(sets) != 1:
            return None
        (domain,) = sets
    elif letter in "Pπ" and not (onto.kind == "name" and _is_set(context, onto.key)):
        return None
    else:
        domain = context.term(onto, subset(vector(table.dimension)))
    if domain.sort.kind != "set":
        return None
    x = fresh("x", domain.sort.parts[0], domain)
    return Lambda(x, build.project(domain, x))


def _is_set(context: Context, key: str) -> bool:
    term = context.table.get(key)
    return term is not None and term.sort.kind == "set"


def _proximal(context: Context, node: Node) -> Term:
    lower = node.parts[0]
    if lower.kind == "list":
        lower = Node("product", "", lower.parts)
    h = context.term(Node("as_function", "", (lower,)))
    x = fresh("x", h.sort.parts[0], h)
    u = fresh("u", x.sort, h)
    return named(spelled(node), Lambda(x, build.argmin(Lambda(u, h(u) + norm(u - x) ** 2 / 2))))


def _risk(context: Context, node: Node) -> Term | None:
    """L_S and L_D, where there is a loss ℓ(w, z)."""
    table, lower = context.table, node.parts[0]
    loss = next((term for key in ("ℓ", "l") if (term := table.get(key)) is not None), None)
    if lower.kind != "name" or hints.initial(lower.text) not in "SsD":
        return None
    if loss is None or loss.sort.kind != "function" or loss.sort.parts[1].kind != "function":
        return None
    example, hypothesis = loss.sort.parts[0], loss.sort.parts[1].parts[0]
    data = context.term(
        lower, hints.of_kind(table, lower.key, "distribution" if "D" in unstyled(lower.text) else "sample")
    )
    w, z, j = fresh("w", hypothesis, data), fresh("z", example, data), fresh("j", INTEGER, data)
    if data.sort.kind == "distribution":
        return named(spelled(node), Lambda(w, Expect(z, data, loss(w, z))))
    count = next((table.sizes[free] for free in data.free if free in table.sizes), None)
    if count is None or data.sort.kind != "function":
        return None
    context.presuppose(count >= 1)
    return named(spelled(node), Lambda(w, Sum(j, 1, count, loss(w, data(j))) / count))


def called_object(context: Context, called: Node, group: Node) -> Term | None:
    inside = group.parts[0]
    is_event = bare(inside).kind in ("chain", "conditions")
    if called.kind == "number":
        return build.indicator(context.term(inside))
    if called.kind != "name":
        return None
    letter, lower = unstyled(called.text), called.parts[0]
    if called.key == "dom":
        return context.term(Node("collection", "set", (Node("call", "", (called, group)),)))
    if is_event and letter in _INDICATORS:
        return build.indicator(context.term(inside))
    if is_event and letter == "P":
        return context.term(Node("expect", "Pr", (lower, group)))
    if called.key in context.table.entries:
        return None
    if called.text in _ORDERS or letter in ("O", unstyled("Õ")) or letter[0] in "ΘΩ" and letter[1:]:
        raise Unread("orders of growth such as O(·) are not checked")
    if is_law(Node("call", "", (called, group))):
        raise Unread("arithmetic on distributions is not checked")
    if (letter in ("E", "V") or called.text == "𝔻") and (context.table.outcomes or letter == "E"):
        return context.term(Node("expect", "𝔼" if letter == "E" else "Var", (lower, group)))
    arguments = items(inside)
    if letter in ("D", "B", "V") and len(arguments) == 2 and lower.kind == "name":
        return _bregman(context, lower, arguments)
    if letter == "H" and lower.kind == "name" and _function_of_vector(context, lower) is not None:
        return context.term(Node("slope", "", (lower, NOTHING, Node("number", "2"), *arguments)))
    if letter in ("d", "dist") and (found := _distance(context, (*arguments, *called.indices))) is not None:
        return found
    if len(arguments) != 1:
        return None
    if letter == "λ" and lower != NOTHING and hints.initial(spelled(inside)).isupper():
        raise Unread("we cannot tell in which order the eigenvalues are numbered")
    if called.key in SPECTRAL:
        return SPECTRAL[called.key](context.operand(inside, matrix(context.table.dimension, context.table.dimension)))
    if called.key in ("σ", "sigmoid") and inside.kind != "add" or called.key == "sigmoid":
        if called.key == "σ":
            context.doubts.append("σ is not defined, and is read as the logistic function")
        t = fresh("t", REAL)
        return named("σ", Lambda(t, 1 / (1 + build.exp(-t))))(context.scalar(inside))
    if called.key == "softmax":
        return _softmax(context.operand(inside, vector(context.table.dimension)))
    if called.key == "softplus":
        return build.log(1 + build.exp(context.scalar(inside)))
    return build.Max(context.scalar(inside), 0) if called.key in ("ReLU", "relu") else None


SPECTRAL: dict[str, Callable[[Term], Term]] = {
    "λ_min": lambda a: eigenvalue(a, 1),
    "λ_max": lambda a: eigenvalue(a, dimension(a.sort.parts[0]) if a.sort.kind == "matrix" else 1),
    "σ_max": build.spectral_norm,
}


def _softmax(z: Term) -> Term:
    if z.sort.kind != "vector":
        raise Unread("softmax is read only for a vector")
    i, length = fresh("i", INTEGER, z), z.sort.parts[0]
    total = Sum(i, 1, dimension(length), build.exp(z[i]))
    return Sum(i, 1, dimension(length), build.exp(z[i]) * build.basis(i, length)) / total


def _function_of_vector(context: Context, node: Node) -> Term | None:
    f = context.table.get(node.key)
    is_scalar_field = f is not None and f.sort.kind == "function" and f.sort == function(f.sort.parts[0])
    return f if is_scalar_field and not node.indices else None


def _bregman(context: Context, generator: Node, arguments: tuple[Node, ...]) -> Term | None:
    f = _function_of_vector(context, generator)
    if f is None:
        return None
    x, y = (context.operand(argument, f.sort.parts[0]) for argument in arguments)
    x, y = context.choose(("bregman",), ((x, y), (y, x)), fair=True)
    return f(x) - f(y) - inner(grad(f, y), x - y)


def _neighbour(context: Context, node: Node) -> Term | None:
    """S^(i), the sample with its i-th example replaced by z′."""
    table, sample = context.table, context.table.get("S")
    if sample is None or sample not in table.sizes or "S" + node.key[1:] in table or node.indices[0].text not in "iIj":
        return None
    index = context.integer(node.indices[0])
    context.ranges.setdefault(index, (number(1), table.sizes[sample]))
    ghost = name("z′", node.indices[0]) if "z′_" in table and "z′" not in table else name("z′")
    context.doubts.append(f"{spelled(node)} is not defined, and is read as S with one example replaced")
    return named(spelled(node), build.replaced(sample, index, context.term(ghost, sample.sort.parts[1])))


def _distance(context: Context, arguments: tuple[Node, ...]) -> Term | None:
    """dist(x, C) or d_C(x)."""
    if len(arguments) != 2 or arguments[1].kind != "name" or not _is_set(context, arguments[1].key):
        return None
    domain = context.term(arguments[1])
    x = context.operand(arguments[0], domain.sort.parts[0])
    return norm(x - build.project(domain, x))
