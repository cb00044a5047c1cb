"""Runs the labelled cases while the sources fail, and compares each verdict with that of a run without faults."""

import json
import subprocess
import sys
import time
from pathlib import Path

shared = Path(sys.argv[1])
groups = sys.argv[2:] or ["registry", "advisories", "documents", "quiet", "api", "docs", "citations"]
cases = b"".join((shared / "cases" / f"{group}.jsonl").read_bytes() for group in groups)
FAULTS = [["--fail", "0.3", "--seed", seed] for seed in "12"]
FAULTS += [["--down", host] for host in ("pypi.test", "npm.test", "api.osv.dev", "api.deps.dev", "web.archive.org")]


def verdicts(options):
    command = [shared / "world" / "world", "run", *options, "--", sys.executable, "-m", "hearsay", "batch", "-q"]
    answers = map(
        json.loads, subprocess.run(command, input=cases, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    )
    return {
        (a["id"], claim["type"], claim["statement"]): claim["verdict"]
        for a in answers
        for claim in a["report"]["claims"]
    }


truth, flips = verdicts([]), 0
for options in FAULTS:
    started = time.monotonic()
    found = verdicts(options)
    flipped = [key for key, verdict in found.items() if verdict not in ("unverifiable", truth.get(key))]
    lost = sum(verdict != "unverifiable" and found.get(key) != verdict for key, verdict in truth.items())
    print(
        f"{' '.join(options):26} {len(flipped)} flipped, {lost} of {len(truth)} became unverifiable, "
        f"{time.monotonic() - started:.0f} s",
        *flipped,
        flush=True,
    )
    flips += len(flipped)
sys.exit(flips > 0)
