"""Expectations, variances and probabilities, over the outcomes that the table lists."""

from __future__ import annotations

from contextlib import ExitStack

from ...language import build
from ...language.build import Expect, Sum, iid, named, outer
from ...language.sorts import INTEGER, Sort, distribution, element, function, subset
from ...language.substitution import substitute
from ...language.terms import Term, number, symbol
from . import hints
from .context import Context, Misfit, Row, Value, rule
from .names import known
from .sets import collection
from .syntax import NOTHING, Node, Unread, bare, is_letter, items, spelled
from .table import Entry, unstyled

_UNIFORM = ("U", "𝒰", "Unif", "unif", "Uniform", "uniform")
OUTCOME = symbol("ω", element("Ω"))
LAW = symbol("P", distribution(OUTCOME.sort))
EVENT = subset(OUTCOME.sort)


def law(context: Context, node: Node) -> tuple[Term, Term | None]:
    """A distribution, or the set of a uniform index, and how many independent draws `D^m` asks for."""
    if node.kind == "power":
        return law(context, node.parts[0])[0], context.integer(node.parts[1])
    if node.kind == "group" or (node.kind == "call" and node.parts[0].text in _UNIFORM):
        group = node.parts[-1] if node.kind == "call" else node
        inside = group.parts[0]
        is_listed = inside.kind == "list" and any(entry.kind == "dots" for entry in inside.parts)
        indices = collection(context, Node("group", "{}", (inside,)) if is_listed else group)
        if indices.sort.parts[0] != INTEGER:
            raise Unread("only a uniform choice of an index is read")
        return indices, None
    if node.kind != "name":
        raise Unread(f"the distribution {spelled(node)} is not read")
    found = context.term(node, hints.of_kind(context.table, node.key, "distribution"))
    if found.sort.kind != "distribution":
        raise Misfit(f"{spelled(node)} is {found.sort} here, and a distribution is wanted")
    return found, None


def _mean(variable: Term, source: Term, weight: Term | None, body: Term) -> Term:
    if source.sort.kind == "distribution":
        return Expect(variable, source, body)
    limits = build.conjuncts(build.In(variable, source))
    if len(limits) != 2 or any(limit.op != "le" for limit in limits):
        raise Unread("only a uniform choice from a range of integers is read")
    first, last = limits[0].args[0], limits[1].args[1]
    if weight is not None:
        return Sum(variable, first, last, weight * body)
    return Sum(variable, first, last, body) / (last if first is number(1) else last - first + 1)


def _draws(context: Context, subscript: Node, stack: ExitStack) -> dict[Term, Term]:
    """What a subscript such as `S ∼ Dᵐ, i` averages over. A letter that it draws afresh is bound until the end."""
    table = context.table
    draws: dict[Term, Term] = {}
    for part in subscript.parts if subscript.kind in ("list", "conditions") else (subscript,):
        if part.kind == "chain" and part.parts[1].text in "∼∈":
            source, count = law(context, part.parts[2])
            letters = items(bare(part.parts[0]).parts[0] if part.parts[0].kind == "group" else part.parts[0])
            if part.parts[0].kind == "group" and count is None:
                draws |= _pair(context, letters, source, stack)
                continue
            for letter in letters:
                draws |= _fresh_draw(context, letter, source, count, len(letters) > 1, stack)
            continue
        for letter in items(part):
            term = known(context, letter) if letter.kind == "name" else None
            found = {} if term is None else {s: table.outcomes[s] for s in term.free if s in table.outcomes}
            if term is not None and term.sort.kind == "distribution":
                found = {s: source for s, source in table.outcomes.items() if term in source.free}
            elif term is not None and term in table.sizes and not found:
                raise Unread(f"the notes do not say how {spelled(letter)} is drawn")
            if not found or (term is not None and letter.indices and term.sort.kind != "function"):
                raise Unread(f"we cannot tell what the expectation over {spelled(letter)} averages")
            draws |= found
    return draws


def _fresh_draw(
    context: Context, letter: Node, source: Term, count: Term | None, shared: bool, stack: ExitStack
) -> dict[Term, Term]:
    table = context.table
    if not is_letter(letter):
        raise Unread(f"we cannot read a draw of {spelled(letter)}")
    old = table.get(letter.key)
    if count is not None and (not shared or hints.initial(letter.text) == "S"):
        if shared:
            count = table.sizes.get(old, None) if old is not None else None
            if count is None:
                raise Unread(f"we cannot tell how long {letter.text} is")
        source = iid(source, count)
        context.presuppose(count >= 1)
    sort = source.sort.parts[0]
    variable = old if old is not None and old.op == "symbol" and old.sort == sort else symbol(letter.key, sort)
    if source.op == "iid" and count is not None:
        table.sizes[variable] = count
    # In (S, Z) ∼ Dᵐ⁺¹, the further example is also the z of ℓ(w, z) and the z′ of a sample with one replaced.
    aliases = ("z", "z′")[: 1 + shared] if letter.key in ("Z", "z") and sort == hints.example(table) else ()
    for key in dict.fromkeys([letter.key, *aliases]):
        stack.enter_context(context.binding(key, variable))
    return {variable: source}


def _pair(context: Context, letters: tuple[Node, ...], source: Term, stack: ExitStack) -> dict[Term, Term]:
    """(x, y) ∼ D: both are functions of one example."""
    z = symbol("z", source.sort.parts[0])
    for letter in letters:
        if not is_letter(letter):
            raise Unread(f"we cannot read a draw of {spelled(letter)}")
        sort = context.choose(letter.key, hints.candidates(context.table, letter.key, None))
        stack.enter_context(context.binding(letter.key, symbol(letter.key, function(z.sort, sort))(z)))
    return {z: source}


def _guess_random(context: Context, body: Node) -> None:
    """Take the undeclared X, Y and Z under an expectation to be jointly distributed."""
    table = context.table
    for node in body.walk():
        if is_letter(node) and hints.initial(node.text) in "XYZ" and known(context, node) is None:
            sorts = [s for s in hints.candidates(table, node.text.lower(), None) if s.kind != "matrix"]
            if not sorts:
                raise Unread(f"we cannot tell the shape of {node.text}")
            if table.hints.get(node.key) == "matrix":
                sorts.reverse()
            variable = symbol(node.key, function(OUTCOME.sort, context.choose(node.key, sorts)))
            table.entries[node.key] = Entry(variable(OUTCOME), guessed=True, certain=False)
            table.outcomes.setdefault(OUTCOME, LAW)


def written_out(context: Context, term: Term, varying: list[Term]) -> Term:
    """Put for each minimiser that depends on something that varies the `argmin` that it is."""
    for _ in context.table.dependent:
        values = {}
        for free in term.free:
            tie = context.table.dependent.get(free)
            if tie is not None and _depends(context, tie, varying, {free}):
                if tie.sort != free.sort:
                    raise Unread(f"{free.data} depends on chance through its update rule, which we cannot average over")
                values[free] = tie
        if not values:
            break
        term = substitute(term, values)
    return term


def _depends(context: Context, tie: Term, varying: list[Term], seen: set[Term]) -> bool:
    dependent = context.table.dependent
    further = [free for free in tie.free if free in dependent and free not in seen]
    seen.update(further)
    return any(free in varying for free in tie.free) or any(
        _depends(context, dependent[f], varying, seen) for f in further
    )


@rule("plain_e")
def _expectation_or_factor(context: Context, node: Node, want: Sort | None) -> list[Value]:
    letter, body = node.parts
    if context.table.outcomes and letter.key not in context.table:
        return context.factors(Node("expect", "𝔼", (letter.parts[0], body)), want)
    return context.factors(Node("product", "", (letter, *(body.parts if body.kind == "product" else [body]))), want)


@rule("expect")
def _expect(context: Context, node: Node, want: Sort | None) -> Value:
    subscript, argument = node.parts
    onto = context.table.get(subscript.key) if is_letter(subscript) else None
    if node.text == "Pr" and onto is not None and onto.sort.kind == "set" and onto.sort.parts[0].is_linear:
        return build.project(onto, context.operand(argument, onto.sort.parts[0]))
    is_index = is_letter(subscript) and subscript.text in "ij" and node.text == "𝔼"
    if is_index and context.table.get(subscript.key) not in context.table.outcomes:
        return _average(context, subscript, argument)
    inside = bare(argument)
    inside = inside.parts[0] if inside.kind == "group" and node.text == "Cov" else inside
    with ExitStack() as stack:
        if subscript == NOTHING or all(is_letter(part) and part.text in "XYZ" for part in items(subscript)):
            _guess_random(context, inside)
        _guess_draws(context)
        draws = {} if subscript == NOTHING else _draws(context, subscript, stack)
        values = [context.value(part, want if node.text == "𝔼" else None) for part in items(inside)]
    _guess_draws(context)
    if node.text == "Pr" and isinstance(values[0], Term) and values[0].sort == EVENT:
        context.table.outcomes.setdefault(OUTCOME, LAW)
        values = [build.In(OUTCOME, values[0])]
    terms = [context.at_point(value.column if isinstance(value, Row) else value) for value in values]
    terms = [written_out(context, term, [*(draws or context.table.outcomes)]) for term in terms]
    free = [symbol for term in terms for symbol in term.free]
    if subscript == NOTHING:
        draws = {outcome: source for outcome, source in context.table.outcomes.items() if outcome in free}
    guessed = [entry.term for entry in context.table.entries.values() if entry.guessed]
    if not any(outcome in free for outcome in draws) and (
        not context.table.outcomes or any(s in guessed for s in free)
    ):
        raise Unread("we cannot tell what is random under the expectation")
    if any(s in guessed and s not in draws and _may_be_random(s, s in context.guesses) for s in free):
        context.doubts.append("an undeclared letter under the expectation is read as not random")

    def mean(term: Term) -> Term:
        for variable, source in reversed(draws.items()):
            term = _mean(variable, source, context.table.weights.get((variable, source)), term)
        return term

    if len(terms) != 1 and (len(terms), node.text) != (2, "Cov"):
        raise Unread(f"{node.text} has {len(terms)} arguments here")
    if node.text == "Pr":
        return mean(build.indicator(terms[0])) if terms[0].sort.kind == "truth" else _no_event()
    if node.text == "𝔼":
        return Row(mean(terms[0])) if isinstance(values[0], Row) else mean(terms[0])
    x, y = (term - mean(term) for term in (terms[0], terms[-1]))
    if x.sort.kind == "vector" and node.text == "Var":
        spread = context.choose(("variance",), (outer(x, y), build.norm(x) ** 2), fair=True)
    else:
        spread = outer(x, y) if x.sort.kind == "vector" else x**2 if x is y else x * y
    title = ", ".join(map(spelled, items(inside)))
    return (
        named(f"{node.text}({title})", mean(spread))
        if all(part.kind == "name" for part in items(inside))
        else mean(spread)
    )


def _average(context: Context, index: Node, body: Node) -> Term:
    """E_i where nothing says how i is drawn: uniformly, over the range of its families."""
    total = context.term(Node("big", "∑", (index, NOTHING, body)))
    first, last = total.args[2:]
    context.doubts.append(f"{index.text} is read as uniform")
    return total / (last if first is number(1) else last - first + 1)


def _no_event() -> Term:
    raise Unread("a probability is read only for an event written as a relation")


def _guess_draws(context: Context) -> None:
    """Unless the notes say otherwise, a sample and a further z′ follow the passage's law, and an index I is uniform."""
    table = context.table
    laws = [entry.term for entry in table.entries.values() if entry.term.sort.kind == "distribution"]
    samples = [sample for sample in table.sizes if laws and sample.sort.parts[1] == laws[-1].sort.parts[0]]
    for sample in samples:
        if (index := table.get("I")) is symbol("I", INTEGER) and index not in context.bound:
            table.outcomes.setdefault(index, build.integers(1, table.sizes[sample]))
        if sample not in table.outcomes and sample not in context.bound:
            table.outcomes[sample] = iid(laws[-1], table.sizes[sample])
    if (
        samples
        and (extra := table.get("z′")) is not None
        and extra.op == "symbol"
        and extra.sort == laws[-1].sort.parts[0]
    ):
        table.outcomes.setdefault(extra, laws[-1])


def _may_be_random(letter: Term, is_new: bool) -> bool:
    is_estimate = len(unstyled(letter.data)) > 1 and "*" not in letter.data and letter.sort.is_linear
    return (
        is_estimate
        or letter.sort.parts[:1] == (INTEGER,)
        or (is_new and letter.sort.kind == "vector" and letter.data not in "wuvθ")
    )
