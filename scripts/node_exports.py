"""Writes data/node_exports.json. Give it the `node` program of each major version."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LIST = """
const found = {}, general = [Object.prototype, Function.prototype];
const namesOf = (value) =>
  Object(value) !== value || general.includes(value)
    ? [] : [...Object.getOwnPropertyNames(value), ...namesOf(Object.getPrototypeOf(value))];
for (const name of [...require("module").builtinModules, "node:test", "node:sqlite", "node:sea"]) {
  try {
    const own = require(name);
    found[name.replace("node:", "")] = namesOf(own);
    if (["events", "stream", "net", "http", "https"].includes(name))
      found[`${name}.prototypes`] = Object.values(own).flatMap((each) => namesOf(each?.prototype));
  } catch {}
}
for (const own of [Array, Map, Set, Promise, Error, EventTarget, Uint8Array, Date])
  found[`${own.name}.prototypes`] = [...namesOf(own.prototype), ...namesOf(own)];
require("node:test")((context) => {
  found["test.TestContext"] = namesOf(context);
  console.log(JSON.stringify([parseInt(process.versions.node), found]));
});
"""

having = defaultdict(lambda: defaultdict(list))
for program in sys.argv[1:]:
    printed = subprocess.run([program, "-e", LIST], capture_output=True, check=True, text=True).stdout
    major, modules = next(json.loads(line) for line in printed.splitlines() if line.startswith("["))
    for module, names in modules.items():
        for name in (each for each in set(names) if each[0] != "_" and module[0] != "_" and not each.isupper()):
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
