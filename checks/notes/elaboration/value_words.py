"""What words say of numbers, vectors, matrices and sets: "at most B", "orthogonal", "closed"."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...language import vocabulary
from ...language.build import (
    TRUE,
    And,
    ForAll,
    In,
    Ne,
    Or,
    Sum,
    between,
    conjuncts,
    dimension,
    identity,
    inner,
    norm,
    ones,
)
from ...language.sorts import INTEGER, REAL, Dimension, element
from ...language.substitution import fresh, plain, substitute
from ...language.terms import Eq, Term, symbol
from ..assertion import Weight
from ..discourse.nodes import Strength
from ..english.logic import LABEL, UNKNOWN, Phrase
from ..formulas.linear import alike
from ..formulas.syntax import Unread
from .referents import collection, things
from .setting import Thing, at
from .word_rules import RULES, Rule, WordUse, not_understood, rule_for


def _entrywise(test: Callable[[Term], Term]) -> Rule:
    def rule(term: Term, said: WordUse) -> Term:
        if term.sort.kind != "vector":
            return test(term)
        i = fresh("i", INTEGER, term)
        return ForAll(i, test(term[i]), where=between(1, i, dimension(term.sort.parts[0])))

    return rule


def _compared(test: Callable[[Term, Term], Term]) -> Rule:
    return lambda term, said: test(term, said.value("object", want=REAL))


def _between(x: Term, said: WordUse) -> Term:
    ends = things(said.setting, said.slot("object") or Phrase(), want=REAL)
    if len(ends) != 2:
        return not_understood(said)
    low, high = (end.term for end in ends)
    return between(low, x, high) if said.word.name == "between" else And(low < x, x < high)


_OF_EACH_VALUE: dict[str, Rule] = {
    "positive": _entrywise(lambda x: x >= 1 if x.sort == INTEGER else x > 0),
    "negative": _entrywise(lambda x: x < 0),
    "nonnegative": _entrywise(lambda x: x >= 0),
    "nonpositive": _entrywise(lambda x: x <= 0),
    "at most": _compared(lambda x, bound: x <= bound),
    "at least": _compared(lambda x, bound: x >= bound),
    "less": _compared(lambda x, bound: x < bound),
    "greater": _compared(lambda x, bound: x > bound),
    "bounded by": _compared(lambda x, bound: norm(x) <= bound),
    **dict.fromkeys(("between", "strictly between"), _between),
    "probability value": _entrywise(lambda x: between(0, x, 1)),
    "psd": lambda a, said: vocabulary.PositiveSemidefinite(a),
    "pd": lambda a, said: vocabulary.PositiveDefinite(a),
    "nsd": lambda a, said: vocabulary.PositiveSemidefinite(-a),
}
RULES.update(_OF_EACH_VALUE)
POINTWISE = frozenset({*_OF_EACH_VALUE, "within", "valued"})
"""The properties that hold of a function when they hold of each of its values."""


_ROLES = (
    "descent",
    "projected descent",
    "number",
    "thing",
    "example",
    "point",
    "weight",
    "parameter",
    "outcome",
    LABEL,
)
"""Words that say only what the entries are for, as in "the vector of responses"."""


_LOADED = ("one", "zero", "sign", "probabilit", "count", "bit", "indicator", "proportion", "frequenc", "set")
"""The entries that would say something of their vector."""


@rule_for("within", "point", "set", "vector", "matrix", "number", "integer", "variable", "weight", "sequence")
def _within(term: Term, said: WordUse) -> Term:
    phrase = said.slot("object", "in", "of")
    if (
        said.assumed
        and said.word.token.text == "label"
        and term.sort == REAL
        and str(term.data) not in said.setting.typed
    ):
        said.setting.assume(said.thing.each(Or(Eq(term, -1), Eq(term, 1))), Strength.POSSIBLE)
    if phrase is None or (not phrase.symbols and all(word.name in _ROLES for word in phrase.words)):
        return TRUE
    is_told = (
        "of" in said.word.slots
        and not any(phrase.mentions())
        and all(w.name in (UNKNOWN, "set", *_ROLES) for w in phrase.words)
    )
    if (
        is_told
        and said.assumed
        and said.word.name in ("point", "vector", "number")
        and not phrase.words[-1].written.startswith(_LOADED)
    ):
        said.setting.doubt(Weight.NARRATION, f'"{phrase}" is not understood')
        return TRUE
    home = collection(said.setting, phrase)
    if term.sort == home.sort and term.sort.kind == "set":
        x = fresh("x", term.sort.parts[0], term, home)
        return TRUE if home.op == "universe" else ForAll(x, In(x, home), where=In(x, term))
    return In(term, home)


@rule_for("orthogonal", "orthonormal", "distinct", "commute")
def _pairwise(term: Term, said: WordUse) -> Term:
    name, index = said.word.name, said.thing.index
    if term.sort.kind == "matrix" and name.startswith("ortho"):
        return vocabulary.Orthogonal(term)
    if name == "orthonormal" and term.op == "mul" and term.args[-1].op == "basis" and term.args[-1].args[0] is index:
        columns = term.args[0]
        if len(term.args) == 2 and not said.word.slots:
            return Eq(columns.T * columns, identity(columns.sort.parts[1]))
    test = {"distinct": Ne, "commute": lambda a, b: Eq(a * b, b * a)}.get(name, lambda u, v: Eq(inner(u, v), 0))
    unit = Eq(norm(term), 1) if name == "orthonormal" else TRUE
    if space := said.slot("of"):
        # As many orthonormal vectors as there are dimensions are a basis.
        is_whole = collection(said.setting, space).op == "universe" and term.sort.kind == "vector"
        if not is_whole or index is None or [end.data for end in limits(said.thing)] != [1, term.sort.parts[0]]:
            raise Unread("an orthonormal basis is read only for the whole space")
    elif said.word.slots:
        return test(term, said.value("to", "with", "object", want=term.sort))
    if index is not None:
        j = fresh("j", INTEGER, term, said.thing.where)
        others = And(substitute(said.thing.where, {index: j}), Ne(j, index))
        return And(unit, ForAll(j, test(term, substitute(term, {index: j})), where=others))
    if len(said.things) < 2:
        return not_understood(said)
    return And(unit, *(test(other.term, term) for other in said.things[: said.position]))


@rule_for("alike")
def _all_equal(term: Term, said: WordUse) -> Term:
    """ "They have the same norm" is said of the norms."""
    first, index = said.things[0], said.thing.index
    if index is not None and len(said.things) == 1:
        return Eq(term, substitute(term, {index: limits(first)[0]}))
    if len(said.things) < 2 or index is not None or not term.sort.is_linear:
        return not_understood(said)
    return Eq(first.term, term) if said.position else TRUE


def total(thing: Thing) -> Term:
    """The sum of a family or of a vector's coordinates."""
    if thing.index is None and thing.term.sort.kind == "vector":
        i = fresh("i", INTEGER, thing.term)
        return Sum(i, 1, dimension(thing.term.sort.parts[0]), thing.term[i])
    if thing.index is None:
        raise Unread(f"{thing.term} is not a list")
    return Sum(thing.index, *limits(thing), thing.term)


def limits(thing: Thing) -> tuple[Term, Term]:
    match plain(thing.where):
        case Term("and", (Term("le", (low, first)), Term("le", (second, high)))) if first is second is thing.index:
            return low, high
    raise Unread(f"the range of {thing.term} is not known")


@rule_for("sums to")
def _sums_to(term: Term, said: WordUse) -> Term:
    is_line = term.op == "mul" and term.args[-1].op == "basis" and said.thing.index in term.args[-1].free
    if is_line and (value := said.value("object")).sort.is_scalar:
        return Eq(total(Thing(term)), value)  # Each row or column has its own sum.
    separate = len(said.things) > 1 and said.thing.index is None and term.sort.is_scalar
    whole = sum((thing.term for thing in said.things[1:]), said.things[0].term) if separate else total(said.thing)
    return Eq(whole, said.value("object"))


@rule_for("probability vector")
def _probabilities(term: Term, said: WordUse) -> Term:
    said.slot("on")
    return And(RULES["nonnegative"](term, said), Eq(total(said.thing), 1))


def _equal(term: Term, said: WordUse) -> Term:
    """A gradient is a function, and what it equals is written as an expression in the function's own letter."""
    if term.op != "lambda":
        return Eq(*alike([term, said.value("object", want=term.sort)]))
    x, body = term.args
    value = said.value("object", want=body.sort)
    if value.sort == term.sort:
        return ForAll(x, Eq(body, at(value, x)))
    written = plain(body.args[0]) if body.args else body
    own = written.args[0] if written.op == "lambda" else x
    if own.sort != x.sort or any(s.sort == x.sort and s is not own and s not in body.free for s in value.free):
        raise Unread("we cannot tell which letter is the variable")
    return Eq(at(term, own), value)


def _eigenvector(v: Term, said: WordUse) -> Term:
    a = said.value("of")
    value = said.value("parameter", want=REAL) if "parameter" in said.word.slots else inner(v, a * v) / norm(v) ** 2
    said.setting.typed.add(str(value.data))
    return And(Ne(v, 0), Eq(a * v, value * v))


def _projection_matrix(a: Term, said: WordUse) -> Term:
    return And(vocabulary.Symmetric(a), Eq(a * a, a))


def _rows(term: Term, said: WordUse) -> Dimension:
    if term.sort.kind not in ("vector", "matrix"):
        not_understood(said)
    return term.sort.parts[0]


def _full_rank(a: Term, said: WordUse) -> Term:
    if a.sort.kind != "matrix" or a.sort.parts[0] != a.sort.parts[1]:
        raise Unread('"full rank" may be of the rows or of the columns')
    return vocabulary.Invertible(a)


def _member(c: Term, name: str) -> Term:
    if c.sort.kind != "set":
        raise Unread(f"{c} is not a set")
    return fresh(name, c.sort.parts[0], c)


def _subspace(c: Term, said: WordUse) -> Term:
    x, y, t = _member(c, "x"), _member(c, "y"), fresh("t", REAL, c)
    spanned = ForAll([x, y, t], In(x + t * y, c), where=And(In(x, c), In(y, c)))
    return And(_within(c, said), vocabulary.Closed(c), vocabulary.ConvexSet(c), vocabulary.Nonempty(c), spanned)


def _cone(c: Term, said: WordUse) -> Term:
    x, t = _member(c, "x"), fresh("t", REAL, c)
    return ForAll([x, t], In(t * x, c), where=And(In(x, c), t >= 0))


@rule_for("not all zero")
def _not_all_zero(term: Term, said: WordUse) -> Term:
    if said.thing.index is not None:
        return total(replace(said.thing, term=norm(term) ** 2)) > 0
    return Or(*(Ne(thing.term, 0) for thing in said.things))


@rule_for("idempotent")
def _idempotent(a: Term, said: WordUse) -> Term:
    if a.sort.kind != "function":
        return Eq(a * a, a)
    x = fresh("x", a.sort.parts[0], a)
    return ForAll(x, Eq(a(a(x)), a(x)))


@rule_for("valued")
def _valued(term: Term, said: WordUse) -> Term:
    values = said.slot("parameter")
    return not_understood(said) if values is None else In(term, collection(said.setting, values))


@rule_for("vanishes")
def _vanishes(term: Term, said: WordUse) -> Term:
    if term.sort.kind == "function" and "at" in said.word.slots:
        return Eq(at(term, said.value("at", want=term.sort.parts[0])), 0)
    return Eq(term, 0)


@rule_for("finite", "integrable")
def _finite(term: Term, said: WordUse) -> Term:
    """Means are taken to exist wherever they are written, which never shows that they do."""
    if term.sort.kind == "set" and said.word.name == "finite":
        return vocabulary.Finite(term) if term.sort.parts[0] != element("Z") or not said.assumed else TRUE
    return TRUE if said.assumed else not_understood(said)


def _bounded(term: Term, said: WordUse) -> Term:
    """A random variable is taken to have all its moments anyway."""
    if not said.assumed:
        raise Unread(f'"{said.word.written}" says only that there is a bound')
    if term.sort.kind == "set":
        closed = vocabulary.Closed(term) if said.word.name == "compact" else TRUE
        return And(closed, vocabulary.Diameter(term, symbol("D°")))
    if term.sort.kind == "function" and term.sort.parts[1].kind in ("real", "vector"):
        x, domain = fresh("x", term.sort.parts[0], term), said.domain(term)
        bound = fresh("B₀", REAL, *(fact.term for fact in said.setting.facts))
        return ForAll(x, norm(at(term, x)) <= bound, where=TRUE if domain is None else In(x, domain))
    is_entry = said.thing.index is not None and not any(
        end.args[0] is said.thing.index for end in conjuncts(said.thing.where)
    )
    return not_understood(said) if term.sort.kind == "function" or is_entry else TRUE


RULES.update(
    {
        "nonzero": lambda x, said: Ne(x, 0),
        "unequal": lambda x, said: Ne(x, said.value("object", want=x.sort)),
        "zero": lambda x, said: Eq(x, 0),
        "unit": lambda x, said: Eq(norm(x), 1),
        "equal": _equal,
        "eigenvector": _eigenvector,
        "closed": lambda c, said: vocabulary.Closed(c) if c.sort.kind == "set" or not said.assumed else TRUE,
        "nonempty": lambda c, said: TRUE if c.op == "universe" else vocabulary.Nonempty(c),
        "contains": lambda c, said: In(said.value("object", want=_member(c, "x").sort), c),
        "compact": _bounded,
        "bounded": _bounded,
        "subspace": _subspace,
        "cone": _cone,
        "symmetric": lambda a, said: vocabulary.Symmetric(a),
        "skew": lambda a, said: Eq(a.T, -a),
        "invertible": lambda a, said: vocabulary.Invertible(a),
        "full rank": _full_rank,
        "identity": lambda a, said: Eq(a, identity(_rows(a, said))),
        "ones": lambda v, said: Eq(v, ones(_rows(v, said))),
        "full column rank": lambda a, said: vocabulary.Invertible(a.T * a),
        "full row rank": lambda a, said: vocabulary.Invertible(a * a.T),
        "projection matrix": _projection_matrix,
        "diagonal": lambda a, said: vocabulary.Diagonal(a),
        "doubly stochastic": lambda a, said: vocabulary.DoublyStochastic(a),
    }
)


@rule_for("scale", "count")
def _positive_by_name(x: Term, said: WordUse) -> Term:
    """A step size is positive, unless the notes give it a range."""
    letter = x.args[0] if x.op == "apply" else x
    is_of_a_rule = any(maths.is_update for maths in (said.slot("of") or Phrase()).symbols)
    home = TRUE if is_of_a_rule else _within(x, said)
    if not said.assumed or letter.op != "symbol" or letter.data in said.setting.typed:
        return home
    return And(home, x >= 1 if said.word.name == "count" else x > 0)
