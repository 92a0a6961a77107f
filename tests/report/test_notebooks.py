import subprocess
import sys
from pathlib import Path

import nbformat
import plotly.graph_objects
import pytest
import sympy
from lemmacheck import Eq, Real, Refused, Theorem, algebra, calc, check, sympy_steps

TUTORIAL = Path(__file__).parents[2] / "examples" / "tutorial.ipynb"
x = Real("x")


def test_the_tutorial_runs_and_every_kind_of_value_is_drawn(tmp_path, monkeypatch, report_cache):
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", report_cache)
    # In a process of its own, since the browser's tests keep an event loop running in this one.
    done = tmp_path / "tutorial.ipynb"
    done.write_bytes(TUTORIAL.read_bytes())
    subprocess.run([sys.executable, "-m", "jupyter", "execute", "--inplace", done], check=True)
    cells = [cell for cell in nbformat.read(done, as_version=4).cells if cell.cell_type == "code"]
    shown = {cell.id: output.data for cell in cells for output in cell.outputs if "data" in output}
    assert all("data" in output for cell in cells for output in cell.outputs), "a cell printed a warning"
    assert r"\nabla" in shown["term"]["text/latex"] and r"\leq" in shown["sympy"]["text/latex"]
    for name, expected in {
        "theorem": "smooth",
        "refuted": "refuted",
        "counterexample": "left side",
        "proved": "Derivation",
        "proof": "algebra",
        "explain": "sharp",
        "notes": "Repair",
    }.items():
        assert "<math" in shown[name]["text/html"] and expected in shown[name]["text/html"].split("</style>")[1], name
    drawing = plotly.graph_objects.Figure(shown["figure"]["application/vnd.plotly.v1+json"])  # checks the schema
    assert len(drawing.layout.sliders[0].steps) > 1


def test_the_steps_of_a_derivation_are_sympy_expressions():
    square = Theorem(
        claim=x**2 + 1 >= 2 * x, proof=calc(x**2 + 1, ("=", (x - 1) ** 2 + 2 * x, algebra), ("≥", 2 * x, algebra))
    )
    identity, inequality, conclusion = sympy_steps(square)
    assert isinstance(identity, sympy.Eq) and sympy.expand(identity.lhs - identity.rhs) == 0
    for step in (inequality, conclusion):
        assert sympy.factor(step.gts - step.lts) == (sympy.Symbol("x", real=True) - 1) ** 2


def test_a_false_claim_has_no_steps():
    with pytest.raises(Refused):
        sympy_steps(Theorem(claim=Eq(x, x + 1)))


def test_a_result_shows_its_repair_away_from_its_run(tmp_path):
    (tmp_path / "notes.md").write_text(r"**Lemma.** For all real $x$, $(x + 1)^2 = x^2 + x + 1$.")
    [result] = check(tmp_path / "notes.md", cache=False)
    assert "the line is then proved" in result._repr_html_()


def test_a_name_stays_text_in_a_notebook():
    tagged = Real("<script>")
    theorem = Theorem(claim=tagged <= 0, name="<script>", intuition="<script>")
    run = check(theorem, cache=False)
    for value in (theorem, theorem.statement, run, run[0], run[0].counterexample):
        assert "<math" in value._repr_html_() and "<script" not in value._repr_html_()


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys, report_cache):
    manual = (TUTORIAL.parents[1] / "docs" / "report.md").read_text(encoding="utf-8")
    monkeypatch.setenv("LEMMACHECK_CACHE_DIR", report_cache)
    monkeypatch.chdir(tmp_path)
    exec(manual.split("```python\n")[1].split("```")[0], {})
    assert capsys.readouterr().out == "(x - 1)**2\n"
    assert "1 claim: 1 proved" in (tmp_path / "square.html").read_text(encoding="utf-8")
