"""200 clients against the web server on loopback, for 30 seconds. Its sources are the tests' stand-ins."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from standin.registries import stocked

CLIENTS, SECONDS = 200, 30
statuses, health, memory = Counter(), [], []


async def repeat(port, request, seen, pause=0.0):
    reading, writing = await asyncio.open_connection("127.0.0.1", port)
    while time.monotonic() < end:
        started = time.monotonic()
        writing.write(request)
        head = await reading.readuntil(b"\r\n\r\n")
        await reading.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        seen(int(head.split()[1]), time.monotonic() - started)
        await asyncio.sleep(pause)
    writing.close()


def check(client):
    body = json.dumps({"text": f"tidewrack 1.{client % 15}.0 fixes CVE-2023-1001."})
    head = f"POST /api/check HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 203.0.113.{client}\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


def probed(status, seconds):
    health.append(seconds if status == 200 else float("inf"))
    memory.append(int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024)


async def main(port):
    clients = [repeat(port, check(n), lambda status, _: statuses.update([status])) for n in range(CLIENTS)]
    await asyncio.gather(*clients, repeat(port, b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n", probed, 0.2))


with tempfile.TemporaryDirectory() as cache:
    env = os.environ | stocked().env | {"HEARSAY_CACHE_DIR": cache, "HEARSAY_WEB_TRUST_FORWARDED": "1"}
    with subprocess.Popen(
        [sys.executable, "-m", "hearsay", "web", "--port", "0"], env=env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            end = time.monotonic() + SECONDS
            asyncio.run(main(port))
        finally:
            server.terminate()

early, late = memory[len(memory) // 3], memory[-1]
print(f"Statuses: {dict(statuses)}")
print(f"/healthz: median {sorted(health)[len(health) // 2] * 1000:.0f} ms, worst {max(health) * 1000:.0f} ms")
print(f"Memory: {early:.0f} MB after a third of the time, {late:.0f} MB at the end")
sys.exit(not statuses.keys() <= {200, 429, 503} or max(health) > 2 or late > 1.1 * early)
