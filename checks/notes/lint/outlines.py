"""A formula without the choices of its typist: the order of terms and factors, and how a quotient or a root is set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..formulas.syntax import NOTHING, Node, name, spelled
from .trees import arguments, is_transposed, juxtaposed, number, plain, terms, unwrapped, variables

_FUNCTIONS = frozenset("fghFGJLRℓσφΦΓH")
_OF_CHANCE = {"P": "P", "p": "P", "Pr": "P", "E": "E", "Var": "Var", "Cov": "Cov"}
_EXTREMA = {"sup": "max", "inf": "min"} | {word: word for word in ("max", "min", "argmax", "argmin")}
_RELATIONS = {"<": "≤", ">": "≥", "≔": "=", "←": "="}


@dataclass(frozen=True, order=True)
class Outline:
    kind: str
    """`sum`, `product`, `letter`, `number`, or the name of an operation on its parts."""
    text: str = ""
    parts: tuple[Outline, ...] = ()
    power: Fraction = Fraction(1)
    is_negative: bool = False
    node: Node = field(default=NOTHING, compare=False)

    def walk(self) -> Iterator[Outline]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def negated(self) -> Outline:
        if self.kind == "sum" and self.power == 1 and not self.is_negative:
            return replace(self, parts=tuple(sorted(part.negated() for part in self.parts)))
        return replace(self, is_negative=not self.is_negative)

    @property
    def base(self) -> Outline:
        return replace(self, power=Fraction(1), is_negative=False)

    @property
    def factors(self) -> tuple[Outline, ...]:
        is_spread = self.kind == "product" and self.power == 1
        return self.parts if is_spread else (replace(self, is_negative=False),)


ZERO = Outline("number", "0")


def relation(left: Outline, sign: str, right: Outline, node: Node) -> Outline:
    return Outline("relation", _RELATIONS.get(sign, sign), (left, right), node=node)


def balanced(whole: Outline) -> Outline:
    """A relation with all its terms on the left, and no ≥."""
    left, right = whole.parts[::-1] if whole.text == "≥" else whole.parts
    sides = [side.parts if side.kind == "sum" and side == side.base else (side,) for side in (left, right.negated())]
    moved = tuple(sorted(term for side in sides for term in side if (term.kind, term.text) != ("number", "0")))
    return relation(Outline("sum", "", moved, node=whole.node), whole.text.replace("≥", "≤"), ZERO, whole.node)


def outline(node: Node) -> Outline:
    return replace(_outline(unwrapped(node)), node=node)


def _outline(node: Node) -> Outline:
    if len(factors := juxtaposed(node, _multiplies)) > 1:
        return product(outline(factor) for factor in factors if factor.kind != "times")
    match node:
        case Node("add"):
            signed = [outline(term).negated() if is_minus else outline(term) for is_minus, term in terms(node)]
            if any(part.text in ("±", "∓") for part in node.parts):
                return Outline("other", "±", tuple(signed))
            return Outline("sum", "", tuple(sorted(signed))) if signed[1:] else signed[0]
        case Node("number", "0.5"):
            return Outline("number", "2", power=Fraction(-1))
        case Node("number", text) | Node("name", "π" | "γ" as text, (Node("nothing"), Node("nothing"))):
            return Outline("number", text)
        case Node("name", _, (_, order)) if node.text == "f" and order != NOTHING:
            return Outline("derivative", "", (outline(name("f")), outline(order)))
        case Node("name"):
            return Outline("letter", spelled(node))
        case Node("fraction" | "slash", _, (above, below)):
            return product([outline(above), _raised(outline(below), Fraction(-1))])
        case Node("sqrt", _, (base, Node("nothing"))):
            return _raised(outline(base), Fraction(1, 2))
        case Node(_, _, (base, *_)) if is_transposed(node):
            return Outline("transpose", "", (outline(base),))
        case Node("power", _, (base, exponent)):
            if base == name("e"):
                return Outline("exp", "", (outline(exponent),))
            power = _numeral(exponent)
            return _raised(outline(base), power) if power else Outline("power", "", (outline(base), outline(exponent)))
        case Node("operator", "det", (argument, *_)) | Node("norm", _, (argument, _)):
            return Outline("norm", "", (outline(argument),))
        case Node("operator", word, (argument, _, Node("nothing"))):
            return Outline("log" if word in ("ln", "lg") else word, "", (outline(argument),))
        case Node("group", "⟨⟩", (Node("list", _, (left, right)),)):
            return product([Outline("transpose", "", (outline(left),), node=left), outline(right)])
        case Node("expect", word, (_, argument)):
            return _of_chance(_OF_CHANCE.get(word, "E"), argument)
        case Node("plain_e", _, (_, argument)):
            return _of_chance("E", argument)
        case Node("call", _, (Node("name", letter), argument)) if plain(letter) in _OF_CHANCE:
            return _of_chance(_OF_CHANCE[plain(letter)], argument)
        case Node("call", _, (Node("nabla", _, (operand, _, Node("number", "2"))), passed)):
            return Outline("hessian", "", (outline(replace(node, parts=(operand, passed))),))
        case Node("nabla", _, (operand, _, Node("number", "2"))):
            return Outline("hessian", "", (outline(operand),))
        case Node("derivative", _, (operand, variable, *more)) if len(more) + (variable.kind == "power") == 1:
            return Outline("hessian", "", (outline(operand),))
        case Node("call", _, (callee, _)):
            return Outline("call", "", (outline(callee), *map(outline, arguments(node))))
        case Node("nabla", _, (operand, _, Node("nothing"))):
            return Outline("gradient", "", (outline(operand),))
        case Node("big", "∑", (_, _, body)) | Node("integral", _, (_, body, _, _)):
            inner = outline(body)
            return Outline("total", "", (replace(inner, is_negative=False),), is_negative=inner.is_negative)
        case Node("big", word, (_, _, body)) if word in _EXTREMA and len(bound := variables(node)) == 1:
            return Outline("extremum", _EXTREMA[word], (outline(bound[0]), outline(body)))
        case Node("chain", _, (left, sign, right)):
            return relation(outline(left), sign.text, outline(right), node)
        case Node("group", "()" | "[]" | "{}", (entries,)):
            return outline(entries)
        case Node("list") | Node("binary", "∩"):
            return Outline("joint", "", tuple(sorted(map(outline, node.parts))))
    return Outline(
        node.kind, "" if node.kind in ("given", "choose", "factorial") else node.text, tuple(map(outline, node.parts))
    )


def _of_chance(kind: str, argument: Node) -> Outline:
    return Outline(kind, "", (outline(argument.parts[0] if argument.kind == "group" else argument),))


def _multiplies(callee: Node, argument: Node) -> bool:
    """Nobody calls a function on 1 - p, or one named y or λ on a sum."""
    if callee.kind == "call":
        return True
    if unwrapped(argument).kind != "add" or callee.kind not in ("name", "power", "operator"):
        return False
    is_function = callee.kind == "name" and (plain(callee.text) in _FUNCTIONS or plain(callee.text) in _OF_CHANCE)
    return not is_function or (callee.text == "p" and number(terms(argument)[0][1]) == 1)


def _numeral(node: Node) -> Fraction | None:
    (is_minus, term), *others = terms(node)
    term = unwrapped(term)
    above, below = map(number, term.parts) if term.kind in ("fraction", "slash") else (number(term), 1)
    if others or not above or not below or max(abs(above), abs(below)) > 100:
        return None
    return Fraction(above) / Fraction(below) * (-1 if is_minus else 1)


def _raised(base: Outline, power: Fraction) -> Outline:
    if base.is_negative:
        return Outline("group", "", (base,), power, node=base.node)
    return product(replace(factor, power=factor.power * power) for factor in base.factors)


def product(factors: Iterable[Outline]) -> Outline:
    found = list(factors)
    spread = sorted(part for factor in found for part in factor.factors if (part.kind, part.text) != ("number", "1"))
    whole = Outline("product", "", tuple(spread)) if spread[1:] else spread[0] if spread else Outline("number", "1")
    return whole.negated() if sum(factor.is_negative for factor in found) % 2 else whole
