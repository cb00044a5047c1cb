"""What speaks against a package that exists, and which one a wrong name may stand for."""

import re
from datetime import date

from hearsay.checks.packages.locate import ESTABLISHED, Located
from hearsay.model import words
from hearsay.model.errors import SourceError
from hearsay.model.packages import MALWARE, PLACEHOLDER
from hearsay.model.text import counted, shorten
from hearsay.net.concurrency import attempt
from hearsay.sources.vulnerabilities import osv
from hearsay.store.lookup import Lookup

YOUNG_PACKAGE_DAYS = 30
YOUNG_RELEASE_DAYS = 3  # most hijacked releases are taken down within that


async def cautions(lookup: Lookup, found: Located, version: str | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Warnings and notes."""
    package, warnings, notes = found.package, [], []
    if package.placeholder:
        warnings.append(f"{package.name} {PLACEHOLDER}.")
    if version and found.ecosystem.osv:
        records = await attempt(osv.malware_records(lookup, found.ecosystem, package.name, version))
        if isinstance(records, SourceError):
            lookup.note("OSV did not answer, so packages were not checked for malware records.")
        else:
            warnings += [f"{package.name} {MALWARE}: {osv.page_of(record)}" for record in records[:1]]
    if warnings or len(package.releases) < ESTABLISHED:
        meant = likely_meant(package.name, found.ecosystem.name, is_strict=not warnings)
        warnings += [f"{package.name} is a near-twin of the popular {meant}. Check which you mean."] if meant else []
    today = lookup.settings.today
    if is_new := 0 <= (age := _days_since(package.created, today)) < YOUNG_PACKAGE_DAYS:
        warnings.append(
            f"{package.name} was first published {counted(age, 'day')} ago. Check that it is the one you mean."
        )
    if version:
        release, title = package.release(version), found.title(version)
        notes += [f"{title} is yanked."] if release.yanked is not None else []
        if (message := release.deprecated or package.inactive) is not None:
            notes.append(f'{title} is deprecated: "{shorten(message, 200)}"')
        if not is_new and 0 <= (age := _days_since(release.date, today)) < YOUNG_RELEASE_DAYS:
            notes.append(f"{title} came out {f'''{counted(age, 'day')} ago''' if age else 'today'}.")
    return tuple(warnings), tuple(notes)


def likely_meant(name: str, ecosystem: str, *, is_strict: bool = False) -> str | None:
    """A well-known name that is a slip away. Unless strict, also one that is two away or has an affix less."""
    if ecosystem in words.well_known_on(name) or len(name) < 5 or ecosystem not in words.well_known():
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known, name = words.well_known()[ecosystem].split(), name.lower()
    most = 1 if is_strict or len(name) < 8 else 2
    nearest = process.extractOne(name, known, scorer=OSA.distance, score_cutoff=most)
    if nearest and len(nearest[0]) > 3 and not (is_strict and words.is_english(name)):
        return str(nearest[0])
    bare = re.sub(r"^(?:python|py|node)-|[-.](?:python|py|js|sdk|lib|cli|client)$", "", name)
    return bare if not is_strict and bare in known else None


def _days_since(day: str | None, today: date) -> int:
    try:
        return (today - date.fromisoformat(day or "")).days
    except ValueError:
        return -1
