"""The grammar and the discourse by themselves, before any letter has a shape."""

import pytest
from lemmacheck.notes import documents
from lemmacheck.notes.discourse.nodes import Asserted, Premise
from lemmacheck.notes.discourse.walk import discourse
from lemmacheck.notes.english.clauses import parse
from lemmacheck.notes.english.tokens import sentences


def clauses(sentence):
    [paragraph] = documents.parse(sentence, ".tex", ()).content
    [words] = sentences(paragraph.runs)
    return [(c.role.value, str(c.logic), [str(guard.logic) for guard in c.guards]) for c in parse(words).clauses]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("If $s>1$, then $s^2>s$.", [("claim", "$s^2>s$", ["$s>1$"])]),
        ("Let $g$ be convex.", [("given", "$g$", []), ("given", "$g$: convex", [])]),
        ("Suppose $s>1$ or $s<0$.", [("given", "$s>1$ or $s<0$", [])]),
        ("We want to show $s>0$.", [("goal", "$s>0$", [])]),
        ("Then $p>0$ for $s>1$, and $p<0$ for $s<1$.", [("claim", "$p>0$", ["$s>1$"]), ("claim", "$p<0$", ["$s<1$"])]),
    ],
)
def test_each_clause_gets_its_role_and_its_guards(sentence, expected):
    assert clauses(sentence) == expected


def in_force(notes):
    nodes, faults = discourse(documents.parse(notes, ".tex", ()))
    assert faults == []
    last = [node for node in nodes if isinstance(node, Asserted)][-1]
    stated = (p for p in last.premises if isinstance(p, Premise) and p.kind != "unread")
    return {str(premise.logic): premise.strength.name for premise in stated}


@pytest.mark.parametrize(
    ("notes", "strength"),
    [
        ("Let $s>1$. Then $s^2>s$.", "FIRM"),
        ("If $s>1$, then $s>0$. Hence $s^2>s$.", "LIKELY"),
        ("If $s>1$, then $s>0$.\n\nHence $s^2>s$.", "POSSIBLE"),
        (r"\begin{lemma}Let $s>1$. Then $s>0$.\end{lemma} Hence $s^2>s$.", "POSSIBLE"),
        (r"\begin{lemma}Let $s>1$. Then $s>0$.\end{lemma}\begin{lemma}$s^2>s$.\end{lemma}", None),
    ],
)
def test_a_hypothesis_fades_as_the_text_moves_on(notes, strength):
    assert in_force(notes).get("$s>1$") == strength
