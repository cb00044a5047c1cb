import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from standin.registries import stocked
from standin.server import Server

import hearsay

settings.register_profile(
    "quick", derandomize=True, max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("quick"), derandomize=False, max_examples=5000, deadline=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def dead_end():
    server = Server()
    yield server
    server.close()


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, dead_end):
    """No test sees this machine's settings, and whatever is not for loopback ends at a proxy that refuses it."""
    for name in list(os.environ):
        if name.upper().startswith(
            ("HEARSAY_", "PIP_", "UV_", "NPM_", "GITHUB_", "TAVILY_", "QLOO_", "XDG_")
        ) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    own = {"HOME": tmp_path, "PIP_CONFIG_FILE": os.devnull, "HEARSAY_CACHE_DIR": tmp_path / "cache"}
    for name, value in (own | {"https_proxy": dead_end.url, "no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def outside(monkeypatch, isolated):
    server = stocked()
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


@pytest.fixture
def check(outside):
    """Check a text with a new context. Upper-case arguments are settings; the rest go to Context.create."""

    def run(text, **given):
        env = {name: value for name, value in given.items() if name.isupper()}
        options = {name: value for name, value in given.items() if name not in env}
        with hearsay.Context.create(env=os.environ | env, **options) as context:
            report = (hearsay.check if isinstance(text, str) else hearsay.check_claims)(text, context=context)
        assert not [gap for gap in report.coverage.gaps if "itself failed" in gap]
        return report

    return run


@pytest.fixture
def one(check):
    """The one claim of a text, leaving aside the existence of the versions that it mentions."""

    def run(text, **given):
        claims = check(text, **given).claims
        (claim,) = [claim for claim in claims if claim.type != "version_exists"] or claims
        return claim

    return run


@pytest.fixture
def cli(outside):
    def run(*arguments, stdin=b"", env=None, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "hearsay", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env=os.environ | (env or {}),
            timeout=120,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr + done.stdout
        return done

    return run


@pytest.fixture
def write():
    def run(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content, indent=2) if isinstance(content, dict) else content
            Path(name).write_bytes(textwrap.dedent(text).encode() if isinstance(text, str) else text)

    return run


@pytest.fixture
def git():
    """A repository in the working directory."""

    def run(*arguments):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
        return subprocess.run(command, check=True, capture_output=True).stdout.decode()

    run("init", "-qb", "main")
    Path(".git/info/exclude").write_text("/cache\n")
    return run


@pytest.fixture
def commit(git, write):
    def run(files, message="Change"):
        write(files)
        git("add", "-A")
        git("commit", "-qm", message, "--allow-empty")

    return run


@pytest.fixture
def accused(cli):
    """The file and line of each contradiction that `hearsay check` finds."""

    def run(*arguments, **options):
        claims = json.loads(cli("check", "--json", *arguments, **options).stdout)["claims"]
        return [(c["span"].get("file"), c["span"]["line"]) for c in claims if c["verdict"] == "contradicted"]

    return run


@pytest.fixture
def in_project(outside, write):
    """Writes the files, and calls a function of the library with the working directory as the project."""

    def run(files, function=hearsay.check_files, *arguments, complete=True, **options):
        write(files)
        with hearsay.Context.create(repo=".") as context:
            report = function(*(arguments or [list(files)]), context=context, **options)
        assert report.incomplete != complete, report.coverage
        return report

    return run
