"""What a finding on an install says. There is one for each dependency, however many uses it has."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.code.history import Boundary
from hearsay.code.installs import ranges
from hearsay.code.installs.ends import Install
from hearsay.code.installs.faults import Fault
from hearsay.code.installs.imports import Lacking
from hearsay.code.installs.promises import Promise
from hearsay.code.installs.shipped import Module
from hearsay.code.python.loading import Feature
from hearsay.code.tally import Result
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.findings import Decided, Proof, Undecided
from hearsay.model.symbols import PYTHON
from hearsay.model.text import decode_text, listed, shorten
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.places import line_of_requirement

MAX_USES_SHOWN = 5
SPECIFICATIONS = {
    "pypi": "https://packaging.python.org/en/latest/specifications/dependency-specifiers/",
    "npm": "https://docs.npmjs.com/cli/configuring-npm/package-json#dependencies",
}


def _claim(kind: ClaimType, rule: str, statement: str, fields: Fields, document: Document, line: int) -> Claim | None:
    """None where a comment silences the line."""
    text = document.line(line)
    start, end = document.offset(line) + len(text) - len(text.lstrip()), document.offset(line) + len(text.rstrip())
    if not document.is_reported(start, end):
        return None
    words = shorten(text.strip(), 400)
    span = document.span(start, end, with_columns=True)
    return Claim(
        type=kind,
        fields=fields,
        statement=statement,
        source_sentence=words,
        span=span,
        reading=Reading(rule=rule, words=words),
    )


def _manifest(path: str, project: Project) -> Document:
    return Document(decode_text(project.tree.read(path) or b"", path), path, path)


def _place(fault: Fault) -> str:
    document = fault.program.document
    line = document.line_at(fault.placed.start)
    return f"{document.name}:{line}: {shorten(document.line(line).strip(), 120)}"


def on_a_dependency(
    faults: Sequence[Fault], ends: ranges.Ends | None, promise: Promise, project: Project
) -> Result | None:
    first, ecosystem = faults[0], promise.ecosystem
    package, canonical = first.broken.package, ECOSYSTEMS[ecosystem].canonical
    own = promise.required.get(canonical(package))
    declared, path = own or promise.required[canonical(first.through.partition(" ")[0])]
    manifest = _manifest(path, project)
    line = line_of_requirement(manifest.text, declared.alias or declared.name, declared.wanted)
    gap = "" if ecosystem == "pypi" else " "
    wanted = f"=={declared.wanted}" if declared.is_exact and not gap else declared.wanted or ""
    written = f"{declared.name}{gap}{wanted}".strip()
    fields = Fields(
        ecosystem=ecosystem,
        package=package,
        version=first.broken.version,
        symbol=first.use.symbol,
        parameter=first.use.keyword or None,
    )
    statement = f"The code runs with any {package} that `{written}` allows."
    if not (claim := _claim("depends_on", f"install-{first.install.end}", statement, fields, manifest, line)):
        return None
    problems = list({fault.broken.problem: fault for fault in reversed(faults)}.values())[::-1]
    reason = " ".join(_problem(fault, written) for fault in problems)
    new = ranges.narrowed(wanted if own else "", ends, ecosystem) if ends else None
    correction = f"It holds with `{package}{gap}{new}`." if new else _without_a_range(first, ends)
    places = list(dict.fromkeys(map(_place, faults)))
    more = [f"{len(places) - MAX_USES_SHOWN} more uses fail too."] if places[MAX_USES_SHOWN:] else []
    proof = first.proof or first.broken.proof
    assert proof
    edit = ranges.edit_for(line, manifest.line(line), declared, new) if new and own else None
    return claim, Decided(False, proof, reason, correction, notes=(*places[:MAX_USES_SHOWN], *more), edit=edit)


def _problem(fault: Fault, written: str) -> str:
    gets = f"With `{written}`, {fault.install.title} gets {fault.broken.release}"
    needs = f" {fault.through} needs it, on the way from {_place(fault).partition(': ')[0]}." if fault.through else ""
    return f"{gets}, where {fault.broken.problem}.{needs}"


def _without_a_range(fault: Fault, ends: ranges.Ends | None) -> str:
    known = next(filter(None, ends[:2]), None) if ends else None
    return f"It holds in {fault.broken.package} {known}." if known else "No range was found in which every use holds."


def on_the_runtime(fault: Fault, boundary: Boundary | None, promise: Promise) -> Result:
    from hearsay.code import findings as of_uses

    claim = of_uses.claim_for(fault.placed, fault.broken, fault.program)
    standing = f"{promise.path} allows {fault.install.runtime}"
    finding = of_uses.contradiction(fault.use, fault.broken, fault.environment, boundary, standing)
    return replace(claim, reading=replace(claim.reading, rule="runtime-name")), finding


def on_syntax(module: Module, line: int, feature: Feature, oldest: str) -> Result | None:
    fields, statement = Fields(subject=PYTHON, version=oldest), f"This file can be loaded by Python {oldest}."
    proof = Proof("docs", f"https://peps.python.org/pep-{feature.pep:04}/", f"Python-Version: 3.{feature.minor}")
    reason = f"Python {oldest}, which the project allows, lacks {feature.name}."
    correction = f"It came with Python 3.{feature.minor}. Require that, or " + (
        "add `from __future__ import annotations`." if "annotation" in feature.name else "write it the older way."
    )
    claim = _claim("requires_runtime", "runtime-syntax", statement, fields, module.program.document, line)
    return (claim, Decided(False, proof, reason, correction)) if claim else None


def on_an_import(lacking: Sequence[Lacking], install: Install, promise: Promise) -> Result | None:
    first = max(lacking, key=lambda each: each.is_certain)
    fields, statement = Fields(ecosystem=promise.ecosystem, symbol=first.top), f"An install provides {first.top}."
    if not (
        claim := _claim("depends_on", "undeclared-import", statement, fields, first.module.program.document, first.line)
    ):
        return None
    if first.comes_with:
        reason = (
            f"{first.top} is not declared in {promise.path}; {first.comes_with} only comes with another dependency, "
            "which may drop it."
        )
        return claim, Undecided("inconclusive", reason, warnings=(reason,))
    where = f" It is only in {first.declared_in}." if first.declared_in else ""
    reason = (
        f"Nothing in {install.title} provides {first.top}, which is imported as soon as this file is loaded.{where}"
    )
    names = [each.name for each, _ in promise.required.values()]
    proof = Proof(
        "registry", SPECIFICATIONS[promise.ecosystem], shorten(f"dependencies: [{', '.join(names)}]", 600), promise.path
    )
    others = [f"{each.module.program.document.name}:{each.line}" for each in lacking if each is not first]
    notes = (f"It is also imported at {listed(others[:MAX_USES_SHOWN])}.",) if others else ()
    correction = f"Add its package to the dependencies in {promise.path}, or import it only where it is needed."
    if first.top == "pkg_resources":
        correction = (
            "Use `importlib.metadata` or `importlib.resources`. Python's environments no longer come with setuptools."
        )
    return claim, Decided(False, proof, reason, correction, notes=notes)


def on_a_conflict(install: Install, promise: Promise, project: Project) -> Result | None:
    named = [(declared, path) for key, (declared, path) in promise.required.items() if key in install.conflict]
    declared, path = named[-1] if named else next(iter(promise.required.values()))
    manifest = _manifest(path, project)
    line = line_of_requirement(manifest.text, declared.name, declared.wanted)
    statement = f"The dependencies of {promise.path} can be installed together on Python {install.runtime}."
    claim = _claim(
        "depends_on", "install-conflict", statement, Fields(ecosystem="pypi", package=declared.name), manifest, line
    )
    proof = Proof("registry", SPECIFICATIONS["pypi"], install.conflict)
    reason = f"No set of releases meets {promise.path} on Python {install.runtime}."
    return (claim, Decided(False, proof, reason, install.conflict)) if claim else None
