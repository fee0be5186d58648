"""The pages in Chromium, with the network off."""

import pytest
from support.pages import MARKUP


@pytest.fixture
def visit(browser, changed_sample):
    """Opens a page. Afterwards, it must have asked for nothing and logged nothing."""
    contexts, events = [], []

    def open_page(name, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page, address = contexts[-1].new_page(), (changed_sample.path / "reports" / name).as_uri()
        page.on("request", lambda request: request.url == address or events.append(request.url))
        page.on("console", events.append)
        page.on("pageerror", events.append)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert events == []


@pytest.mark.parametrize("name", ["index.html", "diff.html"])
def test_documents_stay_text_and_the_page_fits_a_phone(visit, name):
    page = visit(name, viewport={"width": 380, "height": 800})
    assert MARKUP in page.locator("#drops").text_content()
    assert "<img src=x>.txt" in page.locator("#drops").text_content()
    assert (page.locator("#injected, img").count(), page.locator("script").count()) == (0, 1)
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 380]


def test_examples_are_found_by_text_and_by_reason(visit, changed_sample):
    page = visit("index.html")
    shown = page.locator("#examples .example:visible")
    page.keyboard.press("/")
    page.keyboard.insert_text("优惠券 ＳＣＲＩＰＴ")
    assert ["<img src=x>.txt" in text for text in shown.all_inner_texts()] == [True]
    page.keyboard.insert_text(" nowhere")
    assert (shown.count(), page.locator("#examples output").inner_text()[:4]) == (0, "0 of")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="advert").click()
    assert shown.count() == changed_sample.metrics("filter")["reasons"]["advert"]
    page.keyboard.press("Escape")
    while (more := page.get_by_role("button", name="Show more")).is_visible():
        more.click()
    assert shown.count() == changed_sample.metrics("report")["examples"]


def test_every_example_shows_without_the_script(visit, changed_sample):
    page = visit("index.html", java_script_enabled=False)
    assert page.locator("#examples .example:visible").count() == changed_sample.metrics("report")["examples"]
