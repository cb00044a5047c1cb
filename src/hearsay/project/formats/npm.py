"""package.json, package-lock.json and .npmrc."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.model.versions import SEMVER
from hearsay.project.formats.facts import DEVELOPMENT, LOCAL, OPTIONAL, PEER, Declared, Facts, Locked, host_of

SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
GROUPS = dict(zip(SECTIONS, ("", DEVELOPMENT, OPTIONAL, PEER), strict=True))
NOT_FROM_REGISTRY = pattern(r"(?!catalog:).*[:/]|\.")


def split(specifier: str) -> tuple[str, str]:
    """`name@rest`, where a scoped name starts with @ too."""
    name, _, rest = specifier[1:].partition("@")
    return specifier[:1] + name, rest


def declared_as(name: str, wanted: str) -> Declared:
    alias = None
    if wanted.startswith("npm:") and not re.match(r"npm:[\d^~<>=*]", wanted):
        alias, (name, wanted) = name, split(wanted.removeprefix("npm:"))
    wanted = wanted.removeprefix("npm:").strip()
    if NOT_FROM_REGISTRY.match(wanted):
        return Declared(name, is_local=True, alias=alias)
    if SEMVER.key(bare := wanted.lstrip("=v")):
        return Declared(name, bare, is_exact=True, alias=alias)
    is_range = wanted.startswith("catalog:") or re.match(r"[\^~<>=v\s]*\d", wanted)
    return Declared(name, wanted if is_range else None, alias=alias)


def parse(text: str) -> Facts:
    document = json.loads(text)
    wanted: dict[str, Declared] = {}
    for section in reversed(SECTIONS):
        for key, given in (document.get(section) or {}).items():
            # A peer that is also a tool of development is still a peer to the package's users.
            group = wanted[key].group if key in wanted and section == "devDependencies" else GROUPS[section]
            wanted[key] = replace(declared_as(key, str(given)), group=group)
    pnpm = document.get("pnpm") or {}
    entry_points = [document.get(key) for key in ("exports", "main", "module", "bin")]
    engines, name = document.get("engines"), document.get("name")
    return Facts(
        ecosystem="npm",
        own_name=name if isinstance(name, str) else None,
        declared=tuple(wanted.values()),
        overrides=overrides_in(document.get("overrides"), document.get("resolutions"), pnpm.get("overrides")),
        is_published=bool(name and document.get("version") and any(entry_points)) and not document.get("private"),
        is_whole=True,
        entry_points=tuple(dict.fromkeys(_paths_in(entry_points))),
        runtime_range=engines.get("node") if isinstance(engines, dict) else None,
    )


def overrides_in(*tables: Mapping[str, Any] | None) -> tuple[Declared, ...]:
    """Those that hold wherever the package is. A key such as `a>b` or `a/b` is about another package's copy."""
    found = []
    for key, given in (each for table in tables for each in (table or {}).items()):
        name, selector = split(key.removeprefix("**/"))
        wanted = given.get(".") if isinstance(given, dict) else given
        if isinstance(wanted, str) and re.fullmatch(r"(?:@[\w.-]+/)?[\w.-]+", name) and not wanted.startswith("$"):
            found.append(replace(declared_as(name, wanted), marker=selector))
    return tuple(found)


def _paths_in(given: object) -> Iterator[str]:
    if isinstance(given, str):
        yield given.removeprefix("./")
    elif isinstance(given, dict | list):
        for each in given.values() if isinstance(given, dict) else given:
            yield from _paths_in(each)


def parse_lock(text: str) -> Facts:
    document = json.loads(text)
    entries = document.get("packages") or dict(_flattened(document.get("dependencies", {}), ""))
    locked = []
    for path, entry in entries.items():
        above, is_installed, folder_name = path.rpartition("node_modules/")
        if is_installed:
            name, version = entry.get("name", folder_name), entry.get("version")
            host = LOCAL if entry.get("link") or not SEMVER.key(version or "") else _host(entry.get("resolved") or "")
            needs = tuple(each for section in SECTIONS for each in entry.get(section, ()))
            seen_from = None if "node_modules/" in above else above.rstrip("/")
            locked.append(Locked(name, version, host, needs, seen_from, folder_name if name != folder_name else None))
    return Facts(ecosystem="npm", locked=tuple(locked), members=tuple(p for p in entries if "node_modules/" not in p))


def _host(resolved: str) -> str:
    return host_of(resolved) if not resolved or "/-/" in resolved else LOCAL


def _flattened(tree: Mapping[str, Any], above: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The first lock format's tree, as the later ones list it."""
    for name, entry in tree.items():
        path = f"{above}node_modules/{name}"
        yield path, entry | {"dependencies": entry.get("requires", {})}
        yield from _flattened(entry.get("dependencies", {}), f"{path}/")


def parse_settings(text: str) -> Facts:
    scopes = re.findall(r"(?m)^\s*(@[\w.-]+):registry\s*=\s*(\S+)", text)
    indexes = tuple(map(host_of, re.findall(r"(?m)^\s*registry\s*=\s*[\"']?([^\s\"']+)", text)))
    return Facts(ecosystem="npm", scopes={scope: host_of(url) for scope, url in scopes}, indexes=indexes)
