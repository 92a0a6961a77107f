"""The records that say what each operator and each property is. `operators/` and `vocabulary` hold the entries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, TypeAlias

from .sorts import Sort

if TYPE_CHECKING:
    from .calculus import Pullback
    from .printer import Piece, Printer
    from .terms import Term

Sorts: TypeAlias = tuple[Sort, ...]
Shape: TypeAlias = Callable[[Sorts], Sort | None]
Show: TypeAlias = "Callable[[Printer, Term], Piece]"
Weights: TypeAlias = "list[tuple[Term, Term]]"


@dataclass(frozen=True)
class Operator:
    name: str
    shape: Shape | None
    """The result's sort, or None where the arguments do not fit. With no shape, each term carries its own sort."""
    show: Show | None = None
    """By default it is written as a call, name(a, b)."""
    _: KW_ONLY
    verb: str = ""
    """Completes "cannot … a vector and a number"."""
    binds: bool = False
    """Whether its arguments are (variable, body, *limits). The variable is bound in the body alone."""
    definition: Callable[..., Term] | None = None
    """Its meaning in other operators. `plain` writes that out, so no engine needs a rule for it."""
    domain: Callable[..., Term | None] | None = None
    """The condition on its arguments under which it is defined, which a proof must show. None means always."""
    presumes: Callable[..., list[Term]] | None = None
    """The properties that an author who writes it takes for granted."""
    derivative: Callable[[Term, Term, Pullback], Weights] | None = None
    """Given the term and a weight w: the parts of the term, each with the gradient of ⟨w, term⟩ in that part."""
    numpy: str = ""
    """The NumPy function with the same meaning on numbers."""
    sympy: str = ""
    """The SymPy class with the same meaning. Without one, it becomes an undefined function."""
    on_numbers: str = ""
    """The operator that it becomes where its vectors are numbers."""
    rewritable: bool = False
    """Whether an equation with such a term alone on its left is used to replace it."""
    kinked: bool = False
    """Whether it has corners, so that tests by derivatives are not worth trying."""
    triggers: bool = False
    """Whether facts about every argument of it are used at the arguments that a problem gives it."""
    specialised: bool = False
    """Whether a lemma that speaks of it is of no use to a problem that does not."""


@dataclass(frozen=True)
class Property:
    name: str
    phrase: str
    """How it is said, with {0}, {1}, ... for its arguments. A last argument that the phrase omits is its domain."""
    definition: Callable[..., Term | None]
    """None for a primitive property, of which only axioms and the engines' own rules speak."""
    _: KW_ONLY
    preposition: str = "on"
    """The word before its domain."""
    at_zero: str = ""
    """How it is said where its constant is 0."""
    graded: bool = False
    """Whether its arguments are (function, constant, domain)."""
    derivatives: int | None = None
    """How many continuous derivatives a function is built with to have it. A primitive property asserts just that."""


OPERATORS: dict[str, Operator] = {}
PROPERTIES: dict[str, Property] = {}
BINDERS: set[str] = set()
"""The operators that bind a variable. Every walk over a term asks, so they are kept at hand."""


def register(*operators: Operator) -> None:
    for operator in operators:
        if OPERATORS.setdefault(operator.name, operator) is not operator:
            raise ValueError(f"there is already an operator named {operator.name}")
        if operator.binds:
            BINDERS.add(operator.name)
