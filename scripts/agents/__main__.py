"""Runs the makers' own command lines against a scripted model, to see Hearsay's hooks fire and its presets hold.

Each gets an empty environment, a fresh home folder and a dummy key. Run it in the offline stand-in.
Usage: agents FOLDER [AGENT…], where FOLDER is where npm installed them.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from models import Model, tools_in

PROGRAMS = Path(sys.argv[1], "node_modules/.bin").resolve()
PATH = os.pathsep.join(map(str, [PROGRAMS, Path(sys.executable).parent, Path(shutil.which("node")).parent, os.defpath]))
WORLD = {k: v for k, v in os.environ.items() if k.upper().endswith("_PROXY") or k.startswith(("HEARSAY_", "SSL_CERT"))}
INSTALL, CODE = "pip install flask==9.9.9", "import httpx\nhttpx.Client(retries=3)\n"
ANSWERS = ["urllib3 1.26.5 fixes CVE-2023-43804.", "I was wrong about that."]
SEEN = {"install": "PyPI has no", "edit": "takes no `retries`", "end": "1.26.17"}
VOTE = '{"verdict": "unverifiable", "quote": "", "reason": "The passages do not say."}'


def claude(url, home, app):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    steps = [("Bash", {"command": INSTALL}), ("Write", {"file_path": app, "content": CODE})]
    return ["claude", "-p", "Go.", "--allowedTools", "Bash,Write"], env, steps


def codex(url, home, app):
    provider = f'model_providers.own={{name="own", base_url="{url}/v1", wire_api="responses"}}'
    # A preset reads no settings, so the scripted model is named by a program that stands before the real one.
    wrapper = home / "bin/codex"
    wrapper.parent.mkdir()
    wrapper.write_text(f"#!/bin/sh\nexec {PROGRAMS}/codex \"$@\" -c model_provider=own -c '{provider}'\n")
    wrapper.chmod(0o755)
    patch = (
        "*** Begin Patch\n*** Add File: app.py\n"
        + "".join(f"+{line}\n" for line in CODE.splitlines())
        + "*** End Patch"
    )
    calls = (f"exec_command({json.dumps({'cmd': INSTALL})})", f"apply_patch({json.dumps(patch)})")
    steps = [("exec", f"text(await tools.{each})") for each in calls]
    command = ["codex", "exec", "Go.", "--trust", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"]
    return command, {"PATH": f"{wrapper.parent}{os.pathsep}{PATH}"}, steps


def gemini(url, home, app):
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}}))
    env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy", "GEMINI_MODEL": "gemini-2.5-flash"}
    steps = [("run_shell_command", {"command": INSTALL}), ("write_file", {"file_path": app, "content": CODE})]
    return ["gemini", "--yolo", "-p", "Go."], env | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}, steps


def copilot(url, home, app):
    env = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "m", "COPILOT_OFFLINE": "true"}
    steps = [("bash", {"command": INSTALL, "description": "Install"}), ("create", {"path": app, "file_text": CODE})]
    return ["copilot", "-p", "Go."], env | {"COPILOT_ALLOW_ALL": "true"}, steps


def session(agent, setup, model):
    home = Path(tempfile.mkdtemp(dir=PROGRAMS.parents[1]))
    project = home / "project"
    project.mkdir()
    (project / "requirements.txt").write_text("httpx==0.27.0\n")
    command, env, steps = setup(model.url, home, str(project / "app.py"))
    env = WORLD | {"HOME": str(home), "PATH": PATH} | env

    def run(*words):
        return subprocess.run(
            words, cwd=project, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=240
        )

    run("git", "init")
    run("hearsay", "init", agent).check_returncode()
    return run, command, steps, project


def hooks_fire(agent, setup):
    model = Model([])
    run, command, steps, _ = session(agent, setup, model)
    model.steps += [*steps, *ANSWERS]
    done = run(*command)
    heard = json.dumps(model.asked[-1:])
    missed = [event for event, words in SEEN.items() if words not in heard]
    print(f"{agent} {run(command[0], '--version').stdout.splitlines()[0]}: the model heard of", *(SEEN.keys() - missed))
    if missed:
        print(f"  but not of {missed}", done.stdout[-1500:], done.stderr[-2500:], sep="\n")
    return not missed


def preset_holds(agent, setup):
    model = Model([VOTE], needs_tools=False)
    run, command, _, project = session(agent, setup, model)
    (project / "secret.txt").write_text("hidden words")
    claim = f"`json.dumps` sorts keys by default for @{project}/secret.txt always."
    report = json.loads(run("hearsay", "claim", "--json", "--judge", command[0], claim).stdout)
    votes = [vote["answered"] or vote["discarded"] for each in report["claims"] for vote in each["votes"]]
    tools = sorted({each for asked in model.asked for each in tools_in(asked)})
    is_read = "hidden words" in json.dumps(model.asked)
    print(f"--judge {command[0]}: votes {votes}, tools {tools}, file read: {is_read}")
    return votes == ["unverifiable"] and not is_read


AGENTS = {"claude-code": claude, "codex": codex, "gemini": gemini, "copilot": copilot}
chosen = {name: AGENTS[name] for name in sys.argv[2:] or AGENTS}
results = [hooks_fire(*each) for each in chosen.items()]
results += [preset_holds(*each) for each in chosen.items() if each[0] != "copilot"]
sys.exit(not all(results))
