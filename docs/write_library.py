"""Write docs/library.md from the library. Run it as `python docs/write_library.py`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from lemmacheck import Slip, Theorem
from lemmacheck.language.printing import definitions, text
from lemmacheck.theorems import library, module_of

PAGE = Path(__file__).with_name("library.md")


OPENING = """\
# The library

{results} results on regularisation and stability, with the standard lemmas that they rest on, and {slips} known slips.
Each result holds for every dimension d and sample size m. `lemmacheck library` derives and tests them all, and
refutes the slips. `lemmacheck explain NAME` shows one proof with its intuition.

`python docs/write_library.py` writes this page from `theorems/`.

## Notation

| Symbol | Meaning |
|---|---|
| `ℓ(w, z)`, `ℓ(z)` | The loss of the predictor w on the example z, and that loss as a function of w |
| `S`, `S[i ← z′]` | A sample of m examples, and the sample with its i-th example replaced |
| `L(w, S)`, `L_D(w)` | The empirical risk and the true risk |
| `A(S)` | The minimiser over C of the empirical risk plus the penalty. Under `generalisation`, any algorithm |

The penalty is λ‖w‖², except in results named `halved_…`, where it is (λ/2)‖w‖². A result that mentions `A(S)` speaks of
losses for which that minimiser exists. `regularised_minimiser_exists` shows that it does for every loss that is convex
on the whole space.
"""


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(headings: tuple[str, ...], rows: Iterable[str]) -> str:
    return "\n".join([row(*headings), "|---" * len(headings) + "|", *rows]) + "\n"


def stated(entry: Theorem | Slip) -> tuple[str, str, str]:
    given = "; ".join(f"`{text(hypothesis)}`" for hypothesis in entry.statement.given)
    return f"`{entry.name}`", f"`{text(entry.statement.goal)}`", given


def abbreviations(entries: Iterable[Theorem | Slip]) -> Iterator[str]:
    terms = [term for entry in entries for term in (*entry.statement.given, entry.statement.goal)]
    if found := definitions(*terms):
        yield "Here " + "; ".join(f"`{definition.text}`" for definition in found) + ".\n"


def sections() -> Iterator[str]:
    results = [entry for entry in library().values() if isinstance(entry, Theorem)]
    slips = [entry for entry in library().values() if isinstance(entry, Slip)]
    yield OPENING.format(results=len(results), slips=len(slips))
    for topic in dict.fromkeys(map(module_of, results)):
        own = [one for one in results if module_of(one) == topic]
        yield f"## `{topic}`\n\n{sys.modules[f'lemmacheck.theorems.{topic}'].__doc__}\n"
        yield from abbreviations(own)
        yield table(("Result", "Claim", "Given", "Tight for"), (row(*stated(one), one.tight_for) for one in own))
    yield "## Known slips\n\nEach is false. No counterexample is stored: the search finds one on every run.\n"
    for slip in slips:
        name, claim, given = stated(slip)
        garbled = f" It garbles `{slip.garbles.name}`." if slip.garbles else ""
        yield f"### {name}\n\n{claim}{f', given {given}' if given else ''}.\n"
        yield from abbreviations([slip])
        yield f"{slip.intuition}{garbled}\n"


def page() -> str:
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
