"""What the letters mean at one place in the notes."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from ...language import sorts
from ...language.sorts import USUAL_SIZE, Dimension, Sort
from ...language.terms import Term, symbol
from .syntax import Node

_SHARED = ("sides", "dead_ends")


@dataclass(frozen=True)
class Entry:
    """The meaning of one key."""

    term: Term
    """For a family such as `x_`, a function of the index, unless there are parameters."""
    parameters: tuple[Term, ...] = ()
    """Symbols of `term` that the name's indices stand for: S in `L_S`, t in `g_t = ∇f(x_t)`."""
    guessed: bool = False
    """Whether the notes never introduced it."""
    certain: bool = True
    """Whether the notes state its shape. Only such shapes can make a formula ill-formed."""
    first: Term | None = None
    last: Term | None = None
    """The ends of a family's range of indices, where they are known."""
    conditions: tuple[Term, ...] = ()
    """What its definition presupposes of the parameters, such as T ≥ 1 for a mean of T points."""
    others: tuple[Entry, ...] = ()
    """Earlier meanings whose parameters have other sorts, as `L_D` is to `L_S`."""


@dataclass
class Table:
    """Keys are those of `Node.key`. Reading a formula adds the letters that it had to guess."""

    entries: dict[str, Entry] = field(default_factory=dict)
    outcomes: dict[Term, Term] = field(default_factory=dict)
    """Each random symbol with its law, or with the set `integers(1, m)` if it is a uniform index."""
    weights: dict[tuple[Term, Term], Term] = field(default_factory=dict)
    """The probability of a random index with its set, if it is not uniform."""
    sizes: dict[Term, Term] = field(default_factory=dict)
    """The length of each sample."""
    domains: dict[Term, Term] = field(default_factory=dict)
    """The set that a function, or each function of a family, is declared on, if it is not the whole space."""
    dependent: dict[Term, Term] = field(default_factory=dict)
    """A symbol that a hypothesis ties to other symbols, with its `argmin` term or else that hypothesis.
    Under an expectation the term takes its place; with only a hypothesis, the expectation is not read."""
    hints: dict[str, str] = field(default_factory=dict)
    """How letters are used further on, from `foresee`."""
    recent: set[str] = field(default_factory=set)
    """The keys that were bound since `foresee` began this passage."""
    sides: set[Node] = field(default_factory=set)
    """The sides that `foresee` met, shared by every copy. A repair that agrees with one is likelier."""
    dead_ends: dict[Hashable, bool] = field(default_factory=dict)
    """The long searches for a reading that failed, by how they began, shared by every copy. True if surely."""
    dimension: Dimension = USUAL_SIZE
    """The size of a vector that nothing else settles: that of the latest declaration."""
    size_letters: set[str] = field(default_factory=set)
    """The letters that the notes may have written as sizes, and have not since declared to be real numbers."""
    allows_reuse: bool = True
    """Whether a letter that does not fit its meaning may be read afresh, with a doubt."""
    matrix_norm: str | None = None
    """`spectral` or `frobenius`, if the notes say what ‖A‖ means."""

    def copy(self) -> Table:
        new = Table.__new__(Table)
        for name, value in vars(self).items():
            setattr(new, name, value.copy() if name not in _SHARED and type(value) in (dict, set) else value)
        return new

    def adopt(self, other: Table) -> None:
        """Become like a changed copy, in place, since a caller may be holding one of our dictionaries."""
        for name, value in vars(other).items():
            own = getattr(self, name)
            if isinstance(own, dict) and name not in _SHARED:
                own.clear()
                own.update(value)
            else:
                setattr(self, name, value)

    def __contains__(self, key: str) -> bool:
        """Whether the notes have introduced it. With a function of one number come its derivatives."""
        if key not in self.entries and "′" in key:
            base = self.entries.get(key.replace("′", ""))
            return base is not None and not base.guessed and base.term.sort == sorts.function(sorts.REAL)
        return key in self.entries and not self.entries[key].guessed

    def is_certain(self, keys: tuple[str, ...]) -> bool:
        return all(self.entries[key].certain for key in keys if key in self.entries)

    def get(self, key: str) -> Term | None:
        return self.entries[key].term if key in self.entries else None

    def bind(
        self,
        key: str,
        term: Term,
        parameters: tuple[Term, ...] = (),
        first: Term | None = None,
        last: Term | None = None,
        certain: bool = True,
    ) -> Term:
        """Let a key mean any term."""
        old = self.entries.pop(key, None)
        self.recent.add(key)
        shape = [parameter.sort for parameter in parameters]
        earlier = (old, *old.others) if old and not old.guessed else ()
        others = tuple(
            replace(e, others=())
            for e in earlier
            if [parameter.sort for parameter in e.parameters] != shape and (e.parameters or key[-1] in "_^")
        )
        self.entries[key] = Entry(term, parameters, False, certain, first, last, others=others)
        return term

    def declare(self, key: str, sort: Sort, certain: bool = True) -> Term:
        """Let a key be a new symbol. For a family, `sort` is that of one entry."""
        for size in sorts.dimensions(sort)[-1:] if certain else ():
            self.dimension = size
        if certain:
            self.size_letters.update(sorts.dimensions(sort))
            self.size_letters -= {key} if sort == sorts.REAL else set()
        stem = key.rstrip("_^")
        return self.bind(key, symbol(stem.lstrip("\\"), sort if stem == key else sorts.sequence(sort)), certain=certain)

    def own_letters(self) -> set[str]:
        """Those that the notes introduce for something other than a size."""
        return {key for key in self.entries if key in self} - self.size_letters

    def forget(self, key: str) -> None:
        self.entries.pop(key, None)

    def twin(self, key: str) -> str | None:
        """The latest key that differs from this one only in its font, as 𝐱 from x, 𝒟 from D or ℓ from l."""
        plain = unstyled(key)
        return next((other for other in reversed(self.entries) if other != key and unstyled(other) == plain), None)


def unstyled(key: str) -> str:
    return key if key.isascii() else unicodedata.normalize("NFKD", key)


@dataclass(frozen=True)
class Reading:
    """What a formula means."""

    term: Term
    alternatives: tuple[Term, ...] = ()
    """Other fair readings."""
    undeclared: tuple[Term, ...] = ()
    """Its symbols that the notes never introduced."""
    indices: tuple[tuple[Term, Term], ...] = ()
    """Each undeclared index with the range that its families give it. A hypothesis holds for all of these."""
    conditions: tuple[Term, ...] = ()
    """What the notation presupposes, to be added to the hypotheses: m ≥ 1 for a sample, x ∈ C for f on C."""
    doubts: tuple[str, ...] = ()
    """Liberties that the reading took."""
    is_afresh: bool = False
    """Whether a letter's earlier meaning was set aside, and with it what was assumed of that letter."""


@dataclass(frozen=True)
class Declaration:
    """What a declaration or definition put in the table."""

    subjects: tuple[Term, ...]
    """What was introduced. For a family it is the entry at `index`, such as x(i)."""
    facts: tuple[Term, ...] = ()
    """The hypotheses that it states, already quantified over `index`."""
    index: Term | None = None
    where: Term | None = None
    """The range of `index`. A further property P of the subjects is `ForAll(index, P, where)`."""
    domain: Term | None = None
    """The set of a membership, or the domain of a signature."""
    undeclared: tuple[Term, ...] = ()
    doubts: tuple[str, ...] = ()
