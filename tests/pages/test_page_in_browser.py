import pytest
from browsers import chromium
from playwright.sync_api import expect
from sample_report import hostile, sample

from percproof.output.reports import write_reports
from percproof.results import Report


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_reports(Report((sample(), hostile())), folder)
    return folder


@pytest.fixture
def page(browser, folder):
    """The sample report. It must raise no error or dialog, and ask for nothing but the reports themselves."""
    page = browser.new_page(offline=True)
    trouble = []
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: ".report.html" in request.url or trouble.append(request.url))
    page.goto((folder / "notes.md.report.html").as_uri())
    yield page
    page.close()
    assert not trouble


def test_a_click_opens_the_explanation_and_its_premise(page):
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.locator(".mark.refuted").click()
    for words in ("the two sides differ", "the square of the sum", "(default)", "Should be", "right side 3"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    page.get_by_role("dialog").get_by_role("button", name="line 3").click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    expect(page.get_by_role("dialog")).to_contain_text("claims nothing")


def test_the_keyboard_opens_and_closes_an_explanation(page):
    page.locator(".mark.refuted").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".mark.refuted")).to_be_focused()


def test_the_filter_keeps_the_chosen_verdicts_under_their_headings(page):
    page.locator(".filter .tested").click()
    expect(page.locator(".mark:visible")).to_have_text(["tested"])
    expect(page.locator(".heading:visible")).to_have_text(["范数"])
    page.locator(".filter .refuted").click()
    expect(page.locator(".mark:visible")).to_have_text(["1 refuted", "tested"])


def test_a_link_to_a_hidden_step_lifts_the_filter(page):
    page.locator(".filter .tested").click()
    page.locator("#errata").get_by_role("link", name="Line 5").click()
    expect(page.locator(".mark.refuted")).to_be_in_viewport()
    expect(page.locator(".mark:visible")).to_have_count(6)


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_the_font_and_the_figure_are_in_the_file(page):
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"]
    assert page.locator("figure img").evaluate("image => image.naturalWidth") > 0


def test_it_is_dark_on_a_dark_screen_but_not_on_paper(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".filter")).to_be_hidden()


def test_markup_in_the_notes_stays_text(page, folder):
    page.goto((folder / "index.report.html").as_uri())
    page.get_by_role("link", name="onerror").click()
    expect(page.locator("#notes")).to_contain_text("<script>alert(2)</script> [click](javascript:alert(3))")
    expect(page.locator("#notes")).to_contain_text(r"\href{javascript:alert(5)}")
    expect(page.locator("#notes math", has_text="onerror=alert(7)")).to_have_count(1)
    expect(page.locator("img, iframe, [href^='javascript'], math [style], math[style]")).to_have_count(0)
    expect(page.locator("script")).to_have_count(1)
    names = page.evaluate("[...document.querySelectorAll('*')].flatMap(element => element.getAttributeNames())")
    assert not [name for name in names if name.startswith("on")]
    expect(page.locator(".mark")).to_have_count(len(hostile().results))


def test_paper_has_the_reasons_and_says_that_a_filter_is_on(page):
    expect(page.locator(".reason:visible")).to_have_count(0)
    page.emulate_media(media="print")
    expect(page.locator(".reason:visible")).to_contain_text(["the two sides differ", "it repeats the slip"])
    expect(page.locator(".filter-note")).to_be_hidden()
    page.emulate_media(media="screen")
    page.locator(".filter .qualified").click()
    page.emulate_media(media="print")
    expect(page.locator(".filter-note:visible b")).to_have_text("qualified")
    expect(page.locator(".reason:visible")).to_have_count(1)
