import shutil

import pytest
from click.testing import CliRunner
from lemmacheck.commands.cli import main

LECTURE = r"""\documentclass{article}
\begin{document}
Throughout, $u, v \in \mathbb{R}^d$.
\begin{lemma}\label{lem:<img src=x onerror=window.attacked=1>}
We have $\|u + v\|^2 \le 2\|u\|^2 + 2\|v\|^2$. % <script>window.attacked = 1</script>
\end{lemma}
\begin{proof}
\begin{align*}
\|u + v\|^2 &= 2\|u\|^2 + 2\|v\|^2 - \|u - v\|^2 \\
  &\le 2\|u\|^2 + 2\|v\|^2.
\end{align*}
\end{proof}
\begin{lemma}\label{lem:slip}
Let $\beta > 0$, and let $f : \mathbb{R}^d \to \mathbb{R}$ be $\beta$-smooth and non-negative. Then for all $x$,
\[ \|\nabla f(x)\|^2 \le \beta f(x). \] % </script><script>window.attacked = 1</script>
\end{lemma}
\begin{lemma}\label{lem:true}
Let $\beta > 0$, and let $f : \mathbb{R}^d \to \mathbb{R}$ be $\beta$-smooth and non-negative. Then for all $x$,
\[ \|\nabla f(x)\|^2 \le 3 \beta f(x). \]
\end{lemma}
\begin{lemma}
We have $\oint_{\text{<script>window.attacked = 1</script>}} u \le v$.
\end{lemma}
\end{document}
"""


@pytest.fixture(scope="session")
def report_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def report(report_cache):
    runner = CliRunner(env={"LEMMACHECK_CACHE_DIR": report_cache})
    return lambda *arguments: runner.invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="session")
def lecture_page(report, tmp_path_factory):
    notes = tmp_path_factory.mktemp("private-folder") / "lecture.tex"
    notes.write_text(LECTURE)
    outcome = report(notes, "-o", notes.with_suffix(".html"), "--title", "<b>Week 3</b>")
    assert outcome.exit_code == 1, outcome.output
    return notes.with_suffix(".html")


@pytest.fixture(scope="session")
def library_page(report_cache, tmp_path_factory):
    from lemmacheck import check_library, write_report
    from lemmacheck.theorems import headlines

    page = tmp_path_factory.mktemp("library") / "library.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMACHECK_CACHE_DIR", report_cache)
        write_report(check_library(*headlines(), "descent_lemma"), page)
    return page


@pytest.fixture(scope="session")
def chromium():
    executable = shutil.which("chromium")
    if executable is None:
        pytest.skip("the page is tested in a browser, and there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page offline. The test then fails on any console message, and on any request but the page's own."""
    complaints, contexts = [], []

    def opened(path, **options):
        contexts.append(chromium.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert complaints == []
