"""Imports that an install does not provide."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.code.installs.ends import Install
from hearsay.code.installs.shipped import Module, Shipped, runs_on
from hearsay.code.language import language_of
from hearsay.code.releases.environment import Environment
from hearsay.model import symbols
from hearsay.model.ecosystems import loose_name
from hearsay.model.words import well_known_on
from hearsay.project.formats.facts import DEVELOPMENT, OPTIONAL
from hearsay.project.source_files import top_of


class Lacking(NamedTuple):
    module: Module
    top: str
    line: int
    is_certain: bool  # the file is sure to be loaded, and the install to be known whole
    declared_in: str = ""  # the extra or group that has it
    comes_with: str = ""  # the release that provides it, where only another dependency brings that


def modules_in(environment: Environment, tops: list[str]) -> dict[str, str] | None:
    """The package of an install that provides each top-level module. None if one of them cannot be read."""
    from hearsay.code.python.resolve.providers import Providers, Wanted

    pins = {key: pin for key, pin in environment.workspace.pins.items() if not pin.is_private}
    known = {top: key for top in tops if (key := loose_name(top)) in pins}
    if len(known) == len(tops):
        return known
    releases = Providers(environment).listed([Wanted(pin.name) for pin in pins.values()])
    if len(releases) < len(pins) or not all(release.layout.is_built for release in releases):
        return None
    by_directness = sorted(releases, key=lambda release: pins[loose_name(release.name)].is_direct)
    return {top: loose_name(release.name) for release in by_directness for top in release.tops} | known


def imported_at_once(modules: list[Module], shipped: Shipped, install: Install) -> Iterator[tuple[Module, str, int]]:
    """Of other packages: the top-level module, and its line."""
    ecosystem, project = shipped.promise.ecosystem, shipped.project
    for module in modules:
        for each in module.loading.imports:
            top = top_of(each.module, ecosystem)
            names_a_package = top and top.lstrip("@")[:1].isalnum() and ":" not in top
            if not names_a_package or not runs_on(each, install.runtime, ecosystem):
                continue
            is_standard = language_of(ecosystem).is_standard(top) or (
                ecosystem == "pypi" and top in sys.stdlib_module_names
            )
            is_own = project.owns(top) or shipped.files.standing_of(each.module, module.program.file) == "own"
            if not (is_standard or is_own or (ecosystem == "pypi" and top in project.python_names)):
                yield module, top, each.line


def lacking_in(
    imported: list[tuple[Module, str, int]], provided: dict[str, str] | None, shipped: Shipped, install: Install
) -> Iterator[Lacking]:
    promise = shipped.promise
    for module, top, line in imported:
        package = loose_name(symbols.distribution_of(top)) if promise.ecosystem == "pypi" else top
        provider = (provided or {}).get(top)
        is_declared = not provider and package in promise.required and top != "pkg_resources"
        if provider in promise.required or (is_declared and _is_for_others(package, shipped)):
            continue
        if provider:
            yield Lacking(module, top, line, False, comes_with=f"{provider} {install.workspace.pins[provider].version}")
            continue
        group = _group_with(package, top, shipped)
        is_loaded = shipped.is_loaded(module.program.file.path, install.runtime)
        is_certain = is_loaded and provided is not None and install.is_whole and not _may_be_erased(module, top)
        # An application's other lists are installed too, and so may be anything else beside it.
        is_ours = promise.is_published or (not group and promise.ecosystem in well_known_on(package))
        yield Lacking(module, top, line, is_certain and is_ours, group)


def worst_of(lacking: dict[Install, list[Lacking]]) -> list[tuple[Install, list[Lacking]]]:
    """For each module, the first install that lacks it, or else the first that has it only by another's favour."""
    chosen: dict[str, tuple[Install, list[Lacking]]] = {}
    for install, imports in lacking.items():
        for top in sorted({each.top for each in imports if each.is_certain or each.comes_with}):
            own = [each for each in imports if each.top == top]
            _, earlier = chosen.get(top, (None, []))
            if not earlier or (earlier[0].comes_with and not own[0].comes_with):
                chosen[top] = install, own
    return list(chosen.values())


def _is_for_others(package: str, shipped: Shipped) -> bool:
    """It is declared, for a platform that the install is not of. A backport's marker is judged, though."""
    marker = shipped.promise.required[package][0].marker
    return not marker or "python_" not in marker or "platform" in marker or " os_" in f" {marker}"


def _group_with(package: str, top: str, shipped: Shipped) -> str:
    """In words: the other list that has the package."""
    for path, facts in shipped.promise.beside.items():
        for each in facts.declared:
            if loose_name(each.alias or each.name) not in (loose_name(package), loose_name(top)):
                continue
            if each.group == DEVELOPMENT:
                return "`devDependencies`" if facts.ecosystem == "npm" else "a group for development"
            if each.group:
                return "an extra" if each.group in (OPTIONAL, "optional") else f"the extra `{each.group}`"
            if path != shipped.promise.path:
                return path
    return ""


def _may_be_erased(module: Module, top: str) -> bool:
    """TypeScript drops an import whose names are used only as types."""
    if not module.program.file.path.endswith(("ts", "tsx")):
        return False
    uses = (each.use for each in module.program.file.scan.occurrences)
    return not any(use.is_called and top_of(use.module, "npm") == top for use in uses)
