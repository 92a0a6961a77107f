"""Shifting and inverting a symmetric matrix in its eigenbasis, where both act on one eigenvalue at a time."""
from lemmacheck import (
    Eq, Integer, Invertible, Matrix, Orthogonal, Positive, PositiveSemidefinite, Sum, Symmetric, Theorem, Vector,
    algebra, axioms, between, by, calc, dimension, eigenvalue, eigenvector, have, identity, inner, inverse, norm, outer,
    zero,
)

from . import parseval, quadratic_form_in_eigenbasis, semidefinite_eigenvalues

A, V, D, c = Matrix("A"), Matrix("V"), Matrix("D"), Positive("c")
x, y, j, d = Vector("x"), Vector("y"), Integer("j"), dimension("d")
q, λ, an_index = eigenvector(A, j), eigenvalue(A, j), between(1, j, d)
M, rebuilt = c*identity() + A, Sum(j, 1, d, λ*outer(q, q))

spectral_decomposition = Theorem(
    given=[Symmetric(A)],
    claim=Eq(A, rebuilt),
    proof=calc(inner(x, A*y),
        ("=", Sum(j, 1, d, λ*inner(q, x)*inner(q, y)),  by(quadratic_form_in_eigenbasis, x=x, y=y)),
        ("=", inner(x, rebuilt*y),                      algebra),
    ),
    intuition="""A symmetric matrix projects onto each eigenvector, stretches, and adds up. This is A = VᵀDV, with the
        eigenvectors as the rows of V.""",
)

eigenvalue_shift = Theorem(
    given=[Symmetric(A), an_index],
    claim=Eq(M*q, (λ + c)*q),
    proof=calc(M*q,
        ("=", c*q + A*q,  algebra),
        ("=", (λ + c)*q,  by(axioms.spectral_theorem(A))),
    ),
    intuition="""Every vector is an eigenvector of the identity. So adding cI keeps the eigenvectors of A, and raises
        each eigenvalue by c.""",
)

stretches = have(inner(x, M*x) >= c*norm(x)**2, by(PositiveSemidefinite(A), x))

shifted_semidefinite_invertible = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=Invertible(M),
    proof=[stretches, have(Invertible(M), by(stretches).saying("only 0 is sent to 0"))],
    intuition="""A semidefinite matrix may flatten some directions, but it reverses none. So it cannot cancel the
        stretch that cI gives to each.""",
)

lifted = have(λ + c > 0, by(semidefinite_eigenvalues), where=an_index)
invertible = have(Invertible(M), by(shifted_semidefinite_invertible))
coordinate = calc(inner(q, inverse(M)*y),
    ("=", inner((λ + c)*q, inverse(M)*y)/(λ + c),  by(invertible) + by(lifted, j)),
    ("=", inner(M*q, inverse(M)*y)/(λ + c),        by(invertible) + by(lifted, j) + by(eigenvalue_shift, j=j)),
    ("=", inner(q, M*(inverse(M)*y))/(λ + c),      by(Symmetric(A))),
    ("=", inner(q, y)/(λ + c),                     by(invertible)),
    where=an_index,
)
undone = Sum(j, 1, d, outer(q, q)/(λ + c))
paired = calc(inner(x, inverse(M)*y),
    ("=", Sum(j, 1, d, inner(q, x)*inner(q, inverse(M)*y)),  by(parseval, x=x, y=inverse(M)*y)),
    ("=", Sum(j, 1, d, inner(q, x)*inner(q, y)/(λ + c)),     by(invertible) + by(coordinate, y=y)),
    ("=", inner(x, undone*y),                                algebra),
)
applied = have(Eq(inverse(M)*y, undone*y),
               by(invertible) + by(paired, y=y) + by(axioms.extensionality(inverse(M)*y, undone*y)))

shifted_inverse_in_eigenbasis = Theorem(
    given=[PositiveSemidefinite(A)],
    claim=Eq(inverse(M), undone),
    proof=[lifted, invertible, coordinate, paired, applied, have(Eq(inverse(M), undone), by(invertible) + by(applied))],
    intuition="""The inverse undoes each stretch on its own. A direction that A flattens is divided by c, and never
        by 0.""",
)

rotated = V.T*D*V

shift_commutes_with_rotation = Theorem(
    given=[Orthogonal(V)],
    claim=Eq(c*identity() + rotated, V.T*(c*identity() + D)*V),
    proof=calc(c*identity() + rotated,
        ("=", c*V.T*V + rotated,         by(Orthogonal(V))),
        ("=", V.T*(c*identity() + D)*V,  algebra),
    ),
    intuition="""The identity looks the same in every orthonormal basis. So cI can be added to the diagonal factor
        alone.""",
)

back = V.T*inverse(D)*V
cancels = have(Eq(back*rotated, identity()), by(Orthogonal(V)) + by(Invertible(D)))
keeps_zero = have(Eq(back*y, 0), where=Eq(y, 0))
one_to_one = calc(x,
    ("=", back*(rotated*x),  by(cancels)),
    ("=", zero(x.sort),      by(keeps_zero, rotated*x)),
    where=Eq(rotated*x, 0),
)
regular = have(Invertible(rotated), by(one_to_one).saying("only 0 is sent to 0"))

inverse_commutes_with_rotation = Theorem(
    given=[Orthogonal(V), Invertible(D)],
    claim=Eq(inverse(rotated), back),
    proof=[
        cancels,
        keeps_zero,
        one_to_one,
        regular,
        calc(inverse(rotated),
            ("=", back*rotated*inverse(rotated),  by(cancels)),
            ("=", back,                           by(regular)),
        ),
    ],
    intuition="""The matrix turns, stretches, and turns back. Its inverse makes the same two turns, and undoes the
        stretch between them.""",
)
