import pytest
from lemmacheck import check


@pytest.fixture
def results(tmp_path):
    def of(notes):
        path = tmp_path / "notes.tex"
        path.write_text(notes, encoding="utf-8")
        return list(check(path, jobs=1))

    return of
