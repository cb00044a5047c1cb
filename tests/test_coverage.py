"""A run that did not check something says so, in every output and in its exit status."""

import json
import subprocess
import sys

import pytest
from standin.server import Reply

import hearsay

FLAGS = ("--fail-on-contradicted", "--fail-on-incomplete")
BLOCK = "With tidewrack 2.0.0:\n```python\nimport tidewrack\ntidewrack.Client(bogus=1)\n```"


@pytest.mark.parametrize("form", ["--markdown", "--sarif", "--feedback", "--json"])
@pytest.mark.parametrize("text", [BLOCK, "pip install tidewrack==2.0.0"])
def test_a_failed_look_up(outside, cli, form, text):
    outside.fault = lambda asked, reply: Reply({}, 403)
    assert "went unchecked" in cli("check", form, *FLAGS, stdin=text, status=3).stdout


def test_a_look_up_that_is_too_slow(outside, cli):
    outside.fault = lambda asked, reply: Reply({}, delay=20)
    assert "within 1 seconds" in cli("check", "--timeout", 1, *FLAGS, stdin=BLOCK, status=3).stdout


def test_a_claim_past_the_limit(outside, cli):
    outside.pypi("kelp", {f"1.0.{n}": {} for n in range(500)})
    text = "".join(f"pip install kelp==1.0.{n}\n" for n in range(501))
    (run,) = json.loads(cli("check", "--sarif", *FLAGS, stdin=text, status=3).stdout)["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    assert "1 claim past the limit" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_bad_batch_line(cli):
    assert "error" in cli("batch", *FLAGS, stdin='[{"id": 1, "text": "a"}]', status=3).stdout


def test_the_stop_hook_tells_the_user_and_does_not_block(outside, cli):
    outside.fault = lambda asked, reply: Reply({}, 403)
    event = {"hook_event_name": "Stop", "last_assistant_message": "pip install tidewrack==2.0.0"}
    answer = json.loads(cli("hook", "claude-code", stdin=json.dumps(event)).stdout)
    assert list(answer) == ["systemMessage"] and "went unchecked" in answer["systemMessage"]


def test_a_crashed_check(outside):
    program = "import hearsay.checks.packages.existence as e; e.locate = None; import hearsay.__main__"
    command = [sys.executable, "-c", program, "claim", "pip install tidewrack", *FLAGS]
    quiet, verbose = (subprocess.run(command + more, capture_output=True, text=True) for more in ([], ["-v"]))
    assert (quiet.returncode, quiet.stderr) == (3, "") and "itself failed" in quiet.stdout
    assert "Traceback" in verbose.stderr and "TypeError" in verbose.stderr


@pytest.mark.parametrize("unit", ["`", "- `kelp` 1.2.3 is MIT licensed.\n"])
def test_the_timeout_bounds_reading(outside, unit):
    with hearsay.Context.create(timeout=0.2) as context:
        report = hearsay.check("A text. " + unit * (1_500_000 // len(unit)), context=context)
    assert report.coverage.gaps == ("Left out the text: it could not be read within 0.2 seconds.",)


def test_files_that_were_passed_over_are_named(cli, write, git):
    write({"a.md": "Text.", "b.png": b"\0", "big.md": "a " * 1_100_000})
    coverage = json.loads(cli("check", ".", "--json", *FLAGS, status=3).stdout)["coverage"]
    assert coverage["files_read"] == 1
    assert [(each["file"], each["is_gap"]) for each in coverage["files_skipped"]] == [
        ("big.md", True),
        ("b.png", False),
    ]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("これは依存関係の更新です。", "shift_jis"), ("Это обновление исправляет ошибку в библиотеке. " * 9, "cp1251")],
)
def test_other_code_pages_are_read(cli, words, encoding):
    sentence = f"{words}`pip install tidewrack==9.9.9`"
    (claim,) = json.loads(cli("check", "--json", stdin=sentence.encode(encoding)).stdout)["claims"]
    assert claim["verdict"] == "contradicted" and claim["source_sentence"] in sentence


def test_a_whole_folder_draws_no_guesses_at_its_prose(write, cli):
    flagged = "Our `tidewrack` package, 2.0.0 of it, sits well with CVE-2023-1001 gone."
    write(
        {
            "requirements.txt": "tidewrack==2.0.0",
            "UPGRADING.md": "Upgrading `tidewrack` to 2.0.2 has no breaking changes.",
            "notes.md": flagged,
        }
    )

    def doubts(*paths):
        claims = json.loads(cli("check", "--json", *paths).stdout)["claims"]
        return sorted(claim["span"]["file"] for claim in claims if claim["verdict"] == "unverifiable")

    assert (doubts("."), doubts("UPGRADING.md", "notes.md")) == ([], ["UPGRADING.md", "notes.md"])
    assert json.loads(cli("check", "--json", ".").stdout)["notes"] == [
        "1 doubt about a folder's prose went unshown. Name a file to see its own."
    ]
