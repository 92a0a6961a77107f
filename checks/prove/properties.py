"""Proving properties such as "convex" or "β-smooth", and finding their constants."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce

from ..kernel import axioms
from ..kernel import facts as rules
from ..kernel.facts import Fact
from ..language import vocabulary
from ..language.build import Lambda, Not, indicator, inner, universe
from ..language.calculus import NotDifferentiated
from ..language.registry import OPERATORS, PROPERTIES
from ..language.sorts import REAL
from ..language.substitution import plain, replace, substitute
from ..language.terms import Term, make, number, subterms, zero
from . import backward_chaining, existence, lemmas
from .arithmetic import linear
from .context import FULL, LOOKUP, NORMAL, QUICK, Context
from .search.driver import LINEAR, PRODUCTS

_USUAL_CONSTANTS = {"Lipschitz": ("1",), "Smooth": ("1/4", "1", "2")}


def prove(context: Context, goal: Term, effort: int) -> Fact | None:
    return next(filter(None, _attempts(context, goal, effort)), None)


def _attempts(context: Context, goal: Term, effort: int) -> Iterator[Fact | None]:
    for fact in backward_chaining.instances(context, goal):
        yield _if_same(context, fact, goal)
    if goal.op == "member":
        yield existence.membership(context, goal) if effort > LOOKUP else None
        return
    name, subject = goal.data, goal.args[0]
    is_graded = PROPERTIES[name].graded
    if name == "Differentiable":
        yield _differentiable(context, goal, effort)
    elif name == "Closed" and subject.op == "universe":
        yield axioms.whole_space(subject.sort.parts[0])
    elif (
        name == "Minimizer"
        and subject.op == "argmin"
        and subject.args == goal.args[1:]
        and subject.args[0].op == "lambda"
    ):
        yield existence.minimiser(context, *subject.args)
    elif name == "Finite":
        yield existence.finite(context, subject)
    elif name == "Invertible":
        yield from lemmas.about(context, goal) if context.lookup(vocabulary.PositiveDefinite(subject)) else ()
        yield context.detach(axioms.invertibility(subject), effort) if effort >= NORMAL else None
        return
    elif is_graded and (effort >= NORMAL or subject.op != "lambda"):
        for fact in grades(context, name, subject, goal.args[2], guess=False):
            yield _adapted(context, fact, goal, min(effort, NORMAL))
            yield _by_constants(context, fact, goal) if effort >= NORMAL else None
    elif name.startswith("Positive") and subject.op == "inverse" and effort >= NORMAL:
        definite = context.prove(vocabulary.PositiveDefinite(subject.args[0]), effort)
        context = context.given(definite) if definite else context
    is_a_curve = is_graded and subject.op == "lambda" and subject.args[0].sort.is_scalar
    is_composed = subject.op == "lambda" and _called(subject)
    if (name == "StronglyConvex" or is_a_curve) and effort >= NORMAL and not is_composed:
        yield from _by_derivatives(context, goal, effort)
    if vocabulary.definition(goal) is not None and (effort >= NORMAL or not is_graded):
        yield context.detach(axioms.fold(goal), effort)


def _by_constants(context: Context, fact: Fact, goal: Term) -> Fact | None:
    """A constant that is a sum over the examples is compared with the stated one by itself."""
    found, wanted = fact.statement.args[1], goal.args[1]
    if not any(node.op == "sum" for node in subterms(found)):
        return None
    order = context.prove(wanted <= found if goal.data == "StronglyConvex" else found <= wanted, NORMAL)
    return order and _adapted(context, fact, goal, NORMAL, [order])


def _by_derivatives(context: Context, goal: Term, effort: int) -> Iterator[Fact | None]:
    """Through a lemma such as the second-derivative test."""
    f = goal.args[0]
    is_kinked = any(OPERATORS[node.op].kinked for node in subterms(f))
    if is_kinked or ("backward", goal) in context.tried:
        return
    inside = context.given()
    inside.tried.add(("backward", goal))
    for lemma in reversed(context.session.lemmas):
        claim = lemmas.statement_of(lemma)
        uses_derivatives = any(node.op in ("grad", "hessian") for node in subterms(*claim.given))
        if uses_derivatives and (match := lemmas.blank(lemma).extended(claim.goal, goal)):
            shown = context.session.within(0.4, partial(lemmas.used, inside, lemma, match, effort))
            yield shown and _if_same(context, shown, goal)


def _if_same(context: Context, fact: Fact, goal: Term) -> Fact | None:
    return context.calculator.convert(fact, goal) if context.calculator.same(fact.statement, goal) else None


def _called(f: Term) -> list[Term]:
    """The unspecified functions through which f depends on its argument."""
    if f.op != "lambda":
        return [free for free in f.free if free.sort.kind == "function"][:1]
    calls = (node for node in subterms(f) if node.op == "apply" and f.args[0] in node.args[1].free)
    return [head for call in calls for head in _called(call.args[0])]


def _differentiable(context: Context, goal: Term, effort: int) -> Fact | None:
    f = goal.args[0]
    if not all(map(context.is_said_to_be_differentiable, _called(f))):
        return None
    if f.op != "lambda":
        smooth = next(grades(context, "Smooth", f, None), None)
        return smooth and rules.split(axioms.unfold(smooth))[0]
    try:
        return context.detach(axioms.chain_rule(f), min(effort, QUICK))
    except NotDifferentiated:
        return None


def grades(context: Context, name: str, f: Term, domain: Term | None, guess: bool = True) -> Iterator[Fact]:
    """Facts that f has the property on the domain, each with whatever constant can be found for it."""
    subject = context.algebra.normal(f)
    stated = [
        fact
        for s, fact in context.facts.items()
        if s.op == "is" and s.data == name and context.algebra.normal(s.args[0]) is subject
    ]
    stated = stated or list(backward_chaining.instances(context, make("is", f, data=name), subject_only=True))
    for fact in sorted(stated, key=lambda fact: fact.statement.args[1] is number(0)):
        _, constant, own = fact.statement.args
        wanted = make("is", f, constant, own if domain is None else domain, data=name)
        if found := _adapted(context, fact, wanted, QUICK):
            yield found
    if stated or f.op != "lambda" or domain is None:
        return
    key = (name, f, domain, guess)
    if key not in context.inferred:
        context.inferred[key] = None
        context.inferred[key] = _by_structure(context, name, f, domain) or (
            _by_guess(context, name, f, domain) if guess else None
        )
    if found := context.inferred[key]:
        yield found


def _by_structure(context: Context, name: str, f: Term, domain: Term) -> Fact | None:
    """Through a lemma such as "moduli add", whose conclusion has the shape of f."""
    x, body = f.args
    is_plain = not any(
        node.op in ("apply", "sum", "expect", "max", "log", "exp", "abs") and x in node.free for node in subterms(body)
    )
    if is_plain and _can_be_guessed(context, name, f):
        return _by_guess(context, name, f, domain)
    return _by_lemma(context, name, f, Lambda(x, _shaped(body, x)), domain) or _by_curve(context, name, f, domain)


def _by_curve(context: Context, name: str, f: Term, domain: Term) -> Fact | None:
    """A formula in one prediction ⟨x, a⟩ has the constant of its curve, which is most often one of a few."""
    x, body = f.args
    products = [node for node in subterms(body) if node.op == "inner" and x in node.args]
    if len(products) != 1 or _called(f) or name not in _USUAL_CONSTANTS:
        return None
    score, t = products[0], context.session.fresh("t", REAL)
    direction = score.args[score.args[0] is x]
    for node in subterms(body):
        if node.op == "mul" and len(node.args) == 2 and node.args[1] is score and x not in node.args[0].free:
            score, direction = node, node.args[0] * direction
            break
    curve = plain(Lambda(t, replace(body, {score: t})))
    if x in curve.free or x in direction.free:
        return None
    for constant in _USUAL_CONSTANTS[name]:
        wanted = make("is", curve, number(constant), universe(REAL), data=name)
        if known := context.session.within(0.3, partial(context.bare().prove, wanted, FULL)):
            stand_in = context.session.fresh("φ", curve.sort)
            shaped = Lambda(x, stand_in(make("add", inner(x, direction), number(0))))
            return _by_lemma(context.given(known, dormant=True), name, f, shaped, domain, {stand_in: curve})
    return None


def _by_lemma(
    context: Context, name: str, f: Term, shaped: Term, domain: Term, meant: Mapping[Term, Term] | None = None
) -> Fact | None:
    """`meant` gives the formulas for the letters that stand in for them in the shape."""
    for lemma in context.session.lemmas:
        claim = lemmas.statement_of(lemma)
        if claim.goal.op != "is" or claim.goal.data != name or claim.goal.args[0].op != "lambda":
            continue
        match = lemmas.blank(lemma).extended(claim.goal.args[0], shaped)
        match = match and match.extended(claim.goal.args[2], domain)
        if match and meant:
            match.values = {letter: plain(substitute(value, meant)) for letter, value in match.values.items()}
        for complete, known in lemmas.completions(context, claim.given, match) if match else ():
            if (fact := lemmas.used(context, lemma, complete, known=known)) and fact.statement.op == "is":
                constant = context.algebra.normal(fact.statement.args[1])
                return context.calculator.convert(fact, make("is", f, constant, domain, data=name))
    return None


def _shaped(body: Term, x: Term) -> Term:
    """The body as a sum of two parts, or as a constant times the rest, where it is either."""
    if body.op == "add" and len(body.args) > 2:
        return make("add", *body.args[:-1]) + body.args[-1]
    if body.op == "if" and x not in body.args[0].free:
        test, then, otherwise = body.args
        return indicator(test) * then + indicator(Not(test)) * otherwise
    if body.op == "apply" and x not in body.args[0].free and body.args[1] is not x:
        return body.args[0](_affine(body.args[1], x))
    constants: list[Term] = []
    rest = body
    while True:
        match rest:
            case Term("mul", (a, b)) if x not in a.free or x not in b.free:
                constant, rest = (a, b) if x not in a.free else (b, a)
            case Term("div", (a, b)) if x not in b.free:
                constant, rest = 1 / b, a
            case Term("neg", (a,)):
                constant, rest = number(-1), a
            case _:
                return reduce(Term.__mul__, constants) * rest if constants else body
        constants.append(constant)


def _affine(term: Term, x: Term) -> Term:
    """The term as Ax + b or ⟨x, a⟩ + b, where it is written as one such product plus or minus a constant."""
    moving, rest = term, zero(term.sort)
    if term.op == "add" and len(term.args) == 2 and sum(x in part.free for part in term.args) == 1:
        moving, rest = sorted(term.args, key=lambda part: x not in part.free)
    if moving.op == "inner" and moving.args[1] is x:
        moving = inner(x, moving.args[0])
    return make("add", moving, rest)


def _can_be_guessed(context: Context, name: str, f: Term) -> bool:
    """A multiple of ‖x‖² may be the modulus of any function, but it gives the smoothness only of a parabola."""
    if name != "Smooth":
        return name == "StronglyConvex"
    algebra, x = context.algebra, context.session.fresh("x", f.sort.parts[0])
    rest = algebra.normal(plain(f(x)) - lemmas.multiple_of_squared_norm(context, f) * inner(x, x))
    return x not in algebra.normal(rest + substitute(rest, {x: -x})).free and not any(
        node.op in ("pow", "apply", "div") and x in node.free for node in subterms(rest)
    )


def _by_guess(context: Context, name: str, f: Term, domain: Term) -> Fact | None:
    """The modulus of an explicit function is read from its multiple of ‖x‖², and then proved."""
    calls = (node for node in subterms(f) if node.op == "apply" and node.args[1].sort.is_linear)
    if not _can_be_guessed(context, name, f) or any(f.args[0] in node.args[1].free for node in calls):
        return None
    modulus = context.algebra.normal(2 * lemmas.multiple_of_squared_norm(context, f))
    goal = make("is", f, context.algebra.normal(abs(modulus)) if name == "Smooth" else modulus, domain, data=name)
    inside = context.bare()
    inside.inferred[name, f, domain, False] = None
    if any(node.op in ("log", "exp", "sqrt", "div") and f.args[0] in node.args[-1].free for node in subterms(f)):
        return prove(inside, goal, NORMAL)
    return inside.detach(axioms.fold(goal), NORMAL)


def _adapted(context: Context, fact: Fact, goal: Term, effort: int, known: Sequence[Fact] = ()) -> Fact | None:
    """The same property of the same function, with a weaker constant or on a smaller domain."""
    if context.calculator.same(fact.statement, goal):
        return context.calculator.convert(fact, goal)
    folding = axioms.fold(goal)
    meaning = _in_step(context, axioms.unfold(fact), folding.statement.args[0], max(effort, QUICK), known)
    return meaning and rules.modus_ponens(folding, meaning)


def _in_step(context: Context, fact: Fact, goal: Term, effort: int, beside: Sequence[Fact]) -> Fact | None:
    """Prove a goal from a fact with the same logical outline."""
    known = fact.statement
    if goal.op == known.op == "and":
        parts = [
            _in_step(context, part, wanted, effort, beside)
            for part, wanted in zip(rules.split(fact), goal.args, strict=True)
        ]
        return rules.conjoin(*filter(None, parts)) if all(parts) else None
    if goal.op == known.op == "forall":
        opened = context.session.fresh(goal.args[0].data, goal.args[0].sort)
        inside = _in_step(
            context,
            rules.instantiate(fact, opened),
            plain(substitute(goal.args[1], {goal.args[0]: opened})),
            effort,
            beside,
        )
        return inside and rules.generalise(opened, inside, as_stated=goal)
    if goal.op == "implies":
        context = context.assuming(goal.args[0])
        instance = context.detach(fact)
        inside = instance and _in_step(context, instance, goal.args[1], effort, beside)
        return inside and rules.discharge(goal.args[0], inside)
    if context.calculator.same(known, goal):
        return context.calculator.convert(fact, goal)
    if goal.op != "le" or known.op != "le":
        return None
    short = [other for other in context.relations if other.statement.size < 30]
    return linear(context, goal, [fact, *(beside or short)], PRODUCTS if effort >= NORMAL else LINEAR)
