"""Compares Hearsay's reading of a project with what the real installers do.

Usage: installers.py locks NEW_FOLDER, or installers.py resolutions FOLDER (as promises.py leaves it). It needs Node.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from hearsay import Context
from hearsay.code.installs.ends import has_floor, installs_of
from hearsay.code.installs.promises import promises_of
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import wait_for

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from standin.registries import Outside

UV = find_uv_bin()
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
PYTHON_NEEDS = [
    ["flask>=2,<3", "requests"],
    ["httpx<0.28", "tomli; python_version < '3.11'"],
    ["requests[socks]<2.30"],
    ["attrs", "ledger-core"],
]
NPM_NEEDS = [
    {"dependencies": {"semver": "^6.0.0", "ms": "~2.0.0"}},
    {"dependencies": {"old-ms": "npm:ms@^1.0.0", "ms": "^2.1.0"}},
    {"dependencies": {"debug": "^4.3.0", "ms": "1.0.0"}, "devDependencies": {"chalk": "^4.0.0"}},
    {"dependencies": {"debug": "^4.3.0"}, "FORCED": {"ms": "2.0.0"}},
]
NPM_TOOLS = {
    "npm": ("npm install --ignore-scripts --silent", "overrides"),
    "pnpm": ("npx -y pnpm@9 install --ignore-scripts --silent", "resolutions"),
    "yarn": ("npx -y yarn@1 install --ignore-scripts --silent", "resolutions"),
}


def output(command: list, folder: Path) -> str:
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"} | {
        "POETRY_VIRTUALENVS_IN_PROJECT": "1"
    }
    return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, text=True).stdout


def by_python_tool(tool: str, needs: list[str], folder: Path, index: str) -> dict[str, str]:
    text = f'[project]\nname = "a"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = {json.dumps(needs)}\n'
    if tool == "uv":
        text += f'[[tool.uv.index]]\nname = "own"\nurl = "{index}"\nexplicit = true\n[tool.uv]\n'
        text += 'override-dependencies = ["flask>=3"]\nsources = { ledger-core = { index = "own" } }\n'
    else:
        text += "[tool.poetry]\npackage-mode = false\n"
        text += '[tool.poetry.dependencies]\nledger-core = { source = "own" }\n' * ("ledger-core" in needs)
        text += f'[[tool.poetry.source]]\nname = "own"\nurl = "{index}"\npriority = "explicit"\n'
    (folder / "pyproject.toml").write_text(text)
    output([UV, "sync", "-p", sys.executable] if tool == "uv" else [UV, "tool", "run", "poetry", "install"], folder)
    listed = json.loads(output([UV, "pip", "list", "-p", ".venv", "--format", "json"], folder))
    return {each["name"]: each["version"] for each in listed if each["name"] != "pip"}


def by_npm_tool(tool: str, needs: dict, folder: Path) -> dict[str, str]:
    command, forcing = NPM_TOOLS[tool]
    (folder / "package.json").write_text(json.dumps({"private": True} | needs).replace("FORCED", forcing))
    output(command.split(), folder)
    return {
        each.parent.name: json.loads(each.read_text())["version"] for each in folder.glob("node_modules/*/package.json")
    }


def locks(work: Path) -> None:
    private, agreed = Outside(), 0
    private.pypi(
        "ledger-core",
        {"1.0.0": {"files": {"ledger_core-1.0.0.dist-info/WHEEL": WHEEL, "ledger_core-1.0.0.dist-info/RECORD": ""}}},
    )
    cases = [(tool, needs) for tool in ("uv", "poetry") for needs in PYTHON_NEEDS] + [
        (tool, needs) for tool in NPM_TOOLS for needs in NPM_NEEDS
    ]
    for number, (tool, needs) in enumerate(cases):
        (folder := work / f"{tool}-{number}").mkdir(parents=True)
        is_npm = tool in NPM_TOOLS
        installed = (
            by_npm_tool(tool, needs, folder)
            if is_npm
            else by_python_tool(tool, needs, folder, f"{private.url}/pypi/simple")
        )
        with Context.create(repo=folder) as context:
            pins = context.project().workspace(None, "npm" if is_npm else "pypi").pins
        read = {name: pins[name].version if name in pins else None for name in installed}
        is_private_right = [name for name in installed if name in pins and pins[name].is_private] == [
            name for name in installed if "ledger" in name
        ]
        agreed += read == installed and is_private_right
        print(
            folder.name,
            len(installed),
            {name: (read[name], installed[name]) for name in installed if read[name] != installed[name]},
            is_private_right,
        )
    print(f"{agreed} of {len(cases)} projects agree")


def resolutions(work: Path) -> None:
    agreed = total = 0
    for folder in (each.parent for each in sorted(work.glob("*/*/pyproject.toml"))):
        with Context.create(repo=folder, timeout=300) as context:
            promise = next((each for each in promises_of(context.project()) if each.path == "pyproject.toml"), None)
            try:
                installs = wait_for(installs_of(promise, context.project(), context.lookup())) if promise else []
            except SourceError as error:
                print(folder.name, error)
                continue
        for install in installs:
            command = [
                UV,
                "pip",
                "compile",
                "pyproject.toml",
                "-q",
                "--no-config",
                "--no-sources",
                "--no-build",
                "--python-version",
                install.runtime,
            ]
            try:
                listing = output(
                    [*command, "--resolution", "lowest-direct" if install.end == "lowest" else "highest"], folder
                )
            except subprocess.CalledProcessError:
                print(folder.name, install.end, "uv itself cannot resolve it without building")
                continue
            theirs = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", listing))
            ours = {name: pin.version for name, pin in install.workspace.pins.items() if not pin.is_private}
            # At the lowest end only a floor is a promise.
            compared = (
                [name for name, (declared, _) in promise.required.items() if has_floor(declared)]
                if install.end == "lowest"
                else [*theirs, *ours]
            )
            differing = {
                name: (ours.get(name), theirs.get(name)) for name in compared if ours.get(name) != theirs.get(name)
            }
            agreed, total = agreed + (not differing), total + 1
            print(*([folder.name, install.end, differing] if differing else ()), end="\n" if differing else "")
    print(f"{agreed} of {total} resolutions agree")


{"locks": locks, "resolutions": resolutions}[sys.argv[1]](Path(sys.argv[2]).resolve())
