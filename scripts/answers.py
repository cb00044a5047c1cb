"""Measures `show` against inspect.signature, and its search against questions that were written before it."""

import json
import random
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

import hearsay

HELD_OUT = Path(__file__).parent.parent / "tests/cases/held_out"
MODULES = """httpx requests click flask jinja2 pydantic rich tenacity packaging attrs more_itertools starlette werkzeug
    urllib3 anyio redis tomlkit arrow babel filelock""".split()
SIGNATURES = """
import importlib, importlib.metadata, inspect, json, sys
found, module = {}, importlib.import_module(sys.argv[1])
def add(name, value, skipped):
    try:
        own = list(inspect.signature(value).parameters.values())[skipped:]
        found[name] = ["*" * (p.kind == p.VAR_POSITIONAL) + "**" * (p.kind == p.VAR_KEYWORD) + p.name for p in own]
    except (ValueError, TypeError):
        pass
homes = [module] + [m for n, m in vars(module).items() if inspect.ismodule(m) and m.__name__ == f"{sys.argv[1]}.{n}"]
homes += [importlib.import_module(f"{sys.argv[1]}.{each}") for each in sys.argv[2:]]
for home in (each for each in homes if "._" not in each.__name__):
    for name in (each for each in dir(home) if each[0] != "_"):
        value = getattr(home, name, None)
        is_own = str(getattr(value, "__module__", "")).startswith(sys.argv[1].rstrip("s"))
        if is_own and (inspect.isfunction(value) or inspect.isclass(value)):
            add(f"{home.__name__}.{name}", value, 0)
            for key, member in vars(value).items() if inspect.isclass(value) else ():
                if key[0] != "_" and inspect.isfunction(member):
                    add(f"{home.__name__}.{name}.{key}", member, 1)
print(json.dumps([importlib.metadata.version(sys.argv[1]), found]))
"""
INNER = {"rich": ["console", "table"], "packaging": ["version", "specifiers"], "starlette": ["responses", "routing"]}


def signatures(work: Path, context: hearsay.Context) -> None:
    subprocess.run([find_uv_bin(), "venv", "-q", "--allow-existing", "-p", sys.executable, work], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", work, "install", "-q", *MODULES], check=True)
    agreed = unsure = 0
    for module in MODULES:
        command = [work / "bin/python", "-W", "ignore", "-c", SIGNATURES, module, *INNER.get(module, ())]
        version, real = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        for name in random.Random(0).sample(sorted(real), 10):
            entry = hearsay.show(name, package=module, version=version, ecosystem="pypi", context=context).entry
            if not entry or entry.parameters is None:
                unsure += 1
                print(f"  unsure {name}")
            elif list(entry.parameters) == real[name]:
                agreed += 1
            else:
                print(f"  WRONG {name}: {list(entry.parameters)} against {real[name]}")
    print(f"Of {10 * len(MODULES)} symbols, {agreed} agree and {unsure} say that they are unsure")


def questions(name: str, context: hearsay.Context) -> None:
    cases, right = [json.loads(line) for line in (HELD_OUT / name).read_text().splitlines()], 0
    for case in cases:
        matches = hearsay.search(case["package"], case["question"], ecosystem=case["ecosystem"], context=context)
        names = [entry.name for entry in matches.entries[:5]]
        if any(found.rpartition(".")[2] in case["answers"] for found in names):
            right += 1
        else:
            print(f"  missed {case['question']}: {names}")
    print(f"For {right} of {len(cases)} questions, the right symbol is among the first five")


with hearsay.Context.create(timeout=300) as shared:
    questions("questions.jsonl", shared)
    questions("later_questions.jsonl", shared)
    signatures(Path(sys.argv[1]), shared)
