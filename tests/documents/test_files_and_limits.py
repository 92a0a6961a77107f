import os
import time

import pytest
from lemmacheck.notes.documents import load, parse

SAMPLE = '\\begin{lemma}[H\xf6lder]\nIf it\'s "small",\nthen $a - b \\le c$ by Cauchy-Schwarz.\n\\end{lemma}\n'


@pytest.mark.parametrize("suffix", [".tex", ".md", ".txt"])
@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r").encode(),
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("\xf6", "o\u0308").encode(),
        SAMPLE.replace("'", "’").encode("cp1252"),
        SAMPLE.replace(" ", "\t").encode(),
        SAMPLE.replace(" ", "\xa0").encode(),
        SAMPLE.replace('"small"', "“small”").replace(" - ", " − ").encode(),
        SAMPLE.replace("y-S", "y–S").encode(),
        SAMPLE.replace(" ", "\n").encode(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(view, course, saved, suffix):
    name = f"mes notes [é] #1/a b{suffix}"
    [lemma] = load(course({name: saved}) / name).content
    assert view.line(lemma.title) == "Hölder"
    assert view.outline(lemma.content) == [r"""If it's "small", then $a - b \le c$ by Cauchy-Schwarz."""]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tex", bytes(range(256)), "binary"),
        ("a.tex", "One line,\nand an\0other.", "line 2 holds a NUL byte"),
        ("a.pdf", b"%PDF-1.5\n\xff\x00", "pass the .tex or Markdown source"),
        ("a.html", "<p>", "ends in one of"),
        ("a.ipynb", '{\n"cells": [', "not valid JSON (line 2"),
        ("a.ipynb", '{"cells": [3]}', "not a Jupyter notebook"),
        ("other.tex", "", "no such file"),
    ],
)
def test_an_unreadable_file_gets_one_clear_message(course, name, content, message):
    [problem] = load(course({name: content}) / name.replace("other", "a")).problems
    assert problem.fatal and message in problem.message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.tex", " \n", "is empty"), ("a.ipynb", "", "is empty"), ("a.ipynb", '{"cells": []}', "no Markdown cells")],
)
def test_a_file_without_notes_gets_a_warning(course, name, content, message):
    [problem] = load(course({name: content}) / name).problems
    assert message in problem.message and not problem.fatal


def test_a_huge_file_and_a_pipe_are_refused_unread(view, course):
    folder = course({"big.tex": "x"})
    os.truncate(folder / "big.tex", 100_000_000)
    os.mkfifo(folder / "pipe.tex")
    assert "size limit of 2 MB" in view.problems(load(folder / "big.tex"))
    assert "not a regular file" in view.problems(load(folder / "pipe.tex"))


def test_inputs_and_local_packages(view, course):
    folder = course(
        {
            "style/ours.sty": r"\def\c{2} stray $words$",
            "week/a.tex": "\\usepackage{amsmath,../style/ours}\\input{gone}\n\\input part \\include{part.tex}",
            "week/part.tex": "\n$\\c$\\endinput $no$",
        }
    )
    document = load(folder / "week/a.tex")
    assert view.tex(document) == ["2", "2"]
    assert view.formulas(document)[0].text.span().file == str(folder / "week/part.tex")
    assert view.problems(document) == "gone is not read: there is no such file"


@pytest.mark.parametrize(
    "files",
    [
        {"book.tex": r"\def\c{2}\begin{document}$no$\input{other}\input{ch/a}\def\c{3}\end{document}"},
        {"book.tex": r"\begin{document}\def\c{2}\include{ch/a}\end{document}"},
        {"book.tex": r"\def\c{2}\begin{document}\input{ch/b}\end{document}"},
        {"x/book.tex": r"\def\c{2}", "ch/a.tex": "% !TEX root = ../x/book.tex\n$\\c$"},
        {"book.tex": r"\def\c{2}", "ch/a.tex": r"\documentclass[../book]{subfiles}\begin{document}$\c$\end{document}"},
        {"book.tex": r"\def\c{2}\begin{document}\input{ch/a}", "ch/a.tex": "%\\begin{document}\n$\\c$"},
        {"ch/macros.tex": r"\def\c{2}"},
    ],
)
def test_a_chapter_takes_its_macros_from_nearby(view, course, files):
    document = load(course({"ch/a.tex": r"$\c$"} | files) / "ch/a.tex")
    assert view.tex(document) == ["2"]
    assert not document.problems


def test_chapters_may_each_have_the_preamble(view, course):
    chapter = r"\documentclass{standalone}\input{preamble} junk \begin{document}$\lim$\end{document}"
    root = r"\documentclass{book}\input{preamble}\begin{document}\input{a}\input{a}\end{document}"
    folder = course({"preamble.tex": r"\let\old\lim\def\lim{\old_n}", "a.tex": chapter, "book.tex": root})
    assert view.outline(load(folder / "book.tex").content) == [r"$\lim_n$$\lim_n$"]


def test_input_reads_only_tex_inside_the_repository(view, course, tmp_path):
    (tmp_path / "private.tex").write_text("$secret$")
    names = ["../private", str(tmp_path / "private.tex"), "link", "key.pem", "alias"]
    folder = course({"a.tex": "".join(rf"\input{{{name}}}" for name in names), "key.pem": "$secret$"})
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    (folder / "alias.tex").symlink_to(folder / "key.pem")
    document = load(folder / "a.tex")
    assert view.tex(document) == []
    assert list(document.sources) == [str(folder / "a.tex")]
    assert [("outside" in problem.message) for problem in document.problems] == [True, True, True, False, False]


def test_outside_a_repository_the_folders_above_give_only_macros(view, tmp_path):
    (tmp_path / "week").mkdir()
    (tmp_path / "common.tex").write_text("\\def\\c{2}\\begin{document}\n$secret$\\end{document}")
    (tmp_path / "week/a.tex").write_text(r"\input{../common}$\c$")
    document = load(tmp_path / "week/a.tex")
    assert view.tex(document) == ["2"]
    assert "only the macros" in view.problems(document)


def test_an_input_cycle_is_cut(view, course):
    document = load(course({"a.tex": r"$a$\input{b}", "b.tex": r"$b$\input{a}"}) / "a.tex")
    assert view.tex(document) == ["a", "b"]
    assert "cycle" in view.problems(document)


def test_inputs_that_double_meet_the_limit(view, course):
    folder = course({f"f{level}.tex": rf"\input{{f{level + 1}}}" * 2 for level in range(18)})
    assert "limit of 1,000 inputs" in view.problems(load(folder / "f0.tex"))


@pytest.mark.parametrize(
    ("hostile", "message"),
    [
        (r"\def\a{\a}$\a$ $\a$", "limit of 50,000 tokens"),
        (r"\def\a{x\a\a}$\a$", "limit of 50,000 tokens"),
        (r"\def\a#1{\a{#1#1}}$\a x$", "limit of 50,000 tokens"),
        (r"\def\d#1{#1#1}$" + r"\d{" * 60 + "x" + "}" * 60 + "$", "limit of 50,000 tokens"),
        (r"\newenvironment{e}{\begin{e}}{}\begin{e}", "limit of 50,000 tokens"),
        ("$" + "{" * 10_000 + "x" + "}" * 10_000 + "$", "limit of 100"),
        (r"\begin{itemize}\item" * 500, "limit of 40"),
    ],
    ids=["recursive", "branching", "growing", "doubling", "environment", "braces", "lists"],
)
def test_a_limit_is_named_and_the_rest_is_read(view, hostile, message):
    document = parse(hostile + "\n\n$y<z$")
    assert message in view.problems(document)
    *lost, last = view.tex(document)
    assert last == "y<z"
    assert all("\ufffd" in formula for formula in lost)


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(
    "unit", ["Let $a<b$. ", "**Lemma.** So x.\n\n", "\\[ ", "{", "[", "<!-- ", "\\begin{cases}\n\n"]
)
def test_time_grows_in_proportion(suffix, unit):
    def cost(count):
        start = time.process_time()
        parse(unit * count, suffix)
        return time.process_time() - start

    assert cost(2_000) < 30 * cost(200) + 0.2
