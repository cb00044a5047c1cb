"""Compares Hearsay's installs with uv's, and runs deptry and vermin, on the archives that promises.py unpacked.

Usage: promise_peers.py WORK
"""

import email
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hearsay import Context, HearsayError
from hearsay.code.installs.ends import installs_of
from hearsay.code.installs.promises import packaged_by, promises_of
from hearsay.net.concurrency import wait_for

BIN = Path(sys.executable).parent
totals = Counter()


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)


def published_requirements(folder):
    """From the archive's own metadata, and so not by Hearsay's reading of the manifest."""
    lines = email.message_from_string((folder / "PKG-INFO").read_text()).get_all("Requires-Dist") or []
    return [Requirement(line) for line in lines if "extra ==" not in line]


def by_uv(requirements, python, *options):
    command = ["pip", "compile", "-", "--no-build", "--python-version", python, "--python", sys.executable, *options]
    done = run(BIN / "uv", *command, input="\n".join(map(str, requirements)))
    return dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", done.stdout)) if done.returncode == 0 else None


def lowest_by_uv(requirements, python):
    """A requirement with no floor stays where a fresh install has it."""
    fresh = by_uv(requirements, python) or {}
    unbounded = [
        each for each in requirements if not any(s.operator in (">", ">=", "~=", "==") for s in each.specifier)
    ]
    held = [f"{name}=={fresh[name]}" for each in unbounded if (name := canonicalize_name(each.name)) in fresh]
    return by_uv([*requirements, *held], python, "--resolution", "lowest-direct")


def compare_installs(folder, promise, project, context):
    try:
        installs = wait_for(installs_of(promise, project, context.lookup()))
    except HearsayError as error:
        totals["manifests that Hearsay says it could not resolve"] += 1
        print(f"  not resolved: {error}")
        return
    for install in installs:
        resolve = lowest_by_uv if install.end == "lowest" else by_uv
        theirs = resolve(published_requirements(folder), install.runtime)
        own = {name: pin.version for name, pin in install.workspace.pins.items() if not pin.is_private}
        outcome = "uv needs a build" if theirs is None else "agree" if own == theirs else "differ"
        totals[f"resolutions: {outcome}"] += 1
        if outcome != "agree":
            print(f"  {install.title}: {outcome} {sorted(set(own.items()) ^ set((theirs or own).items()))}")


def by_deptry(folder, packages):
    with tempfile.TemporaryDirectory() as scratch:
        run(BIN / "uv", "venv", "--python", sys.executable, scratch)
        wanted = ["deptry", *published_requirements(folder)]
        run(BIN / "uv", "pip", "install", "--python", scratch, "--no-build", "--no-config", *wanted)
        own = [f"--known-first-party={name}" for name in packages]
        paths = [Path(home, name) for name, home in packages.items()]
        run(f"{scratch}/bin/deptry", *paths, *own, "--json-output", f"{scratch}/found.json", cwd=folder)
        found = json.loads(Path(scratch, "found.json").read_text()) if Path(scratch, "found.json").exists() else []
    # The other codes are for unused and indirect dependencies, which break no install.
    return sorted({each["module"] for each in found if each["error"]["code"] in ("DEP001", "DEP004")})


def by_vermin(folder, packages, oldest):
    paths = [Path(home, name) for name, home in packages.items()]
    done = run(BIN / "vermin", f"-t={oldest}-", "--violations", "--no-tips", "-f", "parsable", *paths, cwd=folder)
    return sorted(set(re.findall(r"(?m)^\S+?:\d+:.*:([^:]+)$", done.stdout)))


for folder in sorted(path.parent for path in Path(sys.argv[1]).resolve().glob("*/*/PKG-INFO")):
    with Context.create(repo=folder, timeout=400) as context:
        project = context.project()
        promise = next((each for each in promises_of(project) if each.ecosystem == "pypi" and not each.folder), None)
        print(folder.name, flush=True)
        totals["manifests"] += 1
        if not promise:
            totals["manifests whose dependencies are worked out in a build"] += 1
            continue
        compare_installs(folder, promise, project, context)
        packages = packaged_by(promise, project)
    alarms = {
        "deptry": by_deptry(folder, packages),
        "vermin": by_vermin(folder, packages, promise.oldest_runtime or "3.8"),
    }
    for tool, names in alarms.items():
        totals[f"{tool}'s alarms"] += len(names)
        print(*([f"  {tool}: {', '.join(names)}\n"] if names else []), end="", flush=True)
print(*(f"{count} {what}" for what, count in totals.items()), sep="\n")
