import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest
from standin.server import Reply

TEXT = "# Deps\n\n- tidewrack 1.3.0 → 2.0.0 — fixes CVE-2023-1001\n\nRun `npm i driftlace@2.0.0`.\n"


def verdicts(done):
    return [
        (claim["statement"], claim["verdict"], claim["span"]["line"]) for claim in json.loads(done.stdout)["claims"]
    ]


def test_piped_output_is_markdown_with_totals_on_top(cli):
    assert cli("check", stdin=TEXT).stdout.startswith(
        "### Hearsay: 4 claims: 1 contradicted, 0 unverifiable, 3 supported"
    )


def test_a_terminal_gets_contradictions_first_in_colour(outside):
    leader, follower = os.openpty()
    command = [sys.executable, "-m", "hearsay", "check"]
    subprocess.run(command, input=TEXT.encode(), stdout=follower, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(leader, 20000).decode()
    assert "\x1b[" in shown
    assert shown.index("✗") < shown.index("line 3") < shown.index("Not listed")


def test_a_terminal_sees_findings_as_they_come_and_then_loses_them(outside):
    leader, follower = os.openpty()
    text = f"{TEXT}\n\n```python\nimport json\njson.parse('1')\n```"
    for given, finding in ((TEXT, "✗ tidewrack 2.0.0 is affected"), (text, "json has no `parse`")):
        subprocess.run([sys.executable, "-m", "hearsay", "check"], input=given.encode(), stderr=follower, check=True)
        shown = os.read(leader, 20000).decode()
        assert shown.index(finding) < shown.rindex("Checked") and shown.endswith("\x1b[A\x1b[K")


def test_json_matches_the_published_schema(cli):
    cli("check", "--json-out", "r.json", "--md-out", "r.md", "--fail-on-contradicted", stdin=TEXT, status=2)
    jsonschema.validate(json.loads(Path("r.json").read_text()), json.loads(cli("schema").stdout))
    assert "The fix is in 2.0.2." in Path("r.md").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(cli, encoding):
    saved = TEXT.replace("\n", "\r\n").replace("CVE-", "CVE‑").encode(encoding)
    assert verdicts(cli("check", "--json", stdin=saved)) == verdicts(cli("check", "--json", stdin=TEXT))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_comment_ends_with_its_line_however_lines_end(cli, end):
    Path("requirements.txt").write_bytes(f"# pins{end}tidewrack==2.0.2{end}".encode())
    claims = json.loads(cli("check", "--json", "requirements.txt").stdout)["claims"]
    assert [claim["span"]["line"] for claim in claims] == [2]


def test_empty_input_has_no_claims(cli):
    assert "no claims found" in cli("check").stdout


@pytest.mark.parametrize(
    ("arguments", "stdin", "env", "message"),
    [
        (["check"], bytes(range(256)), {}, "binary"),
        (["check"], b"a " * 1_100_000, {}, "larger than 2 MB"),
        (["check", "absent.md"], b"", {}, "cannot read absent.md"),
        (["check", "--diff", "-"], b"hello", {}, "not a unified diff"),
        (["check", "--as-of", "yesterday"], b"", {}, "--as-of"),
        (["check", "--json", "--sarif"], b"", {}, "choose one"),
        (["check", "--replay", os.devnull], b"", {}, "not an evidence file"),
        (["check", "--json-out", "absent/r.json"], b"", {}, "cannot write"),
        (["check", "--github-pr", "nonsense"], b"", {}, "owner/repo#123"),
        (["check"], b"", {"HEARSAY_OSV_URL": "ftp://x"}, "HEARSAY_OSV_URL must be"),
        (["nonsense"], b"", {}, "No such command"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_names_its_cause(cli, arguments, stdin, env, message):
    assert message in cli(*arguments, stdin=stdin, env=env, status=64).stderr


def test_past_500_claims_the_rest_is_dropped(cli):
    text = "\n".join(f"pip install tidewrack==1.0.{n}" for n in range(503))
    report = json.loads(cli("check", "--json", stdin=text).stdout)
    assert (report["totals"]["claims"], len(report["dropped"])) == (500, 1)


def test_ctrl_c_ends_cleanly(outside):
    outside.fault = lambda asked, reply: Reply(delay=30)
    process = subprocess.Popen([sys.executable, "-m", "hearsay", "claim", "pip install buoy"], stderr=subprocess.PIPE)
    while not outside.asked and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=10)[1].strip(), process.returncode) == (b"hearsay: interrupted", 130)


def test_a_failed_lookup_sets_its_own_status(outside, cli):
    outside.fault = lambda asked, reply: Reply(status=403)
    cli("claim", "pip install buoy", "--fail-on-contradicted", "--fail-on-incomplete", status=3)


def test_a_recorded_run_replays_with_no_request(outside, cli):
    recorded = cli("check", "--json", "--record", "facts.json", stdin=TEXT)
    outside.asked.clear()
    replayed = cli("check", "--json", "--replay", "facts.json", stdin=TEXT, env={"HEARSAY_CACHE_DIR": "off"})
    assert json.loads(replayed.stdout)["claims"] == json.loads(recorded.stdout)["claims"]
    assert outside.asked == []
    assert "127.0.0.1" not in Path("facts.json").read_text()


def test_batch_answers_in_order_and_goes_on_after_errors(cli):
    lines = [json.dumps({"id": 1, "text": TEXT}), "{oops", "", '{"id": "x"}', json.dumps({"id": 4, "text": ""})]
    answers = [json.loads(line) for line in cli("batch", stdin="\r\n".join(lines).encode("utf-16")).stdout.splitlines()]
    assert [(a["id"], "report" in a) for a in answers] == [(1, True), (None, False), ("x", False), (4, True)]


def test_batch_answers_before_its_input_ends(outside):
    command = [sys.executable, "-m", "hearsay", "batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps({"id": 7, "text": TEXT}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == 7


def test_a_closed_pull_request_is_judged_by_its_day(outside, cli):
    pull = {"title": "Bump", "body": "The latest version of tidewrack is 2.0.2.", "closed_at": "2023-12-01T10:00:00Z"}
    outside.routes["/github/repos/o/r/pulls/5"] = pull
    done = cli("check", "--json", "--github-pr", "https://github.com/o/r/pull/5/files", env={"GITHUB_TOKEN": "s3cret"})
    assert [verdict for _, verdict, _ in verdicts(done)] == ["supported"]
    assert outside.asked[0].headers["authorization"] == "Bearer s3cret"


def test_a_found_env_file_gets_no_key_from_the_environment(outside, cli):
    outside.routes["/other/repos/o/r/pulls/5"] = {"title": "Hello"}
    Path(".env").write_text(f"HEARSAY_GITHUB_URL={outside.url}/other\nHEARSAY_TIMEOUT=<seconds>\n")
    env = {"GITHUB_TOKEN": "s3cret", "HEARSAY_GITHUB_URL": ""}
    assert "was not used" in cli("check", "--github-pr", "o/r#5", env=env).stdout
    cli("check", "--github-pr", "o/r#5", "--env-file", ".env", env=env)
    assert ["authorization" in asked.headers for asked in outside.asked] == [False, True]


def test_doctor_shows_sources_and_no_key(outside, cli):
    outside.fault = lambda asked, reply: Reply(status=503) if asked.path.startswith("/osv") else None
    shown = cli("doctor", env={"TAVILY_API_KEY": "s3cret"}).stdout
    assert "s3cret" not in shown
    assert (shown.count("answers,"), shown.count("FAILS")) == (4, 1)


def test_the_cache_can_be_shown_and_cleared(cli):
    cli("claim", "pip install buoy")
    assert "2 facts" in cli("cache", "info").stdout
    cli("cache", "clear")
    assert "0 facts" in cli("cache", "info").stdout


def test_the_demo_replays_and_says_so(outside, cli):
    report = json.loads(cli("demo", "--json").stdout)
    assert report["totals"]["contradicted"] >= 3 and report["totals"]["unverifiable"] == 0
    assert "Replayed with no network" in " ".join(report["notes"])
    assert outside.asked == []


def test_a_slip_gets_a_suggestion(cli):
    assert "Did you mean check?" in cli("chekc", status=64).stderr
    assert "Did you mean HEARSAY_TIMEOUT?" in cli("check", stdin="a", env={"HEARSAY_TIMOUT": "5"}).stdout


@pytest.mark.parametrize("form", ["--feedback", "--sarif", "--json", "--markdown"])
def test_no_form_holds_a_runners_command(cli, form):
    shown = cli("check", form, stdin="tidewrack 2.0.0 fixes CVE-2023-1001 (##[error]boom).").stdout
    assert "CVE-2023-1001" in shown and "##[" not in shown


def test_a_closed_output_is_no_crash():
    done = subprocess.run(["sh", "-c", f"echo a | {sys.executable} -m hearsay check >&-"], capture_output=True)
    assert (done.returncode, done.stderr) == (141, b"")
