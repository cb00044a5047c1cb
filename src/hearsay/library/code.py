"""Check a program that is in no file yet, and look a symbol up before using it."""

import dataclasses
import re

from hearsay.context import Context, project_in
from hearsay.job import Job
from hearsay.library import within
from hearsay.library.checking import arun_job, usable
from hearsay.model.claims import Claim, Fields
from hearsay.model.errors import InputError, SourceError
from hearsay.model.report import Description, Report, pretty_json
from hearsay.model.text import shorten
from hearsay.model.upgrades import Request
from hearsay.net.concurrency import wait_for
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.source_files import ecosystem_of
from hearsay.project.trees import Overlay

MAX_PINS = 50
DOCUMENTATION_LENGTH = 900
PIN = re.compile(r"(@?[\w][\w./-]*?)(?:==|@| )v?(\d[\w.+-]*)")
JAVASCRIPT = re.compile(r"""(?m)\bfrom\s*['"]|\brequire\(\s*['"]|^\s*import\s*['"{*]""")


def check_code(code: str, *, path: str | None = None, pins: str = "", context: Context | None = None) -> Report:
    """`path` is where it would stand in the context's `repo`. `pins`, such as "httpx==0.27.0", replace that project."""
    return wait_for(acheck_code(code, path=path, pins=pins, context=context))


async def acheck_code(code: str, *, path: str | None = None, pins: str = "", context: Context | None = None) -> Report:
    return await within(context, lambda own: arun_job(code_job(code, path, pins, own), own))


def code_job(code: str, path: str | None, pins: str, context: Context) -> Job:
    document = _document(code, path)
    if manifest := _pasted_manifest(usable(pins, "the pins")):
        tree = Overlay(
            {name: text.encode() for name, text in (manifest | {document.name or "": document.text}).items()}
        )
        return Job([document], project=project_in(tree, dataclasses.replace(context, repo=None)))
    pinned = _pins_in(pins)
    if pinned or not context.repo:
        return Job([document], project=_project(document, pinned, ecosystem_of(document.name or ""), context))
    return Job([document])


def move_job(package: str, old: str, new: str, code: str, ecosystem: str | None, context: Context) -> Job:
    """The upgrade of one package in a project that holds nothing but this program."""
    if not all(PIN.fullmatch(f"{package} {version}") for version in (old, new)):
        raise InputError("give a package's name and two versions, such as 1.2.0")
    if ecosystem not in (None, "pypi", "npm"):
        raise InputError("the ecosystem must be pypi or npm")
    document = _document(code, None)
    ecosystem = ecosystem or (
        ecosystem_of(document.name or "") if code.strip() else "npm" if "/" in package else "pypi"
    )
    project = _project(document, {package: old}, ecosystem, context)
    return Job(project=project, change=Request((f"{package}=={new}",), "newest"))


def _document(code: str, path: str | None) -> Document:
    code = usable(code, "the code")
    from hearsay.code.python.syntax import parse

    is_python = "require(" not in code and parse(code) is not None
    path = path or ("program.tsx" if JAVASCRIPT.search(code) and not is_python else "program.py")
    if not ecosystem_of(path) or path.startswith("/") or ".." in path.split("/"):
        raise InputError("the path must be that of a Python, JavaScript or TypeScript file, from the project's root")
    return Document(code, path, path, "named")


def _pins_in(text: str) -> dict[str, str]:
    """Extras, markers and spaces are allowed, as in a requirements file."""
    bare = re.sub(r"\s*==\s*", "==", re.sub(r"[#;].*|\[[^\]\n]*\]", "", text))
    lines = [line.strip() for line in re.split(r"[,\n]| (?=[A-Za-z@])", bare) if line.strip()]
    if len(lines) > MAX_PINS:
        raise InputError(f"give at most {MAX_PINS} pins")
    if wrong := next((line for line in lines if not PIN.fullmatch(line)), None):
        raise InputError(f"{shorten(wrong, 60)!r} is not a pin; write NAME==VERSION or NAME@VERSION")
    return {found[1]: found[2] for line in lines if (found := PIN.fullmatch(line))}


def _pasted_manifest(text: str) -> dict[str, str]:
    if text.lstrip().startswith("{"):
        return {"package.json": text}
    return {"pyproject.toml": text} if re.search(r"(?m)^\[(?:project|tool\.poetry)", text) else {}


def _project(document: Document, pins: dict[str, str], ecosystem: str | None, context: Context) -> Project:
    files = {document.name or "": document.text}
    if pins and ecosystem == "npm":
        files["package.json"] = pretty_json({"dependencies": pins})
    elif pins:
        files["requirements.txt"] = "".join(f"{name}=={version}\n" for name, version in pins.items())
    tree = Overlay({name: text.encode() for name, text in files.items()})
    return project_in(tree, dataclasses.replace(context, repo=None))


def look_up(
    symbol: str, *, package: str | None = None, version: str | None = None, context: Context | None = None
) -> Description:
    """A symbol's signature and the start of its documentation: in that version, else the locked, else the latest."""
    return wait_for(alook_up(symbol, package=package, version=version, context=context))


async def alook_up(
    symbol: str, *, package: str | None = None, version: str | None = None, context: Context | None = None
) -> Description:
    import asyncio

    from hearsay.checks.symbols.descriptions import described

    if not re.fullmatch(r"[\w$@][\w$@/:.()-]{0,200}", symbol):
        raise InputError("the symbol must be a dotted name, such as httpx.Client.get")

    async def run(own: Context) -> Description:
        claim = Claim(
            type="symbol_exists", fields=Fields(symbol=symbol, package=package, version=version), statement=""
        )
        if project := own.project():
            claim = project.applied_to(claim) or claim
        if claim.reading.private:
            return Description(symbol=symbol, note="It is the project's own, or private.")
        try:
            async with asyncio.timeout(own.settings.timeout):
                name, release, seen = await described(claim, own.lookup())
        except (SourceError, TimeoutError) as error:
            return Description(symbol=symbol, note=str(error) or "The sources did not answer in time.")
        proof = seen.proof
        return Description(
            symbol=symbol,
            package=name,
            version=release,
            exists=seen.present,
            signature=shorten(seen.signature or proof.quote, 2500) if seen.present and proof else None,
            documentation=shorten(seen.documentation, DOCUMENTATION_LENGTH) or None,
            deprecation=seen.deprecation.quote if seen.deprecation else None,
            source_url=proof.url if proof else None,
            location=proof.location if proof else None,
            note=seen.detail or None,
        )

    return await within(context, run)
