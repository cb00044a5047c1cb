"""Cargo, Go, Maven, RubyGems and NuGet, of which only names and versions are needed."""

import json
import re
import tomllib

from hearsay.model.patterns import pattern
from hearsay.project.formats.facts import LOCAL, Declared, Facts, Locked
from hearsay.project.manifest_lines import parser_for_file, requirements_by_line

ECOSYSTEMS = {"Cargo": "cargo", "go": "go", "Gemfile": "rubygems", "pom": "maven", "build": "maven"}
OWN_NAME = pattern(r"""(?ms)^\[package\][^\[]*?^name\s*=\s*["']([^"']+)|^module (\S+)""")
EXACT = pattern(r"v?\d+\.\d+\.\d[\w.+-]*")


def parse_manifest(name: str, text: str) -> Facts:
    parser, own = parser_for_file(name), OWN_NAME.search(text)
    found = requirements_by_line(parser, text.splitlines()) if parser else {}
    return Facts(
        ecosystem="nuget" if name.endswith(("proj", ".props")) else ECOSYSTEMS[name.partition(".")[0]],
        own_name=own[own.lastindex or 0] if own else None,
        declared=tuple(
            Declared(each.name, each.version, bool(EXACT.fullmatch(each.version or "")), each.private)
            for line in found.values()
            for each in line
        ),
    )


def _cargo(text: str) -> Facts:
    locked = tuple(
        Locked(entry["name"], entry.get("version"), "" if "crates.io" in entry.get("source", "") else LOCAL)
        for entry in tomllib.loads(text).get("package", ())
    )
    return Facts(ecosystem="cargo", locked=locked)


def _gems(text: str) -> Facts:
    locked = tuple(
        Locked(name, version, "" if section.startswith("GEM") else LOCAL)
        for section in re.split(r"\r?\n\r?\n", text)
        for name, version in re.findall(r"(?m)^    ([\w.-]+) \((\d[\w.]*)", section)
    )
    return Facts(ecosystem="rubygems", locked=locked)


def _nuget(text: str) -> Facts:
    locked = tuple(
        Locked(name, entry.get("resolved"), LOCAL if entry.get("type") == "Project" else "")
        for framework in json.loads(text)["dependencies"].values()
        for name, entry in framework.items()
    )
    return Facts(ecosystem="nuget", locked=locked)


def _gradle(text: str) -> Facts:
    found = re.findall(r"(?m)^([\w.-]+:[\w.-]+):([\w.-]+)=", text)
    return Facts(ecosystem="maven", locked=tuple(Locked(name, version) for name, version in found))


LOCKS = {"Cargo.lock": _cargo, "Gemfile.lock": _gems, "packages.lock.json": _nuget, "gradle.lockfile": _gradle}
