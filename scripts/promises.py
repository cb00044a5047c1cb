"""Checks published source archives for what their manifests allow and for unrun lines, and lists each finding.

Usage: promises.py WORK [NAME | npm:NAME]...  Prose is left out, since it would look names up in bulk.
"""

import io
import sys
import tarfile
import time
from pathlib import Path

from hearsay import Context, pipeline
from hearsay.job import read
from hearsay.library.repository import files_job
from hearsay.model.claims import KINDS_BY_RULE
from hearsay.net.concurrency import wait_for
from hearsay.sources.packages import simple_api
from hearsay.sources.packages.indexes import python_indexes
from hearsay.sources.packages.registries import npm, registry_of

PACKAGES = """fastmcp instructor smolagents typer textual cyclopts pydantic-settings httpie cookiecutter pipx
    schemathesis copier rich-click mkdocs-material sqlmodel loguru structlog trafilatura llm sqlite-utils litecli
    mcp-server-fetch markitdown posting pdm marimo mcp-proxy pydantic-graph harlequin toolong
    npm:execa npm:ora npm:np npm:lint-staged npm:xo npm:meow""".split()


async def archive_of(given: str, context: Context) -> tuple[str, bytes]:
    lookup, ecosystem, name = context.lookup(), "npm" if ":" in given else "pypi", given.rpartition(":")[2]
    package = await registry_of(ecosystem).package(lookup, name)
    if ecosystem == "npm":
        index, url = npm.index_for(lookup, name), (await npm.manifest(lookup, package, package.latest)).archive.url
    else:
        index = python_indexes(context.settings)[0]
        files = (await simple_api.page(lookup, index, name)).releases[package.latest]
        url = next(each.url for each in files if each.filename.endswith(".tar.gz"))
    data = await lookup.fetch(index.service, index.request(url, accept="*/*"), lambda response: response.body)
    return package.latest, data


def unpacked(given: str, work: Path) -> Path:
    folder = work / given.replace(":", "-").replace("/", "-")
    if not folder.exists():
        with Context.create() as context:
            _, data = wait_for(archive_of(given, context))
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            archive.extractall(folder, filter="data")
    return next(folder.iterdir())


def check(folder: Path) -> None:
    started = time.monotonic()
    with Context.create(repo=folder, timeout=400) as context:
        job = files_job([folder], context)
        read(job, context)
        job.parts, job.programs = [], []  # the uses at the lock are measured by scripts/published
        report = wait_for(pipeline.run(job, context))
    print(f"{folder.parent.name} ({folder.name}): {time.monotonic() - started:.0f} s", flush=True)
    for claim in report.claims:
        if claim.verdict == "contradicted" or claim.kind in KINDS_BY_RULE:
            place = f"{claim.span.file.removeprefix(f'{folder}/')}:{claim.span.line}"
            print(
                f"  {claim.verdict} [{claim.kind}] {place}: {claim.reason} {claim.correction or ''} {claim.notes[:2]}"
            )
    print(*(f"  gap: {gap}\n" for gap in report.coverage.gaps), sep="", end="", flush=True)


for each in sys.argv[2:] or PACKAGES:
    check(unpacked(each, Path(sys.argv[1]).resolve()))
