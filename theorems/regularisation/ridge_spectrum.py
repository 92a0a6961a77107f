"""Why the ridge matrix is invertible, seen through its eigenvalues: the penalty lifts each of them by λm."""
from lemmacheck import (
    Eq, PositiveDefinite, PositiveSemidefinite, Sum, Symmetric, Theorem, algebra, between, by, calc, dimension,
    eigenvalue, eigenvector, have, inner, inverse, norm, outer,
)

from ..matrices import semidefinite_eigenvalues
from ..matrices.eigenbases import eigenvalue_shift, shifted_inverse_in_eigenbasis, spectral_decomposition
from .notation import i, j, m, λ
from .ridge import A, M, ridge_matrix_lower_bound, v, x

d = dimension("d")
q, value, a_direction = eigenvector(A, j), eigenvalue(A, j), between(1, j, d)

gram_symmetric = Theorem(
    claim=Symmetric(A),
    proof=have(Eq(A.T, A), algebra.saying("each xᵢxᵢᵀ is its own transpose")),
    intuition="""An entry of A adds up the products of two coordinates over the sample. The order of the two does not
        matter.""",
)

gram_semidefinite = Theorem(
    claim=PositiveSemidefinite(A),
    proof=calc(inner(v, A*v),
        ("=", Sum(i, 1, m, inner(v, x[i])**2),  algebra),
        ("≥", 0,                                algebra.saying("a sum of squares")),
    ),
    tight_for="v orthogonal to every xᵢ",
    intuition="""The quadratic form adds up the squared predictions of v. It is 0 for any direction that the data never
        explore, and there is one whenever m < d.""",
)

gram_eigenvalues_nonnegative = Theorem(
    given=[a_direction],
    claim=value >= 0,
    proof=by(gram_semidefinite) + by(semidefinite_eigenvalues, A=A),
    tight_for="the least eigenvalue, when m < d",
    intuition="""An eigenvalue of A measures how far the data spread along its eigenvector. A spread can be 0, but not
        less.""",
)

gram_diagonalised = Theorem(
    claim=Eq(A, Sum(j, 1, d, value*outer(q, q))),
    proof=by(spectral_decomposition, A=A),
    intuition="""This is A = VᵀDV, with the eigenvectors as the rows of V. In that basis A only stretches each
        coordinate.""",
)

ridge_eigenvalue_shift = Theorem(
    given=[a_direction],
    claim=Eq(M*q, (value + λ*m)*q),
    proof=by(eigenvalue_shift, A=A, c=λ*m),
    intuition="""Every vector is an eigenvector of the identity. So adding λmI keeps the eigenvectors of A, and raises
        each eigenvalue by λm.""",
)

ridge_matrix_definite = Theorem(
    claim=PositiveDefinite(M),
    proof=have(inner(v, M*v) >= λ*m*norm(v)**2, by(ridge_matrix_lower_bound)),
    intuition="""The eigenvalues start at 0 or above, and are lifted by λm. None can then be 0.""",
)

ridge_inverse_in_eigenbasis = Theorem(
    claim=Eq(inverse(M), Sum(j, 1, d, outer(q, q)/(value + λ*m))),
    proof=by(gram_semidefinite) + by(shifted_inverse_in_eigenbasis, A=A, c=λ*m),
    intuition="""To invert the ridge matrix, invert its eigenvalues and keep its eigenvectors. One eigendecomposition
        of A therefore solves the problem for every λ.""",
)
