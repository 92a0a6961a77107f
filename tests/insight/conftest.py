import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """One cache for these tests, so that a claim that several of them ask about is judged once."""
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "insight-cache"))
