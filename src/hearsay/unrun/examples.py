"""Checks the examples of a project against its own package, as it is in the work tree."""

import contextlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from hearsay.code.engine import outcomes_of
from hearsay.code.installs.promises import Promise, packaged_by
from hearsay.code.linking import File, on_its_own
from hearsay.code.model import INSTANCE, Broken, Use, undecided
from hearsay.code.patches import OwnPatches
from hearsay.code.programs import Placed, Program, program_in_file
from hearsay.code.releases import work_tree
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.work_tree import OwnPackage
from hearsay.code.scanning import Scanner
from hearsay.code.tally import Result, Tally
from hearsay.model.claims import ClaimType, Fields
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import InputError
from hearsay.model.findings import Decided, Proof
from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin
from hearsay.model.text import nearest_of
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of, top_of
from hearsay.read.framing import tells_of_another_time
from hearsay.unrun.files import Files, claim_at
from hearsay.unrun.kinds import EXAMPLE, PAGE, TEST, is_page_or_example

MAY_HOLD_EXAMPLES = pattern(rf"{PAGE.pattern}|{EXAMPLE.pattern}|\.py$")
TYPED = pattern(r"```\s*(?:ts|typescript|jsx)")
COMPILED_SOURCES = (".pyx", ".c", ".cpp", ".cc", ".rs", ".f90", ".proto")


async def check(files: Files) -> list[Result]:
    documents = list(filter(_has_examples, files.named(MAY_HOLD_EXAMPLES)))
    results = []
    for promise in await files.promises() if documents else ():
        if promise.is_published and promise.facts.own_name:
            results += await _against_the_package(promise, documents, files)
    return results


def _has_examples(document: Document) -> bool:
    path = document.location or ""
    if TEST.search(path) or tells_of_another_time(path):
        return False
    return is_page_or_example(path) or ">>> " in document.text


async def _against_the_package(promise: Promise, documents: Sequence[Document], files: Files) -> list[Result]:
    name, ecosystem = promise.facts.own_name or "", promise.ecosystem
    tops = {name: promise.folder} if ecosystem == "npm" else packaged_by(promise, files.project)
    imports_it = re.compile(rf"""(?:import|from|require\()\s*["']?(?:{"|".join(map(re.escape, tops))})\b""")
    if not tops or not (importers := [document for document in documents if imports_it.search(document.text)]):
        return []
    if ecosystem == "npm" and not _is_as_published(promise, files.project):
        files.fetcher.lookup.note(f"The examples of {name} were not checked, since it has to be built first.")
        return []
    package = await files.fetcher.run(partial(_package_of, promise, tops, files.project))
    pin = Pin(ecosystem=ecosystem, name=name, versions=(work_tree.VERSION,))
    pins = promise.workspace.pins | {ECOSYSTEMS[ecosystem].canonical(name): pin}
    environment = Environment(files.fetcher, replace(promise.workspace, pins=pins), own=package)
    results = []
    for document in importers:
        if program := await files.fetcher.run(partial(_program_in, document, ecosystem, files)):
            for top in tops:
                results += await _in_program(program, top, package, environment, files.tally)
    return results


def _is_as_published(promise: Promise, project: Project) -> bool:
    entries = (posixpath.normpath(posixpath.join(promise.folder, each)) for each in promise.facts.entry_points)
    return all("*" in path or path in project.tree.paths for path in entries)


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
    if EXAMPLE.search(path):
        with contextlib.suppress(InputError):  # the check of uses names a file that does not parse
            return program_in_file(document, scanner) if ecosystem_of(path) == ecosystem else None
        return None
    code = code_in(document, ecosystem)
    script_dialect = "tsx" if TYPED.search(document.text) else "mjs"
    try:
        scan = scanner.of_code(code.text, "py" if ecosystem == "pypi" else script_dialect, ecosystem)
    except InputError:
        files.leave_out("examples", document)
        return None
    return Program(ecosystem, document, File(path, scan), lambda line, column: code.starts[line] + column)


def _uses_in(program: Program, top: str) -> Iterator[Placed]:
    patches = OwnPatches(program.file, on_its_own())
    for occurrence in program.reported_occurrences():
        use, stretch = occurrence.use, program.stretch_of(occurrence)
        if top_of(use.module, program.ecosystem) == top and _is_meant_to_run(use):
            yield Placed(use, *stretch, occurrence.excuse or patches.excuse_for(use))


def _is_meant_to_run(use: Use) -> bool:
    """An example may leave out arguments that it does not mean to show, and its annotations are never run."""
    return use.kind not in ("assignment", "type", "arguments") and INSTANCE not in use.steps


async def _in_program(
    program: Program, top: str, package: OwnPackage, environment: Environment, tally: Tally
) -> list[Result]:
    uses, results = list(_uses_in(program, top)), []
    asked = list(dict.fromkeys(placed.use for placed in uses if not placed.excuse))
    outcomes = dict(zip(asked, await outcomes_of(asked, environment) if asked else [], strict=True))
    for placed in uses:
        outcome = undecided(placed.excuse) if placed.excuse else outcomes[placed.use]
        if isinstance(outcome, Broken) and outcome.proof and outcome.package == package.name:
            results.append(_finding(program, placed, outcome, outcome.proof, package))
        elif isinstance(outcome, Broken):
            outcome = undecided("unsettled_in_other_releases" if outcome.proof else "nothing_to_quote")
        tally.count(program.document, placed, outcome)
    return results


def _finding(program: Program, placed: Placed, broken: Broken, proof: Proof, package: OwnPackage) -> Result:
    use = placed.use
    kind: ClaimType = "parameter_exists" if use.keyword else "symbol_exists"
    statement = f"{use.symbol} accepts {use.keyword}." if use.keyword else f"{use.symbol} exists."
    fields = Fields(ecosystem=program.ecosystem, package=package.name, symbol=use.symbol, parameter=use.keyword or None)
    inside, _, line = (proof.location or "").removeprefix("package/").partition(":")
    path = package.paths.get(inside, inside or ".")
    own = Proof("artifact", path, proof.quote, f"{path}:{line}" if line else None)
    claim = claim_at(program.document, placed.start, placed.end, kind, "stale-example", statement, fields)
    return claim, Decided(False, own, f"In this project's own code, {broken.problem}.", nearest_of(broken.nearest))
