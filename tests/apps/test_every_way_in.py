"""One planted break, which only the project's pin makes a break, is found through every way in."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from standin.github import repository

import hearsay

CODE, PIN = "import hull\nhull.sail()\n", "hull==1.0.0\n"
PATCH = "@@ -0,0 +1,2 @@\n+import hull\n+hull.sail()"
FOUND = "In hull 1.0.0, hull has no `sail`."


@pytest.fixture(autouse=True)
def planted(outside, commit, write):
    releases = {"1.0.0": "def row(): ...", "2.0.0": "def sail(): ..."}
    outside.pypi("hull", {version: {"files": {"hull/__init__.py": code}} for version, code in releases.items()})
    commit({"requirements.txt": PIN, "pr.md": "Adds a call."})
    write({"a.py": CODE})
    repository(outside, {"requirements.txt": PIN, "a.py": CODE})
    outside.routes["/github/repos/o/r/pulls/7"] |= {"title": "Sail", "body": f"```python\n{CODE}```"}
    outside.routes["/github/repos/o/r/pulls/7/files"] = [{"filename": "a.py", "patch": PATCH}]


def reasons(report):
    return [claim["reason"] for claim in report["claims"] if claim["verdict"] == "contradicted"]


@pytest.mark.parametrize("way", [".", "a.py", "--diff", "pr.md --diff HEAD", "--github-pr o/r#7"])
def test_the_command_line(cli, way):
    assert reasons(json.loads(cli("check", "--json", *way.split()).stdout)) == [FOUND]


def test_a_pull_request_with_its_changes(cli, accused):
    assert accused("--github-pr", "o/r#7", "--diff") == [(None, 5), ("a.py", 2)]


def test_the_library():
    with hearsay.Context.create(repo=".") as context:
        reports = [hearsay.check_diff(context=context), hearsay.check_code(CODE, context=context)]
    assert [reasons(report.to_dict()) for report in (*reports, hearsay.check_files(["a.py"]))] == [[FOUND]] * 3


def test_fix(cli):
    assert reasons(json.loads(cli("fix", "a.py", "--json", "--agent-cmd", "true").stdout)["before"]) == [FOUND]


def test_the_hook(cli):
    stop = {"session_id": "s", "cwd": ".", "hook_event_name": "Stop", "last_assistant_message": "Done."}
    assert FOUND in cli("hook", "claude-code", stdin=json.dumps(stop)).stdout


def test_mcp():
    async def ask():
        server = StdioServerParameters(command=sys.executable, args=["-m", "hearsay", "mcp"], env=dict(os.environ))
        async with Client(server) as client:
            results = [await client.call_tool("hearsay_code", {"code": CODE}), await client.call_tool("hearsay_diff")]
        return [reasons(result.structured_content) for result in results]

    assert asyncio.run(ask()) == [[FOUND]] * 2


def test_the_page(site):
    client = site()
    assert reasons(client.post("/api/code", json={"code": CODE, "pins": PIN}).json()) == [FOUND]
    assert "hull has no <code>sail</code>" in client.post("/code", data={"code": CODE, "pins": PIN}).text


def test_the_action(step):
    output = step("Adds a call.", status=2, check_diff="true", fail_on_contradicted="true")
    assert "::error file=a.py,line=2" in output and FOUND in output


def test_pasted_python_that_looks_a_little_like_javascript():
    report = hearsay.check_code(f'{CODE}sender = message["from"]; import json', pins=PIN)
    assert reasons(report.to_dict()) == [FOUND]
