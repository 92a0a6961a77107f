"""Is the constant sharp? The search suggests the best one. Only a proof or an exact instance is reported."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor, isfinite, log10

from ..language.evidence import Counterexample, Derivation
from ..language.printing import shown, text
from ..runtime.runner import Plan
from . import tasks
from .answers import Bound, Sharpness, Standing
from .constants import Constant, Family, family
from .inquiry import Inquiry, attempt

SHORTFALL = 0.03
"""How far the search is expected to fall short of the worst case."""
NEAR = Fraction(1, 100)
MOST_PROOFS = 3
MOST_HALVINGS = 4
WIDEST_RANGE = 10**6

End = tuple[Constant, Bound]


def sharpness(inquiry: Inquiry) -> Plan[Sharpness | None]:
    if (claims := family(inquiry.claim)) is None:
        return None
    stated, is_false = claims.stated, inquiry.result.verdict == "refuted"
    proved = _end(claims, stated, derivation=inquiry.derivation) if inquiry.derivation else None
    reached = None if is_false else (yield from _reach(inquiry, claims, [stated]))
    if reached is None:
        worst = yield from _worst_case(inquiry, claims)
        guess = None if worst is None else _guess(claims, worst)
        likely = [guess, *_short_of(claims, guess, worst)] if guess and worst else []
        reached = yield from _reach(inquiry, claims, likely, inquiry.judge.instances)
        reached = reached or (yield from _reach(inquiry, claims, _halvings(claims)))
        if reached and (proved or is_false):
            goal = guess if guess and reached[0] in likely else reached[0]
            proved = (yield from _prove(inquiry, claims, _worth_proving(claims, goal, is_false))) or proved
    if is_false and not (proved and reached):
        return None
    return _answer(claims, proved, reached, is_false)


def _end(
    claims: Family, constant: Constant, derivation: Derivation | None = None, instance: Counterexample | None = None
) -> End:
    return constant, Bound(shown(constant.term), shown(claims.goal(constant)), derivation, instance)


def _worst_case(inquiry: Inquiry, claims: Family) -> Plan[float | None]:
    ratio = yield from attempt(tasks.worst_ratio, claims.ratio(), inquiry.judge.seed)
    if ratio is None or not isfinite(ratio) or ratio <= 0:
        return None
    worst = ratio if claims.is_upper else 1 / ratio
    excess = (worst / float(claims.stated)) ** (1 if claims.is_upper else -1)
    # The search works in floating point, so a worst case beyond a bound that holds is rounding error.
    most = WIDEST_RANGE if inquiry.result.verdict == "refuted" else 1 + SHORTFALL
    return worst if 1 / WIDEST_RANGE < excess < most else None


def _reach(
    inquiry: Inquiry, claims: Family, constants: list[Constant], instances: int | None = None
) -> Plan[End | None]:
    for constant in dict.fromkeys(constants):
        if instance := (yield from inquiry.refute(claims.unmet(constant), instances)):
            return _end(claims, constant, instance=instance)
    return None


def _prove(inquiry: Inquiry, claims: Family, constants: list[Constant]) -> Plan[End | None]:
    for constant in constants[:MOST_PROOFS]:
        if derivation := (yield from inquiry.prove(claims.claim(constant))):
            return _end(claims, constant, derivation=derivation)
    return None


def _is_better(claims: Family, one: Constant, other: Constant) -> bool:
    return one < other if claims.is_upper else one > other


def _guess(claims: Family, worst: float) -> Constant:
    """The plainest number that the worst case found could be approaching."""
    low, high = sorted(
        [worst * (1 - 1e-6), worst * (1 + SHORTFALL)]
        if claims.is_upper
        else [worst * (1 - SHORTFALL), worst * (1 + 1e-6)]
    )
    if low <= float(claims.stated) <= high:
        return claims.stated
    plainest, plainest_square = _plainest(Fraction(low), Fraction(high)), _plainest(Fraction(low**2), Fraction(high**2))
    return Constant(plainest_square) if 2 * _height(plainest_square) < _height(plainest) else Constant.of(plainest)


def _plainest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in an interval, by continued fractions."""
    if ceil(low) <= high:
        return Fraction(ceil(low))
    return floor(low) + 1 / _plainest(1 / (high - floor(low)), 1 / (low - floor(low)))


def _height(value: Fraction) -> int:
    return value.numerator * value.denominator


def _short_of(claims: Family, guess: Constant, worst: float) -> Iterator[Constant]:
    """Round numbers that an exact instance should get past, boldest first."""
    direction = -1 if claims.is_upper else 1
    for target, digits in ((float(guess), 3), (worst, 2), (worst, 1)):
        step = Fraction(10) ** (floor(log10(target) - 1e-6) + 1 - digits)
        nudged = Fraction(target * (1 + direction * 1e-4)) / step
        if value := (floor if claims.is_upper else ceil)(nudged) * step:
            yield Constant.of(value)


def _halvings(claims: Family) -> list[Constant]:
    """Ever bolder constants, for when the search has no worst case to suggest."""
    step = Fraction(1, 4) if claims.is_upper else Fraction(4)
    return [Constant(claims.stated.square * step**k) for k in range(1, MOST_HALVINGS + 1)]


def _worth_proving(claims: Family, guess: Constant, is_false: bool) -> list[Constant]:
    """The guess, and then the stated constant halved or doubled, as far as the guess allows. Best first."""
    ladder = (Constant(claims.stated.square * Fraction(4) ** k) for k in range(-12, 13))
    safe = [guess, *sorted((c for c in ladder if _is_better(claims, guess, c)), reverse=not claims.is_upper)]
    return [
        constant
        for constant in safe
        if _is_better(claims, constant, claims.stated) != is_false and constant != claims.stated
    ]


def _answer(claims: Family, proved: End | None, reached: End | None, is_false: bool) -> Sharpness:
    stated, letter = text(claims.stated.term), text(claims.letter)
    is_exact = proved is not None and reached is not None and proved[0] == reached[0]
    if proved and reached and is_exact:
        message = f"the best {letter} is {text(proved[0].term)}: it is proved, and an instance meets the bound exactly"
    elif proved and reached:
        low, high = (_decimal(end) for end in sorted([proved[0], reached[0]]))
        message = f"the best {letter} lies between {low} and {high}"
    elif proved:
        message = f"{letter} = {text(proved[0].term)} is proved, and no instance was found that limits a better one"
    elif reached:
        message = f"no {letter} better than {_decimal(reached[0])} can hold, but the claim itself is not proved"
    else:
        message = "no constant has been proved, and none ruled out"
    answer: Standing
    if is_false or (proved and proved[0] != claims.stated):
        answer = "false" if is_false else "loose"
        if proved and is_exact:
            message += f"; the stated {stated} is {_times(claims.stated, proved[0])} that"
    elif proved and reached and abs(float(reached[0]) / float(proved[0]) - 1) <= NEAR:
        answer = "sharp" if is_exact else "nearly sharp"
    else:
        answer = "unknown"
    return Sharpness(
        answer,
        message,
        shown(claims.form),
        shown(claims.stated.term),
        best=proved[1].constant if proved and is_exact else None,
        proved=proved[1] if proved else None,
        reached=reached[1] if reached else None,
    )


def _decimal(constant: Constant) -> str:
    """A long fraction that ends in decimals is written in them."""
    value = constant.term.data
    is_decimal = value is not None and value.denominator > 12 and Fraction(f"{float(value):.6g}") == value
    return f"{float(value):.6g}" if is_decimal else text(constant.term)


def _times(one: Constant, other: Constant) -> str:
    ratio = text(Constant(one.square / other.square).term)
    return {"2": "twice", "1/2": "half"}.get(ratio, f"{ratio} times")
