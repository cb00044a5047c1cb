"""Measures `show` against inspect.signature and tsc, and its search against questions that were written before it."""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from uv import find_uv_bin

import hearsay
from hearsay.model.answers import Entry

HELD_OUT = Path(__file__).parent.parent / "tests/cases/held_out"
MODULES = """sqlalchemy networkx fsspec trio kombu falcon bottle pymongo astroid parso lark xlsxwriter wtforms
    cattrs""".split()
PACKAGES = "kysely yup jose marked preact es-toolkit".split()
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
for home in (each for each in homes if "._" not in each.__name__):
    for name in (each for each in dir(home) if each[0] != "_"):
        value = getattr(home, name, None)
        is_own = str(getattr(value, "__module__", "")).startswith(sys.argv[1])
        if is_own and (inspect.isfunction(value) or inspect.isclass(value)):
            add(f"{home.__name__}.{name}", value, 0)
            for key, member in vars(value).items() if inspect.isclass(value) else ():
                if key[0] != "_" and inspect.isfunction(member):
                    add(f"{home.__name__}.{name}.{key}", member, 1)
print(json.dumps([importlib.metadata.version(sys.argv[1]), found]))
"""
# For each exported function, constructor and method: the names of the parameters of each of its overloads.
BY_TSC = """
const ts = require("typescript"), name = process.argv[1], found = {};
require("fs").writeFileSync("probe.mts", `import * as all from "${name}";`);
const program = ts.createProgram(["probe.mts"], { module: ts.ModuleKind.NodeNext, types: [] });
const checker = program.getTypeChecker();
const home = checker.getSymbolAtLocation(program.getSourceFile("probe.mts").statements[0].moduleSpecifier);
const spelled = (parameter) => (parameter.valueDeclaration?.dotDotDotToken ? "..." : "") + parameter.name;
function add(title, symbol) {
  const type = checker.getTypeOfSymbol(symbol);
  const own = [...type.getCallSignatures(), ...type.getConstructSignatures()];
  if (own.length) found[title] = own.map((each) => each.parameters.map(spelled));
}
const isPublic = (symbol) => /^[a-z]/i.test(symbol.name) && symbol.name != "default";
for (const exported of checker.getExportsOfModule(home).filter(isPublic)) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  if (symbol.flags & ts.SymbolFlags.Value) add(`${name}.${exported.name}`, symbol);
  for (const member of symbol.flags & ts.SymbolFlags.Class ? symbol.members.values() : [])
    if (member.flags & ts.SymbolFlags.Method && isPublic(member))
      add(`${name}.${exported.name}.${member.name}`, member);
}
const { version } = JSON.parse(require("fs").readFileSync(`node_modules/${name}/package.json`));
console.log(JSON.stringify([version, found]));
"""


def real_signatures(work: Path) -> Iterator[tuple[str, str, str, dict[str, list[list[str]]]]]:
    """Each release's ecosystem, name and version, with the overloads of each of its symbols."""
    subprocess.run([find_uv_bin(), "venv", "-q", "--allow-existing", "-p", sys.executable, work], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", work, "install", "-q", *MODULES], check=True)
    for module in MODULES:
        command = [work / "bin/python", "-W", "ignore", "-c", SIGNATURES, module]
        version, real = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        yield "pypi", module, version, {name: [parameters] for name, parameters in real.items()}
    (work / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "typescript@5", *PACKAGES], cwd=work, check=True)
    for package in PACKAGES:
        done = subprocess.run(["node", "-e", BY_TSC, package], cwd=work, check=True, capture_output=True)
        yield "npm", package, *json.loads(done.stdout)


def outcome_of(entry: Entry | None, overloads: list[list[str]]) -> str:
    """Overloads are shown as they are written, so each must spell its parameters in order."""
    if entry and entry.parameters is not None:
        # tsc numbers a parameter that is taken apart.
        pairs = zip_longest(entry.parameters, overloads[0], fillvalue="?")
        return "agree" if not overloads[1:] and all(a == b or re.fullmatch(r"__\d+", b) for a, b in pairs) else "WRONG"
    patterns = [".*".join(re.escape(name) + r"\??:" for name in names if name[:2] != "__") for names in overloads]
    is_shown = entry and overloads[1:] and all(any(re.search(p, s) for s in entry.signatures) for p in patterns)
    return "agree" if is_shown else "unsure"


def signatures(work: Path, context: hearsay.Context) -> None:
    total = Counter()
    for ecosystem, package, version, real in real_signatures(work):
        for name in random.Random(0).sample(sorted(real), 10):
            entry = hearsay.show(name, package=package, version=version, ecosystem=ecosystem, context=context).entry
            total[outcome := outcome_of(entry, real[name])] += 1
            if outcome != "agree":
                print(f"  {outcome} {name}: {entry and (entry.parameters or entry.signatures)} against {real[name]}")
    print(f"Of {total.total()} symbols, {total['agree']} agree and {total['unsure']} say that they are unsure")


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
