"""The premises in force at one place, and how each event in the text changes them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..assertion import Doubt, Weight
from ..english.logic import Said, Word, atoms
from ..formulas.samples import is_tuple
from ..formulas.table import unstyled
from .nodes import Premise, Reach, Strength

PREMISE_LIMIT = 300
"""It keeps the time for a claim independent of the length of the file."""
_EXAMPLE_LETTERS = tuple("fghuvwxyz")


@dataclass(frozen=True)
class Scope:
    premises: tuple[Premise, ...] = ()

    def __iter__(self) -> Iterator[Premise]:
        return iter(self.premises)

    def added(self, *premises: Premise) -> Scope:
        kept = (*self.premises, *premises)
        if len(kept) <= PREMISE_LIMIT:
            return Scope(kept)
        oldest = sorted(kept, key=lambda p: (p.reach is Reach.FILE, p.strength, p.kind == "define"))[
            : PREMISE_LIMIT // 10
        ]
        keys = tuple(dict.fromkeys(key for p in oldest if p.strength is Strength.FIRM for key in p.keys))
        doubt = Doubt(
            Weight.HYPOTHESIS, f"more than {PREMISE_LIMIT} premises are in force, and the oldest were dropped"
        )
        lost = [Premise("unread", oldest[0].logic, keys, oldest[0].unit, doubt=doubt)] * bool(keys)
        return Scope((*lost, *(p for p in kept if p not in oldest)))

    def changed(self, change: Callable[[Premise], Premise | None]) -> Scope:
        return Scope(tuple(filter(None, map(change, self.premises))))

    def weakened(self, premises: Iterable[Premise], strength: Strength) -> Scope:
        chosen = set(premises)
        return self.changed(lambda p: weaker(p, strength) if p in chosen else p)

    def without(self, premises: Iterable[Premise]) -> Scope:
        chosen = set(premises)
        return self.changed(lambda p: None if p in chosen else p)

    def lapsed(self, definition: Premise) -> Scope:
        """With a doubt about any later use of its letter that does not introduce it again."""
        cause = f"{definition.keys[0].rstrip('_^')} may still have an earlier meaning"
        doubt = Doubt(Weight.HYPOTHESIS, cause, definition.logic.span)
        older = [p for p in self if p.is_dormant and p.kind == "unread" and p.keys == definition.keys]
        return self.without(older).added(
            replace(definition, kind="unread", doubt=doubt, is_dormant=True, is_formal=False)
        )

    def introduces(self, key: str) -> bool:
        return any(key in p.keys and p.kind in ("declare", "define") and not p.is_dormant for p in self.premises)

    def definition(self, key: str) -> Premise | None:
        return next(
            (p for p in reversed(self.premises) if p.kind == "define" and key in p.keys and not p.is_dormant), None
        )

    def renewed(self, key: str, own: Callable[[Premise], bool], wholly: bool, is_range: bool) -> Scope:
        """A letter is introduced again, so what other places said of it lapses, or at least may have.

        A new bound alone, which does not do it `wholly`, leaves the letter its shape and its part in other premises.
        """

        def change(p: Premise) -> Premise | None:
            is_listed = p.kind == "define" and p.maths is not None and is_tuple(p.maths.formula.sides[1])
            if key not in p.keys or own(p) or (p.reach is Reach.FILE and not is_range) or (is_listed and is_range):
                return p
            is_bound = p.maths is not None and p.maths.is_bound
            own_shape = not wholly and p.maths is not None and not p.maths.relations
            if p.kind in ("define", "unread") or (p.kind == "declare" and not is_bound and not own_shape):
                rest = tuple(other for other in p.keys if other != key)
                return replace(p, keys=rest) if rest else None
            return weaker(p, Strength.POSSIBLE) if wholly or is_bound else p

        return self.changed(change)

    def ended(self, reach: Reach) -> Scope:
        """A case or a range may outlast its sentence, but less and less likely."""

        def change(p: Premise) -> Premise | None:
            if p.reach > reach:
                is_over = reach is Reach.SECTION and _is_example(p)
                return replace(p, strength=Strength.LIKELY, is_dormant=True) if is_over else p
            if p.kind in ("unread", "notation") or p.reach is Reach.SECTION:
                return None
            is_special = p.kind == "define" and p.maths is not None and p.maths.has_a_bare_value
            if p.reach is Reach.SENTENCE and reach is Reach.SENTENCE and not is_special:
                return replace(weaker(p, Strength.LIKELY) or p, reach=Reach.PARAGRAPH)
            is_used = any(d.kind == "define" and set(p.keys) <= _parameters(d) for d in self.premises)
            lasting = p if is_used and p.kind == "declare" else weaker(p, Strength.POSSIBLE)
            return lasting and replace(lasting, reach=Reach.BLOCK if is_used else Reach.SECTION)

        return self.changed(change)

    def named(self, noun: Word) -> Said | None:
        """The latest introduction that "the loss" or "the step size" could mean."""
        for premise in reversed(self.premises):
            for atom in atoms(premise.logic) if premise.strength > Strength.POSSIBLE else ():
                if isinstance(atom, Said) and _is_same_noun(atom.word, noun) and atom.subject.keys:
                    return atom
        return None


def weaker(premise: Premise, strength: Strength) -> Premise | None:
    """A definition cannot be half in force, so it ends when it is no longer likely."""
    if premise.kind == "define" and strength is Strength.POSSIBLE:
        return (
            replace(premise, kind="assume", strength=strength) if premise.maths and not premise.maths.is_call else None
        )
    is_kept = premise.kind in ("word", "notation", "unread") or premise.strength <= strength
    return premise if is_kept else replace(premise, strength=strength)


def _parameters(definition: Premise) -> set[str]:
    """The letters that it depends on, which the variable of a function is not."""
    maths = definition.maths
    variables = maths.left.parts[1].letters if maths and maths.defines_a_function else ()
    return set(definition.logic.letters) - {*definition.keys, *variables}


def _is_same_noun(one: Word, other: Word) -> bool:
    """Some meanings gather nouns that are no synonyms, such as "noise" and "design"."""
    return one.name == other.name and (
        one.name not in ("thing", "outcome", "number") or one.token.text == other.token.text
    )


def _is_example(premise: Premise) -> bool:
    """Prose that gives a usual letter a function or a bare value may give an example, which ends with its section."""
    maths = premise.maths
    if premise.kind != "define" or maths is None or premise.reach is not Reach.BLOCK:
        return False
    is_usual = all(unstyled(key) in _EXAMPLE_LETTERS for key in premise.keys)
    return is_usual and (maths.is_call or not maths.formula.sides[1].letters)
