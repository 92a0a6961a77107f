"""The public names, each also available straight from `lemmacheck`."""

from fractions import Fraction
from .language.build import And, Exists, Expect, ForAll, If, Iff, Implies, In, Inf, Integral, Lambda, Max, Min, Ne, Not, Or, Product, SetOf, Sum, Sup, argmin, basis, between, det, diag, dimension, eigenvalue, eigenvector, exp, grad, hessian, identity, iid, indicator, inner, integers, inverse, log, named, norm, norm1, norm_inf, ones, outer, project, replaced, sign, spectral_norm, sqrt, trace
from .language.claim import Claim
from .language.sorts import ShapeError
from .language.terms import Eq, Term, zero
from .language.vocabulary import Closed, Concave, Continuous, Convex, ConvexSet, Diagonal, Diameter, Differentiable, DoublyStochastic, Finite, Invertible, Lipschitz, Loewner, Minimizer, Nonempty, Nonnegative, Orthogonal, PositiveDefinite, PositiveSemidefinite, PositiveSpectrum, Smooth, StrictlyConvex, StronglyConvex, Subgradient, Symmetric, TwiceDifferentiable
from .symbols import Count, Distribution, Example, Function, Integer, Loss, Matrix, Positive, Real, Sample, Sequence, Set, Vector
from .theorem import Refused, Slip, Theorem, algebra, by, calc, have, limit

__all__ = [
    "Fraction", "And", "Exists", "Expect", "ForAll", "If", "Iff", "Implies", "In", "Inf", "Integral", "Lambda",
    "Max", "Min", "Ne", "Not", "Or", "Product", "SetOf", "Sum", "Sup", "argmin", "basis", "between", "det", "diag",
    "dimension", "eigenvalue", "eigenvector", "exp", "grad", "hessian", "identity", "iid", "indicator", "inner",
    "integers", "inverse", "log", "named", "norm", "norm1", "norm_inf", "ones", "outer", "project", "replaced",
    "sign", "spectral_norm", "sqrt", "trace", "Claim", "ShapeError", "Eq", "Term", "zero", "Closed", "Concave",
    "Continuous", "Convex", "ConvexSet", "Diagonal", "Diameter", "Differentiable", "DoublyStochastic", "Finite",
    "Invertible", "Lipschitz", "Loewner", "Minimizer", "Nonempty", "Nonnegative", "Orthogonal", "PositiveDefinite",
    "PositiveSemidefinite", "PositiveSpectrum", "Smooth", "StrictlyConvex", "StronglyConvex", "Subgradient",
    "Symmetric", "TwiceDifferentiable", "Count", "Distribution", "Example", "Function", "Integer", "Loss", "Matrix",
    "Positive", "Real", "Sample", "Sequence", "Set", "Vector", "Refused", "Slip", "Theorem", "algebra", "by",
    "calc", "have", "limit",
]  # fmt: skip
