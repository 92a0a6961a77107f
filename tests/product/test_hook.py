import json
import re
from pathlib import Path

import pytest
from lemmacheck import check
from lemmacheck.notes.documents.files import NOTE_SUFFIXES

HOOK = dict(re.findall(r"(\w+): (.*)", (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()))
FALSE = "**Lemma.** For all real $p,q$, $5pq \\le p^2 + q^2$.\n\n"
TRUE = "**Lemma.** For all real $p,q$, $2pq \\le p^2 + q^2$.\n\n"
UNCHECKED = "We have k ≥ 12 tutors.\n\n"


@pytest.fixture
def hook(lemmacheck):
    return lambda *files: lemmacheck(*HOOK["entry"].split()[1:], *files)


def test_the_hook_takes_every_ending_of_notes_in_any_case():
    names = [f"a{spelt}" for suffix in NOTE_SUFFIXES for spelt in (suffix, suffix.upper(), suffix.title())]
    assert [name for name in (*names, "a.py", "a.tex.bak") if re.search(HOOK["files"], name)] == names


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("blank.tex", ""),
        ("run.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": ["2 * 3"]}]})),
        ("README.md", UNCHECKED),
        ("requirements.txt", "numpy>=2.0\nscipy==1.13\n"),
    ],
)
def test_notes_with_nothing_to_judge_pass_and_say_so(hook, course, name, content):
    (course / name).write_text(content, encoding="utf-8")
    outcome = hook(name)
    assert (outcome.exit_code, "nothing was checked" in outcome.stdout) == (0, True)


def test_the_hook_skips_an_excluded_file_that_a_person_can_still_name(hook, lemmacheck, course):
    (course / "lemmacheck.toml").write_text("exclude = ['rough/']")
    (course / "rough").mkdir()
    (course / "rough" / "a.md").write_text(FALSE)
    (course / "b.md").write_text(FALSE)
    outcome = hook("rough/a.md", "--format=concise")
    assert (outcome.exit_code, "rough/a.md:1:1: warning skipped" in outcome.stdout) == (0, True)
    assert hook("rough/a.md", "b.md").exit_code == lemmacheck("check", "rough/a.md").exit_code == 1


@pytest.mark.parametrize(
    ("content", "floor", "status"),
    [(TRUE + UNCHECKED, "50", 0), (TRUE + UNCHECKED, "50.1", 1), (UNCHECKED, "1", 1), (TRUE, "100", 0), ("", "100", 0)],
)
def test_a_floor_on_the_verified_share(lemmacheck, course, content, floor, status):
    (course / "a.md").write_text(content, encoding="utf-8")
    for format in ("text", "concise", "json", "github"):
        outcome = lemmacheck("check", "a.md", "--fail-under", floor, "--format", format)
        assert (outcome.exit_code, f"% verified, and --fail-under asks for {floor}%" in outcome.output) == (
            status,
            status,
        )


@pytest.mark.parametrize(("content", "share"), [(TRUE + UNCHECKED, 50), (UNCHECKED, 0), ("", None)])
def test_a_run_ends_with_the_verified_share(lemmacheck, course, content, share):
    (course / "a.md").write_text(content, encoding="utf-8")
    assert json.loads(lemmacheck("check", "a.md", "--format", "json").stdout)["verified_percent"] == share
    ending = "no assertion was found" if share is None else f"; {share}% verified"
    assert lemmacheck("check", "a.md").stdout.endswith(ending + "\n")


def test_the_floor_is_a_setting_too(lemmacheck, course):
    (course / "a.md").write_text(TRUE + UNCHECKED, encoding="utf-8")
    (course / "lemmacheck.toml").write_text("fail_under = 80")
    assert (check("a.md").exit_status, check("a.md", fail_under=0).exit_status) == (1, 0)
    assert lemmacheck("check", "a.md", "--fail-under=101").exit_code == 2
