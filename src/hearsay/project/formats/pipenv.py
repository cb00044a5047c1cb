"""Pipfile and Pipfile.lock."""

import json
import tomllib

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of
from hearsay.project.formats.pyproject import declared_in


def parse(text: str) -> Facts:
    document = tomllib.loads(text)
    declared = [each for table in ("packages", "dev-packages") for each in declared_in(document.get(table, {}))]
    version = document.get("requires", {}).get("python_version")
    return Facts(ecosystem="pypi", declared=tuple(declared), runtime_version=version)


def parse_lock(text: str) -> Facts:
    document = json.loads(text)
    hosts = {source["name"]: host_of(source["url"]) for source in document.pop("_meta", {}).get("sources", ())}
    locked = tuple(
        Locked(name, entry["version"].lstrip("="), hosts.get(entry.get("index"), ""))
        if "version" in entry
        else Locked(name, None, LOCAL)
        for group in document.values()
        for name, entry in group.items()
    )
    return Facts(ecosystem="pypi", locked=locked)
