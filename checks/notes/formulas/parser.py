"""A precedence parser from tokens to syntax. What only the meaning of the letters can settle is left open."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ..documents.commands import STRUCK
from ..documents.tokens import LOST
from . import symbols
from .brackets import with_bar_as_comma, with_bars_paired, with_lone_bars_named
from .clauses import cut, is_sign, separated
from .cursor import Cursor, has_sum
from .hints import is_bold
from .integrals import integrand
from .phrases import is_connective
from .scoping import applied, bounded, divided, either, joined, product, summed
from .syntax import NOTHING, Lost, Node, Unread, is_letter, name
from .table import unstyled
from .tokens import Token, spelling

FACTOR_LIMIT = 60
_BIG = (*symbols.BIG, "min", "max", "inf", "sup", "argmin", "argmax")
_RANDOM = ("𝔼", "Var", "Cov", "Pr")
_PLAIN_E = ("E", "𝐄")
_BRACKETS = ("()", "[]", "{}")
_SIGNS = ("+", "-", "±", "∓")
_MARKS = {"*": "*", "+": "⁺", "-": "⁻", "∘": "°", "†": "†", "′": "′", **{mark: mark for mark in "♯♮♭⋄"}}
_LOOSEST_FIRST = (("over", "atop"), ("↦",), (":",), ("mod",), symbols.LIKE_UNIONS)
_INFIX_KINDS = {"↦": "mapsto", "over": "fraction", "atop": "choose"}
_NEVER_CALLED = ("fraction", "sqrt", "norm", "operator", "expect", "plain_e", "choose", "factorial", "array", "either")
_AFTER_DELTA = "xyzwθtpquvαβλ"
_BLANK = ("space", "gap", "cell", "row")


def parse(tokens: Sequence[Token], position: int, is_whole: bool) -> Node:
    """One side of a relation. What is not understood becomes an `opaque` node, and the rest stands.

    Unless it `is_whole`, the sentence or another side may hold what it lacks, so it is not called malformed.
    """
    solid = [token for token in tokens if token.kind not in _BLANK]
    if not solid:
        return Node("unread", "a side of the relation is missing", (), position, position)
    start, end = solid[0].start, solid[-1].end
    if strays := _strays(solid):
        bracket = strays[0].text.replace("⦃", "{").replace("⦄", "}")
        fault = f"the bracket {bracket} is never {'closed' if bracket in '([{⟨⌊⌈' else 'opened'}"
        return Node("malformed", fault, tuple(_leaf("stray", stray) for stray in strays), start, end)
    try:
        side = content(tokens, 0, is_whole)
        return side if is_whole or side.kind != "malformed" else _opaque(solid)
    except Lost as fault:
        return Node("unread", str(fault), (), start, end)
    except Unread:
        return _opaque(solid)


def _strays(tokens: Sequence[Token]) -> list[Token]:
    return [found for token in tokens for found in ([token] if token.kind == "stray" else _strays(token.inside))]


def _opaque(tokens: Sequence[Token]) -> Node:
    solid = [token for token in tokens if token.kind not in _BLANK]
    if not solid:
        raise Unread("nothing is written here")
    return Node("opaque", spelling(solid), (), solid[0].start, solid[-1].end)


def content(tokens: Sequence[Token], depth: int, is_side: bool = False) -> Node:
    """What stands in brackets or under a sum: an expression, a list, a chain, or several conditions."""
    tokens = with_lone_bars_named([token for token in tokens if token.kind not in ("gap", "cell", "row")])
    for bar in ("‖", "|"):
        if sum(token[:2] == ("bar", bar) for token in tokens) % 2 and _is_certainly_unpaired(tokens, bar):
            return replace(_opaque(tokens), kind="malformed", text=f"a bar {bar} has no partner")
    (what, conditioning), *conditions = cut(tokens, lambda token: token.means("∣"))
    try:
        if conditioning:
            condition = [
                token for run, bar in conditions for token in (*run, bar and Token("mark", ",", *bar[2:4])) if token
            ]
            return joined("given", "", _clauses(what, depth), _clauses(condition, depth))
        return _clauses(tokens, depth, is_side)
    except Lost:
        raise
    except Unread:
        return _opaque(tokens)


def _is_certainly_unpaired(tokens: Sequence[Token], bar: str) -> bool:
    """A lone bar between two operands may be an operator, and `||` may be closed by `‖`."""
    solid = [token for token in tokens if token.kind != "space"]
    bars = [position for position, token in enumerate(solid) if token.kind == "bar"]
    doubled = any(solid[a].text == solid[b].text == "|" and b == a + 1 for a, b in pairwise(bars))
    if len(solid) == len(bars) or (bar == "‖" and doubled) or any(token.means("∣") for token in solid):
        return False
    is_inner = 0 < bars[0] < len(solid) - 1 and "operator" not in (solid[bars[0] - 1].kind, solid[bars[0] + 1].kind)
    return len(bars) > 1 or not is_inner


def _clauses(tokens: Sequence[Token], depth: int, is_side: bool = False) -> Node:
    separators = (";", "∧") if sum(map(is_sign, tokens)) > 1 else (";",)
    tokens = [token._replace(text=",") if token.means(*separators) else token for token in tokens]
    if not any(map(is_sign, tokens)):
        return _listing(tokens, depth, is_side)
    clauses = []
    for stretch, joint in cut(tokens, _joins_clauses):
        solid = [clause for clause, _ in separated(stretch) if any(token.kind not in _BLANK for token in clause)]
        clauses += [_chain(clause, depth) for clause in solid]
        if joint and not (joint.means(":") or _says(joint, "and", "st", "such that")):
            clauses.append(_opaque([joint]))
    return joined("conditions", "", *clauses) if len(clauses) > 1 else clauses[0] if clauses else _opaque(tokens)


def _joins_clauses(token: Token) -> bool:
    is_words = token.kind == "text" and is_connective(token)
    return is_words or token.means(":", "∀", "∃", "∃!", "∄", "⇒", "⇔") or _says(token, "and", "st")


def _chain(tokens: Sequence[Token], depth: int) -> Node:
    parts = []
    for side, sign in cut(tokens, is_sign):
        parts += [_listing(side, depth), *([_leaf("relation", sign)] if sign else [])]
    return joined("chain", "", *parts) if len(parts) > 1 else parts[0]


def _listing(tokens: Sequence[Token], depth: int, is_side: bool = False) -> Node:
    runs = cut(tokens, lambda token: token.means(","))
    if len(runs) > FACTOR_LIMIT:
        raise Lost(f"a list is past the limit of {FACTOR_LIMIT} entries")
    entries = [_expression(run, depth + 1, is_side and not comma) for run, comma in runs]
    return joined("list", "", *entries) if len(entries) > 1 else entries[0]


def _expression(tokens: Sequence[Token], depth: int, ends_side: bool = False) -> Node:
    try:
        return _Parser(tokens, depth).whole(ends_side)
    except Lost:
        raise
    except Unread:
        return _opaque(tokens)


def _leaf(kind: str, token: Token, text: str | None = None, parts: tuple[Node, ...] = ()) -> Node:
    return Node(kind, token.text if text is None else text, parts, token.start, token.end)


class _Parser(Cursor):
    ends_side = False

    def _alone(self, tokens: Sequence[Token]) -> Node:
        return _expression(tokens, self.depth + 1)

    def whole(self, ends_side: bool) -> Node:
        self.ends_side = ends_side
        if len(self.rest) == 1 and self._peek().means("·", ":"):
            return _leaf("hole", self._take())
        node = self._infix(0)
        if self.rest:
            raise Unread(f"{self._peek().text} is not understood here")
        return node

    def _infix(self, level: int) -> Node:
        """Sums, joined by operators that bind at least as tightly as those of this level."""
        left = self._sum()
        while found := [n for n, signs in enumerate(_LOOSEST_FIRST) if n >= level and self._peek().means(*signs)]:
            self._deeper()
            sign = self._take().text
            right = self._infix(found[0] + (sign != "↦"))
            kind = _INFIX_KINDS.get(sign, "binary")
            left = joined(kind, "" if sign in ("over", "atop") else sign, left, right)
        return left

    def _sum(self) -> Node:
        terms: list[Node] = []
        while not terms or self._peek().means(*_SIGNS):
            sign = self._take() if self._peek().means(*_SIGNS) else None
            start = (sign or self._peek()).start
            term = self._after(sign, self._term) if sign and terms else self._term()
            terms.append(self._node("signed", sign.text if sign else "", start, term))
        return summed(terms)

    def _term(self) -> Node:
        """A product. One that is not understood is opaque as far as the next sign, unless words may govern more."""
        first, count, depth = self._peek(), len(self.rest), self.depth
        try:
            node = self._product()
            if not self.rest or self._peek().means(*_SIGNS, *(sign for level in _LOOSEST_FIRST for sign in level)):
                return node
        except Lost:
            raise
        except Unread:
            pass
        self.rest = [*self.all[: count - 1], first]
        if not count or any(token.kind in ("text", "mark", "bar", "relation") for token in self.rest):
            raise Unread("the term is not understood")
        taken = [self._take()]
        while self.rest and not (self._peek().means(*_SIGNS) and taken[-1].kind != "operator"):
            taken.append(self._take())
        self.depth = depth
        return _opaque(taken)

    def _after(self, operator: Token, operand: Callable[[], Node]) -> Node:
        """The right operand. In brackets or after an arrow, a last sign may tell a direction, as in F(x-)."""
        if self.rest or not self.ends_side:
            return operand()
        return _leaf("malformed", operator, f"nothing follows the operator {operator.text}")

    def _product(self, stop: tuple[str, ...] = ()) -> Node:
        factors = [self._factor()]
        for _ in range(FACTOR_LIMIT):
            if self._peek().means(*stop) or ("𝔼" in stop and self._peek().text in _PLAIN_E):
                break
            if self._peek().means("·", "×", "*"):
                sign = self._take()
                factors += [
                    _leaf("times", sign),
                    self._factor() if sign.means("*") else self._after(sign, self._factor),
                ]
            elif self._peek().means("/") and factors[-1].kind == "partial" and self._peek(1).means("∂"):
                del self.rest[-2:]
                factors[-1] = joined("derivative", "", factors[-1].parts[0], self._factor())
            elif self._peek().means("/") and self._is_leibniz(factors):
                del self.rest[-2:]
                factors = [self._node("derivative", "", factors[0].start, product(factors[1:]), self._factor())]
            elif self._peek().means("/"):
                self._take()
                self._deeper()
                factors = [divided(factors, self._run(("/",)))]
            elif self._peek().means("∧", "∨"):
                factors = [joined("binary", self._take().text, product(factors), self._run(("/",)))]
            elif self._peek().means(*symbols.LIKE_PRODUCTS):
                self._deeper()
                operator = self._take().text
                operator += self._take().text + spelling([self._argument()]) if self._peek().means("_") else ""
                factors = [joined("binary", operator, product(factors), self._product(stop + symbols.LIKE_PRODUCTS))]
            elif self._peek().means("at"):
                self._take()
                self._deeper()
                factors = [self._node("evaluated", "", factors[0].start, product(factors), *self._scripts())]
            elif self._starts_factor():
                factors.append(self._factor())
            else:
                break
        else:
            raise Lost(f"a product is past the limit of {FACTOR_LIMIT} factors")
        return product(factors)

    def _is_leibniz(self, factors: list[Node]) -> bool:
        """Whether the slash ahead is that of `dy/dx`."""
        is_below = self._peek(1)[:2] == ("letter", "d") and self._peek(2).kind == "letter"
        return is_below and len(factors) == 2 and factors[0] == name("d") and factors[1].kind != "number"

    def _run(self, also: tuple[str, ...] = ()) -> Node:
        """Factors that stand close together, as after `log` or a slash."""
        factors = [self._factor()]
        while self._peek().start not in self.spaced and len(factors) < FACTOR_LIMIT:
            token = self._peek()
            if token.kind != "letter" and not (also and (token.text in ("()", "‖", "|") or token.means("√"))):
                break
            factors.append(self._factor())
        return product(factors)

    def _factor(self) -> Node:
        depth = self.depth
        self._deeper()
        if self._peek().means("-"):
            start = self._take().start
            node = summed([self._node("signed", "-", start, self._factor())])
        else:
            node = self._postfixes(self._primary())
        self.depth = depth
        return node

    def _postfixes(self, node: Node) -> Node:
        while True:
            token = self._peek()
            if token.means("^"):
                self._take()
                node = self._raised(node, self._argument())
            elif token.means("_"):
                self._take()
                argument = self._argument()
                if node.kind == "name" and [part.text for part in argument.inside[:2]] == ["1", ":"]:
                    # a_{1:t} is a family of its own.
                    node, argument = self._renamed(node, "_1:"), argument._replace(inside=argument.inside[2:])
                node = self._lowered(node, self._script(argument)) if self._tokens(argument) else node
            elif token.means("′") and node.kind == "name" and is_bold(node.text) and is_bold(self._peek(1).text):
                node = self._node("transpose", self._take().text, node.start, node)
            elif token.means("′", "⊤"):
                node = self._raised(node, self._take())
            elif token.means("!") and self._peek(1).means("!"):
                twice = _leaf("name", self._take(), self._take().text * 2, (NOTHING, NOTHING))
                node = self._node("call", "macro", node.start, twice, joined("group", "()", node))
            elif token.means("!"):
                node = self._node("factorial", self._take().text, node.start, node)
            elif token.kind == "group" and token.text in _BRACKETS and self._is_callable(node, token):
                node = joined("call", "", node, self._event(node.text))
            else:
                return node
            self._deeper()

    def _is_callable(self, node: Node, group: Token) -> bool:
        if node.kind == "number":
            return node.text == "1" and any(is_sign(token) for token in group.inside)
        if node.kind == "power" and (node.parts[0].kind == "number" or node.parts[0] == name("e")):
            return False
        if node.kind == "call" and group.start in self.spaced:
            return False
        return node.kind not in _NEVER_CALLED

    def _script(self, argument: Token) -> Node:
        tokens = self._tokens(argument)
        if len(tokens) == 1 and (tokens[0].kind in ("text", "word") or tokens[0].means(*_MARKS, *"⊥⊤∨∧×")):
            return _leaf("label", argument, tokens[0].text.strip())
        if len(tokens) == 2 and tokens[1].means("*"):
            return _leaf("label", argument, tokens[0].text + "*")
        if (signs := "".join(token.text for token in tokens)) in ("++", "≥0", ">0", "0-1", "0/1", "01"):
            return _leaf("label", argument, signs if signs[0] != "0" else "01")
        if _has_blanks(tokens) and tokens[-1].kind != "number":
            places = [_leaf("hole", token, "·") if token.means("·", "*") else self._alone([token]) for token in tokens]
            return _leaf("list", argument, "", tuple(places))
        script = self._operand(argument)
        return _opaque(tokens) if script.kind == "malformed" and len(tokens) < 5 else script

    def _operand(self, argument: Token) -> Node:
        tokens = self._tokens(argument)
        node = content(tokens, self.depth) if tokens else _leaf("opaque", argument, "{}")
        return Node(node.kind, node.text, node.parts, argument.start, argument.end)

    def _scripts(self) -> tuple[Node, Node]:
        found = {"_": NOTHING, "^": NOTHING}
        while self._peek().means("_", "^") and found[self._peek().text] == NOTHING:
            place = self._take().text
            argument = self._argument()
            found[place] = self._script(argument) if self._tokens(argument) else NOTHING
        return found["_"], found["^"]

    def _renamed(self, node: Node, suffix: str, lower: Node | None = None, upper: Node | None = None) -> Node:
        stem, label, rest = node.text.partition("_")
        text = node.text + suffix if suffix.startswith("_") else stem + suffix + label + rest
        return self._node("name", text, node.start, lower or node.parts[0], upper or node.parts[1])

    def _raised(self, node: Node, argument: Token) -> Node:
        tokens = self._tokens(argument)
        if not tokens:
            return node
        is_name = node.kind == "name"
        tokens = [t._replace(kind="operator", text="⊤") if (t.text, t.side) == ("T", "upright") else t for t in tokens]
        if tokens[0].means("⊤", "tr") and len(tokens) == 1:
            return self._node("transpose", "", node.start, node)
        if tokens[0].means("′") or (is_name and tokens[0].means("*")):
            mark = tokens[0].text
            node = self._renamed(node, mark) if is_name else self._node("prime", "", node.start, node)
            return self._raised(node, argument._replace(kind="group", text="", inside=tuple(tokens[1:])))
        if len(tokens) == 2 and tokens[0].means("-") and tokens[1].text in ("⊤", "T"):
            inverse = summed([_leaf("signed", tokens[0], parts=(_leaf("number", tokens[0], "1"),))])
            return self._node("transpose", "", node.start, self._node("power", "", node.start, node, inverse))
        if is_name and unstyled(node.text) in tuple("xwθ") and [token.text for token in tokens] in (["o"], ["∞"]):
            return self._renamed(node, "°" if tokens[0].text == "o" else "_∞")
        if is_name and len(tokens) == 2 and tokens[0].means("∖") and node.parts[1] == NOTHING:
            return self._renamed(node, "⁻", upper=self._alone(tokens[1:]))
        if is_name and tokens[0].text in ("()", "[]") and len(tokens) == 1 and node.parts[1] == NOTHING:
            inside = self._tokens(tokens[0]._replace(text=""))
            omitted = len(inside) == 2 and inside[0].means("-", "∖") and inside[1].kind == "letter"
            if node.text != "e":
                return self._renamed(node, "⁻" * omitted, upper=content(inside[omitted:], self.depth))
        if (
            is_name
            and tokens[0].text in ("()", "[]")
            and [t.text for t in tokens[1:] if t.text != "^"] in (["⊤"], ["T"])
        ):
            return self._node("transpose", "", node.start, self._raised(node, tokens[0]))
        exponent = self._script(argument)
        if is_name and (exponent.kind == "label" or (is_letter(exponent) and _is_word(exponent.text))):
            return self._renamed(node, _MARKS.get(exponent.text, "_" + exponent.text))
        if node.kind == "entry" and node.parts[0].text == "[]" and _is_an_end(node.parts[1]):
            return self._node("evaluated", "", node.start, *node.parts, exponent)
        kind = "entry" if exponent.kind == "label" and exponent.text in ("+", "-") else "power"
        return self._node(kind, "", node.start, node, exponent)

    def _lowered(self, node: Node, index: Node) -> Node:
        if node.kind == "power" and node.parts[0].text == "[]" and _is_an_end(index):
            return self._node("evaluated", "", node.start, node.parts[0], index, node.parts[1])
        if node.kind in ("power", "transpose") and node.parts[0].kind in ("name", "norm"):
            return self._node(node.kind, "", node.start, self._lowered(node.parts[0], index), *node.parts[1:])
        if node.kind == "norm" and node.parts[1] == NOTHING:
            return self._node("norm", node.text, node.start, node.parts[0], index)
        letters = index.parts if index.kind == "product" else (index,)
        word = "".join(letter.text for letter in letters) if all(map(is_letter, letters)) else ""
        if len(word) == 2 and set(word) <= set("ijklst"):
            index = Node("list", "", letters, index.start, index.end)
        if node.kind != "name" or node.parts[0] != NOTHING:
            return self._node("entry", "", node.start, node, index)
        if index.kind == "infinity" and node.text not in tuple("ℓLl"):
            return self._renamed(node, "_∞")
        if index.kind == "label" or _is_word(word):
            return self._renamed(node, "*" if index.text == "*" else "_" + (word or index.text))
        match index:
            case Node("add", _, (Node("signed", "-", (omitted,)),)) if is_letter(omitted):
                return self._renamed(node, "⁻", lower=omitted)
        return self._renamed(node, "", lower=index)

    def _primary(self) -> Node:
        token = self._take()
        if token.kind == "number":
            return self._number(token)
        if token.means("·") and not self._starts_factor():
            return _leaf("hole", token)
        if token.means("∪", "∩") and self._peek().means("_"):
            return self._big(token._replace(text="⋃" if token.text == "∪" else "⋂"))
        if token.text == "𝕍" and self._peek().text in _BRACKETS:
            return self._random(token._replace(text="Var"))
        if token.kind == "letter" and token.text in _PLAIN_E and self._expects():
            return self._random(token._replace(text="𝔼"))
        if token.kind == "letter" and token.text in _PLAIN_E and self._may_expect():
            expectation = self._random(token._replace(text="𝔼"))
            letter = _leaf("name", token, parts=(expectation.parts[0], NOTHING))
            return self._node("plain_e", "", token.start, letter, expectation.parts[1])
        if token.text in ("Σ", "Π") and self._peek().means("_") and len(cut(self._peek(1).inside, is_sign)) > 1:
            return self._big(token._replace(text="∑" if token.text == "Σ" else "∏"))
        if token.text in symbols.GOALS and self._peek().means("_"):
            return self._big(token._replace(text=token.text[:3]))
        plain = unstyled(unicodedata.normalize("NFD", self._peek().text)[:1])
        is_changed = (
            self._peek().kind == "letter" and plain in tuple(_AFTER_DELTA) and self._peek().start not in self.spaced
        )
        if token.text == "Δ" and is_changed:
            return self._node("name", "Δ" + self._take().text, token.start, NOTHING, NOTHING)
        if token.kind == "letter" or (token.means("∇") and self._names_gradient()):
            return _leaf("name", token, parts=(NOTHING, NOTHING))
        if token.kind == "group":
            return self._group(token)
        if token.means("∞", "…"):
            return _leaf("infinity" if token.text == "∞" else "dots", token)
        if token.kind == "text":
            return _leaf("name", token, " ".join(token.text.split()), (NOTHING, NOTHING))
        if token.kind == "unknown":
            return self._unknown(token)
        if token.means("lim", "limsup", "liminf"):
            return self._node("limit", token.text, token.start, self._scripts()[0], self._product())
        if token.means(*symbols.INTEGRALS):
            return self._integral(token)
        if token.means(*_BIG):
            return self._big(token)
        if token.means(*_RANDOM):
            has_operand = self._peek(2 * self._peek().means("_", "^")).kind != "end"
            return self._random(token) if has_operand else _leaf("name", token, parts=(NOTHING, NOTHING))
        if token.means("arg"):
            return _leaf("name", token, parts=(NOTHING, NOTHING))
        if token.kind == "word":
            return self._operator(token)
        special = {"⁄": self._fraction, "√": self._root, "∇": self._nabla, "∂": self._nabla}
        if token.means("choose"):
            return self._node("choose", "", token.start, *(self._operand(self._argument()) for _ in range(2)))
        if token.means(*special):
            return special[token.text](token)
        raise Unread(f"{token.text} is not understood here")

    def _number(self, token: Token) -> Node:
        """25% is 0.25, though some write it after multiplying by 100. 2½ is a sum, or else a product."""
        number = _leaf("number", token)
        if self._peek().text in ("%", "\\%"):
            share = self._node("number", f"{Decimal(token.text).scaleb(-2):f}", token.start)
            return either(replace(share, end=self._take().end), number)
        digits = [spelling([self._peek(ahead)]) for ahead in (1, 2)] if self._peek().means("⁄") else []
        if not digits or not all(text.isdecimal() and len(text) < 4 for text in (token.text, *digits)):
            return number
        if int(digits[0]) >= int(digits[1]) or self._peek(3).kind not in ("end", "operator"):
            return number
        share = self._fraction(self._take())
        return either(summed([joined("signed", "", number), joined("signed", "+", share)]), product([number, share]))

    def _unknown(self, token: Token) -> Node:
        if token.text == LOST:
            raise Lost("part of the formula is lost, or changes between slides")
        if token.text in STRUCK:
            raise Lost(f"{token.text} is not understood")
        if not token.text[1:].isalpha():
            return _leaf("opaque", token)
        node = _leaf("name", token, parts=(NOTHING, NOTHING))
        while self._peek()[:2] == ("group", ""):
            self._deeper()
            argument = self._take()
            node = joined("call", "macro", node, _leaf("group", argument, "()", (self._operand(argument),)))
        return node

    def _event(self, callee: str) -> Node:
        """The brackets after a name. After P or E, a bar in braces conditions and builds no set."""
        token = self._take()
        is_random = callee in _RANDOM or unstyled(callee) in ("P", "E")
        if is_random and token.text == "{}" and not any(each.means(":") for each in token.inside):
            return _leaf("group", token, parts=(content(token.inside, self.depth),))
        return self._group(token)

    def _group(self, token: Token) -> Node:
        if all(each.kind in _BLANK for each in token.inside):
            empty = _leaf("opaque", token, token.text or "{}")
            return _leaf("group", token, parts=(empty,)) if token.text in _BRACKETS else empty
        if token.text == "cases":
            return self._cases(token)
        if token.text.isalpha():
            return self._array(token)
        if token.text == "{}":
            inside = list(token.inside)
            colon = next((i for i, t in enumerate(inside) if t.means(":", "∣")), None)
            if colon is None and any(t.kind == "bar" for t in with_bars_paired(inside)):
                colon = next(i for i, t in enumerate(inside) if t.kind == "bar")
            if colon is not None:
                parts = content(inside[:colon], self.depth), content(inside[colon + 1 :], self.depth)
                return _leaf("set_of", token, "", parts)
        inner = content(with_bar_as_comma(token), self.depth)
        if token.text in ("|", "‖"):
            return _leaf("norm", token, parts=(inner, NOTHING))
        if not token.text and inner.kind in ("name", "number", "norm", "choose", "array"):
            return _leaf(inner.kind, token, inner.text, inner.parts)
        return _leaf("group", token, parts=(inner,))

    def _array(self, token: Token) -> Node:
        rows = [cut(row, lambda t: t.kind == "cell") for row, _ in cut(token.inside, lambda t: t.kind == "row") if row]
        cells = [[content(cell, self.depth) if cell else Node("number", "0") for cell, _ in row] for row in rows]
        if all(set(cell.letters) <= {"𝟎", "𝟏"} for row in cells for cell in row) and len(cells) > 1 < len(cells[0]):
            cells = [[_unbolded(cell) for cell in row] for row in cells]
        array = _leaf("array", token, "", tuple(_leaf("list", token, "", tuple(row)) for row in cells))
        bar = {"vmatrix": "|", "Vmatrix": "‖"}.get(token.text)
        return _leaf("norm", token, bar, (array, NOTHING)) if bar else array

    def _cases(self, token: Token) -> Node:
        parts = []
        for row, _ in cut(token.inside, lambda t: t.kind == "row"):
            row = _trimmed(row)
            if row:
                has_cells = any(each.kind == "cell" for each in row)
                (value, _), *_ = cut(row, (lambda t: t.kind == "cell") if has_cells else _ends_value)
                condition = _trimmed(row[len(value) :], "if", "for", "when", "whenever", "where")
                is_rest = len(condition) == 1 and _says(condition[0], "otherwise", "else", "ow", "o/w", "elsewhere")
                if not condition or not value:
                    return _opaque([token])
                parts += [
                    content(_trimmed(value, "if", "for"), self.depth),
                    NOTHING if is_rest else content(condition, self.depth),
                ]
        return _leaf("cases", token, "", tuple(parts))

    def _fraction(self, token: Token) -> Node:
        top, bottom = self._argument(), self._argument()
        above, below = self._tokens(top), self._tokens(bottom)
        if _is_derivative(above, below):
            return self._derivative(token, above, below)
        return self._node("fraction", "", token.start, self._operand(top), self._operand(bottom))

    def _derivative(self, token: Token, above: list[Token], below: list[Token]) -> Node:
        variables = []
        for run, _ in cut(below[1:], lambda t: t.text == below[0].text):
            variable = self._alone(run)
            exponent = variable.parts[1].text if variable.kind == "power" else ""
            order = int(exponent) if exponent in tuple("23456") else 1
            is_turned = variable.kind == "transpose" or exponent == "T"
            variables += [variable.parts[0]] * order if order > 1 or is_turned else [variable]
        operand = above[3:] if above[1:] and above[1].means("^") else above[1:]
        if operand:
            return self._node("derivative", "", token.start, self._alone(operand), *variables)
        return applied(self._node("derivative", "", token.start, self._body(), *variables))

    def _body(self) -> Node:
        """What a derivative acts on: a bracket, or else the rest of the term."""
        return self._factor() if self._peek().text == "[]" else self._product()

    def _root(self, token: Token) -> Node:
        degree = self._group(self._take()) if self._peek().text == "[]" else NOTHING
        return self._node("sqrt", "", token.start, self._operand(self._argument()), degree)

    def _integral(self, token: Token) -> Node:
        low, high = self._scripts()
        found = integrand(self.rest[::-1], symbols.INTEGRALS.index(token.text) + 1)
        if found is None:
            return self._node("integral", "", token.start, NOTHING, self._product(), low, high)
        self.end = self.rest[-found.length].end
        del self.rest[-found.length :]
        body = self._alone(found.body) if found.body else _leaf("number", token, "1")
        *inner, outer = map(self._alone, found.variables)
        for variable in inner:
            body = self._node("integral", "", token.start, variable, body, NOTHING, NOTHING)
        return self._node("integral", "", token.start, outer, body, low, high)

    def _nabla(self, token: Token) -> Node:
        variable, order = self._scripts()
        if order.text in ("⊤", "T"):
            return self._node("transpose", "", token.start, self._nabla(token))
        if self._peek().kind == "letter":
            rest, end = self.rest[:], self.end
            operand = self._primary()
            while self._peek().means("_", "′") or (self._peek().means("^") and self._peek(1).text in ("*", "")):
                place = self._take()
                argument = place if place.means("′") else self._argument()
                operand = (
                    self._lowered(operand, self._script(argument))
                    if place.means("_")
                    else self._raised(operand, argument)
                )
            if variable != NOTHING and self._peek().text != "()" and operand.kind == "name":
                self.rest, self.end = rest, end
                operand = self._body()
        elif self._peek().text in _BRACKETS and (variable == NOTHING or self._peek(1).text == "()"):
            operand = self._primary()
        else:
            operand = self._body()
        node = self._node("nabla" if token.text == "∇" else "partial", "", token.start, operand, variable, order)
        return applied(node)

    def _big(self, token: Token) -> Node:
        binder, top = self._scripts()
        if binder == NOTHING and self._peek().text in _BRACKETS:
            following = self._peek().inside
            if token.means("min", "max", "inf", "sup") and any(t.means(",", ":", "∣") for t in following):
                return self._node("operator", token.text, token.start, self._group(self._take()), NOTHING, NOTHING)
        return bounded(self._node("big", token.text, token.start, binder, top, self._product()))

    def _operator(self, token: Token) -> Node:
        base, exponent = self._scripts()
        if not self.rest or self._peek().means("′"):
            # With no argument, tanh is the function itself.
            t = _leaf("name", token, "t", (NOTHING, NOTHING))
            return _leaf("mapsto", token, "↦", (t, _leaf("operator", token, parts=(t, base, exponent))))
        argument = self._group(self._take()) if self._peek().text in _BRACKETS else self._run()
        node = self._node("operator", token.text, token.start, argument, base, exponent)
        return node if token.means("tr", "det", "diag") else applied(node)

    def _random(self, token: Token) -> Node:
        law, exponent = self._scripts()
        following = self._peek(1)
        is_moment = (
            self._peek().text == "()" and has_sum(self._peek()) and (following.means("^") or following.text == "()")
        )
        if is_moment or self._peek().text not in _BRACKETS:
            body = self._product(stop=(*_RANDOM, "·", "/"))
        else:
            is_spread = token.text == "𝔼" and has_sum(self._peek()) and following.means("^")
            body = self._event(token.text)
            if is_spread:
                self._take()
                exponent = self._script(self._argument())
                inside = self._node("expect", "𝔼", token.start, law, joined("power", "", body, exponent))
                outside = self._node(
                    "power", "", token.start, self._node("expect", "𝔼", token.start, law, body), exponent
                )
                return either(inside, outside)
        node = self._node("expect", token.text, token.start, law, body)
        return node if exponent == NOTHING else self._node("power", "", token.start, node, exponent)


def _is_word(text: str) -> bool:
    """Whether letters in a script spell a label such as LS or gen, and are not indices side by side."""
    return text.isascii() and text.isalpha() and len(text) > 1 and not set(text) <= set("ijklstBTmn")


def _trimmed(tokens: list[Token], *words: str) -> list[Token]:
    """Without the spacing, the punctuation and these words at either end."""
    kept = [i for i, t in enumerate(tokens) if not (t.kind in _BLANK or t.means(*",.;:") or _says(t, *words))]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _ends_value(token: Token) -> bool:
    return token.kind == "gap" or token.means(",", ";", ":") or (token.kind == "text" and is_connective(token))


def _has_blanks(tokens: Sequence[Token]) -> bool:
    """Whether a script is like the `i·` of a sum over the second index."""
    is_short = len(tokens) > 1 and all(token.kind in ("letter", "number") or token.means("·", "*") for token in tokens)
    return is_short and (tokens[0].means("·", "*") or tokens[-1].means("·"))


def _is_an_end(script: Node) -> bool:
    """Whether it is like the 0 of [F(x)]₀¹, and not an index."""
    is_index = script.kind in ("label", "list") or any(letter in "ijklmnt" for letter in script.letters)
    return not is_index and script.text not in ("11", "12", "21", "22")


def _unbolded(entry: Node) -> Node:
    """In a table of numbers, a bold 0 or 1 is only stressed."""
    return Node("number", str(int(entry.text)), (), entry.start, entry.end) if entry.kind == "name" else entry


def _says(token: Token, *words: str) -> bool:
    return token.kind in ("text", "letter") and token.text.strip(" .,~").replace(".", "").lower() in words


def _is_derivative(above: list[Token], below: list[Token]) -> bool:
    signs = [part[0].text for part in (above, below[:-1]) if part]
    return signs == ["∂", "∂"] or (
        signs == ["d", "d"] and below[1].kind == "letter" and not any(t.means("+", "-") for t in below)
    )
