"""Runs `check --fix` on the labelled broken programs, and then runs each one that it changed.

Usage: mended.py WORK CASES…
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

BIN = Path(sys.executable).parent
work, *files = sys.argv[1:]
Path(work).mkdir(parents=True, exist_ok=True)


def run(*command, cwd):
    return subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)


def lay_out(folder, pins, cases, *, is_python):
    run("git", "init", cwd=folder)
    if is_python:
        (folder / "requirements.txt").write_text("\n".join(pins))
    else:
        (folder / "package.json").write_text(json.dumps({"dependencies": dict(pin.rsplit("@", 1) for pin in pins)}))
    for case in cases:
        (folder / case["id"]).mkdir()
        (folder / case["id"] / case["file"]).write_text(case["code"])


def installed(folder, *, is_python):
    """The command that runs a program there."""
    if not is_python:
        run("npm", "install", "--ignore-scripts", "--legacy-peer-deps", cwd=folder).check_returncode()
        return "node"
    run(BIN / "uv", "venv", "--python", sys.executable, cwd=folder).check_returncode()
    run(BIN / "uv", "pip", "install", "--python", ".venv", "-r", "requirements.txt", cwd=folder).check_returncode()
    return folder / ".venv/bin/python"


by_pins = defaultdict(list)
for line in (line for name in files for line in Path(name).read_text().splitlines()):
    if (case := json.loads(line))["broken"]:
        by_pins[tuple(case["pins"]), case["file"].endswith(".py")].append(case)
totals = Counter()
for (pins, is_python), cases in by_pins.items():
    with tempfile.TemporaryDirectory(dir=work) as name:
        folder = Path(name).resolve()
        lay_out(folder, pins, cases, is_python=is_python)
        paths = {case["id"]: folder / case["id"] / case["file"] for case in cases}
        for path in paths.values():
            run(BIN / "hearsay", "check", "--fix", path, cwd=folder).check_returncode()
        changed = [case for case in cases if paths[case["id"]].read_text() != case["code"]]
        totals["untouched"] += len(cases) - len(changed)
        runner = installed(folder, is_python=is_python) if changed else None
        for case in changed:
            done = run(runner, paths[case["id"]], cwd=folder / case["id"])
            totals["changed, and still failing" if done.returncode else "mended"] += 1
            print(case["id"], done.stderr.strip().splitlines()[-1] if done.returncode else "runs", flush=True)
print(*(f"{count} {what}" for what, count in totals.items()), sep="\n")
sys.exit(totals["changed, and still failing"] > 0)
