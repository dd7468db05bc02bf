"""Layout and history, where Chromium and Firefox may differ."""

import pytest
from browsers import ChromiumTab, FirefoxTab, chromium, firefox
from sample_report import sample, step

from percproof.documents.reading import read_text
from percproof.output.reports import write_reports
from percproof.results import Assumption, CheckedFile, Report

TALL = r"\dfrac{\dfrac{1}{a}}{\dfrac{1}{b}} = \dfrac{b}{a}"
WIDE = r"\frac{" + " + ".join("abcdefghijklmnopqrstuvwxyz") + "}{2} = c"
FILLER = "Some words, which fill more than a line of the page, however wide the window may be.\n\n" * 30
NOTES = rf"""Let $a > 0$, and see \eqref{{last}}.

$\overline{{z+w}}$, $\underline{{x+y}}$, $\widehat{{ABC}}$

{FILLER}$${TALL}$$

$${WIDE} \label{{last}}$$

{FILLER}"""
PHONE = 500  # Firefox has no narrower window
OPEN = "$(':popover-open')"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    document = read_text(NOTES, "long.md")
    given = step(document, "a > 0", "given")
    tall = step(document, TALL, "proved", rests_on=(given.id,), assumptions=(Assumption("$a > 0$", "line 1"),))
    wide = step(document, WIDE, "unread", suspect=True)
    folder = tmp_path_factory.mktemp("reports")
    write_reports(Report((CheckedFile(document, (given, tall, wide)), sample("a/x.md"), sample("b/x.md"))), folder)
    return folder


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def window(request, tmp_path_factory):
    if request.param == "chromium":
        with chromium() as browser:
            yield ChromiumTab(browser.new_page(offline=True))
    else:
        with firefox(tmp_path_factory.mktemp("firefox")) as client:
            yield FirefoxTab(client)


@pytest.fixture
def tab(window, folder):
    window.go("about:blank")
    window.resize(1024)
    window.go((folder / "long.md.report.html").as_uri())
    assert window.until("document.fonts.status == 'loaded' && innerWidth == 1024")
    return window


def in_view(selector):
    return f"box('{selector}').top >= 0 && box('{selector}').bottom <= innerHeight"


def test_a_wide_mark_is_painted_across_its_argument(tab):
    assert tab.until(
        """seen('.wide').length == 3 && seen('.wide').every((mark) => {
          const [whole, base] = [mark, mark.firstChild].map((one) => one.getBoundingClientRect());
          return getComputedStyle(mark).backgroundImage != 'none' && Math.abs(whole.width - base.width) < 2
            && whole.height > base.height + 3;
        })"""
    )


def test_a_finding_has_an_address_and_back_closes_it(tab):
    tab.click(".mark.proved")
    tab.click(".mark.suspect")
    address = tab.until(f"location.hash == '#why-' + $('.mark.suspect').id && {OPEN} && location.href")
    tab.evaluate("history.back()")
    assert tab.until(f"!{OPEN} && !location.hash")
    tab.go("about:blank")
    tab.go(address)
    assert tab.until(f"{OPEN}.innerText.includes('probably wrong') && {in_view('.mark.suspect')}")
    tab.press("Escape")
    assert tab.until(f"!{OPEN} && !location.hash && document.activeElement == $('.mark.suspect')")


def test_an_assumption_leads_to_its_line_and_a_reference_to_its_equation(tab):
    tab.click(".filter .proved")
    tab.click(".mark.proved")
    tab.click(":popover-open small a")
    assert tab.until(f"!{OPEN} && $(':target').contains($('.mark.given')) && {in_view('.mark.given')}")
    tab.click("#line-1 a")
    assert tab.until(f"$(':target .number').innerText == $('#line-1 a').innerText && {in_view('.number')}")
    tab.evaluate("history.go(-2)")
    assert tab.until(f"{OPEN}.innerText.includes('Assuming')")


def test_the_explanation_lies_beside_the_verdicts_and_keeps_the_place(tab):
    tab.click(".mark.proved")
    assert tab.until(f"box('main').right <= box(':popover-open').left && {in_view('.mark.proved')}")


def test_on_a_phone_the_keyboard_stays_out_from_under_the_explanation(tab):
    tab.resize(PHONE)
    tab.click(".mark.proved")
    for _ in range(5):
        tab.press("Tab")
        assert tab.evaluate("!document.activeElement.closest('main')")
    tab.click(":popover-open .close")
    assert tab.until(f"!{OPEN} && !$('main').inert")


def test_a_formula_that_is_cut_says_so(tab):
    tab.resize(PHONE)
    assert tab.until("getComputedStyle($('#notes [data-cut]'), '::after').content.includes('scroll')")
    assert tab.until("seen('#notes [data-cut]').length == 1 && document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [PHONE, 1024])
def test_the_graph_shows_a_tall_formula_whole_and_its_arrow_meets_the_node(tab, width):
    tab.resize(width)
    row = ".diagram li:last-child"
    assert tab.until(
        f"""box('{row} mfrac').height > 50 && box('{row} mfrac').top >= box('{row} .statement').top
        && box('{row} mfrac').bottom <= box('{row} .statement').bottom
        && Math.abs(box('.edge').bottom - box('{row} svg').top - 9) < 4"""
    )


def test_the_index_has_totals_a_key_and_errors_first_and_a_page_leads_back(tab, folder):
    tab.go((folder / "a" / "x.md.report.html").as_uri())
    tab.click(".kicker a")
    assert tab.until("$('.masthead').innerText.includes(' claims in 3 files: 2 refuted, 1 suspect')")
    assert tab.until("seen('.index a').map((link) => link.innerText).join()") == "a/x.md,b/x.md,long.md"
    assert tab.until("$('#key').innerText.includes('probably wrong')")
