import re
from pathlib import Path

import pytest
from standin.github import ACTION, OWN, repository
from standin.server import Reply

from hearsay.apps.action import MARKER

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."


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
