"""A display as formulas, words and marks: which rows go on with a chain, and which commas end a clause."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from .brackets import nested, with_scripted_relations, with_systems_opened
from .citations import with_citations
from .clauses import cut, is_sign, separated
from .numerals import with_thousands_joined
from .parser import parse
from .phrases import with_phrases_named
from .symbols import GOALS
from .syntax import Formula, Link, Mark, Node, Piece, Unread, Words
from .table import unstyled
from .tokens import Token, tokenize

_BLANK = ("space", "gap", "cell")
_Run = list[Token]


@lru_cache(maxsize=4096)
def split(text: str, inline: bool = False) -> tuple[Piece, ...]:
    """The pieces of some mathematics, in order. Inline, a bracket at either end may belong to the sentence."""
    try:
        tokens = with_systems_opened(with_scripted_relations(nested(tokenize(text))))
        tokens = with_phrases_named(with_thousands_joined(tokens))
    except Unread as limit:
        return (Formula((Node("unread", str(limit), (), 0, len(text)),), (), 0, len(text)),)
    solid = [i for i, token in enumerate(tokens) if token.kind not in (*_BLANK, "mark")]
    if len(solid) > 1 and tokens[solid[-1]].means("∘") and not tokens[solid[-2]].means("^", "_"):
        # A ring with nothing after it ends a proof.
        tokens[solid[-1]] = tokens[solid[-1]]._replace(kind="mark", text=".")
    if inline:
        for edge, bracket in zip(solid[:1] + solid[-1:], "()", strict=False):
            if tokens[edge][:2] == ("stray", bracket):
                tokens[edge] = tokens[edge]._replace(kind="mark")
    remarks: dict[int, _Run] = {}
    return with_citations(_pieces(_joined(tokens, remarks), remarks, inline), text)


def continues(text: str) -> bool:
    """Whether a display starts in the middle of a chain or a sum."""
    return _goes_on(_solid(text))


def unfinished(text: str) -> bool:
    """Whether a display stops in the middle of a chain or a sum."""
    return _breaks_off(_solid(text))


def _solid(text: str) -> _Run:
    try:
        return [token for token in tokenize(text) if token.kind not in (*_BLANK, "row", "begin", "end")]
    except Unread:
        return []


def _goes_on(row: _Run) -> bool:
    if not row or not row[0].means("-"):
        return bool(row) and (row[0].kind == "relation" or row[0].means("+", "·", "×"))
    return not any(token.kind == "relation" for token in row)


def _breaks_off(row: _Run) -> bool:
    is_script = len(row) > 1 and row[-2].means("^", "_")
    return bool(row) and not is_script and (row[-1].kind == "relation" or row[-1].means("+", "-", "·", "×"))


def _joined(tokens: _Run, remarks: dict[int, _Run]) -> _Run:
    """Join each row to the one it goes on with, and file what stood between them under where it started."""
    result: _Run = []
    remark: _Run = []
    for row, ending in cut(_broken_after_reasons(tokens), lambda token: token.kind == "row"):
        row = _without_alignment_point(row)
        solid = [token for token in row if token.kind not in _BLANK]
        body, aside = _without_remark(row)
        if not body:
            remark += row
            continue
        before = [token for token in result[-8:] if token.kind not in _BLANK]
        if before and (_goes_on(solid) or _breaks_off(before)):
            remarks[before[-1].end] = [token for token in remark if token.kind != "row"]
            # Some authors repeat the sign at which a row breaks.
            result += (
                body[body.index(solid[0]) + 1 :] if before[-1][:2] == solid[0][:2] and _breaks_off(before) else body
            )
        else:
            result += remark + body
        remark = aside + ([ending] if ending else [])
    return result + remark


def _broken_after_reasons(tokens: _Run) -> _Run:
    """A reason in brackets between a side and the next relation is like one at the end of a row."""
    result: _Run = []
    last = before = None
    for token in tokens:
        if is_sign(token) and last and before and before.kind not in ("row", "mark", "relation", "operator"):
            is_bracketed = last.kind == "text" and last.text.strip()[:1] + last.text.strip()[-1:] in ("()", "[]")
            if is_bracketed or (_is_aside(last) and last.inside[0].kind == "text" and before.end < last.start):
                result.append(Token("row", "", token.start, token.start))
        result.append(token)
        before, last = (before, last) if token.kind in _BLANK else (last, token)
    return result


def _without_alignment_point(row: _Run) -> _Run:
    """A row's only `&` starts no column if no more than the rest of a side follows it."""
    cells = [position for position, token in enumerate(row) if token.kind == "cell"]
    after = [token for token in row[cells[0] :] if token.kind not in ("space", "cell")] if len(cells) == 1 else []
    if not after or any(map(is_sign, after)) or after[0].kind in ("text", "gap", "mark") or _is_aside(after[0]):
        return row
    return [token._replace(kind="space") if token.kind == "cell" else token for token in row]


def _without_remark(row: _Run) -> tuple[_Run, _Run]:
    """The mathematics of a row, and the words, punctuation or further columns that follow it."""
    solid = [i for i, token in enumerate(row) if token.kind not in _BLANK]
    if all(row[i].kind == "text" or _is_aside(row[i]) for i in solid):
        return [], row
    for last, here in zip(solid, solid[1:], strict=False):
        is_punctuation = row[here].means(",", ".", ";") and here == solid[-1]
        if row[last].kind not in ("text", "mark") and (is_punctuation or _ends_clause(row, last, here)):
            return row[: last + 1], row[last + 1 :]
    return row, []


def _is_aside(token: Token) -> bool:
    if token.kind != "group" or token.text not in ("()", "[]"):
        return False
    return any(t.kind == "text" for t in token.inside[:2]) or (token.text == "()" and any(map(is_sign, token.inside)))


def _ends_clause(run: _Run, last: int, here: int) -> bool:
    """Whether words, a wide space or a new column end a clause between two neighbouring tokens."""
    if run[last].means("^", "_") or run[last].kind == "word":
        return False
    if unstyled(run[last].text) in ("P", "p") and [token.text for token in run[last + 1 : here]] in ([], ["\\,"]):
        return run[here].kind == "text"  # The brackets of P\,(X > 0) hold an event, and not a remark.
    if run[here].kind == "text" or (
        _is_aside(run[here])
        and (here > last + 1 or run[here].inside[0].kind == "text" and " " in run[here].inside[0].text)
    ):
        return True
    between = [token.kind for token in run[last + 1 : here]]
    is_wide = "gap" in between or between.count("cell") > 1
    if "cell" in between and not is_wide:
        is_wide = any(token.kind == "relation" for token in run[:last])
    takes_body = any(token.kind == "word" or token.means("∑") for token in run[max(last - 2, 0) : last + 1 : 2])
    takes_body |= last > 1 and run[last - 2].text in GOALS
    joins = (
        run[here].kind == "relation"
        or run[here].means("+", "-", "·", "×")
        or _breaks_off(run[max(last - 1, 0) : last + 1])
    )
    return is_wide and not (joins or takes_body or run[last].means(",") or run[here].means(","))


def _pieces(tokens: _Run, remarks: dict[int, _Run], inline: bool = True) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    run: _Run = []

    def flush(is_finished: bool = False) -> None:
        for clause, comma in separated(run):
            if any(token.kind not in _BLANK for token in clause):
                pieces.append(_formula(clause, remarks, is_finished))
            if comma:
                pieces.append(Mark(",", comma.start, comma.end))
        run.clear()

    for position, token in enumerate(tokens):
        if token.means("→") and _joins_statements(run, tokens[position + 1 :]):
            token = token._replace(kind="mark", text="⇒")
        last = next((i for i in range(len(run) - 1, -1, -1) if run[i].kind not in _BLANK), None)
        is_script = last is not None and run[last].means("^", "_")
        run.append(token)
        is_ended = token.kind not in _BLANK and last is not None and _ends_clause(run, last, len(run) - 1)
        run.pop()
        if is_ended and last is not None:
            gap = Mark("gap", run[last].end, token.start)
            flush()
            pieces += [gap] if token.kind != "text" else []
        if token.kind == "space" and last is not None and _ends_quantifier(pieces, run[last], tokens[position + 1 :]):
            flush()
        if token.kind == "text" and not is_script:
            flush()
            pieces.append(Words(token.text, token.end - 1 - len(token.text), token.end - 1))
        elif not run and (_is_aside(token) or (is_ended and token.text == "[]" and any(map(is_sign, token.inside)))):
            inside = _pieces(list(token.inside), {})
            pieces += [Mark("(", token.start, token.start + 1), *inside, Mark(")", token.end - 1, token.end)]
        elif token.kind == "row" or (token.kind == "mark" and not _stays(tokens, position, run)):
            flush(is_finished=token.kind == "row" or token.means("."))
            pieces.append(Mark("row" if token.kind == "row" else token.text, token.start, token.end))
        elif run or token.kind not in _BLANK:
            run.append(token._replace(kind="relation") if token.means(":") else token)
    flush(is_finished=not inline)
    return tuple(pieces)


def _stays(tokens: _Run, position: int, run: _Run) -> bool:
    """Whether a mark is part of a formula: a comma, the colon of `f: A → B`, or the ∧ that means a minimum."""
    mark = tokens[position]
    if not mark.means(":", "∧", "∨"):
        return mark.means(",")
    following = next((t for t in tokens[position + 1 :] if t.kind in ("relation", "mark", "row") or t.means("↦")), mark)
    if mark.means(":"):
        return following.means("→", "↦")
    is_aligned = any(token.kind == "cell" for token in takewhile(lambda t: t is not following, tokens[position:]))
    return bool(run) and (is_aligned or not (is_sign(following) and any(map(is_sign, run))))


def _formula(tokens: _Run, remarks: dict[int, _Run], is_finished: bool) -> Formula:
    """Unless it `is_finished`, words may supply what a last operator lacks."""
    sides, signs = [], []
    position = tokens[0].start
    stretches = cut(tokens, is_sign)
    odd = [sum(token.kind == "bar" for token in side) % 2 for side, _ in stretches]
    for side, sign in stretches:
        is_open = sign is None and not is_finished and _breaks_off([t for t in side if t.kind not in _BLANK])
        sides.append(
            parse(side, position, len(stretches) > 1 and not is_open and sum(odd) != 2 or is_finished and odd == [1])
        )
        if sign:
            note = (Node("condition"),) if any(token.kind == "relation" for token in sign.inside) else ()
            signs.append(Node("relation", sign.text, note, sign.start, sign.end))
            position = sign.end
    links = [
        Link(left, sign, right, sign.start if number else left.start, right.end)
        for number, (left, sign, right) in enumerate(zip(sides, signs, sides[1:], strict=False))
    ]
    for number, link in enumerate(links):
        beside = [token for end, run in remarks.items() if link.start < end <= link.end for token in run]
        links[number] = replace(link, remarks=_pieces(beside, {})) if beside else link
    return Formula(tuple(sides), tuple(links), sides[0].start, sides[-1].end)


def _ends_quantifier(pieces: list[Piece], last: Token, rest: _Run) -> bool:
    """Whether a thin space is all that parts `∀x ∈ C` from what is said of x."""
    if not pieces or not isinstance(pieces[-1], Mark) or pieces[-1].text not in ("∀", "∃", "∃!", "∄") or not rest:
        return False
    return last.kind in ("letter", "group", "number") and rest[0].kind in ("letter", "group", "number", "bar", "word")


def _joins_statements(before: _Run, after: _Run) -> bool:
    """Whether an arrow stands between two relations, and so is neither a limit nor a signature."""
    following = next((token for token in after if token.kind in ("relation", "mark", "row", "text")), None)
    relations = ("=", "≤", "<", "≥", ">", "⪯", "⪰", "⊥", "∼")
    return any(token.means(*relations) for token in before) and following is not None and following.means(*relations)
