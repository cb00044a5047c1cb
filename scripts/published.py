"""Checks published Python packages as if they were projects, then plants mistakes in them. It needs the registry.

Their code is in wide use, so each contradiction is either a real bug or a false accusation: read them all.
"""

import ast
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

BIN = Path(sys.executable).parent
PLANTED = 40  # in each package
work, names = Path(sys.argv[1]).resolve(), sys.argv[2:]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def lay_out(name):
    """The package's code as a project, which pins all that was installed with it."""
    environment, project = work / f"{name}.venv", work / name
    if not environment.exists():
        run(BIN / "uv", "venv", "--python", sys.executable, environment, check=True)
        run(BIN / "uv", "pip", "install", "--python", environment, "--only-binary", ":all:", name, check=True)
    (site,) = environment.glob("lib/*/site-packages")
    own = next(each for each in site.glob("*.dist-info") if plain(each.name.partition("-")[0]) == plain(name))
    shutil.rmtree(project, ignore_errors=True)
    for path in re.findall(r"(?m)^(\w[^,]*\.py),", (own / "RECORD").read_text()):
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(site / path, project / path)
    pins = run(BIN / "uv", "pip", "freeze", "--python", environment).stdout.split()
    (project / "requirements.txt").write_text("\n".join(p for p in pins if plain(p.partition("=")[0]) != plain(name)))
    (project / ".python-version").write_text("{}.{}".format(*sys.version_info))
    return project, environment, own.stem


def plain(name):
    return re.sub(r"[-_.]", "", name.lower())


def hearsay(project, environment):
    files = [path.relative_to(project) for path in project.rglob("*.py")]
    env = os.environ | {"VIRTUAL_ENV": str(environment), "HEARSAY_HISTORY_SECONDS": "0"}
    done = run(sys.executable, Path(__file__).with_name("code_only.py"), *files, cwd=project, env=env, check=True)
    return json.loads(done.stdout)


def ty(project, environment):
    done = run(BIN / "ty", "check", "--python", environment, "--output-format", "concise", cwd=project)
    return {(file, int(line)) for file, line in re.findall(r"(?m)^(\S+):(\d+):\d+: error", done.stdout)}


def candidates(project):
    """Names and keywords on what is imported from outside, chosen by syntax alone."""
    own = {path.stem for path in project.iterdir()} | {"__future__"}
    for path in sorted(project.rglob("*.py")):
        try:
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
        except SyntaxError:
            continue
        imported = set()
        for node in nodes:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                module = alias.name if isinstance(node, ast.Import) else "" if node.level else node.module
                imported |= {alias.asname or alias.name} if module and module.split(".")[0] not in own else set()
        for node in nodes:
            start = node.func if isinstance(node, ast.Call) else node
            while isinstance(start, ast.Attribute):
                start = start.value
            if getattr(start, "id", None) in imported and isinstance(node, ast.Call):
                yield from (("keyword", path, k.lineno, k.col_offset) for k in node.keywords if k.arg)
                if isinstance(node.func, ast.Attribute):
                    yield "name", path, node.func.end_lineno, node.func.end_col_offset - len(node.func.attr)


def plant(project):
    every, planted = list(candidates(project)), {}
    for kind in ("name", "keyword"):
        own = [each for each in every if each[0] == kind]
        for _, path, line, column in random.Random(1).sample(own, min(len(own), PLANTED // 2)):
            if (place := (path.relative_to(project).as_posix(), line)) not in planted:
                lines = path.read_bytes().splitlines(keepends=True)
                lines[line - 1] = lines[line - 1][: column + 1] + b"q" + lines[line - 1][column + 1 :]
                path.write_bytes(b"".join(lines))
                planted[place] = kind
    return planted


def contradictions(report):
    return {(c["span"]["file"], c["span"]["line"]): c for c in report["claims"] if c["verdict"] == "contradicted"}


total = Counter()
for name in names:
    project, environment, release = lay_out(name)
    lines = sum(path.read_bytes().count(b"\n") for path in project.rglob("*.py"))
    report = hearsay(project, environment)
    found, coverage = contradictions(report), report["coverage"]
    print(
        f"{release}: {lines:,} lines, {coverage['uses_held']:,} of {coverage['uses_checked']:,} uses hold", flush=True
    )
    for gap in coverage["gaps"]:
        print(f"  gap: {gap}")
    for (file, line), claim in found.items():
        print(f"  {file}:{line}: {claim['reason']}  | {claim['source_sentence'][:100]}")
    total.update(lines=lines, accused=len(found), uses=coverage["uses_checked"], held=coverage["uses_held"])
    if not os.environ.get("NO_PLANTING"):
        before = ty(project, environment)
        planted = plant(project)
        ours, theirs = contradictions(hearsay(project, environment)), ty(project, environment)
        total.update(ty_errors=len(before))
        for place, kind in planted.items():
            if place not in before:
                total.update(
                    [kind, *[f"{kind} {tool}" for tool, own in (("hearsay", ours), ("ty", theirs)) if place in own]]
                )

print(f"{total['lines']:,} lines, {total['held']:,} of {total['uses']:,} uses hold, {total['accused']} do not")
print(f"ty reports errors of all kinds on {total['ty_errors']:,} of these lines")
for kind in ("name", "keyword"):
    print(f"Misspelt {kind}s: of {total[kind]}, Hearsay caught {total[f'{kind} hearsay']} and ty {total[f'{kind} ty']}")
