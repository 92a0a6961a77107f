"""The five textbook pictures. Each chooses an instance, and evaluates the library's own terms there exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import mpq

from ...language.build import Lambda, norm, universe
from ...language.claim import Claim
from ...language.evidence import Shown
from ...language.printing import shown
from ...language.sorts import vector
from ...language.substitution import plain, substitute
from ...language.terms import Eq, Term, number, subterms, symbol
from ...language.vocabulary import Convex, definition
from ...theorems import library
from ...theorems.smoothness import descent_lemma, self_bounding
from ...theorems.stability import sharp_pointwise_stability
from ...witness.evaluate import Evaluator, Instance
from ...witness.numbers import Interval
from ...witness.values import Hinge, Law, Spline, Table
from .chart import Curve, Figure, Slider, brief, words

EVERYWHERE = universe(vector())


class Scene:
    """Values for symbols, by name."""

    def __init__(self, sizes: dict[str, int], **values: Any) -> None:
        self.sizes, self.values = sizes, values

    def exactly(self, term: Term, **changes: Any) -> Any:
        values = self.values | changes
        formulas = {free: values[free.data] for free in term.free if isinstance(values[free.data], Term)}
        term = plain(substitute(term, formulas))
        chosen = {free: _fitted(values[free.data], free) for free in term.free}
        evaluate = Evaluator(Instance(self.sizes, chosen))
        return evaluate(term, evaluate.root)

    def __call__(self, term: Term, **changes: Any) -> float:
        (value,) = np.ravel(self.exactly(term, **changes))
        return float(value.low if isinstance(value, Interval) else value)

    def require(self, claim: Claim, **changes: Any) -> None:
        for hypothesis in claim.given:
            if not self.exactly(hypothesis, **changes):
                raise ValueError(f"the picture breaks the hypothesis {hypothesis}")

    def setting(self, *names: str) -> tuple[Shown, ...]:
        return tuple(shown(Eq(symbol(name), number(self.values[name]))) for name in names)


def _fitted(value: Any, variable: Term) -> Any:
    if isinstance(value, int | Fraction):
        return _exact(value) if variable.sort.kind == "vector" else mpq(value)
    return value


def _exact(*entries: int | Fraction) -> np.ndarray:
    return np.array([mpq(entry) for entry in entries], dtype=object)


def _steps(low: int | Fraction, high: int | Fraction, count: int) -> list[Fraction]:
    return [low + Fraction(k, count) * (high - low) for k in range(count + 1)]


def _floats(values: Iterable[int | Fraction]) -> tuple[float, ...]:
    return tuple(map(float, values))


def _letter(name: str) -> Shown:
    return shown(symbol(name))


def _hinge(direction: int, knot: int, degree: int, weight: int | Fraction) -> Hinge:
    return Hinge(_exact(direction), mpq(knot), degree, mpq(weight))


def _conclusion(statement: Term) -> Term:
    """The inequality inside the definition of a property."""
    while statement.op in ("is", "forall", "implies"):
        statement = statement.args[-1] if statement.op != "is" else definition(statement)  # type: ignore[assignment]
    return statement


def ridge_path(claim: Claim) -> Figure:
    inputs = [(2, 2, 0, 1), (1, 1, 1, 0), (-1, -2, 1, 1), (0, 1, -1, 1), (-2, -2, 0, -1), (3, 2, 1, -1)]
    outputs = _exact(3, 3, 2, -2, -2, 6)
    x, y = Table({i: _exact(*row) for i, row in enumerate(inputs, 1)}), Table(dict(enumerate(outputs, 1)))
    scene = Scene({"d": len(inputs[0])}, x=x, y=y, m=len(inputs))
    solution = next(term for term in subterms(claim.goal) if (term.op, term.data) == ("named", "ŵ"))
    penalties = [Fraction(f"{10 ** (k / 8):.2g}") for k in range(-24, 17)]
    scene.require(claim, λ=penalties[0])
    path = [_floats(scene.exactly(solution, λ=λ)) for λ in penalties]
    styles = enumerate(("solid", "dashed", "dotted", "mixed"))
    coordinates = [
        Curve.of(shown(solution[k + 1]), style, [_floats(penalties)], [[point[k] for point in path]])
        for k, style in styles
    ]
    here = Curve.of(shown(solution), "points", [[float(λ)] * len(path[0]) for λ in penalties], path)
    readings = tuple(
        f"ŵ = ({', '.join(brief(round(entry, 2)) for entry in point)}), of length "
        + brief(round(scene(norm(solution), λ=λ), 2))
        for λ, point in zip(penalties, path, strict=True)
    )
    return Figure(
        "The ridge path for six examples with four features. A small penalty gives the least-squares fit. A large "
        "one shrinks the solution to 0, though a single coordinate may grow or change sign on the way.",
        "λ",
        (*coordinates, here),
        Slider(_letter("λ"), _floats(penalties), 16),
        readings,
        logarithmic="x",
        classic=True,
    )


def chord_above_curve(claim: Claim) -> Figure:
    curve, lowered = _conclusion(claim.goal).args
    chord = _conclusion(Convex(claim.goal.args[0])).args[1]
    point, sag = curve.args[1], lowered.args[1].args[0]
    scene = Scene({"d": 1}, x=2, y=-1, λ=1)
    weights, beyond = _steps(0, 1, 20), _steps(Fraction(-1, 5), Fraction(6, 5), 56)
    ends = [(scene(curve, α=α), scene(chord, α=α)) for α in weights]
    places = [scene(point, α=α) for α in weights]
    readings = tuple(
        f"The gap is {brief(top - bottom)}, and strong convexity asks for {brief(scene(sag, α=α))}"
        for α, (bottom, top) in zip(weights, ends, strict=True)
    )
    graph = [[scene(term, α=α) for α in beyond] for term in (point, curve)]
    return Figure(
        "The chord from y to x lies above the curve. At every point between them the gap is exactly the amount "
        "that the modulus 2λ asks for.",
        shown(point).text,
        (
            Curve.of(shown(claim.goal.args[0].args[1]), "solid", graph[:1], graph[1:]),
            Curve.of(words("the chord"), "dashed", [places], [[top for _, top in ends]]),
            Curve.of(words("the gap"), "gap", [[place] * 2 for place in places], ends),
        ),
        Slider(_letter("α"), _floats(weights), 10),
        readings,
        scene.setting("λ", "x", "y"),
        classic=True,
    )


def parabola_below(claim: Claim) -> Figure:
    rise, parabola = claim.goal.args
    (f, x), kink = rise.args[0].args, symbol("c")
    formula = symbol("λ") / 2 * norm(x) ** 2 + kink * norm(x)
    scene = Scene({"d": 1}, f=Lambda(x, formula), λ=1, c=0, C=EVERYWHERE, **{"x*": 0})
    points, kinks = _steps(-2, 2, 40), _steps(0, 2, 10)
    for c in kinks:
        scene.require(claim, c=c, x=1)
    rises, floor = [[scene(rise, x=at, c=c) for at in points] for c in kinks], [scene(parabola, x=at) for at in points]
    spare = (row[-1] - floor[-1] for row in rises)
    readings = tuple(f"At x = 2 there is {brief(room)} to spare" if room else "Equality everywhere" for room in spare)
    return Figure(
        "A strongly convex function never dips under the parabola that rises from its minimiser, even with a kink "
        "there. At c = 0 the two coincide, so no steeper parabola would do.",
        "x",
        (
            Curve.of(shown(rise), "solid", [_floats(points)], rises),
            Curve.of(shown(parabola), "dashed", [_floats(points)], [floor]),
            Curve.of(words("the minimiser"), "points", [[0]], [[scene(rise, x=0, c=0)]]),
        ),
        Slider(shown(kink), _floats(kinks), 5),
        readings,
        (shown(Eq(f(x), formula)), *scene.setting("λ", "x*")),
        heights=(-0.3, 4.2),
        classic=True,
    )


def parabola_above(claim: Claim) -> Figure:
    height, parabola = descent_lemma.statement.goal.args
    lowest = self_bounding.steps[0].claim.goal.args[1].args[1]
    bends = tuple(_hinge(side, knot, 2, weight) for side in (1, -1) for knot, weight in ((1, -1), (2, Fraction(1, 2))))
    scene = Scene({"d": 1}, f=Spline(_exact(1).reshape(1, 1), _exact(0), mpq(0), bends), β=1)
    scene.require(claim)
    points, stops = _steps(-3, 3, 60), _steps(Fraction(-5, 2), Fraction(5, 2), 20)
    landings = [scene.exactly(lowest, x=x) for x in stops]
    bottoms = [scene(parabola, x=x, y=y) for x, y in zip(stops, landings, strict=True)]
    left, right = claim.goal.args
    readings = tuple(f"{left} = {brief(scene(left, x=x))} and {right} = {brief(scene(right, x=x))}" for x in stops)
    return Figure(
        "This f is smooth and never negative, but not convex. The parabola that touches it at x lies above it, so "
        "the parabola's lowest point cannot dip below 0: that is the lemma. For |x| ≤ 1 it lands on 0 exactly.",
        "y",
        (
            Curve.of(shown(height), "solid", [_floats(points)], [[scene(height, y=y) for y in points]]),
            Curve.of(
                shown(parabola),
                "dashed",
                [_floats(points)],
                [[scene(parabola, x=x, y=y) for y in points] for x in stops],
            ),
            Curve.of(_letter("x"), "points", [[float(x)] for x in stops], [[scene(height, y=x)] for x in stops]),
            Curve.of(
                words("the room left at ", lowest),
                "gap",
                [_floats([*y, *y]) for y in landings],
                [[0, bottom] for bottom in bottoms],
            ),
        ),
        Slider(_letter("x"), _floats(stops), 15),
        readings,
        scene.setting("β"),
        heights=(-0.25, 2.25),
        classic=True,
    )


def gap_against_sample_size(claim: Claim) -> Figure:
    gap, bound = claim.goal.args
    sharp = sharp_pointwise_stability.statement.goal.args[1]
    flat = _exact(0).reshape(1, 1)
    distance = {k: Spline(flat, _exact(-1), mpq(z), (_hinge(1, z, 1, 2),)) for k, z in enumerate((-1, 1), 1)}
    coin = Law(tuple(_exact(1, 2)), (mpq(1, 2),) * 2)
    scene = Scene({"d": 1, "Z": 2}, **{"ℓ": Table(distance)}, D=coin, C=EVERYWHERE, ρ=1)
    sizes, penalties = (1, 2, 3, 5, 8, 16), [Fraction(2) ** k for k in range(-4, 1)]
    scene.require(claim, λ=penalties[0], m=sizes[0])
    gaps, bounds, sharps = ([[scene(t, λ=λ, m=m) for m in sizes] for λ in penalties] for t in (gap, bound, sharp))
    readings = tuple(
        f"At m = {sizes[-1]} the gap is {measured[-1] / allowed[-1]:.0%} of the bound"
        for measured, allowed in zip(gaps, bounds, strict=True)
    )
    return Figure(
        "The loss is |w − z|, with z = ±1 by a fair coin, and the gap is its exact mean over all samples. It stays "
        "under the sharp bound for a single replacement, which is half of the usual one.",
        "m",
        (
            Curve.of(words("the measured gap"), "solid", [sizes], gaps),
            Curve.of(words("the bound ", bound), "dashed", [sizes], bounds),
            Curve.of(words("the sharp bound ", sharp), "dotted", [sizes], sharps),
        ),
        Slider(_letter("λ"), _floats(penalties), 1),
        readings,
        scene.setting("ρ"),
        heights=(0.02, 40),
        logarithmic="xy",
        classic=True,
    )


PICTURES: dict[str, Callable[[Claim], Figure]] = {
    "ridge_closed_form": ridge_path,
    "squared_norm_strongly_convex": chord_above_curve,
    "quadratic_growth": parabola_below,
    "self_bounding": parabola_above,
    "lipschitz_stability": gap_against_sample_size,
}


def classic(claim: Claim) -> Figure | None:
    return next((draw(claim) for name, draw in PICTURES.items() if library()[name].statement == claim), None)
