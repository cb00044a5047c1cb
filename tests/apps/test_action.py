import base64
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from standin.registries import tarred
from standin.server import Reply

from hearsay.apps.action import MARKER

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."
OWN = {"login": "github-actions[bot]", "type": "Bot"}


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


def test_inputs_reach_the_script_only_as_variables():
    assert not any("${{" in each.get("run", "") for each in ACTION["runs"]["steps"])


def test_one_comment_is_created_then_updated(step, comments):
    step(FALSE, status=2, fail_on_contradicted="true")
    assert "1 contradicted" in comments[0]["body"] and "1 contradicted" in Path("summary").read_text()
    outputs = dict(line.split("=") for line in Path("output").read_text().split())
    assert outputs.keys() == ACTION["outputs"].keys() and outputs["comment-url"] == "https://github.example/0"
    step("Nothing to see.")
    assert len(comments) == 1 and "no claims found" in comments[0]["body"]


def test_its_own_comment_is_found_past_a_forged_one_among_150(step, comments):
    comments += [
        {"id": n, "user": {"login": "someone", "type": "User"}, "body": f"{MARKER} forged"} for n in range(150)
    ]
    comments[140] |= {"user": OWN}
    step(FALSE)
    assert [n for n, comment in enumerate(comments) if "forged" not in comment["body"]] == [140]


def test_an_empty_body_gets_a_comment_only_on_request(step, comments):
    step(None)
    assert comments == []
    step(None, comment_on_empty="true")
    assert len(comments) == 1


def test_a_read_only_token_falls_back_to_the_summary(outside, step):
    outside.fault = lambda asked, reply: Reply({}, 403) if asked.method == "POST" and "github" in asked.path else None
    assert "job summary" in step(FALSE)
    assert "The fix is in 2.0.2." in Path("summary").read_text()


def test_agents_comments_count_and_its_own_does_not(step, comments):
    for login, kind, version in (
        ("helper[bot]", "Bot", "1.3.0"),
        ("agent", "User", "1.4.0"),
        ("human", "User", "1.5.0"),
    ):
        comments.append(
            {"id": len(comments), "user": {"login": login, "type": kind}, "body": FALSE.replace("2.0.0", version)}
        )
    for _ in range(2):
        assert "2 claims: 2 contradicted" in step("", "issue", include_bot_comments="true", agent_logins="Agent")


def test_added_lines_become_annotations(outside, step):
    patch = "@@ -1 +1,2 @@\n buoy\n+tidewrack==2.1.7"
    outside.routes["/github/repos/o/r/pulls/7/files"] = [
        {"filename": "a,b/requirements.txt", "patch": patch},
        {"filename": "x.png"},
    ]
    assert "::error file=a%2Cb/requirements.txt,line=2,title=Hearsay::tidewrack 2.1.7" in step("", check_diff="true")


def test_a_long_report_stays_under_githubs_limit(step, comments):
    step("\n".join(f"pip install tidewrack==1.0.{n}" for n in range(1, 480)))
    assert 50_000 < len(comments[0]["body"]) < 65_536


def repository(outside, files):
    """As GitHub's API serves one commit."""
    blobs = {hashlib.sha1(content.encode()).hexdigest(): (path, content) for path, content in files.items()}
    tree = [{"path": path, "mode": "100644", "type": "blob", "sha": sha} for sha, (path, _) in blobs.items()]
    outside.routes["/github/repos/o/r/pulls/7"] = {"head": {"sha": "f00d"}}
    outside.routes["/github/repos/o/r/git/trees/f00d"] = {"tree": tree, "truncated": False}
    outside.routes["/github/repos/o/r/tarball/f00d"] = Reply(b"", 302, {"Location": "/codeload"})
    outside.routes["/codeload"] = tarred({f"o-r-f00d/{path}": content for path, content in files.items()})
    for sha, (_, content) in blobs.items():
        encoded = base64.encodebytes(content.encode()).decode()
        outside.routes[f"/github/repos/o/r/git/blobs/{sha}"] = {"content": encoded, "encoding": "base64"}


@pytest.mark.parametrize("others", [0, 100])
def test_a_workspace_package_is_known_with_no_checkout(outside, step, others):
    web = '{"dependencies": {\n"design-kit": "*",\n"invented-kit": "*"\n}}\n'
    files = {f"packages/{n}/package.json": f'{{"name": "own-{n}"}}' for n in range(others)}
    repository(outside, files | {"packages/kit/package.json": '{"name": "design-kit"}', "web/package.json": web})
    patch = '@@ -1,0 +2,2 @@\n+"design-kit": "*",\n+"invented-kit": "*"'
    outside.routes["/github/repos/o/r/pulls/7/files"] = [{"filename": "web/package.json", "patch": patch}]
    output = step("Run `pnpm add design-kit`.", check_diff="true")
    assert re.findall(r"::error file=(\S+),title", output) == ["web/package.json,line=3"]
    assert "1 contradicted" in output and "incomplete" not in output
    assert len(outside.paths("/github/repos/o/r/git/blobs")) == (0 if others else 2)


def test_an_unreadable_project_is_said_to_be(step):
    assert "incomplete" in step(FALSE)


@pytest.fixture
def threads(outside):
    held = []

    def listing(asked):
        start = (int(asked.query["page"]) - 1) * int(asked.query["per_page"])
        return held[start : start + int(asked.query["per_page"])]

    def reply(asked):
        held.append(
            {"id": 1000 + len(held), "user": OWN, "in_reply_to_id": int(asked.path.split("/")[-2])} | asked.json
        )
        return Reply(held[-1], 201)

    def add(body, line="tidewrack==2.1.0", path="requirements.txt", kind="Bot"):
        user, hunk = {"login": "reviewer", "type": kind}, f"@@ -1,2 +1,2 @@\n buoy\n-old\n+{line}"
        held.append({"id": len(held) + 1, "user": user, "body": body, "path": path, "diff_hunk": hunk, "side": "RIGHT"})

    outside.routes |= {"/github/repos/o/r/pulls/7/comments": listing, "/github/repos/o/r/pulls/7/comments/*": reply}
    return add, lambda: [each for each in held if each["user"] is OWN]


def test_a_wrong_bot_is_answered_once_in_its_thread(step, threads):
    add, replies = threads
    for _ in range(120):
        add("This version does not exist.", kind="User")
    add("This version does not exist. Did you mean 2.0.2?\n```suggestion\ntidewrack==2.0.7\n```")
    add("This version does not exist.", "tidewrack==2.1.7")
    step("", include_bot_comments="true")
    assert replies() == []
    for _ in range(2):
        step("", reply_to_bots="true")
        (reply,) = replies()
        assert reply["in_reply_to_id"] == 121 and "tidewrack 2.1.0 is on PyPI" in reply["body"]


@pytest.mark.parametrize(
    "body",
    ["This argument does not exist.", "`pace` is not a valid argument.", "This function has no `pace` parameter."],
)
def test_the_commented_line_says_which_argument(outside, step, threads, body):
    outside.pypi("oarlock", {f"1.{n}.0": {} for n in range(16)}, files={"oarlock.py": "def row(pace=1): ..."})
    repository(outside, {"requirements.txt": "oarlock==1.2.0\n"})
    threads[0](body, "oarlock.row(pace=2)", "a.py")
    step("", reply_to_bots="true")
    assert "oarlock.row accepts pace" in threads[1]()[0]["body"]


def test_a_forks_token_cannot_reply(outside, step, threads):
    threads[0]("Version 2.1.0 does not exist.")
    outside.fault = lambda asked, reply: Reply({}, 403) if asked.method == "POST" and "github" in asked.path else None
    assert "No reply was posted" in step("", reply_to_bots="true")
    assert "1 contradicted" in Path("summary").read_text()


def test_true_claims_alone_need_no_comment(step, comments):
    step(FALSE.replace("2.0.0", "2.0.2"), comment_only_on_findings="true")
    assert comments == []
    step(FALSE, comment_only_on_findings="true")
    assert len(comments) == 1
