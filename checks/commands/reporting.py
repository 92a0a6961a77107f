"""The page, figures and SymPy steps, from Python. `lemmacheck report` is a thin layer over this."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..authoring.theorem import Slip, Theorem
from ..language.claim import Claim
from ..report.html.chart import Figure
from ..report.html.figures import figure_of
from ..result import Result, Run
from ..runtime.runner import Failed, Plan, Progress, ask
from .checking import session
from .explaining import insights
from .settings import Settings, UserError

if TYPE_CHECKING:
    from ..prove import Proof


def page_path(path: str | os.PathLike[str]) -> Path:
    """Only a page is ever overwritten, so a slip of the hand cannot cost anyone their notes."""
    page = Path(path)
    if page.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"the report is a web page, so its name must end in .html, and {page} does not")
    if not page.parent.is_dir():
        raise UserError(f"there is no folder {page.parent} to put the report in")
    return page


def write_report(
    run: Run, path: str | os.PathLike[str], title: str | None = None, explain: bool = False, **settings: Any
) -> None:
    """Write the results of `check` or `check_library` as one self-contained page."""
    write_page(run, page_path(path), title, explain, Settings.near(Path()).updated(settings))


def write_page(
    run: Run, page: Path, title: str | None, explain: bool, settings: Settings, progress: Progress | None = None
) -> None:
    from ..report.html.page import render

    judged = {
        result.claim: bool(result.counterexample) for result in run if result.claim and result.verdict != "unchecked"
    }
    with session(settings, progress) as (runner, _):
        drawn = runner.run([_drawing(claim, fails, settings.seed) for claim, fails in judged.items()], "drawing")
    figures = {claim: found for claim, found in zip(judged, drawn, strict=True) if found}
    asked = {r.claim: r for r in run if explain and r.claim and r.kind == "statement" and r.level == "pass"}
    answers = dict(zip(asked, insights(run, list(asked.values()), settings, progress=progress), strict=True))
    page.write_text(render(run, figures, answers, title), encoding="utf-8", newline="\n")


def _drawing(claim: Claim, fails: bool, seed: int) -> Plan[Figure | None]:
    """A figure comes from a search of its own. One that disagreed with the verdict would only mislead."""
    try:
        found = yield from ask(figure_of, claim, seed, fails)
    except Failed:
        return None
    return found if found and found.refutes == fails else None


def _claim(subject: Theorem | Slip | Result | Claim) -> Claim:
    claim = subject.statement if isinstance(subject, Theorem | Slip) else getattr(subject, "claim", subject)
    if not isinstance(claim, Claim):
        raise UserError("give a theorem, a claim, or the result of a line that could be read")
    return claim


def figure(
    subject: Theorem | Slip | Result | Claim, along: str | None = None, slider: str | None = None, seed: int = 0
) -> Figure:
    """The figure that the report shows for a claim, or its two sides along the named symbol. A notebook draws it."""
    if found := figure_of(_claim(subject), seed, None, along, slider):
        return found
    raise UserError(f"this claim has no two sides that can be drawn along {along or 'a variable'}")


def sympy_steps(subject: Theorem | Proof | Result | Claim) -> list[Any]:
    """Each line of the derivation that the kernel accepts, as a SymPy expression. Raises Refused if there is none."""
    from ..language.symbolic import to_sympy
    from ..prove import Proof
    from ..theorems import lemmas

    if not isinstance(subject, Theorem | Proof):
        claim = _claim(subject)
        subject = Theorem(claim.given, claim.goal)
    proof = subject if isinstance(subject, Proof) else subject.derive(lemmas())
    return [to_sympy(statement) for statement in proof.statements()]
