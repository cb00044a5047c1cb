"""What a manifest allows, beside installing and type-checking each environment; and the flags of a tool in it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import BIN, HEARSAY, missed, row, run

# Each dependency's floor, and a name that every allowed release has.
DEPENDENCIES = """
    anyio:4.0.0:anyio.run arrow:1.3.0:arrow.get attrs:23.1.0:attrs.define babel:2.13.0:babel.Locale
    cachetools:5.3.0:cachetools.TTLCache click:8.1.3:click.command filelock:3.12.0:filelock.FileLock
    flask:3.0.0:flask.Flask httpx:0.25.0:httpx.Client humanize:4.8.0:humanize.naturalsize idna:3.4:idna.encode
    jinja2:3.1.2:jinja2.Template jsonschema:4.19.0:jsonschema.validate markdown:3.5:markdown.markdown
    marshmallow:3.20.1:marshmallow.Schema packaging:23.2:packaging.version.Version
    platformdirs:4.0.0:platformdirs.user_cache_dir pydantic:2.5.0:pydantic.BaseModel
    pygments:2.16.1:pygments.highlight pyjwt:2.8.0:jwt.encode python-dateutil:2.8.2:dateutil.parser.parse
    pyyaml:6.0.1:yaml.safe_load redis:5.0.0:redis.Redis requests:2.31.0:requests.Session
    rich:13.6.0:rich.console.Console sqlalchemy:2.0.22:sqlalchemy.select structlog:23.2.0:structlog.get_logger
    tenacity:8.2.3:tenacity.retry tomlkit:0.12.1:tomlkit.parse tqdm:4.66.1:tqdm.tqdm
""".split()
SKIPPING = 'skip = ["fresh", "lowest", "runtime", "imports"]'


def measure(shared):
    rows = [each.split(":") for each in DEPENDENCIES]
    ranges, floors = ([f"{name}{sign}{floor}" for name, floor, _ in rows] for sign in (">=", "=="))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        lay_out(ranges, [symbol for _, _, symbol in rows])
        os.environ.update(HEARSAY_OSV_URL="http://127.0.0.1:9", HEARSAY_DEPSDEV_URL="http://127.0.0.1:9")
        os.environ["HEARSAY_CACHE_DIR"] = f"{folder}/.cache"
        check = [HEARSAY, "check", "--json", "--timeout", "600", "."]
        cold, memory, out = run(check)
        held = f"{json.loads(out)['coverage']['uses_held']} uses hold, {memory:.0f} MB"
        warm = min(run(check)[0] for _ in range(3))
        Path("hearsay.toml").write_text(SKIPPING)
        row("30 ranges, warm / without installs", warm, min(run(check)[0] for _ in range(3)), 1.5)
        # The oldest runtime is stood in for by this one, so no Python has to be fetched.
        row(
            "30 ranges, cold / pip and mypy, thrice", cold, sum(map(by_installing, (ranges, ranges, floors))), 0.2, held
        )


def compiled_tool(shared):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(HEARSAY_OSV_URL="http://127.0.0.1:9", HEARSAY_CACHE_DIR=f"{folder}/.cache")
        Path("requirements.txt").write_text("ruff==0.6.9")
        Path("Makefile").write_text("lint:\n\truff check --no-such-flag .\n")
        check = [HEARSAY, "check", "--json", "Makefile"]
        (cold, memory, out), (warm, _, _) = run(check), run(check)
        assert json.loads(out)["totals"]["contradicted"] == 1
        row("A flag of a compiled tool, warm / cold", warm, cold, 0.25, f"{memory:.0f} MB, of at most 150")
        missed.extend(["A compiled tool's memory"] if memory > 150 else [])


def lay_out(ranges, symbols):
    project = (
        f'[project]\nname = "demo"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = {json.dumps(ranges)}'
    )
    Path("pyproject.toml").write_text(f"{project}\n[build-system]\nrequires = []\n")
    Path("demo").mkdir()
    imports = ("from {} import {}\n".format(*symbol.rsplit(".", 1)) for symbol in symbols)
    Path("demo/__init__.py").write_text("".join(imports))
    Path(".gitignore").write_text(".cache\n")
    subprocess.run(["git", "init", "-q"], check=True)


def by_installing(requirements):
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([f"{folder}/bin/pip", "install", "-qq", "--no-cache-dir", *requirements], check=True)
        run([BIN / "mypy", "--python-executable", f"{folder}/bin/python", "--cache-dir", os.devnull, "demo"])
    return time.perf_counter() - started
