"""Runs the labelled cases while the sources fail, and compares each verdict with that of a run without faults.

Usage: faults.py SHARED [texts|code|upgrades]...
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

shared = Path(sys.argv[1]).resolve()
GROUPS = ["registry", "advisories", "documents", "quiet", "api", "docs", "citations"]
FAULTS = [["--fail", "0.3", "--seed", seed] for seed in "12"]
FAULTS += [["--down", host] for host in ("pypi.test", "npm.test", "api.osv.dev", "api.deps.dev", "web.archive.org")]


def lines_of(name):
    return [json.loads(line) for line in (shared / name).read_text().splitlines()]


def hearsay(options, *arguments, **more):
    command = [shared / "world" / "world", "run", *options, "--", sys.executable, "-m", "hearsay", *arguments, "-q"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, **more).stdout


def texts(options):
    cases = b"".join((shared / "cases" / f"{group}.jsonl").read_bytes() for group in GROUPS)
    answers = map(json.loads, hearsay(options, "batch", input=cases).splitlines())
    return {each["id"]: each["report"] for each in answers}


def code(options):
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder), "new")
        return {"code": json.loads(hearsay(options, "check", "--json", "--repo", ".", "programs", cwd=folder))}


def upgrades(options):
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder), "old")
        for step in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm Start"):
            subprocess.run(["git", *step.split()], cwd=folder, check=True)
        lay_out(Path(folder), "new")
        return {"upgrades": json.loads(hearsay(options, "check", "--json", "--diff", "HEAD", cwd=folder))}


def lay_out(root, age):
    """The labelled programs, with those of their old or new pins that the stand-in serves."""
    (root / "programs").mkdir(exist_ok=True)
    pins = {}
    for language, ecosystem, sign in (("python", "pypi", "=="), ("javascript", "npm", "@")):
        cases = [each for each in lines_of(f"code/{language}.jsonl") if each["id"].endswith(age)]
        served = {each.name.removesuffix(".json.gz") for each in (shared / "world/data" / ecosystem).iterdir()}
        pins[ecosystem] = dict(each.rsplit(sign, 1) for each in cases[0]["pins"] if each.split(sign)[0] in served)
        for each in cases:
            (root / "programs" / f"{each['id'][:-4]}-{each['file']}").write_text(each["code"])
    (root / "requirements.txt").write_text("".join(f"{name}=={pin}\n" for name, pin in pins["pypi"].items()))
    (root / "package.json").write_text(json.dumps({"dependencies": pins["npm"]}, indent=2))


def verdicts(reports):
    """A finding in code is known by its place, since its wording depends on how much of the history was reached."""
    found = {}
    for name, report in reports.items():
        for claim in report["claims"]:
            span = claim["span"] or {}
            what = (span["file"], span["start"]) if span.get("file") else claim["statement"]
            found[name, claim["type"], what] = claim["verdict"]
    return found


failures = 0
for part in (each for each in (texts, code, upgrades) if each.__name__ in (sys.argv[2:] or [each.__name__])):
    truth = verdicts(part([]))
    failures += "contradicted" not in truth.values()
    for options in FAULTS:
        started, reports = time.monotonic(), part(options)
        found = verdicts(reports)
        flipped = [key for key, verdict in found.items() if verdict not in ("unverifiable", truth.get(key))]
        lost = [key for key, verdict in truth.items() if verdict != "unverifiable" and found.get(key) != verdict]
        silent = [key for key in lost if key not in found and not reports[key[0]]["coverage"]["gaps"]]
        print(
            f"{part.__name__:9}{' '.join(options):26} {len(flipped)} flipped, {len(lost)} of {len(truth)} undecided, "
            f"{len(silent)} of them in silence, {time.monotonic() - started:.0f} s",
            *flipped,
            *silent,
            flush=True,
        )
        failures += len(flipped) + len(silent)
sys.exit(failures > 0)
