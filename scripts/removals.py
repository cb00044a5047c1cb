"""Finds what libraries removed by importing an old major version and the newest, and asks Hearsay about each.

Unlike Hearsay, this imports the packages. It needs the registry. Usage: removals.py FOLDER PACKAGE:MODULES:OLD[+PIN]…
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

BIN = Path(sys.executable).parent
MOST = 150  # of one library, so that none outweighs the rest
# Prints each public name of the modules and of their classes, with its keywords where a signature lists them all.
# A method that many classes inherit counts once, and one that the library did not define not at all.
SURFACE = """
import importlib, inspect, json, keyword, sys
def public(owner):
    return [n for n in dir(owner) if n.isidentifier() and n[0] != "_" and not keyword.iskeyword(n)]
def keywords(value):
    try:
        parameters = inspect.signature(value).parameters.values()
    except Exception:
        return None
    if any(p.kind == p.VAR_KEYWORD for p in parameters):
        return None
    named = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return [name for name in named if name[0] != "_" and name not in ("self", "cls")]
def entry(owner, name):
    try:
        value = getattr(owner, name)
        isinstance(value, type), getattr(value, "__module__", None)  # a lazy object may raise only now
    except Exception:
        return None, None
    return value, {"is_callable": callable(value), "keywords": keywords(value) if callable(value) else None}
wanted, surface, seen = json.load(sys.stdin), {}, set()
for name in sys.argv[1].split(","):
    module = importlib.import_module(name)
    for key in sorted({*public(module), *wanted.get(name, ())}):
        value, facts = entry(module, key)
        home = getattr(value, "__module__", None) or name
        if facts and (wanted or not inspect.ismodule(value) and str(home).split(".")[0] == name.split(".")[0]):
            surface[f"{name}:{key}"] = facts
            for member in {*public(value), *wanted.get(f"{name}:{key}", ())} if inspect.isclass(value) else ():
                defined = (next((base for base in value.__mro__ if member in vars(base)), value), member)
                is_new = defined not in seen and defined[0].__module__.split(".")[0] == name.split(".")[0]
                if (facts := entry(value, member)[1]) and (wanted or facts["is_callable"] and is_new):
                    seen.add(defined)
                    surface[f"{name}:{key}.{member}"] = facts
print(json.dumps(surface))
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def installed(folder, *requirements):
    if not folder.exists():
        run(BIN / "uv", "venv", "-q", "--python", sys.executable, folder)
        run(BIN / "uv", "pip", "install", "-q", "--python", folder, *requirements)
    return folder


def surface_of(environment, modules, wanted):
    output = run(environment / "bin/python", "-W", "ignore", "-c", SURFACE, modules, input=json.dumps(wanted))
    return json.loads(output.splitlines()[-1])


def removed(old, new):
    """A line of code for each name and keyword. The members of a class that is gone are not counted again."""
    for symbol, facts in sorted(old.items()):
        owner, code = symbol.rpartition(".")[0], symbol.replace(":", ".")
        if symbol not in new and (":" not in owner or owner in new):
            yield f"{code}(*given)" if facts["is_callable"] else code
        elif symbol in new and facts["keywords"] and new[symbol]["keywords"] is not None:
            yield from (
                f"{code}(*given, {name}=1)" for name in facts["keywords"] if name not in new[symbol]["keywords"]
            )


def measure(work, entry):
    package, modules, old_release = entry.split(":")
    version, *pins = old_release.split("+")
    old = surface_of(installed(work / f"{package}.old", f"{package}=={version}", *pins), modules, {})
    wanted = {}
    for symbol in old:
        owner, _, name = symbol.rpartition("." if "." in symbol.partition(":")[2] else ":")
        wanted.setdefault(owner, []).append(name)
    project = work / package
    environment = installed(project / ".venv", package)
    lines = list(removed(old, surface_of(environment, modules, wanted)))
    lines = sorted(random.Random(1).sample(lines, min(MOST, len(lines))))
    (project / "requirements.txt").write_text(run(BIN / "uv", "pip", "freeze", "-q", "--python", environment))
    (project / ".python-version").write_text("{}.{}".format(*sys.version_info))
    (project / "uses.py").write_text("\n".join([f"import {modules}", *lines, ""]))
    checker = Path(__file__).resolve().parent / "published/code_only.py"
    report = json.loads(run(sys.executable, checker, "uses.py", cwd=project))
    caught = {claim["span"]["line"] for claim in report["claims"] if claim["verdict"] == "contradicted"}
    causes = {use["span"]["line"]: use["cause"] for use in report["coverage"]["uses"] if use["cause"]}
    missed = {line: causes.get(number, "holds") for number, line in enumerate(lines, 2) if number not in caught}
    print(
        f"{package} {version}: {len(lines) - len(missed)} of {len(lines)} {dict(Counter(missed.values()))}", flush=True
    )
    (project / "missed.json").write_text(json.dumps(missed, indent=1))
    return len(lines) - len(missed), len(lines)


os.environ["HEARSAY_HISTORY_SECONDS"] = "0"
scores = [measure(Path(sys.argv[1]).resolve(), entry) for entry in sys.argv[2:]]
contradicted, total = map(sum, zip(*scores, strict=True))
print(f"{contradicted} of {total} removed names and keywords are contradicted ({100 * contradicted / total:.1f}%)")
