"""The manual and the package's metadata say what the code does."""

import re
import tomllib
from dataclasses import fields
from pathlib import Path

from lemmacheck.commands.settings import Settings
from lemmacheck.language.location import Span
from lemmacheck.report.json_output import as_data
from lemmacheck.result import RULES, Result

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "usage.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_python_example_prints_a_counterexample(capsys):
    exec(example("python"), {})
    assert "u = " in capsys.readouterr().out


def test_the_settings_example_is_read(course):
    (course / "pyproject.toml").write_text(example("toml"))
    assert Settings.near(course).excludes(course / "drafts" / "a.tex")


def test_every_rule_setting_and_json_field_is_in_the_manual():
    settings = {field.name for field in fields(Settings)} - {"root"}
    json_fields = as_data(Result(Span("", 1, 1, 1, 1), "step", "proved"))
    pages = MANUAL + (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [name for name in (*RULES, *settings, *json_fields) if f"`{name}`" not in pages] == []


def test_every_folder_of_source_is_packaged():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join((package, *file.parent.relative_to(ROOT / folder).parts))
        for package, folder in setup["package-dir"].items()
        for file in (ROOT / folder).rglob("*.py")
    }
    assert set(setup["packages"]) == found
