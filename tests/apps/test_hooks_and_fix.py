import json
import sys
from pathlib import Path

import pytest
import yaml
from standin.chat import scripted
from standin.server import Reply

import hearsay

FALSE, TRUE = "tidewrack 2.0.0 fixes CVE-2023-1001.", "tidewrack 2.0.2 fixes CVE-2023-1001."
COMMON = {"session_id": "abc123", "transcript_path": "t.jsonl", "cwd": ".", "permission_mode": "default"}


@pytest.fixture
def hook(cli):
    def run(event, **fields):
        printed = cli("hook", "claude-code", stdin=json.dumps(COMMON | {"hook_event_name": event} | fields)).stdout
        return json.loads(printed) if printed else None

    return run


def bash(command):
    return {"tool_name": "Bash", "tool_input": {"command": command, "description": "Run it"}, "tool_use_id": "toolu_1"}


def test_stop_sends_the_agent_back_once(hook):
    answer = hook("Stop", stop_hook_active=False, last_assistant_message=FALSE)
    assert answer["decision"] == "block" and "The fix is in 2.0.2." in answer["reason"]
    assert hook("Stop", stop_hook_active=True, last_assistant_message=FALSE) is None
    assert hook("Stop", stop_hook_active=False, last_assistant_message=TRUE) is None


@pytest.mark.parametrize(
    "command",
    [
        f'git add . && git -C . commit -am "{FALSE}"',
        f'git commit -m "$(cat <<\'EOF\'\nBump "it"\n\n{FALSE} It\'s done.\nEOF\n)"',
        f"gh pr create --title Bump \\\n  --body='{FALSE}'",
        f"gh pr create --body-file - <<EOF\n{FALSE}\nEOF",
        "gh pr create -F body.md",
    ],
)
def test_a_false_message_is_denied_once(hook, command):
    Path("body.md").write_text(FALSE)
    assert hook("PreToolUse", **bash(command))["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert hook("PreToolUse", **bash(command)) is None


def test_other_commands_pass(hook):
    assert hook("PreToolUse", **bash(f'git commit -m Bump; grep -m "{FALSE}" notes')) is None


@pytest.mark.parametrize(
    ("stdin", "env"),
    [
        ("{", {}),
        ("[]", {}),
        (json.dumps({"hook_event_name": "Stop", "last_assistant_message": FALSE}), {"HEARSAY_TIMEOUT": "x"}),
    ],
)
def test_the_hook_never_blocks_on_its_own_failure(cli, stdin, env):
    done = cli("hook", "claude-code", stdin=stdin, env=env)
    assert (done.stdout, "nothing was checked" in done.stderr) == ("", True)


def test_a_commit_message_is_read_without_gits_comments(cli):
    Path("message").write_text(f"Bump\n\n# {FALSE}\n# ------ >8 ------\n{FALSE}")
    cli("hook", "commit-msg", "message")
    Path("message").write_text(FALSE)
    cli("hook", "commit-msg", "message", status=2)


def test_init_keeps_what_is_there(cli):
    Path(".claude").mkdir()
    own = {"hooks": [{"type": "command", "command": "true"}]}
    Path(".claude/settings.json").write_text(json.dumps({"model": "m", "hooks": {"Stop": [own]}}))
    Path(".pre-commit-config.yaml").write_text("# mine\nrepos:\n-   repo: meta\n    hooks: []\nci: {}\n")
    for target in ("claude-code", "pre-commit", "github"):
        assert "Wrote" in cli("init", target, "--action", "o/hearsay@abc").stdout
        assert "already set up" in cli("init", target).stdout
    settings = json.loads(Path(".claude/settings.json").read_text())
    assert (settings["model"], settings["hooks"]["Stop"][0], len(settings["hooks"]["Stop"])) == ("m", own, 2)
    config = Path(".pre-commit-config.yaml").read_text()
    assert config.startswith("# mine") and [each["repo"] for each in yaml.safe_load(config)["repos"]] == [
        "local",
        "meta",
    ]
    assert "uses: o/hearsay@abc" in Path(".github/workflows/hearsay.yml").read_text()


def test_init_leaves_a_broken_file_alone(cli):
    Path(".claude").mkdir()
    Path(".claude/settings.json").write_text("{oops")
    cli("init", "claude-code", status=64)
    assert Path(".claude/settings.json").read_text() == "{oops"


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
