"""Every file is checked or reported as skipped, each line once, and nothing outside the tree is shown."""

import errno
import json
from pathlib import Path

import pytest
from lemmacheck import check

FALSE = r"\begin{lemma}For all real $p,q$, $(p-q)^2 = p^2 - pq + q^2$.\end{lemma}" + "\n"
FALSE_MD = "**Lemma.** For all real $p,q$, $(p-q)^2 = p^2 - pq + q^2$.\n"
SCALED = r"\begin{lemma}For all real $p,q$, $(p-q)^2 = p^2 - \k pq + q^2$.\end{lemma}"


def root(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")


def verdicts(run):
    return [(result.span.file, result.verdict) for result in run]


def problems(run):
    return [(problem.span.file, problem.message.partition(":")[0]) for problem in run.problems]


@pytest.mark.parametrize(
    "book",
    [
        root(r"\ifkey\input{part}\fi", r"\newif\ifkey"),
        root("Welcome.") + r"\input{part}",
        root("\\begin{comment}\n\\input{part}\n\\end{comment}"),
        root(r"\verb|\input{part}|"),
        root("Welcome.", r"\newcommand{\unused}{\input{part}}"),
        root(r"\hide{\input{part}}", r"\newcommand{\hide}[1]{}"),
        root(r"\begin{tikzpicture}\input{part}\end{tikzpicture}"),
        root("Welcome.", r"\input{part}"),
    ],
    ids=["switch", "after-end", "comment", "verb", "unused", "dropped", "picture", "preamble"],
)
@pytest.mark.parametrize("paths", [["."], ["book.tex", "part.tex"]])
def test_a_file_that_is_only_mentioned_is_checked_by_itself(book, paths):
    write({"book.tex": book, "part.tex": FALSE})
    run = check(*paths)
    assert (verdicts(run), run.problems) == ([("part.tex", "refuted")], ())


def test_an_excluded_root_covers_nothing_and_is_counted(lemmacheck):
    write({"book.tex": root(r"\input{part}"), "part.tex": FALSE, "lemmacheck.toml": "exclude = ['book.tex']"})
    assert verdicts(check(".")) == [("part.tex", "refuted")]
    assert json.loads(lemmacheck("check", ".", "--format=json").stdout)["excluded"] == ["book.tex"]
    output = lemmacheck("check", ".", "--verbose").stdout
    assert "skipped book.tex" in output and "skipped 1 excluded path" in output


def test_a_file_that_only_a_chapter_by_itself_would_input_is_checked():
    chapter = root(r"Welcome. \ifdefined\whole\else\input{part}\fi")
    write({"a.tex": chapter, "book.tex": root(r"\input{a}", r"\def\whole{}"), "part.tex": FALSE})
    assert verdicts(check(".")) == [("part.tex", "refuted")]


def test_the_walk_takes_notes_in_order_and_cuts_cycles():
    write(dict.fromkeys(["b.Rmd", ".hidden/c.md", "_build/d.md", "ch/e.MD"], FALSE_MD))
    write({"x.tex": FALSE + r"\input{y}", "y.tex": FALSE + r"\input{x}"})
    assert [result.span.file for result in check(".", "b.Rmd")] == ["b.Rmd", "x.tex", "y.tex", "ch/e.MD"]


def test_links_are_followed_within_the_repository_and_reported_beyond_it(course, tmp_path):
    write({".git/HEAD": "", "pool/a.md": FALSE_MD, "pool/more/b.md": FALSE_MD, "week/z.md": FALSE_MD})
    write({tmp_path / "private" / "c.md": FALSE_MD})
    links = {"a.md": "../pool/a.md", "more": "../pool/more", "again": ".", "same.md": "z.md", "broken.md": "gone.md"}
    for name, target in (links | {"far": "../../private", "far.md": "../../private/c.md"}).items():
        (course / "week" / name).symlink_to(target)
    run = check("week")
    assert [result.span.file for result in run] == ["week/z.md", "week/a.md", "week/more/b.md"]
    assert sorted(problems(run)) == [
        ("week/broken.md", "there is no such file"),
        ("week/far", "skipped"),
        ("week/far.md", "skipped"),
    ]


def test_a_folder_that_cannot_be_opened_is_reported(monkeypatch):
    def iterdir(folder, listed=Path.iterdir):  # permissions would not stop root
        if folder.name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return listed(folder)

    write({"locked/a.md": FALSE_MD})
    monkeypatch.setattr(Path, "iterdir", iterdir)
    walked, named = check("."), check("locked")
    assert problems(walked) == problems(named) == [("locked", "skipped")]
    assert (walked.exit_status, named.exit_status) == (0, 2)


@pytest.mark.parametrize(
    ("files", "part"),
    [
        ({"z.tex": root(r"\week{3}", r"\newcommand{\week}[1]{\input{w#1}}")}, "w3.tex"),
        ({"z.tex": root(r"\input{ch/a}"), "ch/a.tex": r"\input{ch/b}"}, "ch/b.tex"),
        ({"y.tex": root(r"\input{a}"), "z.tex": root(r"\input{./a.tex}")}, "a.tex"),
        ({"z.tex": root(r"\input{a}\input{a}")}, "a.tex"),
        ({"z.tex": root(r"\input{week 3}")}, "week 3.tex"),
        ({"z.tex": root(r'\input{"week 3"}')}, "week 3.tex"),
        ({"z.tex": root(r'\include{"week 3".tex}')}, "week 3.tex"),
        ({"z.tex": root(r'\input "week 3" Done.')}, "week 3.tex"),
        ({"z.md": "```{include} a.md\n```\n"}, "a.md"),
        ({"z.qmd": '{{< include "week 3.md" >}}\n'}, "week 3.md"),
        ({"z.qmd": "{{< include a.ipynb >}}\n"}, "a.ipynb"),
    ],
)
def test_a_line_is_reported_once_however_it_is_input(files, part):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": FALSE_MD}]})
    write(files | {part: {".tex": FALSE, ".md": FALSE_MD, ".ipynb": notebook}[Path(part).suffix]})
    for paths in (["."], list(files), [part, *files]):
        run = check(*paths)
        assert (verdicts(run), run.problems) == ([(part, "refuted")], ())


@pytest.mark.parametrize("name", ["week 3", '"week 3"'])
def test_a_chapter_with_a_space_in_its_name_finds_its_root(name):
    book = root(rf"\input{{ch/{name}}}\def\k{{3}}", r"\def\k{2}")
    write({"book.tex": book, "ch/week 3.tex": SCALED})
    assert verdicts(check("ch/week 3.tex")) == [("ch/week 3.tex", "proved")]


def test_two_names_of_one_file_give_one_finding_and_one_warning(course):
    write({"a.tex": FALSE + r"\input{gone}", "y.tex": root(r"\input{a}"), "z.tex": root(r"\input{link}")})
    (course / "link.tex").symlink_to("a.tex")
    run = check(".")
    assert (verdicts(run), len(run.problems)) == ([("a.tex", "refuted")], 1)


@pytest.mark.parametrize("factors", ["23", "32", "233", "345"])
def test_a_line_that_fails_in_any_document_keeps_one_finding(factors):
    write({f"r{n}.tex": root(r"\input{a}", rf"\def\k{{{k}}}") for n, k in enumerate(factors)} | {"a.tex": SCALED})
    run = check(".")
    [finding] = [result for result in run if result.is_finding]
    assert (finding.verdict, run.counts["proved"]) == ("refuted", factors.count("2"))
    assert any("passes there" in note for note in finding.notes) == ("2" in factors)


def test_no_repair_breaks_a_line_in_another_document():
    write({f"r{k}.tex": root(r"\input{a}", rf"\def\k{{{k}}}") for k in "12"} | {"a.tex": SCALED})
    assert check("r1.tex")[0].repair is not None
    assert [result.repair for result in check(".")] == [None, None]


PRIVATE = "MARKS \\input{MARKSHEET} \\def\\MARKS{\\MARKS}\\MARKS\n% lemmacheck: MARKS\n\\mark{MARKS} $MARKS"


@pytest.mark.parametrize(
    "files",
    [
        {"week/a.tex": root(FALSE, r"\input{../private}")},
        {"week/a.tex": root(r"\input{../private}" + FALSE)},
        {"week/a.tex": root(FALSE, r"\usepackage{../private}")},
        {"week/a.tex": "% !TEX root = ../private.tex\n" + FALSE},
        {"week/a.tex": FALSE, "book.tex": root(r"\input{week/a}", r"\input{private}\input{MARKS}")},
        {"week/a.tex": root(r"\def\mark#1{\def\got{#1}}\input{../private}" + FALSE + r"Then $\got=1$.")},
        {"week/a.md": "---\nheader: ../private.tex\n---\n" + FALSE_MD},
        {"week/a.md": FALSE_MD, "_quarto.yml": "\\input{MARKS} % lemmacheck: MARKS"},
        {"week/a.md": "{{< include ../private.tex >}}\n\n" + FALSE_MD},
    ],
)
def test_no_text_from_outside_the_tree_is_shown(lemmacheck, files, course, monkeypatch):
    write(files | {"private.tex": PRIVATE, "private.sty": PRIVATE})
    monkeypatch.chdir(course / "week")
    run = check(".")
    assert run.counts["refuted"] == 1 and run.problems
    assert {problem.span.file for problem in run.problems} == set(run.sources) == {run[0].span.file}
    formats = (f"--format={name}" for name in ("text", "concise", "json", "github"))
    shown = [lemmacheck("check", ".", option).output for option in (*formats, "--verbose", "--diff")]
    assert not any("MARKS" in output for output in (*shown, repr(run.results)))


def test_the_report_shows_no_text_from_outside_the_tree(lemmacheck, course, monkeypatch):
    write({"week/a.tex": root("Welcome.", r"\input{../private}"), "private.tex": PRIVATE})
    monkeypatch.chdir(course / "week")
    lemmacheck("report", "a.tex", "-o", "a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    assert "is not shown" in page and "MARKS" not in page
