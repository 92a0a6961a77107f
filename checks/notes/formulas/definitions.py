"""Equations that say what a name means: abbreviations, functions and minimisers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from ...language.build import Lambda, argmin, named
from ...language.sorts import INTEGER, Sort, fits, vector
from ...language.substitution import fresh
from ...language.terms import Eq, Term, number, symbol
from ...language.vocabulary import Minimizer
from . import hints
from .binders import objective, passed_as, variable_sort
from .chance import written_out
from .context import Context
from .derivatives import expect_functions
from .linear import fitted, settled, with_rank
from .names import argument_sorts, call, flattened, guessed_sort, known, pointwise
from .relations import is_optimum
from .samples import is_tuple, sample, with_replacement
from .subjects import current_sort, stated_ends
from .syntax import Formula, Node, Unread, bound_names, chain, head, is_letter, items, name, spelled
from .table import Declaration
from .updates import is_update, update


def defined(context: Context, formula: Formula, where: Formula | None) -> Declaration:
    table = context.table
    if not formula.links or formula.links[0].relation not in ("=", "≔", "≕", "←", ":"):
        raise Unread("a definition is read only as an equation")
    left, right = formula.sides[:2][:: -1 if formula.links[0].relation == "≕" else 1]
    if left.kind == "call" and is_letter(right) and right.key not in table and left.parts[1].letters == ("S",):
        # A(S) = ŵ names what A returns.
        left, right = right, left
    target = head(left)
    if target is None or (target.key in table and target.key not in table.entries):
        raise Unread("the left side is not a name that could be defined")
    if is_tuple(right):
        return _tuple(context, formula, target, right)
    if (
        hints.initial(target.text) == "z"
        and [hints.initial(key) for key in right.letters[:1]] == ["x"]
        and len(flattened(right)) == 2
    ):
        return _labelled_example(context, target)
    if left.kind != "call" and is_update(target, right):
        return update(context, target, right, where)
    if target.key in right.letters and not target.indices:
        raise Unread(f"{target.text} is given in terms of itself")
    if len(formula.sides) == 3 and right.kind == "call" and is_optimum(formula.sides[2]):
        # In ŵ = A(S) = argmin …, it is the second link that gives the first a meaning.
        defined(context, Formula(formula.sides[1:], formula.links[1:], right.start, formula.end), where)
    if left.kind == "call":
        return _function(context, target, items(left.parts[1].parts[0]), right)
    is_attained = right.kind == "big" and right.text in ("min", "max", "argmin", "argmax") and not target.indices
    found = (is_attained and _optimum(context, target, right)) or _abbreviation(context, target, [], right)
    family = table.entries.get(target.key)
    if where is not None and where.links and family is not None and [p.sort for p in family.parameters] == [INTEGER]:
        with suppress(Unread):
            first = stated_ends(context, target.indices[0], chain(where))[0]
            table.entries[target.key] = replace(family, first=family.first if first is None else first)
    return found


def _function(context: Context, target: Node, arguments: tuple[Node, ...], right: Node) -> Declaration:
    table = context.table
    if target.key == "rank":
        a = context.term(arguments[0])
        return Declaration((a,), (with_rank(a, context.scalar(right)),))
    if (
        len(target.key) > 2
        and target.key.isalpha()
        and not any({key, key + "_"} & {*right.letters} for a in arguments for key in a.letters)
    ):
        raise Unread(f"{target.text} is not defined")
    if target.key not in table:
        # In f(x_1, x_2) = …, each entry is a variable of its own.
        arguments = tuple(name(spelled(a)) if a.kind == "name" and a.indices else a for a in arguments)
    letters = [letter for argument in arguments if argument.kind != "hole" for letter in flattened(argument)]
    if not all(map(is_letter, letters)):
        raise Unread("a function is defined only at plain letters")
    if len(letters) > len(arguments) and "z" in table and table.entries["z"].term.sort.kind == "element":
        raise Unread("an example is not taken apart")
    result = _abbreviation(context, target, letters, right)
    if len(letters) > len(arguments) and target.key in table.entries:
        table.entries[target.key] = replace(table.entries[target.key], certain=False)
    return result


def _tuple(context: Context, formula: Formula, target: Node, right: Node) -> Declaration:
    changed = with_replacement(context, items(right.parts[0])) if right.kind == "group" else None
    if changed is None:
        return sample(context, target, right, formula.links[1] if formula.links[1:] else None)
    value, index = changed
    is_family = index.op == "symbol" and target.indices == (name(index.data),)
    return _entered(context, target, value, (index,) if is_family else ())


def _labelled_example(context: Context, target: Node) -> Declaration:
    """z = (x, y) says what an example is made of. Examples stay without structure, so it only introduces z."""
    if target.key not in context.table:
        context.table.declare(target.key, hints.example(context.table), certain=False)
    return Declaration((context.term(target),))


def _optimum(context: Context, target: Node, right: Node) -> Declaration | None:
    """ŵ = argmin …, or f* = min …, which says that a minimiser exists."""
    table = context.table
    if not is_optimum(right) and len(bound_names(right.parts[0])) != 1:
        return None
    f, over = objective(context, replace(right, text="arg" + right.text[-3:]))
    f, sort = settled(context, f), f.sort.parts[0]
    if is_optimum(right):
        point = table.declare(target.key, sort, certain=False)
        result = Declaration((point,))
    elif sort == INTEGER:
        return None
    else:
        point = fresh("x°", sort, f, *(entry.term for entry in table.entries.values()))
        least = call(f, [point])
        result = _entered(context, target, least if right.text == "min" else -least, ())
    table.dependent[point] = argmin(f, over)
    return replace(result, facts=(*result.facts, Minimizer(point, f, on=over)))


def _parameter(context: Context, letter: Node, body: Node) -> Term:
    """The symbol for a subscript. It is the one in use, so that earlier definitions vary with it."""
    old = known(context, letter)
    if old is not None and old.op == "symbol" and (old.sort == INTEGER or letter.text not in "ijkt"):
        return old
    return symbol(letter.key, INTEGER if letter.text in "ijklmnstTNK" else _argument_sort(context, letter, body))


def _argument(context: Context, letter: Node, body: Node, stated: Sort | None) -> Term:
    old = known(context, letter)
    if old is not None and old.op == "symbol" and not old.sort.is_linear and stated in (None, old.sort):
        return old
    return context.variable(letter.key, stated or _argument_sort(context, letter, body), body)


def _argument_sort(context: Context, letter: Node, body: Node) -> Sort:
    table, initial = context.table, hints.initial(letter.text)
    paired = [part.parts[0] for part in body.walk() if part.kind == "group" and part.text == "⟨⟩"]
    lists = [part.parts for part in body.walk() if part.kind == "list" and part not in paired]
    if (passed := passed_as(context, letter, body)) is not None:
        return passed
    if letter.key + "_" in body.letters and letter.key not in body.letters and letter.key + "_" not in table:
        # The body speaks only of its coordinates.
        tops = [part.parts[1] for part in body.walk() if part.kind == "big" and is_letter(part.parts[1])]
        return vector(tops[0].text if tops else table.dimension)
    if initial in "SD":
        return hints.of_kind(table, letter.key, "sample" if initial == "S" else "distribution")
    if initial == "z" and any(letter in arguments[1:] for arguments in lists):
        return hints.example(table)
    if initial in "hw" and any(letter == arguments[0] for arguments in lists):
        return hints.hypothesis(table)
    is_count = table.hints.get(letter.key) == "integer" and letter.text in "mnNT"
    return INTEGER if is_count else variable_sort(context, letter, body)


def _abbreviation(context: Context, target: Node, arguments: list[Node], right: Node) -> Declaration:
    stated = _stated_sorts(context, target, len(arguments))
    parameters, variables = [], []
    with ExitStack() as stack:
        for letter in target.indices:
            if not _is_label(context, letter, right):
                parameters.append(_parameter(context, letter, right))
                stack.enter_context(context.binding(letter.key, parameters[-1]))
        for letter, sort in zip(arguments, stated, strict=True):
            variables.append(_argument(context, letter, right, sort))
            stack.enter_context(context.binding(letter.key, variables[-1]))
        value = pointwise(context, right) if arguments else _value(context, target, right)
    value = written_out(context, settled(context, value), [v for v in parameters + variables if not v.sort.is_linear])
    if any(v.sort.kind == "function" and v not in value.free for v in variables):
        raise Unread(f"the definition of {target.text} does not show how it depends on its argument")
    for variable in variables:
        value = Lambda(variable, value)
    is_family = len(parameters) == len(target.indices) and all(p in value.free or p.sort == INTEGER for p in parameters)
    return _entered(context, target, value, tuple(parameters) if is_family else ())


def _stated_sorts(context: Context, target: Node, count: int) -> Sequence[Sort | None]:
    """What an earlier signature says that the function takes."""
    old = context.table.get(target.key)
    stated = argument_sorts(old) if old is not None and old.op == "symbol" and not target.indices else []
    is_same = 0 < count == len(stated) and context.choose(("signature", target.key), (True, False))
    return stated if is_same else [None] * count


def _value(context: Context, target: Node, right: Node) -> Term:
    hint = context.table.hints.get(target.key)
    want = current_sort(context, target) or (vector(context.table.dimension) if hint == "vector" else None)
    is_sum_of_functions = right.kind == "add" and all(part.kind != "call" for part in right.walk())
    if is_sum_of_functions and hints.initial(target.text) in "fghFφψ" and hint != "vector":
        expect_functions(context, right)
    value = pointwise(context, right, want)
    return fitted(value, want or guessed_sort(context, target.key, None)) if value is number(0) else value


def _is_label(context: Context, letter: Node, right: Node) -> bool:
    """Whether a subscript only tells names apart, as the r of `w_r` does when nothing mentions r."""
    if not is_letter(letter):
        return True
    is_used = letter.key in right.letters or known(context, letter) is not None
    return not is_used and letter.text not in "ijkt"


def _entered(context: Context, target: Node, value: Term, parameters: tuple[Term, ...]) -> Declaration:
    """Bind a name. If it was a symbol until now, what was said of that symbol is said of the value."""
    table, key = context.table, target.key if parameters or not target.indices else spelled(target)
    old, whole = table.entries.get(key), value
    for parameter in reversed(parameters):
        whole = Lambda(parameter, whole)
    facts: tuple[Term, ...] = ()
    if old and not old.parameters and _can_equal(old.term, whole) and old.term not in table.sizes:
        facts = (Eq(old.term, named(old.term.data, whole)),)
        table.forget(key)
    first, last = context.ranges.pop(parameters[0], (None, None)) if parameters else (None, None)
    if first is None and parameters and parameters[0].sort == INTEGER:
        first = hints.origin(table, key) if old is None or old.first is None else old.first
    certain = not any(entry.term in value.free and not entry.certain for entry in table.entries.values())
    subject = named(spelled(target), value)
    if parameters:
        table.forget(spelled(target))
    table.bind(key, value if parameters else subject, parameters, first, last, certain)
    needed = (c for c in context.bound_conditions if parameters and all(free in parameters for free in c.free))
    table.entries[key] = replace(table.entries[key], conditions=tuple(dict.fromkeys(needed)))
    return Declaration((subject,), facts)


def _can_equal(letter: Term, value: Term) -> bool:
    is_same_shape = fits(value.sort, letter.sort) or (value.sort.is_scalar and letter.sort.is_scalar)
    return letter.op == "symbol" and letter not in value.free and is_same_shape
