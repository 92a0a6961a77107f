import importlib
from pathlib import Path

import pytest


@pytest.fixture
def fuzzer(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("fuzz")


def test_mutated_notes_end_in_no_traceback_and_no_hang(fuzzer):
    assert list(fuzzer.fuzz(400)) == []


def test_the_fuzzer_finds_and_shrinks_a_planted_crash(fuzzer, monkeypatch):
    real = fuzzer.read
    monkeypatch.setattr(fuzzer, "read", lambda path: 1 / 0 if "Lemma" in path.read_text("utf-8") else real(path))
    [failure] = fuzzer.fuzz(20)
    assert failure.place.startswith("ZeroDivisionError") and failure.notes == "Lemma"
