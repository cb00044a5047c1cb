"""Does a version fix a vulnerability, is it affected by one, and does it have none?"""

import asyncio
import re
from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.checks.packages.locate import Located, on_release
from hearsay.checks.vulnerabilities.advisories import Described, describe, same_bug
from hearsay.model.advisories import Advisory, Affected, Standing, standing
from hearsay.model.claims import Claim, Fields
from hearsay.model.ecosystems import ECOSYSTEMS, Ecosystem
from hearsay.model.findings import Decided, Finding, Proof, Undecided, flagged, is_false, noted, unanimous
from hearsay.model.statements import statement_of
from hearsay.model.text import counted, listed
from hearsay.model.versions import is_range, numbers
from hearsay.net.concurrency import attempt, together
from hearsay.sources.packages.registries import registry_of
from hearsay.sources.vulnerabilities import osv
from hearsay.store.lookup import Lookup

# Whether each kind of claim holds, by where the version stands. What is missing settles nothing.
HOLDS = {
    "fixes_vulnerability": {"fixed": True, "affected": False, "older": False},
    "affected_by_vulnerability": {"affected": True, "fixed": False, "older": False, "outside": False},
}


def _entries(record: Advisory, ecosystem: str | None, name: str) -> list[Affected]:
    return [entry for entry in record.affected if ecosystem in (None, entry.ecosystem) and _names(entry, name)]


def _names(entry: Affected, name: str) -> bool:
    if entry.ecosystem not in ECOSYSTEMS:
        return False
    if _is_go_itself(entry.ecosystem, entry.package) and re.fullmatch(r"(?i)go(?:lang)?|[a-z]+(?:/[a-z\d]+)+", name):
        return True  # by the language's name, or a standard package's path
    same = ECOSYSTEMS[entry.ecosystem].canonical
    # Prose calls a Maven package by its artifact alone.
    return same(name).lower() in (same(entry.package).lower(), entry.package.rpartition(":")[2].lower())


def _is_go_itself(ecosystem: str, package: str) -> bool:
    return ecosystem == "go" and package in ("stdlib", "toolchain")


async def with_own_package(claim: Claim, lookup: Lookup) -> Claim:
    """Of the releases that a sentence names, an id belongs to the one that its advisory names."""
    records = (await describe(claim, lookup)).records
    options = (claim.fields, *claim.reading.alternatives)
    named = [f for f in options if any(_entries(record, f.ecosystem, f.package or "") for record in records)]
    if not named:
        return claim
    doubt = "The text names several releases that this may be about." if len(set(named)) > 1 else claim.reading.doubt
    reading = replace(claim.reading, alternatives=(), doubt=doubt)
    return replace(claim, fields=named[0], statement=statement_of(claim.type, named[0]), reading=reading)


async def check_version(claim: Claim, lookup: Lookup) -> Finding:
    described, name = await describe(claim, lookup), claim.fields.package or ""
    entries = [entry for record in described.records for entry in _entries(record, claim.fields.ecosystem, name)]
    packages = {entry.ecosystem: entry.package for entry in entries}
    if not packages:
        return noted(_about_another(claim.fields, described), *described.notes)
    findings = await together(_on_package(claim, lookup, described, ECOSYSTEMS[e], n) for e, n in packages.items())
    if not unanimous(findings):
        return Undecided("ambiguous", f"{name} is on several registries, and the answer depends on which is meant.")
    return noted(findings[0], *described.notes)


def _about_another(fields: Fields, described: Described) -> Undecided:
    others = list(dict.fromkeys(entry.package for record in described.records for entry in record.affected))
    if not others:
        return Undecided("no_source", f"OSV names no package for {described.identifier}.")
    about = f"{described.identifier} is about {listed(others[:3])}"
    return Undecided("inconclusive", f"{about}, not {fields.package}; it may be a dependency.")


async def _on_package(claim: Claim, lookup: Lookup, described: Described, ecosystem: Ecosystem, name: str) -> Finding:
    wanted = claim.fields.version
    records = {
        record.id: entries for record in described.records if (entries := _entries(record, ecosystem.name, name))
    }
    bounds = [event for entries in records.values() for e in entries for events in e.ranges for event in events]

    def judge(version: str) -> Finding:
        return _judge(claim, described.identifier, records, ecosystem, version)

    if not wanted:
        if claim.type == "fixes_vulnerability" or claim.fields.negated:
            return Undecided("ambiguous", f"The text names no version of {name}.")
        proof = Proof("advisory", osv.page_of(next(iter(records))), f'"name": "{name}"')
        return Decided(True, proof, f"{described.identifier} affects some versions of {name}.")
    is_exact = not is_range(wanted) and wanted[-1] not in "xX*" and (claim.reading.pinned or len(numbers(wanted)) > 2)
    if is_exact:
        finding = judge(wanted)
        listed_versions = [v for _, v in bounds] + [v for es in records.values() for e in es for v in e.versions]
        clears = isinstance(finding, Decided) and finding.holds == (claim.type == "fixes_vulnerability")
        # A release that was never published is outside every range, and fixes nothing.
        if not clears or lookup.settings.offline or ecosystem.scheme.find(wanted, listed_versions):
            return finding
    if _is_go_itself(ecosystem.name, name):  # no registry lists its releases
        return (
            judge(wanted) if is_exact else Undecided("ambiguous", f"The text names no one release of Go, but {wanted}.")
        )
    package = await registry_of(ecosystem.name).package(lookup, name)
    admitted = Located(ecosystem, package).admitted(wanted, pinned=is_exact) if package else []
    if not package or not admitted:
        return Undecided("no_source", f"{ecosystem.label} has no {name} {wanted}.")
    if not is_range(wanted) and (exact := ecosystem.scheme.find(wanted, admitted)):
        finding = judge(exact)
        if is_exact or (isinstance(finding, Decided) and finding.holds != claim.fields.negated):
            return finding
    offered = ecosystem.scheme.finals([v for v in admitted if package.release(v).yanked is None] or admitted)
    findings = list(map(judge, offered))
    # "Versions before X" is how advisories themselves put it, though the oldest may predate the bug.
    up_to_fix = claim.type != "fixes_vulnerability" and not claim.fields.negated and ("fixed", wanted[1:]) in bounds
    finding = _over_range(f"{name} {wanted}", findings[:1] if up_to_fix and wanted[0] == "<" else findings)
    oldest, is_open = findings[-1], isinstance(finding, Undecided) and not claim.reading.is_disowned
    if is_open and wanted.startswith(">=") and isinstance(oldest, Decided) and is_false(claim, oldest):
        return flagged(oldest, finding.reason)
    return finding


def _over_range(title: str, findings: Sequence[Finding]) -> Finding:
    if len(findings) == 1:
        return findings[0]
    if unanimous(findings):
        return noted(findings[-1], f"The answer is the same for all {len(findings)} releases of {title}.")
    differing = next(finding for finding in findings if not unanimous([finding, findings[-1]]))
    reason = f"The answer differs among the {len(findings)} releases of {title}."
    return Undecided("inconclusive", reason, notes=(findings[-1].reason, differing.reason))


def _judge(
    claim: Claim, identifier: str, records: dict[str, list[Affected]], ecosystem: Ecosystem, version: str
) -> Finding:
    title = f"{claim.fields.package} {version}"
    standings = {key: at for key, entries in records.items() if (at := standing(entries, version, ecosystem.scheme))}
    if not standings:
        return Undecided(
            "inconclusive", f"The records of {identifier} give no range that {version} can be compared with."
        )
    verdicts = {HOLDS[claim.type].get(at.status) for at in standings.values()}
    if len(verdicts - {None}) > 1:
        views = "; ".join(f"by {key}, it {_described(at, 'the bug')}" for key, at in standings.items())
        return Undecided("disagreement", f"The records disagree about {title}: {views}.")
    key, at = max(standings.items(), key=lambda item: (item[1].status not in HOLDS[claim.type], bool(item[1].fix)))
    reason = f"{title} {_described(at, identifier)}."
    if None in verdicts:
        return Undecided("inconclusive", reason)
    fix = f"The fix is in {at.fix}." if at.fix else "No fixed version is listed."
    correction = {"affected": f"{reason} {fix}", "older": f"{reason} {fix}"}.get(at.status)
    return Decided(True in verdicts, _proof(key, at), reason, correction, notes=(_range_note(key, at),))


def _range_note(record: str, at: Standing) -> str:
    return f"By {record}: {at.in_words}."


def _described(at: Standing, bug: str) -> str:
    return {
        "affected": f"is affected by {bug}",
        "fixed": f"has the fix for {bug}, made in {at.fix}",
        "older": f"is older than {bug}, which came in with {at.events[0][1]}",
        "outside": f"is past the last version listed as affected by {bug}, but no fix is recorded",
        "unclear": f"lies between the last version known to be affected by {bug} and the fix in {at.fix}",
    }[at.status]


def _proof(record: str, at: Standing) -> Proof:
    return Proof(
        "advisory", osv.page_of(record), ", ".join(f'{{"{kind}": "{version}"}}' for kind, version in at.events)
    )


async def check_none_known(claim: Claim, lookup: Lookup) -> Finding:
    async def decide(found: Located, version: str) -> Finding:
        ecosystem, name, title = found.ecosystem, found.package.name, found.title(version)
        if not ecosystem.osv:
            return Undecided("no_source", f"OSV is not asked about {ecosystem.label}.")
        as_of = lookup.settings.as_of.isoformat() if lookup.settings.as_of else "9999"
        known, is_complete = await osv.records_of(lookup, ecosystem, name)
        records = [r for r in known if not r.withdrawn and (r.published or "") <= as_of]
        standings = {r.id: standing(_entries(r, ecosystem.name, name), version, ecosystem.scheme) for r in records}
        notices = tuple(
            f"{r.id} is a notice ({r.notice}), not a vulnerability."
            for r in records
            if r.notice and (at := standings[r.id]) and at.status == "affected"
        )
        records = [r for r in records if not r.notice]
        cleared = {r.id for r in records if (at := standings[r.id]) and at.status in ("fixed", "older", "outside")}
        hits = [(r, at) for r in records if (at := standings[r.id]) and at.status == "affected"]
        agreed = [(r, at) for r, at in hits if not any(same_bug(r, other) for other in records if other.id in cleared)]
        if agreed:
            names = list(
                dict.fromkeys(min((a for a in r.aliases if a.startswith("CVE-")), default=r.id) for r, _ in agreed)
            )
            shown = listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])
            first, at = agreed[0]
            notes = (_range_note(first.id, at), *notices)
            return Decided(False, _proof(first.id, at), f"{title} is affected by {shown}.", notes=notes)
        if unsure := [r.id for r in records if r.id not in cleared and (standings[r.id] or _has_bounds(r))]:
            return Undecided("disagreement", f"The records do not settle whether {listed(unsure[:3])} affects {title}.")
        if not is_complete:
            return Undecided(
                "lookup_failed", "OSV was not reached, and an old or partial copy cannot show that there are none."
            )
        proof = Proof(
            "advisory", f"https://osv.dev/list?ecosystem={ecosystem.osv}&q={name}", f'"vulns": [] for {title}'
        )
        reason = f"None of the {counted(len(records), 'record')} that OSV has for {name} affects {version}."
        return Decided(
            True,
            proof,
            reason if records else f"OSV has no vulnerability on record for {name}.",
            by_absence=True,
            notes=notices,
        )

    checking = on_release(claim, lookup, decide)
    if not (stated := ECOSYSTEMS.get(claim.fields.ecosystem or "")) or stated.name != "pypi":
        return await checking
    # PyPI's names need no spelling from the registry, so OSV is asked at the same time.
    return (await asyncio.gather(checking, attempt(osv.records_of(lookup, stated, claim.fields.package or ""))))[0]


def _has_bounds(record: Advisory) -> bool:
    return any(entry.ranges for entry in record.affected)
