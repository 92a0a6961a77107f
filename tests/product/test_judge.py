"""The verdict rules, on assertions built by hand so that no reading is involved."""

from dataclasses import replace
from itertools import count

import pytest
from lemmacheck import Claim, Eq, Function, Positive, Real, Smooth, Theorem, Vector, algebra, check, grad, inner, norm
from lemmacheck.commands.checking import session
from lemmacheck.commands.settings import Settings
from lemmacheck.judge import premises, tasks
from lemmacheck.judge.files import judge_files
from lemmacheck.judge.lines import Line
from lemmacheck.kernel.obligations import as_statement
from lemmacheck.language.evidence import Derivation
from lemmacheck.language.location import Edit, Span
from lemmacheck.language.printing import shown
from lemmacheck.notes import Assertion, Variant
from lemmacheck.notes.assertion import Doubt, Weight

a, b, k, c = Real("a"), Real("b"), Real("k"), Positive("c")
TRUE, FALSE = 2 * a * b <= a**2 + b**2, 3 * a * b <= a**2 + b**2
NUMBERS = count(1)
DOTS = Doubt(Weight.MEANING, "it has dots")


def claim(goal, *given):
    return Claim.of(given, goal)


def line(goal=None, *given, kind="step", **fields):
    number = next(NUMBERS)
    return Assertion(
        Span("n.tex", number, 1, number, 9), kind, claim=None if goal is None else claim(goal, *given), **fields
    )


def doubted(weight):
    return {"doubts": (Doubt(weight, "a word was not read"),)}


def edits(*goals):
    span = Span("n.tex", 1, 1, 1, 1)
    return lambda: (Variant(f"write {goal}", (Edit(span, str(goal)),), claim(goal)) for goal in goals)


def judged(*assertions, asked=None):
    with session(Settings(cache=False, jobs=1, instances=2000)) as (runner, judge):
        return judge_files(runner, judge, [assertions], [asked])[0]


def rules(*assertions):
    return [result.rule for result in judged(*assertions)]


def test_a_claim_read_without_doubt_gets_its_plain_verdict():
    true, false = judged(line(TRUE), line(FALSE, kind="statement"))
    assert (true.verdict, true.instances > 0, bool(true.derivation)) == ("proved", True, True)
    assert (false.rule, bool(false.counterexample)) == ("false-statement", True)


def test_a_line_with_no_claim_is_unchecked_unless_the_notes_are_at_fault():
    unread, malformed = judged(line(unread=DOTS), line(malformed="a bracket is open"))
    assert (unread.verdict, unread.message, unread.remedy) == ("unchecked", "it has dots", "% lemmacheck: ignore")
    assert (malformed.verdict, malformed.message) == ("ill-formed", "a bracket is open")


@pytest.mark.parametrize(
    ("doubt", "if_true", "if_false"),
    [
        (doubted(Weight.NARRATION), "proved", "unchecked"),
        (doubted(Weight.READING), "proved", "suspect"),
        (doubted(Weight.HYPOTHESIS), "proved", "unchecked"),
        (doubted(Weight.MEANING), "tested", "unchecked"),
    ],
)
def test_a_doubt_keeps_a_failure_from_being_an_error(doubt, if_true, if_false):
    assert [result.verdict for result in judged(line(TRUE, **doubt), line(FALSE, **doubt))] == [if_true, if_false]


def test_a_line_that_may_be_no_assertion_is_suspect_if_one_edit_proves_it():
    [result] = judged(line(FALSE, variants=edits(TRUE), **doubted(Weight.HYPOTHESIS)))
    assert (result.verdict, result.repair.verdict) == ("suspect", "proved")


def test_a_line_is_refuted_only_if_every_reading_fails():
    readings = [claim(TRUE), claim(FALSE, a <= 0, b >= 0), claim(4 * a * b <= a**2 + b**2)]
    for kind, passed in (("step", "follows"), ("statement", "tested")):
        lines = (line(FALSE, alternatives=(other,), kind=kind) for other in readings)
        assert rules(*lines) == [passed, passed, f"false-{kind}"]


def test_a_stray_letter_is_ill_formed_and_an_unknown_constant_is_suspect():
    stray = line(Eq(c * (a + 1), k * a + c), undeclared=(k,))
    constant = line(a * b <= Real("K") * (a**2 + b**2), undeclared=(Real("K"),))
    trivial = line(a**2 <= Real("y") ** 2, undeclared=(Real("y"),))
    results = judged(stray, constant, trivial)
    assert [result.rule for result in results] == ["stray-letter", "undeclared-symbol", "undeclared-symbol"]
    assert "with c in its place" in results[0].message


def test_a_stray_letter_with_its_usual_sign_is_ill_formed_only_in_an_identity():
    identity = line(Eq(c * (a + 1), k * a + c), k > 0, undeclared=(k,))
    bound = line(c * a**2 <= Real("K") * a**2 + b**2, Real("K") > 0, undeclared=(Real("K"),))
    assert rules(identity, bound) == ["stray-letter", "undeclared-symbol"]


def test_a_letter_that_many_lines_use_is_not_stray():
    lines = [line(Eq(c * (a + n), k * a + n * c), undeclared=(k,)) for n in (1, 2, 3)]
    assert set(rules(*lines)) == {"undeclared-symbol"}


def test_contradictory_hypotheses_are_never_a_pass():
    for kind, rule in (("statement", "contradictory-hypotheses"), ("step", "undecided")):
        assert rules(*(line(goal, a > 1, a < 0, kind=kind) for goal in (FALSE, TRUE))) == [rule] * 2


def test_the_first_repair_that_checks_is_offered():
    [result] = judged(line(FALSE, variants=edits(4 * a * b <= a**2 + b**2, TRUE, a * b <= a**2 + b**2)))
    assert (result.repair.description, result.repair.verdict) == (f"write {TRUE}", "proved")


def test_a_missing_hypothesis_is_offered_as_a_repair():
    assert judged(line(a <= 2 * a))[0].repair.description == "assume that a ≥ 0"


def test_a_fault_in_building_repairs_leaves_the_finding():
    assert rules(line(FALSE, variants=lambda: 1 / 0)) == ["false-step"]


def test_a_wrong_middle_of_a_chain_is_one_finding():
    start, wrong, right, end = (a + 1) ** 2, a**2 + a + 1, a**2 + 2 * a + 1, a * (a + 2) + 1
    first = line(Eq(start, wrong), chain=1, variants=edits(Eq((a + 1) ** 2 - a, wrong), Eq(start, right)))
    cause, effect = judged(first, line(Eq(wrong, end), chain=1))
    assert cause.repair.description == f"write {Eq(start, right)}"
    assert (cause.caused_by, effect.verdict, effect.caused_by) == (None, "refuted", cause.span)


def test_a_slip_carried_down_is_folded_and_a_new_one_is_not():
    slip, carried, new = judged(line(FALSE), line(a * b <= (a - b) ** 2), line(a + b <= a * b))
    assert (carried.caused_by, new.caused_by) == (slip.span, None)


def test_a_true_statement_with_a_wrong_proof_is_told_apart():
    statement, step = judged(line(TRUE, kind="statement", statement=1), line(FALSE, statement=1))
    assert statement.verdict == "proved"
    assert "only its proof is wrong" in step.notes[0]


def test_true_lines_that_miss_their_statement_are_pointed_out():
    statement, _ = judged(line(FALSE, kind="statement", statement=1), line(TRUE, statement=1))
    assert "do not reach" in statement.notes[0]


def test_premises_are_proved_lines_and_never_the_statement_being_proved():
    assertions = [
        line(a**2 >= 0, kind="statement", statement=1),
        line(TRUE, kind="statement", statement=2),
        line(FALSE, statement=2),
        line((a - b) ** 2 >= 0, statement=2),
        line(a * b <= a**2 + b**2, statement=2),
    ]
    lines = [Line(assertion) for assertion in assertions]
    with session(Settings(cache=False, jobs=1)) as (runner, judge):
        runner.run([each.decide(judge, set()) for each in lines])
    assert [lines.index(other) for other in premises.available(lines, 4)] == [0, 3]
    assert [lines.index(other) for other in premises.available(lines, 1)] == [0, 3, 4]


def test_the_steps_of_one_proof_do_not_crowd_out_the_theorem_before_it():
    bounds = [a * b <= a**2 + b**2 + slack for slack in range(8)]
    theorems = [line(bounds[number], kind="statement", statement=number) for number in (0, 1)]
    steps = [line(bound, statement=1) for bound in bounds[2:7]]
    lines = [Line(assertion) for assertion in [*theorems, *steps, line(bounds[7], statement=2)]]
    with session(Settings(cache=False, jobs=1)) as (runner, judge):
        runner.run([each.decide(judge, set()) for each in lines])
    assert premises.available(lines, 7) == lines[:2]


def test_a_chain_is_summed_up_only_if_it_keeps_its_direction():
    assert premises.end_to_end([claim(a <= b), claim(Eq(b, k)), claim(k < 1)]).goal is (a < 1)
    assert premises.end_to_end([claim(a <= b), claim(b >= k)]) is None
    assert premises.end_to_end([claim(a <= b), claim(k <= 1)]) is None


def proves_only_from_premises(claim, lemmas, premises, effort) -> Derivation | None:
    return Derivation((), (), ()) if premises or claim.goal is TRUE else None


def proves_from_any_premise(claim, lemmas, premises, effort) -> Derivation | None:
    used = tuple(shown(as_statement(premise)) for premise in premises)
    return Derivation((), (), (), premises=used) if premises else None


def test_an_unproved_line_gets_a_second_try_from_earlier_lines(monkeypatch):
    monkeypatch.setattr(tasks, "prove", proves_only_from_premises)
    weaker = line(a * b <= a**2 + b**2)
    assert rules(weaker, line(TRUE), replace(weaker, span=line().span)) == ["tested", "proved", "proved"]


def test_a_step_may_follow_from_a_tested_line_and_a_statement_may_not(monkeypatch):
    monkeypatch.setattr(tasks, "prove", proves_from_any_premise)
    tested, weaker = line(TRUE), a * b <= a**2 + b**2
    assert rules(tested, line(weaker, kind="statement")) == ["tested", "tested"]
    _, step = judged(tested, line(weaker))
    assert (step.verdict, step.rests_on) == ("follows", (tested.span,))


def test_a_line_that_is_asked_about_alone_still_rests_on_those_before_it(monkeypatch):
    monkeypatch.setattr(tasks, "prove", proves_from_any_premise)
    first = line(TRUE)
    _, result = judged(first, line(a * b <= a**2 + b**2), line(FALSE), asked=[1])
    assert (result.verdict, result.rests_on) == ("follows", (first.span,))


def tries_nothing(claim, seed, instances) -> tasks.Searched:
    return tasks.Searched(reason="it is beyond the search")


def test_a_doubtful_line_that_no_instance_bears_out_gets_no_second_try(monkeypatch):
    monkeypatch.setattr(tasks, "prove", proves_only_from_premises)
    monkeypatch.setattr(tasks, "search", tries_nothing)
    weaker = a * b <= a**2 + b**2
    assert rules(line(TRUE), line(weaker), line(weaker, **doubted(Weight.READING))) == ["proved", "proved", "undecided"]


def crashes(claim, lemmas, premises, effort) -> Derivation | None:
    raise ZeroDivisionError


def test_a_crash_in_the_prover_leaves_the_search_its_say(monkeypatch):
    monkeypatch.setattr(tasks, "prove", crashes)
    [result] = judged(line(TRUE))
    assert result.verdict == "tested"
    assert "ZeroDivisionError" in result.notes[0]


def search_crashes(claim, seed, instances) -> tasks.Searched:
    raise KeyError("target")


def test_a_crash_in_the_search_leaves_the_prover_its_say(monkeypatch):
    monkeypatch.setattr(tasks, "search", search_crashes)
    true, false = judged(line(TRUE), line(FALSE))
    assert (true.verdict, false.verdict) == ("proved", "unchecked")
    assert "KeyError" in true.notes[0]
    assert "KeyError" in false.message


def test_a_true_step_with_too_weak_a_reason_is_refused_and_not_refuted():
    f, x, y = Function("f"), Vector("x"), Vector("y")
    smooth, parabola = Smooth(f, c), f(x) + inner(grad(f, x), y - x) + c / 2 * norm(y - x) ** 2
    statement, step = check(Theorem([smooth], f(y) <= parabola, proof=algebra), cache=False, jobs=1)
    assert (statement.verdict, step.rule, step.counterexample) == ("proved", "refused-proof", None)


def accepts_anything(theorem, lemmas) -> tasks.Derived:
    return tasks.Derived(Derivation((), (), ()))


def test_proved_and_refuted_is_a_fault_of_the_run(monkeypatch):

    monkeypatch.setattr(tasks, "derive", accepts_anything)
    run = check(Theorem(claim=FALSE, proof=algebra), cache=False, jobs=1)
    assert (run[0].rule, run.exit_status) == ("internal-fault", 2)


def proves_with_the_whole_budget(claim, lemmas, premises, effort) -> Derivation | None:
    return Derivation((), (), ()) if effort is tasks.Effort.WHOLE else None


def test_a_line_that_may_lack_a_hypothesis_does_not_get_the_whole_budget(monkeypatch):
    monkeypatch.setattr(tasks, "prove", proves_with_the_whole_budget)
    true = a * b <= a**2 + b**2
    assert rules(line(true)) == ["proved"]
    assert rules(line(true, **doubted(Weight.HYPOTHESIS))) == ["tested"]
