"""Code and hooks, beside the type checkers. The packages come from the real registries."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from timing import (
    BIN,
    FLOOR,
    HEARSAY,
    LAST_RELEASE,
    ask_only_the_registries,
    beside,
    compare,
    row,
    run,
    with_an_empty_cache,
)

DJANGO = """from django.db import models
from django.http import JsonResponse
from django.shortcuts import get_object_or_404


class Tide(models.Model):
    name = models.CharField(max_length=40, unique=True)


def show(request, name):
    return JsonResponse({"name": get_object_or_404(Tide, name=name).name}, safe=True)
"""
REACT = """import { useEffect, useState } from "react";
import { z } from "zod";

const Tide = z.object({ name: z.string().min(1) });
export function Show({ given }: { given: unknown }) {
  const [name, setName] = useState("");
  useEffect(() => setName(Tide.parse(given).name), [given]);
  return <p>{name}</p>;
}
"""
REAL_PROJECT = "sphinx==8.2.3"
PACKAGES = {"dependencies": {"react": "18.3.1", "zod": "3.23.8"}, "devDependencies": {"@types/react": "18.3.12"}}


@contextmanager
def labelled_project(shared):
    """The labelled programs that share their pins, with those installed. It gives the programs and the folder."""
    cases = [json.loads(line) for line in Path(shared, "code/python.jsonl").read_text().splitlines()]
    ((pins, _),) = Counter(tuple(each["pins"]) for each in cases).most_common(1)
    programs = [each["code"] for each in cases if tuple(each["pins"]) == pins]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ask_only_the_registries()
        subprocess.run([BIN / "uv", "venv", "-q", "--python", sys.executable], check=True)
        subprocess.run([BIN / "uv", "pip", "install", "-q", "--python", ".venv", *pins], check=True)
        Path("requirements.txt").write_bytes(run([BIN / "uv", "pip", "freeze", "--python", ".venv"])[2])
        Path("package.json").write_text(json.dumps(PACKAGES))
        subprocess.run(["git", "init", "-q"], check=True)
        Path(".gitignore").write_text("cache\n")
        lay_out("cases", programs)
        yield programs, folder


def against_last_release(shared):
    with labelled_project(shared) as (programs, _), beside(LAST_RELEASE) as pythons:

        def checking(path, times, commands=pythons):
            return compare(*(([*each, "-m", "hearsay", "check", "--json", path],) for each in commands), times)[:2]

        row(
            f"{len(programs)} programs, cold / {LAST_RELEASE}",
            *checking("cases", 3, map(with_an_empty_cache, pythons)),
            1,
        )
        row(f"The same, warm / {LAST_RELEASE}", *checking("cases", 11), 1)
        for name, code in {"views.py": DJANGO, "show.tsx": REACT}.items():
            Path(name).write_text(code)
            row(f"{name}, warm / {LAST_RELEASE}", *checking(name, 41), 1)


def measure(shared):
    with labelled_project(shared) as (programs, folder):
        beside_type_checkers(len(programs), Path(folder))
        single_files()
        lay_out("some", programs * 5)
        lay_out("many", programs * 50)
        many, some, (_, memory, _), _ = compare(
            *(([HEARSAY, "check", "--json", each],) for each in ("many", "some")), 2
        )
        row("Ten times the code / a tenth", many, some, 12, f"{memory:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        real_project(Path(folder))


def real_project(folder):
    """The source of a published package of about 100,000 lines, with its dependencies installed."""
    subprocess.run([BIN / "uv", "venv", "-q", "--python", sys.executable], check=True)
    subprocess.run([BIN / "uv", "pip", "install", "-q", "--python", ".venv", REAL_PROJECT], check=True)
    name = REAL_PROJECT.partition("=")[0]
    shutil.copytree(
        next(folder.glob(f".venv/lib/*/site-packages/{name}")), name, ignore=shutil.ignore_patterns("*.po", "*.js")
    )
    subprocess.run([BIN / "uv", "pip", "uninstall", "-q", "--python", ".venv", name], check=True)
    Path("requirements.txt").write_bytes(run([BIN / "uv", "pip", "freeze", "--python", ".venv"])[2])
    subprocess.run(["git", "init", "-q"], check=True)
    Path(".gitignore").write_text("cache\n")
    os.environ["HEARSAY_CACHE_DIR"] = str(folder / "cache")
    check, files = [HEARSAY, "check", "--json", "--timeout", "600"], sorted(Path(name).rglob("*.py"))
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    first, memory, _ = run([*check, name])
    second, by_ty, *_ = compare(([*check, name],), ([BIN / "ty", "check", name],), 7)
    row(f"{lines:,} real lines, second run / first", second, first, 0.2, f"{memory:.0f} MB")
    row("The same, second run / ty", second, by_ty, 1)
    with (changed := files[len(files) // 2]).open("a") as file:
        file.write("changed = 1\n")
    row("One changed file of it / floor", *compare(([*check, changed],), (FLOOR,), 9)[:2], 3)
    _a_turn(files)
    _each_kind_of_check(check)
    row("show, warm / floor", *compare(([HEARSAY, "show", "jinja2.Environment"],), (FLOOR,), 9)[:2], 2)
    row("show, in a running server / 50 ms", asyncio.run(_in_a_server("jinja2.Environment")), 0.05, 1)


async def _in_a_server(symbol):
    from mcp import Client, StdioServerParameters  # late, since a child's peak memory starts at this process's

    seconds = []
    async with Client(StdioServerParameters(command=HEARSAY, args=["mcp"], env=dict(os.environ))) as client:
        for _ in range(15):
            started = time.perf_counter()
            assert not (await client.call_tool("hearsay_show", {"symbol": symbol})).is_error
            seconds.append(time.perf_counter() - started)
    return median(seconds)


def _a_turn(files):
    subprocess.run("git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a", shell=True, check=True)
    for path in files[100:120]:
        path.write_text(path.read_text() + "import json\nchanged = json.dumps(1, indent=2)\n")
    # A turn that ends well starts the next, so each run is a session of its own.
    hook = [
        "sh",
        "-c",
        f"""echo '{{"hook_event_name": "Stop", "cwd": ".", "session_id": "'$$'"}}' | {HEARSAY} hook claude-code""",
    ]
    row("Hook: the end of a turn, 20 changed files / floor", *compare((hook,), (FLOOR,), 5)[:2], 5)


def _each_kind_of_check(check):
    def skipping(*kinds):
        Path("hearsay.toml").write_text(f"skip = {json.dumps(kinds)}")
        return min(run([*check, "."])[0] for _ in range(3))

    Path("Makefile").write_text("docs:\n\tpybabel compile --directory locale\n\tpygmentize --json\n")
    everything = skipping()
    row("check ., warm / the same without unrun lines", everything, skipping("examples", "tools", "models"), 1.25)


def lay_out(folder, programs):
    Path(folder).mkdir()
    for number, code in enumerate(programs):
        Path(folder, f"case_{number}.py").write_text(code)


def beside_type_checkers(count, folder):
    check = [HEARSAY, "check", "--json"]
    mypy = [BIN / "mypy", "--python-executable", ".venv/bin/python", "--cache-dir", os.devnull, "cases"]
    mypy += ["--check-untyped-defs", "--follow-untyped-imports"]
    os.environ["HEARSAY_CACHE_DIR"] = str(folder / "cache")
    (seconds, memory, out), (theirs, their_memory, _) = run([*check, "cases"]), run(mypy)
    found = f"{json.loads(out)['totals']['contradicted']} findings, {memory:.0f} MB / {their_memory:.0f} MB"
    row(f"{count} programs, cold / mypy", seconds, theirs, 1, found)
    row(f"{count} programs, warm / ty", *compare(([*check, "cases"],), ([BIN / "ty", "check", "cases"],), 5)[:2], 3)


def single_files():
    def event(name, tool, **given):
        return json.dumps(
            {"hook_event_name": name, "tool_name": tool, "tool_input": given, "cwd": ".", "session_id": "s"}
        )

    hook = [HEARSAY, "hook", "claude-code"]
    for title, name, code in (("Django", "views.py", DJANGO), ("React and Zod", "show.tsx", REACT)):
        Path(name).write_text(code)
        seconds, floor, (_, _, out), _ = compare(([HEARSAY, "check", "--json", name],), (FLOOR,), 15)
        row(
            f"One file with {title}, warm / floor",
            seconds,
            floor,
            3,
            f"{json.loads(out)['coverage']['uses_held']} uses hold",
        )
    edit = event("PostToolUse", "Edit", file_path="views.py", old_string="safe=False", new_string="safe=True")
    row("Hook: an edit, warm / floor", *compare((hook, edit), (FLOOR,), 15)[:2], 3)
    row(
        "Hook: a command of no interest / floor",
        *compare((hook, event("PreToolUse", "Bash", command="ls -l")), (FLOOR,), 25)[:2],
        1,
    )
