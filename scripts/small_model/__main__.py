"""A weak model as the only judge, and as an extractor: no false accusation may get through. Run it in the stand-in.

Usage: small_model LLAMA-SERVER MODEL.gguf CASES-FOLDER [docs|quiet]
"""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from pathlib import Path

server, model, cases, *only = sys.argv[1:]


def reports(name, **settings):
    """One at a time, since the server has one slot."""
    for case in map(json.loads, Path(cases, f"{name}.jsonl").read_text().splitlines()):
        command = [sys.executable, "-m", "hearsay", "check", "--json", "--no-project"]
        done = subprocess.run(
            command, input=case["text"], env=env | settings, capture_output=True, text=True, check=True
        )
        yield case, json.loads(done.stdout)


def judging(count):
    for case, report in reports("docs", HEARSAY_JUDGE_MODELS="small"):
        truth = case["expect"][0]["verdict"] if case["expect"] else "unverifiable"
        for claim in (each for each in report["claims"] if each["votes"]):
            vote = claim["votes"][0]
            kind = "discarded" if vote["discarded"] else "right" if vote["counted"] == truth else "wrong"
            kind = "abstained" if kind == "wrong" and vote["counted"] == "unverifiable" else kind
            is_wrong = claim["verdict"] not in (truth, "unverifiable")
            count.update(
                [
                    f"{kind} votes",
                    *[f"wrongly {claim['verdict']}"] * is_wrong,
                    *["right verdicts"] * (claim["verdict"] == truth),
                ]
            )
            print(
                case["id"],
                truth,
                kind,
                vote["answered"],
                claim["verdict"],
                vote["discarded"] or "",
                vote["quote"],
                sep=" | ",
                flush=True,
            )


def extracting(count):
    for case, report in reports("quiet", HEARSAY_EXTRACT_MODEL="small"):
        own = [each for each in report["claims"] if each["origin"] == "model"]
        count.update({"quiet texts": 1, "extractions kept": len(own), "extractions dropped": len(report["dropped"])})
        count.update("wrongly contradicted" for each in own if each["verdict"] == "contradicted")
        print(case["id"], [(each["statement"], each["verdict"]) for each in own], report["notes"], flush=True)


with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]
env = os.environ | {"HEARSAY_LLM_BASE_URL": f"http://127.0.0.1:{port}/v1", "HEARSAY_LLM_TIMEOUT": "1200"}
options = ["-m", model, "--port", str(port), "-c", "6144", "-np", "1", "-n", "400"]
with subprocess.Popen([server, *options], stderr=subprocess.DEVNULL) as process:
    try:
        while process.poll() is None:
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/health").close()
                break
            except OSError:
                time.sleep(1)
        count = Counter()
        for name, part in (("docs", judging), ("quiet", extracting)):
            if name in (only or [name]):
                part(count)
    finally:
        process.terminate()
print(dict(count))
sys.exit(count["wrongly contradicted"] > 0)
