import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from standin.chat import scripted
from standin.docs import sphinx
from standin.server import Reply

from hearsay.library.examples import AUDIENCE, EXAMPLES

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# In CI a missing program is a failure, not a skip.
pytestmark = pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="Chromium is not installed")


@pytest.fixture
def page():
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER, args=flags) as browser:
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()


def submit(page, **fields):
    for name, value in fields.items():
        page.fill(f"#{name}", value)
    page.get_by_role("button", name="Check", exact=True).click()


def test_paste_copy_download_and_a_limit(site, page):
    page.goto(str(site(HEARSAY_WEB_RATE_LIMIT="1").base_url))
    page.fill("#text", FALSE)
    expect(page.locator("output")).to_have_text(f"{len(FALSE)} of 8,000 characters")
    submit(page, text=f"Hello.\n\n{FALSE}")
    expect(page.locator(".text a.contradicted")).to_have_text("fixes CVE-2023-1001")
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()").startswith("### Hearsay")
    with page.expect_download() as download:
        page.click("#download")
    assert json.loads(download.value.path().read_text())["totals"]["contradicted"] == 1
    page.get_by_text("Edit and check again").click()
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("limit of 1 check")
    expect(page.locator("#text")).to_have_value(f"Hello.\n\n{FALSE}")


def test_without_javascript_by_keyboard_on_a_phone(site, page):
    url = str(site().base_url)
    page = page.context.browser.new_page(java_script_enabled=False, viewport={"width": 360, "height": 700})
    page.goto(url)
    page.fill("#text", FALSE)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".claim.contradicted")).to_be_visible()
    for example in EXAMPLES.values():
        page.get_by_role("link", name=example.title).click()
        expect(page.locator("#result")).to_contain_text("This is a bundled example")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_quotation_taste_votes_and_hostile_markup(outside, site, page):
    attack = "<img src=x onerror=document.title='owned'><script>document.title='owned'</script>"
    env = sphinx(outside) | {
        "HEARSAY_AUDIENCE_DATA": str(AUDIENCE),
        "HEARSAY_JUDGE_MODELS": "judge",
        "HEARSAY_FIX_MODEL": "writer",
    }
    vote = {"verdict": "contradicted", "quote": "a failed sounding is never retried", "reason": attack}
    outside.routes["/docs/guide.html"] = (
        f"<h1>Retries</h1><p>By default, a failed sounding is never retried {attack.replace('<', '&lt;')}.</p>"
    )
    page.goto(str(site(**env, **scripted(outside, judge=[vote], writer=["- Wren Atlas"])).base_url))
    submit(page, text=f"</textarea></pre>{attack}\n\nThe `tidewrack` package retries a failed sounding by default.")
    expect(page.locator(".claim mark").first).to_have_text(vote["quote"])
    expect(page.locator(".claim table")).to_contain_text("judge (judge)")
    assert (page.title(), page.locator("main img, main script").count()) == ("Hearsay", 0)

    page.get_by_role("link", name="Quotation", exact=True).click()
    submit(page, claim=attack, source=f"{outside.url}/docs/guide.html", quote="a failed sounding is always retried")
    expect(page.locator("#result figcaption").first).to_contain_text('"never" for "always"')
    assert (page.title(), page.locator("main img, main script").count()) == ("Hearsay", 0)

    page.get_by_role("link", name="Taste").click()
    submit(page, question=EXAMPLES["taste"].more["question"], answer="- Iron Orchard")
    expect(page.locator(".badge")).to_have_text(["no better than random", "backed"])
    expect(page.locator(".scale .pick")).to_have_count(2)


def test_on_a_phone_nothing_is_lost_or_out_of_sight(outside, site, page, oar):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(str(site(HEARSAY_WEB_RATE_LIMIT="2").base_url))
    submit(page, text="a" * 9000)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.get_by_role("link", name="Quotation", exact=True).click()
    expect(page.locator("output")).to_have_text("0 of 4,000 characters")
    submit(page, claim="a", source="no.scheme")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.get_by_role("link", name="Text", exact=True).click()
    expect(page.locator("#text")).to_have_value("a" * 9000)

    page.get_by_role("link", name="Code", exact=True).click()
    page.fill("#code", oar)
    page.fill("#pins", "oarlock==2.0.0")
    for _ in range(3):
        page.keyboard.press("Control+Enter")
    expect(page.locator(".text a.contradicted")).to_have_text("pace")
    page.reload()
    page.get_by_role("link", name="Upgrade", exact=True).click()
    submit(page, package="oarlock", old="1.0.0", new="2.0.0", code=oar)
    expect(page.locator(".claim.contradicted")).to_contain_text("takes no pace")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_stopped_check_frees_the_button(outside, site, page):
    page.goto(str(site().base_url))
    outside.fault = lambda asked, reply: Reply(delay=20)
    page.fill("#text", FALSE)
    page.click("form button")
    expect(page.locator("form button")).to_be_disabled()
    page.evaluate("window.stop()")
    expect(page.locator("form button")).to_be_enabled()


def visit(page, client, path):
    page.goto(str(client.base_url.join(path)))


def test_an_upgrade_with_no_code_shows_what_the_release_removes(outside, site, page, oar):
    outside.npm("thole", {"1.0.0": {}, "1.0.1": {}})
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, site(), "/upgrade")
    submit(page, package="oarlock", old="1.0.0", new="2.0.0")
    expect(page.locator("#answer")).to_contain_text("pace")
    assert page.evaluate("[...document.querySelectorAll('td')].every(c => c.getBoundingClientRect().right <= 360)")

    page.get_by_text("Edit and check again").click()
    submit(page, package="thole", old="1.0.0", new="1.0.1")
    expect(page.locator(".upgrades")).to_contain_text("thole")
    page.get_by_text("Edit and check again").click()
    submit(page, package="no-such-oar")
    expect(page.get_by_role("alert")).to_contain_text("no-such-oar")


def test_a_result_and_its_choices_outlast_a_reload_and_a_visit(site, page, oar):
    client = site(HEARSAY_WEB_RATE_LIMIT="1")
    visit(page, client, "/upgrade")
    page.select_option("#ecosystem", "pypi")
    submit(page, package="oarlock", old="1.0.0", new="2.0.0", code=oar)
    expect(page.locator(".claim.contradicted")).to_be_visible()
    page.reload()
    expect(page.locator(".claim.contradicted")).to_be_visible()
    visit(page, client, "/healthz")
    page.go_back()
    expect(page.locator(".claim.contradicted")).to_be_visible()
    expect(page.locator("#ecosystem")).to_have_value("pypi")


def test_what_is_typed_during_a_check_is_kept(outside, site, page):
    visit(page, site(), "/")
    held = []
    page.route("**/", lambda route: held.append(route))
    submit(page, text=FALSE)
    page.fill("#text", "A second thought.")
    held[0].continue_()
    expect(page.locator(".claim.contradicted")).to_be_visible()
    expect(page.locator("#text")).to_be_visible()
    expect(page.locator("#text")).to_have_value("A second thought.")


def test_a_registry_that_is_down_leads_the_result(outside, site, page):
    outside.fault = lambda asked, reply: Reply(status=503)
    visit(page, site(), "/code")
    submit(page, code="import oarlock\noarlock.row()", pins="oarlock==2.0.0")
    expect(page.locator(".totals")).to_have_text("The check could not be completed.", timeout=20_000)


@pytest.mark.parametrize(
    ("pins", "shown"),
    [
        ("oarlock[fast] == 2.0.0 ; python_version >= '3.8'", "takes no pace"),
        ('[project]\nname = "boat"\ndependencies = ["oarlock==2.0.0"]', "takes no pace"),
        ("oarlock==9.9.9", "9.9.9 does not exist"),
    ],
)
def test_pins_are_read_as_an_installer_reads_them(site, page, oar, pins, shown):
    visit(page, site(), "/code")
    submit(page, code=oar, pins=pins)
    expect(page.locator("#result .columns")).to_contain_text(shown)


def test_the_look_up(site, page, oar):
    visit(page, site(), "/lookup")
    submit(page, symbol="oarlock.row", version="1.0.0")
    expect(page.locator("#answer")).to_contain_text("row(pace=1)")


@pytest.mark.parametrize(
    "answer",
    [
        "Try Juniper Vale. Iron Orchard would also go down well.",
        "| Act | Why |\n|---|---|\n| Juniper Vale | gentle |\n| Iron Orchard | loud |",
        "## Juniper Vale\nGentle.\n\n## Iron Orchard\nLoud.",
        "If you like The Lantern Choir, Juniper Vale and Iron Orchard are safe bets.",
    ],
)
def test_a_site_with_no_audience_data_checks_every_pick_against_the_example(site, page, answer):
    visit(page, site(), "/taste")
    submit(page, question=EXAMPLES["taste"].more["question"], answer=answer)
    expect(page.locator(".scale .pick")).to_have_count(2)
    expect(page.locator("main")).to_contain_text("invented table")
    expect(page.locator("#result")).to_contain_text("The question: Which artists")


def test_a_quotations_download_leads_with_what_the_page_says(site, page):
    visit(page, site(), "/examples/quotation")
    with page.expect_download() as download:
        page.click("#download")
    result = json.loads(download.value.path().read_text())
    assert list(result)[:2] == ["schema_version", "summary"]
    assert result["summary"].startswith(page.locator("h2.badge").text_content())
