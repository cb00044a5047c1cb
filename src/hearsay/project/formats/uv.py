"""uv.lock."""

import tomllib

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of


def parse(text: str) -> Facts:
    locked, members = [], []
    for entry in tomllib.loads(text).get("package", ()):
        source = entry.get("source", {"registry": ""})
        members += [source[kind] for kind in ("editable", "virtual", "directory") if kind in source]
        groups = [entry.get("dependencies", ()), *entry.get("optional-dependencies", {}).values()]
        host = host_of(source["registry"]) if "registry" in source else LOCAL
        locked.append(Locked(entry["name"], entry.get("version"), host, tuple(d["name"] for g in groups for d in g)))
    return Facts(ecosystem="pypi", locked=tuple(locked), members=tuple(members))
