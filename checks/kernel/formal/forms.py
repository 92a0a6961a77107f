"""Normal forms. A form is a sum of monomials, and a monomial is powers of numbers times a word of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from math import floor
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from gmpy2 import mpq

from .effort import remembered, spend

Shape: TypeAlias = Literal["number", "column", "row", "matrix"]
Powers: TypeAlias = tuple[tuple["Atom", Any], ...]
Word: TypeAlias = tuple["Atom", ...]
Monomial: TypeAlias = tuple[Powers, Word]

PRODUCT_LIMIT = 3000
EXPONENT_LIMIT = 200
TURNED: dict[Shape, Shape] = {"number": "number", "column": "row", "row": "column", "matrix": "matrix"}
_UNIT: Monomial = ((), ())


class NoForm(Exception):
    """The formula is undefined, too large, or outside this algebra."""


@dataclass(frozen=True)
class Traits:
    """What is taken to be known of a symbol."""

    shape: Shape = "number"
    is_positive: bool = False
    is_random: bool = False
    is_symmetric: bool = False
    depends: frozenset[str] = frozenset()
    """The letters that it is a function of, though they are not written."""


class Atom:
    """A part that algebra does not look into. `op(*args)` builds it again. Equal atoms are one object."""

    __slots__ = ("__weakref__", "args", "forms", "inner", "key", "op", "shape")
    _all: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()

    def __init__(self, op: Callable[..., Form], shape: Shape, args: tuple[Any, ...]) -> None:
        self.op, self.shape, self.args = op, shape, args
        # The order of atoms must not depend on which process made them, or when.
        keys = (
            arg.key if isinstance(arg, Form) else crc32(arg.encode()) for arg in args if isinstance(arg, Form | str)
        )
        self.key: int = hash((crc32(op.__name__.encode()), *keys))
        self.forms = [arg for arg in args if isinstance(arg, Form)]
        self.inner: frozenset[Atom] = frozenset().union(*(arg.atoms for arg in self.forms))

    @property
    def form(self) -> Form:
        return Form({(((self, 1),), ()) if self.shape == "number" else ((), (self,)): mpq(1)})

    def __lt__(self, other: Atom) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        shown = ", ".join(map(str, (arg for arg in self.args if not isinstance(arg, Traits))))
        return shown if self.op is symbol and not self.forms else f"{self.op.__name__}<{shown}>"


def atom(op: Callable[..., Form], shape: Shape, *args: Any) -> Form:
    found = Atom._all.get((op, shape, args))
    if found is None:
        found = Atom._all[op, shape, args] = Atom(op, shape, args)
    return found.form


def order(monomial: Monomial) -> tuple[int, int]:
    powers, word = monomial
    return len(word), hash((*((part.key, exponent) for part, exponent in powers), *(part.key for part in word)))


class Form:
    __slots__ = ("_atoms", "_factors", "_key", "terms")

    def __init__(self, terms: dict[Monomial, Any]) -> None:
        self.terms = terms
        # Most forms are asked for none of these, and `cached_property` takes a lock.
        self._key: int | None = None
        self._factors: tuple[Atom, ...] | None = None
        self._atoms: frozenset[Atom] | None = None

    @property
    def key(self) -> int:
        if self._key is None:
            self._key = hash(frozenset([(order(monomial), size) for monomial, size in self.terms.items()]))
        return self._key

    @property
    def factors(self) -> tuple[Atom, ...]:
        """The atoms that lie in no other."""
        if self._factors is None:
            found = [part for powers, _ in self.terms for part, _ in powers]
            self._factors = tuple(dict.fromkeys(found + [part for _, word in self.terms for part in word]))
        return self._factors

    @property
    def atoms(self) -> frozenset[Atom]:
        if self._atoms is None:
            self._atoms = frozenset(self.factors).union(*[part.inner for part in self.factors])
        return self._atoms

    @property
    def shape(self) -> Shape:
        shapes = {shape_of(word) for _, word in self.terms if word}
        return next(shape for shape in reversed(TURNED) if shape in shapes) if shapes else "number"

    @property
    def value(self) -> Any:
        """The rational that it is, or None."""
        return mpq(0) if not self.terms else self.terms.get(_UNIT) if len(self.terms) == 1 else None

    @property
    def lone(self) -> Atom | None:
        """The atom that it is, if it is one."""
        is_single = len(self.terms) == 1 == len(self.factors) and self.terms == self.factors[0].form.terms
        return self.factors[0] if is_single else None

    @property
    def lead(self) -> Any:
        return self.terms[max(self.terms, key=order)] if len(self.terms) > 1 else next(iter(self.terms.values()))

    def summands(self) -> Iterator[Form]:
        return (Form({monomial: size}) for monomial, size in self.terms.items())

    def scaled(self, factor: Any) -> Form:
        return Form({monomial: size * factor for monomial, size in self.terms.items()} if factor else {})

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __neg__(self) -> Form:
        return self.scaled(-1)

    def __add__(self, other: Form) -> Form:
        return total([self, other])

    def __sub__(self, other: Form) -> Form:
        return total([self, -other])

    def __mul__(self, other: Form) -> Form:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if len(self.terms) * len(other.terms) > PRODUCT_LIMIT:
            raise NoForm
        spend(len(self.terms) * len(other.terms))
        terms: dict[Monomial, Any] = {}
        for left, size in self.terms.items():
            for right, other_size in other.terms.items():
                _accumulate(terms, _times(left, right), size * other_size)
        return Form(terms)

    def __repr__(self) -> str:
        return " + ".join(
            " ".join([str(size), *(f"{a}^{e}" if e != 1 else str(a) for a, e in powers), *map(str, word)])
            for (powers, word), size in self.terms.items()
        ).removeprefix("1 ")


def constant(value: Any) -> Form:
    return Form({_UNIT: mpq(value)} if value else {})


ZERO, ONE = constant(0), constant(1)


def _accumulate(terms: dict[Monomial, Any], form: Form, factor: Any) -> None:
    for monomial, size in form.terms.items():
        if summed := terms.get(monomial, 0) + size * factor:
            terms[monomial] = summed
        else:
            del terms[monomial]


def total(forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, Any] = {}
    for form in forms:
        _accumulate(terms, form, 1)
    return Form(terms)


def product(forms: Iterable[Form]) -> Form:
    return reduce(Form.__mul__, forms, ONE)


def monomial(powers: Iterable[tuple[Atom, Any]] = (), word: Iterable[Atom] = ()) -> Form:
    """Part of a monomial that is in normal form."""
    return Form({(tuple(powers), tuple(word)): mpq(1)})


def shape_of(word: Word) -> Shape:
    if not word:
        return "number"
    return "column" if word[-1].shape == "column" else "row" if word[0].shape == "row" else "matrix"


def symbol(text: str, traits: Traits, *args: Form) -> Form:
    """A letter, or an unknown function of its indices and arguments."""
    return atom(symbol, traits.shape, text, traits, *args)


def base(form: Form) -> Form:
    """Its atom stands for a form under a root or in a denominator."""
    return form


def dot(*word: Form) -> Form:
    """Its atom stands for a word that starts with a row and ends with a column."""
    return product(word)


def identity() -> Form:
    return atom(identity, "matrix")


def unit(rows: Form, columns: Form, row: Form, column: Form) -> Form:
    """The array of that size with a 1 in that place, and 0 in the others."""
    if rows == columns == ONE:
        return ONE
    return atom(unit, "column" if columns == ONE else "row" if rows == ONE else "matrix", rows, columns, row, column)


@remembered
def _times(left: Monomial, right: Monomial) -> Form:
    if not (left[0] and right[0]):
        numbers = monomial(left[0] or right[0])
    else:
        exponents = dict(left[0])
        for part, exponent in right[0]:
            exponents[part] = exponents.get(part, 0) + exponent
        numbers = _with_exponents(exponents)
    if not (left[1] and right[1]):
        word = left[1] or right[1]
        return Form({(powers, word): size for (powers, _), size in numbers.terms.items()})
    return numbers * _joined(left[1], right[1])


def _with_exponents(exponents: dict[Atom, Any]) -> Form:
    """A base is multiplied out as soon as it has a whole power."""
    kept, whole = [], []
    for part, exponent in sorted(exponents.items()):
        if abs(exponent) > EXPONENT_LIMIT and part.op.__name__ != "exp":
            raise NoForm
        if part.op is base and (exponent >= 1 or part.args[0].value is not None):
            whole.append(power(part.args[0], int(floor(exponent))))
            exponent -= floor(exponent)
        if exponent:
            kept.append((part, int(exponent) if exponent == int(exponent) else exponent))
    return product([monomial(kept), *whole]) if whole else monomial(kept)


def _joined(left: Word, right: Word) -> Form:
    if left[0].op is identity or right[0].op is identity:
        return monomial((), right if left[0].op is identity else left)
    if left[-1].op is right[0].op is unit:
        rows, inner, row, column = left[-1].args
        if inner != right[0].args[0]:
            raise NoForm
        met = unit(rows, right[0].args[1], row, right[0].args[3]) if column == right[0].args[2] else ZERO
        return monomial((), left[:-1]) * met * monomial((), right[1:])
    if (left[-1].shape == "column") != (right[0].shape == "row"):
        raise NoForm
    word = left + right
    if (cancelled := _cancelled(word)) is not None:
        return cancelled
    start = max((n for n, part in enumerate(left) if part.shape == "row"), default=None)
    end = next((n for n in range(len(left), len(word)) if word[n].shape == "column"), None)
    if start is None or end is None or left[-1].shape == "column":
        return monomial((), word)
    return _dot(word[start : end + 1]) * monomial((), word[:start]) * monomial((), word[end + 1 :])


def _dot(word: Word) -> Form:
    turned = [_turned(part) for part in reversed(word)]
    parts = [part.form for part in word]
    if all(part.lone for part in turned) and [part.key for part in turned] < [part.key for part in parts]:
        parts = turned
    return atom(dot, "number", *parts)


def _cancelled(word: Word) -> Form | None:
    """Beside the inverse of W + R, where W is the longest word, W becomes I less that inverse times R."""
    for place, part in enumerate(word):
        if part.op is inverse:
            inverted = part.args[0]
            lead = max((word for _, word in inverted.terms), key=_rank)
            factor = Form({(powers, ()): size for (powers, own), size in inverted.terms.items() if own == lead})
            rest = inverted - factor * monomial((), lead)
            for start, found in ((place, (part, *lead)), (place - len(lead), (*lead, part))):
                if start >= 0 and word[start : start + len(found)] == found:
                    middle = identity() - (part.form * rest if start == place else rest * part.form)
                    ends = monomial((), word[:start]), monomial((), word[start + len(found) :])
                    return ends[0] * middle * ends[1] * power(factor, -1)
    return None


def _rank(word: Word) -> tuple[int, list[int]]:
    """An order that multiplying keeps, so that cancelling comes to an end."""
    return sum(part.op is not identity for part in word), [part.key for part in word]


THROUGH_TRANSPOSES: set[Callable[..., Form]] = set()
"""Operators that commute with transposing their last argument."""


def transpose(form: Form) -> Form:
    return total(
        product([Form({(powers, ()): size}), *map(_turned, reversed(word))])
        for (powers, word), size in form.terms.items()
    )


@remembered
def _turned(part: Atom) -> Form:
    if part.op is transpose:
        return part.args[0]  # type: ignore[no-any-return]
    if part.op is identity or (part.op is symbol and part.shape == "matrix" and part.args[1].is_symmetric):
        return part.form
    if part.op is unit:
        return unit(*(part.args[n] for n in (1, 0, 3, 2)))
    if part.op is inverse:
        return inverse(transpose(part.args[0]))
    if part.op in THROUGH_TRANSPOSES:
        return atom(part.op, TURNED[part.shape], *part.args[:-1], transpose(part.args[-1]))
    return atom(transpose, TURNED[part.shape], part.form)


def inverse(form: Form) -> Form:
    """Of a matrix. A product is inverted factor by factor only between factors that are inverses themselves."""
    if form.shape == "number":
        return power(form, -1)
    if {shape_of(word) for _, word in form.terms} != {"matrix"}:
        raise NoForm
    powers, word = max(form.terms, key=order)
    factor = power(Form({(powers, ()): form.terms[powers, word]}), -1)
    if len(form.terms) == 1 and len(word) == 1 and word[0].op in (inverse, identity):
        return factor * (word[0].args[0] if word[0].op is inverse else identity())  # type: ignore[no-any-return]
    for start, end, rest in ((word[:1], (), word[1:]), ((), word[-1:], word[:-1])) if len(form.terms) == 1 else ():
        if (start or end)[0].op is inverse:
            return factor * inverse(monomial((), end or rest)) * inverse(monomial((), start or rest))
    return factor * atom(inverse, "matrix", form * factor)


def is_square(part: Atom) -> bool:
    """Whether it is the squared length of a vector."""
    if part.op is not dot or len(part.args) % 2:
        return False
    return all(transpose(one) == other for one, other in zip(part.args, reversed(part.args), strict=True))


def power(form: Form, exponent: Any) -> Form:
    """To a rational exponent. A factor that stands alone under a root is taken not to be negative."""
    exponent = mpq(exponent)
    is_whole = exponent.denominator == 1
    if exponent == 1 or (not form and exponent > 0):
        return form
    if not form or (abs(exponent) > EXPONENT_LIMIT and len(form.terms) > 1):
        raise NoForm
    if form.shape != "number":
        if not is_whole or form.shape != "matrix":
            raise NoForm
        return product([identity(), *[form if exponent > 0 else inverse(form)] * abs(int(exponent))])
    if len(form.terms) == 1 and is_whole:
        (((powers, _), size),) = form.terms.items()
        return _with_exponents({part: own * exponent for part, own in powers}) * _number_to(size, exponent)
    if len(form.terms) > 1 and is_whole and exponent >= 0:
        return product([form] * int(exponent))
    common, rest = content(form, signed=is_whole)
    ((powers, _), size), *_ = common.terms.items()
    found = [_number_to(size, exponent), *(_atom_to(part, own, exponent) for part, own in powers)]
    if rest != ONE:
        found.append(_with_exponents({atom(base, "number", rest).factors[0]: exponent}))
    return product(found)


@remembered
def content(form: Form, signed: bool = False) -> tuple[Form, Form]:
    """The monomial that all terms share, and what is left without it."""
    tables = [dict(powers) for powers, _ in form.terms]
    least = ((part, min(table.get(part, 0) for table in tables)) for part in sorted(set().union(*tables)))
    shared = {part: exponent for part, exponent in least if exponent}
    rest = total(
        _with_exponents({part: table.get(part, 0) - shared.get(part, 0) for part in (*table, *shared)})
        * Form({((), word): size})
        for table, ((_, word), size) in zip(tables, form.terms.items(), strict=True)
    )
    if not rest:
        raise NoForm
    size = rest.lead if signed else abs(rest.lead)
    return monomial(shared.items()).scaled(size), rest.scaled(1 / size)


def _atom_to(part: Atom, own: Any, exponent: Any) -> Form:
    is_unsigned = is_square(part) or part.op.__name__ == "exp" or (part.op is symbol and part.args[1].is_positive)
    if exponent.denominator == 1 or own % 2 or is_unsigned:
        return _with_exponents({part: own * exponent})
    # The root of x² is |x|.
    return _with_exponents({atom(base, "number", monomial([(part, 2)])).factors[0]: own * exponent / 2})


def primes(value: Any) -> Iterator[tuple[int, int]]:
    """The factors of a positive rational with their exponents. One with no small factor counts as prime."""
    for whole, sign in ((int(value.numerator), 1), (int(value.denominator), -1)):
        for prime in range(2, 500):
            while whole % prime == 0:
                whole //= prime
                yield prime, sign
            if whole == 1:
                break
        else:
            yield whole, sign


def _number_to(value: Any, exponent: Any) -> Form:
    if abs(exponent) * (value.numerator.bit_length() + value.denominator.bit_length()) > 20_000:
        raise NoForm
    if exponent.denominator == 1:
        return constant(value ** int(exponent))
    return product(
        _with_exponents({atom(base, "number", constant(prime)).factors[0]: sign * exponent})
        for prime, sign in primes(value)
    )


def vanishes(form: Form) -> bool:
    """Whether it is 0 wherever it is defined."""
    for _ in range(12):
        below = [(part, own) for powers, _ in form.terms for part, own in powers if part.op is base and own < 0]
        if not below or len(form.terms) < 2:
            break
        part, own = max(below, key=lambda pair: (len(pair[0].inner), pair[0].key, -pair[1]))
        form = cleared(form, part, own)
    return not form


def cleared(form: Form, part: Atom, own: Any) -> Form:
    """Divided by a power of an atom."""
    return total(
        _with_exponents({**dict(powers), part: dict(powers).get(part, 0) - own}) * Form({((), word): size})
        for (powers, word), size in form.terms.items()
    )
