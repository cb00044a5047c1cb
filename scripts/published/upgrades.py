"""Asks what the ends of published packages' own ranges would break, and installs each such release to see.

Usage: upgrades.py FOLDER NAME==VERSION@DAY…, where DAY is when the package's dependencies are locked.
"""

import json
import re
import shutil
import sys
from collections import Counter
from importlib.metadata import PathDistribution
from pathlib import Path

from python import BIN, plain
from shell import run

# Exits with 1 if the installed release has what is said to be missing, and with 2 if that cannot be told.
PROBE = """
import inspect, pkgutil, sys
try:
    found = pkgutil.resolve_name(sys.argv[1])
except (ImportError, AttributeError) as error:
    named = getattr(error, "name", None) or sys.argv[1]
    sys.exit(0 if named.split(".")[-1] in sys.argv[1].split(".") else 2)
parameters = inspect.signature(found).parameters if sys.argv[2] else None
sys.exit(2 if parameters is None else int(sys.argv[2] in parameters))
"""


def install(environment, *arguments):
    if not environment.exists():
        run(BIN / "uv", "venv", "--python", sys.executable, environment, check=True)
    return run(BIN / "uv", "pip", "install", "--python", environment, *arguments)


def lay_out(work, release, day):
    """The package's code, with its declared ranges and a lock of that day."""
    name = release.partition("=")[0]
    environment, project = work / f"{name}.venv", work / name
    install(environment, "--exclude-newer", day, release).check_returncode()
    installed = [PathDistribution(each) for each in environment.glob("lib/*/site-packages/*.dist-info")]
    own = next(each for each in installed if plain(each.name) == plain(name))
    shutil.rmtree(project, ignore_errors=True)
    for file in (each for each in own.files if each.suffix == ".py" and ".." not in each.parts):
        (project / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file.locate(), project / file)
    ranges = [each for each in own.requires or () if "extra" not in each]
    (project / "pyproject.toml").write_text(f'[project]\nname = "{name}"\ndependencies = {json.dumps(ranges)}\n')
    locked = (
        f'[[package]]\nname = "{each.name}"\nversion = "{each.version}"\n' for each in installed if each is not own
    )
    (project / "poetry.lock").write_text("".join(locked))
    return project


def confirmed(work, fields):
    release = f"{fields['package']}=={fields['version']}"
    environment = work / f"{release}.venv"
    if install(environment, release).returncode:
        return "not installable"
    symbol = re.sub(r"\(\)", "", fields["symbol"])
    status = run(environment / "bin/python", "-c", PROBE, symbol, fields.get("parameter", "")).returncode
    return {0: "confirmed", 1: "WRONG"}.get(status, "to be read")


work, total = Path(sys.argv[1]).resolve(), Counter()
for given in sys.argv[2:]:
    project = lay_out(work, *given.split("@"))
    for end in ("--latest", "--lowest"):
        report = json.loads(run(BIN / "hearsay", "upgrade", end, "--json", "--timeout=900", cwd=project).stdout)
        breaks = {c["statement"]: c for c in report["claims"] if c["verdict"] == "contradicted"}
        print(f"{given} {end}: {len(report['upgrades'])} moves, {len(breaks)} breaks", flush=True)
        for claim in breaks.values():
            is_use = {"symbol", "package", "version"} <= claim["fields"].keys()
            total[outcome := confirmed(work, claim["fields"]) if is_use else "to be read"] += 1
            print(f"  {outcome}: {claim['statement']} {claim['reason']}  | {claim['source_sentence'][:80]}", flush=True)
print(dict(total))
