"""Which release is the latest, when one came out, and whether it is yanked or deprecated."""

import re
from datetime import date, timedelta

from hearsay.checks.packages.locate import Located, on_package, on_release, releases_meant
from hearsay.checks.packages.mirrors import doubt_of_absence
from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.packages import Deprecation
from hearsay.model.versions import numbers
from hearsay.sources.packages import depsdev
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import Lookup

DAY = timedelta(days=1)


async def check_latest(claim: Claim, lookup: Lookup) -> Finding:
    async def decide(found: Located) -> Finding:
        package, as_of = found.package, lookup.settings.as_of
        series = claim.fields.value
        latest = _latest_on(found, as_of or lookup.settings.today, series) if as_of or series else package.latest
        if latest is None or not package.complete:
            return Undecided("no_source", f"{found.ecosystem.label} does not say which release was the latest.")
        claimed = found.admitted(claim.fields.version or "")
        if found.ecosystem.name in lookup.settings.partial_mirrors:
            return Undecided("no_source", f"The mirror of {found.ecosystem.label} is declared partial.")
        if not claimed and (
            doubt := await doubt_of_absence(lookup, found.ecosystem, package.name, claim.fields.version)
        ):
            return doubt
        released = package.release(latest).date
        reason = f"The latest {f'{series} ' if series else ''}release of {package.name}"
        reason += f" on {as_of} was {latest}" if as_of else f" is {latest}"
        reason += f", from {released}." if released else "."
        if latest not in claimed and claimed:
            key = found.ecosystem.scheme.key
            if key(claimed[0]) and key(latest) and key(claimed[0]) > key(latest) and not as_of:
                return Undecided("ambiguous", f"{reason} {claimed[0]} is higher, but is not offered by default.")
            if as_of and {_latest_on(found, as_of - DAY, series), _latest_on(found, as_of + DAY, series)} & set(
                claimed
            ):
                return Undecided("inconclusive", f"{reason} That changed within a day of this date.")
        quote = (
            f'"{latest}": "{released}"'
            if as_of or series
            else f'"{"latest" if found.ecosystem.name == "npm" else "version"}": "{latest}"'
        )
        return Decided(latest in claimed, Proof("registry", package.url, quote), reason, by_absence=not as_of)

    return await on_package(claim, lookup, decide)


def _latest_on(found: Located, day: date, series: str | None) -> str | None:
    out = [r.version for r in found.package.releases if r.date and r.date <= day.isoformat() and r.yanked is None]
    in_series = set(found.admitted(series) if series else out)
    finals = found.ecosystem.scheme.finals(version for version in out if version in in_series)
    # What stands above today's latest tag was never the default.
    if found.package.latest in finals:
        return found.package.latest
    return finals[-1] if finals else None


async def check_date(claim: Claim, lookup: Lookup) -> Finding:
    claimed = claim.fields.value or ""
    if not re.fullmatch(r"\d{4}(?:-\d\d){0,2}", claimed):
        return Undecided("ambiguous", f"{claimed} is not a date of the form YYYY, YYYY-MM or YYYY-MM-DD.")

    async def decide(found: Located) -> Finding:
        if not found.has(claim.fields.version or ""):
            return Undecided("no_source", f"{found.ecosystem.label} has no {found.title(claim.fields.version)}.")
        release = found.package.release(releases_meant(claim, found)[0])
        if not release.date or not re.fullmatch(r"\d{4}-\d\d-\d\d", release.date):
            return Undecided("no_source", f"The registry gives no date for {found.title(release.version)}.")
        reason = f"{found.title(release.version)} was published on {release.date} (UTC)."
        day = date.fromisoformat(release.date)
        if not release.date.startswith(claimed):
            if any((day + shift).isoformat().startswith(claimed) for shift in (DAY, -DAY)):
                return Undecided("inconclusive", f"{reason} A day's difference may be the time zone's.")
            if len(numbers(claim.fields.version or "")) < 3 and any(
                numbers(release.version)[len(numbers(claim.fields.version or "")) :]
            ):
                return Undecided("inconclusive", f"{reason} The first release of that series is not on the registry.")
        proof = Proof("registry", found.package.url, f'"{release.version}": "{release.date}"')
        return Decided(release.date.startswith(claimed), proof, reason)

    return await on_package(claim, lookup, decide)


async def check_yanked(claim: Claim, lookup: Lookup) -> Finding:
    async def decide(found: Located, version: str) -> Finding:
        message, title = found.package.release(version).yanked, found.title(version)
        if not found.package.tells_yanks:
            return Undecided("no_source", f"The registry does not say whether {title} is yanked.")
        if message is None:
            proof = Proof("registry", found.package.url, '"yanked": false')
            return Decided(False, proof, f"{title} is not yanked.", by_absence=True)
        quote = '"yanked": true' + (f', "yanked_reason": "{message}"' if message else "")
        return Decided(True, Proof("registry", found.package.url, quote), f"{title} is yanked.")

    return await on_release(claim, lookup, decide)


async def check_deprecated(claim: Claim, lookup: Lookup) -> Finding:
    async def decide(found: Located, version: str) -> Finding:
        ask = getattr(registry_of(found.ecosystem.name), "deprecation", None)
        status: Deprecation | None = await ask(lookup, found.package, version) if ask else None
        if not ask and (why := found.package.release(version).deprecated) is not None:
            page = depsdev.page_of(found.ecosystem.name, found.package.name, version)
            status = Deprecation(True, page, f'"isDeprecated": true, "deprecatedReason": "{why}"')
        title = found.title(claim.fields.version and version)
        if status is None:
            return Undecided("no_source", f"This registry does not say whether {title} is deprecated.")
        proof = Proof("registry", status.url, status.quote)
        if status.deprecated:
            return Decided(True, proof, f"{title} is marked as deprecated or inactive on {found.ecosystem.label}.")
        reason = f"{title} is not marked as deprecated on {found.ecosystem.label}."
        if not claim.fields.negated and found.ecosystem.name == "pypi" and not _is_active(found, lookup):
            return Undecided("inconclusive", f"{reason} Many projects say so only in their README.")
        return Decided(False, proof, reason, by_absence=True)

    return await on_release(claim, lookup, decide)


def _is_active(found: Located, lookup: Lookup) -> bool:
    """Whether it keeps getting releases. One last release often carries the very notice of deprecation."""
    since = (lookup.settings.today - timedelta(days=2 * 365)).isoformat()
    return sum((release.date or "") > since for release in found.package.releases) >= 3
