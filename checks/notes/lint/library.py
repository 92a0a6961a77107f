"""Standard formulas, each in the forms that are accepted for it.

Every letter stands for any term, `c` for any further factors or none, and `z` for a left side that is not compared.
π and γ stand for themselves.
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
    numbers: str = ""
    """Its letters that stand for numbers, and so for no capital."""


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
        "gradient descent",
        (r"u = x - s \nabla f(x)",),
        "descent",
        "ascent|maxim|lag|policy|reward|\\bj\\(",
        (r"u = x - s \nabla f(y)",),
    ),
    Standard("Newton's method", (r"u = x - \frac{f(x)}{g(x)}",), "newton", "hessian", (r"u = x - c \nabla f(x)",)),
    Standard("Newton's method", (r"u = x - c \cdot [\nabla^2 f(x)]^{-1} \nabla f(x)",), "newton"),
    Standard("a moving average", (r"u = b v + (1 - b) w c",), "moving average|adam|rmsprop|leaky"),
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
    Standard("the eigenvalue equation", (r"A v = \lambda v",), "eigen", numbers="λ"),
    Standard(
        "the Bernoulli probability",
        (r"q^y (1 - q)^{1 - y}",),
        others=(r"q^y (q - 1)^{1 - y}", r"q^{-y} (1 - q)^{1 - y}", r"q^y (1 + q)^{1 - y}"),
    ),
    Standard(
        "the gamma density",
        (r"\frac{b^a}{\Gamma(a)} x^{a - 1} e^{-b x}", r"\frac{1}{\Gamma(a) b^a} x^{a - 1} e^{-x / b}"),
        others=(r"\frac{b^a}{\Gamma(a)} x^{-a - 1} e^{-b / x}",),
    ),
    Standard(
        "the beta density",
        (
            r"\frac{\Gamma(a + b)}{\Gamma(a) \Gamma(b)} x^{a - 1} (1 - x)^{b - 1}",
            r"\frac{1}{B(a, b)} x^{a - 1} (1 - x)^{b - 1}",
        ),
    ),
    Standard(
        "the beta function",
        (r"\frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}",),
        others=(r"\frac{\Gamma(a) \Gamma(b)}{\Gamma(a - b)}",),
    ),
    Standard("the binomial coefficient", (r"\binom{n}{k} = \frac{n!}{k! (n - k)!}",)),
    Standard("the binomial theorem", (r"(a + b)^n = \sum \binom{n}{k} a^k b^{n - k}",)),
    Standard(
        "the normal moment generating function",
        (r"\exp(m t + \frac{s^2 t^2}{2})",),
        "generating|mgf",
        "characteristic|-",
        others=(r"\exp(m t + \frac{v t^2}{2})", r"\exp(-m t + \frac{s^2 t^2}{2})"),
    ),
    Standard("the exponential distribution function", (r"F(x) = 1 - e^{-r x}",), "exponential"),
    Standard("the probability of a union", (r"P(a \cup b) = P(a) + P(b) - P(a, b)",)),
    Standard("the law of total probability", (r"P(a) = \sum P(a | b) P(b)",)),
    Standard("the law of total variance", (r"\mathrm{Var}(X) = E[\mathrm{Var}(X | Y)] + \mathrm{Var}(E[X | Y])",)),
    Standard("the tower rule", (r"E[E[X | Y]] = E[X]",)),
    Standard("the correlation", (r"\frac{\mathrm{Cov}(X, Y)}{\sqrt{\mathrm{Var}(X) \mathrm{Var}(Y)}}",), "correlation"),
    Standard(
        "the bias-variance decomposition",
        (r"z = \mathrm{Var}(X) + b^2",),
        "mse.*bias|bias.*mse|squared error.*bias",
        others=(r"z = \mathrm{Var}(X) + b",),
    ),
    Standard("the sum of squared deviations", (r"\sum (x - m)^2 = \sum x^2 - n m^2",)),
    Standard(
        "Hoeffding's inequality",
        (r"\exp(-\frac{2 c t^2}{(b - a)^2})", r"\exp(-\frac{2 c t^2}{\sum (b - a)^2})"),
        "hoeffding",
        "lemma|azuma",
    ),
    Standard("Hoeffding's lemma", (r"\exp(\frac{t^2 (b - a)^2}{8})",)),
    Standard("Jensen's inequality", (r"f(E[X]) \le E[f(X)]",), "convex", "concave|log"),
    Standard("the union bound", (r"P(\bigcup_i a) \le \sum P(a)",)),
    Standard(
        "the mutual information",
        (
            r"I(X, Y) = H(X) - H(X | Y)",
            r"I(X, Y) = H(X) + H(Y) - H(X, Y)",
            r"H(X, Y) = H(X) + H(Y | X)",
            r"I(X, Y) = H(Y) - H(Y | X)",
            r"H(X, Y) = H(Y) + H(X | Y)",
        ),
        "entropy|information",
    ),
    Standard(
        "the derivative of the logistic function",
        (r"z = f(x) (1 - f(x))",),
        "sigmoid|logistic",
        others=(r"z = -f(x) (1 - f(x))",),
    ),
    Standard("the log odds", (r"\log \frac{q}{1 - q}",), "logit|odds", others=(r"\log \frac{1 - q}{q}",)),
    Standard("the logistic loss", (r"\log(1 + \exp(-y f(x)))",), "logistic|bernoulli|log.?loss"),
    Standard(
        "the inequality of convexity",
        (
            r"f(t x + (1 - t) y) \le t f(x) + (1 - t) f(y)",
            r"f(t x + (1 - t) y) \ge t f(x) + (1 - t) f(y)",
            r"f(t x + (1 - t) y) = t f(x) + (1 - t) f(y)",
        ),
    ),
    Standard(
        "the inequality of a convex function",
        (r"f(t x + (1 - t) y) \le t f(x) + (1 - t) f(y)",),
        "convex",
        "concave|not|contra",
    ),
    Standard(
        "the Lipschitz condition",
        (
            r"\|f(x) - f(y)\| \le L \|x - y\|",
            r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|",
            r"\|f(x) - f(y)\|^2 \le L \|x - y\|^2",
            r"\|\nabla f(x) - \nabla f(y)\|^2 \le L \|x - y\|^2",
        ),
        "lipschitz|smooth",
        "not |strongly|older|bi-?lip",
    ),
    Standard(
        "the Bregman divergence",
        (r"f(x) - f(y) - \nabla f(y)^\top (x - y)",),
        "bregman",
        others=(r"f(x) - f(y) + \nabla f(y)^\top (y - x)",),
    ),
    Standard(
        "the first-order expansion",
        (r"f(x) + \nabla f(x)^\top (y - x)",),
        "taylor|linear",
        others=(
            r"f(x) - \nabla f(x)^\top (x - y)",
            r"f(x) + \nabla f(u)^\top (y - x)",
            r"-f(x) + \nabla f(x)^\top (y - x)",
        ),
    ),
    Standard("the convex conjugate", (r"f(y) = \sup_x (y^\top x - g(x))",), "conjugate|fenchel|legendre"),
    Standard(
        "the expansion of a squared distance",
        (r"\|a - b\|^2 = \|a\|^2 - 2 a^\top b + \|b\|^2", r"\|a + b\|^2 = \|a\|^2 + 2 a^\top b + \|b\|^2"),
    ),
    Standard(
        "the difference quotient",
        (r"\frac{f(x + h) - f(x)}{h}", r"\frac{f(x + h) - f(x - h)}{2 h}", r"\frac{f(x) - f(x - h)}{h}"),
        "derivative|difference",
        others=(r"\frac{f(x - h) - f(x)}{h}", r"\frac{f(x + h) + f(x - h)}{2 h}"),
    ),
    Standard("the temporal-difference update", (r"u = q + a (r + g v - q)",), r"temporal|q.learning|sarsa|\btd"),
    Standard(
        "the Sherman-Morrison formula",
        (r"(A + u v^\top)^{-1} = A^{-1} - \frac{A^{-1} u v^\top A^{-1}}{1 + v^\top A^{-1} u}",),
    ),
    Standard("the exponential series", (r"e^x = \sum \frac{x^k}{k!}",)),
    Standard(
        "the change of loss in the definition of stability",
        (r"f(v, x) - f(w, x)",),
        r"(on.average|replace.one|leave.one.out|uniform(ly)?)[^.]{0,30}stab",
    ),
    Standard(
        "the Rademacher complexity",
        (r"E[\sup_f c \sum s f(x)]", r"E[\sup_f \sum s f(x)]"),
        "rademacher",
        others=(r"E[\sup_f -c \sum s f(x)]", r"E[\sup_f c \sum s g(x)]", r"E[\sup_f \sum s g(x)]"),
    ),
    Standard(
        "the sub-Gaussian bound",
        (r"E[\exp(t X)] \le \exp(c t^2)",),
        "sub.?gaussian|hoeffding",
    ),
    Standard(
        "a Gaussian tail bound",
        (r"P(X \ge t) \le c \exp(-c t^2)",),
        "sub.?gaussian|hoeffding|mcdiarmid|azuma|bounded.difference",
        "sub.?exponential|bernstein",
        (r"P(X \ge t) \le c \exp(-c t)", r"P(X \le -t) \le c \exp(-c t^2)"),
    ),
    Standard(
        "the regret",
        (r"z = \sum a - \min_x \sum b", r"z = \max_x \sum b - \sum a"),
        "regret",
    ),
    Standard(
        "the proximal map",
        (r"\arg\min_x (c f(x) + c \|x - y\|^2)",),
        "prox",
        others=(r"\arg\min_x (c f(y) + c \|x - y\|^2)",),
    ),
    Standard(
        "the co-coercivity of the gradient",
        (
            r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) + c \|\nabla f(x) - \nabla f(y)\|^2",
            r"(\nabla f(x) - \nabla f(y))^\top (x - y) \ge c \|\nabla f(x) - \nabla f(y)\|^2",
        ),
        "smooth|coerciv|lipschitz",
        "strongly",
    ),
    Standard(
        "the Bellman equation",
        (
            r"R(s, a) + \gamma \sum c V(t)",
            r"R(s, a) + \gamma E[V(t)]",
            r"r + \gamma V(t) - V(s)",
            r"r + \gamma Q(t, b) - Q(s, a)",
            r"r + \gamma \max_b Q(t, b) - Q(s, a)",
        ),
        r"bellman|value.function|optimal|temporal|\btd\b|advantage|q.learning|sarsa",
        r"undiscounted|gamma ?= ?1|average|horizon|cost",
        (r"-r + \gamma V(t) - V(s)", r"r + V(s) - \gamma V(t)", r"R(s, a) + \gamma \sum -c V(t)"),
    ),
    Standard("the Fisher information", (r"z = -E[\nabla^2 \log f]",), "fisher"),
    Standard(
        "the entropy or cross-entropy",
        (r"z = -\sum a \log P(x)", r"z = -\sum a \log f(x)"),
        r"entropy[^.]*$",
        r"likelihood|negative|neg.?entropy|relative|-\s*(\\math[a-z]+\{)?h",
    ),
    Standard(
        "the sample correlation",
        (r"\frac{\sum a b}{\sqrt{\sum a^2} \sqrt{\sum b^2}}",),
        "correlation|cosine|rho",
    ),
    Standard(
        "the sample variance",
        (r"z = \frac{1}{n - 1} \sum (x - m)^2",),
        "variance",
        others=(r"z = \frac{1}{n + 1} \sum (x - m)^2",),
    ),
    Standard(
        "the adversarial objective",
        (r"E[\log D(x)] + E[\log(1 - D(y))]", r"-E[\log D(x)] - E[\log(1 - D(y))]"),
        r"adversarial|discriminator|\bgans?\b",
    ),
)
