"""The locks in locks/ were written by the tools that their folders name. Only the hosts were taken out."""

import json
import shutil
from pathlib import Path

import pytest

import hearsay

LOCKS = Path(__file__).parent / "locks"


@pytest.fixture
def locked(outside):
    def lay_out(tool):
        shutil.copytree(LOCKS / tool, ".", dirs_exist_ok=True)
        for file in list(Path().rglob("*.txt")):
            text = file.read_text().replace("{{pypi}}", f"{outside.url}/pypi").replace("{{npm}}", f"{outside.url}/npm")
            file.rename(file.with_suffix("")).write_text(text)
        return hearsay.Context.create(repo=".").project()

    return lay_out


def meanings(project, file, ecosystem):
    pins = project.workspace(file, ecosystem).pins
    return {name: f"{pin.version or pin.range} {pin.basis}" for name, pin in pins.items() if not pin.is_private}


@pytest.mark.parametrize("tool", ["uv", "poetry", "pdm", "pipenv", "pylock"])
def test_python_locks(locked, tool):
    project = locked(tool)
    assert meanings(project, "app.py", "pypi") == {"python-dateutil": "2.8.2 lock", "six": "1.17.0 lock"}
    assert [pin.name for pin in project.workspace(None, "pypi").pins.values() if pin.is_direct] == ["python-dateutil"]
    assert project.workspace("app.py", "pypi").runtime.lowest == ("3.11" if tool == "pipenv" else "3.10")


def test_a_member_of_a_uv_workspace_uses_its_lock(locked):
    project = locked("uv")
    assert meanings(project, "libs/core/a.py", "pypi")["six"] == "1.17.0 lock"
    assert project.is_private("ledger_core")


@pytest.mark.parametrize("tool", ["npm", "pnpm", "yarn", "berry"])
def test_each_workspace_gets_its_own_version(locked, tool):
    project = locked(tool)
    assert meanings(project, "index.js", "npm") == {"is-number": "7.0.0 lock", "odd": "3.0.1 lock"}
    assert meanings(project, "apps/web/src/a.js", "npm")["is-number"] == "5.0.0 lock"
    assert project.workspace(None, "npm").pins["odd"].name == "is-odd"
    assert project.workspace(None, "npm").nested["is-number"] == ("5.0.0", "6.0.0", "7.0.0")
    assert project.is_private("design-kit")


@pytest.mark.parametrize(
    ("tool", "name"), [("npm", "package-lock.json"), ("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock")]
)
def test_a_named_lock_is_read_as_a_lock(outside, locked, cli, tool, name):
    locked(tool)
    outside.npm("is-number", {"5.0.0": {}, "7.0.0": {}})
    outside.npm("is-odd", {"3.0.1": {}})
    claims = json.loads(cli("check", "--json", name).stdout)["claims"]
    (false,) = [claim for claim in claims if claim["verdict"] != "supported"]
    assert len(claims) == 4 and false["statement"] == "is-number 6.0.0 exists on npm."
    assert "6.0.0" in Path(name).read_text().splitlines()[false["span"]["line"] - 1]


def lock(version):
    return f'[[package]]\nname = "kelp"\nversion = "{version}"\nsource = {{ registry = "" }}\n'


def wanting(requirement):
    return f'[project]\nname = "a"\ndependencies = ["{requirement}"]'


@pytest.mark.parametrize(
    ("files", "meaning"),
    [
        ({"a/pyproject.toml": wanting("kelp>=1"), "a/uv.lock": lock("1.2"), "uv.lock": lock("2.0")}, "1.2 lock"),
        ({"a/pyproject.toml": wanting("kelp>=2"), "a/uv.lock": lock("1.2")}, ">=2 range"),
        ({"a/pyproject.toml": wanting("kelp>=1"), "uv.lock": lock("1.2")}, ">=1 range"),
        ({"a/requirements.txt": "kelp==1.1", "poetry.lock": lock("2.0")}, "1.1 pin"),
        ({"pyproject.toml": wanting("kelp>=1"), "requirements.txt": "Kelp[x]==1.1 \\\n  --hash=sha256:0"}, "1.1 pin"),
        (
            {"a/requirements.txt": "-r ../deps/base.txt", "deps/base.txt": "-r ../a/requirements.txt\nkelp==1.3"},
            "1.3 pin",
        ),
        ({"requirements.txt": "kelp\n-c pins.txt", "pins.txt": "kelp==1.4  # why"}, "1.4 pin"),
        ({"requirements/base.txt": "kelp==1.5".encode("utf-16")}, "1.5 pin"),
        ({"requirements.txt": "kelp==1.1; python_version<'3.12'\nkelp==2.0; python_version>='3.12'"}, "None pin"),
        ({"pyproject.toml": '[tool.poetry.group.dev.dependencies]\nkelp = {version = "^1.2"}'}, "^1.2 range"),
        ({"setup.py": 'NEEDS = ["kelp~=1.2"]\nsetup(install_requires=NEEDS)'}, "~=1.2 range"),
        ({"setup.cfg": "[options]\ninstall_requires =\n  kelp<3"}, "<3 range"),
    ],
)
def test_the_nearest_lock_else_a_pin_else_a_range(write, files, meaning):
    write(files)
    assert meanings(hearsay.Context.create(repo=".").project(), "a/b/c.py", "pypi") == {"kelp": meaning}


def test_claims_in_two_workspaces_are_judged_by_their_own_locks(write, git, accused):
    for folder, version in (("old", "2.0.0"), ("new", "2.1.0")):
        write({f"{folder}/uv.lock": lock(version).replace("kelp", "tidewrack")})
        write({f"{folder}/README.md": "The tidewrack package supports Python 3.9."})
    assert accused(".") == [("new/README.md", 1)]


def test_a_catalog_entry_is_a_claim(write, accused):
    write({"pnpm-workspace.yaml": "packages:\n  - a/*\ncatalog:\n  flotsam: ^1.0.0\n  driftlace: ^1.99.0\n"})
    assert accused("pnpm-workspace.yaml") == [("pnpm-workspace.yaml", 5)]
