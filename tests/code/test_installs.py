"""What a manifest allows, resolved by the real uv against a loopback index."""

import json
from pathlib import Path

import pytest

import hearsay

OLD, BOTH, NEW = "def sail(wind=1): ...", "def sail(wind=1): ...\ndef row(): ...", "def row(): ..."
CALLS_ON = "import hull\nclass Crew:\n    def __init__(self, **options):\n        hull.sail(wind=2)"


@pytest.fixture(autouse=True)
def published(outside):
    releases = {"1.0.0": OLD, "1.1.0": OLD, "1.2.0": BOTH, "1.3.0": BOTH, "2.0.0": NEW}
    outside.pypi("hull", {version: {"files": {"hull/__init__.py": code}} for version, code in releases.items()})
    for name, needs, code in [
        ("mast", "hull>=1.2,<2", ""),
        ("keel", "hull>=1", "from hull import sail"),
        ("crew", "hull>=1", CALLS_ON),
    ]:
        outside.pypi(name, {"1.0.0": {"files": {f"{name}/__init__.py": code}, "requires_dist": [needs]}})
    exports = {"1.0.0": "export function a() {}", "1.1.0": "export function a() {}\nexport function b() {}"}
    manifest = json.dumps({"type": "module", "main": "index.js"})
    outside.npm("knots", {v: {"files": {"package.json": manifest, "index.js": code}} for v, code in exports.items()})


def package(needs, code, more="", python="3.10"):
    head = f'[project]\nname = "demo"\nversion = "1"\nrequires-python = ">={python}"\n'
    return {
        "pyproject.toml": f"{head}dependencies = {json.dumps(needs)}  # ours\n{more}\n[build-system]\n",
        "demo/__init__.py": code,
    }


def npm_package(code, **fields):
    return {"package.json": {"name": "demo", "version": "1.0.0", "exports": "./index.mjs"} | fields, "index.mjs": code}


def false(report):
    return [claim for claim in report.claims if claim.verdict == "contradicted"]


IN_A_BRANCH = "import asyncio, sys\ndef run(job, loop):\n    if loop:\n        asyncio.run(job, loop_factory=loop)"
BY_VERSION = "import sys\nif sys.version_info >= (3, 12):\n    from . import newer"
CHOOSES = "def main():\n    run(job, fast if sys.version_info >= (3, 12) else None)"
VISITS = "from __future__ import annotations\nimport ast\ndef visit(node: {}):\n    return cast(ast.TypeAlias, node)"
IN_A_PACKAGE_WITH_SETUP = {"demo/a/__init__.py": "from hull import sail", "demo/a/setup.py": "def read(): ..."}
BACKPORT = "import sys\nif sys.version_info < (3, 11):\n    import mast"


@pytest.mark.parametrize(
    ("files", "kind", "words"),
    [
        (package(["hull>=1.0"], "from hull import sail"), "install-fresh", "`hull>=1.0,<2`"),
        (package(["hull>=1.0,<2"], "from hull import row"), "install-lowest", "`hull>=1.2.0,<2`"),
        (package(["hull>=1.0"], "from hull import row, sail"), "install-fresh", "`hull>=1.2.0,<2`"),
        (package(["hull>=1.0", "mast>=1"], "from hull import row, sail"), None, None),
        (package(["hull"], "from hull import row"), None, None),
        (package(["hull>=2", "mast"], "import hull"), "install-conflict", "mast"),
        ({"requirements.txt": "keel==1.0.0", "app.py": "import keel"}, "install-fresh", "`hull<2`"),
        ({"requirements.txt": "crew==1.0.0", "app.py": "import crew"}, None, None),
        ({"requirements.txt": "keel==1.0.0\nhull==1.3.0", "app.py": "import keel"}, None, None),
        (package(["hull"], "import mast", '[project.optional-dependencies]\nx = ["mast"]'), "undeclared-import", "`x`"),
        (
            package(["hull"], "def f():\n    import mast\ntry:\n    import keel\nexcept ImportError:\n    pass"),
            None,
            None,
        ),
        (package(["hull"], "") | {"tests/test_a.py": "import mast", "demo/extra.py": "import mast"}, None, None),
        (package([], BACKPORT), "undeclared-import", "3.10"),
        (package(["mast; python_version < '3.11'"], BACKPORT), None, None),
        (package([], "def f[T](a: T): ..."), "runtime-syntax", "3.12"),
        (package([], "def f[T](a: T): ...", python="3.12"), None, None),
        (package([], "def f(a: str | None): ...", python="3.9"), "runtime-syntax", "__future__"),
        (package([], "from __future__ import annotations\ndef f(a: str | None): ...", python="3.9"), None, None),
        (package([], "import cgi"), "runtime-name", "cgi"),
        (package([], IN_A_BRANCH), "parameter_exists", "loop_factory"),
        (package([], f"{IN_A_BRANCH}\n{CHOOSES}"), None, None),
        (package([], f"{IN_A_BRANCH}\n{CHOOSES}".replace("loop_factory", "loop_maker")), "parameter_exists", "maker"),
        (package([], BY_VERSION) | {"demo/newer.py": "from typing import override"}, None, None),
        (
            package([], "from . import newer") | {"demo/newer.py": "from typing import override"},
            "symbol_exists",
            "3.12",
        ),
        (package([], VISITS.format("ast.TypeAlias")), None, None),
        (package([], VISITS.format("ast.Name")), "symbol_exists", "TypeAlias"),
        (package([], "import os, pathlib", python="2.7"), None, None),
        (package([], "import os\nos.getcwdu()", python="2.7"), "runtime-name", "3.13"),
        (package([], "") | {"demo/_smoke_tests/a.py": "def f[T](a: T): ..."}, None, None),
        (package(["hull>=1.0"], "") | IN_A_PACKAGE_WITH_SETUP, "install-fresh", "`hull>=1.0,<2`"),
        (package(["hull>=1.0"], "from hull import sail", '[tool.hearsay]\nskip = ["fresh", "runtime"]'), None, None),
        (package(["hull>=1.0"], "from hull import sail  # hearsay: ignore"), None, None),
        (npm_package('import { b } from "knots";', dependencies={"knots": "^1.0.0"}), "install-lowest", "^1.1.0"),
        (npm_package('import { b } from "knots";', dependencies={"knots": "^1.1.0"}), None, None),
        (npm_package('import "knots";', devDependencies={"knots": "^1.1.0"}), "undeclared-import", "devDependencies"),
        (npm_package('import "knots";', devDependencies={"knots": "^1.1.0"}, private=True), None, None),
    ],
)
def test_a_project(in_project, files, kind, words):
    found = false(in_project(files, hearsay.check_files, ["."]))
    assert [claim.kind for claim in found] == [kind] * bool(kind)
    assert all(words in f"{claim.reason} {claim.correction}" for claim in found)


def test_what_comes_only_with_another_dependency_is_a_warning(in_project):
    report = in_project(package(["mast"], "import hull"), hearsay.check_files, ["."])
    assert not false(report) and any("not declared" in each for claim in report.claims for each in claim.warnings)


def test_a_resolution_that_lacks_data_is_a_gap(outside, in_project):
    del outside.routes["/pypi/simple/hull/"]
    report = in_project(package(["hull>=1.0"], "from hull import sail"), hearsay.check_files, ["."], complete=False)
    assert not false(report) and "could not be resolved" in report.coverage.gaps[0]


def test_fix_writes_the_range_and_keeps_the_rest(write, cli):
    files = package(["hull >= 1.0"], "from hull import sail")
    before = b"\xef\xbb\xbf" + files["pyproject.toml"].replace("\n", "\r\n").encode()
    write(files | {"pyproject.toml": before})
    assert "+dependencies" in cli("check", ".", "--fix", "--dry-run").stderr
    assert Path("pyproject.toml").read_bytes() == before
    cli("check", ".", "--fix", "--fail-on-contradicted")
    assert Path("pyproject.toml").read_bytes() == before.replace(b">= 1.0", b">=1.0,<2")
    assert "Nothing can be fixed" in cli("check", ".", "--fix").stderr


def test_a_diff_is_blamed_only_for_what_it_brings_in(commit, write, accused):
    commit(package(["hull>=1.0"], "import hull"))
    write({"demo/__init__.py": "import hull\nhull.sail()"})
    assert accused("--diff") == [("pyproject.toml", 5)]
    commit({})
    write({"demo/__init__.py": "import hull\nhull.sail()\nx = 1"})
    assert accused("--diff") == []


def test_an_upgrade_follows_a_call_into_another_dependency(outside, in_project):
    later = {"1.0.0": OLD, "2.0.0": "def sail(): ..."}
    outside.pypi("hull", {version: {"files": {"hull/__init__.py": code}} for version, code in later.items()})
    files = {"requirements.txt": "crew==1.0.0\nhull==1.0.0", "app.py": "import crew\ncrew.Crew()"}
    (claim,) = false(in_project(files, hearsay.check_upgrade, ["hull==2.0.0"]))
    assert "passes `wind`" in claim.reason
    (row,) = in_project({"app.py": "import crew"}, hearsay.check_upgrade, ["hull>=2"]).upgrades
    assert (row.clear, row.why_unchecked) == (None, "no use of it was found")


def test_the_bundled_project_replays(cli):
    report = json.loads(cli("demo", "project", "--json", "--fail-on-incomplete").stdout)
    assert [claim["correction"] for claim in report["claims"] if claim["edit"]] == [
        "It holds with `httpx>=0.26,<0.28`."
    ]


@pytest.mark.parametrize(("end", "release"), [("lowest", "1.2.0"), ("latest", "1.3.0")])
def test_an_upgrade_goes_to_the_ends_that_an_installer_would_choose(in_project, end, release):
    files = package(["hull>=1", "mast>=1"], "from hull import row, sail")
    report = in_project(files, hearsay.check_upgrade, (), **{end: True})
    assert ([each.new for each in report.upgrades if each.package == "hull"], false(report)) == ([release], [])


def test_dependencies_that_a_build_works_out_are_said_to_be_unchecked(in_project):
    files = package([], "import hull")
    files["pyproject.toml"] = files["pyproject.toml"].replace("dependencies = []", 'dynamic = ["dependencies"]')
    assert any("only a build can tell" in note for note in in_project(files, hearsay.check_files, ["."]).notes)
