"""What the registry and the advisories hold against a release: its standing, runtime, licence and vulnerabilities."""

from collections.abc import Iterator, Sequence

from hearsay.code.upgrades.plans import Bump
from hearsay.model.advisories import Advisory, standing
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Proof
from hearsay.model.licenses import covers, licenses_in
from hearsay.model.packages import MALWARE, PLACEHOLDER, Manifest
from hearsay.model.text import listed, shorten
from hearsay.model.versions import dotted, numbers
from hearsay.net.concurrency import attempt, each_of
from hearsay.sources.packages import depsdev
from hearsay.sources.packages.registries import manifest_of
from hearsay.sources.vulnerabilities import osv
from hearsay.store.lookup import Lookup

RUNTIMES = {"pypi": "Python", "npm": "Node.js"}


async def check_risks(bump: Bump, lookup: Lookup) -> list[str]:
    """Adds to the bump's cautions, and returns why anything could not be looked up."""
    import asyncio

    ecosystem, package = ECOSYSTEMS[bump.pin.ecosystem], bump.package
    versions = [bump.new, *([bump.old] if bump.old else [])]
    advisories, manifests = await asyncio.gather(
        attempt(osv.records_of(lookup, ecosystem, package.name)),
        each_of(manifest_of(lookup, ecosystem.name, package, version) for version in versions),
    )
    known = [each if isinstance(each, Manifest) else None for each in manifests]
    licences = (
        await each_of(_licence(bump, *each, lookup) for each in zip(versions, known, strict=True)) if bump.old else []
    )
    warnings = [*_standing(bump), *_runtime(bump, known[0])]
    notes: list[str] = []
    if len(names := [each for each in licences if isinstance(each, str)]) == 2 and _differ(*names):
        warnings.append(f"The licence of {package.name} changes from {names[1]} to {names[0]} in {bump.new}.")
    if not isinstance(advisories, SourceError):
        more, notes = _vulnerabilities(bump, [each for each in advisories[0] if not each.withdrawn and not each.notice])
        warnings += more
    if warnings or notes:
        proof, reason = Proof("registry", package.url, f'"{bump.new}"'), f"{bump.title} is on {ecosystem.label}."
        bump.cautions.append(
            (bump.claim("version_exists"), Decided(True, proof, reason, warnings=tuple(warnings), notes=tuple(notes)))
        )
    failures = (each for each in (advisories, *manifests, *licences) if isinstance(each, SourceError))
    return [str(each) for each in failures if each.cause == "lookup_failed"]


def _standing(bump: Bump) -> Iterator[str]:
    release = bump.package.release(bump.new)
    for state, message in (("yanked", release.yanked), ("deprecated", release.deprecated or bump.package.inactive)):
        if message is not None:
            yield f"{bump.title} is {state}" + (f': "{message}"' if message else ".")
    if bump.package.placeholder:
        yield f"{bump.package.name} {PLACEHOLDER}."


def _runtime(bump: Bump, manifest: Manifest | None) -> Iterator[str]:
    wanted = manifest.runtime_range if manifest else None
    admits = ECOSYSTEMS[bump.pin.ecosystem].scheme.range(wanted) if wanted else None
    for lowest in dict.fromkeys(filter(None, (each.runtime.lowest for each in bump.workspaces))):
        # "3.9" promises some 3.9, not the very first.
        if admits and not any(admits(dotted((*numbers(lowest), filler, filler)[:3])) for filler in (0, 99)):
            yield f"{bump.title} needs {RUNTIMES[bump.pin.ecosystem]} {wanted}, and the project allows {lowest}."


async def _licence(bump: Bump, version: str, manifest: Manifest | None, lookup: Lookup) -> str | None:
    if manifest:
        names = (value.rpartition(" :: ")[2] for _, value in manifest.licenses)
        return next(
            (name for name in names if len(name) < 100 and (any(licenses_in(name)) or bump.pin.ecosystem == "npm")),
            None,
        )
    found = await depsdev.licenses(lookup, bump.pin.ecosystem, bump.package.name, version)
    return " AND ".join(found.expressions) or None if found else None


def _differ(new: str, old: str) -> bool:
    """One licence has many spellings, so only what is clearly another counts."""
    now, before = ([each for each, _ in licenses_in(name)] for name in (new, old))
    if not now or not before:
        return bool(now or before)
    is_kept = [[covers(a, b) is not False and covers(b, a) is not False for b in before] for a in now]
    return not all(map(any, is_kept)) or not all(map(any, zip(*is_kept, strict=True)))


def _vulnerabilities(bump: Bump, records: Sequence[Advisory]) -> tuple[list[str], list[str]]:
    """Warnings and notes."""
    ecosystem = ECOSYSTEMS[bump.pin.ecosystem]
    own = ecosystem.canonical(bump.package.name)

    def affecting(version: str) -> set[str]:
        """By their CVE where they have one, since several records may tell of the same."""
        hit: set[str] = set()
        cleared: set[str] = set()
        for record in records:
            entries = [
                e for e in record.affected if e.ecosystem == ecosystem.name and ecosystem.canonical(e.package) == own
            ]
            if at := standing(entries, version, ecosystem.scheme):
                name = min((each for each in record.aliases if each.startswith("CVE-")), default=record.id)
                (hit if at.status == "affected" else cleared).add(name)
        return hit - cleared

    now, before = affecting(bump.new), affecting(bump.old) if bump.old else set()
    malware = {each for each in now if each.startswith("MAL-")}
    warnings = [f"{bump.package.name} {MALWARE}: {osv.page_of(each)}" for each in sorted(malware)[:1]]
    if now - malware:
        later = bump.package.releases[bump.package.versions.index(bump.new) + 1 :]
        offered = (
            each.version for each in later if each.yanked is None and not ecosystem.scheme.is_prerelease(each.version)
        )
        clear = next((version for version in offered if not affecting(version)), None)
        kinds = {"newly" if bump.old else "": now - malware - before, "still": (now - malware) & before}
        affected = ", and ".join(f"{how} affected by {_named(names)}".strip() for how, names in kinds.items() if names)
        way_out = f"The lowest release that is clear is {clear}." if clear else "No later release is clear."
        warnings.append(f"{bump.title} is {affected}. {way_out}")
    return warnings, [f"{bump.title} fixes {_named(before - now)}."] if before - now else []


def _named(identifiers: set[str]) -> str:
    names = sorted(identifiers)
    return shorten(listed(names if len(names) <= 6 else [*names[:5], f"{len(names) - 5} more"]), 300)
