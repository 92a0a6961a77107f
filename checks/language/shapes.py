"""Every operation of the language, with the shapes it takes and gives.

A binder's arguments are (variable, body, *limits), and the variable is bound in the body alone.
"""

from __future__ import annotations

from typing import Any

from .sorts import (
    INTEGER,
    REAL,
    TRUTH,
    ShapeError,
    Sort,
    distribution,
    fits,
    function,
    matrix,
    sequence,
    subset,
    vector,
    widened,
)

BINDERS = frozenset({"lambda", "forall", "exists", "set_of", "sum", "product", "integral", "expect"})
SCALAR_FUNCTIONS = frozenset({"exp", "log", "sqrt", "sin", "cos"})
COMPARISONS = frozenset({"le", "lt", "ge", "gt"})

_VERBS = {
    "add": "add",
    "mul": "multiply",
    "div": "divide",
    "pow": "form a power from",
    "eq": "equate",
    "inner": "take the inner product of",
    "apply": "form a call from",
    "member": "test membership between",
    **dict.fromkeys(COMPARISONS, "compare"),
}


def result_sort(op: str, sorts: tuple[Sort, ...], data: Any) -> Sort:
    found = _arithmetic(op, sorts) or _linear_algebra(op, sorts) or _analysis(op, sorts) or _logic(op, sorts, data)
    if found is None:
        verb = _VERBS.get(op, f"apply {op.replace('_', ' ')} to")
        raise ShapeError(f"cannot {verb} {' and '.join(map(str, sorts))}")
    return found


def _common(sorts: tuple[Sort, ...]) -> Sort | None:
    if len(set(sorts)) == 1:
        return sorts[0]
    return REAL if sorts and all(sort.is_scalar for sort in sorts) else None


def _arithmetic(op: str, sorts: tuple[Sort, ...]) -> Sort | None:
    scalars = all(sort.is_scalar for sort in sorts)
    match op, sorts:
        case ("add", (first, _, *_)) | ("neg", (first,)) if first.is_linear:
            return _common(sorts)
        case ("mul" | "max" | "min", (_, _)) | ("abs", (_,)) if scalars:
            return _common(sorts)
        case "mul", (factor, scaled) if factor.is_scalar and scaled.is_linear:
            return scaled
        case "div", (top, bottom) if top.is_linear and bottom.is_scalar:
            return widened(top)
        case "pow", (_, _) if scalars:
            return REAL
        case "floor" | "ceil" | "sign", (_,) if scalars:
            return INTEGER
        case _, (_,) if scalars and op in SCALAR_FUNCTIONS:
            return REAL
        case "if", (Sort("truth"), _, _):
            return _common(sorts[1:])
    return None


def _linear_algebra(op: str, sorts: tuple[Sort, ...]) -> Sort | None:
    match op, sorts:
        case "mul", (Sort("matrix", (rows, inside)), Sort("matrix", (other, columns))) if inside == other:
            return matrix(rows, columns)
        case "mul", (Sort("matrix", (rows, inside)), Sort("vector", (other,))) if inside == other:
            return vector(rows)
        case "inner", (Sort("vector") as left, right) if left == right:
            return REAL
        case "outer", (Sort("vector", (rows,)), Sort("vector", (columns,))):
            return matrix(rows, columns)
        case ("norm" | "norm1" | "norm_inf", (Sort("vector"),)) | ("spectral_norm", (Sort("matrix"),)):
            return REAL
        case "transpose", (Sort("matrix", (rows, columns)),):
            return matrix(columns, rows)
        case "diag", (Sort("vector", (size,)),):
            return matrix(size, size)
        case "inverse" | "trace" | "det", (Sort("matrix", (rows, columns)),) if rows == columns:
            return sorts[0] if op == "inverse" else REAL
        case "eigenvalue" | "eigenvector", (Sort("matrix", (rows, columns)), Sort("integer")) if rows == columns:
            return REAL if op == "eigenvalue" else vector(rows)
    return None


def _analysis(op: str, sorts: tuple[Sort, ...]) -> Sort | None:
    match op, sorts:
        case "lambda", (variable, body):
            return function(variable, widened(body))
        case "apply", (Sort("function", (wanted, result)), given) if fits(given, wanted):
            return result
        case "grad", (Sort("function", (wanted, Sort("real"))), given) if wanted != INTEGER and fits(given, wanted):
            return wanted if wanted.is_linear else None
        case "hessian", (Sort("function", (Sort("vector", (size,)) as wanted, Sort("real"))), given) if given == wanted:
            return matrix(size, size)
        case "sum", (Sort("integer"), body, Sort("integer"), Sort("integer")) if body.is_linear:
            return widened(body)
        case "product", (Sort("integer"), body, Sort("integer"), Sort("integer")) if body.is_scalar:
            return REAL
        case "integral", (Sort("real"), body, low, high) if body.is_linear and low.is_scalar and high.is_scalar:
            return widened(body)
        case "expect", (variable, body, law) if body.is_linear and law == distribution(variable):
            return widened(body)
        case "iid", (Sort("distribution", (outcome,)), Sort("integer")):
            return distribution(sequence(outcome))
        case "inf" | "sup" | "argmin", (Sort("function", (point, Sort("real"))), domain) if domain == subset(point):
            return point if op == "argmin" else REAL
        case "project", (Sort("set", (member,)), point) if member.is_linear and fits(point, member):
            return member
    return None


def _logic(op: str, sorts: tuple[Sort, ...], data: Any) -> Sort | None:
    match op, sorts:
        case ("named", (value,)) | ("assuming", (value, Sort("truth"))):
            return value
        case _, (left, right) if op in COMPARISONS and left.is_scalar and right.is_scalar:
            return TRUTH
        case "eq", (left, right) if _common(sorts) and left != TRUTH:
            return TRUTH
        case ("and" | "or", _) | ("not", (_,)) | ("implies", (_, _)) if all(sort == TRUTH for sort in sorts):
            return TRUTH
        case "forall" | "exists", (_, Sort("truth")):
            return TRUTH
        case "set_of", (variable, Sort("truth")):
            return subset(variable)
        case "choice", (Sort("set", (member,)),):
            return member
        case "member", (point, Sort("set", (member,))) if fits(point, member):
            return TRUTH
        case "is", _ if isinstance(data, str):
            return TRUTH
    return None
