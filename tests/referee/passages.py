"""Short passages whose last relation is the step under test. «right¦wrong» gives a sound and a false version."""

import re

_CHOICE = re.compile(r"«(.*?)¦(.*?)»", re.S)

CAUGHT = {
    "opaque algebra": r"""
        \begin{align} \Phi(q) &= \mathrm{KL}(q \| r) + 2 (\mathrm{TV}(q, r) - \mathrm{KL}(q \| r)) \\
        &= 2 \mathrm{TV}(q, r) «-¦+» \mathrm{KL}(q \| r) \end{align}""",
    "under a mean": r"""
        \begin{align} R &= \mathbb{E}[\|u - \eta g\|^2] \\
        &= \mathbb{E}[\|u\|^2 - «2¦» \eta \langle u, g \rangle + \eta^2 \|g\|^2] \end{align}""",
    "telescoping": r"""
        \begin{align} S &= \sum_{k=1}^K (\Psi(z_k) - \Psi(z_{k+1})) \\ &= \Psi(z_1) - \Psi(z_{«K+1¦K»}) \end{align}""",
    "a derivative of the function above": r"""
        Consider $h(u) = u^3 e^{2u}$. Its derivative is \[ h'(u) = (3u^2 + «2¦»u^3) e^{2u}. \]""",
    "a gradient with matrices": r"""
        Let $J(v) = \frac{1}{2} \|Bv - c\|^2 + \frac{\rho}{2} \|v\|^2$. Then
        \[ \nabla J(v) = B^\top (Bv «-¦+» c) + \rho v. \]""",
    "a partial derivative": r"""
        Put $g(p, q) = p^2 q + 3 q^2$. Then \[ \frac{\partial g}{\partial q} = p^2 + «6¦3» q. \]""",
    "a gradient in coordinates": r"""
        Suppose that $h(u_1, u_2) = 4 u_1^3 - u_1 u_2$. Then
        \[ \nabla h(u_1, u_2) = \begin{pmatrix} 12 u_1«^2¦» - u_2 \\ -u_1 \end{pmatrix}. \]""",
    "a gradient that is laid out as a row": r"""
        Let $J(v) = \frac{1}{2} \sum_{m=1}^M (t_m - v^\top a_m)^2$. Then
        \[ \nabla J(v) = «-¦»\sum_{m=1}^M (t_m - v^\top a_m) a_m^\top. \]""",
    "a quotient of decimals": r"So \[ \frac{0.0125}{0.0625} = «0.2¦0.6». \]",
    "worked numbers": r"The total is \[ 7 \cdot 3 + 7 \cdot 5 = «56¦54». \]",
    "rounded numbers": r"The ratio is \[ \frac{2}{7} + \frac{1}{3} = «0.619¦0.629». \]",
    "a product of arrays": r"""
        \[ \begin{bmatrix} 1 & 2 \\ 0 & 3 \end{bmatrix} \begin{bmatrix} 4 \\ 1 \end{bmatrix}
        = \begin{bmatrix} «6¦5» \\ 3 \end{bmatrix} \]""",
    "an update that is unfolded": r"""
        The method sets $z_{k+1} = z_k - \tau d_k$. Hence \begin{align}
        \|z_{k+1} - z^*\|^2 &= \|z_k - z^*\|^2 «-¦+» 2 \tau \langle d_k, z_k - z^* \rangle + \tau^2 \|d_k\|^2
        \end{align}""",
    "a sum of updates": r"""
        The rule is $c_{k+1} = c_k - \tau r_k$. Therefore
        \[ \frac{1}{K} \sum_{k=1}^K r_k = \frac{«c_1 - c_{K+1}¦c_{K+1} - c_1»}{K \tau}. \]""",
    "a transposed product": r"""
        For matrices $P$ and $Q$, \begin{align} M &= (P Q)^\top P Q + P^\top \\
        &= «Q^\top P^\top¦P^\top Q^\top» P Q + P^\top \end{align}""",
    "a claimed solution": r"""
        Setting the gradient to zero gives $B^\top (B v - c) + \rho v = 0$. Hence
        \[ v = (B^\top B «+¦-» \rho I)^{-1} B^\top c. \]""",
    "a maximum likelihood estimate": r"""
        We have \[ \frac{\partial \ell}{\partial \nu} = \frac{h}{\nu} - \frac{m - h}{1 - \nu}. \]
        Setting this to zero, we get \[ \hat\nu = \frac{h}{«m¦2m»}. \]""",
    "a minimizer in closed form": r"""
        \begin{align} \hat v &= \arg\min_v \|Bv - c\|^2 + \rho \|v\|^2 \\ &= (B^\top B + «¦2»\rho I)^{-1} B^\top c
        \end{align}""",
    "the fundamental theorem": r"""
        Integrating, \begin{align} D &= G(0) + \int_0^\tau \frac{d}{ds} \log H(s) \, ds \\
        &= G(0) + \log H(\tau) «-¦+» \log H(0) \end{align}""",
    "entries of a vector": r"""
        For vectors $a, b \in \mathbb{R}^m$, \begin{align} Q &= \|a - b\|^2 \\
        &= \sum_{j=1}^m (a_j^2 - «2¦» a_j b_j + b_j^2) \end{align}""",
    "rows of a matrix": r"""
        With the design matrix $X$, \begin{align} Q(w) &= \frac{1}{2} \|Xw - y\|^2 \\
        &= \frac{1}{2} \sum_{i=1}^n (x_i^\top w «-¦+» y_i)^2 \end{align}""",
    "a geometric series": r"""
        \begin{align} V &= \sum_{k=0}^\infty c \gamma^k \\ &= \frac{c}{1 «-¦+» \gamma} \end{align}""",
    "a normal density": r"""
        \begin{align} \ell &= \log \mathcal{N}(u; m, \sigma^2) \\
        &= -\frac{1}{2} \log(2 \pi \sigma^2) - \frac{(u - m)^2}{«2¦» \sigma^2} \end{align}""",
    "the logistic function": r"Note that \[ \sigma'(u) = \sigma(u) (1 «-¦+» \sigma(u)). \]",
    "a factor that is lost": r"""
        \begin{align} G &= \mathbb{E}[\nabla_v (v^\top a - b)^2] \\
        &= \mathbb{E}[2 a a^\top« v¦» - 2 b a] \end{align}""",
    "the triangle inequality": r"""
        So \begin{align} \mathrm{gap} &= \|P u + Q v\| \\ &«\le¦\ge» \|P u\| + \|Q v\| \end{align}""",
    "smoothness": r"""
        Suppose that $h$ is $M$-smooth, which we check in the appendix. Therefore
        \[ h(u - \tau \nabla h(u)) + \mathrm{pen}(u) \le h(u) - \tau \|\nabla h(u)\|^2
        + \frac{M \tau^2}{«2¦4»} \|\nabla h(u)\|^2 + \mathrm{pen}(u). \]""",
    "a step size that is put in": r"""
        We showed \[ \mathrm{Regret} \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}. \]
        Choosing $\eta = \frac{D}{G \sqrt{T}}$ gives \[ \mathrm{Regret} \le «¦\frac{1}{2}» D G \sqrt{T}. \]""",
    "Bayes' rule": r"""
        \begin{align} \log p(u \mid v) &= \log \frac{p(v \mid u) p(u)}{p(v)} \\
        &= \log p(v \mid u) + \log p(u) «-¦+» \log p(v) \end{align}""",
    "a variance": r"""
        \begin{align} s &= \mathrm{Var}(3 U + 1) \\ &= «9¦3» \mathrm{Var}(U) + 0 \end{align}""",
    "a definite integral": r"Then \[ \int_0^c u^2 (c - u) \, du = \frac{c^4}{«12¦6»}. \]",
    "an integral to infinity": r"""
        For a rate $\nu > 0$, \[ \int_0^\infty u \, \nu e^{-\nu u} \, du = \frac{1}{\nu«¦^2»}. \]""",
    "a Gaussian integral": r"Then \[ \int_{-\infty}^\infty e^{-u^2/2} \, du = \sqrt{«2¦» \pi}. \]",
    "a limit": r"Then \[ \lim_{m \to \infty} \frac{3 m + 1}{2 m + 5} = \frac{«3¦1»}{2}. \]",
    "a run of dots": r"Then \[ 1 + 2 + \dots + m = \frac{m (m «+¦-» 1)}{2}. \]",
    "a geometric run of dots": r"Then \[ 1 + q + q^2 + \dots + q^{m} = \frac{1 - q^{«m+1¦m»}}{1 - q}. \]",
    "a mean by its density": r"Let $U$ have density $f$. Then \[ \mathbb{E}[U^2] = \int u«^2¦» f(u) \, du. \]",
    "a Taylor polynomial": r"For small $h$, \[ g(u + h) \approx g(u) + g'(u) h + \frac{1}{«2¦3»} g''(u) h^2. \]",
    "a series with a factor": r"Then \[ \sum_{k=0}^\infty k \gamma^k = \frac{\gamma}{(1 - \gamma)«^2¦»}. \]",
    "a logarithm that is lost": r"""
        \begin{align} \ell &= \log \prod_{i=1}^n \mass{u_i} \\ &= \sum_{i=1}^n «\log¦» \mass{u_i} \end{align}""",
    "a sum that is lost": r"""
        \begin{align} \ell &= \log \prod_{i=1}^n e^{-\nu u_i} \\ &= -\nu «\sum_{i=1}^n¦» u_i \end{align}""",
    "undeclared matrices, transposed": r"Then \[ (C D)^\top = «D^\top C^\top¦C^\top D^\top». \]",
    "a step after words that explain nothing": r"""
        Completing the square, we get \[ \int_{\mathbb{R}} e^{b u - u^2} du
        = e^{b^2 / «4¦2»} \int_{\mathbb{R}} e^{-(u - b/2)^2} du. \]""",
    "a sign beside letters that cancel": r"""
        \begin{align} x &= \log \Big( \frac{1}{b} e^{-\eta c_j} \Big) \\ &= -\eta c_j «-¦+» \log b \end{align}""",
    "primes for transposes": r"""
        \begin{align} \hat\beta &= (X'X)^{-1} X' (X \beta + e) \\ &= \beta «+¦-» (X'X)^{-1} X' e \end{align}""",
    "a property that functions need not have": r"""
        A smooth function need not be convex. We say that a function is $M$-smooth when its gradient is
        $M$-Lipschitz; it need not be convex. \begin{lemma} Let $c > 0$ and let $g : \mathbb{R}^m \to \mathbb{R}$
        be $c$-smooth. Then $2g$ is $«2¦»c$-smooth. \end{lemma}""",
    "losses that are numbers": r"""
        \begin{lemma} Let $c_1, \dots, c_m$ be real numbers (the losses). Then $c_1^2 \ge «0¦c_1»$.\end{lemma}""",
    "a constant that is named before its inequality": r"""
        We assume that for some $a>0$, \[ g(u) \ge 2 a \qquad \text{for all } u \in \mathbb{R}. \] \begin{lemma}
        We have $g(1) \ge «¦3» a$. \end{lemma}""",
    "an estimator": r"""
        \begin{lemma} Let $U$ be a real random variable, used as an estimator of $c \in \mathbb{R}$. Then
        $\mathbb{E}[(U - c)^2] = \mathrm{Var}(U) + (\mathbb{E}[U] - c)«^2¦»$. \end{lemma}""",
    "a minimum value after a range": r"""
        \begin{lemma} Let $g : \mathbb{R}^m \to \mathbb{R}$ be $c$-smooth with $c > 0$ and minimum value $g^*$.
        Then $\|\nabla g(u)\|^2 \le «2¦» c (g(u) - g^*)$ for all $u$. \end{lemma}""",
    "a variance before a bracket": r"""
        \begin{align} V &= \sigma^2 (X^\top X)^{-1} X^\top X (X^\top X)^{-1} \\
        &= \sigma^«2¦4» (X^\top X)^{-1} \end{align}""",
    "a primed index without limits": r"""
        Put $\mathbf{v} = \sum_{m=1}^M c_m \mathbf{u}_m$. Then \begin{align} Q &= 1 - \mathbf{v}^\top \mathbf{v} \\
        &= 1 «-¦+» \Big(\sum_m c_m \mathbf{u}_m\Big)^\top \Big(\sum_{m'} c_{m'} \mathbf{u}_{m'}\Big) \end{align}""",
}
"""The false version gets a finding."""

NOT_PASSED = {
    "what a brace says": r"Then \[ \Psi(u) + \underbrace{\mass{u} - \mass{v}}_{=: d} = \Psi(u) «+¦-» d. \]",
    "a density under a logarithm": r"""
        The model is $p(u \mid \nu) = \nu e^{-\nu u}$. So \[ \log p(u \mid \nu) = \log \nu «-¦+» \nu u. \]""",
    "a likelihood and its logarithm": r"""
        Then \[ \arg\max_\nu \prod_{i=1}^n \mass{u_i, \nu}
        = \arg«\max¦\min»_\nu \sum_{i=1}^n \log \mass{u_i, \nu}. \]""",
    "a cited line": r"""
        \begin{equation} \label{eq:a} \Omega(u) \le 2 \Xi(u) \end{equation}
        \section{Later} By \eqref{eq:a}, \[ \Omega(u) + \Xi(u) \le «3¦2» \Xi(u). \]""",
    "convexity": r"""
        Let $h$ be convex, as is usual in this literature. Then
        \[ h\Big(\frac{1}{K} \sum_{k=1}^K z_k\Big) + \mathrm{err}
        \le \frac{1}{K«¦^2»} \sum_{k=1}^K h(z_k) + \mathrm{err}. \]""",
    "two points": r"""
        By convexity, \[ g(\lambda u + (1 - \lambda) v) + \mathrm{err} \le
        «\lambda g(u) + (1 - \lambda) g(v)¦\lambda g(v) + (1 - \lambda) g(u)» + \mathrm{err}. \]""",
    "suprema of a sum": r"""
        Then \[ \mathbb{E} \sup_{h \in H} (A(h) + B(h)) «\le¦\ge»
        \mathbb{E} \sup_{h \in H} A(h) + \mathbb{E} \sup_{h \in H} B(h). \]""",
    "a supremum of means": r"""
        Then \[ \sup_{h \in H} \mathbb{E}_Z [A(h, Z)] «\le¦\ge» \mathbb{E}_Z [\sup_{h \in H} A(h, Z)]. \]""",
    "a supremum over a ball": r"Then \[ \sup_{\|w\|_1 \le r} \langle w, s \rangle = r \|s\|_{«\infty¦1»}. \]",
    "a minimizer": r"""
        Let $\hat h = \arg\min_{h \in H} R(h)$. Then \[ Q(\hat h) - R(g) \le Q(\hat h) - «¦2» R(\hat h). \]""",
    "Markov's inequality": r"Then \[ \Pr[S \ge u] \le e^{«-¦-2»\lambda u} \mathbb{E}[e^{\lambda S}]. \]",
    "the union bound": r"Then \[ \Pr\Big[\bigcup_{j=1}^m E_j\Big] \le «¦\frac{1}{2}» \sum_{j=1}^m \Pr[E_j]. \]",
    "a complement": r"Then \[ \Pr[S < u] = 1 - \Pr[S «\ge¦>» u]. \]",
    "independence": r"""
        The $U_i$ are independent. So \[ \mathbb{E} \exp\Big(\lambda \sum_{i=1}^n U_i\Big)
        = «\prod¦\sum»_{i=1}^n \mathbb{E} \exp(\lambda U_i). \]""",
    "the variance of a sum": r"""
        The $U_i$ are independent. So \[ \mathrm{Var}\Big(\sum_{i=1}^n c_i U_i\Big)
        = \sum_{i=1}^n c_i«^2¦» \mathrm{Var}(U_i). \]""",
    "a normal law": r"""
        Let $g \sim \mathcal{N}(0, I)$. Then \[ \mathbb{E} \langle g, v \rangle^2 = «¦2» \|v\|^2. \]""",
    "probabilities add up": r"Then \[ \sum_{j=1}^m p_j (a_j + c) = \sum_{j=1}^m p_j a_j + «¦m» c. \]",
    "a sample mean": r"Then \[ \sum_{i=1}^n (u_i - \bar u)^2 = \sum_{i=1}^n u_i^2 - «n¦» \bar u^2. \]",
    "Cauchy-Schwarz for sums": r"""
        Then \[ \sum_{j=1}^m A(j) B(j) \le «\sqrt¦»{\sum_{j=1}^m A(j)^2 \sum_{j=1}^m B(j)^2}. \]""",
    "Hölder's inequality": r"Then \[ \langle \Psi(u), v \rangle \le \|\Psi(u)\|_\infty \|v\|_{«1¦\infty»}. \]",
    "a root of a matrix": r"""
        For the degree matrix $D$ and a matrix $A$, we have
        \[ D^{-1/2} (D - A) D^{-1/2} = I - D^{-1/2} A D^{«-¦»1/2}. \]""",
    "a term that is left out": r"Then \[ \sum_{j=1}^m a_j - \sum_{j=1, j \neq k}^m a_j = a_{«k¦m»}. \]",
    "a range that is split": r"Then \[ \int_a^c F(u) du = \int_a^b F(u) du + \int_{«b¦a»}^c F(u) du. \]",
    "a line through two points": r"""
        Then \[ \int_0^1 \nabla h(u + s (v - u))^\top (v - u) \, ds = h(v) «-¦+» h(u). \]""",
    "the exponential series": r"Then \[ \sum_{k=0}^\infty \frac{\nu^k}{k!} e^{-\nu} z^k = e^{\nu (z «-¦+» 1)}. \]",
    "the binomial theorem": r"Then \[ \sum_{k=0}^m \binom{m}{k} a^k b^{m-k} = (a + b)^{«m¦m+1»}. \]",
    "the gamma function": r"Then \[ \frac{\Gamma(a + 2)}{\Gamma(a)} = a (a «+¦-» 1). \]",
    "an inverse that is turned": r"""
        Write $S = U D U^\top$, where the matrix $U$ is orthogonal. Then
        \[ (S + \rho I)^{-1} = «U (D + \rho I)^{-1} U^\top¦U^\top (D + \rho I)^{-1} U». \]""",
    "arguments that are left out": r"""
        Let $q(v) = g(v) h(v)$. Then \[ 2 q + c = «2¦3» g h + c. \]""",
    "an integral with a pole inside": r"Then \[ \int_{«1¦-1»}^2 \frac{1}{u^2} \, du = «\frac{1}{2}¦-\frac{3}{2}». \]",
    "an integral that diverges": r"Then \[ \int_1^\infty u^{«-2¦2»} \, du = «1¦-\frac{1}{3}». \]",
    "a pole away from zero": r"Then \[ \int_{«2¦0»}^3 \frac{1}{(u - 1)^2} \, du = «\frac{1}{2}¦-\frac{3}{2}». \]",
    "a limit that is infinite": r"Then \[ \lim_{m \to \infty} e^{«-¦»m} = 0. \]",
    "a Greek vector in a norm": r"Then \[ \|\alpha\|_«2¦1» \le \|\alpha\|_«1¦2». \]",
    "the norm of a square": r"Then \[ \|E^2\| «\le¦=» \|E\|^2. \]",
    "capitals after a transpose": r"Then \[ \Gamma^\top \Omega = «(\Omega^\top \Gamma)^\top¦\Omega \Gamma^\top». \]",
    "capitals in a trace": r"Then \[ \mathrm{tr}(C D E) = \mathrm{tr}(«D E C¦D C E»). \]",
    "the trace of a product": r"Then \[ \mathrm{tr}(C D) = «\mathrm{tr}(D C)¦\mathrm{tr}(C) \mathrm{tr}(D)». \]",
    "an operator without brackets": r"""
        Let $T$ be the Bellman operator, and $T v^* = v^*$. Then
        \[ \|T v - v^*\|_\infty = \|T v - «¦2»T v^*\|_\infty. \]""",
    "a linear map": r"Let $T$ be a linear map. Then \[ T (u + v) - T v = T «u¦v». \]",
    "a general norm": r"Let $\|\cdot\|$ be any norm. Then \[ \langle g, u \rangle \le \|g\|«_*¦» \|u\|. \]",
}
"""The false version may be left unchecked."""


def version(passage, is_sound):
    return _CHOICE.sub(lambda found: found[1 if is_sound else 2], passage).strip() + "\n"
