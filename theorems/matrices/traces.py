"""The trace as a measure of a matrix's size."""
from lemmacheck import (
    Integer, Lambda, Matrix, PositiveSemidefinite, Real, Sum, Theorem, Vector, axioms, between, by, calc, dimension,
    eigenvalue, have, identity, inner, norm, spectral_norm, trace,
)

from ..inequalities.means import term_at_most_sum
from . import (
    rayleigh_bounds, semidefinite_eigenvalues, trace_at_most_greatest_eigenvalue, trace_is_sum_of_eigenvalues,
    trace_of_semidefinite_product,
)
from .products import from_parabola

A, B, x, j, d = Matrix("A"), Matrix("B"), Vector("x"), Integer("j"), dimension("d")
greatest = eigenvalue(A, d)
one_term = by(term_at_most_sum, a=Lambda(j, eigenvalue(A, j)), i=d, k=1, n=d)

greatest_eigenvalue_at_most_trace = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=greatest <= trace(A),
    proof=[
        signs := have(eigenvalue(A, j) >= 0, by(semidefinite_eigenvalues), where=between(1, j, d)),
        calc(greatest,
            ("≤", Sum(j, 1, d, eigenvalue(A, j)),  by(signs) + one_term),
            ("=", trace(A),                        by(trace_is_sum_of_eigenvalues)),
        ),
    ],
    automatic=True,
    tight_for="A of rank one",
    intuition="""The trace is the sum of the eigenvalues. None is negative, so each is at most the sum.""",
)

trace_of_product_at_most = Theorem(
    given=[PositiveSemidefinite(A), PositiveSemidefinite(B)],
    claim=trace(A*B) <= trace(A)*trace(B),
    proof=calc(trace(A*B),
        ("≤", greatest*trace(B),   by(trace_at_most_greatest_eigenvalue)),
        ("≤", trace(A)*trace(B),   by(greatest_eigenvalue_at_most_trace)
                                   + by(trace_of_semidefinite_product, A=B, B=identity())),
    ),
    automatic=True,
    tight_for="A = B of rank one",
    intuition="""A stretches no direction by more than its greatest eigenvalue. That is at most its trace.""",
)

quadratic_form_at_most_trace = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=inner(x, A*x) <= trace(A)*norm(x)**2,
    proof=calc(inner(x, A*x),
        ("≤", greatest*norm(x)**2,  by(rayleigh_bounds)),
        ("≤", trace(A)*norm(x)**2,  by(greatest_eigenvalue_at_most_trace)),
    ),
    automatic=True,
    tight_for="A = xxᵀ",
    intuition="""The form is at most the greatest eigenvalue, which is at most the trace. The bound is crude, but the
        trace is far easier to compute.""",
)

X, Y, t = Matrix("X", "n", "d"), Matrix("Y", "n", "d"), Real("t")
square, last_square = (by(trace_of_semidefinite_product, A=Z.T*Z, B=identity()) for Z in (X - t*Y, Y))

cauchy_schwarz_for_traces = Theorem(
    claim=trace(X.T*Y)**2 <= trace(X.T*X)*trace(Y.T*Y),
    proof=from_parabola(trace(X.T*X), trace(Y.T*Y), trace(X.T*Y), square + last_square),
    automatic=True,
    tight_for="Y a multiple of X",
    intuition="""tr(XᵀY) is the inner product of the two matrices, read as long vectors. So Cauchy–Schwarz holds for it,
        with the Frobenius norm.""",
)

Z = Matrix("Z", "d", "k")
room = spectral_norm(X)**2*identity() - X.T*X

frobenius_norm_of_product = Theorem(
    claim=trace((X*Z).T*(X*Z)) <= spectral_norm(X)**2*trace(Z.T*Z),
    proof=[
        stretched := have(norm(X*x) <= spectral_norm(X)*norm(x),  by(axioms.operator_norm(X))),
        squared := have(norm(X*x)**2 <= spectral_norm(X)**2*norm(x)**2,  by(stretched)),
        spare := have(PositiveSemidefinite(room),  by(squared)),
        have(trace(room*(Z*Z.T)) >= 0,  by(spare) + by(trace_of_semidefinite_product, A=room, B=Z*Z.T)),
    ],
    automatic=True,
    tight_for="X = I",
    intuition="""X stretches each column of Z by at most its spectral norm. The squared Frobenius norm adds up the
        squared lengths of the columns.""",
)
