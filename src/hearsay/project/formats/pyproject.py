"""pyproject.toml: the standard tables, and those of uv, Poetry and PDM."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hearsay.model.ecosystems import loose_name
from hearsay.project.formats.facts import Declared, Facts
from hearsay.project.formats.requirements import declared

OWN_SOURCES = {"path", "git", "url", "file", "source", "index", "workspace"}


def parse(text: str) -> Facts:
    document = tomllib.loads(text)
    project, tools = document.get("project", {}), document.get("tool", {})
    uv, poetry, pdm = (tools.get(name, {}) for name in ("uv", "poetry", "pdm"))
    lists = [project.get("dependencies", ()), uv.get("dev-dependencies", ())]
    for groups in (
        project.get("optional-dependencies"),
        document.get("dependency-groups"),
        pdm.get("dev-dependencies"),
    ):
        lists += (groups or {}).values()
    tables = [poetry.get("dependencies", {}), poetry.get("dev-dependencies", {})]
    tables += [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]

    found = [each for listed in lists for each in declared(listed)]
    found += [each for table in tables for each in declared_in(table)]
    elsewhere = set(map(loose_name, uv.get("sources", ())))
    has_index = any(not index.get("explicit") for index in uv.get("index", ())) or pdm.get("source")
    has_index = has_index or any(index.get("priority") != "explicit" for index in poetry.get("source", ()))
    found = [
        replace(each, is_local=True) if has_index or loose_name(each.name) in elsewhere else each for each in found
    ]
    return Facts(
        ecosystem="pypi",
        own_name=project.get("name") or poetry.get("name"),
        declared=(*found, *(Declared(name, is_local=True) for name in sorted(elsewhere))),
        runtime_range=project.get("requires-python") or tables[0].get("python"),
    )


def declared_in(table: Mapping[str, Any]) -> Iterator[Declared]:
    """Of a table from names to versions, as Poetry and Pipenv write it."""
    for name, given in table.items():
        for entry in (given if isinstance(given, list) else [given]) if name != "python" else ():
            details = entry if isinstance(entry, dict) else {"version": entry}
            wanted = str(details.get("version", "*")).strip()
            bare = wanted.lstrip("= ")
            is_exact = bare[:1].isdigit() and not set(bare) & set("*,| ")
            wanted = bare if is_exact else wanted
            yield Declared(name, None if wanted == "*" else wanted, is_exact, bool(OWN_SOURCES & details.keys()))
