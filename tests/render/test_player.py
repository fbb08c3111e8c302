"""The HTML player, in headless Chromium."""

import os
import shutil

import pytest

import tracer
from tests.samples import HOSTILE

BROWSERS = (os.environ.get("TRACER_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None and not os.environ.get("TRACER_BROWSER"):
        pytest.skip("no Chromium on PATH; set TRACER_BROWSER to use one that is elsewhere")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and afterwards checks that it logged nothing and fetched nothing."""
    complaints, contexts = [], []

    def visit(trace, fragment="", **options):
        path = tmp_path / "page.html"
        trace.export(path)
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on(
            "request",
            lambda request: request.url == path.as_uri() or complaints.append(request.url),
        )
        page.goto(path.as_uri() + fragment)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture(scope="module")
def lesson():
    return tracer.record("update-centroids")


def shown(page):
    return page.locator(".card:visible h3").all_inner_texts()


def test_keys_and_buttons(visit, lesson):
    page = visit(lesson)
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Next").click()
    assert shown(page) == ["k ← 2"]
    assert page.locator("#file-0 .now").all_inner_texts() == ["k = 2"]
    page.keyboard.press("End")
    assert shown(page) == ["stdout ← RESULT: [[1.3333, 2.0], [7.0, 7.0]]"]
    page.get_by_role("button", name="Show all").click()
    assert len(shown(page)) == 12


def test_a_table_opens_into_its_passes_and_steps(visit, lesson):
    page = visit(lesson, "#card-6")
    page.locator("#card-6 table").get_by_role("link", name="4", exact=True).click()
    assert "pass 4 of 6" in page.locator("[aria-current]").inner_text()
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#step-21")


def test_a_pass_marks_the_line_of_numpy_that_computes_it(visit, lesson):
    assert "centroids" in visit(lesson, "#card-9").locator("#numpy .now").inner_text()


def test_a_link_to_a_step(visit, lesson):
    page = visit(lesson, "#step-13")
    assert page.locator("#step-13").is_visible()
    assert "sums[c][0] += points[i][0]" in page.locator("[aria-current]").inner_text()


def test_it_is_whole_without_javascript_and_on_paper(visit, lesson):
    assert len(shown(visit(lesson, java_script_enabled=False))) == 12
    page = visit(lesson)
    page.emulate_media(media="print")
    assert len(shown(page)) == 12


def test_it_fits_a_phone(visit, lesson):
    page = visit(lesson, "#step-13", viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_hostile_text(visit, record):
    page = visit(record(HOSTILE), "#step-2")
    assert shown(page) == ["text ← '</script><b>'"]


def test_in_a_notebooks_frame(visit, lesson):
    page = visit(lesson)
    page.set_content(lesson._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Next").click()
    assert frame.locator(".card:visible h3").inner_text() == "assignments ← [0, 0, 0, 1, 1, 1]"
