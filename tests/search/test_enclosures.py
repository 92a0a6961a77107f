"""Every enclosure holds the value that mpmath finds with Python's own integers, and is narrow."""

import json
import os
import random
import subprocess
import sys
from fractions import Fraction

import gmpy2
import pytest
from gmpy2 import mpq
from lemmacheck.language import build as b
from lemmacheck.language.claim import Claim
from lemmacheck.language.terms import symbol
from lemmacheck.refute import QUICK, search
from lemmacheck.witness import numbers as n

# Each operation as we compute it, and as mpmath does. Both arguments are positive.
OPERATIONS = {
    "x": lambda x, y: x,
    "x + y": lambda x, y: x + y,
    "x - y": lambda x, y: x - y,
    "3 - x": lambda x, y: 3 - x,
    "x * -y": lambda x, y: x * -y,
    "3**200 * x": lambda x, y: 3**200 * x,
    "1 / x": lambda x, y: n.reciprocal(x),
    "y / -x": lambda x, y: y * n.reciprocal(-x),
    "abs(x - y)": lambda x, y: n.absolute(x - y),
    "max(x, y)": n.maximum,
    "exp(x)": lambda x, y: n.exp(x),
    "exp(-x)": lambda x, y: n.exp(-x),
    "log(x)": lambda x, y: n.log(x),
    "sqrt(x)": lambda x, y: n.sqrt(x),
    "1 / sqrt(x)**3": lambda x, y: n.power(x, mpq(-3, 2)),
    "cbrt(x)": lambda x, y: n.power(x, mpq(1, 3)),
    "(-x)**7": lambda x, y: n.power(-x, 7),
    "(-x)**-4": lambda x, y: n.power(-x, -4),
    "x**y": n.power,
    "sin(x)": lambda x, y: n.wave("sin", x),
    "cos(-x)": lambda x, y: n.wave("cos", -x),
    "floor(x * pi)": lambda x, y: n.floor(x * n.pi()),
    "x * pi": lambda x, y: x * n.pi(),
    "1 / (1 + exp(-x))": lambda x, y: n.reciprocal(1 + n.exp(-x)),
}

ORACLE = """
import json, sys
import mpmath
assert mpmath.libmp.BACKEND == "python"
mpmath.mp.prec = 1200
formulas, points = json.load(sys.stdin)
points = [{name: mpmath.mpf(top) / bottom for name, (top, bottom) in zip("xy", point)} for point in points]
values = {formula: [eval(formula, vars(mpmath) | point) for point in points] for formula in formulas}
json.dump({formula: [mpmath.nstr(value, 340) for value in row] for formula, row in values.items()}, sys.stdout)
"""
ORACLE_ERROR = Fraction(1, 10**330)

draw = random.Random(0)
POINTS = [
    [(draw.randrange(1, size * 10**digits), draw.randrange(10**digits, 3 * 10**digits)) for size in (scale, 5)]
    for digits in (1, 5, 20, 90)
    for scale in (1, 4, 150)
    for _ in range(5)
]


@pytest.fixture(scope="module")
def truth():
    request, environment = json.dumps([list(OPERATIONS), POINTS]), os.environ | {"MPMATH_NOGMPY": "1"}
    return json.loads(
        subprocess.check_output([sys.executable, "-c", ORACLE], input=request, env=environment, text=True)
    )


def ends(value):
    both = (value.low, value.high) if isinstance(value, n.Interval) else (value, value)
    return [Fraction(*map(int, end.as_integer_ratio())) for end in both]


def holds(value, written):
    (low, high), true = ends(value), Fraction(written)
    return low - abs(true) * ORACLE_ERROR <= true <= high + abs(true) * ORACLE_ERROR


@pytest.mark.parametrize("formula", OPERATIONS)
@pytest.mark.parametrize("kinds", [(mpq, mpq), (n.enclosure, mpq), (mpq, n.enclosure), (n.enclosure, n.enclosure)])
def test_an_enclosure_holds_the_value_and_is_narrow(truth, formula, kinds):
    for point, true in zip(POINTS, truth[formula], strict=True):
        # Whatever context the caller has set must not matter.
        with gmpy2.context(precision=8, round=gmpy2.RoundUp):
            found = OPERATIONS[formula](*(kind(mpq(*part)) for kind, part in zip(kinds, point, strict=True)))
        low, high = ends(found)
        assert holds(found, true), point
        assert high - low <= (1 + abs(high)) / 2**230, point


@pytest.mark.parametrize("formula", [formula for formula in OPERATIONS if "floor" not in formula])
def test_a_wide_interval_gives_one_that_holds_the_values_within(truth, formula):
    spread = random.Random(1)
    for point, true in zip(POINTS, truth[formula], strict=True):
        wide = [n.Interval(mpq(*x) / spread.choice([1, 2, 9]), mpq(*x) * spread.choice([1, 2, 9])) for x in point]
        assert holds(OPERATIONS[formula](*wide), true), point


def test_the_range_up_to_a_pole_is_rounded_outwards():
    assert all(n.reciprocal(n.Interval(0, k, sweep=True)).low <= mpq(1, k) for k in range(1, 30))


def test_values_past_the_range_of_the_exponent_keep_their_side():
    huge, tiny = n.exp(mpq(10**30)), n.exp(mpq(-(10**30)))
    assert gmpy2.is_finite(huge.low) and gmpy2.is_infinite(huge.high)
    assert tiny.low == 0 < tiny.high
    assert n.reciprocal(huge).low == 0 < n.reciprocal(huge).high


s = symbol("s")


@pytest.mark.parametrize("goal", [1 / (1 + b.exp(-s)) < 1, b.log(1 / (1 + b.exp(s))) < 0, 1 / (1 + b.exp(-60)) < 1])
def test_a_quotient_just_below_one_is_not_taken_for_one(goal):
    assert search(Claim.of([], goal), instances=QUICK).witness is None
