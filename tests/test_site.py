"""The site, its slides and the pages of `meaning run`, read from disk by a real browser."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from meaning.classroom.notebooks import find_notebooks, read_notebook, tags, write_notebook
from meaning.classroom.pages import write_page
from meaning.classroom.site import build
from meaning.classroom.site.cells import PLOTLY
from meaning.classroom.site.markup import parse
from tests.browser import blank_figures, chromium, watched_page

pytestmark = pytest.mark.needs_browser
every_lesson = pytest.mark.parametrize(
    "path", find_notebooks(), ids=lambda p: f"lesson{p.name[:2]}"
)
SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "le cours d'été"
    build.build_site(find_notebooks(), folder)
    return folder


@pytest.fixture(scope="module")
def window():
    with chromium() as browser, watched_page(browser) as watched:
        yield watched


@pytest.fixture
def page(window):
    page, problems = window
    problems.clear()
    yield page
    assert problems == []


def open_page(page, path):
    page.goto(path.as_uri())
    page.wait_for_function("!document.querySelector('div.plot:not(:has(.main-svg))')")
    return page.locator("body")


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector(".reveal.ready")
    return page.locator(".slides")


def check_lesson(page, path, notebook):
    body = open_page(page, path)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert body.locator("div.plot").count() == sum(PLOTLY in data for data in shown)
    assert body.locator("article img").count() >= sum("image/png" in data for data in shown)
    assert blank_figures(body) == []
    folded = sum(bool(tags(cell) & {"solution", "answer"}) for cell in notebook.cells)
    assert body.locator("article details:not([open])").count() == folded
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@every_lesson
def test_a_lesson_page_is_whole(page, site, path):
    check_lesson(page, site / "lessons" / f"{path.stem}.html", read_notebook(path))


@every_lesson
def test_every_slide_fits_and_is_legible(page, site, path):
    slides = open_deck(page, site / "slides" / f"{path.stem}.html")
    assert page.evaluate(SLIDE_FAULTS) == [] and blank_figures(slides) == []
    assert slides.locator(".figure").count() > 0 and "_solution" not in slides.text_content()


def test_a_page_from_run_stands_alone(page, tmp_path):
    path = find_notebooks(["1"])[0]
    check_lesson(page, write_page(read_notebook(path), path, tmp_path), read_notebook(path))
    assert len(list(tmp_path.iterdir())) == 1
    fraction = [part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()]
    assert fraction[0]["y"] + fraction[0]["height"] <= fraction[1]["y"]


def test_the_other_pages_open(page, site):
    for path in [site / "index.html", site / "explorer" / "index.html", *site.glob("reference/*")]:
        body = open_page(page, path)
        assert body.locator("h1").count() == 1 and blank_figures(body) == [], path.name
        assert body.locator(".unrendered").count() == 0, path.name


def test_every_link_within_the_site_leads_somewhere(site):
    for path in site.rglob("*.html"):
        for address in map(urlsplit, re.findall(r'<a [^>]*href="(.*?)"', path.read_text("utf-8"))):
            if address.path and not address.scheme:
                assert (path.parent / unquote(address.path)).is_file(), (path.name, address.path)
    cards = parse((site / "index.html").read_text("utf-8")).select(".lessons .name")
    assert [Path(card["href"]).stem for card in cards] == [path.stem for path in find_notebooks()]


def test_a_reader_searches_unfolds_and_hovers(page, site):
    open_page(page, site / "index.html")
    page.get_by_placeholder("Search").fill("zorp")
    page.keyboard.press("Enter")
    page.locator("ul.search a", has_text="Words as vectors").click()
    solution = page.locator("details.solution").first
    assert not solution.locator(".cell").is_visible()
    solution.locator("summary").click()
    assert "passed all" in solution.inner_text()
    page.add_style_tag(content="html { scroll-behavior: auto !important }")
    page.locator("div.plot .point").first.hover(force=True)
    assert ": near " in page.locator(".hovertext").text_content()


def test_a_lecturer_steps_through_a_guess_and_opens_the_notes(page, site):
    open_deck(page, next(site.glob("slides/01_*")))
    while not page.locator(".present .guess").count():
        page.keyboard.press("Space")
    assert not page.locator(".present table").is_visible()
    page.keyboard.press("Space")
    page.locator(".present table").wait_for()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator("#current-slide iframe").wait_for()
    opened.value.close()


@pytest.fixture
def own_site(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_add_explorer", lambda folder: None)
    monkeypatch.setattr(build, "COURSE_DIR", tmp_path)  # as when installed: no docs

    def build_from(*cells):
        write_notebook(new_notebook(cells=list(cells)), tmp_path / "01_own.ipynb")
        return build.build_site([tmp_path / "01_own.ipynb"], tmp_path / "site")

    return build_from


def test_oversized_cells_are_spread_over_slides_and_lose_nothing(page, own_site, tmp_path):
    words = [f"w{number}x" for number in range(2400)]
    rows = pd.MultiIndex.from_product([["a", "b", "c"], range(15)])
    table = pd.DataFrame(np.reshape(words[:1800], (45, 40)), index=rows)
    outputs = [
        new_output("display_data", {"text/html": table.to_html()}),
        new_output("stream", text="\n".join([*words[1800:1900], "x" * 4000])),
    ]
    prose = f"*{' '.join(words[1900:2350])}*\n\n" + "\n".join(f"1. {w}" for w in words[2350:])
    heading = "## " + "A very long heading " * 6
    own_site(new_code_cell("x", outputs=outputs), new_markdown_cell(f"{heading}\n\n{prose}"))
    slides = open_deck(page, tmp_path / "site" / "slides" / "01_own.html")
    assert page.evaluate(SLIDE_FAULTS) == []
    assert sorted(re.findall(r"w\d+x", slides.text_content())) == sorted(words)
    assert slides.locator("ol").last.evaluate("list => list.start + list.children.length") == 51


def test_the_browser_checks_can_fail(window, site):
    page, problems = window
    slides = open_deck(page, next(site.glob("slides/02_*")))
    page.add_style_tag(content=".part p { height: 800px; font-size: 9px }")
    faults = " ".join(page.evaluate(SLIDE_FAULTS))
    assert "overflows" in faults and "too small" in faults
    blank = "image => image.src = document.createElement('canvas').toDataURL()"
    slides.locator(".figure img").first.evaluate(blank)
    assert len(blank_figures(slides)) == 1
    with page.expect_console_message():
        page.evaluate("console.error('on purpose')")
    assert "on purpose" in problems[-1]


def test_rebuilding_keeps_edits_and_never_publishes_source_text(own_site, tmp_path):
    printed = [new_output("stream", text="Copyrighted words")]
    article = new_code_cell("print(article)", outputs=printed, metadata={"tags": ["unstored"]})
    cells = [new_markdown_cell("# 01. Mine"), article]
    own_site(*cells)
    assert own_site(*cells) == ([], [], [])
    (tmp_path / "site" / "index.html").write_text("my home page")
    outcome = own_site(*cells, new_markdown_cell("More."))
    assert outcome.kept == ["index.html"] and "lessons/01_own.html" in outcome.written
    assert (tmp_path / "site" / "index.html").read_text() == "my home page"
    assert not any(b"opyrighted" in path.read_bytes() for path in tmp_path.glob("site/**/*.html"))


def test_building_the_site_unpickles_nothing(tmp_path):
    code = """if __name__ == "__main__":
        import sys
        from meaning.cli import main

        sys.addaudithook(lambda event, _: event == "pickle.find_class" and print("unpickled"))
        main()
    """
    printed = subprocess.check_output([sys.executable, "-c", code, "site", tmp_path], text=True)
    assert (tmp_path / "index.html").exists() and "unpickled" not in printed
