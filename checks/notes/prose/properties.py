"""The statement that a word makes about a thing: "convex", "at most B", "a subgradient of f at x"."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ...language import build, vocabulary
from ...language.build import TRUE, And, ForAll, In, Lambda, Ne, Not, Sum, between, dimension, grad, inner, norm
from ...language.sorts import INTEGER, REAL, Sort, element
from ...language.substitution import fresh, plain, substitute
from ...language.terms import Eq, Term, number, symbol, zero
from ..formulas.syntax import Unread
from .clauses import Phrase, Trait
from .phrases import PARAMETRIC
from .scope import Thing
from .subjects import Subjects


@dataclass
class Saying:
    """One trait as it is said of one thing, with what its complements mean."""

    subjects: Subjects
    trait: Trait
    phrase: Phrase
    things: list[Thing]
    position: int = 0
    assumed: bool = True
    used: set[str] = field(default_factory=set)

    @property
    def thing(self) -> Thing:
        return self.things[self.position]

    def slot(self, *names: str) -> Phrase | None:
        name = next((name for name in names if name in self.trait.slots), None)
        self.used.add(name or "")
        return self.trait.slots[name] if name else None

    def chosen(self, phrase: Phrase) -> Phrase:
        """With "respectively", each thing has a complement of its own."""
        if len(phrase.symbols) == len(self.things) > 1:
            return Phrase([phrase.symbols[self.position]])
        return phrase

    def value(self, *names: str, want: Sort | None = None) -> Term:
        phrase = self.slot(*names)
        if phrase is None:
            raise Unread(f'"{self.trait.token.word}" is left incomplete')
        numeral = (
            {"one": 1, "zero": 0, "origin": 0}.get(phrase.traits[0].token.word)
            if phrase.traits and not phrase.symbols
            else None
        )
        if numeral is not None:
            return zero(want) if numeral == 0 and want else number(numeral)
        found = self.subjects.things(self.chosen(phrase), want=want)
        return found[self.position if len(found) == len(self.things) else 0].term

    def function(self, *names: str) -> Term:
        phrase = self.slot(*names)
        if phrase is None:
            phrase = Phrase(traits=[Trait("function", self.trait.token)])
        found = self.subjects.things(self.chosen(phrase), kind="function", variable=self.variable())
        f = found[self.position if len(found) == len(self.things) else 0].term
        if f.sort.kind != "function":
            raise Unread(f"{f} is not a function")
        return f

    def variable(self) -> str | None:
        """The letter in "over w ∈ C" or "with respect to w"."""
        for name in ("wrt", "in", "on"):
            for maths in self.trait.slots[name].symbols if name in self.trait.slots else ():
                known = self.subjects.table.get(maths.keys[0]) if maths.keys else None
                is_set = maths.is_name and (
                    known.sort.kind == "set" if known is not None else name == "on" and not maths.letters[0].islower()
                )
                if (maths.is_name and not is_set) or maths.formula.kind == "membership" or maths.is_bound:
                    return maths.keys[0]
        return None

    def domain(self, f: Term) -> Term | None:
        phrase = self.slot("on", "in")
        for other in filter(None, (self.slot("wrt"), phrase if "in" in self.trait.slots else None)):
            for norm_name in (maths.source for maths in other.symbols if "_" in maths.source and not maths.is_listing):
                if re.search(r"ell|ℓ|[|‖]|Vert|^[lL]_", norm_name) and "2" not in norm_name:
                    raise Unread("only the Euclidean norm is read in a property")
        maths = phrase.symbols[0] if phrase and phrase.symbols else None
        if maths and maths.is_bound:
            local = Subjects(self.subjects.scope.copy())
            declaration = local.declare(maths, f.sort.parts[0])
            return build.SetOf(declaration.subjects[0], And(*declaration.facts))
        if phrase and maths and not (maths.is_name and self.variable()):
            return self.subjects.collection(phrase)
        if phrase and not maths and "on" in self.trait.slots:
            return self.subjects.collection(phrase)
        domains = self.subjects.table.domains
        found = [domains[s] for s in (f, *f.free) if s in domains and domains[s].sort.parts[:1] == f.sort.parts[:1]]
        return found[0] if found else None

    def constant(self, usual: str) -> Term:
        """The parameter of a property, which is positive unless the notes say otherwise."""
        if "parameter" in self.trait.slots:
            return self.value("parameter", want=REAL)
        if not self.assumed:
            raise Unread(f'"{self.trait.token.word}" has no constant here, so it says only that there is one')
        if usual in self.subjects.table:
            letters = [free.data for free in self.thing.term.free]
            self.subjects.scope.doubt(f'"{self.trait.token.word}" is said without its constant', letters)
        return symbol(f"{usual}₀")


Rule = Callable[[Term, Saying], Term]
RULES: dict[str, Rule] = {}
POINTWISE: set[str] = set()
"""The properties that hold of a function when they hold of each of its values."""


def _rule(*names: str, pointwise: bool = False) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, rule))
        POINTWISE.update(names if pointwise else ())
        return rule

    return register


def statement(said: Saying) -> Term:
    name, term = said.trait.name, said.thing.term
    if name not in RULES:
        raise Unread(f'"{said.trait.token.word}" is not understood')
    if "parameter" in said.trait.slots and name not in PARAMETRIC:
        raise Unread(f'"{said.trait.token.word}" is not known to take a parameter')
    result = _everywhere(term, said) if name in POINTWISE else RULES[name](term, said)
    return said.thing.each(Not(result) if said.trait.negated else result)


def _everywhere(term: Term, said: Saying) -> Term:
    if term.sort.kind != "function":
        return RULES[said.trait.name](term, said)
    if said.trait.name == "nonnegative" and term.sort.parts[1].is_scalar and term.sort.parts[0].is_linear:
        return vocabulary.Nonnegative(term, on=said.domain(term))
    x = fresh("x", term.sort.parts[0], term, *(entry.term for entry in said.subjects.table.entries.values()))
    domain = said.domain(term) if term.sort.parts[1].kind != "function" else None
    return ForAll(x, _everywhere(at(term, x), said), where=TRUE if domain is None else In(x, domain))


def at(f: Term, x: Term) -> Term:
    """f(x), written out if f has no name."""
    return substitute(f.args[1], {f.args[0]: x}) if f.op == "lambda" else f(x)


def _point(f: Term, name: str = "x") -> Term:
    if f.sort.kind != "function":
        raise Unread(f"{f} is not a function")
    return fresh(name, f.sort.parts[0], f)


def _of_the_point(rule: Rule) -> Rule:
    """A loss is convex, or Lipschitz, in its first argument for every value of the second."""

    def lifted(f: Term, said: Saying) -> Term:
        if f.sort.kind == "function" and f.sort.parts[1].kind == "function":
            z = _point(f, "z")
            return ForAll(z, lifted(f(z), said))
        return rule(f, said)

    return lifted


# Functions


def _strongly_convex(f: Term, said: Saying) -> Term:
    modulus, meaning = said.constant("μ"), said.subjects.scope.glossary.get("strongly convex")
    f = negated(f) if said.trait.name == "strongly concave" else f
    return vocabulary.StronglyConvex(f, 2 * modulus if meaning and meaning.doubled else modulus, on=said.domain(f))


def negated(f: Term) -> Term:
    return Lambda(_point(f), -f(_point(f)))


def _lipschitz(f: Term, said: Saying) -> Term:
    bound = number(1) if said.trait.name == "nonexpansive" else said.constant("L")
    match plain(f):
        case Term("lambda", (x, Term("grad", (primitive, point)))) if point is x and x not in primitive.free:
            written = f.args[1].args[0] if f.op == "lambda" and f.args[1].op == "grad" else primitive
            return vocabulary.Smooth(written, bound, on=said.domain(written))
    return vocabulary.Lipschitz(f, bound, on=said.domain(f))


def _smooth(f: Term, said: Saying) -> Term:
    if "parameter" not in said.trait.slots and said.assumed:
        # With no constant it may mean only that f has derivatives.
        said.subjects.scope.assume(said.thing.each(vocabulary.Smooth(f, symbol("L"))), weak=True)
        return vocabulary.Differentiable(f)
    bound, meaning, domain = said.constant("L"), said.subjects.scope.glossary.get("smooth"), said.domain(f)
    bound = 2 * bound if meaning and meaning.doubled else bound
    if meaning and meaning.one_sided and not is_known_convex(f, said):
        x, y = _point(f), _point(f, "y")
        upper = f(y) <= f(x) + inner(grad(f, x), y - x) + bound / 2 * norm(y - x) ** 2
        inside = TRUE if domain is None else And(In(x, domain), In(y, domain))
        return And(vocabulary.Differentiable(f), ForAll([x, y], upper, where=inside))
    return vocabulary.Smooth(f, bound, on=domain)


def is_known_convex(f: Term, said: Saying) -> bool:
    stated = [fact.term for fact in said.subjects.scope.facts if not fact.weak]
    return bool(said.phrase.trait("convex", "strongly convex")) or any(
        term.op == "is" and term.data == "StronglyConvex" and term.args[0] is f for term in stated
    )


def _homogeneous(f: Term, said: Saying) -> Term:
    degree = said.value("parameter", "of") if said.trait.slots else number(1)
    x, t = _point(f), fresh("t", REAL, f, degree)
    return ForAll([x, t], Eq(f(t * x), (t if degree is number(1) else t**degree) * f(x)), where=t > 0)


def _affine(f: Term, said: Saying) -> Term:
    if said.trait.name == "linear" and not said.assumed:
        raise Unread('"linear" may or may not allow a constant term')
    if said.trait.name == "linear":
        said.subjects.scope.assume(said.thing.each(Eq(f(0 * _point(f)), 0)), weak=True)
    return And(vocabulary.Convex(f, said.domain(f)), vocabulary.Concave(f, on=said.domain(f)))


def _regular(make: Callable[[Term], Term]) -> Rule:
    def rule(f: Term, said: Saying) -> Term:
        said.domain(f)
        return make(f)

    return rule


for _names, _function_rule in {
    ("convex",): lambda f, said: (
        vocabulary.ConvexSet(f) if f.sort.kind == "set" else vocabulary.Convex(f, said.domain(f))
    ),
    ("concave",): lambda f, said: vocabulary.Concave(f, on=said.domain(f)),
    ("strictly convex",): lambda f, said: vocabulary.StrictlyConvex(f, on=said.domain(f)),
    ("strongly convex", "strongly concave"): _strongly_convex,
    ("lipschitz", "nonexpansive"): _lipschitz,
    ("smooth",): _smooth,
    ("differentiable",): _regular(vocabulary.Differentiable),
    ("twice differentiable",): _regular(vocabulary.TwiceDifferentiable),
    ("continuous",): _regular(vocabulary.Continuous),
    ("homogeneous",): _homogeneous,
    ("affine", "linear"): _affine,
}.items():
    _rule(*_names)(_of_the_point(_function_rule))

FUNCTION_WORDS = frozenset(RULES)


@_rule("contraction")
def _contraction(f: Term, said: Saying) -> Term:
    return vocabulary.Lipschitz(f, said.value("parameter", want=REAL), on=said.domain(f))


@_rule("monotone operator", "strongly monotone", "cocoercive")
def _monotone_operator(f: Term, said: Saying) -> Term:
    x, y = _point(f), _point(f, "y")
    if x.sort.is_scalar:
        raise Unread('"monotone" may mean rising or falling')
    gap = {"strongly monotone": x - y, "cocoercive": f(x) - f(y)}.get(said.trait.name)
    return ForAll([x, y], inner(f(x) - f(y), x - y) >= (0 if gap is None else said.constant("μ") * norm(gap) ** 2))


@_rule("increasing", "decreasing", "nondecreasing", "nonincreasing", "strictly increasing", "strictly decreasing")
def _monotone(term: Term, said: Saying) -> Term:
    """Authors differ on whether "increasing" is strict, and few claims depend on it."""
    name, index = said.trait.name, said.thing.index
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
    counters = [symbol for symbol in term.free if symbol.sort == INTEGER and symbol.data in "ijknt"]
    if term.sort.is_scalar and len(counters) == 1:
        return ordered(term, substitute(term, {counters[0]: counters[0] + 1}))
    x, y, domain = _point(term), _point(term, "y"), said.domain(term)
    inside = TRUE if domain is None else And(In(x, domain), In(y, domain))
    return ForAll([x, y], ordered(term(x), term(y)), where=And(inside, x < y))


@_rule("bounded below")
def _bounded_below(f: Term, said: Saying) -> Term:
    if not said.assumed:
        raise Unread('"bounded below" says only that there is a bound')
    x, domain = _point(f), said.domain(f)
    return ForAll(x, f(x) >= symbol("b₀"), where=TRUE if domain is None else In(x, domain))


@_rule("minimizer", "maximizer", "optimal")
def _minimizer(point: Term, said: Saying) -> Term:
    f = said.function("of", "object")
    f = negated(f) if said.trait.name == "maximizer" else f
    domain = said.domain(f)
    if said.assumed and point.op == "symbol":
        said.subjects.table.dependent[point] = build.argmin(f, domain)
    return vocabulary.Minimizer(point, f, on=domain)


@_rule("minimized")
def _minimized(f: Term, said: Saying) -> Term:
    return vocabulary.Minimizer(said.value("at", "by", want=_point(f).sort), f, on=said.domain(f))


@_rule("unique")
def _unique(point: Term, said: Saying) -> Term:
    optimum = said.phrase.trait("minimizer")
    if optimum is None:
        return TRUE if said.assumed else _not_understood(said)
    other = Saying(said.subjects, optimum, said.phrase, said.things, said.position)
    f = other.function("of", "object")
    x, domain = fresh("x", point.sort, f, point), other.domain(f)
    only = ForAll(x, Eq(x, point), where=And(TRUE if domain is None else In(x, domain), at(f, x) <= at(f, point)))
    if said.assumed:
        if f.op == "symbol" and not _strictly(f, said):
            said.subjects.scope.assume(only, weak=True)
        return TRUE
    return only


def _strictly(f: Term, said: Saying) -> bool:
    stated = [fact.term for fact in said.subjects.scope.facts if fact.term.op == "is" and fact.term.args[0] is f]
    return any(
        t.data == "StrictlyConvex" or (t.data == "StronglyConvex" and t.args[1] is not number(0)) for t in stated
    )


def _not_understood(said: Saying) -> Term:
    raise Unread(f'"{said.trait.token.word}" is not understood here')


@_rule("stationary point")
def _stationary(point: Term, said: Saying) -> Term:
    return Eq(grad(said.function("of"), point), 0)


@_rule("fixed point")
def _fixed(point: Term, said: Saying) -> Term:
    return Eq(said.function("of")(point), point)


@_rule("subgradient")
def _subgradient(slope: Term, said: Saying) -> Term:
    f = said.function("of")
    return vocabulary.Subgradient(slope, f, said.value("at", want=slope.sort), on=said.domain(f))


@_rule("upper bound", "lower bound")
def _bound_on(bound: Term, said: Saying) -> Term:
    other = said.value("on", "of")
    if other.sort.kind == "function":
        x = fresh("x", other.sort.parts[0], other, bound)
        return ForAll(x, other(x) <= bound if said.trait.name == "upper bound" else other(x) >= bound)
    return other <= bound if said.trait.name == "upper bound" else other >= bound


# Numbers and vectors


def _entrywise(test: Callable[[Term], Term]) -> Rule:
    def rule(term: Term, said: Saying) -> Term:
        if term.sort.kind != "vector":
            return test(term)
        i = fresh("i", INTEGER, term)
        return ForAll(i, test(term[i]), where=between(1, i, dimension(term.sort.parts[0])))

    return rule


def _compared(test: Callable[[Term, Term], Term]) -> Rule:
    return lambda term, said: test(term, said.value("object", want=REAL))


for _name, _value_rule in {
    "positive": _entrywise(lambda x: x >= 1 if x.sort == INTEGER else x > 0),
    "negative": _entrywise(lambda x: x < 0),
    "nonnegative": _entrywise(lambda x: x >= 0),
    "nonpositive": _entrywise(lambda x: x <= 0),
    "at most": _compared(lambda x, bound: x <= bound),
    "at least": _compared(lambda x, bound: x >= bound),
    "less": _compared(lambda x, bound: x < bound),
    "greater": _compared(lambda x, bound: x > bound),
    "bounded by": _compared(lambda x, bound: norm(x) <= bound),
    "between": lambda x, said: between(said.value("object"), x, said.value("to")),
    "psd": lambda a, said: vocabulary.PositiveSemidefinite(a),
    "pd": lambda a, said: vocabulary.PositiveDefinite(a),
    "nsd": lambda a, said: vocabulary.PositiveSemidefinite(-a),
}.items():
    _rule(_name, pointwise=True)(_value_rule)


@_rule("within", "point", pointwise=True)
def _within(term: Term, said: Saying) -> Term:
    phrase = said.slot("object", "of")
    if phrase is None or phrase.trait("descent", "projected descent"):
        return TRUE
    collection = said.subjects.collection(phrase)
    if term.sort == collection.sort:
        x = fresh("x", term.sort.parts[0], term, collection)
        return TRUE if collection.op == "universe" else ForAll(x, In(x, collection), where=In(x, term))
    return In(term, collection)


RULES["set"] = _within


@_rule("orthogonal", "orthonormal", "distinct", "commute")
def _pairwise(term: Term, said: Saying) -> Term:
    name, index = said.trait.name, said.thing.index
    if term.sort.kind == "matrix" and name.startswith("ortho"):
        return vocabulary.Orthogonal(term)
    test = {"distinct": Ne, "commute": lambda a, b: Eq(a * b, b * a)}.get(name, lambda u, v: Eq(inner(u, v), 0))
    unit = Eq(norm(term), 1) if name == "orthonormal" else TRUE
    if said.trait.slots:
        return test(term, said.value("to", "with", "object", want=term.sort))
    if index is not None:
        j = fresh("j", INTEGER, term, said.thing.where)
        others = And(substitute(said.thing.where, {index: j}), Ne(j, index))
        return And(unit, ForAll(j, test(term, substitute(term, {index: j})), where=others))
    if len(said.things) < 2:
        return _not_understood(said)
    return And(unit, *(test(other.term, term) for other in said.things[: said.position]))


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


@_rule("sums to")
def _sums_to(term: Term, said: Saying) -> Term:
    separate = len(said.things) > 1 and said.thing.index is None and term.sort.is_scalar
    whole = sum((thing.term for thing in said.things[1:]), said.things[0].term) if separate else total(said.thing)
    return Eq(whole, said.value("object"))


@_rule("probability vector")
def _probabilities(term: Term, said: Saying) -> Term:
    return And(RULES["nonnegative"](term, said), Eq(total(said.thing), 1))


def _equal(term: Term, said: Saying) -> Term:
    """A gradient is a function, and what it equals is written as an expression in the function's own letter."""
    if term.op != "lambda":
        return Eq(term, said.value("object", want=term.sort))
    x, body = term.args
    value = said.value("object", want=body.sort)
    if value.sort == term.sort:
        return ForAll(x, Eq(body, at(value, x)))
    written = plain(body.args[0]) if body.args else body
    own = written.args[0] if written.op == "lambda" else x
    if own.sort != x.sort or any(s.sort == x.sort and s is not own and s not in body.free for s in value.free):
        raise Unread("we cannot tell which letter is the variable")
    return Eq(at(term, own), value)


def _eigenvector(v: Term, said: Saying) -> Term:
    a = said.value("of")
    value = said.value("parameter", want=REAL) if "parameter" in said.trait.slots else inner(v, a * v) / norm(v) ** 2
    said.subjects.scope.typed[value] = None
    return And(Ne(v, 0), Eq(a * v, value * v))


def _projection_matrix(a: Term, said: Saying) -> Term:
    return And(vocabulary.Symmetric(a), Eq(a * a, a))


def _full_rank(a: Term, said: Saying) -> Term:
    if a.sort.kind != "matrix" or a.sort.parts[0] != a.sort.parts[1]:
        raise Unread('"full rank" may be of the rows or of the columns')
    return vocabulary.Invertible(a)


def _subspace(c: Term, said: Saying) -> Term:
    x, y, t = (fresh(name, sort, c) for name, sort in (("x", c.sort.parts[0]), ("y", c.sort.parts[0]), ("t", REAL)))
    spanned = ForAll([x, y, t], In(x + t * y, c), where=And(In(x, c), In(y, c)))
    return And(_within(c, said), vocabulary.Closed(c), vocabulary.ConvexSet(c), vocabulary.Nonempty(c), spanned)


def _cone(c: Term, said: Saying) -> Term:
    x, t = fresh("x", c.sort.parts[0], c), fresh("t", REAL, c)
    return ForAll([x, t], In(t * x, c), where=And(In(x, c), t >= 0))


def _bounded(term: Term, said: Saying) -> Term:
    """A random variable is taken to have all its moments anyway."""
    if not said.assumed:
        raise Unread(f'"{said.trait.token.word}" says only that there is a bound')
    if term.sort.kind == "set":
        closed = vocabulary.Closed(term) if said.trait.name == "compact" else TRUE
        return And(closed, vocabulary.Diameter(term, symbol("D₀")))
    return _not_understood(said) if term.sort.kind == "function" else TRUE


RULES.update(
    {
        "nonzero": lambda x, said: Ne(x, 0),
        "zero": lambda x, said: Eq(x, 0),
        "vanishes": lambda x, said: Eq(x, 0),
        "unit": lambda x, said: Eq(norm(x), 1),
        "equal": _equal,
        "eigenvector": _eigenvector,
        "closed": lambda c, said: vocabulary.Closed(c) if c.sort.kind == "set" else TRUE,
        "nonempty": lambda c, said: TRUE if c.op == "universe" else vocabulary.Nonempty(c),
        "finite": lambda c, said: (
            vocabulary.Finite(c) if c.sort.kind == "set" and c.sort.parts[0] != element("Z") else TRUE
        ),
        "contains": lambda c, said: In(said.value("object", want=c.sort.parts[0] if c.sort.parts else None), c),
        "compact": _bounded,
        "bounded": _bounded,
        "subspace": _subspace,
        "cone": _cone,
        "symmetric": lambda a, said: vocabulary.Symmetric(a),
        "skew": lambda a, said: Eq(a.T, -a),
        "invertible": lambda a, said: vocabulary.Invertible(a),
        "full rank": _full_rank,
        "full column rank": lambda a, said: vocabulary.Invertible(a.T * a),
        "full row rank": lambda a, said: vocabulary.Invertible(a * a.T),
        "idempotent": lambda a, said: Eq(a * a, a),
        "projection matrix": _projection_matrix,
        "diagonal": lambda a, said: vocabulary.Diagonal(a),
        "doubly stochastic": lambda a, said: vocabulary.DoublyStochastic(a),
        "scale": lambda x, said: (
            x > 0 if said.assumed and x.op in ("symbol", "apply") and x not in said.subjects.scope.typed else TRUE
        ),
        "count": lambda n, said: n >= 1 if said.assumed and n not in said.subjects.scope.typed else TRUE,
    }
)
