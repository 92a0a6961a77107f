"""Everyday facts about the Euclidean norm."""
from lemmacheck import Eq, Integer, Sum, Theorem, Vector, algebra, by, calc, dimension, norm

u, v, j = Vector("u"), Vector("v"), Integer("j")

squared_norm_in_coordinates = Theorem(
    claim=Eq(norm(u)**2, Sum(j, 1, dimension("d"), u[j]**2)),
    proof=algebra.saying("the inner product in coordinates"),
    intuition="""This is Pythagoras in d dimensions. It makes the penalty λ‖w‖² a separate price on each weight.""",
)

parallelogram_law = Theorem(
    claim=Eq(norm(u + v)**2 + norm(u - v)**2, 2*norm(u)**2 + 2*norm(v)**2),
    proof=algebra.saying("the cross terms cancel"),
    intuition="""The squares on the diagonals of a parallelogram add up to the squares on its four sides. Only norms
        that come from an inner product have this property.""",
)

squared_norm_of_sum = Theorem(
    claim=norm(u + v)**2 <= 2*norm(u)**2 + 2*norm(v)**2,
    proof=calc(norm(u + v)**2,
        ("=", 2*norm(u)**2 + 2*norm(v)**2 - norm(u - v)**2,  by(parallelogram_law)),
        ("≤", 2*norm(u)**2 + 2*norm(v)**2,                   algebra.saying("dropping a square")),
    ),
    tight_for="u = v",
    intuition="""This stands in for the triangle inequality when norms are squared. The factor 2 pays for the cross
        term.""",
)

