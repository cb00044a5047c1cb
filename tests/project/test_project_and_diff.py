import difflib
import json
import subprocess
from pathlib import Path

import pytest

from hearsay.model.errors import SettingsError


def project(**files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    return Path()


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\nname = "ledger-core"'},
        {"libs/ledger/pyproject.toml": '[project]\nname = "ledger_core"'},
        {"pyproject.toml": '[tool.uv.sources]\nledger-core = { git = "https://git.example/l" }'},
        {"pyproject.toml": '[tool.hearsay]\nprivate = ["ledger-*"]'},
        {"requirements.txt": "ledger-core @ git+https://git.example/l"},
        {
            "uv.lock": (
                '[[package]]\nname = "ledger-core"\nversion = "1.0"\nsource = { registry = '
                '"https://own.example/simple" }'
            )
        },
        {"package.json": '{"dependencies": {"ledger-core": "workspace:*"}}'},
        {"package-lock.json": '{"packages": {"node_modules/ledger-core": {"link": true}}}'},
    ],
)
def test_private_names_are_never_sent(outside, one, files):
    assert one("pip install ledger-core==1.0.0", repo=project(**files)).cause == "private"
    assert outside.asked == []


@pytest.mark.parametrize(
    "files",
    [
        {"poetry.lock": '[[package]]\nname = "tidewrack"\nversion = "2.0.0"'},
        {"Pipfile.lock": '{"default": {"tidewrack": {"version": "==2.0.0"}}}'},
        {"requirements.txt": "\ufefftidewrack==2.0.0\r\n"},
    ],
)
def test_the_locked_version_is_the_one_meant(one, files):
    assert one("The tidewrack package requires Python 3.8+.", repo=project(**files)).verdict == "supported"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"requirements.txt": "buoy"}, "supported"),
        ({"hearsay.toml": 'ecosystem = "pypi"'}, "supported"),
        ({"yarn.lock": 'buoy@^0.1.0:\n  version "0.1.0"\n'}, "contradicted"),
    ],
)
def test_the_project_settles_the_ecosystem(one, files, verdict):
    claim = one("The `buoy` package is MIT licensed.", repo=project(**files))
    assert claim.verdict == verdict
    assert "depends on which" not in claim.reason


def test_ignored_claims_are_left_out(check):
    assert check("pip install tidewrack==9.9.9", repo=project(**{"hearsay.toml": 'ignore = ["tide*"]'})).claims == ()


def test_project_settings_cannot_set_endpoints(check):
    with pytest.raises(SettingsError, match="only ignore, private, ecosystem and skip"):
        check("pip install tidewrack", repo=project(**{"hearsay.toml": 'pypi_url = "https://evil.example"'}))


def test_a_broken_lock_file_is_noted(check):
    assert check("pip install tidewrack", repo=project(**{"uv.lock": "[["})).notes == (
        "uv.lock could not be read, and was left out.",
    )


CHANGES = {
    "requirements.txt": ("buoy==9.0.0\ntidewrack==8.0.0\n", "buoy==9.0.0\ntidewrack==2.1.7\n"),
    "app.py": (
        "x = 1\n",
        'x = 1\nDATA = "tidewrack 1.3.0 fixes CVE-2023-1001"\n# tidewrack 1.4.0 fixes CVE-2023-1001.\n'
        'def f():\n    """tidewrack 2.0.2 fixes CVE-2023-1001."""\n',
    ),
    "web/a.ts": ("", "const a = 1; // driftlace 1.4.0 fixes CVE-2023-2002\n"),
    "docs/a.md": (
        "tidewrack 1.6.0 fixes CVE-2023-1001.\n",
        "tidewrack 1.6.0 fixes CVE-2023-1001.\n\nRun `npm i flotsam`.\n",
    ),
}
EXPECTED = {
    ("requirements.txt", 2, "contradicted"),
    ("app.py", 3, "contradicted"),
    ("app.py", 5, "supported"),
    ("web/a.ts", 1, "contradicted"),
    ("docs/a.md", 3, "supported"),
}


def places(done):
    return {(c["span"]["file"], c["span"]["line"], c["verdict"]) for c in json.loads(done.stdout)["claims"]}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_diff_gives_the_claims_of_added_lines(cli, line_end):
    diff = "".join(
        "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}"))
        for name, (old, new) in CHANGES.items()
    ).replace("\n", line_end)
    done = cli("check", "--diff", "-", "--json", stdin=diff)
    assert places(done) == EXPECTED
    for claim in json.loads(done.stdout)["claims"]:
        assert diff[claim["span"]["start"] : claim["span"]["end"]] in claim["source_sentence"]
        assert claim["fields"]["package"] in claim["source_sentence"]


def test_a_revision_is_compared_by_git(cli):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    project(**{name: old for name, (old, _) in CHANGES.items()})
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "a"]):
        subprocess.run([*git, *command], check=True)
    project(**{name: new for name, (_, new) in CHANGES.items()})
    assert places(cli("check", "--json", "--diff")) == EXPECTED
    assert places(cli("check", "--json", "--diff", "staged")) == set()
    assert "git cannot compare" in cli("check", "--diff", "no-such-branch", status=64).stderr
