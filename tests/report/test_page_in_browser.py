import pytest
from lemmacheck.theorems import headlines

PHONE = {"viewport": {"width": 360, "height": 740}}
UNFOLD = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


def drawn(figure):
    figure.scroll_into_view_if_needed()
    figure.locator(".scatterlayer .trace").first.wait_for(state="attached")
    return figure.locator(".scatterlayer").inner_html()


def slide(figure):
    before = drawn(figure), figure.locator("output").inner_text(), figure.locator(".readout").inner_text()
    figure.locator("input").press("End")
    after = drawn(figure), figure.locator("output").inner_text(), figure.locator(".readout").inner_text()
    return [old != new for old, new in zip(before, after, strict=True)]


def test_each_classic_picture_moves_with_its_slider(visit, library_page):
    page = visit(library_page)
    for name in headlines():
        assert slide(page.locator(f"#{name} > figure")) == [True, True, True], name


def test_an_erratum_has_a_figure_that_opens_at_the_counterexample(visit, lecture_page):
    figure = visit(lecture_page).locator(".erratum figure")
    assert "opens at a counterexample" in figure.text_content()
    assert slide(figure) == [True, True, True]


def test_a_figure_is_drawn_only_when_it_is_seen(visit, library_page):
    page = visit(library_page)
    drawn(page.locator("#ridge_closed_form > figure"))
    assert page.locator(".js-plotly-plot").count() <= 2 < page.locator(".plot").count()
    page.locator("#descent_lemma > .folded > summary").click()
    assert "path" in drawn(page.locator("#descent_lemma > .folded figure"))


def test_markup_in_a_note_stays_text(visit, lecture_page):
    page = visit(lecture_page)
    drawn(page.locator(".erratum figure"))
    assert page.evaluate("window.attacked") is None
    assert page.locator("img, h1 b, main script").count() == 0
    assert page.locator("h1").inner_text() == "<b>Week 3</b>"
    assert "</script><script>window.attacked = 1</script>" in page.locator(".erratum .listing").first.inner_text()
    assert "<script>" in page.locator("[id=':unchecked']").text_content()


def test_the_graph_traces_and_leads_to_a_result(visit, library_page):
    page = visit(library_page)
    node = page.locator(".graph a[href='#self_bounding']")
    node.focus()
    lit = page.locator(".graph a.lit").evaluate_all("nodes => nodes.map(node => node.getAttribute('href'))")
    assert "#descent_lemma" in lit and "#ridge_closed_form" not in lit
    node.click()
    assert page.locator(":target").get_attribute("id") == "self_bounding"
    drawn_there = page.locator("#self_bounding > figure .scatterlayer")
    drawn_there.wait_for(state="attached")
    assert 0 <= page.locator(":target").bounding_box()["y"] < 40


@pytest.mark.parametrize("name", ["library_page", "lecture_page"])
def test_every_link_has_one_target_and_nothing_is_wider_than_a_phone(visit, request, name):
    page = visit(request.getfixturevalue(name), **PHONE)
    page.evaluate(UNFOLD)
    page.add_style_tag(content=".entry { content-visibility: visible }")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    targets = page.locator("[id]:not(.plot *, #js-plotly-tester *)").evaluate_all("all => all.map(one => one.id)")
    links = page.locator("a[href]").evaluate_all("all => all.map(one => one.getAttribute('href').slice(1))")
    assert len(targets) == len(set(targets)) and set(links) <= set(targets)


def test_printing_draws_the_figures_that_were_never_scrolled_to(visit, library_page):
    page = visit(library_page)
    drawn(page.locator("#ridge_closed_form > figure"))
    page.pdf()
    assert page.locator(".entry > figure .js-plotly-plot").count() == len(headlines())


def test_the_page_reads_without_scripts(visit, lecture_page):
    page = visit(lecture_page, java_script_enabled=False)
    assert page.locator(".erratum .goal math").first.is_visible()
    page.locator(".step > summary").first.click()
    assert page.locator(".step .evidence").first.is_visible()
