import importlib
from pathlib import Path

import pytest
from lemmacheck.notes import read_text
from lemmacheck.notes.discourse.passage import Passage


@pytest.fixture
def fuzzer(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("fuzz")


def test_mutated_notes_end_in_no_traceback_and_no_hang(fuzzer):
    assert list(fuzzer.fuzz(400)) == []


def test_a_bug_costs_the_user_one_sentence_and_is_shown_to_the_fuzzer(fuzzer, monkeypatch, tmp_path):
    real = Passage.read

    def faulty(passage, sentence, concludes=False):
        return 1 / 0 if sentence.tokens[0].text == "hence" else real(passage, sentence, concludes)

    monkeypatch.setattr(Passage, "read", faulty)
    notes = r"Let $a>1$. Hence $$a^2>a.$$ Then $$2^3>3.$$"
    lost, kept = read_text(notes).assertions
    assert "ZeroDivisionError" in lost.unread.cause and kept.claim
    assert fuzzer.fault(".tex", notes, tmp_path).startswith("ZeroDivisionError")


def test_the_fuzzer_finds_and_shrinks_a_planted_crash(fuzzer, monkeypatch):
    real = fuzzer.read
    monkeypatch.setattr(fuzzer, "read", lambda path: 1 / 0 if "Lemma" in path.read_text("utf-8") else real(path))
    [failure] = fuzzer.fuzz(20)
    assert failure.place.startswith("ZeroDivisionError") and failure.notes == "Lemma"
