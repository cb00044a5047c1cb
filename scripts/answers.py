"""Measures `show` against inspect.signature and tsc, and its search against questions that were written before it.

Unlike Hearsay, this installs and imports packages that it draws at random, so run it where there are no secrets.
Usage: answers.py FOLDER [SEED]. With a seed, it only draws other releases and symbols.
"""

import ast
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
from hearsay.code.python.surface.signatures import parameters_of
from hearsay.model.answers import Entry
from hearsay.model.words import well_known

HELD_OUT = Path(__file__).parent.parent / "tests/cases/held_out"
PYTHON_RELEASES, NPM_RELEASES, SYMBOLS_OF_EACH = 14, 6, 10
MOST_DEPENDENCIES = 12
SEED = 1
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


Signatures = dict[str, list[list[str]]]  # the overloads of each symbol


def run(*command: object, **options: object) -> subprocess.CompletedProcess:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def by_inspect(work: Path, name: str) -> tuple[str, Signatures] | None:
    uv, home = find_uv_bin(), work / name
    needed = run(uv, "pip", "compile", "--only-binary", ":all:", "--no-annotate", "--no-header", "-", input=name)
    if needed.returncode or len(needed.stdout.split()) > MOST_DEPENDENCIES or "nvidia" in needed.stdout:
        return None
    run(uv, "venv", "-q", "--allow-existing", "-p", sys.executable, home, check=True)
    run(uv, "pip", "install", "--python", home, "--only-binary", ":all:", name)
    done = run(home / "bin/python", "-W", "ignore", "-c", SIGNATURES, name.replace("-", "_"))
    if done.returncode:
        return None
    version, real = json.loads(done.stdout.splitlines()[-1])
    return version, {symbol: [parameters] for symbol, parameters in real.items()}


def by_tsc(work: Path, name: str) -> tuple[str, Signatures] | None:
    home = work / f"npm-{name.replace('/', '+')}"
    home.mkdir(parents=True, exist_ok=True)
    (home / "package.json").write_text("{}")
    run("npm", "install", "--silent", "--ignore-scripts", "typescript@5", name, cwd=home)
    done = run("node", "-e", BY_TSC, name, cwd=home)
    return None if done.returncode else json.loads(done.stdout)


def drawn_releases(work: Path, seed: int) -> Iterator[tuple[str, str, str, Signatures]]:
    """Well-known packages, at random. One is passed over if it does not install, load or have enough symbols."""
    for ecosystem, ask, wanted in (("pypi", by_inspect, PYTHON_RELEASES), ("npm", by_tsc, NPM_RELEASES)):
        names = [name for name in well_known()[ecosystem].split() if not name.startswith("@types/")]
        random.Random(seed).shuffle(names)
        drawn, passed_over = 0, []
        for name in names:
            if (answer := ask(work, name)) and len(answer[1]) >= SYMBOLS_OF_EACH:
                yield ecosystem, name, *answer
                drawn += 1
            else:
                passed_over.append(name)
            if drawn == wanted:
                break
        print(f"Passed over {len(passed_over)} on {ecosystem}: {' '.join(passed_over)}")


def shown_parameters(entry: Entry) -> list[str] | None:
    """Those of its one signature, where it says that they are not certain."""
    try:
        (signature,) = entry.signatures
        function = ast.parse(f"def {signature.removeprefix('async ')}: ...").body[0]
    except (ValueError, SyntaxError):
        return None
    return list(parameters_of(function.args, is_method=False))


def outcome_of(entry: Entry | None, overloads: list[list[str]]) -> str:
    """Overloads are shown as they are written, so each must spell its parameters in order."""
    if entry and entry.parameters is not None:
        # tsc numbers a parameter that is taken apart.
        pairs = zip_longest(entry.parameters, overloads[0], fillvalue="?")
        return "agree" if not overloads[1:] and all(a == b or re.fullmatch(r"__\d+", b) for a, b in pairs) else "WRONG"
    if entry and [shown_parameters(entry)] == overloads:
        return "agree, though unsure"
    patterns = [".*".join(re.escape(name) + r"\??:" for name in names if name[:2] != "__") for names in overloads]
    is_shown = entry and overloads[1:] and all(any(re.search(p, s) for s in entry.signatures) for p in patterns)
    return "agree" if is_shown else "unsure" if entry else "NOT FOUND"


def signatures(work: Path, seed: int, context: hearsay.Context) -> None:
    total = Counter()
    for ecosystem, package, version, real in drawn_releases(work, seed):
        print(f"{package} {version}", flush=True)
        for name in random.Random(seed).sample(sorted(real), SYMBOLS_OF_EACH):
            entry = hearsay.show(name, package=package, version=version, ecosystem=ecosystem, context=context).entry
            total[outcome := outcome_of(entry, real[name])] += 1
            if not outcome.startswith("agree"):
                print(f"  {outcome} {name}: {entry and (entry.parameters or entry.signatures)} against {real[name]}")
    print(f"Of {total.total()} symbols: {', '.join(f'{number} {what}' for what, number in total.most_common())}")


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
    for held_out in ("questions.jsonl", "later_questions.jsonl") if not sys.argv[2:] else ():
        questions(held_out, shared)
    signatures(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else SEED, shared)
