"""The files in v1/ and v2/ were written by the first two releases, about invented packages. They must keep opening."""

import gzip
import json
import shutil
import sqlite3
from pathlib import Path

import msgspec
import pytest

import hearsay
from hearsay.library.examples import AUDIENCE
from hearsay.store.counters import SqliteCounters

V1 = Path(__file__).parent / "v1"
V2 = Path(__file__).parent / "v2"
TEXT = (V1 / "text.md").read_text()
REPORT = json.loads((V1 / "report.json").read_text())
# Facts are kept by their source's address. Nothing is sent there: these runs are offline.
ADDRESSES = {f"HEARSAY_{name.upper()}_URL": f"http://127.0.0.1:9/{name}" for name in ("pypi", "npm", "osv", "depsdev")}


def unpack(name, to=None, folder=V1):
    Path("cache").mkdir(exist_ok=True)
    (to or Path("cache", name)).write_bytes(gzip.decompress((folder / f"{name}.gz").read_bytes()))


def verdicts(report):
    return [(claim["statement"], claim["verdict"], claim["quote"]) for claim in report["claims"]]


# A release that is named only in passing is not listed when it exists.
TODAY = [each for each in verdicts(REPORT) if each[0] != "sextant 1.3.0 exists."]


def test_a_report():
    report = msgspec.convert(REPORT, hearsay.Report)
    assert report.totals.contradicted == 2 and verdicts(report.to_dict()) == verdicts(REPORT)


def test_evidence(cli):
    replayed = cli("check", "--json", "--fail-on-incomplete", "--replay", V1 / "evidence.json", stdin=TEXT)
    assert verdicts(json.loads(replayed.stdout)) == TODAY


def test_newer_evidence_is_refused(cli):
    Path("e.json").write_text(json.dumps({"format": "hearsay-evidence", "version": 99}))
    assert "upgrade Hearsay" in cli("claim", "a", "--replay", "e.json", status=64).stderr


def test_facts(check):
    unpack("facts.sqlite3")
    assert verdicts(check(TEXT, offline=True, **ADDRESSES).to_dict()) == TODAY


def test_a_newer_cache_is_left_alone(check):
    unpack("facts.sqlite3")
    sqlite3.connect("cache/facts.sqlite3").execute("PRAGMA user_version = 99").connection.close()
    before = Path("cache/facts.sqlite3").read_bytes()
    assert check("pip install buoy").totals.supported == 1
    assert Path("cache/facts.sqlite3").read_bytes() == before


def test_offline_advisories(one):
    unpack("advisories.sqlite3")
    assert one("tidewater 2.0.0 fixes CVE-2023-1001.", offline=True).verdict == "contradicted"


def test_counters():
    unpack("counters.sqlite3")
    assert SqliteCounters(Path("cache")).add("a", 1)[0] == 5


def test_an_audience_index(cli):
    def scores(cache):
        arguments = ["Fans of The Lantern Choir like Juniper Vale.", "--json", "--audience-data", AUDIENCE]
        return json.loads(cli("claim", *arguments, env={"HEARSAY_CACHE_DIR": cache}).stdout)["claims"][0]["audience"]

    fresh = scores("fresh")
    (index,) = shutil.copytree("fresh/audiences", Path("old/audiences")).glob("*.duckdb")
    # The first release's index has no scales. It is built again from its table, and then dropped.
    unpack("audience.duckdb", old := index.rename(index.with_stem(f"{index.stem}-first")))
    assert scores("old") == fresh and fresh["outcome"] == "backed"
    assert index.exists() and not old.exists()


def test_project_settings(one):
    Path("hearsay.toml").write_text('version = 1\nignore = ["a"]\nprivate = ["buoy"]\necosystem = "pypi"')
    assert one("pip install buoy", repo=".").cause == "private"
    Path("hearsay.toml").write_text("version = 99")
    with pytest.raises(hearsay.HearsayError, match="upgrade Hearsay"):
        one("pip install buoy", repo=".")


SECOND_REPORT = json.loads((V2 / "report.json").read_text())
FILES = ["app.py", "app.mjs", "notes.md"]


@pytest.fixture
def second_project(write):
    """With the settings that the second release read."""
    write(json.loads((V2 / "project.json").read_text()))


def test_a_report_of_the_second_release():
    assert verdicts(msgspec.convert(SECOND_REPORT, hearsay.Report).to_dict()) == verdicts(SECOND_REPORT)


def test_evidence_on_code(cli, second_project):
    replayed = json.loads(
        cli("check", *FILES, "--json", "--fail-on-incomplete", "--replay", V2 / "evidence.json").stdout
    )
    assert verdicts(replayed) == verdicts(SECOND_REPORT)
    assert [claim["correction"] for claim in replayed["claims"]] == [c["correction"] for c in SECOND_REPORT["claims"]]


def test_evidence_on_an_upgrade(cli, second_project):
    arguments = ["upgrade", "sextano==1.3.0", "--json", "--fail-on-incomplete", "--replay", V2 / "upgrade.json"]
    (row,) = json.loads(cli(*arguments).stdout)["upgrades"]
    assert (row["old"], row["new"], row["is_checked"], row["uses_held"]) == ("1.2.0", "1.3.0", True, 6)


def test_facts_on_code(cli, second_project):
    unpack("facts.sqlite3", folder=V2)
    offline = json.loads(cli("check", *FILES, "--json", "--offline", env=ADDRESSES).stdout)
    assert verdicts(offline) == verdicts(SECOND_REPORT)


def test_a_baseline(cli, second_project):
    arguments = ["check", *FILES, "--replay", V2 / "evidence.json", "--fail-on-contradicted"]
    cli(*arguments, status=2)
    assert "3 in the baseline" in cli(*arguments, "--baseline", shutil.copy(V2 / "baseline.json", ".")).stdout


def test_an_audience_index_of_the_second_release(cli):
    arguments = ["claim", "Fans of The Lantern Choir like Juniper Vale.", "--json", "--audience-data", AUDIENCE]
    fresh = json.loads(cli(*arguments).stdout)["claims"]
    (index,) = Path("cache/audiences").glob("*.duckdb")
    unpack("audience.duckdb", index, V2)
    stored = index.read_bytes()
    assert json.loads(cli(*arguments).stdout)["claims"] == fresh and index.read_bytes() == stored
