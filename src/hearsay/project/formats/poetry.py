"""poetry.lock and pdm.lock, which differ only in how they write sources and dependencies."""

import tomllib

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of
from hearsay.project.formats.requirements import declared


def parse(text: str) -> Facts:
    locked, members = [], []
    for entry in tomllib.loads(text).get("package", ()):
        source = entry.get("source", {})
        if folder := entry.get("path") or (source.get("type") == "directory" and source["url"]):
            members.append(folder)
        is_local = entry.keys() & {"git", "hg", "path", "url"} or source.get("type", "legacy") != "legacy"
        needs = tuple(each.name for each in declared(entry.get("dependencies", ())))
        host = LOCAL if is_local else host_of(source.get("url", ""))
        locked.append(Locked(entry["name"], entry.get("version"), host, needs))
    return Facts(ecosystem="pypi", locked=tuple(locked), members=tuple(members))
