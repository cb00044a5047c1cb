"""Compares range evaluation with the explicit lists in OSV's PyPI records, and SemVer order with npm's `semver`."""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from hearsay.model.advisories import standing
from hearsay.model.versions import PEP440, SEMVER
from hearsay.sources.vulnerabilities.osv_records import advisory_from

data = Path(sys.argv[1])


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


records = compared = differing = 0
for file in sorted((data / "osv").glob("*.json")):
    raw = json.loads(file.read_bytes())
    entries = [entry for entry in advisory_from(raw).affected if entry.ecosystem == "pypi" and entry.versions]
    for name in {entry.package for entry in entries}:
        own = [entry for entry in entries if entry.package == name]
        listed = {version for entry in own for version in entry.versions}
        releases = load(data / "pypi" / f"{name}.json.gz")["releases"]
        # A list cannot hold what was released after it was made.
        older = {v for v, files in releases.items() if files and files[0]["upload_time"] < raw["modified"]}
        by_range = {v: standing([replace(entry, versions=()) for entry in own], v, PEP440) for v in older | listed}
        wrong = [
            v
            for v, at in by_range.items()
            if bool(at and at.status == "affected") != bool(PEP440.find(v, list(listed)))
        ]
        records, compared, differing = records + 1, compared + len(by_range), differing + len(wrong)
        if wrong:
            print(
                f"  {raw['id']} {name}: "
                f"{[(v, 'listed' if v in listed else 'not listed') for v in PEP440.sorted(wrong)][:6]}"
            )
print(f"OSV: {records} records, {compared:,} versions, {differing} differ")

versions = sorted({version for file in (data / "npm").glob("*.gz") for version in load(file)["versions"]})
with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, "semver"], check=True)
    program = (
        "const s = require('semver'); console.log(JSON.stringify(s.sort(JSON.parse(fs.readFileSync(0)).filter(v => "
        "s.valid(v)))))"
    )
    theirs = json.loads(
        subprocess.run(
            ["node", "-e", program], input=json.dumps(versions).encode(), cwd=folder, capture_output=True, check=True
        ).stdout
    )
same = SEMVER.sorted(reversed(theirs)) == theirs
print(f"SemVer: {len(theirs):,} versions, order {'the same as' if same else 'DIFFERS from'} npm's")
sys.exit(not same)
