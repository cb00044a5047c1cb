"""Checks published packages as if they were projects, then plants mistakes in them. It needs the registry.

Their code is in wide use, so each contradiction is either a real bug or a false accusation: read them all.
Usage: published python|npm FOLDER NAME…
"""

import json
import os
import random
import re
import sys
from collections import Counter
from pathlib import Path

import npm
import python
from shell import run

SLIP = re.compile("may hide the error|It may still work")
PLANTED = 40  # in each package
ecosystem, work, names = {"python": python, "npm": npm}[sys.argv[1]], Path(sys.argv[2]).resolve(), sys.argv[3:]


def files_in(project):
    return [
        path
        for path in project.rglob("*")
        if path.suffix in ecosystem.ENDINGS and path.is_file() and path.stat().st_size < 2e6
    ]


def hearsay(project, environment):
    files = [path.relative_to(project) for path in files_in(project)]
    env = os.environ | {
        "VIRTUAL_ENV": str(environment),
        "HEARSAY_HISTORY_SECONDS": os.environ.get("HEARSAY_HISTORY_SECONDS", "0"),
    }
    done = run(sys.executable, Path(__file__).with_name("code_only.py"), *files, cwd=project, env=env, check=True)
    print(done.stderr, end="", file=sys.stderr)
    return json.loads(done.stdout)


def plant(project):
    every, planted = list(ecosystem.candidates(project)), {}
    for kind in ("name", "keyword"):
        own = [each for each in every if each[0] == kind]
        for _, path, line, column in random.Random(1).sample(own, min(len(own), PLANTED // 2)):
            if (place := (path.relative_to(project).as_posix(), line)) not in planted:
                lines = path.read_bytes().splitlines(keepends=True)
                lines[line - 1] = lines[line - 1][: column + 1] + b"q" + lines[line - 1][column + 1 :]
                path.write_bytes(b"".join(lines))
                planted[place] = kind
    return planted


def contradictions(report):
    return {(c["span"]["file"], c["span"]["line"]): c for c in report["claims"] if c["verdict"] == "contradicted"}


total, causes = Counter(), Counter()
for name in names:
    project, environment, release = ecosystem.lay_out(work, name)
    lines = sum(path.read_bytes().count(b"\n") for path in files_in(project))
    report = hearsay(project, environment)
    found, coverage = contradictions(report), report["coverage"]
    print(
        f"{release}: {lines:,} lines, {coverage['uses_held']:,} of {coverage['uses_checked']:,} uses hold", flush=True
    )
    for gap in coverage["gaps"]:
        print(f"  gap: {gap}")
    for (file, line), claim in found.items():
        print(f"  {file}:{line}: {claim['reason']}  | {claim['source_sentence'][:100]}")
    for claim in (claim for claim in report["claims"] if SLIP.search(claim["reason"])):
        print(f"  warning {claim['span']['file']}:{claim['span']['line']}: {claim['reason']}")
    total.update(lines=lines, accused=len(found), uses=coverage["uses_checked"], held=coverage["uses_held"])
    total.update(undecided=coverage["uses_undecided"])
    causes.update(coverage["undecided_causes"])
    (work / f"{name.replace('/', '+')}.json").write_text(json.dumps(report))
    if not os.environ.get("NO_PLANTING"):
        before = ecosystem.peer(project, environment)
        planted = plant(project)
        report = hearsay(project, environment)
        ours, theirs = contradictions(report), ecosystem.peer(project, environment)
        why = {
            (use["span"]["file"], use["span"]["line"]): use["cause"]
            for use in report["coverage"]["uses"][::-1]
            if use["cause"]
        }
        warned = {(c["span"]["file"], c["span"]["line"]) for c in report["claims"] if "Nearest" in c["reason"]} - set(
            ours
        )
        total.update(peer_errors=len(before))
        for place, kind in planted.items():
            if place not in before:
                line = (project / place[0]).read_text().splitlines()[place[1] - 1]
                total["own names"] += place in theirs and bool(re.search(f"from ['\"]{re.escape(name)}['\"]", line))
                if place in theirs and place not in ours and place not in warned:
                    print(f"  missed {place[0]}:{place[1]} ({why.get(place)}): {line.strip()[:100]}")
                total.update(
                    [
                        kind,
                        *[
                            f"{kind} {tool}"
                            for tool, own in (("hearsay", ours), ("warned", warned), ("peer", theirs))
                            if place in own
                        ],
                    ]
                )

print(f"{total['lines']:,} lines, {total['held']:,} of {total['uses']:,} uses hold, {total['accused']} do not")
print(f"{total['undecided']:,} are undecided: {', '.join(f'{n:,} {cause}' for cause, n in causes.most_common(10))}")
print(f"{ecosystem.PEER} reports errors of all kinds on {total['peer_errors']:,} of these lines")
for kind in filter(total.get, ("name", "keyword")):
    ours, theirs = total[f"{kind} hearsay"], total[f"{kind} peer"]
    print(f"Of {total[kind]} misspelt {kind}s, Hearsay caught {ours} and {ecosystem.PEER} {theirs}")
    print(f"Hearsay warned of {total[f'{kind} warned']} more")
print(f"{total['own names']} of {ecosystem.PEER}'s are of a package's own names, which Hearsay does not check")
