"""PyPI and its mirrors: the JSON API where there is one, else the Simple API."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urljoin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.packages import Archive, Dependency, Deprecation, Manifest, Package, Release
from hearsay.model.patterns import pattern
from hearsay.model.text import shorten
from hearsay.model.versions import PEP440
from hearsay.net.concurrency import together
from hearsay.net.request import Response
from hearsay.sources.packages import simple_api
from hearsay.sources.packages.indexes import Index, python_indexes
from hearsay.sources.packages.simple_api import File
from hearsay.store.lookup import FOREVER, HOURS, Lookup

INACTIVE = "Development Status :: 7 - Inactive"
REQUIREMENT = pattern(r"\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*\(?([^;()]*)\)?\s*(;.*)?")
PYTHON_CLASSIFIER = pattern(r"Programming Language :: Python :: (\d\.\d+)")
# What an index without the JSON API answers there.
NO_JSON_API = (200, 400, 401, 403, 404, 405, 406, 410, 501)
canonical = ECOSYSTEMS["pypi"].canonical


class _File(Struct):
    filename: str
    url: str
    digests: dict[str, str | None] | None = None
    upload_time: str | None = None
    yanked: bool | None = None
    yanked_reason: str | None = None


class _Project(Struct):
    info: dict[str, Any]
    releases: dict[str, list[_File]] | None = None  # deprecated; without it, the Simple API tells


class _Version(Struct):
    info: dict[str, Any]
    urls: list[_File]


def address(lookup: Lookup, name: str) -> str:
    return simple_api.address(lookup.shared.once(python_indexes)[0], canonical(name))


async def package(lookup: Lookup, name: str) -> Package | None:
    """Like pip, it takes the releases of all configured indexes together."""
    answers = await together(_on_index(lookup, index, canonical(name)) for index in lookup.shared.once(python_indexes))
    found = [answer for answer in answers if answer]
    if len(found) < 2:
        return found[0] if found else None
    releases = {release.version: release for each in reversed(found) for release in each.releases}
    return replace(found[0], releases=tuple(releases[version] for version in PEP440.sorted(releases)))


async def manifest(lookup: Lookup, package: Package, version: str) -> Manifest | None:
    name = canonical(package.name)
    for index in lookup.shared.once(python_indexes):

        async def ask(index: Index = index) -> Manifest | None:
            return await _ask_manifest(lookup, index, name, version)

        if found := await lookup.fact(index.service, f"release {name} {version}", Manifest | None, ask, lasts=FOREVER):
            return found
    return None


async def archive(lookup: Lookup, name: str, version: str) -> Archive | None:
    """The file to read a release's code from. Unlike its manifest, this never costs a download."""
    name = canonical(name)
    for index in lookup.shared.once(python_indexes):

        async def ask(index: Index = index) -> Archive | None:
            for own in (lookup, lookup.for_claim(fresh_only=True)):
                every = await _archives(own, index, name)
                if listed := PEP440.find(version, list(every)):
                    return every[listed]
            return None

        if found := await lookup.fact(
            index.service, f"archive {name} {version}", Archive | None, ask, lasts=FOREVER, exported=False
        ):
            return found
    return None


async def _archives(lookup: Lookup, index: Index, name: str) -> dict[str, Archive]:
    def parse(response: Response) -> dict[str, list[File]] | None:
        if response.status != 200:
            return None
        if (releases := msgspec.json.decode(response.body, type=_Project).releases) is None:
            return None
        best = {version: _best(_files(files), response.url) for version, files in releases.items()}
        return {version: [file] for version, file in best.items() if file}

    async def ask() -> dict[str, Archive]:
        request = replace(index.request(f"{index.url}/pypi/{quote(name)}/json"), accept=NO_JSON_API)
        releases = await lookup.fetch(index.service, request, parse)
        if releases is None:
            releases = page.releases if (page := await simple_api.page(lookup, index, name)) else {}
        return {version: _archive(file) for version, files in releases.items() if (file := _best(files))}

    return await lookup.fact(index.service, f"archives {name}", dict[str, Archive], ask, lasts=HOURS, exported=False)


async def deprecation(lookup: Lookup, package: Package, version: str) -> Deprecation | None:
    if package.inactive:
        return Deprecation(True, package.url, f'"classifiers": "{package.inactive}"')
    index, name = lookup.shared.once(python_indexes)[0], canonical(package.name)

    async def ask() -> Deprecation | None:
        page = await simple_api.page(lookup, index, name)
        if not page or not page.status:
            return None
        return Deprecation(page.status in ("deprecated", "archived"), page.url, f'"status": "{page.status}"')

    return await lookup.fact(index.service, f"status {name}", Deprecation | None, ask, lasts=HOURS)


async def _on_index(lookup: Lookup, index: Index, name: str) -> Package | None:
    async def ask() -> Package | None:
        request = replace(index.request(f"{index.url}/pypi/{quote(name)}/json"), accept=NO_JSON_API)
        described = await lookup.fetch(index.service, request, _parse_project)
        if described and described.releases:
            return described
        if not (page := await simple_api.page(lookup, index, name)):
            return None
        listed = _package(name, page.url, page.releases)
        return replace(listed, links=described.links, inactive=described.inactive) if described else listed

    return await lookup.fact(index.service, f"package {name}", Package | None, ask, lasts=HOURS)


def _parse_project(response: Response) -> Package | None:
    if response.status != 200:
        return None
    project = msgspec.json.decode(response.body, type=_Project)
    info = project.info
    releases = {version: _files(files) for version, files in (project.releases or {}).items()}
    if project.releases is not None and info["version"] not in releases:
        raise ValueError("the list of releases is incomplete")
    links = {"Homepage": info.get("home_page"), "Documentation": info.get("docs_url")} | (
        info.get("project_urls") or {}
    )
    return replace(
        _package(str(info["name"]), response.url, releases),
        latest=info["version"],
        links={label: url for label, url in links.items() if isinstance(url, str) and url.startswith("http")},
        inactive=INACTIVE if INACTIVE in (info.get("classifiers") or []) else None,
    )


def _files(files: Sequence[_File]) -> list[File]:
    return [
        File(
            f.filename,
            f.url,
            sha256=(f.digests or {}).get("sha256"),
            uploaded=f.upload_time,
            yanked=(f.yanked_reason or True) if f.yanked else f.yanked,
        )
        for f in files
    ]


def _package(name: str, url: str, files: Mapping[str, Sequence[File]]) -> Package:
    def release(version: str) -> Release:
        own = files[version]
        reason = next((f.yanked for f in own if isinstance(f.yanked, str)), "")
        yanked = shorten(reason, 200) if own and all(f.yanked for f in own) else None
        return Release(version, min((f.uploaded[:10] for f in own if f.uploaded), default=None), yanked)

    releases = tuple(map(release, PEP440.sorted(files)))
    offered = PEP440.finals(r.version for r in releases if r.yanked is None)
    return Package(
        name=name,
        url=url,
        releases=releases,
        latest=offered[-1] if offered else None,
        created=min((r.date for r in releases if r.date), default=None),
        tells_yanks=any(f.yanked is not None for own in files.values() for f in own),
    )


async def _ask_manifest(lookup: Lookup, index: Index, name: str, version: str) -> Manifest | None:
    def parse(response: Response) -> Manifest | None:
        if response.status != 200:
            return None
        document = msgspec.json.decode(response.body, type=_Version)
        if PEP440.find(document.info["version"], [version]) is None:
            return None  # a mirror that answers with the latest release, whichever is asked for
        return _manifest(response.url, document.info, _best(_files(document.urls), response.url))

    request = replace(index.request(f"{index.url}/pypi/{quote(name)}/{quote(version)}/json"), accept=NO_JSON_API)
    if found := await lookup.fetch(index.service, request, parse):
        return found
    page = await simple_api.page(lookup, index, name)
    listed = page and PEP440.find(version, list(page.releases))
    file = _best(page.releases[listed]) if page and listed else None
    return file and _manifest(file.url, await _core_metadata(lookup, index, file), file)


async def _core_metadata(lookup: Lookup, index: Index, file: File) -> dict[str, Any]:
    from packaging.metadata import parse_email

    from hearsay.sources.packages.archives import download

    def is_metadata(path: str) -> bool:
        return path.count("/") == 1 and path.endswith((".dist-info/METADATA", "/PKG-INFO"))

    text = None
    if file.has_metadata:
        request = index.request(f"{file.url}.metadata", accept="*/*")
        text = await lookup.fetch(index.service, request, lambda r: r.body if b"Version:" in r.body else None)
    if text is None:
        members = await download(lookup, index, _archive(file), lambda read: dict(read(is_metadata)))
        text = next(iter(members.values()), None)
    if text is None:
        raise SourceError(f"{file.filename} holds no metadata.", "no_source")
    return dict(parse_email(text)[0])


def _best(files: Sequence[File], base: str = "") -> File | None:
    """A pure wheel, else the newest CPython's on Linux, else any wheel, else the sdist."""

    def rank(file: File) -> tuple[bool, ...]:
        name = file.filename
        return name.endswith(".whl"), "py3-none-any" in name, "-cp3" in name, "manylinux" in name, "x86_64" in name

    best = max((f for f in files if f.filename.endswith((".whl", ".tar.gz", ".zip"))), key=rank, default=None)
    return best and best._replace(url=urljoin(base, best.url))


def _archive(file: File) -> Archive:
    return Archive(file.url, file.filename, file.sha256 and f"sha256:{file.sha256}")


def _manifest(url: str, info: Mapping[str, Any], file: File | None) -> Manifest:
    classifiers = info.get("classifiers") or []
    licenses = [(field, info[field].strip()) for field in ("license_expression", "license") if info.get(field)]
    licenses += [("classifiers", c) for c in classifiers if c.startswith("License ::") and not c.endswith("Approved")]
    required = [found for line in info.get("requires_dist") or [] if (found := REQUIREMENT.fullmatch(line))]
    # An sdist's metadata may leave out what its build script adds, and a mirror may drop the key.
    is_wheel = bool(file and file.filename.endswith(".whl"))
    whole = bool(required) or (is_wheel and ("requires_dist" in info or "metadata_version" in info))
    extras = {name for found in required for name in re.findall(r"extra\s*==\s*['\"]([^'\"]+)", found[3] or "")}
    return Manifest(
        url=url,
        licenses=tuple((field, shorten(value, 160)) for field, value in licenses),
        runtime_range=info.get("requires_python") or None,
        runtime_field="requires_python",
        runtime_versions=tuple(found[1] for c in classifiers if (found := PYTHON_CLASSIFIER.fullmatch(c))),
        dependencies=tuple(_dependency(found) for found in required) if whole else None,
        extras=tuple(sorted(extras | set(info.get("provides_extra") or []))) if whole else None,
        lists_extras=bool(info.get("provides_extra")) or "metadata_version" in info,
        archive=file and _archive(file),
    )


def _dependency(found: re.Match[str]) -> Dependency:
    return Dependency(found[1], found[2].strip(), "extra" in (found[3] or ""), f'"requires_dist": "{found[0]}"')
