"""API claims, by the published code of the version that they are about. What it leaves open goes to the docs."""

import re
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from hearsay.checks.packages.locate import Located, agreed, not_found
from hearsay.checks.symbols import history
from hearsay.checks.symbols.libraries import Library, package_library, packages_for, runtime_library, runtimes_for
from hearsay.model.claims import Claim, Naming
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided, is_false, noted, unanimous
from hearsay.model.symbols import SymbolAnswer
from hearsay.model.values import same_value
from hearsay.net.concurrency import attempt, together, unless_missing
from hearsay.store.lookup import Lookup

Decide = Callable[[str], Awaitable[Finding]]


async def check(claim: Claim, lookup: Lookup) -> Finding:
    finding = await attempt(_by_code(claim, lookup))
    if isinstance(finding, SourceError):
        if finding.is_outage:
            raise finding
        finding = Undecided(finding.cause, str(finding))
    if isinstance(finding, Decided) or finding.cause == "ambiguous" or claim.reading.only_if_false:
        return finding
    from hearsay.checks import docs

    by_docs = await attempt(docs.check(claim, lookup))
    if isinstance(by_docs, Decided):
        return by_docs
    if isinstance(by_docs, SourceError):
        return noted(finding, str(by_docs))
    return replace(by_docs, reason=f"{finding.reason} {by_docs.reason}") if by_docs.evidence else finding


async def _by_code(claim: Claim, lookup: Lookup) -> Finding:
    if not re.fullmatch(r"[\w$@][\w$@/:. ()-]{0,200}", claim.fields.symbol or ""):
        return Undecided("no_source", f"{claim.fields.symbol} is not a name that can be looked up in code.")
    if runtimes := runtimes_for(claim):
        return await _in_runtimes(claim, runtimes, lookup)
    if claim.fields.subject and not claim.fields.package and claim.type in ("added_in", "removed_in"):
        return Undecided("no_source", f"{claim.fields.symbol} is not part of {claim.fields.subject}'s own library.")
    named, found = await packages_for(claim, lookup)
    if not found:
        return not_found(named) if named.fields.package else Undecided("no_source", "The text names no package.")

    async def decide(each: Located) -> Finding:
        return await _in_library(named, package_library(each, named, lookup))

    findings = dict(zip(map(id, found), await together(map(decide, found)), strict=True))
    # A namesake that has nothing like the symbol is not what the text means.
    fitting = [each for each in found if getattr(findings[id(each)], "cause", None) != "no_source"] or found[:1]
    sure = replace(named, reading=replace(named.reading, naming=max(named.reading.naming, Naming.LIKELY)))
    return agreed(sure, [(each, findings[id(each)]) for each in fitting])


async def _in_runtimes(claim: Claim, runtimes: list[str], lookup: Lookup) -> Finding:
    """`os.cpus` is Node's and `os.walk` is Python's, so a claim is false only if it is false of each."""
    findings = []
    for runtime in runtimes:
        finding = await _in_library(claim, await runtime_library(runtime, claim, lookup))
        # A parameter is decided only where its function was found, which settles the runtime.
        if isinstance(finding, Decided) and (finding.holds or claim.fields.parameter):
            return finding
        findings.append(finding)
    known = [finding for finding in findings if getattr(finding, "cause", None) != "no_source"] or findings
    return next((finding for finding in known if isinstance(finding, Undecided)), known[0])


async def _in_library(claim: Claim, library: Library) -> Finding:
    fields = claim.fields
    if claim.type == "added_in":
        return await history.added(claim, library)
    if claim.type == "removed_in":
        return await history.removed(claim, library)

    async def decide_in(version: str) -> Finding:
        return _finding_on(claim, library.title(version), await library.answer_in(version))

    if claim.type == "deprecated" and fields.since:
        return await history.deprecated_since(claim, library, decide_in)
    wanted = fields.version or (claim.reading.locked_version if library.precision is None else None)
    if not wanted:
        return await _in_latest(claim, library, decide_in)
    if not (named := library.named(wanted)):
        return Undecided("no_source", f"No code or stubs of {library.title(wanted)} are to be had.")
    finding = await decide_in(named[-1])
    if named[1:] and is_false(claim, finding) and not unanimous([finding, first := await decide_in(named[0])]):
        return Undecided(
            "ambiguous",
            f"The releases of {library.title(wanted)} differ in this.",
            notes=(first.reason, finding.reason),
        )
    return (
        finding
        if fields.version
        else replace(finding, reason=f"{finding.reason} That is the project's locked version.")
    )


async def _in_latest(claim: Claim, library: Library, decide_in: Decide) -> Finding:
    latest = library.latest or library.versions[-1]
    finding = await decide_in(latest)
    if is_false(claim, finding):
        for version in library.earlier(latest):
            earlier = await unless_missing(decide_in(version))
            if isinstance(earlier, Decided) and not is_false(claim, earlier):
                reason = (
                    f"The text names no version. It was true of {library.title(version)}, but not of the latest, "
                    f"{latest}."
                )
                return Undecided("ambiguous", reason, notes=(earlier.reason, finding.reason))
    return (
        replace(finding, reason=f"{finding.reason} That is the latest version.")
        if latest and isinstance(finding, Decided)
        else finding
    )


def _finding_on(claim: Claim, title: str, seen: SymbolAnswer) -> Finding:
    fields, thing = claim.fields, history.thing(claim)
    if seen.present is None or not seen.proof:
        return history.unsettled(claim, title, seen)
    if not seen.present:
        is_about_absence = claim.type == ("parameter_exists" if fields.parameter else "symbol_exists")
        is_sure = seen.owner_found or (claim.type == "symbol_exists" and claim.reading.naming > Naming.GUESS)
        if not is_about_absence or not is_sure:
            return Undecided("inconclusive" if seen.owner_found else "no_source", f"{title} does not have {thing}.")
        what = f"{fields.symbol} does not accept {fields.parameter}" if fields.parameter else f"there is no {thing}"
        return Decided(False, seen.proof, f"In {title}, {what}.", seen.detail or None)
    if claim.type == "deprecated":
        if not seen.deprecation:
            return Undecided("inconclusive", f"The code of {title} does not mark {thing} as deprecated.")
        return Decided(True, seen.deprecation, f"{title} marks {thing} as deprecated.")
    if claim.type == "parameter_default":
        same = same_value(fields.value or "", seen.default) if seen.default else None
        if same is None or not seen.default_proof:
            return Undecided("inconclusive", f"The code of {title} does not settle the default of {thing}.")
        return Decided(same, seen.default_proof, f"In {title}, {thing} defaults to {seen.default}.")
    if seen.is_remnant and fields.negated:
        return Undecided("inconclusive", f"{title} still declares {thing}, but speaks of its removal.")
    what = f"{fields.symbol} accepts {fields.parameter}" if fields.parameter else f"{thing} exists"
    return Decided(True, seen.proof, f"In {title}, {what}.")
