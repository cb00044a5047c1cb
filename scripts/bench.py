"""Speed and memory, as ratios in one run. Run it with the folder that holds the offline stand-in."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HEARSAY = str(Path(sys.executable).with_name("hearsay"))
FLOOR = [sys.executable, "-c", "import asyncio, ssl, sqlite3, json, argparse"]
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
NO_CLAIMS = "I split `parse_row` in two and added tests.\n\n- The empty file is handled\n- All 412 tests pass\n"
SECTION = (
    "<h2>Part {0}</h2><p>By default the <code>valve_{0}</code> stays shut. It opens when the tide is high.</p>" * 3
)
missed = []


def run(command, stdin=""):
    """Seconds, peak megabytes and output of a whole process."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        # pip-audit exits with 1 when it finds something, and then prints it.
        assert status == 0 or os.fstat(out.fileno()).st_size, command
        out.seek(0)
        return seconds, usage.ru_maxrss / 1024, out.read(2**20)


def compare(work, baseline, times):
    """Medians of runs that take turns. With several, one more comes first to warm up."""
    pairs = [(run(*work), run(*baseline)) for _ in range(times + (times > 1))][-times:]
    return median(a[0] for a, _ in pairs), median(b[0] for _, b in pairs), *pairs[-1]


def row(name, seconds, baseline, limit, more=""):
    missed.extend([name] * (seconds / baseline > limit))
    print(
        f"{name:42}{seconds / baseline:6.2f} × (at most {limit:.2f})  {seconds:.3f} s / {baseline:.3f} s  {more}",
        flush=True,
    )


def warm():
    check = [HEARSAY, "check", "--json"]
    row("No claims / floor", *compare((check, NO_CLAIMS), (FLOOR,), 15)[:2], 2)
    seconds, floor, (_, memory, out), _ = compare((check, PULL_REQUEST), (FLOOR,), 15)
    report = json.loads(out)
    requests = sum(calls["requests"] for calls in report["calls"].values())
    row(f"Warm, {len(report['claims'])} claims / floor", seconds, floor, 3, f"{requests} requests, {memory:.0f} MB")
    api = "In Django 4.2.16, `QuerySet.bulk_create` accepts `update_conflicts`."
    cold = [run(check, text) for text in (api, "In pandas 2.2.0, `pd.read_csv` accepts `sep`.")]
    more = "cold: " + ", ".join(
        f"{name} {s:.1f} s {mb:.0f} MB" for name, (s, mb, _) in zip(("Django", "pandas"), cold, strict=True)
    )
    row(
        "Warm API claim / warm version claim",
        *compare((check, api), (check, "pip install django==4.2.16"), 15)[:2],
        1.2,
        more,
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


def cold():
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
        text = "".join(f"- `{pin}` has no known vulnerabilities.\n" for pin in PINS)
        seconds, theirs, (_, _, out), _ = compare(([HEARSAY, "check", "--json"], text), (audit,), 5)
    totals = json.loads(out)["totals"]
    row("20 pins, cold / pip-audit", seconds, theirs, 1 / 3, f"{totals['claims'] - totals['unverifiable']} decided")


if sys.argv[1] in ("warm", "cold"):
    {"warm": warm, "cold": cold}[sys.argv[1]]()
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
# An installed copy has its bytecode; a checkout may not.
compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)
env = {name: value for name, value in os.environ.items() if not name.startswith("HEARSAY_")}
world = [f"{sys.argv[1]}/world/world", "run"]
parts = (
    [*world, "--", sys.executable, __file__, "warm"],
    [*world, "--latency", "100", "--", sys.executable, __file__, "cold"],
)
sys.exit(max(subprocess.run(part, env=env | {"OUTER_ENV": json.dumps(env)}, check=False).returncode for part in parts))
