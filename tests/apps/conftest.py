import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from standin.github import ACTION, OWN
from standin.server import Reply


@pytest.fixture
def site(outside):
    with contextlib.ExitStack() as running:

        def start(**env):
            command = [sys.executable, "-m", "hearsay", "web", "--port", "0"]
            process = running.enter_context(
                subprocess.Popen(command, env=os.environ | env, stderr=subprocess.PIPE, text=True)
            )
            running.callback(process.kill)
            return running.enter_context(httpx2.Client(base_url=process.stderr.readline().split()[-1], timeout=60))

        yield start


@pytest.fixture
def comments(outside):
    held = []

    def listing(asked):
        if asked.method == "POST":
            held.append({"id": len(held), "user": OWN, "html_url": f"https://github.example/{len(held)}"} | asked.json)
            return Reply(held[-1], 201)
        start = (int(asked.query["page"]) - 1) * int(asked.query["per_page"])
        return held[start : start + int(asked.query["per_page"])]

    def edit(asked):
        held[int(asked.path.rpartition("/")[2])] |= asked.json
        return held[int(asked.path.rpartition("/")[2])]

    outside.routes |= {"/github/repos/o/r/issues/7/comments": listing, "/github/repos/o/r/issues/comments/*": edit}
    outside.routes["/github/user"] = Reply({}, 403)
    return held


@pytest.fixture
def step(outside, comments, tmp_path):
    """Runs the composite step's own shell lines, with this interpreter in place of the one that it installs."""
    python = tmp_path / "hearsay/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"')
    python.chmod(0o755)
    Path("json.py").write_text("raise SystemExit('the pull request ran')")
    check = next(each for each in ACTION["runs"]["steps"] if each.get("id") == "check")

    def run(body, event="pull_request", status=0, **given):
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()} | {"github-token": "s3cret"}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        env = {
            name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value)[1]] for name, value in check["env"].items()
        }
        pull = {"number": 7, "title": "Bump", "body": body}
        Path("event").write_text(json.dumps({event: pull | {"pull_request": {}}}))
        env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_REPOSITORY": "o/r", "GITHUB_EVENT_PATH": "event"}
        env |= {
            "GITHUB_OUTPUT": "output",
            "GITHUB_STEP_SUMMARY": "summary",
            "HEARSAY_GITHUB_URL": f"{outside.url}/github",
        }
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", check["run"]], env=os.environ | env, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (status, "")
        return done.stdout

    return run


@pytest.fixture
def oar(outside):
    files = {"1.0.0": "def row(pace=1): ...", "2.0.0": "def row(speed=1): ..."}
    outside.pypi("oarlock", {version: {"files": {"oarlock.py": code}} for version, code in files.items()})
    return "import oarlock\noarlock.row(pace=2)\n"
