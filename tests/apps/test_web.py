import http.client
import json
import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from standin.chat import scripted
from standin.docs import sphinx
from standin.server import Reply

from hearsay.library.examples import AUDIENCE, EXAMPLES

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# In CI a missing program is a failure, not a skip.
MAY_SKIP = not os.environ.get("CI")
needs_browser = pytest.mark.skipif(MAY_SKIP and not BROWSER, reason="Chromium is not installed")
needs_redis = pytest.mark.skipif(MAY_SKIP and not shutil.which("redis-server"), reason="redis-server is not installed")


@pytest.fixture
def redis():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], stdout=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stdout if "Ready to accept" in line)
        process.url = f"redis://127.0.0.1:{port}"
        yield process
        process.kill()


@pytest.fixture
def page():
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER, args=flags) as browser:
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()


def post(client, text=FALSE, **headers):
    return client.post("/api/check", json={"text": text}, headers=headers)


def submit(page, **fields):
    for name, value in fields.items():
        page.fill(f"#{name}", value)
    page.get_by_role("button", name="Check", exact=True).click()


def test_the_api_gives_the_command_lines_report(site, cli):
    client = site()
    answer = post(client)
    assert answer.json()["claims"] == json.loads(cli("check", "--json", stdin=FALSE).stdout)["claims"]
    assert (
        answer.headers["x-hearsay-run"] == "live" and "default-src 'none'" in answer.headers["content-security-policy"]
    )
    assert "Report" in client.get("/openapi.json").json()["components"]["schemas"]
    assert client.get("/healthz").json() == {
        "status": "ok",
        "models_configured": False,
        "tavily_configured": False,
        "tavily_calls_today": 0,
    }


def test_examples_replay_with_no_request_and_no_limit(outside, site):
    client = site(HEARSAY_WEB_RATE_LIMIT="0")
    for each in client.get("/api/examples").json():
        answer = client.post("/api/check", json={"example": each["id"]})
        assert (answer.headers["x-hearsay-run"], len(answer.headers.get_list("x-hearsay-notice")) > 1) == (
            "example",
            True,
        )
        assert client.get(f"/api/examples/{each['id']}").json()["result"] == answer.json()
        assert "has no answer" not in answer.text
    assert outside.asked == []


def test_errors(site):
    client = site(HEARSAY_WEB_MAX_CHARS="100")
    answers = [
        client.post("/api/check", content=b"{"),
        client.post("/api/check", json={"text": 5}),
        client.get("/check", params={"claim": "a", "source": "file:///etc/passwd"}),
        client.post("/api/check", content=iter([b"{}"])),
        post(client, "a" * 101),
    ]
    assert [(a.status_code, list(a.json())) for a in answers] == [
        (status, ["error", "message"]) for status in (400, 400, 400, 411, 413)
    ]
    unread = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
    unread.request("POST", "/api/check", headers={"Content-Length": "99999999"})
    assert unread.getresponse().status == 413


def test_no_request_reaches_a_private_address_or_gets_the_operators_token(outside, site):
    outside.routes["/github/repos/o/r/pulls/1"] = {"title": "Hello"}
    client = site(GITHUB_TOKEN="s3cret")
    assert (
        client.get("/check", params={"claim": "a", "source": f"{outside.url}/secret"}).json()["rails"][0]["outcome"]
        == "refused"
    )
    post(client, "https://github.com/o/r/pull/1")
    assert [(asked.path, "authorization" in asked.headers) for asked in outside.asked] == [
        ("/github/repos/o/r/pulls/1", False)
    ]


def test_limits_survive_a_restart_cover_mcp_and_cannot_be_forged(site):
    env = {"HEARSAY_WEB_RATE_LIMIT": "2", "HEARSAY_WEB_TRUST_FORWARDED": "1"}
    client = site(**env)
    assert [post(client, **{"X-Forwarded-For": f"9.9.9.{n}, 203.0.113.5"}).status_code for n in range(3)] == [
        200,
        200,
        429,
    ]
    client = site(**env)
    refused = post(client, **{"X-Forwarded-For": "203.0.113.5"})
    assert (refused.status_code, int(refused.headers["retry-after"]) > 0) == (429, True)
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "hearsay_check", "arguments": {"text": FALSE}},
    }
    for address, is_error in (("203.0.113.5", True), ("203.0.113.6", False)):
        headers = {"X-Forwarded-For": address, "Accept": "application/json, text/event-stream"}
        assert client.post("/mcp", json=call, headers=headers).json()["result"]["isError"] == is_error
    assert b"203.0.113" not in b"".join(file.read_bytes() for file in Path("cache").iterdir())


def test_a_busy_site_says_so_and_a_slow_source_meets_the_deadline(outside, site):
    outside.fault = lambda asked, reply: Reply(delay=20)
    client = site(HEARSAY_WEB_MAX_CONCURRENT="1", HEARSAY_WEB_DEADLINE="3")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(post, client)
        while not outside.asked:
            time.sleep(0.02)
        assert (post(client).status_code, client.get("/healthz").status_code) == (503, 200)
        assert slow.result().json()["claims"][0]["cause"] == "lookup_failed"


def test_cite_uses_a_hosted_instance(outside, site, cli):
    client = site(**sphinx(outside))
    quoted = ("--quote", "a failed sounding is never retried", "--stance", "supports", "--min-paths", "1")
    assert (
        "Quote found" in cli("cite", "c", f"{outside.url}/docs/guide.html", *quoted, "--server", client.base_url).stdout
    )


@needs_redis
def test_two_instances_admit_exactly_the_limit_between_them(site, redis):
    clients = [
        site(HEARSAY_REDIS_URL=redis.url, HEARSAY_WEB_MAX_CONCURRENT="50", HEARSAY_CACHE_DIR="off") for _ in range(2)
    ]
    with ThreadPoolExecutor(10) as pool:
        statuses = [answer.status_code for answer in pool.map(post, clients * 10)]
    assert (statuses.count(200), statuses.count(429)) == (6, 14)


@needs_redis
def test_with_redis_down_paid_calls_stop_and_the_page_says_why(outside, site, redis):
    client = site(HEARSAY_REDIS_URL=redis.url, HEARSAY_EXTRACT_MODEL="m", **scripted(outside, m=[{"claims": []}]))
    post(client, "Hello there.")
    redis.kill()
    shown = client.post("/", data={"text": FALSE}).text
    assert "Redis cannot be reached" in shown and "The fix is in 2.0.2." in shown
    assert len(outside.paths("/llm")) == 1


def test_the_daily_tavily_cap(outside, site):
    outside.routes["/tavily/search"] = {"results": []}
    client = site(TAVILY_API_KEY="k", HEARSAY_WEB_TAVILY_DAILY_CAP="1", **sphinx(outside))
    answers = [post(client, f"Run `pip install tidewrack`. `tidewrack.drain` waits {n} hours.") for n in range(2)]
    assert "Tavily" in answers[1].headers["x-hearsay-notice"]
    assert (len(outside.paths("/tavily")), client.get("/healthz").json()["tavily_calls_today"]) == (1, 1)


@needs_browser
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


@needs_browser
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


@needs_browser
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


@pytest.fixture
def oar(outside):
    files = {"1.0.0": "def row(pace=1): ...", "2.0.0": "def row(speed=1): ..."}
    outside.pypi("oarlock", {version: {"files": {"oarlock.py": code}} for version, code in files.items()})
    return "import oarlock\noarlock.row(pace=2)\n"


def test_code_and_upgrades_over_the_api(site, oar):
    client, move = site(), {"package": "oarlock", "old": "1.0.0", "new": "2.0.0", "example": None}
    assert client.post("/api/code", json={"code": oar, "pins": "oarlock==1.0.0"}).json()["coverage"]["uses_held"] > 1
    assert client.post("/api/code", json={"code": oar, "pins": "oarlock==2.0.0"}).json()["totals"]["contradicted"] == 1
    assert client.post("/api/upgrade", json=move | {"code": oar}).json()["upgrades"][0]["breaks"] == 1
    assert client.post("/api/upgrade", json=move).json()["upgrades"][0]["breaks"] == 0


def test_downloads_are_limited(outside, site, oar):
    report = site(HEARSAY_WEB_MAX_DOWNLOADS="0").post("/api/code", json={"code": oar, "pins": "oarlock==2.0.0"}).json()
    assert "downloads at most 0" in report["coverage"]["gaps"][0] and outside.paths("/pypi/files") == []


def test_what_is_refused_costs_nothing_and_names_no_setting(site):
    client = site(HEARSAY_WEB_RATE_LIMIT="1")
    assert client.get("/check", params={"claim": "a", "source": "no.scheme"}).status_code == 400
    assert client.post("/api/code", json={"code": "a", "pins": "--index-url x"}).status_code == 400
    assert "This site has no audience data" in client.post("/api/taste", json=EXAMPLES["taste"].given).text
    assert post(client).status_code == 200
    assert not any("HEARSAY_" in client.get(f"/examples/{name}").text for name in EXAMPLES)
    assert "<main>" in client.get("/nowhere", headers={"Accept": "text/html"}).text


def test_a_long_paste_comes_back(site):
    assert "潮" * 11_000 in site().post("/", data={"text": "潮" * 11_000}).text


@needs_redis
def test_a_pull_requests_url_through_redis(outside, site, redis):
    outside.routes["/github/repos/o/r/pulls/7"] = {"title": "Bump", "body": FALSE}
    for _ in range(2):
        client = site(HEARSAY_REDIS_URL=redis.url, GITHUB_TOKEN="s3cret")
        assert post(client, "https://github.com/o/r/pull/7").json()["totals"]["contradicted"] == 1
    assert len(outside.paths("/osv/v1/vulns/GHSA")) == 1
    assert not any("authorization" in asked.headers for asked in outside.asked)


@needs_browser
def test_on_a_phone_nothing_is_lost_or_out_of_sight(outside, site, page, oar):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(str(site(HEARSAY_WEB_RATE_LIMIT="2").base_url))
    submit(page, text="a" * 9000)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.get_by_role("link", name="Quotation", exact=True).click()
    expect(page.locator("output")).to_have_text("0 of 8,000 characters")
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


@needs_browser
def test_a_stopped_check_frees_the_button(outside, site, page):
    page.goto(str(site().base_url))
    outside.fault = lambda asked, reply: Reply(delay=20)
    page.fill("#text", FALSE)
    page.click("form button")
    expect(page.locator("form button")).to_be_disabled()
    page.evaluate("window.stop()")
    expect(page.locator("form button")).to_be_enabled()
