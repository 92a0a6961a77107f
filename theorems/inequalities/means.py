"""Bounds and closed forms for sums of numbers."""
from lemmacheck import Eq, ForAll, If, Integer, Real, Sequence, Sum, Theorem, algebra, between, by, calc, have

a, i, j, first, last = Sequence("a"), Integer("i"), Integer("j"), Integer("k"), Integer("n")
nonnegative = ForAll(j, a[j] >= 0, where=between(first, j, last))

term_at_most_sum = Theorem(
    given=[nonnegative, between(first, i, last)],
    claim=a[i] <= Sum(j, first, last, a[j]),
    proof=calc(a[i],
        ("=", Sum(j, first, last, If(Eq(j, i), a[j], 0)),  algebra),
        ("≤", Sum(j, first, last, a[j]),                   by(nonnegative)),
    ),
    on_request=(Sum(j, first, last, a[j]), i),
    tight_for="all other terms 0",
    intuition="""Dropping the other terms can only lower the sum. Nothing is lost when they are all 0.""",
)

q = Real("q")

geometric_sum = Theorem(
    given=[first >= 0, last >= first - 1],
    claim=Eq((1 - q)*Sum(j, first, last, q**j), q**first - q**(last + 1)),
    proof=[
        counted := have(Eq((1 - q)*Sum(j, first, first + i - 1, q**j), q**first - q**(first + i)),
                        algebra.saying("induction on the number of terms"), where=i >= 0),
        have(Eq((1 - q)*Sum(j, first, last, q**j), q**first - q**(last + 1)), by(counted, last - first + 1)),
    ],
    on_request=Sum(j, first, last, q**j),
    intuition="""Multiplying by q moves every term one place along. In the difference, all but the two ends cancel.""",
)
