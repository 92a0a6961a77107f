"""The words of mathematical English, by the part that they play.

Each table has one meaning a line, then the phrases that have it. Phrases are matched after `normal` has removed
case, hyphens, British spellings and plural endings, so each is listed once.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Part(Enum):
    MOOD = auto()
    """Sets the role of the main clause: let, suppose, then."""
    ADVERBIAL = auto()
    """Opens a clause that hangs on the main one: if, for all, where, since."""
    LINK = auto()
    """Ties a subject to what is said of it: is, has, satisfies, such that."""
    ADJECTIVE = auto()
    NOUN = auto()
    VERB = auto()
    PREPOSITION = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    JOINT = auto()
    HEDGE = auto()
    """Qualifies a conclusion in a way that the claim language cannot say."""
    FILLER = auto()
    UNKNOWN = auto()
    FORMULA = auto()
    REFERENCE = auto()


class Entry(NamedTuple):
    part: Part
    meaning: str


_MOODS = """
let: let, letting, fix, fixing, take, consider, considering, pick, choose, choosing, select, run, running, iterate,
  repeat,
  initialize, we are given, we fix, we take, we consider, we pick, we choose, we can choose, we may choose, we run
draw: draw, we draw, drawing
suppose: suppose, it suffices that, it is enough that, it is sufficient that, assume, supposing, assuming, we assume,
  we suppose, we will assume, we may assume, we can assume,
  we require, it is assumed, we also assume, we further assume, under the assumption that, under the hypothesis that
define: define, defining, put, set, setting, write, writing, denote, denoting, denote by, abbreviate, introduce,
  we write, we also write, we set, we put, we define, we denote, we denote by, we introduce, we may define,
  we use the notation, evolve by, evolve as, evolve according to, are updated by, is updated by, are updated as,
  is updated as, are updated via, is updated via, are updated according to, is updated according to,
  we can define, we form, substitute, substituting, plug in, plugging in, plugging, taking, inserting, we will write
then: then, to guarantee, to ensure, to have, in order that, we have, we also have, we then have, we get, we obtain,
  we find, we see, we conclude, we deduce, we arrive at,
  we know, one has, one also has, one gets, one obtains, one finds, it holds, there holds, it follows, hence, thus,
  therefore,
  so, consequently, whence, and so, this gives, this yields, this implies, this shows, this means, which gives,
  which yields,
  which implies, which shows, which means, gives, yields, implies, imply, shows, leads to, results in, guarantees,
  ensures,
  to get, to obtain, get, obtain, giving, yielding, implying, in particular, the following holds, the following hold,
  it is true that, we are left with, we can write, we can bound, we compute, tells us, reads, becomes, simplifies to,
  produces,
  note that, notice that, observe that, recall that, we claim, it is the case that, prove that, show that, verify that,
  we always have, it must be that, it is easy to see that, it is well known that, one can show that, one can check that
goal: want to show, want to prove, want to bound, need to show, need to prove, must show, have to show, wish to show,
  suffices to show, suffices to prove, suffices to check, enough to show, enough to prove, remains to show,
  remains to prove,
  remains to check, will show, will prove, shall show, shall prove, aim to, goal is, we want, we need, we would like,
  we seek, we look for, to show that, to prove that, to see that, solve, solving, to find, find, subject to, wts,
  will imply,
  whether, check that, we wish
term: we mean, assume nothing,
  we assume nothing, make no, we do not assume, we do not require, we do not need, we call, we say,
  is called, are called, is said to be, are said to be, we speak of, is termed, call
"""

_ADVERBIALS = """
all: whatever, for all, for every, for each, for any, for arbitrary, at every, at each, at any, at all, in every,
  in each, over all,
  from any, uniformly in, regardless of, no matter which, no matter how, however we choose
for: for
unless: unless, except, except when, except for, except at, other than
if: if, when, whenever, provided, provided that, as long as, so long as, as soon as, once, in case, in the case,
  on condition that,
  in the special case, given that, assuming only
given: given, under, start from, start at, start with, starting from, starting at, starting with, started at,
  started from,
  initialized at, initialized with, beginning at
where: where, here, in which, wherein
since: since, because, as, using, by, from, due to, thanks to, owing to, according to, in view of, use, we use, we used,
  apply,
  applying, combining, the fact that
some: for some, for a suitable, for a certain, for suitable, for at least one
exists: there is, there are, there exists, there exist, we can find, one can find
iff: if and only if, iff, exactly when, precisely when, is equivalent to, just when
"""

_LINKS = """
be: consists of, comprises, is, are, be, being, remains, stays, denotes, stands for, represents, to be, to denote,
  is given by, are given by, be given by,
  given by, is defined as, is defined by, be defined by, be defined as, defined by, defined as, are defined by,
  are defined as,
  is denoted by, denoted by, defined via, defined through, is again, is itself, must be, can be written as,
  is of the form,
  of the form, defines a, refers to, returns, outputs, moves to, generates
have: has, have, having, admits, attains, achieves, possesses, enjoys, attaining, share, sharing
with: with, together with, each with, along with, equipped with
satisfy: satisfies, obeys, fulfills, fulfils, verifies, meets, is bounded as, is bounded as follows, follows
such: such that, s t, so that, satisfying, obeying, for which, at which, with the property that, in the sense that,
  in such a way that
which: which, that, who
whose: whose, all of whose
so is: so is, so are, so too is, the same is true of
holds: holds, is true, is valid, is satisfied, exists
not: not, no, never, neither, nor, cannot, fails, fail to, need not
maybe: not necessarily, possibly non, possibly not, possibly, not assumed, not assumed to be, need not be,
  not required to be
"""

_ADJECTIVES = """
convex: convex
concave: concave
strictly convex: strictly convex
strictly concave: strictly concave
strongly convex: strongly convex, strong convex, strongly cvx, sc
strongly concave: strongly concave
lipschitz: lipschitz, lipschitz continuous, lipschitzian, globally lipschitz
smooth: smooth, gradient lipschitz, lipschitz smooth, strongly smooth
differentiable: differentiable, continuously differentiable, frechet differentiable
twice differentiable: twice differentiable, twice continuously differentiable, two times differentiable
continuous: continuous
homogeneous: homogeneous, positively homogeneous
affine: affine
linear: linear
nonexpansive: non expansive
firmly nonexpansive: firmly non expansive
jointly convex: jointly convex
maximized: maximized
contraction: contractive
monotone operator: monotone
strongly monotone: strongly monotone
cocoercive: co coercive, cocoercive
positive: positive, strictly positive
negative: negative, strictly negative
nonnegative: non negative
nonpositive: non positive
nonzero: non zero, not zero
not all zero: not all zero, not both zero
zero: zero, null, all zero
unit: unit, unit norm, unit length, normalized
euler: euler number, euler constant, base of the natural logarithm
ones: all ones, all one
identity: identity
distinct: distinct, different
increasing: increasing, monotonically increasing, monotone increasing
decreasing: decreasing, monotonically decreasing, monotone decreasing
nondecreasing: non decreasing, monotonically non decreasing
nonincreasing: non increasing, monotonically non increasing
strictly increasing: strictly increasing
strictly decreasing: strictly decreasing
at most: at most, no more than, no larger than, no greater than, not exceeding, less than or equal to, bounded above by,
  bounded from above by, upper bounded by, does not exceed, never exceeds
at least: at least, no less than, no smaller than, greater than or equal to, bounded below by, bounded from below by,
  lower bounded by, dominates
less: less than, smaller than, strictly less than, strictly smaller than
greater: greater than, larger than, strictly greater than, strictly larger than, exceeds
equal: equal to, equals, equal, coincides with
strictly between: strictly between, lies strictly between
unequal: different from, distinct from
between: between, lies between, lie between
bounded by: bounded by, bounded in norm by, bounded in absolute value by, uniformly bounded by
bounded below: bounded below, bounded from below, lower bounded
bounded: bounded
closed: closed
compact: compact
nonempty: non empty
finite: finite
real: real, real valued
dimensional: dimensional
square: square
symmetric: symmetric, self adjoint
skew: skew symmetric, antisymmetric, anti symmetric
psd: positive semidefinite, positive semi definite, psd, p s d, non negative definite
pd: positive definite, pd, spd, strictly positive definite
nsd: negative semidefinite, negative semi definite
invertible: invertible, non singular
full rank: full rank
full column rank: full column rank, linearly independent columns
full row rank: full row rank, linearly independent rows
idempotent: idempotent
orthogonal: orthogonal, perpendicular, pairwise orthogonal, mutually orthogonal
orthonormal: orthonormal, orthonormal basis, unitary
diagonal: diagonal
doubly stochastic: doubly stochastic
centered: centered, zero mean, mean zero
random: random
iid: iid, i i d, independent and identically distributed, independent identically distributed,
  independently and identically,
  independently and identically distributed, independent copy, iid copy, i i d copy
independent: independent, independently, mutually independent, jointly independent
identical: identically distributed, the same distribution, the same law
valued: valued
uncorrelated: uncorrelated, pairwise uncorrelated, pairwise independent
uniform: uniform, uniformly, uniformly at random, uniformly distributed, uniformly random
rademacher: rademacher, rademacher signs
bernoulli: bernoulli
unbiased: unbiased
drawn: drawn, sampled, distributed
closest: closest, nearest
smallest: smallest, least, minimal, lowest
largest: largest, greatest, maximal, top, highest
unique: unique, one and only, only
optimal: optimal
stable: on average replace one stable, on average stable, replace one stable, oaro stable, stable on average
uniformly stable: uniformly stable
neighbouring: neighboring, neighbouring, adjacent
minimized: minimized
replaced: replaced, replacing, swapped, swapping, putting, substituted, exchanged, exchanging
obtained: obtained, formed, generated, produced, computed, constructed, returned, resulting
ordinal: th, st
"""

_NOUNS = """
function: function, objective, objective function, cost, cost function, regularizer, penalty, potential, functional
map: map, mapping, operator
loss: loss, loss function
algorithm: algorithm, learning algorithm, learner, learning rule, method, procedure
number: number, scalar, real number, reals, coefficient, weight, label, score, target, response, value, quantity
parameter: parameter, constant, modulus, moduli, factor, degree
lipschitz constant: lipschitz constant
smoothness constant: smoothness constant, smoothness parameter
strongly convex: strong convexity
convexity constant: strong convexity constant, strong convexity parameter, strong convexity modulus
scale: step size, stepsize, step length, learning rate, regularization parameter, regularization strength, radius,
  tolerance,
  accuracy, temperature, regularization constant
integer: integer, whole number, index, indices, round, iteration, coordinate, time, time step
count: natural number, horizon, sample size, batch size, dimension, number of steps, number of iterations,
  number of rounds
vector: vector, direction, column vector, weight vector, feature vector, parameter vector
probability vector: probability vector, convex weights, convex combination weights
point: point, element, member, iterates, data point, comparator, competitor
example: example, observation, instance, training example, datum, test point
hypothesis: hypothesis, hypotheses, predictor, classifier, model
matrix: matrix, matrices
set: subset, domain, region, body, class, hypothesis class, constraint set, feasible set
space: space, euclidean space, hilbert space, inner product space
subspace: subspace, linear subspace
cone: cone
ball: ball, closed ball, sphere
simplex: simplex, probability simplex, unit simplex
origin: origin
interval: interval
sequence: sequence, family
sample: sample, dataset, data set, training set, training sample
variable: variable
event: event
probability value: probability
rank: rank
maximum: maximum, maximum value, maximal value, largest value, max
supremum: supremum
intersection: intersection
union: union
distribution: distribution, law, probability distribution, probability measure, distrn
minimizer: minimizer, minimum point, optimum, optimal point, optimal solution, point of minimum
maximizer: maximizer
minimum: minimum, minimum value, minimal value, optimal value, least value, smallest value
infimum: infimum
stationary point: stationary point, critical point
fixed point: fixed point
subgradient: subgradient, sub gradient
gradient: gradient, derivative, gradient map
hessian: hessian, hessian matrix, second derivative
projection: projection, projection operator, projection map, projector, orthogonal projection, metric projection
projection matrix: projection matrix, orthogonal projection matrix, orthogonal projector
prox: proximal operator, proximal map, proximal mapping, prox operator
mean: mean, average, expectation, expected value, centroid, sample mean, empirical mean, arithmetic mean,
  sample average, barycenter, midpoint
variance: variance
deviation: standard deviation
covariance: covariance, covariance matrix
moment: second moment, moment, fourth moment, first moment
diameter: diameter
norm: norm, length, magnitude, absolute value
spectral norm: spectral norm, operator norm, largest singular value
frobenius norm: frobenius norm
eigenvalue: eigenvalue, eigen value, spectrum
eigenvector: eigenvector
trace: trace
inverse: inverse
transpose: transpose
diagonal entry: diagonal entry, diagonal element
second argument: second argument, second variable
entry: entry, entries, component
column: column
row: row
size: size
rate: rate
sum: sum
product: product
difference: difference
upper bound: upper bound
lower bound: lower bound
contraction: contraction
sigmoid: sigmoid, sigmoid function, logistic function, logistic sigmoid
descent: gradient descent, gd, gradient method, steepest descent, gradient descent method, gradient descent algorithm
projected descent: projected gradient descent, projected gradient method, projected gd, pgd
formula: inequality, inequalities, equality, identities, bound, equation, relation, estimate, formula, fact, condition,
  property,
  decomposition, expansion, guarantee, statement, claim
rule: initialization, update, update rule, recursion, recurrence, step, rule, choice, scheme, gradient step,
  notation, shorthand
result: theorem, lemma, proposition, corollary, assumption, definition, section, setup, conditions of, hypotheses of
outcome: sample variance, sample covariance,
  estimator, result, solution, output, risk, gap, ratio, regret, residual, composition,
  approximation,
  prediction, quadratic form, distance
condition number: condition number
determinant: determinant
convex combination: convex combination
thing: logits, threshold, budget, offset, intercept, bias, shift, activation, perturbation, exponent, width,
  data, input, error, term, expression, pair, problem, design, feature, observed data, margin, noise, form,
  inner product, dot product, logarithm, order, level, one, side, argument, position, place, setting of
"""

_VERBS = """
minimizer: minimizes, minimizing
projection: projects, projecting
maximizer: maximizes, maximizing
within: lies in, lies on, lie in, lie on, lying in, belongs to, belonging to,
  takes values in, taking values in, values in, valued in,
  supported on,
  supported in, contained in, ranges over, ranging over, lies within
contains: contains, containing
differ: differs, differing, that agree except, agree except, agreeing except
sums to: sums to, summing to, adds up to, adding up to, add to
commute: commutes, commuting
vanishes: vanishes, vanish, vanishing
one minimizer at most: has at most one minimizer, has at most one global minimizer
"""

_SMALL_WORDS = {
    Part.PREPOSITION: """
        of: of
        on: on, over, defined on, on all of
        in: in, inside, within
        at: at, attained at, achieved at, reached at
        to: to
        onto: onto, into
        wrt: with respect to, wrt, w r t, as a function of
        instead: in place of, instead of
        against: against, via, through, after, before, about, than, per, among
    """,
    Part.DETERMINER: """
        a: a, an, some, another, two, three, a single, exactly one, a pair of, such a
        the: the, this, these, those, our, the same, same
        every: every, each, any, all, arbitrary, an arbitrary
        its: its, their
    """,
    Part.PRONOUN: "it: it, they, them, each of them, both of them, each of which",
    Part.JOINT: """
        and: and, as well as, while, but, whereas, &
        or: or, either
        gloss: that is, i e, ie, in other words, meaning, meaning that, namely, equivalently, that is to say
        otherwise: otherwise, else
    """,
    Part.HEDGE: """
        probability: with probability, with high probability, w h p, w p, in probability, in distribution,
          in expectation, on average, with equal probability,
          probability that, chance that
        limit: sufficiently, large enough, small enough, for large, for small, eventually, asymptotically, in the limit,
          tends to,
          converges, infinitely many, up to a constant, up to constants, near, close enough, in a neighborhood
        vague: approximately, roughly, typically, usually, often, sometimes, might, may, could, would, should, hope,
          ideally,
          perhaps, in general, generally, suggests, heuristically, informally, intuitively, tempting, expect, conjecture
        denial: false, wrong, incorrect, not true, untrue, erroneous, counterexample, impossible, is violated,
          violates, not the case
        contradiction: contradiction, by contradiction, for contradiction, for a contradiction, towards a contradiction,
          for the sake of contradiction, contradicts, contradicting, absurd, to the contrary, suppose not
        equality: with equality, equality holds, only if, only when
        count: at least one of, at most one of, exactly one of, one of which, one of them, not both, not all, all but,
          for all but
        partly: locally, former, latter, along each, along every, along any, piecewise
        sufficiency: sufficient condition, necessary condition
        conditional: conditionally, conditioned on, conditional on, conditioning on
    """,
}

_FILLERS = """
denoted called ambient existence underlying particular specific concrete so-called chosen attained achieved applied
more also further furthermore moreover additionally now next finally first second third again always still just simply
indeed clearly necessarily actually automatically
obviously both respectively throughout fixed global globally euclidean standard usual natural common initial final
last current
given corresponding associated respective above below following preceding previous earlier possibly itself themselves
together
everywhere pointwise entrywise deterministic arbitrarily general generic single ordinary classical basic simple so-
called known
proper integrable measurable well defined does do we us i can will shall here recall note observe notice else too
exactly
empirical population true expected training test regularized penalized ridge squared quadratic logistic hinge huber
exponential
indicator
predicted momentum search confidence discount decay damping reference candidate query discrete
surrogate total cumulative averaged weighted generalization excess gram appropriate suitable compatible matching resp
"""

_FILLER_PHRASES = """
filler: for example, for instance, e g, eg, non convex, non smooth, non differentiable, in addition, as usual,
  as before, as above, as follows, in fact, of course, in turn, at once, the following, almost surely,
  a s, with probability one, surely, square integrable, lower semicontinuous, lower semi continuous, from now on,
  in what follows,
  in this lecture, in this section, in this note, in these notes, throughout this lecture, throughout this section,
  throughout these notes, in this case, in that case, for short, for brevity, for simplicity, for convenience,
  to save space,
  least squares, of the appropriate size, of appropriate size, of compatible sizes, of the same size, as well,
  jointly distributed, with finitely many values, taking finitely many values,
  at random, each list, each family, each sequence, zero one, in a probability space, on a probability space,
  in the euclidean norm, with respect to the euclidean norm, in the positive semidefinite order, in the loewner order,
  in the semidefinite order, in the psd order, unless marked otherwise, unless stated otherwise,
  unless otherwise stated,
  unless otherwise specified, unless noted otherwise, on the same probability space, on a common probability space
"""

_SPELLINGS = [
    (r"(?<=[a-z]{3})is(e|ed|er|ers|es|ing|ation)$", r"iz\1"),
    (r"^centre", "centere"),
    (r"^neighbour", "neighbor"),
    (r"^lip[a-z]{3,6}z$", "lipschitz"),
    (r"^cvx$", "convex"),
    (r"^fns?$", "function"),
    (r"^alg$", "algorithm"),
    (r"(?<=[a-z]{3})ies$", "y"),
    (r"(?<=ss)es$", ""),
    (r"(?<=[a-z]{2}[^sui])s$", ""),
]


@lru_cache(maxsize=1 << 14)
def normal(word: str) -> tuple[str, ...]:
    """The stems of one written word: "Nonnegative" and "non-negative" give the same two."""
    word = word.lower().replace("é", "e")
    for pattern, replacement in _SPELLINGS:
        word = re.sub(pattern, replacement, word)
    return ("non", word[3:]) if word.startswith("non") and len(word) > 5 else (word,)


def _entries(part: Part, table: str) -> dict[tuple[str, ...], Entry]:
    entries = {}
    for line in re.sub(r",\n\s+", ", ", table.strip()).splitlines():
        meaning, phrases = line.strip().split(": ")
        for phrase in phrases.split(", "):
            entries[tuple(stem for word in phrase.split() for stem in normal(word))] = Entry(part, meaning)
    return entries


LEXICON: dict[tuple[str, ...], Entry] = {
    **{normal(word): Entry(Part.FILLER, word) for word in _FILLERS.split()},
    **_entries(Part.FILLER, _FILLER_PHRASES),
    **_entries(Part.NOUN, _NOUNS),
    **_entries(Part.ADJECTIVE, _ADJECTIVES),
    **_entries(Part.VERB, _VERBS),
    **_entries(Part.LINK, _LINKS),
    **_entries(Part.ADVERBIAL, _ADVERBIALS),
    **_entries(Part.MOOD, _MOODS),
    **{stems: entry for part, table in _SMALL_WORDS.items() for stems, entry in _entries(part, table).items()},
}
LONGEST_PHRASE = max(map(len, LEXICON))

AFTER_A_DETERMINER = {
    ("set",): Entry(Part.NOUN, "set"),
    ("draw",): Entry(Part.NOUN, "example"),
    ("iterate",): Entry(Part.NOUN, "point"),
    ("guarantee",): Entry(Part.NOUN, "formula"),
    ("setting",): Entry(Part.NOUN, "result"),
    ("given",): Entry(Part.FILLER, "given"),
    ("starting",): Entry(Part.FILLER, "starting"),
    ("running",): Entry(Part.FILLER, "running"),
}
"""Words that open a clause elsewhere, but belong to a noun phrase once one has begun."""
