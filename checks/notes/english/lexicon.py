"""The words of mathematical English, by the part that they play.

Each table has one meaning a line, then the phrases that have it. Phrases are matched after `stems` has removed
case, hyphens, British spellings and plural endings, so each is listed once. A phrase may be in several tables.
"""

from __future__ import annotations

import re
from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache


class Part(Enum):
    OPENER = auto()
    """Gives the next clause its role: let, then, if, for all."""
    LINK = auto()
    """Ties a subject to what is said of it: is, has, satisfies."""
    VERB = auto()
    ADJECTIVE = auto()
    NOUN = auto()
    PREPOSITION = auto()
    DETERMINER = auto()
    JOINT = auto()
    NEGATION = auto()
    HEDGE = auto()
    """Qualifies a conclusion in a way that a claim cannot say."""
    TURN = auto()
    """Changes what is assumed from here on."""
    IDLE = auto()
    """Can never carry mathematics, and is skipped anywhere."""
    LABEL = auto()
    """Tells things apart by their use, and says nothing of their values: the design matrix, the training set.
    Those marked `telling` may, where no formula does: a kernel matrix, a discount factor."""
    NARRATION = auto()
    """Tells how a line was found. It is harmless between the lines of an argument, and unread in a statement."""


_OPENERS = """
let: we observe, we are handed, we receive, we have access to, perform, let, fix, take, consider, pick, choose, select,
  run, iterate, repeat, initialize, we are given, we fix, we take, we consider, we pick, we choose, we can choose,
  we may choose, we run, we let, let us fix, let us take, let us consider, we are also given, generate, we generate,
  we iterate, we repeat, we start from, we begin with, we only have access to, allow, we allow
draw: draw, we draw, we sample
suppose: we may assume, we can assume, we take for granted, we take for granted that, let the following hold,
  let the following conditions hold, suppose, assume, suppose that, assume that, we assume, we suppose, we will assume,
  we shall assume, we require, it is assumed, we assumed, we also assume, we further assume, let us assume,
  let us suppose, say, we always assume, consider the case, consider the case where, consider the case that,
  consider the case when, take the case, consider first the case, consider next the case, consider now the case,
  imagine, pretend, we are promised, we are told, we are guaranteed, we may as well assume, we may as well pretend,
  we keep, we restrict ourselves to, we insist, focus on the case, we focus on the case, we will focus on the case,
  we insist on, assumption that, standing assumption that, recall our assumption that,
  recall our standing assumption that
define: define, put, set, write, denote, denote by, abbreviate, introduce, we write, we also write, we set, we put,
  we define, we denote, we denote by, we introduce, we may define, we can define, we form, we will write, we abbreviate,
  we use the notation, substitute, plug in, let us write, let us define, we also define, follow the rule,
  follow the update, follow the update rule, follow the recursion, are updated by, is updated by, are updated as,
  is updated as, are updated via, is updated via, are updated according to, is updated according to, update via,
  update by, update according to, update using
given: given, under, letting, fixing, considering, choosing, picking, running, drawing, defining, setting, writing,
  denoting, substituting, plugging in, plugging, taking, inserting, start from, start at, start with, starting from,
  starting at, starting with, started at, started from, initialized at, initialized with, beginning at, producing,
  generating, built from, formed from, applied to, beginning with, beginning from
then: you have, you get, we can always bound, one then has, one then obtains, we then obtain, we may conclude,
  we can conclude, we can say, necessarily, then, we have, we also have, we then have, we get, we obtain, we find,
  we see, we conclude, we deduce, we arrive at, we know, one has, one also has, one gets, one obtains, one finds,
  it holds, there holds, it follows, hence, thus, therefore, so, consequently, whence, and so, this gives, this yields,
  this implies, this shows, this means, which gives, which yields, which implies, which shows, which means, gives,
  yields, shows, leads to, results in, guarantees, ensures, to get, to obtain, get, obtain, giving, yielding, implying,
  in particular, the following holds, the following hold, it is true that, we are left with, leaves us with,
  which leaves, we can write, we can bound, we compute, tells us, reads, becomes, simplifies to, produces, note that,
  notice that, we observe that, observe that, recall that, we claim, it is the case that, prove that, show that,
  verify that, we always have, it must be that, it is easy to see that, it is well known that, one can show that,
  one can check that, to guarantee, to ensure, to have, to conclude that, to see, see that, noting that, noticing that,
  observing that, i claim that, can see that, can write, can then write, may write, can express, can rewrite,
  can be rewritten as, we have shown, it turns out that, reduces to, evaluates to, is obtained via, can be computed as,
  can be computed via, states that, says that, asserts that, we recover, we end up with, we read off,
  one checks that
implies: implies, imply
goal: we want to show, we want to prove, we want to bound, we need to show, we need to prove, we wish to show,
  want to show, want to prove, want to bound, need to show, need to prove, must show, have to show, wish to show,
  suffices to show, suffices to prove, suffices to check, enough to show, enough to prove, remains to show,
  remains to prove, remains to check, will show, will prove, shall show, shall prove, aim to, goal is, we want, we need,
  we would like, we seek, we look for, to show that, to prove that, to see that, to find, find, wts, will imply,
  whether, check that, we wish, by solving, we solve
call: one says, one calls, we will say, we shall say, we will call, we call, we say, call, we speak of
all: for all, for every, for each, for any, for arbitrary, at every, at each, at any, at all, in every, in each,
  from any, uniformly in, regardless of, regardless of the choice of, for any choice of, for every choice of,
  no matter which, no matter how, whatever, whatever the, for whichever, for whatever, irrespective of,
  for every pair of, for all choices of, for any value of, for every value of, for all values of, among all
for: for
if: if, when, whenever, provided, provided that, as long as, so long as, as soon as, once, in case, in the case,
  on condition that, in the special case, given that, assuming, supposing, assuming only, under the assumption that,
  under the hypothesis that, under the condition, it suffices that, it suffices to take, it suffices to choose,
  it is enough to take, it is enough that, it is sufficient that
unless: unless, except when, except if, except where, except for, except at
iff: if and only if, iff, exactly when, precisely when, is equivalent to, just when, exactly for, precisely for
where: where, here, in which, wherein
with: with, together with, each with, along with
such: such that, st, subject to, so that, satisfying, obeying, for which, at which, with the property that,
  be such that, is such that, are such that
since: since, because, as, the fact that
by: in terms of, using, by, from, due to, thanks to, owing to, according to, in view of, use, we use, we used, apply,
  applying, combining, we apply, we applied, we have used, through, via
some: in some, at some round, at some step, at some iteration, at some time, at some index, for some, for a suitable,
  for a certain, for suitable, for at least one
exists: there is, there are, there exists, we can find, one can find
equality: with equality, equality holds, and equality holds
"""

_LINKS = """
be: designates, is, are, be, being, remains, stays, denotes, stands for, represents, to be, to denote, is again,
  is itself, must be, consists of, refers to, defines, be shorthand for, is shorthand for, be short for, is short for,
  is reserved for, abbreviates
given by: is given by, are given by, be given by, given by, is defined as, is defined by, be defined by, be defined as,
  defined by, defined as, are defined by, are defined as, defined via, defined through, can be written as,
  is of the form, be of the form, of the form, returns, outputs, moves to, generates, computes
denoted: is denoted by, is denoted, denoted by, denoted, which we call, which we denote by, called
called: is called, are called, is said to be, are said to be, is termed, means, means that
have: has, have, having, admits, possesses, enjoys, share, sharing
attain: attains, achieves, attaining
satisfy: are related by, is related by, satisfies, obeys, fulfills, fulfils, verifies, meets, is bounded as,
  is bounded as follows, evolves by, evolves as, evolves according to
which: which, that, who
whose: whose, all of whose
so is: likewise, so is, so are, so does, so do, so too is, the same is true of, the same holds for,
  the same is true for
holds: holds, is true, is valid, is satisfied, hold true
exists: exists
"""

_VERBS = """
minimizer: minimizes
maximizer: maximizes
solves: solves
within: live in, lives in, all live in, all lie in, lies in, lies on, belongs to, takes values in, ranges over,
  lies within, takes its values in
contains: contains
differ: differs, agree except
sums to: sums to, adds up to, add to
commute: commutes
vanishes: vanishes
equal: equals, coincides with
greater: exceeds
at least: dominates, never goes below, never falls below, never drops below
at most: does not exceed, never exceeds
between: lies between
strictly between: lies strictly between
one minimizer at most: has at most one minimizer, has at most one global minimizer
"""

_ADJECTIVES = """
convex: convex
concave: concave
strictly convex: strictly convex
strictly concave: strictly concave
strongly convex: strongly convex, strong convexity condition, strong convex, strongly cvx, sc
strongly concave: strongly concave
lipschitz: lipschitz, lipschitz continuous, lipschitzian, globally lipschitz
smooth: smooth, gradient lipschitz, lipschitz smooth, strongly smooth
differentiable: differentiable, frechet differentiable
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
positive: positive, strictly positive, real and positive
negative: negative, strictly negative
nonnegative: non negative
nonpositive: non positive
nonzero: non zero, not zero
not all zero: not all zero, not both zero
zero: zero, null, all zero
unit: each of length one, each of euclidean length one, of euclidean length one, each of unit length, each of unit norm,
  each of norm one, of unit length, of unit norm, with unit norm, of length one, of norm one, unit, unit norm,
  unit length
euler: euler number, euler constant, base of the natural logarithm
ones: all ones, all one
identity: identity
distinct: distinct, pairwise distinct
increasing: increasing, monotonically increasing, monotone increasing
decreasing: decreasing, monotonically decreasing, monotone decreasing
nondecreasing: non decreasing, monotonically non decreasing
nonincreasing: non increasing, monotonically non increasing
strictly increasing: strictly increasing
strictly decreasing: strictly decreasing
at most: at most, no more than, no larger than, no greater than, not exceeding, less than or equal to, bounded above by,
  bounded from above by, upper bounded by, at most equal to
at least: at least, no less than, no smaller than, greater than or equal to, bounded below by, bounded from below by,
  lower bounded by
less: less than, smaller than, strictly less than, strictly smaller than
greater: greater than, larger than, strictly greater than, strictly larger than, bigger than
equal: equal to, equal, the same as
strictly between: strictly between
unequal: different from, distinct from
between: between
bounded by: bounded by, bounded in norm by, bounded in absolute value by, uniformly bounded by
bounded below: bounded below, bounded from below, lower bounded
bounded: bounded
closed: closed
compact: compact
nonempty: non empty, not empty
finite: finite
real: real, real valued, scalar valued
dimensional: dimensional
square: square
symmetric: symmetric, self adjoint
skew: skew symmetric, antisymmetric, anti symmetric
psd: positive semidefinite, positive semi definite, psd, non negative definite
pd: positive definite, pd, spd, strictly positive definite
nsd: negative semidefinite, negative semi definite
invertible: invertible, non singular
full rank: full rank
full column rank: full column rank, linearly independent columns
full row rank: full row rank, linearly independent rows
idempotent: idempotent
orthogonal: orthogonal, perpendicular, at right angles, pairwise orthogonal, mutually orthogonal
orthonormal: orthonormal, orthonormal basis
diagonal: diagonal
doubly stochastic: doubly stochastic
centered: with mean zero, with zero mean, centered, zero mean, mean zero
random: random, jointly distributed
iid: iid, independent and identically distributed, independent identically distributed, independently and identically,
  independently and identically distributed, independent copy, iid copy
independent: independent, independently, mutually independent, jointly independent
identical: identically distributed
valued: valued
uncorrelated: uncorrelated, pairwise uncorrelated
uniform: uniform, uniformly at random, uniformly distributed, uniformly random, drawn uniformly, chosen uniformly,
  drawn uniformly at random, chosen uniformly at random
rademacher: uniformly random signs, random signs, uniform signs, rademacher, rademacher signs
bernoulli: bernoulli
unbiased: unbiased
drawn: drawn, sampled, distributed, chosen at random, drawn at random
closest: closest, nearest
smallest: smallest, least, minimal, lowest
largest: largest, greatest, maximal, top, highest
unique: unique, one and only, only
optimal: optimal
stable: on average replace one stable, on average stable, replace one stable, oaro stable, stable on average
uniformly stable: uniformly stable
neighbouring: neighboring, neighbouring, adjacent
minimized: minimized
replaced: replaced, swapped, exchanged, substituted
obtained: obtained, formed, generated, produced, computed, constructed, returned, resulting, run
continuously differentiable: continuously differentiable
pairwise independent: pairwise independent
integrable: integrable, square integrable, measurable, with finitely many values, taking finitely many values,
  finitely supported, discrete
fixed: fixed, deterministic, non random
minimizer: minimizing
maximizer: maximizing
within: all in, each in, all of them in, lying in, belonging to, taking values in, with values in, valued in,
  supported on, supported in, contained in, ranging over
contains: containing
differ: differing, agreeing except
sums to: summing to, adding up to
commute: commuting
solves: solving
replacing: replacing, swapping, exchanging, by replacing, by swapping, by exchanging
putting: putting, by putting, by substituting
removed: removed, deleted, left out
global: global
euclidean: euclidean
vanishes: vanishing
"""

_NOUNS = """
function: criterion, function, objective, objective function, cost, cost function, regularizer, penalty, potential,
  functional, potential function
map: map, mapping, operator
loss: loss, loss function
algorithm: algorithm, learning algorithm, learner, learning rule, method, procedure
number: number, scalar, real number, reals, coefficient, label, score, target, response, value, quantity, threshold,
  offset, intercept, exponent, margin, guess, knob, budget, reward, payoff, edge, forecast, slack, advantage, price,
  multiplier, curvature
parameter: parameter, constant, modulus, moduli, factor, degree, success probability
lipschitz constant: lipschitz constant
smoothness constant: smoothness constant, smoothness parameter
convexity constant: strong convexity constant, strong convexity parameter, strong convexity modulus
scale: steplength, tuning parameter, step size, stepsize, step length, learning rate, regularization parameter,
  regularization strength, radius, tolerance, accuracy, temperature, regularization constant, penalty parameter,
  penalty weight, penalty level
integer: integer, whole number, index, round, iteration, coordinate, expert, arm, trial, episode, time step, epoch,
  indices
count: natural number, horizon, sample size, batch size, dimension, number of steps, number of iterations,
  number of rounds, number of examples, number of samples, number of features, time horizon
vector: displacement, perturbation, vector, direction, column vector, weight vector, feature vector, parameter vector,
  logits, stochastic gradient
probability vector: probability vector, convex weights, convex combination weights
point: point, element, member, iterate, data point, comparator, competitor, starting point, initial point,
  initialization
example: example, observation, instance, training example, datum, test point, draw
hypothesis: predictor, classifier, model
matrix: matrix, matrices
set: set, subset, domain, region, body, class, hypothesis class, constraint set, feasible set, decision set
space: space, euclidean space, hilbert space, inner product space
subspace: subspace, linear subspace
cone: cone
ball: ball, closed ball
simplex: simplex, probability simplex, unit simplex
origin: origin
sequence: sequence, family
sample: sample, dataset, data set, training set, training sample
variable: variable, measurement
event: event
probability value: probability, error rate
rank: rank
maximum: maximum, maximum value, maximal value, largest value, max
supremum: supremum
intersection: intersection
union: union
distribution: distribution, law, probability distribution, probability measure, distrn
minimizer: minimizer, minimum point, optimum, optimal point, optimal solution, point of minimum
maximizer: maximizer
minimum: minimum, minimum value, minimal value, optimal value, least value, smallest value, minima
infimum: infimum
stationary point: stationary point, critical point
fixed point: fixed point
subgradient: subgradient, sub gradient
gradient: gradient, derivative, gradient map
hessian: hessian, hessian matrix, second derivative
projection: projection, projection operator, projection map, orthogonal projection, metric projection
projection matrix: orthogonal projection matrix, orthogonal projector
mean: mean, means, expectation, expected value
variance: variance
deviation: standard deviation
covariance: covariance, covariance matrix
diameter: diameter
norm: norm, length, magnitude, absolute value
spectral norm: spectral norm, operator norm, largest singular value
frobenius norm: frobenius norm
eigenvalue: eigenvalue, eigen value, spectrum
eigenvector: eigenvector
trace: trace
inverse: inverse
transpose: transpose
diagonal entry: diagonal, diagonal entry, diagonal element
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
formula: inequality, equality, bound, equation, relation, estimate, formula, fact, condition, property, decomposition,
  expansion, guarantee, statement, claim, following
rule: update, update rule, recursion, recurrence, step, rule, choice, scheme, gradient step, notation, shorthand,
  normal equations, moving average, exponential moving average
result: theorem, lemma, proposition, corollary, definition, section, chapter, lecture, exercise
outcome: estimator, solution, output, risk, gap, ratio, regret, residual, composition, approximation, quadratic form,
  distance, error, term, expression, divergence, envelope, remainder, progress, decrease, suboptimality, bias, result,
  leverage, increment, change
condition number: condition number
determinant: determinant
convex combination: convex combination
thing: truth, noise, data, input, pair, problem, design, feature, form, level, position, place, side, prediction
weight: weight
time: time
sphere: sphere
average: average, centroid, sample mean, empirical mean, arithmetic mean, sample average, barycenter, midpoint,
  center of mass
second moment: second moment
first moment: first moment
fourth moment: fourth moment
argument: first argument, first variable, first coordinate
setting: assumption, hypothesis, hypotheses, setup, set up, setting, conditions
"""

_PREPOSITIONS = """
of: of
on: on, over, defined on, on all of, over all of, over all, on the whole of
in: in, inside, within
at: at, attained at, achieved at, reached at, about, around, centered at, with center at
to: to
onto: onto, into
from: from, according to
by: by
wrt: with respect to, wrt, as a function of
instead: in place of, instead of
against: against, relative to
after: after
"""

_DETERMINERS = """
a: a, an, some, another, two, three, a pair of, four, five
single: one, a single, exactly one
the: the, this, these, those, our, both the
same: the same, a common, common, equal, identical
every: every, each, any, all, arbitrary, an arbitrary, any two, any three, any four, any pair of, all the, all of the,
  each of the, every one of, every one of the
its: its, their, all its, all of its, each of its, all their
it: it, they, them, each of them, both of them, each of which
"""

_JOINTS = """
and: and, as well as, while, but, whereas
or: or
respectively: respectively, resp, in this order, in that order
gloss: in symbols, precisely, specifically, explicitly, formally, that is, ie, in other words, meaning, meaning that,
  namely, equivalently, that is to say, in the sense that, in that, which is to say, in formulas, concretely, in detail,
  more concretely
"""

_NEGATIONS = """
not: not, never, non
waived: not necessarily, possibly non, possibly not, not assumed, not assumed to be, need not be, not required to be,
  though not necessarily, although not necessarily, though possibly non, perhaps non, potentially non
"""

_HEDGES = """
probability: with probability, with high probability, whp, wp, in probability, in distribution, in expectation,
  on average, with equal probability, probability that, chance that, conditionally, conditioned on, conditional on,
  conditioning on
limit: sufficiently, large enough, small enough, for large, for small, eventually, asymptotically, in the limit,
  tends to, converges, infinitely many, up to a constant, up to constants, near, close enough, in a neighborhood
wish: might, could, would, hope, ideally, wish, tempting, tempted, if only, may happen, can happen
vague: cannot, approximately, roughly, typically, usually, often, sometimes, should, perhaps, in general, generally,
  suggests, heuristically, informally, intuitively, expect, conjecture, only if, only when, all but, for all but,
  one of, at least one of, at most one of, exactly one of, equivalent, necessary, sufficient, some of, most of,
  many of, several of, half of, none of, neither, far from
denial: false, wrong, incorrect, not true, untrue, erroneous, counterexample, impossible, is violated, violates,
  not the case, fails, not hold, cannot conclude, cannot have, cannot hold, cannot be, cannot say, cannot expect,
  cannot claim, cannot assume, cannot deduce, cannot write, cannot get, naively, true or false, no longer
modular: mod, modulo
aside: books, papers, on even, on odd, in even, in odd, at even, at odd, textbooks, authors, people,
  next week, next time, next lecture, next chapter, last week, last time, last lecture, previous lecture,
  previous chapter, although, unlike, except, exception, apart from, other than, nearby, beyond
"""

_TURNS = """
standing: throughout, throughout this lecture, throughout these notes, throughout this note, throughout the lecture,
  from now on, from here on, henceforth, hereafter, in the sequel, everywhere below, in what follows, for what follows,
  in all that follows, in everything that follows, for the rest, for the remainder, in the rest, in the remainder,
  standing assumption
section: in this section, in this chapter, in this section only, throughout this section, throughout this chapter,
  throughout the section, for this section, in this subsection, for the rest of this section
local: in this lecture, in this note, in these notes, in this handout, today
instance: for example, for instance, eg, as an example, as a warm up, as a sanity check
more: in addition, moreover, also, further, furthermore, additionally
otherwise: otherwise, else
case: case, cases, conversely, converse, other direction, one direction, forward direction, reverse direction, wlog,
  without loss of generality, by symmetry, we may assume, we can assume, normalize, normalizing, normalization,
  normalized, rescale, rescaling, rescaled, reorder, reordering, relabel, relabeling, regime, in the other,
  the opposite, scenario, branch, on this event, on the event, inductive, induction hypothesis, inductively,
  by homogeneity, only need to consider, only need to look at, enough to consider, enough to treat,
  suffices to consider, suffices to treat, restrict attention, restrict our attention, if necessary, we reduce to
absurd: absurd, contradicts, contradicting, contradiction, by contradiction, for contradiction, for a contradiction,
  towards a contradiction, for the sake of contradiction, to the contrary, suppose not, assume not, assume the contrary,
  contrapositive
withdrawn: drop the, without assuming, we do not assume, do not assume, we do not require, do not need, dispense with,
  remove the, relax the, give up, no longer assume, no longer require, no longer need, drop
general: in general, more generally, elsewhere, back to, general case, general theory, in any event, this restriction
earlier: as above, as before, as in
"""

_IDLE = """
one step of, a step of, a single step of, the interval, the letter, the symbol, at each iteration, at every iteration,
in each iteration, in every iteration, at each step, at every step, certainly, evidently, trivially, automatically,
respective, are chosen, is chosen, even without convexity, on the real line, on the whole real line, of the same size,
of the same dimension, of equal size, of the same length, of equal length, of the same shape, to each other,
to one another, in each case, also, further, furthermore, moreover, additionally, in addition, now, next, finally,
first, again, always, still, just, simply, indeed, clearly, obviously, actually, both, itself, themselves, as usual,
as follows, in fact, of course, in turn, at once, for short, for brevity, for simplicity, for convenience,
to save space, as well, too, more precisely, more generally, either, similarly, likewise, in this case, in that case,
everywhere, pointwise, almost surely, with probability one, of the appropriate size, of appropriate size,
of compatible sizes, in the euclidean norm, with respect to the euclidean norm, in the positive semidefinite order,
in the loewner order, in the semidefinite order, in the psd order, unless marked otherwise, unless stated otherwise,
unless otherwise stated, unless otherwise specified, unless noted otherwise, on the same probability space,
on a common probability space, on a probability space, of this lecture, of this section, of this chapter,
of these notes, of the lecture, of the section, of the chapter, simultaneously, at the same time, we like, you like,
we please, you please, once and for all, merely, already, of compatible dimensions, of appropriate dimensions,
of matching dimensions, instead, on the other hand, on the one hand, in contrast, by contrast, as always,
in closed form
"""

_LABELS = """
given, arbitrary, particular, specific, concrete, so called, usual, standard, ordinary, classical, basic, simple,
single, initial, starting, final, last, current, new, old, corresponding, associated, underlying, ambient, general,
generic, known, unknown, true, empirical, population, expected, training, test, regularized, penalized, total,
cumulative, averaged, running, generalization, excess, reference, candidate, query, observed, predicted, fitted, search,
regularization, online, learning, whole, entire, own, fresh, replacement, second, third, other, chosen,
labeled, nice, useful, key, elementary, well known, optimality, one step, per round, regression,
decision, real data, partial, minibatch, mini batch, tilted, noiseless, auxiliary, perturbed, inexact
telling: binary, zero one, constant, kernel, ridge, least squares, squared, momentum, confidence, discount, decay,
  damping, surrogate, classification
"""

_NARRATION = """
does not expand, does not increase, does not decrease, never increases, never decreases, no longer than,
no shorter than, up, out, down, back, we, us, it, this, that, these, then, so, can, will, may, do, does, did, have, has,
been, was, were, is, are, be, not, add, adding, added, subtract, subtracting, multiply, multiplying, divide, dividing,
sum, summing, summed, expand, expanding, expanded, rearrange, rearranging, rearranged, collect, collecting, combine,
combined, simplify, simplifying, cancel, canceling, cancelling, cancellation, telescope, telescoping, complete,
completing, square, squaring, open, move, moving, differentiate, differentiating, integrate, integrating, compute,
computing, computation, calculation, direct, directly, substitution, insert, plug, group, grouping, factor, factoring,
unroll, unrolling, bounding, bounded, discard, discarding, dropping, dropped, follow, follows, used, uses, applied,
applies, recall, note, observe, notice, part, item, proof, prove, proves, proved, claim, claimed, desired, required,
done, completes, concludes, finishes, qed, left, right, hand, line, lines, step, terms, both sides, above, below,
previous, preceding, earlier, once, twice, more, together, convexity, strong convexity, smoothness, lipschitzness,
linearity, minimality, monotonicity, concavity, symmetry, nonnegativity, positivity, independence, cauchy, schwarz,
jensen, young, holder, taylor, triangle, chain rule, fundamental theorem of calculus, inner product, logarithm, root,
tangent, upper, lower, exactly, immediately, easy, see
"""

_TELLING_VERBS = """
add admit agree amount balance beat behave bound break bring build buy cancel capture change coincide collapse combine
come compare compete complete compound contract control cost count cut decay decompose decrease depend differ
differentiate divide double drift expand express factor fall fit follow force gain go grow halve help improve incur
increase inherit invert keep lead leave lie limit look lose lower make match measure move multiply need pay preserve
project pull push raise reach rearrange recover reduce relate rescale respect rewrite rise scale settle sharpen shift
shrink simplify sit solve split square stay stretch subtract suffer sum telescope tell tighten trade turn unroll work
"""
TELLING_VERBS = frozenset(_TELLING_VERBS.split())
"""Everyday verbs. In "the error splits as …", what follows such a verb only puts a formula into words."""

_SPELLINGS = [
    (r"'s$|\.", ""),
    (r"(?<=[a-z]{3})is(e|ed|er|ers|es|ing|ation)$", r"iz\1"),
    (r"^centre$", "center"),
    (r"^centre", "centere"),
    (r"^neighbour", "neighbor"),
    (r"^lip[a-z]{3,6}z$", "lipschitz"),
    (r"^cvx$", "convex"),
    (r"^fns?$", "function"),
    (r"^alg$", "algorithm"),
    (r"(?<=[a-z]{3})ies$", "y"),
    (r"(?<=ss)es$|(?<=ish)es$", ""),
    (r"(?<=[a-z]{2}[^sui])s$|(?<=^lie)s$", ""),
]
_PLURAL_IS_ANOTHER_WORD = frozenset({"means", "conditions", "cases", "terms", "lets", "its", "has", "was", "does"})


@lru_cache(maxsize=1 << 14)
def stems(word: str) -> tuple[str, ...]:
    """The stems of one written word: "Nonnegative" and "non-negative" give the same two."""
    word = word.lower().replace("é", "e").replace("ö", "o")
    for pattern, replacement in _SPELLINGS if word not in _PLURAL_IS_ANOTHER_WORD else ():
        word = re.sub(pattern, replacement, word)
    return ("non", word[3:]) if word.startswith("non") and len(word) > 5 else (word,)


def _lexicon(tables: dict[Part, str]) -> dict[str, dict[Part, str]]:
    lexicon: dict[str, dict[Part, str]] = defaultdict(dict)
    for part, table in tables.items():
        for line in re.sub(r",\n\s*", ", ", table.strip()).splitlines():
            meaning, _, phrases = line.rpartition(": ")
            for phrase in phrases.split(", "):
                lexicon[" ".join(stem for word in phrase.split() for stem in stems(word))][part] = meaning or phrase
    return dict(lexicon)


LEXICON = _lexicon(
    {
        Part.OPENER: _OPENERS,
        Part.LINK: _LINKS,
        Part.VERB: _VERBS,
        Part.ADJECTIVE: _ADJECTIVES,
        Part.NOUN: _NOUNS,
        Part.PREPOSITION: _PREPOSITIONS,
        Part.DETERMINER: _DETERMINERS,
        Part.JOINT: _JOINTS,
        Part.NEGATION: _NEGATIONS,
        Part.HEDGE: _HEDGES,
        Part.TURN: _TURNS,
        Part.IDLE: _IDLE,
        Part.LABEL: _LABELS,
        Part.NARRATION: _NARRATION,
    }
)
PREFIXES = frozenset(phrase.rsplit(" ", cut)[0] for phrase in LEXICON for cut in range(1, phrase.count(" ") + 1))
