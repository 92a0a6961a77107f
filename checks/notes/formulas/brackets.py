"""Pairing of brackets, environments and bars into groups."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from .clauses import cut
from .syntax import Lost
from .tokens import NESTING_LIMIT, TOO_DEEP, Token, spelling

_PARTNERS = {"(": ")", "[": "]", "⦃": "⦄", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_PAIRING_STEPS = 2000
_LONE_BARS = 7
_BLANK = ("space", "gap", "cell")


def nested(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    """Make a group of each pair of brackets. One that has no partner becomes a `stray`."""
    levels: list[list[Token]] = [[]]
    for token in _with_plain_brackets(tokens):
        if token.kind == "group":
            token = token._replace(inside=tuple(nested(token.inside, depth + len(levels))))
        if token.kind == "open" or (token.kind == "begin" and _is_object(token, levels)):
            levels.append([token])
            if depth + len(levels) > NESTING_LIMIT:
                raise Lost(TOO_DEEP)
        elif token.kind in ("close", "end"):
            _close(token, levels)
        elif token.kind != "begin":
            levels[-1].append(token)
    while len(levels) > 1:
        _abandon(levels)
    return levels[0]


def _is_object(begin: Token, levels: list[list[Token]]) -> bool:
    """Whether an environment is a value, not merely the layout of the rows."""
    after_bracket = len(levels) > 1 and all(token.kind in _BLANK for token in levels[-1][1:])
    return "cases" in begin.text or "matrix" in begin.text or after_bracket


def _close(closing: Token, levels: list[list[Token]]) -> None:
    for level in range(len(levels) - 1, 0, -1):
        opening, *inside = levels[level]
        if closing.kind == "end":
            fits = opening.kind == "begin" and opening.text == closing.text
        else:
            half_open = opening.text + closing.text in ("(]", "[)") and sum(t.means(",", ";") for t in inside) == 1
            fits = half_open or _PARTNERS.get(opening.text) == closing.text
        if fits:
            while len(levels) > level + 1:
                _abandon(levels)
            inside = levels[level][1:]
            name = opening.text + closing.text if closing.kind == "close" else opening.text
            if name == "matrix" and len(levels) == 2 and any(token.kind == "relation" for token in inside):
                levels[0] += levels.pop()[1:]  # It only lines up equations.
                return
            name = "cases" if "cases" in name else name.replace("⦃⦄", "{}")
            levels.pop()
            if closing.kind == "end" or name == "{}":
                inside = [part for token in inside for part in _unmixed(token, len(levels))]
            group = Token("group", name, opening.start, closing.end, tuple(inside))
            levels[-1].append(group)
            return
    if closing.kind == "close":
        is_tall = closing.text == "⦄" and closing.side == "r"  # It gathers the rows before it.
        levels[-1].append(closing._replace(kind="unknown" if is_tall else "stray"))


def _unmixed(token: Token, depth: int) -> list[Token]:
    """In cases and in sets, the mathematics among words is part of the condition."""
    parts = nested(token.inside, depth + 1) if token.kind == "text" else []
    return parts if parts and not any(part.kind == "stray" for part in parts) else [token]


def with_systems_opened(tokens: Sequence[Token]) -> list[Token]:
    """A brace before equations only gathers them, unless it stands for a value."""
    result: list[Token] = []
    for token in tokens:
        before = next((each for each in result[:-5:-1] if each.kind not in _BLANK), None)
        is_free = before is None or before.kind in ("mark", "row", "text")
        is_system = is_free and token[:2] == ("group", "cases") and _starts_with_an_equation(token.inside)
        result += token.inside if is_system else [token]
    return result


def _starts_with_an_equation(tokens: Sequence[Token]) -> bool:
    """Whether the first relation comes before any condition could start."""
    for token, following in pairwise(token for token in tokens if token.kind != "space"):
        if token.kind in ("text", "mark", "gap", "row") or (token.kind == "cell" and following.kind != "relation"):
            return False
        if token.kind == "relation":
            return True
    return False


def with_scripted_relations(tokens: Sequence[Token]) -> list[Token]:
    """A relation with a subscript is another relation, which keeps it in its text."""
    result: list[Token] = []
    for token in tokens:
        if len(result) > 1 and result[-1].means("_", "^") and result[-2].kind == "relation":
            is_script = len(result) > 2 and result[-3].means("_", "^")
            if not is_script:
                place, sign = result.pop(), result.pop()
                token = sign._replace(text=sign.text + place.text + spelling([token]), end=token.end)
        result.append(token._replace(inside=tuple(with_scripted_relations(token.inside))) if token.inside else token)
    return result


def _abandon(levels: list[list[Token]]) -> None:
    opening, *inside = levels.pop()
    solid = list(dropwhile(lambda token: token.kind in _BLANK, inside))
    if opening.text == "⦃" and solid and solid[0].kind == "group" and solid[0].text.isalpha():
        levels[-1] += [solid[0]._replace(text="cases", start=opening.start), *solid[1:]]
    else:
        # The commas of a bracket that never closes end no clause, or its last entry would pass for a whole side.
        reach = next((position for position, token in enumerate(inside) if token.kind == "relation"), len(inside))
        inside = [t._replace(kind="unknown") if t.means(",") and i < reach - 1 else t for i, t in enumerate(inside)]
        levels[-1] += [opening._replace(kind="stray" if opening.kind == "open" else "unknown"), *inside]


def _with_plain_brackets(tokens: Sequence[Token]) -> list[Token]:
    """Read `<x, y>` as an inner product and `]a, b[` as an interval."""
    result = list(tokens)
    for start, token in enumerate(tokens):
        before = tokens[start - 1] if start else None
        if token.means(".") and before and before.kind == "bar" and start + 1 < len(tokens):
            result[start] = token._replace(kind="operator", text="·") if tokens[start + 1].kind == "bar" else token
        if token.kind == "relation" and token.text == "<":
            end = next((i for i in range(start + 1, len(tokens)) if tokens[i].kind == "relation"), start)
            after = tokens[end + 1] if end + 1 < len(tokens) else None
            dangling = (
                before is None or not _ends_operand(before) or after is None or after.kind in ("relation", "mark")
            )
            dangling = dangling or _is_in_a_sum(tokens, start, end)
            is_pair = tokens[end].text == ">" and any(t.means(",") for t in tokens[start:end])
            if is_pair and (dangling or after and after.means("+")) and not (before and before.kind in ("cell", "row")):
                result[start] = token._replace(kind="open", text="⟨")
                result[end] = tokens[end]._replace(kind="close", text="⟩")
        elif before and before.means("∈") and token.text in ("[", "]"):
            end = next((i for i in range(start + 1, len(tokens)) if tokens[i].text in ("[", "]")), start)
            if any(t.means(",") for t in tokens[start:end]) and not any(t.text == ")" for t in tokens[start:end]):
                result[start] = token._replace(kind="open", text=token.text.replace("]", "("))
                result[end] = tokens[end]._replace(kind="close", text=tokens[end].text.replace("[", ")"))
    return result


def _is_in_a_sum(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether `<a, b>` is a factor of a summand. Two comparisons would have a number, or space after their signs."""
    side = takewhile(lambda token: token.kind not in ("relation", "mark", "row"), reversed(tokens[:start]))
    are_names = all(token.kind == "letter" for n in (start, end) for token in tokens[n + 1 : n + 2])
    return are_names and tokens[start].end == tokens[min(start + 1, end)].start and any(t.means("∑") for t in side)


def _ends_operand(token: Token) -> bool:
    is_postfix = token.means("′", "*", "⊤", "∞", "†", "…", "!")
    return is_postfix or token.kind in ("number", "letter", "group", "close", "bar", "text")


def with_bars_paired(tokens: Sequence[Token]) -> list[Token]:
    """Make a group of each `|…|` and `‖…‖`. The bars stay as they are if they cannot all be paired."""
    if not any(token.kind == "bar" for token in tokens):
        return list(tokens)
    for trusting in (True, False):
        paired = _paired(tokens, trusting)
        if paired is not None:
            return paired
    return list(tokens)


_Levels = tuple[tuple[Token, ...], ...]


def _paired(tokens: Sequence[Token], trusting: bool) -> list[Token] | None:
    """Search depth first, closing a bar before opening another, and reading `||` as `‖` before two bars."""
    stack: list[tuple[int, _Levels]] = [(0, ((),))]
    for _ in range(_PAIRING_STEPS):
        if not stack:
            break
        position, levels = stack.pop()
        stop = next((i for i in range(position, len(tokens)) if tokens[i].kind == "bar"), len(tokens))
        between = tuple(tokens[position:stop])
        if len(levels) > NESTING_LIMIT or (len(levels) > 1 and any(t.kind in ("relation", "mark") for t in between)):
            continue
        levels = (*levels[:-1], levels[-1] + between)
        if stop == len(tokens):
            if len(levels) == 1:
                return list(levels[0])
            continue
        bar = tokens[stop]
        stack += [(stop + 1, after) for after in _moves(bar, levels, trusting)]
        if bar.text == "|" and stop + 1 < len(tokens) and tokens[stop + 1][:2] == ("bar", "|"):
            double = bar._replace(text="‖", end=tokens[stop + 1].end)
            stack += [(stop + 2, after) for after in _moves(double, levels, trusting)]
    return None


def _moves(bar: Token, levels: _Levels, trusting: bool) -> list[_Levels]:
    """What a bar can do, the likelier last."""
    side = bar.side if trusting else ""
    moves = [] if side == "r" else [(*levels, (bar,))]
    if side != "l" and len(levels) > 1 and len(levels[-1]) > 1 and levels[-1][0].text == bar.text:
        opening, *inside = levels[-1]
        last = next((token for token in reversed(inside) if token.kind != "space"), bar)
        if _ends_operand(last) or last.means("·") or any(token.means("^", "_") for token in inside[-2:-1]):
            group = Token("group", bar.text, opening.start, bar.end, tuple(inside))
            moves.append((*levels[:-2], (*levels[-2], group)))
    return moves


def with_lone_bars_named(tokens: Sequence[Token]) -> list[Token]:
    """Pair the bars. One that is left over evaluates if a script follows it, and else it conditions."""
    mids = [position for position, token in enumerate(tokens) if token.means("∣")]
    if mids and len(mids) % 2 == 0 and not _follows_operand(tokens, mids[0]):
        tokens = [token._replace(kind="bar", text="|") if token.means("∣") else token for token in tokens]
    paired = with_bars_paired(tokens)
    lone = [i for i, token in enumerate(paired) if token[:2] == ("bar", "|") and _follows_operand(paired, i)]
    roles = {i: "at" if paired[i + 1].means("_", "^") else "∣" for i in lone[:_LONE_BARS] if i + 1 < len(paired)}
    evaluating = [i for i, role in roles.items() if role == "at"]
    for chosen in ([[i] for i in roles] + [evaluating, list(roles)]) if roles else ():
        named = [Token("operator", roles[i], *t[2:4]) if i in chosen else t for i, t in enumerate(paired)]
        stretches = [(with_bars_paired(run), bar) for run, bar in cut(named, lambda token: token.means("∣"))]
        if not any(token.kind == "bar" for run, _ in stretches for token in run):
            return [token for run, bar in stretches for token in (*run, bar) if token]
    return paired


def _follows_operand(tokens: Sequence[Token], position: int) -> bool:
    before = [token for token in tokens[max(position - 4, 0) : position] if token.kind != "space"]
    return bool(before) and (_ends_operand(before[-1]) or before[-1].means("·"))


def with_bar_as_comma(group: Token) -> list[Token]:
    """The content of a group, in which the lone bar of D(x ‖ y) or ⟨x | y⟩ parts two arguments."""
    tokens = with_bars_paired(group.inside)
    bars = [position for position, token in enumerate(tokens) if token.kind == "bar" or token.means("∣")]
    written = "".join(tokens[position].text for position in bars)
    if (
        written not in {"()": ("‖", "||", "∣∣"), "[]": ("‖", "||"), "⟨⟩": ("|", "∣")}.get(group.text, ())
        or bars[-1] - bars[0] > 1
    ):
        return tokens
    after = [token for token in tokens[bars[-1] + 1 :] if token.kind != "space"]
    if not _follows_operand(tokens, bars[0]) or not after or after[0].means("^", "_"):
        return tokens
    return [*tokens[: bars[0]], tokens[bars[0]]._replace(kind="mark", text=","), *tokens[bars[-1] + 1 :]]
