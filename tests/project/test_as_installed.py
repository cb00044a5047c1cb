"""A project is read as its installer reads it, and what cannot be read is never cleared."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import hearsay
from hearsay.project import Project
from hearsay.project.trees import Overlay

BROKEN = {"a.py": "import hull\nhull.sail()", "requirements.txt": "hull==2.0.0\n"}
UV_LOCK = '[[package]]\nname = "{}"\nversion = "{}"\nsource = {{ registry = "{}" }}\n'
OWN_INDEX = "https://packages.example/simple"
SCRIPT = '# /// script\n# dependencies = ["hull==1.0.0"]\n# ///\nimport hull\nhull.sail()'
BUN = '{"workspaces": {"": {"name": "a",},}, "packages": {"b": ["kelp@1.2.0", "", {}, "sha512-x"],},}'


@pytest.fixture(autouse=True)
def published(outside):
    releases = {"1.0.0": "def sail(): ...", "2.0.0": "def row(): ..."}
    outside.pypi("hull", {version: {"files": {"hull/__init__.py": code}} for version, code in releases.items()})


def pin_in(files, ecosystem, name):
    tree = Overlay({path: (json.dumps(own) if isinstance(own, dict) else own).encode() for path, own in files.items()})
    return Project(tree).workspace("a", ecosystem).pins[name]


def needs(requirement, more=""):
    return {"pyproject.toml": f'[project]\ndependencies = ["{requirement}"]\n{more}'}


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        (
            needs("kelp<2", '[tool.uv]\noverride-dependencies = ["kelp>=2"]')
            | {"uv.lock": UV_LOCK.format("kelp", "2.1", "")},
            "kelp",
            "2.1",
        ),
        ({"requirements.txt": "kelp>=1\n-c c.txt", "c.txt": "kelp<2"}, "kelp", ">=1,<2"),
        (
            {"package.json": {"dependencies": {"kelp": "^1.0.0"}, "pnpm": {"overrides": {"kelp": "2.0.0"}}}},
            "kelp",
            "2.0.0",
        ),
        ({"package.json": {"dependencies": {"b": "npm:kelp@^1.0.0"}}, "bun.lock": BUN}, "b", "1.2.0"),
        (
            {
                "package.json": {"dependencies": {"b": "npm:kelp@^1.0.0"}},
                "yarn.lock": 'kelp@^1.1.0, "b@npm:kelp@^1.0.0":\n  version "1.2.0"',
            },
            "b",
            "1.2.0",
        ),
    ],
)
def test_the_release_that_is_installed(files, name, expected):
    pin = pin_in(files, "npm" if "package.json" in files else "pypi", name)
    assert (pin.version or pin.range) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": f"--extra-index-url {OWN_INDEX}\nrequests==2.0\nledger-core==1.0"},
        {"requirements.txt": "-r base.txt\nrequests==2.0\nledger-core==1.0", "base.txt": f"-i {OWN_INDEX}"},
        {
            "pyproject.toml": '[project]\ndependencies = ["requests", "ledger-core"]\n'
            f'[tool.uv]\nextra-index-url = ["{OWN_INDEX}"]'
        },
        {"requirements.txt": "requests\nledger-core", "uv.toml": f'[[index]]\nurl = "{OWN_INDEX}"'},
        {"uv.lock": UV_LOCK.format("requests", "2.0", OWN_INDEX) + UV_LOCK.format("ledger-core", "1.0", OWN_INDEX)},
        {
            "package.json": {"dependencies": {"lodash": "1.0.0", "ledger-core": "1.0.0"}},
            ".npmrc": f"registry={OWN_INDEX}",
        },
        {
            "package.json": {"dependencies": {"lodash": "1.0.0", "ledger-core": "1.0.0"}},
            ".yarnrc.yml": f"npmRegistryServer: {OWN_INDEX}",
        },
    ],
)
def test_another_index_hides_only_what_may_be_private(outside, in_project, files):
    ecosystem, public = ("npm", "lodash") if "package.json" in files else ("pypi", "requests")
    assert not pin_in(files, ecosystem, public).is_private and pin_in(files, ecosystem, "ledger-core").is_private
    assert not in_project(files, hearsay.check_files, ["."]).totals.contradicted
    assert not [path for path in outside.paths() if "ledger" in path]


def test_a_scope_of_yarns_has_its_own_registry(outside, in_project):
    files = {
        "package.json": {"dependencies": {"@ledger/core": "1.0.0", "@kelp/core": "1.0.0"}},
        ".yarnrc.yml": f"npmScopes:\n  ledger:\n    npmRegistryServer: {OWN_INDEX}",
    }
    assert not in_project(files, hearsay.check_files, ["."]).totals.contradicted
    asked = " ".join(outside.paths())
    assert "kelp" in asked and "ledger" not in asked


def test_a_lock_may_name_an_index_only_by_a_wheels_address():
    wheel = f'wheels = [{{url = "{OWN_INDEX}/ledger_core-1.0-py3-none-any.whl"}}]'
    files = {"pylock.toml": f'lock-version = "1.0"\n[[packages]]\nname = "ledger-core"\nversion = "1.0"\n{wheel}'}
    assert pin_in(files, "pypi", "ledger-core").is_private


def test_a_member_has_the_sources_of_its_workspace(outside, in_project):
    root = f"""[tool.uv.workspace]\nmembers = ["app"]\n[tool.uv.sources]\nledger-core = {{ index = "own" }}
        [[tool.uv.index]]\nname = "own"\nurl = "{OWN_INDEX}"\nexplicit = true"""
    member = '[project]\nname = "app"\ndependencies = ["ledger-core==1.0", "no-such-kelp==1.0"]'
    report = in_project({"pyproject.toml": root, "app/pyproject.toml": member}, hearsay.check_files, ["."])
    assert [claim.fields.package for claim in report.claims if claim.verdict == "contradicted"] == ["no-such-kelp"]
    assert not [path for path in outside.paths() if "ledger" in path]


def test_an_explicit_index_serves_only_what_names_it():
    files = needs("kelp", f'[[tool.uv.index]]\nname = "own"\nurl = "{OWN_INDEX}"\nexplicit = true')
    assert not pin_in(files, "pypi", "kelp").is_private


def test_a_script_has_its_own_dependencies(write, accused):
    write(BROKEN | {"script.py": SCRIPT})
    assert accused(".") == [("a.py", 2)]


@pytest.mark.parametrize(
    "damage",
    [
        {"requirements.txt": "<<<<<<< ours\nhull==1.0.0\n=======\nhull==2.0.0\n>>>>>>> theirs\n"},
        {"requirements.txt": "-r gone.txt\n"},
        {"requirements.txt": b"\0\1\2"},
        {"uv.lock": "[[package"},
        {"pyproject.toml": "[project"},
        {"a.py": "import hull\nhull.sail(("},
    ],
)
def test_no_damaged_input_passes_the_gate(write, commit, damage):
    commit({})
    write(BROKEN | damage)
    for way in (".", "--diff"):
        command = [sys.executable, "-m", "hearsay", "check", way, "--fail-on-contradicted", "--fail-on-incomplete"]
        assert subprocess.run(command, capture_output=True).returncode in (2, 3)


def test_an_override_with_a_selector_names_its_package(in_project):
    manifest = {"pnpm": {"overrides": {"driftlace@>=2.0.0-alpha.1 <2.0.0-beta.3": "2.0.0"}}}
    assert [claim.fields.package for claim in in_project({"package.json": manifest}).claims] == ["driftlace"]


def test_a_diff_is_checked_by_what_it_breaks(git, commit, write, accused):
    commit({"old/requirements.txt": "hull==1.0.0", "old/a.py": BROKEN["a.py"], "new/requirements.txt": "hull==2.0.0"})
    git("mv", "old/a.py", "new/a.py")
    assert accused("--diff") == [("new/a.py", 2)]
    commit(
        {
            "c.py": "import json as codec",
            "b.py": "from c import codec\ncodec.dumps(1)\ncodec.stale",
            "requirements.txt": "",
        }
    )
    write({"c.py": "import tomllib as codec"})
    assert ("b.py", 2) in accused("--diff") and ("b.py", 3) not in accused("--diff")


def test_a_widened_range_is_judged_at_what_it_lets_in(commit, write, accused):
    commit(BROKEN | {"requirements.txt": "hull>=1,<2"})
    write({"requirements.txt": "hull>=1,<3"})
    assert accused("--diff") == [("a.py", 2)]


def test_what_a_turn_broke_comes_back_twice_and_the_rest_is_left(commit, write, cli):
    def told(event):
        payload = {"session_id": "s", "cwd": ".", "hook_event_name": event, "last_assistant_message": "Done."}
        answer = json.loads(cli("hook", "claude-code", stdin=json.dumps(payload)).stdout or "{}")
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    commit({"requirements.txt": "hull==2.0.0"})
    write({"earlier.py": BROKEN["a.py"]})
    assert told("UserPromptSubmit") == ""
    Path("new.py").write_text("import hull\nhull.anchor()")
    first, second, third = told("Stop"), told("Stop"), told("Stop")
    assert "new.py:2" in first and "earlier.py" not in first and "new.py:2" in second and third == ""


def test_a_described_version_that_the_diff_lacks(commit, write, cli):
    commit({"requirements.txt": "tidewrack==2.0.0"})
    write({"requirements.txt": "tidewrack==2.0.2"})
    for version, is_noticed in (("2.1.0", True), ("2.0.2", False)):
        output = cli("check", "-", "--diff", "HEAD", stdin=f"Bump tidewrack from 2.0.0 to {version}.").stdout
        assert ("but the change moves it to 2.0.2" in output) == is_noticed


def test_a_change_is_followed_through_any_number_of_importers(commit, write, accused):
    chain = {f"m{n + 1}.py": f"from m{n} import codec" for n in range(5)}
    commit(chain | {"m0.py": "import json as codec", "m6.py": "from m5 import codec\ncodec.dumps(1)"})
    write({"m0.py": "import tomllib as codec"})
    assert accused("--diff") == [("m6.py", 2)]


def test_an_importer_that_does_not_parse_makes_a_diff_incomplete(commit, write, cli):
    commit({"c.py": "import json as codec", "b.py": "from c import codec\ncodec.dumps(("})
    write({"c.py": "import tomllib as codec"})
    assert "b.py" in cli("check", "--diff", "--fail-on-incomplete", status=3).stdout


def test_github_is_given_paths_from_the_root_and_no_baselined_finding(commit, cli, monkeypatch):
    commit({"requirements.txt": BROKEN["requirements.txt"], "app/a.py": BROKEN["a.py"]})
    monkeypatch.chdir("app")
    (result,) = json.loads(cli("check", "a.py", "--sarif").stdout)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "app/a.py"
    assert "::error file=app/a.py," in cli("check", ".", "--format", "github").stdout
    assert json.loads(cli("check", "a.py", "--sarif", "--write-baseline", "b.json").stdout)["runs"][0]["results"] == []


@pytest.mark.parametrize(
    "call",
    [
        "json.loads(  # hearsay: ignore\n    '(',\n    json.gone,\n)",
        "json.loads(\n    json.gone,\n    f(1))  # hearsay: ignore",
        "# hearsay: ignore\njson.loads(\n    json.gone,\n)",
    ],
)
def test_a_comment_on_the_first_or_last_line_of_a_call_covers_all_of_it(write, accused, call):
    write({"a.py": f"import json\njson.before()\n{call}\njson.after()"})
    assert accused("a.py") == [("a.py", 2), ("a.py", call.count("\n") + 4)]
