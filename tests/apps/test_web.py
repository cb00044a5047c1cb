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
from standin.chat import scripted
from standin.docs import sphinx
from standin.server import Reply

from hearsay.library.examples import EXAMPLES

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."
# In CI a missing program is a failure, not a skip.
MAY_SKIP = not os.environ.get("CI")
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


def post(client, text=FALSE, **headers):
    return client.post("/api/check", json={"text": text}, headers=headers)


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


def test_a_source_may_leave_out_its_scheme(site):
    rails = site().get("/check", params={"claim": "a", "source": "wiki.internal/guide"}).json()["rails"]
    assert rails[0]["url"] == "https://wiki.internal/guide"
