"""The one table that weighs the evidence about a line against the doubts about its reading."""

from __future__ import annotations

from dataclasses import replace

from ..language.location import Span
from ..language.printing import latex, text
from ..language.terms import Term
from ..notes.assertion import Assertion, Doubt, Weight, arbitrary
from ..result import Result
from .lines import Line


def result_of(line: Line) -> Result:
    assertion = line.assertion
    if line.decision is not None:
        found = line.decision.result(assertion.span, assertion.kind)
        assert found.reading is not None
        idle = tuple(n for n, term in enumerate(line.claim.given) if term in line.idle)
        found = _weighed(line, replace(found, reading=replace(found.reading.placed(assertion, line.claim), idle=idle)))
    elif assertion.malformed:
        found = Result(assertion.span, assertion.kind, "ill-formed", assertion.malformed)
    else:
        doubt = assertion.unread or Doubt(Weight.MEANING, "it could not be read")
        found = Result(assertion.span, assertion.kind, "unread", _located(doubt, assertion), origin=doubt.span)
        found = (
            found if assertion.is_doubted(Weight.HYPOTHESIS) else replace(found, remedy=_comment("ignore", found.span))
        )
    if line.repair and line.dependent:
        note = f"line {line.dependent.line} relies on this as it stands, so the repair is left out of the patch"
        found = replace(found, notes=(*found.notes, note))
    return replace(
        found,
        label=assertion.label,
        statement=assertion.statement,
        repair=line.repair if found.is_finding and line.shows_repair else None,
        rests_on=line.rests_on if found.derivation else (),
        caused_by=line.cause.assertion.span if line.cause and found.is_finding else None,
    )


def _weighed(line: Line, found: Result) -> Result:
    assertion = line.assertion
    if line.reread and assertion.claim:
        found = replace(found, notes=(*found.notes, f"it fails if read as {text(assertion.claim.goal)}"))
    if found.verdict == "proved":
        return _proved(line, found)
    if found.verdict == "refuted":
        return _failed(line, found)
    if found.rule == "contradictory-hypotheses" and (assertion.kind == "step" or assertion.doubts):
        return replace(found, rule="undecided", message="its hypotheses, as they were read, contradict each other")
    return found


def _proved(line: Line, found: Result) -> Result:
    assertion, doubt = line.assertion, line.assertion.doubt
    guesses = [
        *(f"it takes for granted that {text(term)}" for term in line.guessed),
        *(g.cause for g in assertion.guesses),
    ]
    guesses += ["it has another reading, under which it fails"] * line.reread
    wanted = " and ".join(map(_wording, line.guessed))
    remedy = _comment(f"assume {wanted}", found.span) if line.guessed and all(map(_wording, line.guessed)) else None
    if doubt and doubt.weight is Weight.MEANING:
        return _not_proved(_because(found, doubt, assertion), _located(doubt, assertion))
    if assertion.kind == "step" and (guesses or line.is_on_trust):
        return replace(found, rule="follows", notes=(*found.notes, *guesses), remedy=remedy)
    return _not_proved(replace(found, remedy=remedy), guesses[0]) if guesses else found


def _not_proved(found: Result, cause: str) -> Result:
    if not found.instances:
        return replace(found, rule="undecided", message=cause, derivation=None)
    return replace(
        found, rule="tested", message="", derivation=None, notes=(*found.notes, f"not proved, since {cause}")
    )


def _failed(line: Line, found: Result) -> Result:
    assertion = line.assertion
    doubt = line.void or max(filter(None, [assertion.doubt, line.unsettled]), key=lambda d: d.weight, default=None)
    # In running prose, a bound between unrelated things is most often a condition, and turning it round proves little.
    is_loose = assertion.statement is None and line.claim.goal.op != "eq" and not line.is_balanced
    is_mended = line.repair is not None and not is_loose
    has_near_miss = is_mended or line.is_out_of_line or (line.cause is not None and line.cause.is_wrong)
    if doubt and (line.void or (doubt.weight >= Weight.HYPOTHESIS and not line.repair)):
        return replace(_because(found, doubt, assertion), rule="undecided", counterexample=None)
    if line.stray:
        stray, meant = map(text, line.stray)
        message = f"{stray} is never introduced, and with {meant} in its place the line checks"
        return replace(found, rule="stray-letter", message=message, counterexample=None)
    if (
        doubt
        and any(each.weight is Weight.NARRATION for each in assertion.doubts)
        and not has_near_miss
        and not (assertion.kind == "statement" or (assertion.statement and line.is_balanced))
    ):
        return replace(_because(found, doubt, assertion), rule="undecided", counterexample=None)
    if doubt and (doubt.weight > Weight.NARRATION or not has_near_miss):
        found = _because(found, doubt, assertion)
        return replace(found, rule="doubtful-reading", message=f"this fails as read, but {found.message}")
    if assertion.undeclared:
        letters = [text(letter) for letter in assertion.undeclared]
        message = f"this fails for some value of {', '.join(letters)}, which the notes never introduce"
        return replace(
            found,
            rule="undeclared-symbol",
            message=message,
            remedy=_comment(f"assume {arbitrary(letters)}", found.span),
        )
    return found


def _because(found: Result, doubt: Doubt, assertion: Assertion) -> Result:
    remedy = _comment(f"assume {doubt.comment}", found.span) if doubt.comment else None
    return replace(found, message=_located(doubt, assertion), origin=doubt.span, remedy=remedy)


def _located(doubt: Doubt, assertion: Assertion) -> str:
    """Lines that share a cause share the words, so that a report can group them."""
    span, own = doubt.span, assertion.span
    if span is None or (span.file == own.file and span.line <= own.end_line and own.line <= span.end_line):
        return doubt.cause
    return f"{doubt.cause} ({'line ' if span.file == own.file else span.file + ':'}{span.line})"


def _wording(hypothesis: Term) -> str:
    """As a comment would say it, or nothing if it cannot."""
    if hypothesis.op in ("le", "lt", "ge", "gt", "eq"):
        return f"${latex(hypothesis)}$"
    letters = [f"${latex(part)}$" for part in hypothesis.args]
    if hypothesis.data == "Minimizer":
        return f"{letters[0]} minimises {letters[1]}" + f" over {letters[2]}" * (hypothesis.args[2].op != "universe")
    return f"{letters[0]} is convex" if hypothesis.data == "ConvexSet" else ""


def _comment(command: str, span: Span) -> str:
    is_tex = span.file.lower().endswith((".tex", ".ltx", ".sty", ".txt"))
    return f"% lemmacheck: {command}" if is_tex else f"<!-- lemmacheck: {command} -->"
