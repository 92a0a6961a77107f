import pytest
from click.testing import CliRunner
from lemmacheck.commands.cli import main


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """An empty working folder, and a cache of the test's own."""
    folder = tmp_path / "course"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def lemmacheck():
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)
