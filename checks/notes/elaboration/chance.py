"""Random variables and samples, as the words describe them.

A random variable is a function of an outcome. Jointly distributed variables share one outcome, independent ones each
have their own, and i.i.d. ones are one function at several outcomes.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from ...language.build import And, Expect, ForAll, In, Lambda, Or, Sum, between, iid, indicator, named, norm, replaced
from ...language.sorts import INTEGER, REAL, Sort, distribution, element, function, sequence
from ...language.substitution import fresh, plain, replace, substitute
from ...language.terms import Eq, Term, number, subterms, symbol
from ..assertion import Weight
from ..discourse.nodes import Strength
from ..english.logic import Phrase, Word
from ..formulas.syntax import Unread
from . import referents
from .setting import Setting, Thing
from .value_words import limits
from .word_rules import referred

OUTCOME = element("Ω")
LAW = symbol("P", distribution(OUTCOME))
CHANCE_WORDS = frozenset(
    {"random", "iid", "independent", "identical", "drawn", "uniform", "rademacher", "bernoulli", "sample"}
    | {"uncorrelated", "pairwise independent", "unbiased"}
)


def mean(setting: Setting, term: Term) -> Term:
    """The expectation over every outcome in the term. For one draw of a sample, it is over that draw alone."""
    outcomes = {outcome: law for outcome, law in setting.table.outcomes.items() if outcome in term.free}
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


def is_random(setting: Setting, term: Term) -> bool:
    return any(outcome in term.free for outcome in setting.table.outcomes)


def surely(setting: Setting, statement: Term) -> Term:
    """What is assumed of a random variable holds at every outcome."""
    for outcome, law in setting.table.outcomes.items():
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


def randomise(setting: Setting, subject: Phrase, words: list[Word]) -> list[Term]:
    """Bind the subject's letters to what the words make of them, and give the hypotheses that remain."""
    names = {word.name for word in words if word.name in CHANCE_WORDS}
    if any(word.negated for word in words):
        raise Unread("dependence is not read")
    slots = {s: phrase for word in words if word.name in (*CHANCE_WORDS, "example") for s, phrase in word.slots.items()}
    source = slots.get("from") or (slots.get("on") or slots.get("in") if "uniform" in names else None)
    are_numbers = any(word.name in ("variable", "number", "real", "vector") for word in words) or any(
        maths.is_listing and maths.keys[0][0] in "XY" for maths in subject.symbols
    )
    if ("sample" in names and not are_numbers) or (source and "uniform" not in names):
        return _draw(setting, subject, source, "sample" in names, names != {"sample"})
    is_index = "uniform" in names and source and all(key in "ijkIJ" for key in subject.keys)
    things = referents.things(setting, subject, want=INTEGER if is_index else _estimated(setting, words))
    if source and is_index and all(thing.term.sort == INTEGER and thing.index is None for thing in things):
        setting.table.outcomes.update(dict.fromkeys((t.term for t in things), referents.collection(setting, source)))
        return [In(thing.term, referents.collection(setting, source)) for thing in things]
    has_one_law = bool(names & {"identical", "uniform", "rademacher", "bernoulli"})
    alike = "iid" in names or {"sample", "random"} <= names or ("independent" in names and has_one_law)
    separate, original = alike or "independent" in names, slots.get("of")
    if (
        any(word.token.text.endswith("copy") for word in words)
        and not original
        and len(things) == 1
        and things[0].index is None
    ):
        raise Unread("we cannot tell what it is a copy of")
    is_mutual = alike or any(word.name == "independent" and "of" not in word.slots for word in words)
    if separate and not is_mutual and (len(things) > 1 or things[0].index is not None):
        # Each may be independent of a third, and not of the others.
        setting.doubt(Weight.HYPOTHESIS, "that several variables are independent of another is not read")
        separate = False
    setting.random |= _names(subject)
    if separate:
        is_of_all = "rademacher" in names or (original is not None and not original.symbols)
        setting.independent.append(_names(subject) | _names(original or Phrase()) | ({""} if is_of_all else set()))
    if separate and original and original.symbols:
        others = referents.things(setting, original)
        if all(thing.term in setting.table.outcomes for thing in things):
            return []
        things = _rebind(setting, [*others * alike, *things], alike, separate=True, keep=len(others) * alike)
    elif separate or not all(is_random(setting, thing.term) for thing in things):
        things = _rebind(setting, things, alike, separate)
    facts = []
    if "identical" in names and not alike:
        facts += _same_moments(setting, things)
    if "unbiased" in names:
        target = next((word.slots["of"] for word in words if "of" in word.slots), None)
        if target is None:
            raise Unread('"unbiased" does not say for what')
        value = referred(setting, target, True)[0].term
        facts += [thing.each(Eq(mean(setting, thing.term), value)) for thing in things]
    if "pairwise independent" in names:
        setting.doubt(Weight.READING, '"pairwise independent" is read only as "uncorrelated"')
    if names & {"uncorrelated", "pairwise independent"}:
        facts += [_pairs(things, lambda x, y: Eq(mean(setting, x * y), mean(setting, x) * mean(setting, y)))]
    for thing in things:
        facts += [thing.each(fact) for fact in _named_law(setting, thing.term, names, source, slots.get("parameter"))]
    return facts


def _names(phrase: Phrase) -> set[str]:
    return {key.rstrip("_^") for key in phrase.keys}


def taken_as_independent(setting: Setting, term: Term) -> tuple[str, str] | None:
    """Two variables that have outcomes of their own, though nothing says so, and that are not merely added."""
    for node in (node for node in subterms(term) if node.op not in ("add", "neg", "sum", "expect")):
        outcomes = [s for s in node.free if s.sort in (OUTCOME, sequence(OUTCOME))]
        names = sorted({s.data for s in node.free} & setting.random) if outcomes[1:] else []
        for pair in combinations(names, 2):
            if not any(group >= {*pair} or ("" in group and group & {*pair}) for group in setting.independent):
                return pair
    return None


def _estimated(setting: Setting, words: list[Word]) -> Sort:
    """An estimator has the shape of what it estimates, and any other variable with no shape is a number."""
    target = next((word.slots.get("of") for word in words if word.name in ("outcome", "formula")), None)
    return referred(setting, target, True)[0].term.sort if target else REAL


def _named_law(
    setting: Setting, x: Term, names: set[str], source: Phrase | None, parameter: Phrase | None
) -> list[Term]:
    if "bernoulli" in names:
        chance = [Eq(mean(setting, x), referents.things(setting, parameter, want=REAL)[0].term)] if parameter else []
        return [Or(Eq(x, 0), Eq(x, 1)), *chance]
    if "rademacher" in names:
        return [Or(Eq(x, -1), Eq(x, 1)), Eq(mean(setting, x), 0)]
    if "uniform" not in names:
        return []
    values = plain(referents.collection(setting, source)) if source else x
    if values.op != "set_of" or values.args[1].op != "or" or any(case.op != "eq" for case in values.args[1].args):
        raise Unread("a uniform law is read only on a list of values")
    cases = substitute(values.args[1], {values.args[0]: x})
    if len(cases.args) == 2:
        return [cases, Eq(mean(setting, x), (cases.args[0].args[1] + cases.args[1].args[1]) / 2)]
    return [cases, *(Eq(mean(setting, indicator(case)), number(1) / len(cases.args)) for case in cases.args)]


def _rebind(setting: Setting, things: list[Thing], alike: bool, separate: bool, keep: int = 0) -> list[Thing]:
    table = setting.table
    shared: Term | None = None
    bound = []
    if not keep and (family := _as_family(things)):
        (whole,) = _rebind(setting, [family], alike, separate)
        assert whole.index is not None and whole.key is not None
        table.bind(whole.key, table.entries[whole.key].term, first=number(1), last=number(len(things)))
        return [Thing(substitute(whole.term, {whole.index: thing.term.args[1]})) for thing in things]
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
            setting.specialise(entry.term, value)
        elif separate and _is_apart(entry.term) and not keep:
            raise Unread("independence is read only if it is said once of all the variables")
        else:
            setting.declared = {
                n: found for n, found in setting.declared.items() if all(t.key != thing.key for t in found)
            }
        table.bind(thing.key, value, first=entry.first, last=entry.last)
        bound.append(Thing(term, thing.index, thing.where, thing.key))
    return bound


def _is_apart(variable: Term) -> bool:
    return any(free.data.startswith("ω_") for free in variable.free)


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


def _same_moments(setting: Setting, things: list[Thing]) -> list[Term]:
    """Equal laws give equal moments, which serve for a proof. A counterexample must make the variables equal."""
    setting.assume(surely(setting, _pairs(things, Eq)), Strength.POSSIBLE)
    return [
        _pairs(things, lambda x, y: Eq(mean(setting, x), mean(setting, y))),
        _pairs(things, lambda x, y: Eq(mean(setting, norm(x) ** 2), mean(setting, norm(y) ** 2))),
    ]


# Samples


def _draw(setting: Setting, subject: Phrase, source: Phrase | None, whole: bool, drawn: bool) -> list[Term]:
    table = setting.table
    law = referents.things(setting, source, kind="distribution")[0].term if source else None
    if law is None and drawn:
        law = next((e.term for e in reversed(table.entries.values()) if e.term.sort.kind == "distribution"), None)
    if law is not None and law.sort.kind != "distribution":
        raise Unread(f"{law} is not a distribution")
    example = law.sort.parts[0] if law is not None else _example_sort(setting)
    law = symbol("𝒟", distribution(example)) if law is None and drawn else law
    facts = []
    for maths in subject.symbols:
        is_sample = whole and not maths.is_listing
        for thing in referents.things(setting, Phrase((maths,)), want=sequence(example) if is_sample else example):
            term = table.get(thing.key) if thing.key and thing.index is not None else thing.term
            assert term is not None
            term = term.args[0] if term.op == "named" else term
            if term.op != "symbol":
                continue
            if term.sort.parts[:1] == (INTEGER,):
                count = table.sizes.get(term)
                if thing.index is not None:
                    count = limits(thing)[1]
                elif sizes := [w for w in setting.words.get(f"{thing.key} has", []) if w.name == "size"]:
                    count = referents.things(setting, sizes[0].slots["value"], want=INTEGER)[0].term
                elif count is None:
                    count = next(reversed(table.sizes.values()), symbol("m", INTEGER))
                table.sizes[term] = count
                facts.append(count >= 1)
                if law is not None:
                    table.outcomes[term] = iid(law, count)
            elif law is not None:
                table.outcomes[term] = law
    return facts


def _example_sort(setting: Setting) -> Sort:
    loss = find_loss(setting)
    return element("Z") if loss is None else loss.sort.parts[0]


def find_loss(setting: Setting) -> Term | None:
    named = [key for key, words in setting.words.items() if any(word.name == "loss" for word in words)]
    terms = [setting.table.get(key) for key in ("ℓ", "l", *named)]
    return next(
        (t for t in terms if t is not None and t.sort.kind == "function" and t.sort.parts[1].kind == "function"), None
    )


def neighbour(setting: Setting, sample: Term, name: str) -> tuple[Term, Term]:
    """The sample with some one example changed, and the range of that example's index."""
    size = setting.table.sizes.get(sample)
    if size is None:
        raise Unread(f"we cannot tell how long {sample} is")
    i, other = symbol("i", INTEGER), symbol("z′", sample.sort.parts[1])
    return named(name, replaced(sample, i, other)), between(1, i, size)


def stability(setting: Setting, algorithm: Term, rate: Term, uniform: bool) -> Term:
    """On average over the sample, replacing an example raises the loss on it by at most the rate."""
    table, loss = setting.table, find_loss(setting)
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
    setting.assume(size >= 1)
    return Expect(s, iid(law, size), Expect(z, law, average)) <= rate
