"""The packages that a lock file holds."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Locked(NamedTuple):
    ecosystem: str
    name: str
    version: str | None
    source: str = ""  # its registry's URL; "local" for a path, a workspace or git


def _toml(ecosystem: str) -> Callable[[str], Iterator[Locked]]:
    def read(text: str) -> Iterator[Locked]:
        document = tomllib.loads(text)
        for entry in document.get("package") or document.get("packages") or ():
            source = entry.get("source", "local" if ecosystem == "cargo" else "")
            if isinstance(source, dict):
                source = source.get("registry") or (source.get("type") == "legacy" and source["url"]) or "local"
            elif source:
                source = "" if "crates.io" in source else "local"
            is_local = entry.keys() & {"git", "path", "vcs", "directory"}
            yield Locked(ecosystem, entry["name"], entry.get("version"), "local" if is_local else source)

    return read


def _pipfile(text: str) -> Iterator[Locked]:
    document = json.loads(text)
    for name, entry in (document.get("default", {}) | document.get("develop", {})).items():
        is_public = "version" in entry and entry.get("index", "pypi") == "pypi"
        yield Locked("pypi", name, entry.get("version", "").lstrip("=") or None, "" if is_public else "local")


def _npm(text: str) -> Iterator[Locked]:
    document = json.loads(text)
    entries = document.get("packages") or {f"node_modules/{k}": v for k, v in document.get("dependencies", {}).items()}
    for path, entry in entries.items():
        if path.count("node_modules/") == 1:
            source = entry.get("resolved") or ""
            is_local = entry.get("link") or (source and not source.startswith("http"))
            yield Locked(
                "npm", path.rpartition("node_modules/")[2], entry.get("version"), "local" if is_local else source
            )


def _yarn(text: str) -> Iterator[Locked]:
    entry = r'(?m)^"?(@?[^@\s"]+)@(.*):\r?\n  version:? "?([^"\s]+)"?\r?\n(?:  resolved "([^"]*))?'
    for name, wanted, version, source in re.findall(entry, text):
        yield Locked(
            "npm", name, version, "local" if re.match(r"workspace:|file:|link:|git|portal:", wanted) else source
        )


def _pnpm(text: str) -> Iterator[Locked]:
    for name, version in re.findall(r"(?m)^  '?/?(@?[\w./-]+)@(\d[\w.+-]*)", text):
        yield Locked("npm", name, version)


def _gems(text: str) -> Iterator[Locked]:
    for section in re.split(r"\r?\n\r?\n", text):
        for name, version in re.findall(r"(?m)^    ([\w.-]+) \((\d[\w.]*)", section):
            yield Locked("rubygems", name, version, "" if section.startswith("GEM") else "local")


def _nuget(text: str) -> Iterator[Locked]:
    for framework in json.loads(text)["dependencies"].values():
        for name, entry in framework.items():
            yield Locked("nuget", name, entry.get("resolved"), "local" if entry.get("type") == "Project" else "")


def _gradle(text: str) -> Iterator[Locked]:
    for name, version in re.findall(r"(?m)^([\w.-]+:[\w.-]+):([\w.-]+)=", text):
        yield Locked("maven", name, version)


LOCK_FILES: dict[str, Callable[[str], Iterator[Locked]]] = {
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), _toml("pypi")),
    "Pipfile.lock": _pipfile,
    "package-lock.json": _npm,
    "yarn.lock": _yarn,
    "pnpm-lock.yaml": _pnpm,
    "Cargo.lock": _toml("cargo"),
    "Gemfile.lock": _gems,
    "packages.lock.json": _nuget,
    "gradle.lockfile": _gradle,
}
