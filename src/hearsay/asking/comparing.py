"""What differs between the public names of two releases."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.asking.releases import Release
from hearsay.code.engine import outcome_of, with_resolver
from hearsay.code.language import Resolver
from hearsay.code.model import Holds
from hearsay.model.answers import Change, Changes, Entry
from hearsay.model.errors import SourceError
from hearsay.model.text import shorten
from hearsay.net.concurrency import attempt
from hearsay.project import Project, is_own
from hearsay.sources.packages.release_notes import notes_between

ORDER = ("removed", "renamed", "default", "deprecated", "added")
LITERAL = re.compile(r"""None|True|False|-?\d[\d._e]*|'[^']*'""")
MOST_CONFIRMED, MOST_PLACES = 400, 3


async def changes_between(old: Release, new: Release, project: Project | None) -> Changes:
    before, after, notes = await asyncio.gather(
        old.entries(),
        new.entries(),
        attempt(notes_between(new.lookup, new.ecosystem, new.package, old.version, new.version)),
    )
    changes = [*_of_names(before, after, await _gone(before, after, new)), *_of_what_stays(before, after)]
    changes = _with_uses(changes, before, new.ecosystem, project) if project else changes
    changes.sort(key=lambda each: (not each.used_at, ORDER.index(each.kind), each.name.count("."), each.name))
    remarks = (
        [f"The release notes could not be read. {notes}"]
        if isinstance(notes, SourceError)
        else []
        if notes
        else ["No release notes were found."]
    )
    return Changes(
        package=new.package.name,
        version=new.version,
        since=old.version,
        source_url=new.package.url,
        changes=tuple(changes),
        release_notes=() if isinstance(notes, SourceError) else tuple(notes),
        notes=(*remarks, *([] if before and after else ["The names of one of the releases could not be read."])),
    )


def _by_name(entries: Sequence[Entry]) -> dict[str, Entry]:
    return {name: entry for entry in entries for name in (entry.name, *entry.aliases)}


def _outermost(entries: Sequence[Entry]) -> list[Entry]:
    names = {each.name for each in entries}
    return [each for each in entries if each.name.rpartition(".")[0] not in names]


async def _gone(before: Sequence[Entry], after: Sequence[Entry], new: Release) -> list[Entry]:
    """A name that is no longer listed may still be served, as from a base class."""
    known, package = _by_name(after), new.package.name
    unlisted = _outermost([each for each in before if each.name not in known and after])

    def confirm(resolver: Resolver) -> list[Entry]:
        def holds(entry: Entry) -> bool:
            readings = resolver.readings(package, entry.name, None)
            return any(isinstance(outcome_of(use, resolver, (), is_thorough=False), Holds) for use in readings)

        return [each for each in unlisted[:MOST_CONFIRMED] if not holds(each)] + unlisted[MOST_CONFIRMED:]

    return await with_resolver(new.environment, package, confirm) if unlisted else []


def _of_names(before: Sequence[Entry], after: Sequence[Entry], gone: Sequence[Entry]) -> Iterator[Change]:
    known = _by_name(before)
    added = _outermost([each for each in after if known.keys().isdisjoint((each.name, *each.aliases)) and before])
    for entry in gone:
        last = entry.name.rpartition(".")[2]
        # It is the same thing if it has kept its documentation, or its name in another module.
        same = [
            each
            for each in added
            if each.kind == entry.kind and len(entry.documentation) > 40 and each.documentation == entry.documentation
        ]
        same += [each for each in added if each.kind == entry.kind == "class" and each.name.endswith(f".{last}")]
        yield (
            Change("renamed", entry.name, f"now {same[0].name}")
            if same
            else Change("removed", entry.name, shorten(entry.deprecation, 200))
        )
    yield from (Change("added", each.name) for each in added)


def _of_what_stays(before: Sequence[Entry], after: Sequence[Entry]) -> Iterator[Change]:
    now = _by_name(after)
    for old, new in ((each, now[each.name]) for each in before if each.name in now):
        if new.deprecation and not old.deprecation:
            yield Change("deprecated", old.name, shorten(" ".join(new.deprecation.split()), 200))
        if old.parameters is None or new.parameters is None or not old.location.partition(":")[0].endswith(".py"):
            continue
        fresh = [name for name in new.parameters if name not in old.parameters and name[0] not in "*_"]
        for name, default in ((name, default) for name, default in old.parameters.items() if name[0] not in "*_"):
            if name not in new.parameters and not any(each.startswith("**") for each in new.parameters):
                nearest = get_close_matches(name, list(new.parameters), 1, 0.6)
                yield Change("removed", f"{old.name}({name}=)", f"nearest: {nearest[0]}" if nearest else "")
            elif default != new.parameters.get(name, default) and all(
                LITERAL.fullmatch(each or "") for each in (default, new.parameters[name])
            ):
                yield Change("default", f"{old.name}({name}=)", f"from {default} to {new.parameters[name]}")
        yield from (Change("added", f"{old.name}({name}=)") for name in fresh)


def _with_uses(changes: list[Change], before: Sequence[Entry], ecosystem: str, project: Project) -> list[Change]:
    """By a quick look for the names in the files that import the package. `hearsay upgrade` follows the values."""
    tops = "|".join({re.escape(each.name.partition(".")[0]) for each in before})
    imports = re.compile(rf"""(?:import|from|require\()\s*["']?(?:{tops})\b""")
    texts = {path: text for path, text in project.code(ecosystem).items() if is_own(path) and imports.search(text)}

    def places(change: Change) -> Iterator[str]:
        symbol, _, keyword = change.name.removesuffix("=)").partition("(")
        last = re.escape(symbol.rpartition(".")[2])
        form = (
            rf"\b{last}\((?:[^()]|\([^()]*\))*?\b{keyword}\s*="
            if keyword and change.kind != "default"
            else rf"\b{last}\b"
        )
        for path, text in texts.items() if change.kind != "added" else ():
            if found := re.search(form, text):
                yield f"{path}:{text.count(chr(10), 0, found.end()) + 1}"

    return [replace(each, used_at=tuple(places(each))[:MOST_PLACES]) for each in changes]
