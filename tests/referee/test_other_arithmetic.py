"""Lines to which the laws of the real numbers do not apply."""

import pytest


@pytest.mark.parametrize(
    "notes",
    [
        r"In $\mathbb{F}_2$ we have \[ 1 + 1 = 0. \]",
        r"Over $\mathrm{GF}(3)$, \[ 2 + 2 = 1. \]",
        r"In binary, \[ 1 + 1 = 10. \]",
        r"In base 8, \[ 7 + 2 = 11. \]",
        r"In Boolean algebra, \[ 1 + 1 = 1. \]",
        r"We work over a finite field. Hence \[ 1 + 1 = 0. \]",
        r"Throughout, all arithmetic is in $\mathbb{Z}_2$. \section{Parity} Hence \[ 1 + 1 = 0. \]",
        r"In a ring, \[ (p + q)^2 = p^2 + 2 p q + q^2. \]",
        r"Let $R$ be a ring and $p, q \in R$. Then \[ p q = q p. \]",
        r"Let $p, q$ be quaternions. Then \[ (p + q)^2 = p^2 + 2 p q + q^2. \]",
        r"In floating-point arithmetic, \[ (p + q) - p = q. \]",
    ],
)
def test_a_line_in_another_number_system_is_unchecked(notes, results):
    assert results(notes)[-1].verdict == "unchecked"


@pytest.mark.parametrize(
    "notes",
    [
        r"In binary classification, \[ 2 + 3 = 6. \]",
        r"In floating-point arithmetic sums are rounded. \section{Counting} Hence \[ 2 + 3 = 6. \]",
        r"In a ring, $p + q = q + p$. Among the reals, \[ 2 + 3 = 6. \]",
    ],
)
def test_a_slip_outside_that_system_is_still_refuted(notes, results):
    assert results(notes)[-1].verdict == "refuted"


@pytest.mark.parametrize(
    "notes",
    [
        r"Hence \[ g(u) + O(h^2) - O(h^2) = g(u). \]",
        r"Hence \[ \frac{O(n)}{O(n)} = 1. \]",
        r"Hence \[ \infty - \infty = 0. \]",
        r"Hence \[ \mathcal{N}(0, 1) + \mathcal{N}(0, 1) = 2 \mathcal{N}(0, 1). \]",
        r"We have $u = p + o(1)$ and $v = q + o(1)$. Hence \[ u - v = p - q. \]",
    ],
)
def test_orders_infinities_and_distributions_do_not_cancel(notes, results):
    assert results(notes)[-1].verdict == "unchecked"


def test_an_order_that_is_carried_along_lets_a_step_follow(results):
    assert results(r"We have $u = p + O(h)$ and $v = q$. Hence \[ u - v = p - q + O(h). \]")[-1].verdict == "follows"
