"""The npm registry and its mirrors."""

import base64
from typing import Any
from urllib.parse import quote, urljoin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.packages import Archive, Dependency, Deprecation, Manifest, Package, Release
from hearsay.model.text import shorten
from hearsay.model.versions import SEMVER
from hearsay.net.concurrency import together
from hearsay.net.request import Response, without_credentials
from hearsay.sources.packages.indexes import Index, npm_indexes
from hearsay.store.lookup import FOREVER, HOURS, Lookup

# Small packages that were deprecated years ago. A registry that shows them as current drops the field.
LONG_DEPRECATED = ("inflight", "har-validator")


class _Listed(Struct):
    deprecated: Any = None


class _Packument(Struct):
    name: str
    versions: dict[str, _Listed] | None = None
    time: dict[str, Any] = {}
    tags: dict[str, str] = msgspec.field(name="dist-tags", default_factory=dict)
    homepage: Any = None
    repository: Any = None


class _Manifests(Struct):
    versions: dict[str, msgspec.Raw]


def index_for(lookup: Lookup, name: str) -> Index:
    indexes = lookup.shared.once(npm_indexes)
    return indexes.get(name.partition("/")[0], indexes[""])


def address(lookup: Lookup, name: str) -> str:
    return f"{index_for(lookup, name).url}/{quote(name, safe='@').replace('%2F', '%2f')}"


async def package(lookup: Lookup, name: str) -> Package | None:
    index = index_for(lookup, name)

    async def ask() -> Package | None:
        return await lookup.fetch(index.service, index.request(address(lookup, name)), _parse_package)

    found = await lookup.fact(index.service, f"package {name}", Package | None, ask, lasts=HOURS)
    # Prose capitalises names. Only old packages have capitals of their own.
    return found if found or name == name.lower() else await package(lookup, name.lower())


async def manifest(lookup: Lookup, package: Package, version: str) -> Manifest | None:
    index = index_for(lookup, package.name)

    def parse_one(response: Response) -> Manifest | None:
        document = msgspec.json.decode(response.body) if response.status == 200 else {}
        return _manifest(response.url, document) if document.get("version") == version else None

    def parse_all(response: Response) -> Manifest | None:
        raw = response.status == 200 and msgspec.json.decode(response.body, type=_Manifests).versions.get(version)
        return _manifest(response.url, msgspec.json.decode(raw)) if raw else None

    async def ask() -> Manifest | None:
        url = address(lookup, package.name)
        one = replace(index.request(f"{url}/{quote(version)}"), accept=(200, 400, 404, 405))
        found = await lookup.fetch(index.service, one, parse_one)
        return found or await lookup.fetch(index.service, index.request(url), parse_all)

    return await lookup.fact(index.service, f"release {package.name} {version}", Manifest | None, ask, lasts=FOREVER)


async def deprecation(lookup: Lookup, found: Package, version: str) -> Deprecation | None:
    if message := found.release(version).deprecated:
        return Deprecation(True, found.url, f'"deprecated": "{message}"')
    if not any(release.deprecated for release in found.releases):
        samples = [sample for sample in await together(package(lookup, name) for name in LONG_DEPRECATED) if sample]
        if samples and not any(release.deprecated for sample in samples for release in sample.releases):
            return None
    return Deprecation(False, found.url, f'"version": "{version}" (no "deprecated" field)')


def _parse_package(response: Response) -> Package | None:
    if response.status == 404:
        return None
    document = msgspec.json.decode(response.body, type=_Packument)
    if document.versions is None and "unpublished" in document.time:
        return None
    if not document.versions:
        raise ValueError("no list of versions")

    def day(key: str) -> str | None:
        return str(document.time[key])[:10] if key in document.time else None

    def release(version: str, listed: _Listed) -> Release:
        return Release(version, day(version), None, shorten(str(listed.deprecated), 200) if listed.deprecated else None)

    releases = tuple(release(version, document.versions[version]) for version in SEMVER.sorted(document.versions))
    repository = document.repository.get("url") if isinstance(document.repository, dict) else document.repository
    links = {"Homepage": document.homepage, "Repository": repository}
    latest = document.tags.get("latest")
    dates = [r.date for r in releases if r.date]
    return Package(
        name=document.name,
        url=response.url,
        releases=releases,
        latest=latest if latest in document.versions else None,
        created=min(dates, default=day("created")),
        links={label: url.removeprefix("git+") for label, url in links.items() if isinstance(url, str)},
        placeholder="-security" in (latest or ""),
        # The dates still name the versions that were taken down.
        removed=tuple(SEMVER.sorted(v for v in document.time if SEMVER.key(v) and v not in document.versions)),
    )


def _manifest(url: str, document: dict[str, Any]) -> Manifest:
    declared = document.get("license") or document.get("licenses") or []
    entries = declared if isinstance(declared, list) else [declared]
    names = [str(entry.get("type", "")) if isinstance(entry, dict) else str(entry) for entry in entries]
    engines, commands = document.get("engines"), document.get("bin")
    optional = {*(document.get("optionalDependencies") or ()), *(document.get("peerDependenciesMeta") or ())}
    return Manifest(
        url=url,
        licenses=(("license", shorten(" OR ".join(names), 160)),) if names else (),
        runtime_range=str(engines["node"]) if isinstance(engines, dict) and "node" in engines else None,
        runtime_field="engines.node",
        dependencies=tuple(
            Dependency(name, str(wanted), name in optional, f'"{field}": {{"{name}": "{wanted}"}}')
            for field in ("dependencies", "peerDependencies", "optionalDependencies")
            for name, wanted in dict(document.get(field) or {}).items()
        ),
        archive=_archive(url, document["dist"]),
        commands=(str(document.get("name")).rpartition("/")[2],)
        if isinstance(commands, str)
        else tuple(commands or ()),
    )


def _archive(base: str, dist: dict[str, Any]) -> Archive:
    algorithm, _, encoded = (dist.get("integrity") or "").partition(" ")[0].partition("-")
    digest = (
        f"{algorithm}:{base64.b64decode(encoded).hex()}" if encoded else dist.get("shasum") and f"sha1:{dist['shasum']}"
    )
    url = without_credentials(urljoin(base, dist["tarball"]))
    return Archive(url, url.rpartition("/")[2], digest)
