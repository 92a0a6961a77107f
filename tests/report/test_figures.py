from functools import cache

import numpy as np
import pytest
from lemmacheck import (
    Claim,
    Count,
    Function,
    Integer,
    Invertible,
    Matrix,
    Nonnegative,
    Positive,
    Real,
    Sequence,
    Smooth,
    Sum,
    Theorem,
    Vector,
    exp,
    figure,
    grad,
    norm,
)
from lemmacheck.commands.settings import UserError
from lemmacheck.report.html.classics import parabola_below
from lemmacheck.theorems import library

x, a = Real("x"), Positive("a")


@cache
def classic(name):
    return figure(library()[name])


def heights(drawing, curve, stop):
    return np.array(drawing.curves[curve].at(stop)[1], dtype=float)


def test_the_ridge_path_shrinks_to_zero():
    drawing = classic("ridge_closed_form")
    lengths = [np.linalg.norm(heights(drawing, -1, stop)) for stop in range(len(drawing.slider.values))]
    assert lengths == sorted(lengths, reverse=True) and lengths[-1] < 0.1 < 2 < lengths[0]


def test_the_gap_under_the_chord_is_that_of_a_parabola():
    drawing = classic("squared_norm_strongly_convex")
    for stop, α in enumerate(drawing.slider.values):
        assert np.diff(heights(drawing, 2, stop)) == pytest.approx(9 * α * (1 - α))


def test_the_function_lies_on_its_lower_parabola_only_without_a_kink():
    drawing = classic("quadratic_growth")
    room = [heights(drawing, 0, stop) - heights(drawing, 1, stop) for stop in range(len(drawing.slider.values))]
    assert not room[0].any() and all(spare.min() == 0 < spare.max() for spare in room[1:])


def test_the_upper_parabola_touches_zero_and_never_dips_below():
    drawing = classic("self_bounding")
    for stop, point in enumerate(drawing.slider.values):
        assert (heights(drawing, 1, stop) >= heights(drawing, 0, stop)).all()
        assert np.sign(heights(drawing, 3, stop)[1]) == (abs(point) > 1)


def test_the_measured_gap_stays_under_both_bounds():
    drawing = classic("lipschitz_stability")
    sizes = np.array(drawing.curves[0].x[0])
    for stop, λ in enumerate(drawing.slider.values):
        gap, bound, sharp = (heights(drawing, curve, stop) for curve in range(3))
        assert bound == pytest.approx(2 / (λ * sizes), rel=1e-4) and sharp == pytest.approx(bound / 2, rel=1e-4)
        assert gap[0] == min(1, 1 / (2 * λ))  # one example z gives w = z·min(1, 1/(2λ))
        assert (gap > 0).all() and (gap < sharp).all()


def test_a_classic_picture_follows_the_claim_that_it_is_given():
    claim = library()["quadratic_growth"].statement
    halved = parabola_below(Claim(claim.given, claim.goal.args[0] >= claim.goal.args[1] / 2))
    assert heights(halved, 1, 0) == pytest.approx(heights(classic("quadratic_growth"), 1, 0) / 2)


def test_any_other_claim_shows_both_sides_and_opens_at_its_tight_case():
    drawing = figure(Theorem(claim=1 + x <= exp(x)))
    points = np.array(drawing.curves[0].x[0])
    assert heights(drawing, 0, 0) == pytest.approx(1 + points, abs=0.01)
    assert heights(drawing, 1, 0) == pytest.approx(np.exp(points), abs=0.01)
    assert drawing.readings == ("At x = 0 both sides are 1",) and not drawing.refutes


def test_a_false_claim_opens_where_it_fails():
    f, w = Function("f"), Vector("w")
    drawing = figure(Theorem(given=[Smooth(f, a), Nonnegative(f)], claim=norm(grad(f, w)) ** 2 <= a * f(w)))
    left, right = heights(drawing, -1, drawing.opening)
    assert drawing.refutes and left > right


def test_the_variable_can_be_chosen():
    assert figure(Theorem(claim=2 * x <= a * x**2 + 1 / a), along="a").along == "a"


def test_a_label_from_notes_is_not_read_by_plotly_as_markup():
    tagged = Real("<b>$x$")
    plot = figure(Theorem(claim=2 * tagged <= tagged**2 + 1)).plot()
    assert plot["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;＄x＄"


def test_a_claim_with_nothing_to_draw_says_so():
    with pytest.raises(UserError, match="no two sides"):
        figure(Theorem(given=[Invertible(Matrix("A"))], claim=Invertible(Matrix("A").T)))


def test_the_slider_is_a_symbol_that_moves_the_curves():
    idle = Real("idle")
    assert figure(Theorem(given=[idle >= 0], claim=2 * x <= a * x**2 + 1 / a)).slider.name.text == "a"
    assert figure(Theorem(given=[idle >= 0], claim=2 * x <= x**2 + 1)).slider is None


def test_a_claim_about_a_sequence_moves_its_first_entry():
    terms, i, m = Sequence("a"), Integer("i"), Count("m")
    drawing = figure(Theorem(claim=Sum(i, 1, m, terms[i]) ** 2 <= m * Sum(i, 1, m, terms[i] ** 2)))
    assert (
        drawing.along == "a_1" and (heights(drawing, 0, drawing.opening) <= heights(drawing, 1, drawing.opening)).all()
    )


def test_the_curves_stop_where_the_hypotheses_do():
    drawing = figure(Theorem(given=[x >= 0, x <= 1], claim=x**2 <= x))
    assert (min(drawing.curves[0].x[0]), max(drawing.curves[0].x[0])) == (0, 1)
