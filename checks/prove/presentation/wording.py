"""The prover's terms in the author's words: with their abbreviations, and with a plain letter for all that is new."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count

from ...kernel.algebra import RESERVED, Algebra
from ...language.build import norm
from ...language.claim import Claim
from ...language.registry import BINDERS
from ...language.substitution import plain, rebuilt, substitute
from ...language.terms import Eq, Term, make, number, subterms, symbol
from ...language.tidying import tidied
from ..matching import Match

_LETTERS = {"integer": "ijkl", "real": "tsrc", "vector": "wvuh", "matrix": "MNQ", "function": "SRT", "element": "z"}
_REWORDED = frozenset({"argmin", "choice", "inf", "sup", "sum", "expect", "integral", "inverse", "project", "lambda"})
"""Normal forms rewrite the inside of these beyond recognition."""


class Wording:
    def __init__(self, claim: Claim) -> None:
        nodes = list(subterms(claim.goal, *claim.given))
        self._symbols = set(claim.plain().symbols)
        self._taken = {node.data for node in nodes if node in self._symbols or node.op in ("named", "dimension")}
        self._authors: dict[Term, Term] = {}
        for node in sorted(nodes, key=lambda node: not _is_abbreviation(node)):
            if node.op == "named" and node.args[0].op == "lambda":
                continue
            if plain(node).op not in ("symbol", "number"):
                self._authors.setdefault(plain(node), node)
        self._maps = [call for node in nodes if node.op == "named" for call in _calls(node)]
        self._by_normal_form: dict[Algebra, dict[Term, Term]] = {}
        self._identities = Algebra()
        self._letters: dict[Term, Term] = {}
        self._new_points: dict[Term, Term] = {}
        self.introductions: list[tuple[Term, str]] = []
        """What each new letter stands for. The caller takes these out, and says them before it uses the letter."""

    def __call__(self, term: Term, algebra: Algebra) -> Term:
        spoken = self._spoken(term, algebra, {})
        is_sign = spoken.op in ("le", "lt") and spoken.args[0] is number(0) and term not in self._authors
        return make("ge" if spoken.op == "le" else "gt", *spoken.args[::-1]) if is_sign else spoken

    def _spoken(self, term: Term, algebra: Algebra, bound: dict[Term, Term]) -> Term:
        if term.op == "symbol":
            return self._symbol(term, bound)
        if term in self._authors and all(self._symbol(free, bound) is free for free in term.free):
            return self._authors[term]
        for call, body, parameters in self._maps:
            match = body.op == term.op and Match(parameters).extended(body, term)
            if match and match.changes_no_sort and len(match.values) == len(parameters):
                return substitute(call, {p: self._spoken(value, algebra, bound) for p, value in match.values.items()})
        is_ground = not any(free in bound for free in term.free)
        if is_ground and term.op in _REWORDED:
            normal = algebra.normal(term)
            if (known := self._known_as(normal, algebra)) is not None:
                return known
            if term.op == "choice" or (term.op == "argmin" and term.args[0].op == "lambda"):
                return self._introduce(term, algebra)
        is_point = is_ground and term.op == "add" and term.sort.kind == "vector"
        if is_point and _length(shorter := self._identities.normal(term)) < _length(term):  # x − ηg − x is −ηg
            return self._spoken(shorter, algebra, bound)
        return self._from_parts(term, algebra, bound)

    def _from_parts(self, term: Term, algebra: Algebra, bound: dict[Term, Term]) -> Term:
        if term.op in BINDERS:
            variable, body, *limits = term.args
            taken = self._taken | {letter.data for letter in bound.values()}
            letter = symbol(_unused(variable, taken), variable.sort)
            inside = self._spoken(body, algebra, {**bound, variable: letter})
            return rebuilt(term, [letter, inside, *(self._spoken(limit, algebra, bound) for limit in limits)])
        args = [self._spoken(arg, algebra, bound) for arg in term.args]
        if term.op in ("inner", "norm") and any(arg.op == "zero" for arg in args):
            return number(0)
        if term.op in ("inner", "mul") and args[0] is args[-1] and term.sort.is_scalar:
            return (norm(args[0]) if term.op == "inner" else args[0]) ** 2
        if term.op in ("norm", "abs") and args[0].op == "neg":
            args = list(args[0].args)
        return tidied(rebuilt(term, args))

    def _symbol(self, variable: Term, bound: dict[Term, Term]) -> Term:
        if variable in bound or variable in self._symbols:
            return bound.get(variable, variable)
        if variable not in self._letters:
            self._letters[variable] = self._new_letter(variable)
        return self._letters[variable]

    def _new_letter(self, like: Term) -> Term:
        letter = symbol(_unused(like, self._taken), like.sort)
        self._taken.add(letter.data)
        return letter

    def _known_as(self, normal: Term, algebra: Algebra) -> Term | None:
        if algebra not in self._by_normal_form:
            own = [term for term in self._authors if term.op in _REWORDED and self._symbols.issuperset(term.free)]
            self._by_normal_form[algebra] = {algebra.normal(term): self._authors[term] for term in reversed(own)}
        named = (letter for point, letter in self._new_points.items() if algebra.normal(point) is normal)
        return self._by_normal_form[algebra].get(normal, next(named, None))

    def _introduce(self, point: Term, algebra: Algebra) -> Term:
        if point.op == "argmin":
            letter = self._new_letter(symbol("w*", point.sort))
            meaning = Eq(letter, self._from_parts(point, algebra, {})), "a name for this minimiser"
        else:
            variable, condition = point.args[0].args
            letter = self._new_letter(variable)
            meaning = self._spoken(condition, algebra, {variable: letter}), f"there is such a {letter.data}: choose one"
        self._new_points[point] = letter
        self.introductions.append(meaning)
        return letter


def _is_abbreviation(term: Term) -> bool:
    return term.op == "named" or (term.op == "apply" and _is_abbreviation(term.args[0]))


def _length(vector: Term) -> int:
    return sum(map(_length, vector.args)) if vector.op in ("add", "neg") else 1


def _unused(like: Term, taken: set[str]) -> str:
    """The prover numbers and primes its letters to keep all its attempts apart. One proof needs far fewer."""
    own = [] if like.data.startswith(RESERVED) else [like.data.rstrip("′0123456789")]
    letters = [*filter(None, own), *_LETTERS.get(like.sort.kind, "X")]
    numbered = (f"{letters[0]}_{k}" for k in count(1))
    return next(name for name in chain(letters, [f"{letters[0]}′"], numbered) if name not in taken)


def _calls(name: Term) -> Iterator[tuple[Term, Term, frozenset[Term]]]:
    """A defined function called on one, two, ... placeholders, each with its value written out."""
    call = name
    parameters: list[Term] = []
    while plain(call).op == "lambda" or (call is name and name.args[0].op == "lambda"):
        parameters.append(symbol(f"?{len(parameters)}", call.sort.parts[0]))
        call = call(parameters[-1])
        if plain(call).args:
            yield call, plain(call), frozenset(parameters)
