"""Using library results: forward from what is known, and backward from a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from ..kernel import facts as rules
from ..kernel.facts import Fact, Rejected
from ..kernel.obligations import as_statement
from ..language.build import And, ForAll, Lambda, conjuncts, inner
from ..language.claim import Claim
from ..language.occurrence import Occurrence
from ..language.registry import OPERATORS, PROPERTIES
from ..language.sorts import ShapeError
from ..language.substitution import plain
from ..language.terms import Term, subterms
from .call_sites import CallSites, place
from .context import QUICK, Context
from .lemma import Lemma
from .matching import Match


@cache
def _special_ops(claim: Claim) -> frozenset[str]:
    return frozenset(node.op for node in subterms(claim.goal) if OPERATORS[node.op].specialised)


@cache
def _plain(claim: Claim) -> Claim:
    return claim.plain()


def statement_of(lemma: Lemma) -> Claim:
    return _plain(lemma.statement)


def is_targeted(lemma: Lemma) -> bool:
    """Whether a lemma says where it is wanted, since it would otherwise apply to everything."""
    return not lemma.automatic and (lemma.on_request is not None or lemma.instances is not None)


def blank(lemma: Lemma) -> Match:
    return Match(frozenset(statement_of(lemma).symbols))


def used(context: Context, lemma: Lemma, match: Match, effort: int = QUICK, known: Sequence[Fact] = ()) -> Fact | None:
    """The lemma at the matched values, for every value of its other symbols."""
    try:
        closed = match.retyped(as_statement(lemma.statement))
    except (Rejected, ShapeError):
        return None  # it speaks of coordinates or matrices, and the problem is about numbers
    context.session.borrowed[plain(closed)] = (lemma, match.sorts, match.sizes)
    values = [match.values.get(variable) for variable in statement_of(lemma).symbols]
    return specialised(context, rules.assume(closed), values, effort, known)


def specialised(
    context: Context, universal: Fact, values: Sequence[Term | None], effort: int, known: Sequence[Fact] = ()
) -> Fact | None:
    """Fix some variables, show the conditions that mention no other, and leave the rest quantified."""
    statement, chosen, opened = universal.statement, [], []
    for value in values:
        variable, statement = statement.args
        if value is None:
            value = context.session.fresh(variable.data, variable.sort)
            opened.append(value)
        chosen.append(value)
    fact, postponed = rules.instantiate(universal, *chosen), []
    if fact.statement.op == "implies" and statement.op == "implies":
        conditions, at_hand = [], {other.statement: other for other in known}
        for condition in conjuncts(fact.statement.args[0]):
            if any(variable in condition.free for variable in opened):
                postponed.append(condition)
                conditions.append(condition)
            elif (
                shown := at_hand.get(condition) or _from(context, known, condition) or context.prove(condition, effort)
            ) is None:
                return None
            else:
                at_hand[condition] = shown
                conditions.append(condition)
        at_hand.update((part.statement, part) for part in rules.split(rules.assume(And(*postponed))))
        fact = rules.modus_ponens(fact, rules.conjoin(*(at_hand[condition] for condition in conditions)))
        if postponed:
            fact = rules.discharge(And(*postponed), fact)
    for variable in reversed(opened):
        fact = rules.generalise(variable, fact) if variable in fact.statement.free else fact
    return fact


def _from(context: Context, known: Sequence[Fact], statement: Term) -> Fact | None:
    same = (
        fact
        for fact in known
        if fact.statement.op == statement.op and context.calculator.same(fact.statement, statement)
    )
    return next((context.calculator.convert(fact, statement) for fact in same), None)


def completions(
    context: Context, conditions: Sequence[Term], match: Match, known: tuple[Fact, ...] = ()
) -> Iterator[tuple[Match, tuple[Fact, ...]]]:
    """Ways to fix the constants and points that the properties among a lemma's conditions leave open."""
    waiting = [c for c in conditions if _property_in(c) is not None and match.open_variables(c)]
    if not waiting:
        yield match, known
        return
    condition = waiting[0]
    for fact in _offers(context, condition, match):
        if (extended := _matched(match, condition, fact)) is not None:
            yield from completions(context, waiting[1:], extended, (*known, fact))


def _matched(match: Match, condition: Term, fact: Fact) -> Match | None:
    if condition.op == "is" and not match.open_variables(condition.args[0]) and PROPERTIES[condition.data].graded:
        found = match.extended(condition.args[1], fact.statement.args[1])
        return found and found.extended(condition.args[2], fact.statement.args[2])
    if condition.op == "forall":
        inside, shown = _property_in(condition), _property_in(fact.statement)
        assert inside is not None and shown is not None
        return match.extended(Lambda(condition.args[0], inside.args[1]), Lambda(fact.statement.args[0], shown.args[1]))
    return match.extended(condition, fact.statement)


def _property_in(condition: Term) -> Term | None:
    """A property, or one that is stated for every member of a family."""
    if condition.op == "forall":
        condition = condition.args[1]
        condition = condition.args[1] if condition.op == "implies" else condition
    return condition if condition.op == "is" else None


def _offers(context: Context, condition: Term, match: Match) -> Iterator[Fact]:
    wanted = _property_in(condition)
    assert wanted is not None
    is_graded = PROPERTIES[wanted.data].graded
    if not is_graded or match.open_variables(wanted.args[0]) or match.open_variables(wanted.args[2]):
        if condition.op == "is":
            yield from (
                fact
                for fact in context.properties
                if fact.statement.data == wanted.data
                and (
                    match.open_variables(wanted.args[0])
                    or not is_graded
                    or match.applied(wanted.args[0]) is fact.statement.args[0]
                )
            )
    elif condition.op == "is":
        yield from context.session.grades(
            context, wanted.data, match.applied(wanted.args[0]), match.applied(wanted.args[2])
        )
    else:
        variable, body = condition.args
        index = context.session.fresh(variable.data, match.retyped(variable).sort)
        at_index = Match(match.variables | {variable}, {**match.values, variable: index}, match.sorts, match.sizes)
        where = at_index.applied(body.args[0]) if body.op == "implies" else And()
        inside = context.assuming(where)
        for fact in context.session.grades(
            inside, wanted.data, at_index.applied(wanted.args[0]), at_index.applied(wanted.args[2])
        ):
            yield rules.generalise(index, rules.discharge(where, fact))


def consequences(context: Context, sites: CallSites) -> Iterator[Fact]:
    """What the lemmas say of the functions, sets and matrices in the problem."""
    for lemma in context.session.lemmas:
        claim = statement_of(lemma)
        if is_closure_rule(claim) or is_targeted(lemma) or not sites.written.issuperset(_special_ops(claim)):
            continue
        for anchor, match in _anchors(context, sites, lemma):
            for complete, known in completions(context, claim.given, match):
                key = (lemma.name, anchor, *(fact.statement for fact in known))
                if key in context.tried or (key, len(context.facts)) in context.tried:
                    continue
                context.tried.add((key, len(context.facts)))
                if fact := used(context, lemma, complete, known=known):
                    context.tried.add(key)
                    yield fact


def _spelled_out(claim: Claim) -> Term | None:
    """The condition through which a lemma names a property of a function that the problem describes in other words."""
    if claim.goal.op != "is" or not all(arg.op in ("symbol", "universe") for arg in claim.goal.args):
        return None
    return next((c for c in claim.given if c.op == "forall" or (c.op == "is" and c.args[0].op == "lambda")), None)


def is_closure_rule(claim: Claim) -> bool:
    """Whether a lemma concludes a property that is worth showing only when it is asked for."""
    if claim.goal.op != "is" or _spelled_out(claim) is not None:
        return False
    return PROPERTIES[claim.goal.data].graded or claim.goal.data == "Invertible" or claim.goal.args[0].op != "symbol"


def _anchors(context: Context, sites: CallSites, lemma: Lemma) -> Iterator[tuple[object, Match]]:
    """A lemma is tried for each known fact like its first property, or else for each sort of what it calls."""
    claim, start = statement_of(lemma), blank(lemma)
    first = _spelled_out(claim)
    if first is not None:
        for fact in [*context.universals, *context.properties]:
            matches = (start.extended(form, fact.statement) for form in _either_order(first))
            match = next(filter(None, matches), None)
            if match and not match.open_variables(claim.goal) and match.applied(claim.goal) not in context.facts:
                yield fact.statement, match
        return
    first = next((condition for condition in claim.given if condition.op == "is"), None)
    calls = [found for node in subterms(claim.goal) if (found := place(node)) and isinstance(found[0], str)]
    if first is not None:
        for fact in list(context.properties):
            if fact.statement.data == first.data and (match := start.extended(first, fact.statement)):
                yield fact.statement, match
    elif calls:
        key, variable = min(calls, key=lambda call: (not OPERATORS[str(call[0])].specialised, call[1].size))
        for sort, point in {point.sort: point for point in sites.at(key)}.items():
            if match := start.extended(variable, point):
                yield sort, Match(match.variables, {}, match.sorts, match.sizes)


def _either_order(statement: Term) -> Iterator[Term]:
    yield statement
    match statement:
        case Term("forall", (x, Term("forall", (y, body)))):
            yield ForAll([y, x], body)


def about(context: Context, *request: Term) -> list[Fact]:
    """What the lemmas say whose `on_request` has the shape of these terms."""
    found: list[Fact | None] = []
    for lemma in context.session.lemmas:
        shapes = (lemma.on_request,) if isinstance(lemma.on_request, Term) else lemma.on_request or ()
        if len(shapes) == len(request):
            found.append(_matching(context, lemma, zip(shapes, request, strict=True)))
    return list(filter(None, found))


def self_placed(context: Context, term: Term, goal: Term) -> Iterator[Fact]:
    """The instances that lemmas find for themselves in one subterm of a goal."""
    occurrence = Occurrence(term, goal, partial(multiple_of_squared_norm, context))
    for lemma in context.session.lemmas:
        for values in lemma.instances(occurrence) if lemma.instances else ():
            key = ("instance", lemma, *values.items())
            if key not in context.tried:
                context.tried.add(key)
                pairs = [(s, values[s.data]) for s in statement_of(lemma).symbols if s.data in values]
                yield from filter(None, [_matching(context, lemma, pairs)])


def multiple_of_squared_norm(context: Context, f: Term) -> Term:
    """The constant in front of ‖x‖² in f(x)."""
    algebra, x = context.algebra, context.session.fresh("x", f.sort.parts[0])
    [unit] = algebra.scalar(inner(x, x))
    rest = {m - unit: size for m, size in algebra.scalar(plain(f(x))).items()}
    return algebra.written({m: size for m, size in rest.items() if x not in algebra.written({m: size}).free})


def _matching(context: Context, lemma: Lemma, pairs: Iterable[tuple[Term, Term]]) -> Fact | None:
    """The lemma where each of its patterns matches a term, if its conditions can be shown there."""
    match: Match | None = blank(lemma)
    for pattern, term in pairs:
        match = match and match.extended(plain(pattern), plain(term))
    ways = completions(context, statement_of(lemma).given, match) if match else ()
    return next(filter(None, (used(context, lemma, complete, known=known) for complete, known in ways)), None)


def _is_sample(symbol: Term) -> bool:
    return symbol.sort.kind == "function" and symbol.sort.parts[1].kind == "element"


def from_premise(context: Context, premise: Claim, shared: set[Term]) -> Iterator[Fact]:
    """An earlier proved line, at the same symbols, and again for any value of its points and indices."""
    claim, closed = premise.plain(), rules.assume(as_statement(premise))
    tied = {free for condition in claim.given if condition.op in ("is", "forall", "eq") for free in condition.free}
    called = [found[1] for node in subterms(claim.goal) if (found := place(node)) and found[1].size <= 3]
    points = (
        s
        for s in claim.symbols
        if s.sort.kind in ("vector", "element") or _is_sample(s) or any(s in c.free for c in called)
    )
    loose = {s for s in points if s not in tied}
    options = [
        [s if s in shared or s in tied else None for s in claim.symbols],
        [None if s in loose else s for s in claim.symbols],
    ]
    for values in options[: 1 + (options[0] != options[1])]:
        if fact := specialised(context, closed, values, QUICK):
            yield fact
