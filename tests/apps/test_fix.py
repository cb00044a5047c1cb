import json
import sys
from pathlib import Path

import pytest
from standin.chat import scripted
from standin.server import Reply

import hearsay

FALSE, TRUE = "tidewrack 2.0.0 fixes CVE-2023-1001.", "tidewrack 2.0.2 fixes CVE-2023-1001."


@pytest.mark.parametrize(
    ("rewrites", "rounds", "fixed", "flagged"),
    [
        ([TRUE], 1, True, False),
        ([FALSE, TRUE], 2, True, False),
        ([FALSE] * 3, 2, False, False),
        (["All good now."], 1, False, True),
    ],
    ids=["fixes", "fixes at last", "fails", "cheats"],
)
def test_the_loop(outside, rewrites, rounds, fixed, flagged):
    prompts, replies = [], iter(rewrites)
    result = hearsay.fix(FALSE, rewrite=lambda prompt: prompts.append(prompt) or next(replies))
    assert (result.rounds, result.fixed, result.fewer_claims) == (rounds, fixed, flagged)
    assert all(words in prompts[0] for words in (FALSE, "The fix is in 2.0.2.", "osv.dev"))


def test_a_command_is_the_writer_and_gets_no_shell(cli):
    Path("agent.py").write_text(
        f"import sys\nassert sys.argv[1] == '$HOME;' and 'CVE' in sys.stdin.read()\nprint({TRUE!r})"
    )
    shown = cli("fix", "--agent-cmd", f"{sys.executable} agent.py $HOME;", "--out", "new.md", stdin=FALSE).stdout
    assert all(words in shown for words in ("Fixed in 1 round", f"-{FALSE}", f"+{TRUE}"))
    assert Path("new.md").read_text().strip() == TRUE


@pytest.mark.parametrize(("reply", "status", "text"), [(TRUE, 0, TRUE), (Reply(status=403), 2, FALSE)])
def test_a_model_is_the_writer(outside, cli, reply, status, text):
    env = scripted(outside, writer=[reply]) | {"HEARSAY_FIX_MODEL": "writer"}
    assert (
        json.loads(cli("fix", "--json", "--fail-on-contradicted", stdin=FALSE, env=env, status=status).stdout)["text"]
        == text
    )


def test_feedback_is_only_the_message(cli):
    assert cli("check", "--feedback", stdin=FALSE).stdout.startswith("Hearsay checked your text")
    assert cli("check", "--feedback", stdin=TRUE).stdout == ""


def test_sarif_has_the_file_and_region(cli):
    Path("a b.md").write_text(f"Hello.\n\n{FALSE}")
    (result,) = json.loads(cli("check", "--sarif", "a b.md").stdout)["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("error", "a%20b.md", 3)
