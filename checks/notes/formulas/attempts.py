"""The search over attempts, which lets shapes settle what is ambiguous and tells unread from ill-formed."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from ...language.sorts import REAL, ShapeError, dimensions
from ...language.substitution import TooLarge
from . import hints
from .context import Context, Misfit, T
from .obstacles import obstacle
from .syntax import Malformed, Node, Unread, is_unbalanced
from .table import Entry, Table

ATTEMPT_LIMIT = 48
_ATTEMPTS_AFRESH = 8


@dataclass(frozen=True)
class Solved(Generic[T]):
    result: T
    context: Context
    alternatives: tuple[T, ...]


@dataclass(frozen=True)
class _Failure:
    fault: Exception
    context: Context
    """That of the first attempt, which made the likeliest choices."""
    is_sure: bool
    """Whether every other choice was tried, and none was in doubt."""


def solve(table: Table, nodes: Sequence[Node], job: Callable[[Context], T], introducing: bool) -> Solved[T]:
    """Run a job until its choices make the shapes agree, and keep what it did to the table."""
    for node in nodes:
        if is_unbalanced(node):
            raise Malformed(node.text)
        if reason := obstacle(node):
            raise Unread(reason)
    try:
        found = _search(table, nodes, job, [0], ATTEMPT_LIMIT)
        if isinstance(found, _Failure):
            found = _afresh(table, nodes, job, found, introducing)
    except TooLarge as limit:
        raise Unread(str(limit)) from None
    except RecursionError:
        raise Unread("with its definitions written out, the formula is nested too deeply") from None
    table.adopt(found.context.table)
    return found


def _search(
    table: Table, nodes: Sequence[Node], job: Callable[[Context], T], work: list[int], limit: int
) -> Solved[T] | _Failure:
    queue: deque[dict[Hashable, int]] = deque([{}])
    tried: list[dict[Hashable, int]] = []
    failures: list[tuple[Exception, Context]] = []
    while queue and len(failures) < limit:
        context = Context(table, queue.popleft(), work)
        try:
            result = job(context)
        except (ShapeError, Unread) as fault:
            failures.append((fault, context))
        else:
            others = dict.fromkeys(_other_readings(table, context, job))
            return Solved(result, context, tuple(other for other in others if other != result))
        if len(failures) == 1:
            # A premise is read for each line that it bears on. If it fails as before, so will the other choices.
            meanings = tuple(table.entries.get(key) for node in nodes for key in node.letters)
            start = (tuple(nodes), meanings, str(failures[0][0]), tuple(context.choices.items()), limit)
            if start in table.dead_ends:
                return _Failure(*failures[0], table.dead_ends[start])
        near = {key[0] for key in context.culprit.letters} if context.culprit else None
        for label, (count, _) in reversed(context.choices.items()):
            if label not in context.picks and (not isinstance(label, str) or near is None or label[0] in near):
                fresh = [picks for n in range(1, count) if (picks := context.picks | {label: n}) not in tried]
                tried += fresh
                queue += fresh
    is_sure = not queue and not any(context.unsure for _, context in failures)
    if len(failures) >= _ATTEMPTS_AFRESH:
        table.dead_ends[start] = is_sure
    return _Failure(*failures[0], is_sure)


def _other_readings(table: Table, first: Context, job: Callable[[Context], T]) -> Iterator[T]:
    fair = {label: count for label, (count, is_fair) in first.choices.items() if is_fair and label not in first.picks}
    changes: list[dict[Hashable, int]] = [{label: n} for label, count in fair.items() for n in range(1, count)][:6]
    together: dict[Hashable, int] = dict.fromkeys(fair, 1)
    for change in changes + [together] * (len(fair) > 1):
        try:
            yield job(Context(table, first.picks | change, first.work))
        except (ShapeError, Unread):
            continue


def _afresh(
    table: Table, nodes: Sequence[Node], job: Callable[[Context], T], failure: _Failure, introducing: bool
) -> Solved[T]:
    """Notes reuse letters without a word. Try again with the earlier meaning of some of them set aside."""
    fault, culprit = failure.fault, failure.context.culprit
    everywhere = list(dict.fromkeys(key for node in nodes for key in node.letters))
    near = list(culprit.letters) if culprit else everywhere
    if isinstance(fault, ShapeError) and _is_loose_use([table.entries[key] for key in near if key in table.entries]):
        fault = Misfit(str(fault))
    is_stated = all(_is_stated(failure.context.table.entries.get(key)) for key in near)
    if isinstance(fault, ShapeError) and failure.is_sure and is_stated:
        raise Malformed(str(fault), tuple(key for key in near if key in table))
    is_reuse = isinstance(fault, Misfit)
    movable = [key for key in everywhere if key in table.entries and (is_reuse or not table.entries[key].certain)]
    age = {key: place for place, key in enumerate(reversed(table.entries))}
    movable.sort(key=lambda key: (key in table, table.entries[key].certain, age[key] if key in table else 0))
    singles = [(key,) for key in movable if key in near][:5]
    groups = [
        tuple(key for key in movable if test(table.entries[key])) for test in (_is_guess, _is_shaped, _is_geometric)
    ]
    for keys in (
        dict.fromkeys(singles + groups) if table.allows_reuse and isinstance(fault, Misfit | ShapeError) else ()
    ):
        reduced = table.copy()
        for key in keys:
            reduced.hints |= {key: "matrix"} if table.entries[key].term.sort.kind == "matrix" else {}
            reduced.forget(key)
        found = _search(reduced, nodes, job, failure.context.work, _ATTEMPTS_AFRESH) if keys else failure
        if isinstance(found, Solved) and _moved(table, found.context, keys, introducing):
            return found
    raise Unread(str(fault) if isinstance(fault, Unread) else f"the shapes that we guessed do not fit: {fault}")


def _is_stated(entry: Entry | None) -> bool:
    if entry is None or entry.certain:
        return True
    return entry.term.sort == REAL and entry.term.op == "symbol" and entry.term.data[0] in hints.PARAMETERS


def _is_guess(entry: Entry) -> bool:
    return not entry.certain and entry.term.op == "symbol" and not entry.term.sort.is_scalar


def _is_shaped(entry: Entry) -> bool:
    return entry.term.op == "symbol" and entry.term.sort.kind in ("vector", "function")


def _is_geometric(entry: Entry) -> bool:
    return entry.term.sort.kind in ("vector", "function", "set")


def _moved(table: Table, context: Context, keys: tuple[str, ...], introducing: bool) -> bool:
    """Accept the new meanings. A letter that the notes declared gets its old one back after this formula."""
    for key in keys:
        old, new = table.entries[key], context.table.entries.get(key)
        if old.certain and old.term.sort.kind == "matrix" and new is not None and new.term.sort.is_linear:
            return False
        if new is not None and new.term is old.term:
            context.table.entries[key] = old
        elif not introducing:
            context.is_afresh = True
            context.doubts.append(f"{key.rstrip('_^')} is used here in another way than before")
            if not old.guessed:
                context.table.entries[key] = old
    return True


def _is_loose_use(entries: list[Entry]) -> bool:
    """Whether the fault may be only that a set's letter is reused, or that ℝⁿ and ℝᵈ are written for one space."""
    sorts = [node.sort for entry in entries for node in (entry.term, *entry.term.free)]
    sizes = {size for sort in sorts for size in dimensions(sort)}
    relates_sizes = any(len(set(dimensions(sort))) > 1 for sort in sorts)
    return (len(sizes) > 1 and not relates_sizes) or any(e.term.sort.kind in ("set", "distribution") for e in entries)
