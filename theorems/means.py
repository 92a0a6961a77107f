"""Sums of non-negative terms, and means of points in a convex set."""
from lemmacheck import Eq, ForAll, If, Integer, Sequence, Sum, Theorem, algebra, between, by, calc

a, i, j, first, last = Sequence("a"), Integer("i"), Integer("j"), Integer("k"), Integer("n")
nonnegative = ForAll(j, a[j] >= 0, where=between(first, j, last))

term_at_most_sum = Theorem(
    given=[nonnegative, between(first, i, last)],
    claim=a[i] <= Sum(j, first, last, a[j]),
    proof=calc(a[i],
        ("=", Sum(j, first, last, If(Eq(j, i), a[j], 0)),  algebra),
        ("≤", Sum(j, first, last, a[j]),                   by(nonnegative)),
    ),
    automatic=True,
    tight_for="all other terms 0",
    intuition="""Dropping the other terms can only lower the sum.""",
)
