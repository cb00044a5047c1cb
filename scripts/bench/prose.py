"""Prose, pins and pages. These run in the offline stand-in."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import FIRST_RELEASE, FLOOR, HEARSAY, LAST_RELEASE, beside, compare, row, run, with_an_empty_cache

PINS = """aiohttp==3.9.5 anyio==4.3.0 click==8.1.7 django==4.2.16 fastapi==0.110.0 flask==3.0.3 h11==0.14.0
    httpcore==1.0.5
httpx==0.27.0 jinja2==3.1.4 numpy==1.26.4 packaging==24.0 pandas==2.2.0 pillow==10.3.0 pydantic==2.7.0 pyyaml==6.0.1
requests==2.31.0 rich==13.7.0 urllib3==2.2.1 werkzeug==3.0.3""".split()
PULL_REQUEST = """# Update dependencies

- `urllib3` 1.26.5 → 1.26.17, which fixes CVE-2023-43804 and CVE-2023-45803
- `jinja2` 3.1.2 → 3.1.3, which fixes CVE-2024-22195
- `axios` 1.6.0 → 1.7.4, which fixes CVE-2024-39338
- `express` 4.18.2 → 4.19.2, which fixes CVE-2024-29041

httpx 0.27.0 is MIT licensed. Django 5.0 requires Python 3.10+. fastapi 0.110.0 depends on starlette.

```sh
pip install rich==13.7.0 pydantic==2.7.0 click==8.1.7 flask==3.0.3
```
"""
NONE_KNOWN = "".join(f"- `{pin}` has no known vulnerabilities.\n" for pin in PINS)
FIRST_QUESTIONS = {
    "Django": "In Django 4.2.16, `QuerySet.bulk_create` accepts `update_conflicts`.",
    "pandas": "In pandas 2.2.0, `pd.read_csv` accepts `sep`.",
}
NO_CLAIMS = "I split `parse_row` in two and added tests.\n\n- The empty file is handled\n- All 412 tests pass\n"
SECTION = (
    "<h2>Part {0}</h2><p>By default the <code>valve_{0}</code> stays shut. It opens when the tide is high.</p>" * 3
)


def warm(shared):
    check = [HEARSAY, "check", "--json"]
    row("No claims / floor", *compare((check, NO_CLAIMS), (FLOOR,), 15)[:2], 1.5)
    seconds, floor, (_, memory, out), _ = compare((check, PULL_REQUEST), (FLOOR,), 15)
    report = json.loads(out)
    requests = sum(calls["requests"] for calls in report["calls"].values())
    row(f"Warm, {len(report['claims'])} claims / floor", seconds, floor, 3, f"{requests} requests, {memory:.0f} MB")
    row("20 pins, warm / floor", *compare((check, NONE_KNOWN), (FLOOR,), 15)[:2], 2)
    api = FIRST_QUESTIONS["Django"]
    row(
        "Warm API claim / warm version claim",
        *compare((check, api), (check, "pip install django==4.2.16"), 15)[:2],
        1.2,
    )
    line = json.dumps({"id": 1, "text": "Upgraded urllib3 to 1.26.17, which fixes CVE-2023-43804."}) + "\n"
    many, few, large, small = compare(([HEARSAY, "batch"], line * 10_000), ([HEARSAY, "batch"], line * 1000), 1)
    row("batch of 10,000 / of 1,000", many, few, 12, f"{large[1]:.0f} MB / {small[1]:.0f} MB")
    shapes = {
        "text": PULL_REQUEST + NO_CLAIMS,
        "one line": "Then `rich` 13.7.0 went in, and ",
        "nested": "".join(f"{'  ' * n}- > a\n" for n in range(60)),
    }
    for name, unit in shapes.items():
        whole, tenth = (unit * (size // len(unit.encode())) for size in (2_000_000, 200_000))
        row(f"2 MB / a tenth ({name})", run(check, whole)[0], run(check, tenth)[0], 12)
    program = (
        "import sys; from hearsay.pages import html, passages as p; "
        "p.best_passages([html.from_html(sys.stdin.read(), '')], 'valve_7 opens by default', None, '')"
    )
    page, tenth = ("".join(map(SECTION.format, range(size // len(SECTION)))) for size in (5_000_000, 500_000))
    row("5 MB page / a tenth", *(run([sys.executable, "-c", program], each)[0] for each in (page, tenth)), 12)


def cold(shared):
    os.environ["HEARSAY_CACHE_DIR"] = "off"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run(
            [f"{folder}/bin/pip", "install", "-qq", "pip-audit"], env=json.loads(os.environ["OUTER_ENV"]), check=True
        )
        Path(folder, "pins.txt").write_text("\n".join(PINS))
        audit = [
            "sh",
            "-c",
            f"{folder}/bin/pip-audit --no-deps --disable-pip -s osv -r {folder}/pins.txt --cache-dir $(mktemp -d "
            f"-p {folder})",
        ]
        seconds, theirs, (_, _, out), _ = compare(([HEARSAY, "check", "--json"], NONE_KNOWN), (audit,), 5)
    totals = json.loads(out)["totals"]
    row("20 pins, cold / pip-audit", seconds, theirs, 1 / 5, f"{totals['claims'] - totals['unverifiable']} decided")


def against_first_release(shared):
    with beside(FIRST_RELEASE) as pythons:
        for name, text in FIRST_QUESTIONS.items():
            asking = (([*with_an_empty_cache(each), "-m", "hearsay", "claim", "--json", text],) for each in pythons)
            own, theirs, (_, memory, out), _ = compare(*asking, 3)
            assert json.loads(out)["totals"]["supported"]
            row(f"First question on {name} / {FIRST_RELEASE}", own, theirs, 1 / 3, f"{memory:.0f} MB")
        row(f"Reading the corpus / {FIRST_RELEASE}", *_reading(shared, pythons, ["read", "extract"], 2), 0.5)


def against_last_release(shared):
    texts = {"No claims": NO_CLAIMS, "A pull request": PULL_REQUEST, "20 pins": NONE_KNOWN}
    with beside(LAST_RELEASE) as pythons:
        for name, text in (texts | {"An API claim": FIRST_QUESTIONS["Django"]}).items():
            checks = (([*each, "-m", "hearsay", "check", "--json"], text) for each in pythons)
            row(f"{name}, warm / {LAST_RELEASE}", *compare(*checks, 41)[:2], 1)
        row(f"Reading the corpus / {LAST_RELEASE}", *_reading(shared, pythons, ["read", "read"], 5), 1)


def _reading(shared, pythons, modules, times):
    corpus = gzip.decompress(Path(shared, "corpus/pull-requests.jsonl.gz").read_bytes()).decode()
    reading = "import json, sys; from hearsay.{} import extract; [extract(json.loads(n)['text']) for n in sys.stdin]"
    works = (([*python, "-c", reading.format(module)], corpus) for python, module in zip(pythons, modules, strict=True))
    return compare(*works, times)[:2]
