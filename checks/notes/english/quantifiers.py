"""Which clauses a quantifier or a condition governs. The letters decide where the words do not."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from .logic import (
    Clause,
    Joined,
    Logic,
    Quantified,
    Role,
    Said,
    Stated,
    Unparsed,
    conjunction,
    conjuncts,
    formula_of,
    said_in,
)

_RANGES, _CONDITIONS, _WITNESSES = ("all", "for", "place"), ("if", "unless", "iff"), ("some", "exists")


@dataclass(eq=False)
class Group:
    """An opener and the clauses that stand under it."""

    kind: str
    role: Role
    parent: Group | None
    start: int
    is_fronted: bool = False
    is_waiting: bool = True
    """Whether its opener has no clause yet."""
    items: list[Item] = field(default_factory=list)

    @property
    def keys(self) -> tuple[str, ...]:
        """The letters that it ranges over."""
        found = [item.logic.maths for item in self.items if isinstance(item.logic, Stated)]
        own = [maths for maths in found if maths.declared and not maths.is_equation]
        listed = [
            key
            for maths in own
            for key in (maths.keys if maths.is_bound and self._is_index(maths.keys) else maths.declared)
        ]
        return tuple(dict.fromkeys(listed))

    @staticmethod
    def _is_index(keys: tuple[str, ...]) -> bool:
        return all(key in ("i", "j", "s", "t") for key in keys) or all(key in ("x", "y") for key in keys)

    def is_within(self, other: Group) -> bool:
        return self is other or (self.parent is not None and self.parent.is_within(other))


@dataclass(eq=False)
class Item:
    role: Role
    logic: Logic
    cue: str
    group: Group
    joint: str = ""
    is_side: bool = False
    """Whether a phrase only takes it for granted."""
    guards: list[Item] = field(default_factory=list)
    governed: set[str] = field(default_factory=set)
    """The kinds of the trailing groups that govern it."""

    def clause(self) -> Clause:
        guards = tuple(guard.clause() for guard in self.guards)
        return Clause(self.role, self.logic, self.cue, guards, self.joint, self.group.is_fronted)


def scoped(items: list[Item], groups: list[Group]) -> tuple[Clause, ...]:
    items = _with_choices(items)
    governing = [group for group in groups if group.kind in (*_RANGES, *_CONDITIONS, *_WITNESSES)]
    trailing = [group for group in governing if group.kind != "exists" and _is_trailing(group, items)]
    fronted = [group for group in reversed(governing) if group not in trailing]
    inner = [group for group in fronted if group.parent and group.parent.kind in (*_CONDITIONS, "such", "exists")]
    for group in [group for group in inner if group.kind != "exists"]:
        hosts = [item for item in _hosts_after(group, items) if group.parent and item.group.is_within(group.parent)]
        _govern(group, hosts, items, is_trailing=False) if hosts else inner.remove(group)
    for group in trailing:
        _govern(group, _hosts_before(group, items, trailing), items, is_trailing=True)
    for group in (group for group in fronted if group not in inner or group.kind == "exists"):
        _govern(group, _hosts_after(group, items), items, is_trailing=False)
    claims = [item for item in items if item.role is Role.CLAIM]
    for words, formula in pairwise(claims):
        if formula.joint in (":", "gloss"):  # It restates the words, so it stands under their conditions.
            formula.guards = list(dict.fromkeys([*formula.guards, *words.guards]))
    return tuple(item.clause() for item in items)


def _with_choices(items: list[Item]) -> list[Item]:
    """Join the clauses on the two sides of "or". Beside "and", it could be bracketed either way."""
    found: list[Item] = []
    for item, after in zip(items, [*items[1:], None], strict=False):
        before = next((other for other in reversed(found) if not other.is_side), None)
        if item.joint == "or" and after and after.joint == "and" and after.role is item.role is Role.CLAIM:
            item.logic, after.joint = Joined("and", (item.logic, after.logic)), "or"
        if (
            item.joint in ("⇒", "⇔")
            and before
            and before.role is item.role
            and item.role not in (Role.CLAIM, Role.UNREAD)
            and not item.is_side
        ):
            before.logic = Joined("implies" if item.joint == "⇒" else "iff", (before.logic, item.logic))
            item.group.items.remove(item)
        elif item.joint != "or" or item.role is Role.UNREAD or item.is_side:
            found.append(item)
        elif before and before.role is item.role and not isinstance(item.logic, Unparsed):
            options = (before.logic, item.logic)
            is_clear = before.joint not in ("and", ", and") and all(len(conjuncts(o)) == 1 for o in options)
            is_whole = all(not isinstance(option, Stated) or option.maths.relations for option in options)
            mentions = tuple(maths for option in options for maths in option.mentions())
            before.logic = (
                Joined("or", options)
                if is_clear and is_whole
                else Unparsed((), mentions, 'we cannot tell what "or" joins')
            )
            item.group.items.remove(item)
        else:
            item.logic = Unparsed((), tuple(item.logic.mentions()), 'we cannot tell what "or" joins')
            found.append(item)
    return found


def _members(group: Group, items: list[Item]) -> list[Item]:
    """Its own clauses, with those of a "with" or "such that" that hangs on it."""

    def is_member(other: Group) -> bool:
        is_part = (
            other.kind in ("with", "such")
            and other.parent is not None
            and (group.is_fronted or group.kind in _CONDITIONS + _WITNESSES)
        )
        return other is group or (is_part and other.parent is not None and is_member(other.parent))

    return [item for item in items if is_member(item.group) and item.role is not Role.UNREAD]


def _is_trailing(group: Group, items: list[Item]) -> bool:
    own = _members(group, items)
    if not own or group.is_fronted:
        return False
    before, after = items[: items.index(own[0])], items[items.index(own[-1]) + 1 :]
    following = next((item for item in after if not item.is_side and item.role is not Role.UNREAD), None)
    leads_on = (
        following is not None and following.role is Role.CLAIM and following.joint not in ("and", ", and", "equality")
    )
    if group.kind in _CONDITIONS:
        is_answered = leads_on and following is not None and following.cue == "then" and following.joint != "⇒"
        return not (is_answered and not any(item.role is Role.CLAIM for item in before[-3:]))
    is_used = any(key in item.logic.letters for item in before if item.group.kind not in _RANGES for key in group.keys)
    if before and before[-1].group.kind in _RANGES and before[-1].group.is_fronted:
        group.is_fronted = True
    return not group.is_fronted and (is_used or not leads_on)


def _hosts_before(group: Group, items: list[Item], trailing: list[Group]) -> list[Item]:
    own = _members(group, items)
    hosts: list[Item] = []
    has_claim = any(item.role is Role.CLAIM for item in items[: items.index(own[0])]) if own else False
    for item in reversed(items[: items.index(own[0])] if own else []):
        if (
            item.role is Role.UNREAD
            or item.group in trailing
            or item.group.is_within(group)
            or (item.group.kind == "where" and not _uses(item, group) and not hosts)
        ):
            continue
        if item.is_side and item.role is Role.GIVEN and item.cue in ("the", "every") and has_claim:
            continue
        is_other_case = item.governed - hosts[0].governed if hosts else set()
        if hosts and (item.role is not hosts[0].role or is_other_case or hosts[-1].joint == "equality"):
            break
        if hosts and item.role is not Role.CLAIM and (group.kind in _CONDITIONS or not _is_same_mood(item, hosts[0])):
            break
        hosts.append(item)
    return hosts[::-1]


def _is_same_mood(item: Item, other: Item) -> bool:
    return item.group.is_within(other.group) or other.group.is_within(item.group)


def _uses(item: Item, group: Group) -> bool:
    return any(key in item.logic.letters for key in group.keys)


def _hosts_after(group: Group, items: list[Item]) -> list[Item]:
    own = _members(group, items)
    hosts: list[Item] = []
    for item in items[items.index(own[-1]) + 1 :] if own else ():
        rival = item.guards and item.guards[0].group.kind in _CONDITIONS and item.guards[0].group.is_fronted
        is_new_case = any(
            g.group.kind == group.kind and g.group.is_fronted and set(g.group.keys) & set(group.keys)
            for g in item.guards
        )
        if any(host.role is Role.CLAIM for host in hosts) and ((rival and group.kind in _CONDITIONS) or is_new_case):
            break
        hosts += [item] * (item.role is not Role.UNREAD)
    return hosts


def _govern(group: Group, hosts: list[Item], items: list[Item], is_trailing: bool) -> None:
    own = _members(group, items)
    if not own:
        return
    if group.kind == "exists":
        return _witness(group, own, items)
    claims = [host for host in hosts if host.role in (Role.CLAIM, Role.REASON, Role.GOAL)]
    givens = [host for host in hosts if host not in claims]
    is_used_up = bool(claims) and not any(
        not host.is_side and host.group.kind not in ("where", "with") for host in givens
    )
    if group.kind in ("some", "iff"):
        is_used_up = _enclose(group, own, claims or givens[-1:])
        claims = []
    elif group.kind == "unless":
        own[0].logic, extra, own = Joined("not", (conjunction(item.logic for item in own),)), own[1:], own[:1]
        items[:] = [item for item in items if item not in extra]
    for claim in claims:
        claim.guards = [*claim.guards, *own] if is_trailing else [*own, *claim.guards]
    if group.kind not in ("some", "iff"):
        is_inside = is_trailing or (group.parent is not None and group.parent.role is not Role.CLAIM)
        is_used_up = _bind(group, own, givens, is_inside, is_trailing) or is_used_up
    for host in hosts if is_trailing else ():
        host.governed.add(str(group.start))
    if is_used_up:
        items[:] = [item for item in items if item not in own]
    elif hosts and group.kind == "some":
        for item in own:
            item.role, item.group = hosts[-1].role, hosts[-1].group


def _bind(group: Group, own: list[Item], givens: list[Item], is_inside: bool, is_trailing: bool) -> bool:
    """Put the group inside the hypotheses that it governs. True if it has no other part in the sentence."""
    if is_inside and _is_parameter(group, givens):
        for item in own:
            item.role = Role.GIVEN
        return False
    where, bound = tuple(item.logic for item in own), False
    for host in givens:
        maths = formula_of(host.logic)
        is_argument = maths is not None and any(key in maths.arguments for key in group.keys)
        if group.kind in _CONDITIONS:
            if is_inside and not host.is_side and (is_trailing or host.group.kind in ("then", "suppose")):
                host.logic, bound = Joined("implies", (conjunction(where), host.logic)), True
        elif group.kind == "place":
            if host is givens[-1] or (maths and not maths.is_declaration):
                host.logic, bound = Quantified("all", (), where, host.logic), True
        elif (
            (_uses(host, group) and is_inside and not (maths and set(maths.declared) & set(group.keys)))
            or is_argument
            or is_trailing
            and host is givens[-1]
            and any(isinstance(part, Said) for part in conjuncts(host.logic))
        ):
            host.logic, bound = Quantified("all", group.keys, where, host.logic), True
    return bound and is_inside


def _is_parameter(group: Group, givens: list[Item]) -> bool:
    """In "define g(x) = cx for c > 0", the letter is a parameter, and stays one."""
    formulas = [maths for host in givens if (maths := formula_of(host.logic))]
    definitions = [maths for maths in formulas if maths.is_equation]
    is_argument = any(key in maths.arguments for maths in formulas for key in group.keys)
    is_used = any(key in maths.letters and key not in maths.declared for maths in definitions for key in group.keys)
    return group.kind == "for" and definitions == formulas[-1:] and is_used and not is_argument


def _enclose(group: Group, own: list[Item], hosts: list[Item]) -> bool:
    """ "… for some c" and "… if and only if …" become part of the clauses before them."""
    where = tuple(item.logic for item in own)
    is_constant = any(said.word.name == "parameter" for part in where for said in said_in(part))
    is_assumed = bool(hosts) and hosts[0].role not in (Role.CLAIM, Role.REASON)
    is_named = is_assumed and (is_constant or group.is_fronted or not _is_quantified(hosts[0]))
    if not hosts or (group.kind == "some" and is_named and not set(group.keys) <= set("ijkt")):
        return False
    for host in hosts:
        if group.kind == "iff":
            host.logic = Joined("iff", (host.logic, conjunction(where)))
        elif host.guards or _is_quantified(host):
            host.logic = Unparsed((), tuple(host.logic.mentions()), "its quantifiers could be read in either order")
        else:
            host.logic = Quantified("some", group.keys, where, host.logic)
    return True


def _is_quantified(item: Item) -> bool:
    return isinstance(item.logic, Quantified)


def _witness(group: Group, own: list[Item], items: list[Item]) -> None:
    """ "There is a c such that …" is one clause. Assumed outright, it only names its witness."""
    outer = group.parent
    while outer is not None and outer.parent is not None and outer.role is Role.RANGE:
        outer = outer.parent
    role, cue = (outer.role, outer.kind) if outer else (Role.CLAIM, "")
    is_index = bool(group.keys) and set(group.keys) <= set("ijkt")
    if role is not Role.CLAIM and not (is_index or (group.parent and group.parent.role is Role.RANGE)):
        for item in own:
            item.role, item.cue = (
                role,
                "let" if item.logic.letters and role is Role.GIVEN and item.cue == "exists" else cue,
            )
        return
    keys = next((item.logic.maths.declared for item in own if isinstance(item.logic, Stated)), ())
    whole = Quantified("some", keys, tuple(item.logic for item in own[:-1]), own[-1].logic)
    first = own[0]
    first.role, first.logic, first.cue, first.is_side = role, whole, cue or "then", False
    first.group = outer or first.group
    items[:] = [item for item in items if item not in own[1:]]
