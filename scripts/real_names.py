"""Asks about every name that installed packages really have. None may be called absent. It needs the registry.

Unlike Hearsay, this imports the packages. Usage: real_names.py python|npm FOLDER NAME…
"""

import json
import os
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
# Each prints a program that uses all that it finds.
IN_NODE = """
for (const name of process.argv.slice(1)) {
  const own = await import(name), id = "m" + name.replace(/\\W/g, "_");
  const usable = (key) => /^[A-Za-z_$][\\w$]*$/.test(key);
  const members = (value) => {
    const found = new Set();
    for (; Object(value) === value && value !== Object.prototype; value = Object.getPrototypeOf(value))
      if (value !== Function.prototype) Object.getOwnPropertyNames(value).forEach((key) => found.add(key));
    return [...found].filter(usable);
  };
  for (const key of Object.keys(own).filter(usable)) {
    console.log(`import { ${key} as ${id}_${key} } from "${name}";`);
    if (key === "default" || typeof own[key] === "object")
      for (const member of members(own[key]).slice(0, 400)) console.log(`${id}_${key}.${member}();`);
    else if (/^class/.test(String(own[key])))
      for (const member of members(own[key].prototype)) console.log(`new ${id}_${key}().${member}();`);
  }
}
process.exit();
"""
IN_PYTHON = """
import importlib, inspect, keyword, sys
usable = lambda own: [n for n in dir(own) if n.isidentifier() and n[0] != "_" and not keyword.iskeyword(n)]
for name in sys.argv[1:]:
    module = importlib.import_module(name)
    print("import", name)
    for key in usable(module):
        print(f"{name}.{key}")
        value = getattr(module, key, None)
        for member in usable(value) if inspect.isclass(value) else ():
            print(f"{name}.{key}.{member}")
        try:
            parameters = inspect.signature(value).parameters.values()
        except Exception:
            continue
        named = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        print(f"{name}.{key}(*(), {', '.join(each + '=1' for each in named if not keyword.iskeyword(each))})")
"""
language, project, names = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]
project.mkdir(parents=True, exist_ok=True)
left_out = []


def run(*command):
    return subprocess.run(list(map(str, command)), cwd=project, check=True, stdout=subprocess.PIPE, text=True).stdout


def listed_by(*command):
    try:
        return run(*command)
    except subprocess.CalledProcessError:
        left_out.append(command[-1])
        return ""


if language == "npm":
    (project / "package.json").write_text("{}")
    run("npm", "install", "--ignore-scripts", "--save-exact", *(name for name in names if not name.startswith("node:")))
    (project / ".nvmrc").write_text(run("node", "--version"))
    files = {f"{n}.mjs": listed_by("node", "--input-type=module", "-e", IN_NODE, name) for n, name in enumerate(names)}
else:  # each name is PACKAGE:MODULE, and the standard library's has no package
    run(BIN / "uv", "venv", "--quiet", "--clear", "--python", sys.executable, ".venv")
    run(
        BIN / "uv",
        "pip",
        "install",
        "--quiet",
        "--python",
        ".venv",
        *filter(None, (n.partition(":")[0] for n in names)),
    )
    (project / "requirements.txt").write_text(run(BIN / "uv", "pip", "freeze", "--python", ".venv"))
    (project / ".python-version").write_text("{}.{}".format(*sys.version_info))
    modules = [name.partition(":")[2] for name in names]
    listing = [".venv/bin/python", "-W", "ignore", "-c", IN_PYTHON]
    files = {f"uses_{n}.py": listed_by(*listing, module) for n, module in enumerate(modules)}
for name, text in files.items():
    (project / name).write_text(text)
os.environ["HEARSAY_HISTORY_SECONDS"] = "0"
report = json.loads(run(sys.executable, Path(__file__).resolve().parent / "published/code_only.py", *files))
absent = [claim for claim in report["claims"] if claim["verdict"] == "contradicted"]
coverage = report["coverage"]
for claim in absent:
    print(f"{claim['source_sentence'][:100]}  {claim['reason']}")
if left_out:
    print(f"These could not be listed: {', '.join(left_out)}.")
print(f"{len(names) - len(left_out)} packages: {len(absent)} real names called absent.")
print(f"{coverage['uses_held']:,} of {coverage['uses_checked']:,} uses hold.")
sys.exit(bool(absent or left_out))
