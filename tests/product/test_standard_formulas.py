"""Each standard formula, as a lecturer might type it, with a slip and without."""

import re

import pytest
from lemmacheck.notes import read_text
from lemmacheck.notes.lint.library import LIBRARY

# «wrong¦right»
CASES = {
    "the normal density": r"$g(t) = \frac{1}{\sqrt{2\pi\tau^2}} e^{«¦-»(t - \nu)^2 / (2\tau^2)}$",
    "the standard normal density": r"The Gaussian has $g(t) = (2\pi)^{-1/2} \exp(-t^2«¦ / 2»)$",
    "the multivariate normal density": r"$g(u) = \frac{1}{(2\pi)^{d/2} |C|^{1/2}}"
    r"\exp\left(-\frac12 (u - \nu)^T C«¦^{-1}» (u - \nu)\right)$",
    "the binomial probability": r"$g(j) = {m \choose j} p^j (1-p)^{m «+¦-» j}$",
    "the Poisson probability": r"$g(j) = e^{-«j¦\mu»} \frac{\mu^j}{j!}$",
    "the exponential density": r"The exponential distribution has $g(t) = \mu e^{«¦-»\mu t}$",
    "the gamma function": r"$\Gamma(s) = \int_0^\infty t^{s-1} e^{-«s¦t»} \, dt$",
    "Bayes' rule": r"$p(w \mid D) = \frac{p(D \mid w) \, p(«D¦w»)}{p(D)}$",
    "conditional probability": r"$\Pr(U \cap V) = \Pr(U \mid V) \Pr(«U¦V»)$",
    "the variance": r"$\mathrm{Var}[Z] = \mathbb{E}[Z^2] «+¦-» (\mathbb{E}[Z])^2$",
    "the covariance": r"$\mathrm{Cov}(U, V) = E(UV) - E(U) E(«U¦V»)$",
    "Markov's inequality": r"By Markov, $P(Z > t) «\ge¦\le» E[Z] / t$",
    "Chebyshev's inequality": r"By Chebyshev, $P(|Z - \nu| \ge t) \le \mathrm{Var}(Z) / t«¦^2»$",
    "the binary cross-entropy": r"$J = -\sum_i [t_i \ln o_i «-¦+» (1 - t_i) \ln(1 - o_i)]$",
    "the entropy or cross-entropy": r"The entropy is $S = «¦-»\sum_j r_j \log_2 r_j$",
    "the Kullback-Leibler divergence": r"The KL is $D = «-¦»\sum_j r_j \log (r_j / s_j)$",
    "the logistic function": r"The sigmoid is $\sigma(t) = 1 / (1 + \exp(«¦-»t))$",
    "the hyperbolic tangent": r"$\tanh(t) = \frac{e^t - e^{-t}}{e^t «-¦+» e^{-t}}$",
    "the hinge loss": r"The hinge loss is $J = \max\{0, 1 «+¦-» t \, g(u)\}$",
    "the soft-margin constraint": r"The margin must obey $t_j (v^\top u_j + v_0) \ge 1 «+¦-» \xi_j$",
    "gradient descent": r"Gradient descent takes $v_{k+1} = v_k «+¦-» \gamma \nabla J(v_k)$",
    "Newton's method": r"Newton's method takes $t_{k+1} = t_k «+¦-» h(t_k) / h'(t_k)$",
    "a moving average": r"Adam keeps $r_k = \beta_2 r_{k-1} + (1 - \beta_«1¦2») g_k^2$",
    "the Taylor series": r"$g(t) = \sum_{j=0}^\infty \frac{f^{(j)}(«t¦s»)}{j!} (t - s)^j$",
    "the quadratic bound": r"$J(v) \le J(u) + \langle \nabla J(u), «u - v¦v - u» \rangle + \frac{M}{2} \|u - v\|^2$",
    "the tangent bound of a convex function": r"Call it convex if $h(v) «\le¦\ge» h(u) + \nabla h(u)^T (v - u)$",
    "the triangle inequality": r"The triangle inequality is $\|u\| + \|v\| «\le¦\ge» \|u + v\|$",
    "the Cauchy-Schwarz inequality": r"By Cauchy, $|\langle u, v \rangle| \le \|u\| \, \|v\|«^2¦»$",
    "the eigenvalue equation": r"Take $M$, $u$ and $\mu$. An eigenvector has $M u = \mu «w¦u»$",
    "the Bernoulli probability": r"$g(t) = \mu^t (1 - \mu)^{«t - 1¦1 - t»} \cdot 1$",
    "the gamma density": r"$g(t) = \frac{\mu^r}{\Gamma(r)} t^{r «+¦-» 1} e^{-\mu t}$",
    "the beta density": r"$g(t) = \frac{1}{B(r, s)} t^{r - 1} (1 - t)^{«r¦s» - 1}$",
    "the beta function": r"$B(r, s) = \frac{\Gamma(r) \Gamma(«r¦s»)}{\Gamma(r + s)}$",
    "the binomial coefficient": r"$\binom{m}{j} = \frac{m!}{j! \, (m «+¦-» j)!}$",
    "the binomial theorem": r"$(u + v)^m = \sum_j \binom{m}{j} u^j v^{m «+¦-» j}$",
    "the normal moment generating function": r"The mgf is $\exp(\nu r + «¦\frac12» \tau^2 r^2)$",
    "the exponential distribution function": r"The exponential law has $G(t) = 1 - e^{«¦-»\mu t}$",
    "the probability of a union": r"$P(U \cup V) = P(U) + P(V) «+¦-» P(U \cap V)$",
    "the law of total probability": r"$p(u) = \sum_v p(u \mid v) \, p(«u¦v»)$",
    "the law of total variance": r"$\mathrm{Var}(U) = E[\mathrm{Var}(U \mid V)] «-¦+» \mathrm{Var}(E[U \mid V])$",
    "the tower rule": r"$\mathbb{E}[\mathbb{E}[U \mid V]] = \mathbb{E}[«V¦U»]$",
    "the correlation": r"The correlation is $\frac{\mathrm{Cov}(U, V)}{\sqrt{\mathrm{Var}(U) \mathrm{Var}(«U¦V»)}}$",
    "the bias-variance decomposition": r"With bias $b$, the MSE is $R(U) = \mathrm{Var}(U) «-¦+» b(U)^2$",
    "the sum of squared deviations": r"$\sum_k (u_k - \bar u)^2 = \sum_k u_k^2 - m \bar u«¦^2»$",
    "Hoeffding's inequality": r"By Hoeffding, $q \le \exp(«¦-»2 m r^2 / (u - v)^2)$",
    "Hoeffding's lemma": r"$q \le \exp(r^2 (u - v)«¦^2» / 8)$",
    "Jensen's inequality": r"For convex $g$ we have $g(\mathbb{E}[U]) «\ge¦\le» \mathbb{E}[g(U)]$",
    "the union bound": r"$P(\bigcup_k U_k) «\ge¦\le» \sum_k P(U_k)$",
    "the mutual information": r"The information is $I(U, V) = H(U) + H(V) «+¦-» H(U, V)$",
    "the derivative of the logistic function": r"The sigmoid has slope $s = \sigma(t) \cdot (1 «+¦-» \sigma(t))$",
    "the log odds": r"The logit is $t = \log \frac{\mu}{1 «+¦-» \mu}$",
    "the logistic loss": r"The logistic loss is $J = \log(1 + \exp(«¦-»t \, g(u)))$",
    "the inequality of convexity": r"$g(r u + (1 - r) v) \le r g(u) + (1 - r) g(«u¦v»)$",
    "the inequality of a convex function": r"A convex $g$ has $g(r u + (1 - r) v) «\ge¦\le» r g(u) + (1 - r) g(v)$",
    "the Lipschitz condition": r"A Lipschitz $g$ has $|g(u) - g(v)| \le M \|u «+¦-» v\|$",
    "the Bregman divergence": r"The Bregman gap is $D = g(u) - g(v) - \langle \nabla g(«u¦v»), u - v \rangle$",
    "the first-order expansion": r"By Taylor, $g(v) \approx g(u) + \nabla g(u)^\top (v «+¦-» u)$",
    "the convex conjugate": r"The conjugate is $g^*(v) = \sup_u (v^\top u «+¦-» g(u))$",
    "the expansion of a squared distance": r"$\|u - v\|^2 = \|u\|^2 - «¦2» u^\top v + \|v\|^2$",
    "the difference quotient": r"The derivative is near $s = \frac{g(u + r) «+¦-» g(u)}{r}$",
    "the temporal-difference update": r"In Q-learning, $Q_{k+1} = Q_k + \alpha (R + \gamma V «+¦-» Q_k)$",
    "the Sherman-Morrison formula": r"$(B + s t^\top)^{-1} = B^{-1} «+¦-» "
    r"\frac{B^{-1} s t^\top B^{-1}}{1 + t^\top B^{-1} s}$",
    "the exponential series": r"$e^{«-¦»u} = \sum_j \frac{u^j}{j!}$",
    "the change of loss in the definition of stability": r"Uniform stability bounds "
    r"$\ell(h_1, z) «+¦-» \ell(h_2, z)$",
    "the Rademacher complexity": r"The Rademacher average is "
    r"$R = \mathbb{E}[«\inf¦\sup»_g \frac{1}{m} \sum_j \epsilon_j g(u_j)]$",
    "the sub-Gaussian bound": r"A sub-Gaussian $U$ has $\mathbb{E}[e^{r U}] \le e^{\nu r«¦^2» / 2}$",
    "a Gaussian tail bound": r"By Hoeffding, $\Pr(U \ge r) \le 2 \exp(«¦-»2 m r^2)$",
    "the regret": r"The regret is $R = \sum_k g_k(u_k) - «\max¦\min»_v \sum_k g_k(v)$",
    "the proximal map": r"The prox is $p = \arg\min_u (r g(u) + \frac{1}{2} \|u «+¦-» v\|^2)$",
    "the co-coercivity of the gradient": r"A smooth $g$ has "
    r"$(\nabla g(u) - \nabla g(v))^\top (u - v) «\le¦\ge» \frac{1}{M} \|\nabla g(u) - \nabla g(v)\|^2$",
    "the Bellman equation": r"The temporal difference is $e = c + \gamma W(v) «+¦-» W(u)$",
    "the Fisher information": r"Fisher's matrix is $J = «¦-»\mathbb{E}[\nabla^2 \log q]$",
    "the sample correlation": r"The correlation is "
    r"$c = \frac{\sum_j u_j v_j}{\sqrt{\sum_j u_j^2} \sqrt{\sum_j v_j«¦^2»}}$",
    "the sample variance": r"The variance is $v = \frac{1}{m - 1} \sum_j (u_j «+¦-» c)^2$",
    "the adversarial objective": r"The discriminator gains "
    r"$J = \mathbb{E}[\log C(u)] + \mathbb{E}[\log(1 «+¦-» C(v))]$",
}


def messages(tex):
    notes = read_text(tex + ".")
    assert notes.faults == ()
    return [finding.message for finding in notes.findings]


@pytest.mark.parametrize("name", [standard.name for standard in LIBRARY])
def test_a_slip_is_named_and_the_right_form_is_not(name):
    wrong, right = (re.sub("«(.*)¦(.*)»", group, CASES[name]) for group in (r"\1", r"\2"))
    assert messages(right) == []
    (message,) = messages(wrong)
    assert f"from {name}," in message


@pytest.mark.parametrize(
    "tex",
    [
        r"Gradient ascent, unlike descent, takes $v_{k+1} = v_k + \gamma \nabla J(v_k)$",
        r"$J(v) \le J(u) + \nabla J(u) \cdot (v - u) + \frac{M}{2} \|v - u\|^2$",
        r"For an indicator, $\mathrm{Var}(Z) = E[Z] - E[Z]^2$",
        r"The weight is $\sigma(t) = 1 / (1 + \exp(t))$",
        r"The sigmoid has $\sigma(-t) = 1 / (1 + \exp(t))$",
        r"$g(t) = \sqrt{\frac{\beta}{2\pi}} \exp(-\frac{\beta}{2} (t - \nu)^2)$",
        r"$\mathrm{Var}(U - V) = \mathrm{Var}(U) + \mathrm{Var}(V) - 2 \mathrm{Cov}(U, V)$",
        r"$\mathrm{Var}(-2 U) = 4 \mathrm{Var}(U)$",
        r"The triangle inequality gives $\|u + u\| \le \|u\| + \|u\|$",
        r"Take $M$, $u$, $w$ and $\mu$. Eigenvectors of $M^T M$ have $M u = \mu w$",
    ],
)
def test_other_formulas_are_left_alone(tex):
    assert messages(tex) == []
