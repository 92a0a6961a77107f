"""Random variables and samples, as the words describe them.

A random variable is a function of an outcome. Jointly distributed variables share one outcome, independent ones each
have their own, and i.i.d. ones are one function at several outcomes.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

from ...language.build import And, Expect, ForAll, Lambda, Or, Sum, between, iid, indicator, named, norm, replaced
from ...language.sorts import INTEGER, REAL, Sort, distribution, element, function, sequence
from ...language.substitution import fresh, plain, replace, substitute
from ...language.terms import Eq, Term, number, subterms, symbol
from .. import formulas
from ..formulas.syntax import NOTHING, Unread
from .clauses import Phrase, Trait
from .scope import Thing
from .subjects import UNREADABLE, Subjects
from .value_words import limits

OUTCOME = element("Ω")
LAW = symbol("P", distribution(OUTCOME))
_ANY_VARIABLE = {"real", "random", "variable"}
CHANCE_WORDS = frozenset(
    {
        "random",
        "iid",
        "independent",
        "identical",
        "drawn",
        "uniform",
        "rademacher",
        "bernoulli",
        "sample",
        "uncorrelated",
        "unbiased",
    }
)


def mean(subjects: Subjects, term: Term) -> Term:
    """The expectation over every outcome in the term. For one draw of a sample, it is over that draw alone."""
    outcomes = {outcome: law for outcome, law in subjects.table.outcomes.items() if outcome in term.free}
    if not outcomes:
        raise Unread(f"{term} is not known to be random")
    for outcome, law in outcomes.items():
        if law.sort.kind == "set":
            raise Unread("the mean over a random index is read only in a formula")
        draws = [node for node in subterms(term) if node.op == "apply" and node.args[0] is outcome]
        if law.op == "iid" and len(draws) == 1 and set(draws[0].free) <= set(term.free):
            single = fresh("ω", draws[0].sort, term)
            if outcome not in (shorter := replace(term, {draws[0]: single})).free:
                term = Expect(single, law.args[0], shorter)
                continue
        term = Expect(outcome, law, term)
    return term


def is_random(subjects: Subjects, term: Term) -> bool:
    return any(outcome in term.free for outcome in subjects.table.outcomes)


def surely(subjects: Subjects, statement: Term) -> Term:
    """What is assumed of a random variable holds at every outcome."""
    for outcome, law in subjects.table.outcomes.items():
        if outcome not in statement.free or OUTCOME not in (outcome.sort, *outcome.sort.parts[1:]):
            continue
        if law.op == "iid" and statement.op == "forall":
            index, body = statement.args
            single = fresh("ω", OUTCOME, statement)
            body = replace(body, {outcome(index): single})
            body = body.args[1] if body.op == "implies" and index not in body.args[1].free else ForAll(index, body)
            statement = ForAll(single, body) if single in body.free else body
        statement = ForAll(outcome, statement) if outcome in statement.free else statement
    return statement


def randomise(subjects: Subjects, subject: Phrase, traits: list[Trait]) -> list[Term]:
    """Bind the subject's letters to what the words make of them, and give the hypotheses that remain."""
    names = {trait.name for trait in traits}
    slots = {
        slot: phrase
        for trait in traits
        if trait.name in CHANCE_WORDS | {"example"}
        for slot, phrase in trait.slots.items()
    }
    source = slots.get("from") or (slots.get("on") if "uniform" in names else None) or slots.get("in")
    if "sample" in names or (source and "uniform" not in names):
        return _draw(
            subjects, subject, source, slots.get("parameter") or slots.get("of"), "sample" in names, names != {"sample"}
        )
    is_index = (
        "uniform" in names and source and all(maths.keys[0] in "ijkIJ" for maths in subject.symbols if maths.keys)
    )
    things = subjects.things(subject, want=INTEGER if is_index else _estimated(subjects, traits))
    if source and is_index and all(thing.term.sort == INTEGER and thing.index is None for thing in things):
        subjects.table.outcomes.update(dict.fromkeys((thing.term for thing in things), subjects.collection(source)))
        return []
    alike = "iid" in names or (
        "independent" in names and bool(names & {"identical", "uniform", "rademacher", "bernoulli"})
    )
    original = slots.get("of")
    is_any = original is not None and not original.symbols and {t.name for t in original.traits} <= _ANY_VARIABLE
    if names & {"independent", "iid"} and original and not (is_any and original.determiner == "a"):
        others = subjects.things(slots["of"])
        if all(thing.term in subjects.table.outcomes for thing in things):
            return []
        things = [*others, *things] if alike else things
        things = _rebind(subjects, things, alike, separate=True, keep=len(others) if alike else 0)
    elif alike or "independent" in names or not all(is_random(subjects, thing.term) for thing in things):
        things = _rebind(subjects, things, alike, separate=alike or "independent" in names)
    facts = []
    if "identical" in names and not alike:
        facts += _same_moments(subjects, things)
    if "unbiased" in names:
        target = next((trait.slots["of"] for trait in traits if "of" in trait.slots), None)
        if target is None:
            raise Unread('"unbiased" does not say for what')
        value = subjects.things(target)[0].term
        facts += [thing.each(Eq(mean(subjects, thing.term), value)) for thing in things]
    if any(trait.token.word == "pairwise independent" for trait in traits):
        subjects.scope.doubt('"pairwise independent" is read only as "uncorrelated"', [t.key for t in things if t.key])
    if "uncorrelated" in names:
        facts += [_pairs(things, lambda x, y: Eq(mean(subjects, x * y), mean(subjects, x) * mean(subjects, y)))]
    for thing in things:
        facts += [thing.each(fact) for fact in _named_law(subjects, thing.term, names, source, slots.get("parameter"))]
    return facts


def _estimated(subjects: Subjects, traits: list[Trait]) -> Sort:
    """An estimator has the shape of what it estimates, and any other variable with no shape is a number."""
    target = next((trait.slots.get("of") for trait in traits if trait.name in ("outcome", "formula")), None)
    return subjects.things(target)[0].term.sort if target else REAL


def _named_law(
    subjects: Subjects, x: Term, names: set[str], source: Phrase | None, parameter: Phrase | None
) -> list[Term]:
    if "bernoulli" in names:
        chance = [Eq(mean(subjects, x), subjects.things(parameter, want=REAL)[0].term)] if parameter else []
        return [Or(Eq(x, 0), Eq(x, 1)), *chance]
    if "rademacher" in names:
        return [Or(Eq(x, -1), Eq(x, 1)), Eq(mean(subjects, x), 0)]
    if "uniform" not in names:
        return []
    values = plain(subjects.collection(source)) if source else x
    if values.op != "set_of" or values.args[1].op != "or" or any(case.op != "eq" for case in values.args[1].args):
        raise Unread("a uniform law is read only on a list of values")
    cases = substitute(values.args[1], {values.args[0]: x})
    if len(cases.args) == 2:
        return [cases, Eq(mean(subjects, x), (cases.args[0].args[1] + cases.args[1].args[1]) / 2)]
    return [cases, *(Eq(mean(subjects, indicator(case)), number(1) / len(cases.args)) for case in cases.args)]


def _rebind(subjects: Subjects, things: list[Thing], alike: bool, separate: bool, keep: int = 0) -> list[Thing]:
    table, scope = subjects.table, subjects.scope
    shared: Term | None = None
    bound = []
    if not keep and (family := _as_family(things)):
        (whole,) = _rebind(subjects, [family], alike, separate)
        assert whole.index is not None and whole.key is not None
        table.bind(whole.key, table.entries[whole.key].term, first=number(1), last=number(len(things)))
        entries = {thing.term: Thing(substitute(whole.term, {whole.index: thing.term.args[1]})) for thing in things}
        for maths, declared in subjects.declared.items():
            subjects.declared[maths] = [entries.get(thing.term, thing) for thing in declared]
        return list(entries.values())
    for number_, thing in enumerate(things):
        is_letter = thing.key in table.entries and table.entries[thing.key].term.op != "named"
        if thing.key is None or not is_letter or not thing.term.sort.is_linear:
            raise Unread(f"we cannot make a random variable of {thing.term}")
        name, sort = thing.key.rstrip("_^"), REAL if thing.term.sort == INTEGER else thing.term.sort
        variable = symbol(name, function(OUTCOME, sort))
        shared = shared if shared is not None and alike else variable
        if number_ < keep:
            bound.append(thing)
            continue
        outcome = symbol(f"ω_{name}" if separate else "ω", OUTCOME)
        entry, law = table.entries[thing.key], LAW
        if thing.index is None:
            term = value = shared(outcome)
        else:
            if separate:
                low, high = limits(thing)
                if low is not number(1):
                    raise Unread("independent variables are read only when they are numbered from 1")
                outcome, law = symbol(outcome.data, sequence(OUTCOME)), iid(LAW, high)
                table.sizes[outcome] = high
            at = outcome(thing.index) if separate else outcome
            term = shared(at) if alike else symbol(name, sequence(variable.sort))(thing.index)(at)
            value = Lambda(thing.index, term)
        table.outcomes[outcome] = law
        if entry.term.op == "symbol":
            scope.specialise(entry.term, value)
            scope.facts = [dataclasses.replace(fact, term=surely(subjects, fact.term)) for fact in scope.facts]
        table.bind(thing.key, value, first=entry.first, last=entry.last)
        bound.append(Thing(term, thing.index, thing.where, thing.key))
    by_key = {thing.key: thing for thing in bound}
    for maths, declared in subjects.declared.items():
        subjects.declared[maths] = [
            by_key.get(thing.key, thing) if thing.key and not _is_numbered(thing) else thing for thing in declared
        ]
    return bound


def _is_numbered(thing: Thing) -> bool:
    return thing.term.op == "apply" and thing.term.args[0].op == "symbol" and thing.term.args[1].op == "number"


def _as_family(things: list[Thing]) -> Thing | None:
    """X₁, X₂, X₃ as the family Xᵢ for i from 1 to 3."""
    if not any(map(_is_numbered, things)):
        return None
    family = things[0].term.args[0] if _is_numbered(things[0]) else None
    if family is None or any(thing.term is not family(number(n)) for n, thing in enumerate(things, 1)):
        raise Unread("numbered random variables are read only as one list that starts at 1")
    i = symbol("i", INTEGER)
    return Thing(family(i), i, between(1, i, len(things)), family.data + "_")


def _pairs(things: list[Thing], test: Callable[[Term, Term], Term]) -> Term:
    first = things[0]
    if first.index is None:
        return And(*(test(one.term, other.term) for n, one in enumerate(things) for other in things[n + 1 :]))
    j = fresh("j", INTEGER, first.term, first.where)
    later = And(first.where, substitute(first.where, {first.index: j}), first.index < j)
    return ForAll([first.index, j], test(first.term, substitute(first.term, {first.index: j})), where=later)


def _same_moments(subjects: Subjects, things: list[Thing]) -> list[Term]:
    """Equal laws give equal moments, which serve for a proof. A counterexample must make the variables equal."""
    subjects.scope.assume(surely(subjects, _pairs(things, Eq)), weak=True)
    return [
        _pairs(things, lambda x, y: Eq(mean(subjects, x), mean(subjects, y))),
        _pairs(things, lambda x, y: Eq(mean(subjects, norm(x) ** 2), mean(subjects, norm(y) ** 2))),
    ]


# Samples


def _draw(
    subjects: Subjects, subject: Phrase, source: Phrase | None, size: Phrase | None, whole: bool, drawn: bool
) -> list[Term]:
    table = subjects.table
    law = subjects.things(source, kind="distribution")[0].term if source else None
    if law is None and drawn:
        law = next((e.term for e in reversed(table.entries.values()) if e.term.sort.kind == "distribution"), None)
    if law is not None and law.sort.kind != "distribution":
        raise Unread(f"{law} is not a distribution")
    example = law.sort.parts[0] if law is not None else _example_sort(subjects)
    law = symbol("𝒟", distribution(example)) if law is None and drawn else law
    facts = []
    for maths in subject.symbols:
        is_sample = whole and not maths.is_listing
        for thing in subjects.things(Phrase([maths]), want=sequence(example) if is_sample else example):
            term = table.get(thing.key) if thing.key and thing.index is not None else thing.term
            assert term is not None
            term = term.args[0] if term.op == "named" else term
            if term.op != "symbol":
                continue
            if term.sort.parts[:1] == (INTEGER,):
                count = table.sizes.get(term)
                if thing.index is not None:
                    count = limits(thing)[1]
                elif size and size.symbols:
                    count = subjects.things(size, want=INTEGER)[0].term
                elif count is None:
                    count = next(reversed(table.sizes.values()), symbol("m", INTEGER))
                table.sizes[term] = count
                facts.append(count >= 1)
                if law is not None:
                    table.outcomes[term] = iid(law, count)
            elif law is not None:
                table.outcomes[term] = law
    return facts


def _example_sort(subjects: Subjects) -> Sort:
    loss = find_loss(subjects)
    return element("Z") if loss is None else loss.sort.parts[0]


def find_loss(subjects: Subjects) -> Term | None:
    terms = [subjects.table.get(key) for key in ("ℓ", "l")] + [
        thing.term for thing in subjects.scope.nouns.get("loss", [])
    ]
    return next(
        (t for t in terms if t is not None and t.sort.kind == "function" and t.sort.parts[1].kind == "function"), None
    )


def neighbour(subjects: Subjects, sample: Term, name: str) -> tuple[Term, Term]:
    """The sample with some one example changed, and the range of that example's index."""
    size = subjects.table.sizes.get(sample)
    if size is None:
        raise Unread(f"we cannot tell how long {sample} is")
    i, other = symbol("i", INTEGER), symbol("z′", sample.sort.parts[1])
    return named(name, replaced(sample, i, other)), between(1, i, size)


def stability(subjects: Subjects, algorithm: Term, rate: Term, uniform: bool) -> Term:
    """On average over the sample, replacing an example raises the loss on it by at most the rate."""
    table, loss = subjects.table, find_loss(subjects)
    if loss is None or not table.sizes or algorithm.sort.kind != "function":
        raise Unread("stability is read only where there is a loss, a sample and an algorithm")
    size = next((size for sample, size in table.sizes.items() if sample.sort == algorithm.sort.parts[0]), None)
    if size is None:
        raise Unread(f"{algorithm} does not take a sample")
    example = loss.sort.parts[0]
    rate = rate(size) if rate.sort.kind == "function" else rate
    s, z, i = symbol("S", sequence(example)), symbol("z′", example), fresh("i", INTEGER, algorithm, rate)
    changed = algorithm(named("S^(i)", replaced(s, i, z)))
    if uniform:
        test = symbol("z", example)
        gap = abs(loss(changed, test) - loss(algorithm(s), test))
        return ForAll([s, z, test, i], gap <= rate, where=between(1, i, size))
    laws = [law.args[0] if law.op == "iid" else law for law in table.outcomes.values()]
    law = next((law for law in laws if law.sort == distribution(example)), symbol("𝒟", distribution(example)))
    average = Sum(i, 1, size, loss(changed, s(i)) - loss(algorithm(s), s(i))) / size
    subjects.extra.append(size >= 1)
    own = _own_measure(subjects, algorithm)
    return (Expect(s, iid(law, size), Expect(z, law, average)) if own is None else own) <= rate


def _own_measure(subjects: Subjects, algorithm: Term) -> Term | None:
    """What the notes' definition of stability bounds, if it says what it averages over and is about this algorithm."""
    meaning = subjects.scope.glossary.get("stable")
    if meaning is None or meaning.measure is None or meaning.measure.parts[0] == NOTHING:
        return None
    try:
        reading = formulas.value(meaning.measure, subjects.table.copy())
    except UNREADABLE:
        return None
    is_closed = all(
        s.sort.kind in ("function", "distribution") or s in subjects.table.sizes.values() for s in reading.term.free
    )
    if not is_closed or algorithm not in subterms(reading.term):
        return None
    subjects.readings.append(reading)
    return reading.term
