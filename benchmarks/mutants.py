"""Try to break the kernel: mutate proved claims, and put each mutant to both the prover and the search.

    python benchmarks/mutants.py [--count N] [--seed N] [--jobs N] [NOTES...]

The originals are the library's theorems and the proved claims of any notes given. The exit status is 1 if a mutant
is both proved and refuted, which means that the kernel or the witness check is unsound.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from lemmacheck import Theorem, check
from lemmacheck.commands.checking import session
from lemmacheck.commands.settings import Settings
from lemmacheck.language.claim import Claim
from lemmacheck.language.printing import text
from lemmacheck.language.registry import BINDERS
from lemmacheck.language.sorts import ShapeError
from lemmacheck.language.substitution import plain, rebuilt, replace
from lemmacheck.language.terms import Term, make, number, subterms
from lemmacheck.prove import prove
from lemmacheck.refute import DEFAULT, QUICK, search
from lemmacheck.report.terminal import ProgressBar
from lemmacheck.runtime.runner import Failed, Plan, ask
from lemmacheck.theorems import lemmas, library

BOTH = "both proved and refuted"
BUDGET = 6_000
"""Units of work for each proof. Most mutants are false, and the prover spends all that it is given on those."""

_OTHER_OPERATIONS = {
    "le": ("lt", "eq"),
    "lt": ("le",),
    "eq": ("le", "lt"),
    "max": ("min",),
    "min": ("max",),
    "inf": ("sup",),
    "sup": ("inf",),
    "norm": ("norm1", "norm_inf"),
    "norm1": ("norm", "norm_inf"),
    "norm_inf": ("norm", "norm1"),
    "forall": ("exists",),
    "mul": ("div",),
    "div": ("mul",),
}


def _edits(node: Term, letters: Sequence[Term]) -> Iterator[tuple[str, tuple[Term, ...] | Term]]:
    """Each small change to one node: an operation with its arguments, or a term to stand in its place."""
    if node.op == "number":
        for value in (node.data + 1, node.data - 1, node.data * 2, node.data / 2, node.data * Fraction(99, 100)):
            yield "", number(value)
    elif node.sort.is_linear:
        yield from [("neg", (node,)), ("mul", (number(2), node)), ("mul", (number(Fraction(99, 100)), node))]
        yield "pow", (node, number(2))
    if node.op == "symbol":
        yield from (("", other) for other in letters if other.sort == node.sort)
    yield from ((op, node.args) for op in _OTHER_OPERATIONS.get(node.op, ()))
    if node.op not in BINDERS:
        yield from (("", arg) for arg in node.args if arg.sort == node.sort)
        if len(node.args) == 2 and node.op != "is":  # a property checks its arguments only when it is stated
            yield node.op, node.args[::-1]


def _once(term: Term, old: Term, new: Term, chance: random.Random) -> Term:
    """The term with one occurrence of a subterm replaced."""
    places = [k for k, arg in enumerate(term.args) if old in set(subterms(arg)) and (k or term.op not in BINDERS)]
    if term is old or not places:
        return new if term is old else term
    args, place = list(term.args), chance.choice(places)
    args[place] = _once(args[place], old, new, chance)
    return rebuilt(term, args)


def mutated(claim: Claim, chance: random.Random) -> Claim:
    """The claim with one hypothesis dropped, or one constant, sign, exponent, letter or operation changed."""
    statements = [*claim.given, claim.goal]
    if claim.given and chance.random() < 0.25:
        del statements[chance.randrange(len(claim.given))]
        return Claim(tuple(statements[:-1]), claim.goal)
    position = chance.randrange(len(statements)) if chance.random() < 0.4 else -1
    old = chance.choice(list(subterms(statements[position])))
    with suppress(ShapeError, IndexError):  # an edit that does not fit changes nothing
        op, parts = chance.choice(list(_edits(old, claim.symbols)))
        new = parts if isinstance(parts, Term) else make(op, *parts, data=old.data if op == old.op else None)
        if chance.random() < 0.3 and old.op != "symbol":
            statements = [replace(statement, {old: new}) for statement in statements]
        else:
            statements[position] = _once(statements[position], old, new, chance)
    return Claim(tuple(statements[:-1]), plain(statements[-1])).plain()


def mutants(originals: Sequence[Claim], count: int, seed: int) -> list[Claim]:
    """Up to `count` distinct mutants. One in four has two changes."""
    chance, starts = random.Random(seed), [claim.plain() for claim in originals]
    found: dict[Claim, None] = {}
    for _ in range(20 * count):
        mutant = mutated(chance.choice(starts), chance)
        mutant = mutated(mutant, chance) if chance.random() < 0.25 else mutant
        if len(found) < count and mutant not in starts:
            found[mutant] = None
    return list(found)


def outcome(claim: Claim, seed: int, budget: int = BUDGET) -> str:
    """Both engines run, whatever the other says. A proved mutant gets the long search."""
    is_proved = prove(claim, lemmas(), budget=budget) is not None
    is_refuted = search(claim, seed, DEFAULT if is_proved else QUICK).witness is not None
    return [["undecided", "refuted"], ["proved", BOTH]][is_proved][is_refuted]


def library_claims() -> list[Claim]:
    return [entry.statement for entry in library().values() if isinstance(entry, Theorem)]


def _trial(mutant: Claim, seed: int) -> Plan[str]:
    try:
        found = yield from ask(outcome, mutant, seed)
    except Failed as failure:
        print(f"stopped: {failure}: {text(mutant)}", flush=True)
        return "stopped"
    if found == BOTH:
        print(f"{BOTH}: {text(mutant)}", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", nargs="*", type=Path, help="files or folders whose proved claims are mutated too")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    settings = Settings(cache=False).updated({"jobs": options.jobs, "seed": options.seed})
    results = check(*options.notes, jobs=settings.jobs) if options.notes else ()
    originals = library_claims() + [result.claim for result in results if result.claim and result.verdict == "proved"]
    trials = [_trial(mutant, options.seed) for mutant in mutants(originals, options.count, options.seed)]
    started = time.monotonic()
    with ProgressBar() as progress, session(settings, progress) as (runner, _):
        counts = Counter(runner.run(trials, "mutants"))
    tally = ", ".join(f"{counts[name]} {name}" for name in ("proved", "refuted", "undecided", "stopped", BOTH))
    print(f"{len(trials)} mutants of {len(originals)} claims in {time.monotonic() - started:.0f} s: {tally}")
    return int(counts[BOTH] > 0)


if __name__ == "__main__":
    sys.exit(main())
