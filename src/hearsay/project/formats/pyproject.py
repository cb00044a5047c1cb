"""pyproject.toml: the standard tables, and those of uv, Poetry and PDM. Also uv.toml."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hearsay.model.ecosystems import loose_name
from hearsay.project.formats.facts import DEVELOPMENT, LOCAL, Declared, Facts, host_of
from hearsay.project.formats.requirements import declared

OWN_SOURCES = {"path", "git", "url", "file", "source", "index", "workspace"}
NOT_FOR_UPLOAD = "Private :: Do Not Upload"


def parse(text: str) -> Facts:
    return facts_in(tomllib.loads(text))


def parse_uv_settings(text: str) -> Facts:
    return facts_in({"tool": {"uv": tomllib.loads(text)}})


def facts_in(document: Mapping[str, Any]) -> Facts:
    project, tools = document.get("project", {}), document.get("tool", {})
    uv, poetry, pdm = (tools.get(name, {}) for name in ("uv", "poetry", "pdm"))
    found = [*_in_lists(document), *_in_poetrys_tables(poetry)]
    found += [replace(each, only_constrains=True) for each in declared(uv.get("constraint-dependencies", ()))]
    known = {loose_name(each.name) for each in found}
    found += [Declared(name, group=DEVELOPMENT) for name in uv.get("sources", ()) if loose_name(name) not in known]
    is_packaged = ("build-system" in document or uv.get("package")) and uv.get("package") is not False
    is_packaged = is_packaged and poetry.get("package-mode") is not False
    name = project.get("name") or poetry.get("name")
    return Facts(
        ecosystem="pypi",
        own_name=name,
        declared=tuple(found),
        overrides=tuple(declared(uv.get("override-dependencies", ()))),
        sources={loose_name(name): _host_of_source(given, uv) for name, given in uv.get("sources", {}).items()},
        indexes=tuple(map(host_of, _indexes(uv, poetry, pdm))),
        runtime_range=project.get("requires-python") or poetry.get("dependencies", {}).get("python"),
        is_published=bool(name and is_packaged) and NOT_FOR_UPLOAD not in project.get("classifiers", ()),
        is_whole=bool(project or poetry)
        and ("dependencies" not in project.get("dynamic", ()) or "dependencies" in poetry),
        entry_points=tuple(
            each.partition(":")[0]
            for each in {**project.get("scripts", {}), **poetry.get("scripts", {})}.values()
            if isinstance(each, str) and "[" not in each  # one that names an extra needs it
        ),
        extras=tuple({**project.get("optional-dependencies", {}), **poetry.get("extras", {})}),
    )


def _in_lists(document: Mapping[str, Any]) -> Iterator[Declared]:
    project, tools = document.get("project", {}), document.get("tool", {})
    yield from declared(project.get("dependencies", ()))
    for extra, listed in project.get("optional-dependencies", {}).items():
        yield from declared(listed, group=extra)
    groups = {**document.get("dependency-groups", {}), **tools.get("pdm", {}).get("dev-dependencies", {})}
    for listed in (*groups.values(), tools.get("uv", {}).get("dev-dependencies", ())):
        yield from declared(listed, group=DEVELOPMENT)


def _in_poetrys_tables(poetry: Mapping[str, Any]) -> Iterator[Declared]:
    public = {each["name"] for each in poetry.get("source", ()) if "url" not in each}
    yield from declared_in(poetry.get("dependencies", {}), public)
    groups = [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    for table in (poetry.get("dev-dependencies", {}), *groups):
        yield from (replace(each, group=DEVELOPMENT) for each in declared_in(table, public))


def _indexes(uv: Mapping[str, Any], poetry: Mapping[str, Any], pdm: Mapping[str, Any]) -> Iterator[str]:
    """Those that any package may come from. An explicit one serves only the packages that name it."""
    yield from (index["url"] for index in uv.get("index", ()) if not index.get("explicit"))
    for table in (uv, uv.get("pip", {})):
        yield from filter(
            None, [table.get("index-url"), *table.get("extra-index-url", ()), *table.get("find-links", ())]
        )
    yield from (
        each["url"] for each in poetry.get("source", ()) if "url" in each and each.get("priority") != "explicit"
    )
    yield from (each["url"] for each in pdm.get("source", ()) if "url" in each)


def _host_of_source(given: Any, uv: Mapping[str, Any]) -> str:
    named = given.get("index") if isinstance(given, dict) else None
    return next((host_of(index["url"]) for index in uv.get("index", ()) if named and index.get("name") == named), LOCAL)


def declared_in(table: Mapping[str, Any], public_sources: set[str] | None = None) -> Iterator[Declared]:
    """Of a table from names to versions, as Poetry and Pipenv write it."""
    for name, given in table.items():
        for entry in (given if isinstance(given, list) else [given]) if name != "python" else ():
            details = entry if isinstance(entry, dict) else {"version": entry}
            wanted = str(details.get("version", "*")).strip()
            bare = wanted.lstrip("= ")
            is_exact = bare[:1].isdigit() and not set(bare) & set("*,| ")
            wanted = bare if is_exact else wanted
            yield Declared(
                name,
                None if wanted == "*" else wanted,
                is_exact,
                bool(OWN_SOURCES & details.keys()) and details.get("source") not in (public_sources or ()),
                group="optional" if details.get("optional") else "",
                marker=details.get("markers") or ("poetry" if {"python", "platform"} & details.keys() else ""),
                extras=tuple(details.get("extras", ())),
            )
