"""What words say of functions: "convex", "β-smooth", "a subgradient of f at x"."""

from __future__ import annotations

from collections.abc import Callable

from ...language import build, vocabulary
from ...language.build import TRUE, And, ForAll, In, Lambda, grad, inner, norm
from ...language.sorts import INTEGER, REAL, vector
from ...language.substitution import fresh, plain, substitute
from ...language.terms import Eq, Term, number, symbol
from ..discourse.nodes import Strength
from ..english.logic import Phrase
from ..formulas.names import argument_sorts
from ..formulas.syntax import Unread
from .referents import things
from .setting import at
from .word_rules import RULES, Rule, WordUse, not_understood, point_of, rule_for


def _of_the_point(rule: Rule) -> Rule:
    """A loss is convex, or Lipschitz, in its first argument for every value of the second."""

    def lifted(f: Term, said: WordUse) -> Term:
        if f.sort.kind == "function" and f.sort.parts[1].kind == "function":
            if _is_meant_jointly(f, said):
                return rule(_of_the_pair(f), said)
            if not said.assumed and len(letters := _own_letters(f)) == len(argument_sorts(f)):
                return _in_one_argument(f, letters, rule, said)
            if _place(said):
                raise Unread("a property in a later argument is read only of a function that is written out")
            z = point_of(f, "z")
            return ForAll(z, lifted(f(z), said))
        return rule(f, said)

    return lifted


def _own_letters(f: Term) -> list[Term]:
    """The arguments of a function that is written out, as its definition names them."""
    letters: list[Term] = []
    body = f.args[0] if f.op == "named" else f
    while body.op == "lambda":
        letters.insert(0, body.args[0])
        body = body.args[1]
    return letters


def _place(said: WordUse) -> int:
    phrase = said.word.slots.get("in") or said.word.slots.get("wrt")
    return int(phrase is not None and phrase.word("second argument") is not None)


def _in_one_argument(f: Term, letters: list[Term], rule: Rule, said: WordUse) -> Term:
    """The other arguments keep their letters, since the constant and the hypotheses may speak of them."""
    names, table = [letter.data for letter in letters], said.setting.table
    place = names.index(variable) if (variable := said.variable()) in names else _place(said)
    x = letters[place]
    stated = rule(Lambda(x, f(*letters)) if place else f(*letters[1:]), said)
    return ForAll([z for z in letters if z is not x and not (z.data in table and table.get(z.data) is z)], stated)


def _is_meant_jointly(f: Term, said: WordUse) -> bool:
    """A function that is written out, and is no loss, has a property in all its arguments together."""
    is_loss = str(f.data)[0] in "ℓlL" or any(word.name == "loss" for word in said.setting.words.get(f.data, []))
    is_plain = f.op == "named" and not is_loss and all(sort.kind in ("real", "vector") for sort in argument_sorts(f))
    on = said.word.slots.get("on")
    return said.word.name == "jointly convex" or (
        is_plain and not said.assumed and not said.word.slots.keys() & {"in", "wrt"} and not (on and said.variable())
    )


def _of_the_pair(f: Term) -> Term:
    wanted = argument_sorts(f)
    if set(wanted) != {REAL}:
        raise Unread("a property in several arguments together is read only if they are numbers")
    v = fresh("v", vector(len(wanted)), f)
    return Lambda(v, f(*(v[position + 1] for position in range(len(wanted)))))


def _strongly_convex(f: Term, said: WordUse) -> Term:
    subject = negated(f) if said.word.name == "strongly concave" else f
    return vocabulary.StronglyConvex(subject, said.constant("μ"), on=said.domain(f))


def negated(f: Term) -> Term:
    return Lambda(point_of(f), -at(f, point_of(f)))


def _lipschitz(f: Term, said: WordUse) -> Term:
    bound = number(1) if said.word.name == "nonexpansive" else said.constant("L")
    match plain(f):
        case Term("lambda", (x, Term("grad", (primitive, point)))) if point is x and x not in primitive.free:
            written = f.args[1].args[0] if f.op == "lambda" and f.args[1].op == "grad" else primitive
            return vocabulary.Smooth(written, bound, on=said.domain(written))
    return vocabulary.Lipschitz(f, bound, on=said.domain(f))


def _smooth(f: Term, said: WordUse) -> Term:
    if "parameter" not in said.word.slots and said.assumed:
        # With no constant it may mean only that f has derivatives.
        said.setting.assume(said.thing.each(vocabulary.Smooth(f, symbol("L°"))), Strength.POSSIBLE)
        return vocabulary.Differentiable(f)
    return vocabulary.Smooth(f, said.constant("L"), on=said.domain(f))


def _homogeneous(f: Term, said: WordUse) -> Term:
    degree = said.value("parameter", "of") if said.word.slots else number(1)
    x, t = point_of(f), fresh("t", REAL, f, degree)
    return ForAll([x, t], Eq(f(t * x), (t if degree is number(1) else t**degree) * f(x)), where=t > 0)


def _affine(f: Term, said: WordUse) -> Term:
    if said.word.name == "linear" and not said.assumed:
        raise Unread('"linear" may or may not allow a constant term')
    if said.word.name == "linear":
        said.setting.assume(said.thing.each(Eq(f(0 * point_of(f)), 0)), Strength.POSSIBLE)
    return And(vocabulary.Convex(f, said.domain(f)), vocabulary.Concave(f, on=said.domain(f)))


def _regular(make: Callable[[Term], Term]) -> Rule:
    def rule(f: Term, said: WordUse) -> Term:
        domain, stated = said.domain(f), said.word.slots.keys() & {"on", "in"}
        is_partial = domain is not None and domain.op != "universe"
        if is_partial and stated and said.assumed:
            # A gradient that is written is taken to exist anyway.
            said.setting.assume(said.thing.each(make(f)), Strength.POSSIBLE)
            if domain is not None and domain.op != "symbol":
                said.setting.guess(f'"{said.word.written}" is taken to hold on the whole space')
            return TRUE
        if is_partial and not said.assumed:
            raise Unread(f'"{said.word.written}" is read only on the whole space')
        if said.word.name == "continuously differentiable" and not said.assumed and f.op == "symbol":
            raise Unread("that a derivative is continuous is not checked")
        return make(f)

    return rule


_OF_THE_POINT: dict[tuple[str, ...], Rule] = {
    ("convex", "jointly convex"): lambda f, said: (
        vocabulary.ConvexSet(f) if f.sort.kind == "set" else vocabulary.Convex(f, said.domain(f))
    ),
    ("concave",): lambda f, said: vocabulary.Concave(f, on=said.domain(f)),
    ("strictly convex",): lambda f, said: vocabulary.StrictlyConvex(f, on=said.domain(f)),
    ("strictly concave",): lambda f, said: vocabulary.StrictlyConvex(negated(f), on=said.domain(f)),
    ("strongly convex", "strongly concave"): _strongly_convex,
    ("lipschitz", "nonexpansive"): _lipschitz,
    ("smooth",): _smooth,
    ("differentiable", "continuously differentiable"): _regular(vocabulary.Differentiable),
    ("twice differentiable",): _regular(vocabulary.TwiceDifferentiable),
    ("continuous",): _regular(vocabulary.Continuous),
    ("homogeneous",): _homogeneous,
    ("affine", "linear"): _affine,
}
RULES.update({name: _of_the_point(rule) for names, rule in _OF_THE_POINT.items() for name in names})


@rule_for("contraction")
def _contraction(f: Term, said: WordUse) -> Term:
    return vocabulary.Lipschitz(f, said.value("parameter", want=REAL), on=said.domain(f))


@rule_for("monotone operator", "strongly monotone", "cocoercive")
def _monotone_operator(f: Term, said: WordUse) -> Term:
    x, y = point_of(f), point_of(f, "y")
    if x.sort.is_scalar:
        raise Unread('"monotone" may mean rising or falling')
    change = at(f, x) - at(f, y)
    gap = {"strongly monotone": x - y, "cocoercive": change}.get(said.word.name)
    return ForAll([x, y], inner(change, x - y) >= (0 if gap is None else said.constant("μ") * norm(gap) ** 2))


@rule_for("increasing", "decreasing", "nondecreasing", "nonincreasing", "strictly increasing", "strictly decreasing")
def _monotone(term: Term, said: WordUse) -> Term:
    """Authors differ on whether "increasing" is strict, and few claims depend on it."""
    name, index = said.word.name, said.thing.index
    rising = name.endswith("increasing") != name.startswith("non")

    def ordered(earlier: Term, later: Term) -> Term:
        low, high = (earlier, later) if rising else (later, earlier)
        return low < high if name.startswith("strictly") else low <= high

    if index is not None and term.sort.is_scalar:
        step = {index: index + 1}
        upper = [
            substitute(end, step)
            for end in build.conjuncts(plain(said.thing.where))
            if end.args and end.args[0] is index
        ]
        return ForAll(index, ordered(term, substitute(term, step)), where=And(said.thing.where, *upper))
    stated = [symbol for symbol in term.free if symbol.data == said.variable()]
    counters = [s for s in stated or term.free if s.sort == INTEGER and s.data in "ijknt"]
    if term.sort.is_scalar and stated and not counters:
        term = Lambda(stated[0], term)
    if term.sort.is_scalar and len(counters) == 1:
        said.slot("in", "wrt")
        return ordered(term, substitute(term, {counters[0]: counters[0] + 1}))
    x, y, domain = point_of(term), point_of(term, "y"), said.domain(term)
    inside = TRUE if domain is None else And(In(x, domain), In(y, domain))
    return ForAll([x, y], ordered(at(term, x), at(term, y)), where=And(inside, x < y))


@rule_for("bounded below")
def _bounded_below(f: Term, said: WordUse) -> Term:
    if not said.assumed:
        raise Unread('"bounded below" says only that there is a bound')
    x, domain = point_of(f), said.domain(f)
    bound = fresh("b₀", REAL, *(fact.term for fact in said.setting.facts))
    return ForAll(x, at(f, x) >= bound, where=TRUE if domain is None else In(x, domain))


@rule_for("minimizer", "maximizer", "optimal")
def _minimizer(point: Term, said: WordUse) -> Term:
    owners = said.word.slots.get("of")
    is_shared = (
        owners is not None and len(said.things) == 1 and len(owners.keys) > 1 and all(m.keys for m in owners.symbols)
    )
    shared = things(said.setting, said.slot("of") or Phrase(), kind="function") if is_shared else []
    statements = []
    for f in [owner.term for owner in shared] or [said.function("of", "object")]:
        domain, f = said.domain(f), negated(f) if said.word.name == "maximizer" else f
        if said.assumed and point.op == "symbol":
            said.setting.table.dependent[point] = build.argmin(f, domain)
        statements.append(vocabulary.Minimizer(point, f, on=domain))
    return And(*statements)


@rule_for("minimized", "maximized")
def _minimized(f: Term, said: WordUse) -> Term:
    point, domain = said.value("at", "by", want=point_of(f).sort), said.domain(f)
    return vocabulary.Minimizer(point, f if said.word.name == "minimized" else negated(f), on=domain)


@rule_for("one minimizer at most")
def _one_minimizer_at_most(f: Term, said: WordUse) -> Term:
    x, y, domain = point_of(f), point_of(f, "y"), said.domain(f)
    return ForAll([x, y], Eq(x, y), where=And(*(vocabulary.Minimizer(point, f, on=domain) for point in (x, y))))


@rule_for("firmly nonexpansive")
def _firmly_nonexpansive(f: Term, said: WordUse) -> Term:
    x, y = point_of(f), point_of(f, "y")
    return ForAll([x, y], norm(at(f, x) - at(f, y)) ** 2 <= inner(at(f, x) - at(f, y), x - y))


@rule_for("unique")
def _unique(point: Term, said: WordUse) -> Term:
    optimum = said.has("minimizer")
    if optimum is None:
        return TRUE if said.assumed else not_understood(said)
    other = WordUse(said.setting, optimum, said.beside, said.things, said.position)
    f = other.function("of", "object")
    x, domain = fresh("x", point.sort, f, point), other.domain(f)
    only = ForAll(x, Eq(x, point), where=And(TRUE if domain is None else In(x, domain), at(f, x) <= at(f, point)))
    if said.assumed:
        if f.op == "symbol" and not _strictly(f, said):
            said.setting.assume(only, Strength.POSSIBLE)
        return TRUE
    return only


def _strictly(f: Term, said: WordUse) -> bool:
    stated = [fact.term for fact in said.setting.facts if fact.term.op == "is" and fact.term.args[0] is f]
    return any(
        t.data == "StrictlyConvex" or (t.data == "StronglyConvex" and t.args[1] is not number(0)) for t in stated
    )


@rule_for("stationary point")
def _stationary(point: Term, said: WordUse) -> Term:
    return Eq(grad(said.function("of"), point), 0)


@rule_for("fixed point")
def _fixed(point: Term, said: WordUse) -> Term:
    return Eq(said.function("of")(point), point)


@rule_for("subgradient")
def _subgradient(slope: Term, said: WordUse) -> Term:
    f = said.function("of")
    return vocabulary.Subgradient(slope, f, said.value("at", want=slope.sort), on=said.domain(f))


@rule_for("upper bound", "lower bound")
def _bound_on(bound: Term, said: WordUse) -> Term:
    other = said.value("on", "of")
    if other.sort.kind == "function":
        x = fresh("x", other.sort.parts[0], other, bound)
        return ForAll(x, other(x) <= bound if said.word.name == "upper bound" else other(x) >= bound)
    return other <= bound if said.word.name == "upper bound" else other >= bound
