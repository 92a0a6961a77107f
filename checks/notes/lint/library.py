"""Standard formulas, each in the forms that are accepted for it.

Every letter stands for any term, `c` for any further factors or none, and `z` for a left side that is not compared.
"""

from __future__ import annotations

from typing import NamedTuple


class Standard(NamedTuple):
    name: str
    forms: tuple[str, ...]
    """A finding quotes the one that is nearest."""
    cue: str = ""
    """What the text just before it must match. With none, the form alone tells it from other formulas."""
    unless: str = ""
    """What that text must not match."""
    others: tuple[str, ...] = ()
    """Other formulas that are one edit from it."""


LIBRARY = (
    Standard(
        "the normal density",
        (
            r"\frac{1}{s \sqrt{2\pi}} \exp(-\frac{(x - m)^2}{2 s^2})",
            r"\frac{1}{\sqrt{2\pi v}} \exp(-\frac{(x - m)^2}{2 v})",
            r"\frac{1}{s \sqrt{2\pi}} \exp(-\frac{x^2}{2 s^2})",
        ),
        others=(r"\frac{1}{\sqrt{2\pi v}} \exp(-\frac{x^2}{2 v})", r"\sqrt{\frac{t}{2\pi}} \exp(-\frac{t x^2}{2})"),
    ),
    Standard("the standard normal density", (r"z = \frac{1}{\sqrt{2\pi}} \exp(-\frac{x^2}{2})",), "normal|gauss"),
    Standard("the multivariate normal density", (r"c |S|^{-1/2} \exp(-\frac{1}{2} (x - m)^\top S^{-1} (x - m))",)),
    Standard(
        "the binomial probability",
        (r"\binom{n}{k} q^k (1 - q)^{n - k}",),
        others=(r"\binom{n}{k} q^k (1 + q)^{n - k}", r"\binom{n}{k} q^k (q - 1)^{n - k}"),
    ),
    Standard("the Poisson probability", (r"\frac{r^k e^{-r}}{k!}",)),
    Standard("the exponential density", (r"z = r e^{-r x}",), "exponential(ly)? (dist|random|density)", "deriv|moment"),
    Standard("the gamma function", (r"\Gamma(a) = \int x^{a - 1} e^{-x} dx",)),
    Standard("Bayes' rule", (r"P(a | b) = \frac{P(b | a) P(a)}{P(b)}",)),
    Standard("conditional probability", (r"P(a | b) = \frac{P(a, b)}{P(b)}", r"P(a, b) = P(a | b) P(b)")),
    Standard(
        "the variance",
        (
            r"\mathrm{Var}(X) = E[X^2] - E[X]^2",
            r"\mathrm{Var}(X) = E[(X - E[X])^2]",
            r"E[X^2] = \mathrm{Var}(X) + E[X]^2",
            r"\mathrm{Var}(a X) = a^2 \mathrm{Var}(X)",
            r"\mathrm{Var}(a X + b) = a^2 \mathrm{Var}(X)",
            r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 2 \mathrm{Cov}(X, Y)",
        ),
        others=(
            r"\mathrm{Var}(a X - b) = a^2 \mathrm{Var}(X)",
            r"\mathrm{Var}(X) = E[X] - E[X]^2",
            r"E[X] = \mathrm{Var}(X) + E[X]^2",
        ),
    ),
    Standard(
        "the covariance", (r"\mathrm{Cov}(X, Y) = E[X Y] - E[X] E[Y]", r"\mathrm{Cov}(X, Y) = E[(X - E[X]) (Y - E[Y])]")
    ),
    Standard("Markov's inequality", (r"P(X \ge a) \le \frac{E[X]}{a}",), "markov"),
    Standard(
        "Chebyshev's inequality",
        (r"P(|X - m| \ge a) \le \frac{v}{a^2}", r"P(|X - m| \ge k s) \le \frac{1}{k^2}"),
        "cheb[yi]",
        others=(r"P(|X - m| \ge a) \le \frac{s^2}{a^2}", r"P(|X - m| \ge a) \le \frac{E[v]}{a}"),
    ),
    Standard(
        "the binary cross-entropy",
        (r"y \log q + (1 - y) \log(1 - q)", r"-y \log q - (1 - y) \log(1 - q)"),
    ),
    Standard(
        "the entropy or cross-entropy",
        (r"z = -\sum a \log b", r"z = -\sum a \log a"),
        "entropy",
        r"likelihood|negative|relative|kullback|\bkl\b|mutual|diverg",
        others=(r"z = \sum a \log \frac{c}{b}",),
    ),
    Standard(
        "the Kullback-Leibler divergence",
        (r"z = \sum a \log \frac{a}{b}", r"z = -\sum a \log \frac{b}{a}"),
        r"kullback|\bkl\b|relative entropy",
        "elbo|bound|energy|negative",
    ),
    Standard(
        "the logistic function",
        (r"f(x) = \frac{1}{1 + e^{-x}}", r"f(x) = \frac{e^x}{1 + e^x}"),
        "sigmoid|logistic",
        "loss|deriv",
    ),
    Standard("the hyperbolic tangent", (r"\tanh(x) = \frac{e^x - e^{-x}}{e^x + e^{-x}}",)),
    Standard("the hinge loss", (r"\max(0, 1 - y c)",), "hinge"),
    Standard(
        "the soft-margin constraint",
        (r"y (a + b) \ge 1 - s",),
        "margin|svm|support vector",
        "violat|misclass",
        (r"y (a - b) \ge 1 - s",),
    ),
    Standard(
        "gradient descent", (r"u = x - s \nabla f(x)",), "descent", "ascent|maxim|lag", (r"u = x - s \nabla f(y)",)
    ),
    Standard("Newton's method", (r"u = x - \frac{f(x)}{g(x)}",), "newton"),
    Standard("a moving average", (r"u = b v + (1 - b) w c",), "moving average|adam|rmsprop|momentum|leaky"),
    Standard("the Taylor series", (r"\sum \frac{f^{(k)}(a)}{k!} (x - a)^k",)),
    Standard(
        "the quadratic bound",
        tuple(
            rf"f(y) {sign} f(x) + \nabla f(x)^\top (y - x) + \frac{{L}}{{2}} \|y - x\|^2" for sign in (r"\le", r"\ge")
        ),
        others=(
            r"f(y) \le f(x) + \nabla f(y)^\top (y - x) + \frac{L}{2} \|y - x\|^2",
            r"f(y) \le f(x) + \nabla f(x)^\top (y - x) + L \|y - x\|^2",
            r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) + L \|y - x\|^2",
            r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) - \frac{L}{2} \|y - x\|^2",
            r"f(y) \le f(x) + \nabla f(x)^\top (y - x) - \frac{L}{2} \|y - x\|^2",
            r"f(y) \le f(x) + \nabla f(x)^\top (y - x) + \frac{1}{2 L} \|y - x\|^2",
            r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) + \frac{1}{2 L} \|y - x\|^2",
        ),
    ),
    Standard(
        "the tangent bound of a convex function",
        (r"f(y) \ge f(x) + \nabla f(x)^\top (y - x)",),
        "convex",
        "concave",
        (r"f(y) \le f(x) + \nabla f(y)^\top (y - x)",),
    ),
    Standard(
        "the triangle inequality",
        (r"\|a + b\| \le \|a\| + \|b\|",),
        "triangle",
        "revers|equality (holds|if)",
        (r"\|a - b\| \le \|a\| + \|b\|",),
    ),
    Standard(
        "the Cauchy-Schwarz inequality",
        (r"|a^\top b| \le \|a\| \|b\|", r"a^\top b \le \|a\| \|b\|", r"|a^\top b|^2 \le \|a\|^2 \|b\|^2"),
        "cauchy",
        others=(r"-a^\top b \le \|a\| \|b\|",),
    ),
    Standard("the eigenvalue equation", (r"A v = \lambda v",), "eigen"),
)
