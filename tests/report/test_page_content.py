import re
from html import unescape
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmacheck import Real, Sum, Vector, norm
from lemmacheck.authoring.symbols import Count, Integer
from lemmacheck.language.printing import shown
from lemmacheck.report.html import graph
from lemmacheck.report.html.mathml import typeset
from lemmacheck.report.html.outline import Entry
from lemmacheck.theorems import library

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def section(page, name):
    return re.search(rf'<section id=":{name}">.*?</section>', page.read_text(), re.DOTALL)[0]


def words(markup):
    return " ".join(unescape(re.sub(r"<script.*?</script>|<[^>]*>", "", markup)).split())


def test_the_errata_come_first_with_source_counterexample_and_repair(lecture_page):
    order = re.findall(r'<section id=":(\w+)"', lecture_page.read_text())
    assert order == ["errata", "checked", "unchecked", "graph", "cited", "verdicts"]
    errata = section(lecture_page, "errata")
    assert "Line 15: this inequality is false" in words(errata)
    assert r"<mark>\|\nabla f(x)\|^2 \le \beta f(x)</mark>" in errata
    assert re.search("Fails at.*left side.*right side.*Repair.*the line is then proved", words(errata))
    assert re.search(r"<ins>\s*2\s*</ins>", errata)


def test_every_line_has_its_verdict_in_words(lecture_page):
    verdicts = re.findall(r'class="badge (\S+)"><span[^>]*>.</span> \1<', section(lecture_page, "checked"))
    assert list(dict.fromkeys(verdicts)) == ["proved", "refuted", "unchecked"]
    assert r"\oint" in words(section(lecture_page, "unchecked"))


def test_a_published_page_names_no_folder(lecture_page, library_page):
    assert "private-folder" not in lecture_page.read_text()
    assert ".py" not in words(library_page.read_text().split("<body")[1].split("</main>")[0])


def test_the_same_notes_give_the_same_page(report, lecture_page, tmp_path):
    report(lecture_page.with_suffix(".tex"), "-o", tmp_path / "again.html", "--title", "<b>Week 3</b>", "--jobs", 1)
    assert (tmp_path / "again.html").read_bytes() == lecture_page.read_bytes()


def test_explain_adds_the_hypotheses_and_the_constant(report, tmp_path):
    claims = tmp_path / "mine.py"
    claims.write_text(
        "from lemmacheck import *\nx = Real('x')\nmine = Theorem(given=[x >= 0, x <= 1], claim=x**2 <= 3*x)\n"
    )
    assert report(claims, "-o", tmp_path / "mine.html", "--explain").exit_code == 0
    assert re.search("x≤1: needed.*stated with 3: loose", words(section(tmp_path / "mine.html", "checked")))


def test_two_findings_in_one_place_are_both_errata(report, tmp_path):
    claims = tmp_path / "mine.py"
    claims.write_text(
        "from lemmacheck import *\nx = Real('x')\none, two = Theorem(claim=x <= 0), Theorem(claim=x >= 0)\n"
    )
    report(claims, "-o", tmp_path / "mine.html")
    assert section(tmp_path / "mine.html", "errata").count("this inequality is false") == 2


def test_notes_that_assert_nothing_do_not_look_like_a_pass(report, tmp_path):
    (tmp_path / "words.md").write_text("Only words.\n")
    report(tmp_path / "words.md", "-o", tmp_path / "words.html")
    assert "Nothing could be checked" in section(tmp_path / "words.html", "errata")
    assert (tmp_path / "words.html").stat().st_size < 30_000  # with no figure, it carries no plotting library


@pytest.mark.parametrize(
    ("source", "output", "complaint"),
    [
        ("notes.md", "notes.md", "must end in .html"),
        ("notes.md", "absent/notes.html", "there is no folder"),
        ("absent.md", "notes.html", "absent.md"),
    ],
)
def test_a_bad_path_is_refused_and_nothing_is_written(report, tmp_path, source, output, complaint):
    (tmp_path / "notes.md").write_text("$1 < 2$\n")
    outcome = report(tmp_path / source, "-o", tmp_path / output)
    assert outcome.exit_code == 2 and complaint in outcome.output
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.md", "$1 < 2$\n")]


def test_every_formula_of_the_library_is_typeset():
    for entry in library().values():
        for term in (entry.statement.goal, *entry.statement.given):
            tree = ElementTree.fromstring(typeset(shown(term)))
            assert tree.find("math") is not None and not re.search(r"\\|&#", "".join(tree.itertext())), term


@SEEDED
@given(st.lists(st.sampled_from([*"<>&\"'\\{}_^$%#~ (x1*\x00", "&lt;", "&#60;", r"\href", r"\text"]), min_size=1))
def test_no_name_becomes_markup(pieces):
    tree = ElementTree.fromstring(typeset(shown(Real("".join(pieces)) ** 2 <= 1)))
    assert all(node.tag.startswith("m") and "href" not in node.attrib for node in tree.findall(".//"))


def test_a_formula_may_wrap_before_relations_and_signs_but_not_before_a_leading_minus():
    u, a = Vector("u"), Real("a")
    tree = ElementTree.fromstring(typeset(shown(norm(u - u) + a <= -a - 1)))
    assert ["".join(piece.itertext()) for piece in tree] == ["‖u−u‖", "+a", "≤−a", "−1"]


def test_only_tall_content_stretches_its_brackets():
    a, i = Real("a"), Integer("i")
    assert 'stretchy="true"' in typeset(shown((Sum(i, 1, Count("m"), a) + 1) * a))
    assert 'stretchy="true"' not in typeset(shown((a + 1) * a))


@SEEDED
@given(st.sets(st.sampled_from(list(combinations(range(12), 2))), min_size=1))
def test_in_the_graph_no_boxes_overlap_and_each_stands_right_of_what_it_rests_on(links):
    entries = [Entry(str(k), str(k)) for k in range(12)]
    for start, end in sorted(links):
        entries[end].rests_on.append(entries[start])
        entries[start].used_by.append(entries[end])
    drawing = graph.layout(entries)
    nodes = {node.entry: node for node in drawing.nodes}
    assert len(drawing.edges) == len(links) and len(nodes) == len({k for link in links for k in link})
    assert all(nodes[edge.start].x + graph.WIDTH < nodes[edge.end].x for edge in drawing.edges)
    assert all(a.x != b.x or abs(a.y - b.y) > graph.HEIGHT for a, b in combinations(drawing.nodes, 2))
    assert all(0 <= node.y <= drawing.height - graph.HEIGHT for node in drawing.nodes)
