"""Nouns for something that another thing has or gives: its gradient, its variance, the projection onto it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...language import build, vocabulary
from ...language.build import And, Lambda, between, dimension, eigenvalue, norm
from ...language.sorts import INTEGER, REAL
from ...language.substitution import fresh
from ...language.terms import Eq, Term, number, symbol
from ..english.logic import Phrase
from ..formulas.linear import with_rank
from ..formulas.syntax import Unread
from . import chance
from .referents import collection, standard_set, things
from .setting import Thing, at
from .value_words import limits, total
from .word_rules import ATTRIBUTES, WordUse, referred, some_minimiser

Attribute = Callable[[WordUse], list[Thing]]
MODIFIERS = ("smallest", "largest")
_OF_THE_OBJECTIVE = ("gradient", "hessian", "minimum", "infimum")


def _owners(said: WordUse, kind: str | None = None) -> list[Thing]:
    owner = said.slot("of")
    if kind == "function" and said.word.name in _OF_THE_OBJECTIVE and (owner is None or _is_a_point(said, owner)):
        return [Thing(said.only_function())]
    if owner is None:
        raise Unread(f'"{said.word.written}" does not say of what')
    return referred(said.setting, owner, said.assumed, kind=kind, variable=said.variable())


def _is_a_point(said: WordUse, owner: Phrase) -> bool:
    """In "x* is its minimiser and f* its minimum", the second "its" is not about x*."""
    term = said.setting.table.get(owner.keys[0]) if len(owner.keys) == 1 and owner.symbols[0].is_name else None
    return term is not None and term.sort.kind == "vector" and term in said.setting.table.dependent


def _each(make: Callable[[Term, WordUse], Term], kind: str | None = None) -> Attribute:
    return lambda said: [replace(owner, term=make(owner.term, said), key=None) for owner in _owners(said, kind)]


def _derivative(operator: Callable[[Term, Term], Term]) -> Callable[[Term, WordUse], Term]:
    def make(f: Term, said: WordUse) -> Term:
        if f.sort.kind != "function":
            raise Unread(f"{f} is not a function")
        x = fresh("x", f.sort.parts[0], f)
        if f.sort.parts[1].kind == "function":
            return Lambda(x, make(f(x), said))
        said.slot("wrt")
        return operator(f, said.value("at", want=x.sort)) if "at" in said.word.slots else Lambda(x, operator(f, x))

    return make


def _mean(said: WordUse) -> list[Thing]:
    owners = _owners(said)
    if said.word.name == "mean" and all(chance.is_random(said.setting, owner.term) for owner in owners):
        return [replace(owner, term=chance.mean(said.setting, owner.term), key=None) for owner in owners]
    return [Thing(_pointwise(owners, lambda values: _sum(values) / _count(values)))]


def _pointwise(owners: list[Thing], combine: Callable[[list[Thing]], Term]) -> Term:
    if owners[0].term.sort.kind != "function":
        return combine(owners)
    x = fresh("x", owners[0].term.sort.parts[0], *(owner.term for owner in owners))
    return Lambda(x, combine([replace(owner, term=at(owner.term, x)) for owner in owners]))


def _sum(owners: list[Thing]) -> Term:
    first, *others = [owner.term if owner.index is None else total(owner) for owner in owners]
    return sum(others, first) if others or owners[0].index is not None else total(owners[0])


def _count(owners: list[Thing]) -> Term:
    if len(owners) > 1 and all(owner.index is None for owner in owners):
        return number(len(owners))
    low, high = limits(owners[0])
    if len(owners) > 1:
        raise Unread("a mean of several lists is not read")
    return high if low is number(1) else high - low + 1


def _spread(x: Term, said: WordUse) -> Term:
    centred = x - chance.mean(said.setting, x)
    if said.word.name == "covariance":
        return chance.mean(said.setting, build.outer(centred, centred))
    variance = chance.mean(said.setting, centred**2 if x.sort.is_scalar else norm(centred) ** 2)
    return build.sqrt(variance) if said.word.name == "deviation" else variance


def _moment(x: Term, said: WordUse) -> Term:
    order = {"first moment": 1, "fourth moment": 4}.get(said.word.name, 2)
    return chance.mean(said.setting, x if order == 1 else norm(x) ** order)


def _optimum(f: Term, said: WordUse) -> Term:
    """A minimum is the value at a minimiser that has no name."""
    domain = said.domain(f)
    if "at" in said.word.slots:
        point = said.value("at", want=f.sort.parts[0])
        if not said.assumed:
            raise Unread("where a minimum is attained is read only as a hypothesis")
    elif said.word.name == "infimum" or not said.assumed:
        return build.Inf(f, domain)
    else:
        point = some_minimiser(f)
    said.setting.assume(vocabulary.Minimizer(point, f, on=domain))
    said.setting.table.dependent[point] = build.argmin(f, domain)
    return f(point)


def _supremum(f: Term, said: WordUse) -> Term:
    return build.Sup(f, said.domain(f))


def _extreme(of_several: Callable[..., Term], of_one: Callable[[Term, WordUse], Term]) -> Attribute:
    """The maximum of f is a number, and the maximum of f and g is a function."""

    def attribute(said: WordUse) -> list[Thing]:
        owners = _owners(said, "function")
        if len(owners) == 1 and owners[0].index is not None and not said.assumed:
            index, over = owners[0].index, build.integers(*limits(owners[0]))
            extremum = build.Inf if of_several is build.Min else build.Sup
            return [Thing(_pointwise(owners, lambda values: extremum(Lambda(index, values[0].term), over)))]
        is_pointwise = len(owners) > 1 and not said.assumed and not said.word.written.endswith("s")
        return (_of_two(of_several) if is_pointwise else _each(of_one, "function"))(said)

    return attribute


def _two(said: WordUse) -> list[Thing]:
    owners = _owners(said)
    if len(owners) != 2 or any(owner.index is not None for owner in owners):
        raise Unread(f'"{said.word.written}" is read only of two things')
    return owners


def _of_two(combine: Callable[[Term, Term], Term]) -> Attribute:
    return lambda said: [Thing(_pointwise(_two(said), lambda values: combine(values[0].term, values[1].term)))]


def _of_sets(combine: Callable[[Term, Term], Term]) -> Attribute:
    def attribute(said: WordUse) -> list[Thing]:
        first, second = (owner.term for owner in _two(said))
        if first.sort.kind != "set":
            raise Unread(f"{first} is not a set")
        x = fresh("x", first.sort.parts[0], first, second)
        return [Thing(build.SetOf(x, combine(build.In(x, first), build.In(x, second))))]

    return attribute


def _eigenvalues(said: WordUse) -> list[Thing]:
    found = []
    for owner in _owners(said, "matrix"):
        a, names = owner.term, {word.name for word in said.setting.words.get(owner.key or "", [])}
        is_stated = any(name.endswith("efinite") for name in said.setting.properties(a))
        if a.sort.kind != "matrix" or (a.op == "symbol" and not (is_stated or names & {"symmetric", "psd", "pd"})):
            raise Unread("eigenvalues are read only for a symmetric matrix")
        size, k = dimension(a.sort.parts[0]), fresh("k", INTEGER, a)
        if extreme := said.has(*MODIFIERS):
            found.append(Thing(eigenvalue(a, 1 if extreme.name == "smallest" else size)))
        else:
            found.append(Thing(eigenvalue(a, k), k, between(1, k, size)))
    return found


def _condition_number(a: Term, said: WordUse) -> Term:
    if not any(word.name == "pd" for word in said.setting.words.get(str(a.data), [])):
        raise Unread("a condition number is read only for a positive definite matrix")
    return eigenvalue(a, dimension(a.sort.parts[0])) / eigenvalue(a, 1)


def _convex_combination(said: WordUse) -> list[Thing]:
    if not said.assumed:
        raise Unread("that something is a convex combination is read only as a hypothesis")
    x, y = (owner.term for owner in _two(said))
    weight = fresh("θ°", REAL, *(entry.term for entry in said.setting.table.entries.values()))
    said.setting.assume(between(0, weight, 1))
    return [Thing(weight * x + (1 - weight) * y)]


def _entries(said: WordUse) -> list[Thing]:
    found = []
    for owner in _owners(said):
        term, i = owner.term, fresh("j" if "k" in owner.term.sort.parts else "k", INTEGER, owner.term)
        is_entry = said.word.name == "entry"
        if is_entry and term.sort.kind == "matrix":
            j = fresh("j", INTEGER, term, i)
            rows, columns = term.sort.parts
            entry = build.inner(build.basis(i, rows), term * build.basis(j, columns))
            found.append(
                Thing(entry, i, between(1, i, dimension(rows)), others=((j, between(1, j, dimension(columns))),))
            )
            continue
        if owner.index is not None or term.sort.kind != ("vector" if is_entry else "matrix"):
            raise Unread(f"we cannot take the {said.word.written} of {term}")
        term = term.T if said.word.name == "row" else term
        size = term.sort.parts[-1]
        part = term[i] if is_entry else term * build.basis(i, size)
        found.append(Thing(part, i, between(1, i, dimension(size))))
    return found


def _diagonal(said: WordUse) -> list[Thing]:
    found = []
    for a in (owner.term for owner in _owners(said, "matrix")):
        if a.sort.kind != "matrix":
            raise Unread(f"{a} has no diagonal")
        i, size = fresh("i", INTEGER, a), a.sort.parts[0]
        found.append(
            Thing(build.inner(build.basis(i, size), a * build.basis(i, size)), i, between(1, i, dimension(size)))
        )
    return found


def _product(said: WordUse) -> list[Thing]:
    first, *others = _owners(said)
    if first.index is not None and not others and first.term.sort.is_scalar:
        return [Thing(build.Product(first.index, *limits(first), first.term))]
    return _of_two(lambda a, b: a * b)(said)


def _projection(said: WordUse) -> list[Thing]:
    onto = said.slot("onto", "on")
    is_owned = onto is None  # "The set and its projection."
    onto = onto or said.slot("of")
    if onto is None:
        raise Unread('"projection" does not say onto what')
    domain = collection(said.setting, onto)
    x = fresh("x", domain.sort.parts[0], domain)
    if "of" in said.word.slots and not is_owned:
        return [
            Thing(build.project(domain, owner.term))
            for owner in things(said.setting, said.slot("of") or onto, want=x.sort)
        ]
    return [Thing(Lambda(x, build.project(domain, x)))]


def _closest(said: WordUse) -> list[Thing]:
    slots = [word.slots.get(slot) for word in said.beside for slot in ("of", "in", "object")]
    holder, target = next((phrase for phrase in slots if phrase and phrase.symbols), None), said.slot("to")
    if holder is None or target is None:
        raise Unread('"closest" does not say in which set and to what')
    domain = collection(said.setting, holder)
    return [Thing(build.project(domain, things(said.setting, target, want=domain.sort.parts[0])[0].term))]


def _standard_set(said: WordUse) -> list[Thing]:
    said.used.update(said.word.slots)
    return [Thing(standard_set(said.setting, Phrase(words=said.beside)))]


def _minimiser(said: WordUse) -> list[Thing]:
    """One with no name. A conclusion about it is one about any."""
    f = said.function("of")
    domain, point = said.domain(f), some_minimiser(f)
    said.setting.assume(vocabulary.Minimizer(point, f, on=domain))
    said.setting.table.dependent[point] = build.argmin(f, domain)
    return [Thing(point)]


def _stationary_points(said: WordUse) -> list[Thing]:
    f = said.function("of")
    x = fresh("x°", f.sort.parts[0], f)
    return [Thing(x, x, Eq(build.grad(f, x), 0))]


def _subgradients(said: WordUse) -> list[Thing]:
    f = said.function("of")
    if said.domain(f) is not None:
        raise Unread("all the subgradients are read only for a function on the whole space")
    x, slope = fresh("x°", f.sort.parts[0], f), fresh("g°", f.sort.parts[0], f)
    if "at" in said.word.slots:
        return [Thing(slope, slope, vocabulary.Subgradient(slope, f, said.value("at", want=x.sort)))]
    return [Thing(slope, x, build.TRUE, others=((slope, vocabulary.Subgradient(slope, f, x)),))]


def _sigmoid(said: WordUse) -> list[Thing]:
    t = symbol("t", REAL)
    return [Thing(Lambda(t, 1 / (1 + build.exp(-t))))]


def _matrix_norm(x: Term, said: WordUse) -> Term:
    if x.sort.kind == "matrix" and said.word.name == "norm" and said.setting.table.matrix_norm is None:
        raise Unread("the notes do not say which norm of a matrix is meant")
    spectral = said.word.name == "spectral norm" or (
        said.word.name == "norm" and said.setting.table.matrix_norm == "spectral"
    )
    if x.sort.kind == "function":
        point = fresh("x", x.sort.parts[0], x)
        return Lambda(point, _matrix_norm(x(point), said))
    return build.spectral_norm(x) if spectral and x.sort.kind == "matrix" else norm(x)


_ATTRIBUTES: dict[str, Attribute] = {
    "minimizer": _minimiser,
    "stationary point": _stationary_points,
    "subgradient": _subgradients,
    "average": _mean,
    "gradient": _each(_derivative(build.grad), "function"),
    "hessian": _each(_derivative(build.hessian), "function"),
    "mean": _mean,
    "sum": lambda said: [Thing(_pointwise(_owners(said), _sum))],
    "variance": _each(_spread),
    "deviation": _each(_spread),
    "covariance": _each(_spread),
    **dict.fromkeys(("first moment", "second moment", "fourth moment"), _each(_moment)),
    "minimum": _extreme(build.Min, _optimum),
    "maximum": _extreme(build.Max, _supremum),
    "supremum": _extreme(build.Max, _supremum),
    "product": _product,
    "difference": _of_two(lambda a, b: a - b),
    "intersection": _of_sets(And),
    "union": _of_sets(build.Or),
    "infimum": _each(_optimum, "function"),
    "norm": _each(_matrix_norm),
    "spectral norm": _each(_matrix_norm),
    "frobenius norm": _each(_matrix_norm),
    "inverse": _each(lambda a, said: build.inverse(a), "matrix"),
    "transpose": _each(lambda a, said: a.T, "matrix"),
    "diagonal entry": _diagonal,
    "determinant": _each(lambda a, said: build.det(a)),
    "condition number": _each(_condition_number),
    "convex combination": _convex_combination,
    "trace": _each(lambda a, said: build.trace(a)),
    "eigenvalue": _eigenvalues,
    "entry": _entries,
    "column": _entries,
    "row": _entries,
    "projection": _projection,
    "closest": _closest,
    "sigmoid": _sigmoid,
    "ball": _standard_set,
    "sphere": _standard_set,
    "simplex": _standard_set,
}
ATTRIBUTES.update(_ATTRIBUTES)

CONSTANTS: dict[str, Callable[[Term, Term], Term]] = {
    "diameter": vocabulary.Diameter,
    "rank": with_rank,
    "lipschitz constant": vocabulary.Lipschitz,
    "smoothness constant": vocabulary.Smooth,
    "convexity constant": vocabulary.StronglyConvex,
}
"""Nouns for a number that says something of its owner."""
