"""Whole processes, timed against a baseline in the same run."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE, LAST_RELEASE = "a3bf069", "c31d8d6"
BIN = Path(sys.executable).parent
HEARSAY = str(BIN / "hearsay")
FLOOR = [sys.executable, "-c", "import asyncio, ssl, sqlite3, json, argparse"]
missed = []


def run(command, stdin=""):
    """Seconds, peak megabytes and output of a whole process."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        # pip-audit exits with 1 when it finds something, and then prints it.
        assert status == 0 or os.fstat(out.fileno()).st_size, command
        out.seek(0)
        return seconds, usage.ru_maxrss / 1024, out.read(2**20)


def compare(work, baseline, times):
    """Medians of runs that take turns. With several, one more comes first to warm up."""
    pairs = [(run(*work), run(*baseline)) for _ in range(times + (times > 1))][-times:]
    return median(a[0] for a, _ in pairs), median(b[0] for _, b in pairs), *pairs[-1]


@contextmanager
def beside(commit):
    """Commands that start Python with this checkout's code and with a release's, each with a cache of its own."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
        yield [_python(ROOT, f"{folder}/now"), _python(folder, f"{folder}/then")]


def _python(root, cache):
    return ["env", f"PYTHONPATH={root}/src", f"HEARSAY_CACHE_DIR={cache}", sys.executable]


def with_an_empty_cache(python):
    return [*python[:3], "sh", "-c", 'rm -rf "$HEARSAY_CACHE_DIR" && exec "$@"', "sh", *python[3:]]


def row(name, seconds, baseline, limit, more=""):
    missed.extend([name] * (seconds / baseline > limit))
    print(
        f"{name:42}{seconds / baseline:6.2f} × (at most {limit:.2f})  {seconds:.3f} s / {baseline:.3f} s  {more}",
        flush=True,
    )


class _NoAdvisories(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"results": [{} for _ in asked.get("queries", ())]}).encode())

    def log_message(self, *_):
        pass


def ask_only_the_registries():
    """A loopback server stands for OSV. At a closed port, each warm run would try it again."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _NoAdvisories)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ.update(
        HEARSAY_OSV_URL=f"http://127.0.0.1:{server.server_port}", HEARSAY_DEPSDEV_URL="http://127.0.0.1:9"
    )
