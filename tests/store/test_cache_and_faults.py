import asyncio
import os
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from standin.server import Reply

import hearsay
from hearsay.net.concurrency import each_of
from hearsay.net.request import Request, Service
from hearsay.store.facts import SqliteStore

TEXT = """
Bumps tidewrack from 1.3.0 to 2.0.0, which fixes CVE-2023-1001. tidewrack 2.1.0 has no known vulnerabilities.

buoy is MIT licensed. driftlace 2.0.0 is GPL licensed. tidewrack 2.0.0 depends directly on kelp.

Run `pip install tidewrack==2.1.7 no-such-kelp` and `npm i driftlace@^1.2.0`. The flotsam npm package is deprecated.
"""
FAULTS = {
    "503": lambda reply: Reply(status=503),
    "429": lambda reply: Reply(status=429, headers={"Retry-After": "3600"}),
    "sign-in page": lambda reply: Reply("<html><a href='/login'>Sign in</a></html>"),
    "cut short": lambda reply: Reply(reply.body, reply.status, cut_short=True),
    "other object": lambda reply: Reply({"data": [1]}),
    "list": lambda reply: Reply([]),
    "slow": lambda reply: Reply(delay=5),
}


def verdicts(report):
    return {claim.statement: claim.verdict for claim in report.claims}


def age(days):
    with sqlite3.connect("cache/facts.sqlite3") as db:
        db.execute("UPDATE facts SET stored = stored - ?", (days * 86400,))


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("source", ["/pypi", "/npm", "/osv", "/depsdev"])
def test_no_verdict_flips_and_no_failure_is_stored(outside, check, source, fault):
    truth = verdicts(check(TEXT, HEARSAY_CACHE_DIR="off"))
    outside.fault = lambda asked, reply: FAULTS[fault](reply) if asked.path.startswith(source) else None
    under_fault = verdicts(check(TEXT, timeout=1.5))
    assert all(verdict in (truth.get(statement), "unverifiable") for statement, verdict in under_fault.items())
    assert set(under_fault.values()) != {"unverifiable"}
    outside.fault = None
    assert verdicts(check(TEXT)) == truth


def test_each_question_is_asked_once_and_a_rerun_asks_none(outside, check):
    first = check(TEXT)
    questions = [(asked.path, asked.body) for asked in outside.asked]
    assert len(questions) == len(set(questions))
    outside.asked.clear()
    assert (check(TEXT).claims, outside.asked) == (first.claims, [])
    check(TEXT, refresh=True)
    assert len(outside.asked) == len(questions)


def test_an_old_list_is_asked_again_before_it_contradicts(outside, one):
    assert one("pip install buoy==7.0.0").verdict == "contradicted"
    outside.pypi("buoy", {"7.0.0": {}})
    age(days=0.1)
    assert one("pip install buoy==7.0.0", offline=True).verdict == "unverifiable"
    assert one("pip install buoy==7.0.0").verdict == "supported"


def test_offline_uses_old_facts_that_still_prove_something(outside, one):
    one("pip install buoy==1.2.0")
    age(days=90)
    outside.asked.clear()
    assert (one("pip install buoy==1.2.0", offline=True).verdict, outside.asked) == ("supported", [])


def test_a_passing_failure_is_retried(outside, one):
    outside.fault = lambda asked, reply: (
        Reply(status=429, headers={"Retry-After": "0"}) if len(outside.asked) < 3 else None
    )
    assert one("pip install buoy").verdict == "supported"


def test_one_slow_answer_does_not_put_its_host_to_rest(outside):
    outside.routes |= {"/slow": Reply(delay=5), "/quick": Reply(delay=0.1)}

    async def ask():
        async with hearsay.Context.create() as context:

            def fetch(path):
                request = Request(outside.url + path, patience=1)
                return context.lookup().fetch(Service("s"), request, lambda answer: answer.status)

            return [*await each_of([fetch("/slow"), fetch("/quick")]), await fetch("/quick")]

    slow, *quick = asyncio.run(ask())
    assert ("in time" in str(slow), quick) == (True, [200, 200])


def test_a_damaged_cache_is_started_again(check):
    truth = verdicts(check(TEXT))
    Path("cache/facts.sqlite3").write_bytes(os.urandom(9000))
    report = check(TEXT)
    assert (verdicts(report), report.notes) == (truth, ("The cache was damaged and has been started again.",))


def test_a_row_under_the_wrong_question_is_not_believed(check):
    truth = verdicts(check(TEXT))
    with sqlite3.connect("cache/facts.sqlite3") as db:
        db.execute("UPDATE facts SET value = (SELECT value FROM facts WHERE question LIKE '%package %' LIMIT 1)")
    assert verdicts(check(TEXT)) == truth


def test_a_cache_that_cannot_be_written_costs_only_a_note(check):
    Path("file").touch()
    report = check("pip install buoy", HEARSAY_CACHE_DIR="file/cache")
    assert report.totals.supported == 1
    assert "could not be used" in report.notes[0]


def test_a_full_disk_costs_only_a_note(outside):
    limited = f"ulimit -f 1; exec {sys.executable} -m hearsay claim 'pip install buoy'"
    shown = subprocess.run(["sh", "-c", limited], capture_output=True, text=True, check=True).stdout
    assert "1 supported" in shown and "could not be used" in shown


def test_the_cache_prunes_its_oldest_facts():
    store = SqliteStore(Path("cache"), max_bytes=1_000_000)
    for number in range(400):
        store.put("s", str(number), os.urandom(10_000))
    assert store.get("s", "0") is None and store.get("s", "399")
    store.close()
    assert store.path.stat().st_size < 1_300_000


def test_eight_processes_share_a_cache_while_writers_are_killed(cli, check):
    truth = check(TEXT, HEARSAY_CACHE_DIR="off").totals
    scribble = (
        "import os, itertools, pathlib, hearsay.net.store as s; store = s.SqliteStore(pathlib.Path('cache'), 10**7)\n"
        "for n in itertools.count(): store.put('x', str(n % 50), os.urandom(20000)); n or print(flush=True)"
    )
    Path("pr.md").write_text(TEXT)
    command = [sys.executable, "-m", "hearsay", "check", "pr.md", "--refresh"]
    readers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", scribble], stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(0.05)
            writer.kill()
    for reader in readers:
        assert (
            f"{truth.contradicted} contradicted, {truth.unverifiable} unverifiable, {truth.supported} "
            in reader.communicate()[0]
        )
    assert check(TEXT).totals == truth


def test_the_plain_api_works_inside_an_event_loop(outside):
    async def notebook():
        return hearsay.check("pip install buoy").claims, (await hearsay.acheck("pip install buoy")).claims

    plain, awaited = asyncio.run(notebook())
    assert plain == awaited and plain[0].verdict == "supported"
