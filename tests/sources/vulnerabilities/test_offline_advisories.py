import json
import sqlite3
from pathlib import Path

import pytest
from standin.registries import zipped
from standin.server import Reply

NONE_KNOWN = "tidewrack 2.1.0 has no known vulnerabilities."
YAML = """
id: PYSEC-2024-9
modified: 2024-05-06T00:00:00Z
aliases: [CVE-2024-3003]
affected:
- package: {name: tidewrack, ecosystem: PyPI}
  ranges: [{type: ECOSYSTEM, events: [{introduced: 0}, {fixed: 1.10}]}]
"""


@pytest.fixture(autouse=True)
def osv_is_down(outside):
    records = {
        f"{key}.json": json.dumps(record | {"modified": "2024-01-02T00:00:00Z"})
        for key, record in outside.records.items()
    }
    outside.routes["/osv_exports/PyPI/all.zip"] = zipped(records)
    outside.fault = lambda asked, reply: Reply(status=403) if asked.path.startswith("/osv/") else None


def test_a_fresh_export_stands_in_for_osv(cli, check, one):
    cli("osv", "sync", "pypi")
    report = check("tidewrack 2.0.0 fixes CVE-2023-1001.", offline=True)
    assert report.totals.contradicted == 1 and "newest record from 2024-01-02" in " ".join(report.notes)
    assert one(NONE_KNOWN).verdict == "supported"
    with sqlite3.connect("cache/advisories.sqlite3") as db:
        db.execute("UPDATE synced SET day = '2024-01-03'")
    assert one(NONE_KNOWN).verdict == "unverifiable"


def test_an_import_is_never_taken_to_be_complete(cli, one):
    Path("records").mkdir()
    Path("records/a.yaml").write_text(YAML, encoding="utf-16")
    Path("records/notes.json").write_text("{}")
    assert "notes.json" in cli("osv", "import", "records").stderr
    assert one("tidewrack 1.9.0 fixes CVE-2024-3003.").correction.endswith("The fix is in 1.10.")
    assert one("tidewrack 1.9.0 has no known vulnerabilities.").verdict == "contradicted"
    assert one(NONE_KNOWN).verdict == "unverifiable"


def test_a_broken_import_leaves_the_old_index_whole(cli, one):
    cli("osv", "sync", "pypi")
    damaged = bytearray(zipped({"a.yaml": YAML, "b.yaml": YAML * 50}))
    damaged[damaged.index(b"b.yaml") + 30] ^= 0xFF
    Path("part.zip").write_bytes(damaged)
    assert "cannot read part.zip" in cli("osv", "import", "part.zip", status=64).stderr
    assert one("tidewrack 1.9.0 fixes CVE-2024-3003.").verdict == "unverifiable"
    assert one("tidewrack 2.0.0 fixes CVE-2023-1001.").verdict == "contradicted"
