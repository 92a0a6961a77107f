"""The laws of exponentials, logarithms, norms, traces and arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

from .forms import (
    ONE,
    THROUGH_TRANSPOSES,
    ZERO,
    Form,
    NoForm,
    Traits,
    atom,
    base,
    constant,
    content,
    identity,
    inverse,
    monomial,
    order,
    power,
    primes,
    product,
    symbol,
    total,
    transpose,
    unit,
)

MOST_TERMS_WRITTEN_OUT = 30
PI = symbol("π", Traits(is_positive=True))
HALF = constant(0.5).value


def exp(form: Form) -> Form:
    if form.shape != "number":
        return atom(entrywise, form.shape, "exp", form)
    found = []
    for term, size in form.terms.items():
        inside = monomial(*term).lone
        is_undone = inside is not None and inside.op is log
        found.append(power(inside.args[0] if inside and is_undone else atom(exp, "number", monomial(*term)), size))
    return product(found)


def log(form: Form) -> Form:
    """The factors of the argument are taken to be positive."""
    if form.shape != "number":
        return atom(entrywise, form.shape, "log", form)
    if not form:
        raise NoForm
    common, rest = content(form)
    (((powers, _), size),) = common.terms.items()
    if rest == -ONE and powers:
        return atom(log, "number", form)
    found = [atom(log, "number", constant(prime)).scaled(sign) for prime, sign in primes(size)]
    for part, exponent in powers:
        is_absolute = part.op is base and len(part.args[0].terms) == 1 and part.args[0].value is None
        whole = part.args[0] if part.op is exp else log(part.args[0]) if part.op is base and not is_absolute else None
        found.append((atom(log, "number", part.form) if whole is None else whole).scaled(exponent))
    return total([*found, atom(log, "number", rest) if rest != ONE else ZERO])


def entrywise(name: str, form: Form) -> Form:
    """exp or log of a vector or a matrix, which obeys no law here."""
    return {"exp": exp, "log": log}[name](form)


def raised(form: Form, exponent: Form) -> Form:
    if exponent.value is not None and (form.shape == "number" or exponent.value.denominator == 1):
        return matrix_inverse(form) if exponent.value == -1 else power(form, exponent.value)
    if form.shape == "number" == exponent.shape and len(form.terms) == 1 and form.lead < 0:
        steps = math.floor(exponent.terms.get(((), ()), 0))
        alternating = symbol("(−1)^(", Traits(), exponent - constant(steps)).scaled((-1) ** (steps % 2))
        return alternating * raised(-form, exponent)
    if form.shape == "number" == exponent.shape:
        return exp(exponent * log(form))
    if form.shape != "matrix" or exponent.shape != "number":
        raise NoForm
    steps = math.floor(exponent.terms.get(((), ()), 0))
    return atom(raised, "matrix", form, exponent - constant(steps)) * power(form, steps)


_ODD = {"sin": True, "cos": False, "tanh": True, "sign": True}


def wave(name: str, form: Form) -> Form:
    """One of the odd or even functions above."""
    if form.shape != "number":
        return atom(wave, form.shape, name, form)
    if form and form.lead < 0:
        return wave(name, -form).scaled(-1 if _ODD[name] else 1)
    quarters = (form * power(PI, -1)).scaled(2).value
    if name in ("sin", "cos") and quarters is not None and quarters.denominator == 1:
        return constant((0, 1, 0, -1)[(int(quarters) + (name == "cos")) % 4])
    return atom(wave, "number", name, form) if form else ZERO


def factorial(form: Form) -> Form:
    steps = math.floor(form.terms.get(((), ()), 0))
    rest = form - constant(steps)
    if abs(steps) > 200 or (not rest and steps < 0) or (rest and abs(steps) > MOST_TERMS_WRITTEN_OUT):
        raise NoForm
    above = product(rest + constant(n) for n in range(1, steps + 1))
    below = [power(rest - constant(n), -1) for n in range(-steps)]
    return product([atom(factorial, "number", rest) if rest else ONE, above, *below])


def rounded(name: str, form: Form) -> Form:
    if form.value is None:
        return atom(rounded, form.shape, name, form)
    return constant(math.floor(form.value) if name == "floor" else math.ceil(form.value))


def largest(*forms: Form) -> Form:
    numbers = [form.value for form in forms if form.value is not None]
    others = {form for form in forms if form.value is None} | ({constant(max(numbers))} if numbers else set())
    return atom(largest, forms[0].shape, *sorted(others, key=hash)) if len(others) > 1 else others.pop()


def unordered(text: str, traits: Traits, *forms: Form) -> Form:
    """An unknown function of a set of arguments."""
    return atom(unordered, traits.shape, text, traits, *sorted(set(forms), key=hash))


def inner(left: Form, right: Form) -> Form:
    if "matrix" in (left.shape, right.shape):
        return trace(transpose(left) * right)
    return left * transpose(right) if left.shape == "row" else transpose(left) * right


def absolute(form: Form) -> Form:
    return power(form * form, HALF)


def norm(kind: str, form: Form) -> Form:
    """`kind` is 2 for the Euclidean norm of a vector, and otherwise only a name."""
    if not form or (kind, form.shape) in (("2", "column"), ("2", "row"), ("F", "matrix")):
        return power(inner(form, form), HALF)
    entries = entries_of(form)
    if entries and form.shape != "matrix" and kind in ("1", "∞"):
        sizes = [absolute(entry) for row in entries for entry in row]
        return total(sizes) if kind == "1" else largest(*sizes)
    if kind == "0":
        return atom(norm, "number", kind, form)
    common, rest = (
        content(form, signed=True) if form.shape != "number" else (constant(form.lead), form.scaled(1 / form.lead))
    )
    return absolute(common) * atom(norm, "number", kind, rest)


def trace(form: Form) -> Form:
    found = []
    for (powers, word), size in form.terms.items():
        turns = [monomial((), word[n:]) * monomial((), word[:n]) for n in range(len(word))]
        simple = next((turn for turn in turns if any(len(rest) < len(word) for _, rest in turn.terms)), None)
        if not word:
            own = ONE
        elif len(word) == 1 and word[0].op is unit:
            own = constant(int(word[0].args[2] == word[0].args[3]))
        elif len(word) == 1 and word[0].op in THROUGH_TRANSPOSES and (inner := trace(word[0].args[-1]).lone):
            is_rotated = inner.op is trace and len(inner.args[0].terms) == 1
            rotated = atom(word[0].op, "matrix", *word[0].args[:-1], inner.args[0]) if is_rotated else word[0].form
            own = atom(trace, "number", rotated)
        elif simple is not None:
            own = trace(simple)
        else:
            choices = [turn for turn in (*turns, *map(transpose, turns)) if len(turn.terms) == 1]
            own = atom(trace, "number", min(choices, key=lambda turn: order(next(iter(turn.terms)))))
        found.append(Form({(powers, ()): size}) * own)
    return total(found)


def hadamard(*forms: Form) -> Form:
    """The entrywise product, which is commutative and linear in each factor."""

    def pair(left: Form, right: Form) -> Form:
        found = []
        for (powers, word), size in left.terms.items():
            for (others, other), factor in right.terms.items():
                parts = [monomial((), each) for each in (word, other) if each]
                flat = [f for p in parts for f in (p.lone.args if p.lone and p.lone.op is hadamard else [p])]
                own = atom(hadamard, flat[0].shape, *sorted(flat, key=hash)) if len(parts) > 1 else product(parts)
                found.append(Form({(powers, ()): size * factor}) * monomial(others) * own)
        return total(found)

    return reduce(pair, forms)


def array(rows: Sequence[Sequence[Form]]) -> Form:
    """Of numbers."""
    if any(len(row) != len(rows[0]) or any(entry.shape != "number" for entry in row) for row in rows):
        raise NoForm
    size = constant(len(rows)), constant(len(rows[0]))
    return total(
        entry * unit(*size, constant(i), constant(j)) for i, row in enumerate(rows) for j, entry in enumerate(row)
    )


def entries_of(form: Form) -> list[list[Form]] | None:
    """Those of an array that is written out. An identity beside it takes its size."""
    words = {word for _, word in form.terms} - {(identity().factors[0],)}
    sizes = {word[0].args[:2] if len(word) == 1 and word[0].op is unit else None for word in words}
    if len(sizes) != 1 or (size := sizes.pop()) is None:
        return None
    rows = [[ZERO] * int(size[1].value) for _ in range(int(size[0].value))]
    for (powers, (part,)), factor in form.terms.items():
        places = [[int(n.value) for n in part.args[2:]]] if part.op is unit else [[n, n] for n in range(len(rows))]
        for i, j in places:
            if j >= len(rows[0]):
                raise NoForm
            rows[i][j] += Form({(powers, ()): factor})
    return rows


def _minor(rows: list[list[Form]], i: int, j: int) -> Form:
    rest = [row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]
    return _expanded(rest).scaled((-1) ** (i + j))


def _expanded(rows: list[list[Form]]) -> Form:
    if len(rows) > 4 or any(len(row) != len(rows) for row in rows):
        raise NoForm
    return total(entry * _minor(rows, 0, j) for j, entry in enumerate(rows[0])) if rows else ONE


def determinant(form: Form) -> Form:
    if rows := entries_of(form):
        return _expanded(rows)
    if form == identity():
        return ONE
    # Only a factor that is surely square can be split off.
    for (powers, word), size in form.terms.items() if len(form.terms) == 1 else ():
        for part, rest in ((word[0], word[1:]), (word[-1], word[:-1])) if word else ():
            others = Form({(powers, rest or identity().factors): size})
            if part.op is inverse:
                return determinant(others) * power(determinant(part.args[0]), -1)
            if part.op is symbol and part.args[1].is_symmetric and others != identity():
                return determinant(others) * determinant(part.form)
    return atom(determinant, "number", min(form, transpose(form), key=hash))


def matrix_inverse(form: Form) -> Form:
    if rows := entries_of(form):
        places = range(len(rows))
        return power(_expanded(rows), -1) * array([[_minor(rows, j, i) for j in places] for i in places])
    return inverse(form)
