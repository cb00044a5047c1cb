"""Writes data/node_exports.json. Give it the `node` program of each major version."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LIST = """
const found = {};
for (const name of [...require("module").builtinModules, "node:test", "node:sqlite", "node:sea"]) {
  try {
    const names = new Set();
    const general = [Object.prototype, Function.prototype];
    for (let own = require(name); own && !general.includes(own); own = Object.getPrototypeOf(own))
      Object.getOwnPropertyNames(own).forEach((each) => names.add(each));
    found[name.replace("node:", "")] = [...names];
  } catch {}
}
console.log(JSON.stringify([parseInt(process.versions.node), found]));
"""

having = defaultdict(lambda: defaultdict(list))
for program in sys.argv[1:]:
    major, modules = json.loads(subprocess.run([program, "-e", LIST], capture_output=True, check=True).stdout)
    for module, names in modules.items():
        for name in (each for each in names if each[0] != "_" and module[0] != "_" and not each.isupper()):
            having[module][name].append(str(major))
table = {}
for module, names in sorted(having.items()):
    groups = defaultdict(list)
    for name, majors in sorted(names.items()):
        groups[" ".join(majors)].append(name)
    table[module] = {majors: " ".join(own) for majors, own in sorted(groups.items())}
source = "The names that Node gives at run time, listed on Linux by scripts/node_exports.py."
target = Path(__file__).parents[1] / "src/hearsay/data/node_exports.json"
target.write_text(json.dumps({"source": source, "modules": table}, indent=1) + "\n")
