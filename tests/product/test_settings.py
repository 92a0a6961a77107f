import pytest
from lemmacheck.commands.settings import Settings, UserError


def test_the_nearest_file_with_settings_wins(course):
    (course / "week1" / "slides").mkdir(parents=True)
    (course / "pyproject.toml").write_text("[tool.lemmacheck]\nseed = 3\njobs = 5\n")
    (course / "week1" / "pyproject.toml").write_text("[tool.other]\nseed = 4\n")
    (course / "week1" / "slides" / "lemmacheck.toml").write_text("seed = 9\n")
    assert Settings.near(course / "week1" / "a.tex").seed == 3
    assert Settings.near(course / "week1" / "slides" / "a.tex").seed == 9


def test_options_override_the_file_only_when_given(course):
    (course / "lemmacheck.toml").write_text("seed = 3\ncache = false\n")
    settings = Settings.near(course).updated({"seed": 0, "cache": None})
    assert (settings.seed, settings.cache) == (0, False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sede = 1", "did you mean `seed`"),
        ("jobs = 0", "from 1 to 256"),
        ("seed = true", "whole number"),
        ("timeout = inf", "seconds"),
        ("exclude = 'drafts'", "list of patterns"),
        ("fail_under = 101", "from 0 to 100"),
        ("fail_under = nan", "from 0 to 100"),
        ("seed = ", "line 1"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(course, content, message):
    (course / "lemmacheck.toml").write_text(content + "\n")
    with pytest.raises(UserError, match=f"lemmacheck.toml: .*{message}"):
        Settings.near(course)


def test_exclusions_match_folders_names_and_paths(course):
    settings = Settings(exclude=["drafts/", "*.txt", "week1/old.tex"], root=course)
    paths = ["a/drafts/x.tex", "a/notes.txt", "week1/old.tex", "week2/old.tex"]
    assert [settings.excludes(course / path) for path in paths] == [True, True, True, False]
