import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.apps.agents.installing import installed_by
from hearsay.apps.agents.publishing import published_by
from hearsay.apps.agents.shell import commands_in

F = "tidewrack 2.0.0 fixes CVE-2023-1001."


@pytest.fixture
def hook(cli):
    def run(event, env=None, **fields):
        payload = {"session_id": "s", "cwd": ".", "hook_event_name": event} | fields
        answer = json.loads(cli("hook", "claude-code", stdin=json.dumps(payload), env=env).stdout or "{}")
        return answer.pop("hookSpecificOutput", {}) | answer

    return run


@pytest.fixture
def refusal(hook):
    def run(command, tool="Bash", **options):
        return hook("PreToolUse", tool_name=tool, tool_input={"command": command}, **options).get(
            "permissionDecisionReason"
        )

    return run


def published(script):
    return "\n".join(text for each in commands_in(script, Path()) for text in published_by(each))


@pytest.mark.parametrize(
    "script",
    [
        f'git add . && git -C . commit -am "{F}"',
        f'git commit -m "$(cat <<\'EOF\'\nBump "it"\n\n{F} It\'s done.\nEOF\n)"',
        f"gh pr create --title Bump \\\n  --body='{F}'",
        f"git push && gh pr create --body-file - <<EOF\n{F}\nEOF",
        'gh pr create --body "$(cat sub/body.md)"',
        'gh pr edit 7 --body "$(< sub/body.md)"',
        f"BODY=$(cat <<'EOF'\n{F}\nEOF\n)\ngh pr create --body \"$BODY\"",
        "cd sub && gh pr create --body-file body.md",
        f"gh -R a/b pr create -b '{F}'",
        f'git -C "my repo" commit -m "{F}"',
        "git -C sub commit -F body.md",
        f'echo "{F}" | git commit -F -',
        f"printf '%s\\n' Bump '{F}' | git commit --file=-",
        f"git commit -m $'Bump\\n\\n{F}'",
        f"# Let's commit\ngit commit -m '{F}'",
        f"cat > new.md <<EOF\n{F}\nEOF\ngh issue create -F new.md",
        f"cat <<EOF | gh pr comment 7 -F -\n{F}\nEOF",
        f"gh pr review 7 -c -b '{F}'",
        f"gh release create v1 --notes '{F}'",
        f"gh api repos/o/r/issues/7/comments -f body='{F}'",
        f"glab mr create -d '{F}'",
        f"bash -lc \"git commit -m '{F}'\"",
        f"git commit -m @'\n{F}\n'@",
    ],
)
def test_what_is_published(write, script):
    write({"sub/body.md": F})
    assert F in published(script)


@pytest.mark.parametrize(
    "script",
    [
        f'git commit -m Bump; grep -m "{F}" notes',
        f"cat > test_x.py <<EOF\n{F}\nEOF\ngit commit -F msg.txt",
        f"gh pr list --search '{F}'",
        f"echo \"git commit -m '{F}'\"",
    ],
)
def test_what_is_not(write, script):
    write({"msg.txt": "Fix typo"})
    assert F not in published(script)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("sudo .venv/bin/python3 -m pip install -U a-b==1.0 'c-d>=2' 2>&1 | tail", "a-b 1.0, c-d >=2"),
        ("uv pip install a-b; uv add --dev c-d && poetry add e-f@^1", "a-b, c-d, e-f ^1"),
        (
            "cd web && pnpm --filter ui add a-b@1.0.0; yarn add c-d; bun add e-f; npx g-h init",
            "a-b 1.0.0, c-d, e-f, g-h",
        ),
        ("npm --prefix web install a-b", "a-b"),
        (
            "cargo add a-b@1; go get a.example/b@v1.0.0; gem install c-d -v 1.0; dotnet add package E.F",
            "a-b ^1, a.example/b v1.0.0, c-d 1.0, E.F",
        ),
        ("pip install -e . ./dist/a.whl git+https://git.example/a -r r.txt; npm i ../a github:o/r", ""),
        ("pip install -i https://index.example a-b; npm i --registry=https://index.example c-d", ""),
        ("export PIP_EXTRA_INDEX_URL=https://index.example; pip install a-b", ""),
        ('echo pip install a-b; pip install "$NAME"; npx own-tool', ""),
    ],
)
def test_what_is_installed(write, script, expected):
    write({"node_modules/.bin/own-tool": ""})
    claims = [claim for each in commands_in(script, Path()) for claim in installed_by(each)]
    assert ", ".join(claim.statement.partition(" exists")[0] for claim in claims) == expected


PIECES = (
    'git commit -m -F - gh pr create pip install a $A "$( ) " \' <<E E \n | && ; > < cat echo printf %s'
    " cd A= $' \\ ` ( bash -c"
)


@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=25).map(" ".join))
def test_any_script_is_read(script):
    for each in commands_in(script, Path()):
        assert all(isinstance(text, str) for text in published_by(each))
        assert all(claim.fields.package for claim in installed_by(each))


def test_only_the_same_text_passes_on_a_second_try(refusal):
    assert refusal(f"git commit -m '{F}'", "PowerShell")
    assert refusal(f"gh pr create --body 'Also, {F}'")
    assert not refusal(f"git commit -m '{F}'")


def test_a_cache_that_cannot_be_written_changes_nothing(refusal, tmp_path):
    Path("file").touch()
    env = {"HEARSAY_CACHE_DIR": "file/cache", "TMPDIR": str(tmp_path)}
    assert [bool(refusal(f"git commit -m '{F}'", env=env)) for _ in range(2)] == [True, False]


def test_an_invented_name_gets_the_likely_one(refusal):
    assert "You may mean requests." in refusal("pip install reqeusts")


def test_malware_never_passes(outside, refusal):
    outside.npm("lodahs", {"0.0.1-security": {}}, description="security holding package")
    outside.advisory("MAL-2024-1", "buoy", "introduced 0")
    assert all("malware record" in refusal("pip install buoy") for _ in range(2))
    assert "the popular lodash" in refusal("npm i lodahs")


def test_what_is_only_doubtful_passes_with_a_warning(outside, hook):
    outside.pypi("reqeusts", {"1.0.0": {}, "1.1.0": {"date": date.today().isoformat()}})
    command = "pip install tidewrack==2.0.1 reqeusts && npm i flotsam"
    answer = hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert "permissionDecision" not in answer and answer["additionalContext"] == answer["systemMessage"]
    assert all(each in answer["systemMessage"] for each in ("yanked", "deprecated", "near-twin", "came out today"))


def test_an_edit_is_checked_on_its_own_lines_and_a_pin_for_its_effects(outside, commit, write, hook):
    outside.pypi("oar", {"1.0.0": {"files": {"oar.py": "def row(pace): ..."}}, "2.0.0": {"files": {"oar.py": "x = 1"}}})
    commit({"requirements.txt": "oar==1.0.0\n", "a.py": "import oar\noar.steer()\noar.row(1)\n"})

    def edit(path, old, new):
        write({path: Path(path).read_text().replace(old, new)})
        given = {"file_path": str(Path(path).resolve()), "old_string": old, "new_string": new}
        return hook("PostToolUse", tool_name="Edit", tool_input=given).get("additionalContext", "")

    assert edit("a.py", "row(1)", "row(2)") == ""
    feedback = edit("a.py", "row(2)", "row(speed=2)")
    assert "a.py:3" in feedback and "steer" not in feedback
    assert "oar has no `row`" in edit("requirements.txt", "1.0.0", "2.0.0")


def test_the_answer_may_be_only_in_the_transcript(hook):
    said = {"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": F}]}}
    Path("t.jsonl").write_text(json.dumps(said) + '\n{"type": "system"}\n')
    assert "The fix is in 2.0.2." in hook("Stop", transcript_path="t.jsonl")["additionalContext"]


def test_a_long_list_fits_the_agents_limits(hook):
    text = "\n".join(f"pip install tidewrack==1.0.{n}" for n in range(1, 90))
    assert len(hook("Stop", last_assistant_message=text)["additionalContext"]) < 8000


@pytest.mark.parametrize("stdin", ["{", "[]", ""])
def test_a_broken_payload_is_told_to_the_user(cli, stdin):
    assert "nothing was checked" in json.loads(cli("hook", "claude-code", stdin=stdin).stdout)["systemMessage"]


def test_a_commit_message_is_read_without_gits_comments(cli):
    Path("message").write_text(f"Bump\n\n# {F}\n# ------ >8 ------\n{F}")
    cli("hook", "commit-msg", "message")
    Path("message").write_text(F)
    cli("hook", "commit-msg", "message", status=2)


def test_pre_commit_reads_what_it_is_run_on(cli, commit, write, git):
    commit({"old.md": F})
    commit({"new.md": "Fine."})
    cli("hook", "pre-commit", status=2)
    cli("hook", "pre-commit", env={"PRE_COMMIT_FROM_REF": "HEAD~", "PRE_COMMIT_TO_REF": "HEAD"})
    write({"new.md": "Also fine."})
    git("add", "-A")
    cli("hook", "pre-commit")


def test_what_did_not_fit_into_a_message_does_not_count_as_told(commit, write, hook):
    commit({"requirements.txt": ""})
    write({"a.py": "import json\n" + "".join(f"json.missing_{n}()\n" for n in range(40))})
    edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py"}}
    messages = [hook("PostToolUse", **edit).get("additionalContext", "") for _ in range(8)]
    assert "did not fit" in messages[0] and not messages[-1]
    assert all("".join(messages).count(f": json.missing_{n}()") == 1 for n in range(40))
    assert "json.missing_" in hook("Stop", last_assistant_message="Done.")["additionalContext"]
