"""Checks the examples of a project against its own package, as it is in the work tree."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from hearsay.code.engine import outcomes_of
from hearsay.code.installs.promises import Promise, promises_of
from hearsay.code.linking import File, on_its_own
from hearsay.code.model import INSTANCE, Broken
from hearsay.code.patches import OwnPatches
from hearsay.code.programs import Placed, Program, program_in_file
from hearsay.code.releases import work_tree
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.work_tree import OwnPackage
from hearsay.code.scanning import Scanner
from hearsay.code.tally import Result
from hearsay.model.claims import ClaimType, Fields
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.errors import InputError
from hearsay.model.findings import Decided, Proof
from hearsay.model.pins import Pin
from hearsay.model.text import listed
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of, top_of
from hearsay.read.framing import OF_ANOTHER_TIME
from hearsay.unrun.files import Files, claim_at

PAGE = re.compile(r"\.(?:mdx?|markdown|rst)$")
EXAMPLE = re.compile(r"(?:^|/)(?:examples?|samples?|docs?)/.*\.(?:py|[cm]?[jt]s)$|\.ipynb$")
MAY_HOLD_EXAMPLES = re.compile(rf"{PAGE.pattern}|{EXAMPLE.pattern}|\.py$")
TYPED = re.compile(r"```\s*(?:ts|typescript|jsx)")
COMPILED_SOURCES = (".pyx", ".c", ".cpp", ".cc", ".rs", ".f90", ".proto")


async def check(files: Files) -> list[Result]:
    documents = [each for each in files.named(MAY_HOLD_EXAMPLES) if _has_examples(each)]
    promises = await files.fetcher.run(lambda: list(promises_of(files.project))) if documents else []
    results = []
    for promise in (each for each in promises if each.is_published and each.facts.own_name):
        tops = _tops_of(promise, files.project)
        imports_it = re.compile(rf"""(?:import|from|require\()\s*["']?(?:{"|".join(map(re.escape, tops))})\b""")
        if own := [each for each in documents if tops and imports_it.search(each.text)]:
            package = await files.fetcher.run(partial(_package_of, promise, tops, files.project))
            pin = Pin(ecosystem=promise.ecosystem, name=package.name, versions=(work_tree.VERSION,))
            pins = promise.workspace.pins | {ECOSYSTEMS[promise.ecosystem].canonical(package.name): pin}
            environment = Environment(files.fetcher, replace(promise.workspace, pins=pins), own=package)
            for document in own:
                if program := await files.fetcher.run(partial(_program_in, document, promise.ecosystem, files)):
                    results += await _in_program(program, list(tops), package, environment)
    return results


def _has_examples(document: Document) -> bool:
    path = document.location or ""
    if not (PAGE.search(path) or EXAMPLE.search(path) or ">>> " in document.text) or re.search(r"(?:^|/)tests?/", path):
        return False
    return not OF_ANOTHER_TIME.search(path.replace("_", " "))


def _tops_of(promise: Promise, project: Project) -> dict[str, str]:
    """Each name that the package is imported by, and the folder that holds it."""
    if promise.ecosystem == "npm":
        entries = (posixpath.normpath(posixpath.join(promise.folder, each)) for each in promise.facts.entry_points)
        is_as_published = all("*" in path or path in project.tree.paths for path in entries)
        return {promise.facts.own_name or "": promise.folder} if is_as_published else {}
    homes = (promise.folder, posixpath.join(promise.folder, "src"))
    found = {name: home for name, own in project.top_modules.items() for home in own if home in homes}
    namesakes = {
        name: home for name, home in found.items() if loose_name(name) == loose_name(promise.facts.own_name or "")
    }
    packages = {
        name: home for name, home in found.items() if posixpath.join(home, name, "__init__.py") in project.tree.paths
    }
    return namesakes or {
        name: home for name, home in packages.items() if name not in ("tests", "test", "examples", "docs")
    }


def _package_of(promise: Promise, tops: dict[str, str], project: Project) -> OwnPackage:
    paths: dict[str, str] = {}
    for top, home in tops.items():
        inside = {path.removeprefix(home).lstrip("/"): path for path in project.tree.paths if path.startswith(home)}
        is_npm = promise.ecosystem == "npm"
        paths |= {name: path for name, path in inside.items() if is_npm or name.startswith((f"{top}/", f"{top}.py"))}
    endings = (".py", ".pyi") if promise.ecosystem == "pypi" else ("js", ".d.ts", ".d.mts", ".d.cts", "package.json")
    wanted = [name for name in paths if name.endswith(endings)]
    read = zip(wanted, project.tree.read_all([paths[name] for name in wanted]), strict=True)
    sources = {name: (data or b"").decode("utf-8-sig", "replace") for name, data in read}
    is_built = not any(path.endswith(COMPILED_SOURCES) for path in project.tree.paths)
    return OwnPackage(promise.facts.own_name or "", sources, paths, is_built)


def _program_in(document: Document, ecosystem: str, files: Files) -> Program | None:
    from hearsay.unrun.pages import code_in

    scanner, path = Scanner(files.fetcher.lookup.shared.derived_from_input), document.location or ""
    try:
        if EXAMPLE.search(path):
            return program_in_file(document, scanner) if ecosystem_of(path) == ecosystem else None
        code = code_in(document, ecosystem)
        scan = scanner.of_code(
            code.text, "py" if ecosystem == "pypi" else "tsx" if TYPED.search(document.text) else "mjs", ecosystem
        )
    except InputError:
        return None  # the check of code names a file that does not parse
    return Program(ecosystem, document, File(path, scan), lambda line, column: code.starts[line] + column)


def _uses_in(program: Program, tops: list[str]) -> Iterator[Placed]:
    patches = OwnPatches(program.file, on_its_own())
    for each in program.file.scan.occurrences:
        is_ours = top_of(each.use.module, program.ecosystem) in tops and each.use.kind not in ("assignment", "type")
        # An example may leave out arguments that it does not mean to show, and its annotations are never run.
        is_ours = is_ours and INSTANCE not in each.use.steps
        if is_ours and each.use.kind != "arguments" and not each.excuse and not patches.excuse_for(each.use):
            yield from (Placed(each.use, *stretch) for stretch in filter(None, [program.stretch_of(each)]))


async def _in_program(program: Program, tops: list[str], package: OwnPackage, environment: Environment) -> list[Result]:
    results = []
    for top in tops:
        uses = list(_uses_in(program, [top]))
        asked = list(dict.fromkeys(each.use for each in uses))
        outcomes = dict(zip(asked, await outcomes_of(asked, environment) if asked else [], strict=True))
        for placed in uses:
            broken = outcomes[placed.use]
            if isinstance(broken, Broken) and broken.proof and broken.package == package.name:
                results.append(_finding(program, placed, broken, broken.proof, package))
    return results


def _finding(program: Program, placed: Placed, broken: Broken, proof: Proof, package: OwnPackage) -> Result:
    use = placed.use
    kind: ClaimType = "parameter_exists" if use.keyword else "symbol_exists"
    statement = f"{use.symbol} accepts {use.keyword}." if use.keyword else f"{use.symbol} exists."
    fields = Fields(ecosystem=program.ecosystem, package=package.name, symbol=use.symbol, parameter=use.keyword or None)
    inside, _, line = (proof.location or "").removeprefix("package/").partition(":")
    path = package.paths.get(inside, inside or ".")
    own = Proof("artifact", path, proof.quote, f"{path}:{line}" if line else None)
    nearest = f"Nearest: {listed([f'`{name}`' for name in broken.nearest], 'or')}." if broken.nearest else None
    claim = claim_at(program.document, placed.start, placed.end, kind, "stale-example", statement, fields)
    return claim, Decided(False, own, f"In this project's own code, {broken.problem}.", nearest)
