"""The presets, with stand-ins for the programs. `make agents` runs the real ones."""

import json
import os
import sys
from pathlib import Path

import pytest
from standin.docs import sphinx

CLAIM = "`tidewrack.drain` waits for the tide, says @notes."
VOTE = json.dumps({"verdict": "contradicted", "quote": "It doesn't wait for the tide - use a timer", "reason": "No."})
PROGRAM = """#!{python}
import json, os, sys, time
seen = dict(arguments=sys.argv[1:], prompt=sys.stdin.read(), files=os.listdir(), env=dict(os.environ))
print(json.dumps(seen), file=open({log!r}, "a"))
{then}
"""
SHAPES = {
    "claude": lambda text: json.dumps({"result": text}),
    "codex": str,
    "gemini": lambda text: json.dumps({"response": text}),
}


@pytest.fixture
def install(outside, monkeypatch, tmp_path):
    for name, value in sphinx(outside).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "bin").mkdir()
    log = tmp_path / "calls"

    def run(name, then):
        program = tmp_path / "bin" / name
        program.write_text(PROGRAM.format(python=sys.executable, log=str(log), then=then))
        program.chmod(0o755)
        return lambda: [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    return run


def verdict(cli, *options, **env):
    (claim,) = json.loads(cli("claim", CLAIM, "--json", *options, env=env).stdout)["claims"]
    return claim


@pytest.mark.parametrize(
    ("name", "flag"), [("claude", "--safe-mode"), ("codex", "--ephemeral"), ("gemini", "--policy")]
)
def test_a_preset_judges_in_an_empty_folder_with_no_keys(cli, install, name, flag):
    calls = install(name, f"print({SHAPES[name](VOTE)!r})")
    assert verdict(cli, "--judge", f"{name}:small", GITHUB_TOKEN="s3cret")["verdict"] == "contradicted"
    first, second = calls()
    assert flag in first["arguments"] and first["arguments"][-2:] == ["--model", "small"]
    assert first["files"] == [] and "@" not in first["prompt"] and "s3cret" not in json.dumps(first)
    assert "HEARSAY_NESTED" in first["env"] and "No." not in second["prompt"]


@pytest.mark.parametrize(
    ("then", "words"),
    [
        ("""sys.exit(print('{"result": "Not logged in"}') or 1)""", "Not logged in"),
        ("""print('{"result": null}')""", "no whole reply"),
        ("time.sleep(60)", "within 1 seconds"),
    ],
)
def test_a_failure_is_named_and_not_retried(cli, install, then, words):
    calls = install("claude", then)
    claim = verdict(cli, "--judge", "claude", HEARSAY_LLM_TIMEOUT="1")
    assert words in claim["votes"][0]["discarded"] and len(calls()) == 1


def test_it_is_never_on_unasked(cli, install):
    calls = install("claude", "")
    Path(".env").write_text("HEARSAY_JUDGE_MODELS=claude\nHEARSAY_EXTRACT_MODEL=claude:small")
    assert verdict(cli)["cause"] == verdict(cli, "--judge", "claude", HEARSAY_NESTED="1")["cause"] == "not_configured"
    assert verdict(cli, "--judge", "claude", PATH=f"bin{os.pathsep}.")["reason"] == "claude is not on the PATH."
    assert "--judge claude" in cli("doctor").stdout and calls() == []


def test_a_preset_is_a_writer_too(cli, install):
    calls = install("codex", "print('tidewrack 2.0.2 fixes CVE-2023-1001.')")
    assert "Fixed in 1" in cli("fix", "--agent-cmd", "codex", stdin="tidewrack 2.0.0 fixes CVE-2023-1001.").stdout
    assert "read-only" in calls()[0]["arguments"]
