"""Which release each name means in a folder: by the nearest lock, else an exact pin, else a range."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hearsay.model.ecosystems import ECOSYSTEMS, Ecosystem
from hearsay.model.pins import Pin, Runtime, Workspace
from hearsay.model.versions import dotted, numbers
from hearsay.model.words import well_known_on
from hearsay.project.formats.facts import LOCAL, Declared, Facts, Locked

IsForeign = Callable[[str], bool]  # whether a host is one that this user cannot ask
Folder = Mapping[str, Facts]  # its manifests and locks, by path
PRIVATE = Pin(ecosystem="", name="", is_private=True)
LOWER_BOUND = r"(?:^|[\s,|])(?:>=?|\^|~=?|={0,3})\s*v?(\d+(?:\.\d+)*)"


class _Entry(NamedTuple):
    locked: Locked
    file: str


def above(path: str) -> list[str]:
    """The folders that hold a path, nearest first, down to the root's empty name."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def workspace(name: str, folders: Sequence[tuple[str, Folder]], is_foreign: IsForeign) -> Workspace:
    """`folders` are those above a file that have files of this ecosystem, nearest first."""
    ecosystem = ECOSYSTEMS[name]
    pins: dict[str, Pin] = {}
    nested: defaultdict[str, set[str]] = defaultdict(set)
    catalogs: dict[str, dict[str, str]] = {}
    locks: list[tuple[str, str, Facts]] = []
    every = [facts for _, files in folders for facts in files.values()]
    overrides = {ecosystem.canonical(each.alias or each.name): each for facts in every for each in facts.overrides}
    for folder, files in reversed(folders):
        locks = [(folder, path, facts) for path, facts in files.items() if facts.locked] or locks
        catalogs |= {catalog: names for facts in files.values() for catalog, names in facts.catalogs.items()}
        entries = _visible(ecosystem, folder, locks)
        for key, own in entries.items():
            if key not in pins or folder == locks[0][0]:
                pins[key] = _locked(ecosystem, own, is_foreign, is_direct=False)
        for key, own_declared in _declared(ecosystem, files, catalogs).items():
            own_declared = _overridden(own_declared, overrides.get(key), is_locked=key in entries)
            pins[key] = _pin(ecosystem, own_declared, entries.get(key, []), is_foreign)
    pins = {key: _by_its_source(key, pin, every, is_foreign) for key, pin in pins.items()}
    for each in (each for _, _, facts in locks for each in facts.locked):
        if each.version and (
            not is_foreign(each.host) or not pins.get(ecosystem.canonical(each.name), PRIVATE).is_private
        ):
            nested[ecosystem.canonical(each.name)].add(each.version)
    return Workspace(
        ecosystem=name,
        folder=folders[0][0] if folders else None,
        pins=pins,
        nested={key: tuple(ecosystem.scheme.sorted(versions)) for key, versions in nested.items()},
        runtime=_runtime(every),
    )


def _overridden(
    declared: list[tuple[Declared, str]], override: Declared | None, *, is_locked: bool
) -> list[tuple[Declared, str]]:
    """What a lock has is then right, whatever the range. An override with a selector holds only for some releases."""
    if not override:
        return declared
    if is_locked or override.marker:
        return [(replace(each, wanted=None, is_exact=False), path) for each, path in declared]
    return [(replace(override, group=each.group), path) for each, path in declared]


def _by_its_source(key: str, pin: Pin, files: Sequence[Facts], is_foreign: IsForeign) -> Pin:
    """An index for all packages may be a mirror, or hold the user's own. Only a well-known name is surely public."""
    if tied_to := next((facts.sources[key] for facts in files if key in facts.sources), None):
        return replace(pin, is_private=is_foreign(tied_to))
    is_well_known = pin.ecosystem in well_known_on(pin.name)
    if pin.basis == "lock":
        lock = [each for facts in files for each in facts.locked if each.host != LOCAL] if pin.is_private else []
        is_mirrored = len({each.host for each in lock}) == 1 and any(each.name == pin.name for each in lock)
        return replace(pin, is_private=False, may_be_private=True) if is_mirrored and is_well_known else pin
    if pin.is_private or not any(is_foreign(host) for facts in files for host in facts.indexes):
        return pin
    return replace(pin, is_private=not is_well_known, may_be_private=True)


def pooled(name: str, workspaces: Iterable[Workspace]) -> Workspace:
    """For a text that belongs to no workspace: a name may mean what it means in any of them."""
    pins: dict[str, Pin] = {}
    for key, pin in (each for own in workspaces for each in own.pins.items()):
        known = pins.setdefault(key, pin)
        if known.versions and pin.versions:
            versions = ECOSYSTEMS[name].scheme.sorted({*known.versions, *pin.versions})
            pins[key] = replace(known, versions=tuple(versions), is_private=known.is_private or pin.is_private)
        elif pin.versions or pin.is_private:
            pins[key] = pin
        elif known.range != pin.range:
            pins[key] = replace(known, range=None)
    return Workspace(ecosystem=name, pins=pins)


def _visible(ecosystem: Ecosystem, folder: str, locks: Sequence[tuple[str, str, Facts]]) -> dict[str, list[_Entry]]:
    """The entries that code in the folder gets. A lock further up counts only if it covers the folder."""
    found: defaultdict[str, list[_Entry]] = defaultdict(list)
    for home, path, facts in locks:
        inside = folder.removeprefix(home).strip("/")
        if inside and facts.members is not None and inside not in map(posixpath.normpath, facts.members):
            continue
        taken: set[str] = set()
        for seen_from in above(f"{inside}/.") if inside else [""]:
            own = [(ecosystem.canonical(e.alias or e.name), e) for e in facts.locked if e.seen_from == seen_from]
            for key, each in own:
                if key not in taken:
                    found[key].append(_Entry(each, path))
            taken |= {key for key, _ in own}
    return found


def _declared(
    ecosystem: Ecosystem, files: Folder, catalogs: Mapping[str, Mapping[str, str]]
) -> dict[str, list[tuple[Declared, str]]]:
    found = defaultdict(list)
    for path, facts in files.items():
        for each in facts.declared:
            if (each.wanted or "").startswith("catalog:"):
                from hearsay.project.formats.npm import declared_as

                catalog = catalogs.get((each.wanted or "").removeprefix("catalog:") or "default", {})
                each = declared_as(each.name, catalog.get(each.name, ""))
            found[ecosystem.canonical(each.alias or each.name)].append((each, path))
    return found


def _locked(ecosystem: Ecosystem, entries: Sequence[_Entry], is_foreign: IsForeign, *, is_direct: bool) -> Pin:
    return Pin(
        ecosystem=ecosystem.name,
        name=entries[0].locked.name,
        versions=tuple(ecosystem.scheme.sorted({each.locked.version for each in entries if each.locked.version})),
        basis="lock",
        file=entries[0].file,
        is_direct=is_direct,
        is_private=any(is_foreign(each.locked.host) for each in entries),
        needs=entries[0].locked.needs,
    )


def _pin(
    ecosystem: Ecosystem, declared: Sequence[tuple[Declared, str]], entries: Sequence[_Entry], is_foreign: IsForeign
) -> Pin:
    scheme = ecosystem.scheme
    exact = {each.wanted: path for each, path in declared if each.is_exact and each.wanted}
    ranges = _ranges(ecosystem, [each for each, _ in declared if each.wanted and not each.is_exact])
    entries = [each for each in entries if each.locked.answers in (*ranges, *exact)] or entries
    is_direct = not all(each.only_constrains for each, _ in declared)
    is_local = any(each.is_local for each, _ in declared)

    def is_wanted(version: str | None) -> bool:
        """A lock that the manifest has moved away from no longer says what will be installed."""
        if version is None or not (exact or ranges):
            return True
        if exact and not ranges:
            return scheme.find(version, list(exact)) is not None
        return any((admits := scheme.range(each)) is None or admits(version) for each in ranges)

    shown = ranges[0] if len(ranges) == 1 else None
    if current := [each for each in entries if is_wanted(each.locked.version)]:
        pin = _locked(ecosystem, current, is_foreign, is_direct=is_direct)
        shown = shown or (
            f"{'==' if ecosystem.name == 'pypi' else '='}{next(iter(exact))}" if len(exact) == 1 else None
        )
        return replace(pin, range=shown, is_private=pin.is_private or (is_local and not current[0].locked.host))
    return Pin(
        ecosystem=ecosystem.name,
        name=declared[0][0].name,
        versions=tuple(scheme.sorted(exact)),
        range=shown,
        basis="pin" if exact else "range",
        file=next(iter(exact.values()), declared[0][1]),
        is_direct=is_direct,
        is_private=is_local,
    )


def _ranges(ecosystem: Ecosystem, declared: Sequence[Declared]) -> list[str]:
    """Those that every install must meet are one range. Those under a marker are alternatives."""
    always = list(dict.fromkeys(each.wanted or "" for each in declared if not each.marker and not each.group))
    can_be_joined = ecosystem.name == "pypi" and all(re.match(r"[<>=!]|~=", each) for each in always)
    if always and can_be_joined and not any(each.marker for each in declared):
        return [",".join(always)]
    return list(dict.fromkeys(each.wanted or "" for each in declared))


def _runtime(files: Sequence[Facts]) -> Runtime:
    """The floor that the nearest manifest promises, else the version that the project is developed on."""
    for wanted in (facts.runtime_range for facts in files if facts.runtime_range):
        if bounds := re.findall(LOWER_BOUND, re.sub(r"(?:<=?|!=)\s*[\w.*]+", "", wanted)):
            is_capped = re.search(r"<(?!\s*4)|==", wanted)
            return Runtime(dotted(min(map(numbers, bounds))), allows_newer=not is_capped)
    return next((Runtime(facts.runtime_version, False) for facts in files if facts.runtime_version), Runtime())
