"""Whether a relation in running prose is asserted, defined, assumed or only aimed at."""

import pytest
from lemmacheck.notes import read_text
from lemmacheck.notes.occurrences import occurrences

BOUND = r"\[ 2ab \le a^2 + b^2 \]"


def uses(notes):
    read = read_text("Let $a, b$ be real numbers. " + notes, ".tex")
    assert read.faults == ()
    return [each.use for each in occurrences(read.nodes) if each.maths.relations]


@pytest.mark.parametrize(
    "notes, expected",
    [
        (f"It is not difficult to see that {BOUND}", ["asserted"]),
        (f"Complete the square to show that {BOUND}", ["asserted"]),
        (f"To find the best constant, complete the square: {BOUND}", ["asserted"]),
        (f"This is the only tool we need: {BOUND}", ["asserted"]),
        (f"If we wish to be careful we can record the estimate {BOUND}", ["asserted"]),
        (f"The answer, found by hand, is {BOUND}", ["asserted"]),
        (f"To find the $c$ that minimizes the gap: {BOUND}", ["asserted"]),
        (r"Without loss of generality we can assume $a + b = 1$.", ["assumed"]),
        (f"We can find the gap by: {BOUND}", ["asserted"]),
        (f"We are trying to show that {BOUND}", ["goal"]),
        (f"To show that {BOUND} takes one line.", ["goal"]),
        (f"It suffices to show that {BOUND}", ["goal"]),
        (f"If we have $a+b > 1$, then {BOUND}", ["assumed", "asserted"]),
        (f"Suppose we know {BOUND}", ["assumed"]),
        (r"We define the score of a pair of players by \[ s(a, 1) = a^2 \]", ["defined"]),
        (r"The pairing is \[ (a, b)_0 := ab \]", ["defined"]),
        (r"Let $c_i = a/i$ for $i = 1, \dots, n$.", ["defined", "declared"]),
        (r"Nothing special happens at $a = 1$.", ["assumed"]),
        (r"As $a \to 0$, we get $a^2 \to 0$.", ["assumed", "asserted"]),
        (r"Let $X \sim N(0, 1)$. Then $aX + b \sim N(b, a^2)$.", ["declared", "asserted"]),
        (r"Weak duality says $v(a) \le b$. Hence \[ v(a) = b^2 \]", ["asserted", "asserted"]),
    ],
)
def test_the_use_of_a_relation(notes, expected):
    assert uses(notes) == expected


def test_a_definition_that_is_worked_out_asserts_its_later_links():
    read = read_text(r"Let $a$ be real. Consider the quantity \[ q = (a+1)^2 - 1 = a^2 + 2a = a(a+2). \]", ".tex")
    assert len(read.assertions) == 2


def test_a_derived_value_is_not_proved_from_itself():
    *_, derived = read_text(r"We know $v(a) \le 1$. Hence \[ v(a) = a^2. \]", ".tex").assertions
    assert "v" in [symbol.data for symbol in derived.claim.goal.free]
