"""Files as format version 1 has them. They must keep opening; a new version gets samples of its own."""

import json
import sqlite3
import time
import zlib
from pathlib import Path

import pytest

from hearsay.model.errors import HearsayError
from hearsay.net.counters import SqliteCounters

PACKAGE = (
    '{"name":"kelp","url":"{{pypi}}/pypi/kelp/json","releases":[["1.0.0","2020-01-15",null,null]],"latest":"1.0.0"}'
)
ADVISORY = '{"id":"PYSEC-2020-1","affected":[{"ecosystem":"pypi","package":"kelp",'
ADVISORY += '"ranges":[[["introduced","0"],["fixed","2.0.0"]]]}]}'
EVIDENCE = {
    "format": "hearsay-evidence",
    "version": 1,
    "recorded": "2026-12-25",
    "facts": {"pypi": {"package kelp": json.loads(PACKAGE)}},
}


def database(name, script, *rows):
    Path("cache").mkdir(exist_ok=True)
    db = sqlite3.connect(f"cache/{name}")
    db.executescript(f"{script}; PRAGMA user_version = 1")
    for table, *values in rows:
        db.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values)
    db.commit()
    db.close()


def test_evidence(cli):
    Path("e.json").write_text(json.dumps(EVIDENCE))
    assert "1 supported" in cli("claim", "pip install kelp==1.0.0", "--replay", "e.json").stdout
    Path("e.json").write_text(json.dumps(EVIDENCE | {"version": 99}))
    assert "upgrade Hearsay" in cli("claim", "a", "--replay", "e.json", status=64).stderr


def test_facts(outside, one):
    question = f"{outside.url}/pypi package kelp"
    row = ("facts", "pypi", question, time.time(), zlib.compress(f"pypi {question}\n{PACKAGE}".encode()))
    database(
        "facts.sqlite3", "CREATE TABLE facts (source, question, stored, value, PRIMARY KEY (source, question))", row
    )
    assert one("pip install kelp==1.0.0", offline=True).verdict == "supported"


def test_a_newer_cache_is_left_alone(check):
    database("facts.sqlite3", "CREATE TABLE future (a)")
    sqlite3.connect("cache/facts.sqlite3").execute("PRAGMA user_version = 99").connection.close()
    before = Path("cache/facts.sqlite3").read_bytes()
    assert check("pip install buoy").totals.supported == 1
    assert Path("cache/facts.sqlite3").read_bytes() == before


def test_offline_advisories(one):
    tables = (
        "CREATE TABLE records (id, modified, record); CREATE TABLE names (id, name); "
        "CREATE TABLE synced (ecosystem, day)"
    )
    database(
        "advisories.sqlite3",
        tables,
        ("records", "PYSEC-2020-1", "2020-01-01", ADVISORY),
        ("names", "PYSEC-2020-1", "CVE-2020-1001"),
    )
    assert one("kelp 1.0.0 fixes CVE-2020-1001.", offline=True).verdict == "contradicted"


def test_counters():
    database(
        "counters.sqlite3",
        "CREATE TABLE counters (key TEXT PRIMARY KEY, value, expires)",
        ("counters", "a", 4, time.time() + 60),
    )
    assert SqliteCounters(Path("cache")).add("a", 1)[0] == 5


def test_project_settings(one):
    Path("hearsay.toml").write_text('version = 1\nignore = ["a"]\nprivate = ["buoy"]\necosystem = "pypi"')
    assert one("pip install buoy", repo=".").cause == "private"
    Path("hearsay.toml").write_text("version = 99")
    with pytest.raises(HearsayError, match="upgrade Hearsay"):
        one("pip install buoy", repo=".")
