"""Speed and memory, as ratios in one run. Usage: bench SHARED [PART…]"""

import compileall
import json
import os
import subprocess
import sys
from pathlib import Path

import installs
import programs
import prose
from timing import ROOT, missed

shared, *chosen = sys.argv[1:]
WORLD = [f"{shared}/world/world", "run"]
PARTS = {
    "warm": (prose.warm, [*WORLD, "--"]),
    "cold": (prose.cold, [*WORLD, "--latency", "100", "--"]),
    "first": (prose.against_first_release, [*WORLD, "--"]),
    "code": (programs.measure, []),
    "last-prose": (prose.against_last_release, [*WORLD, "--"]),
    "last-code": (programs.against_last_release, []),
    "installs": (installs.measure, []),
    "tool": (installs.compiled_tool, []),
}

if "OUTER_ENV" in os.environ:
    PARTS[chosen[0]][0](shared)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
# An installed copy has its bytecode; a checkout may not.
compileall.compile_dir(ROOT / "src", quiet=1)
env = {name: value for name, value in os.environ.items() if not name.startswith("HEARSAY_")}
commands = ([*PARTS[name][1], sys.executable, Path(__file__).parent, shared, name] for name in chosen or PARTS)
sys.exit(
    max(subprocess.run(each, env=env | {"OUTER_ENV": json.dumps(env)}, check=False).returncode for each in commands)
)
