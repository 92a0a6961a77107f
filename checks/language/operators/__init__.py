"""One record for each operator, with its shapes, domain, derivative and notation."""

from . import analysis, arithmetic, atoms, functions, linear_algebra, logic

__all__ = ["analysis", "arithmetic", "atoms", "functions", "linear_algebra", "logic"]
