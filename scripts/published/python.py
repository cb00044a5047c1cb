"""Packages from PyPI, beside ty."""

import ast
import re
import shutil
import sys
from pathlib import Path

from shell import run

BIN = Path(sys.executable).parent
PEER, ENDINGS = "ty", (".py",)


def lay_out(work, name):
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


def peer(project, environment):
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
