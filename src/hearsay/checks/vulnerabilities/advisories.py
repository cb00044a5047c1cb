"""Which records describe a vulnerability, whether there are any, and how severe they rate it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from hearsay.model.advisories import Advisory
from hearsay.model.claims import Claim
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.text import listed
from hearsay.sources.vulnerabilities import osv
from hearsay.store.lookup import Lookup

SAME_CVE_DAYS = 7
LEVELS = {"low": 0, "medium": 1, "moderate": 1, "high": 2, "important": 2, "critical": 3}


class Described(NamedTuple):
    identifier: str
    records: list[Advisory]
    notes: tuple[str, ...]


async def describe(claim: Claim, lookup: Lookup) -> Described:
    identifier = osv.spelled(claim.fields.vulnerability or "")
    found = await osv.records_naming(lookup, identifier)
    if not found:
        raise SourceError(f"OSV does not know {identifier}; it may be too new, or not about a package.", "no_source")
    live = [record for record in found if not record.withdrawn]
    if not live:
        raise SourceError(f"The record of {identifier} ({found[0].id}) has been withdrawn.", "no_source")
    own_date = next((record.published for record in found if record.id == identifier), None)
    # OSV merges aliases transitively, so an advisory for a later variant of the bug lists this CVE too.
    strays = [record for record in live if record.id != identifier and _far_apart(record.nvd_published, own_date)]
    notes = tuple(f"{r.id} also lists {identifier}, but dates from {r.nvd_published}; it was left out." for r in strays)
    return Described(identifier, [record for record in live if record not in strays], notes)


def same_bug(first: Advisory, second: Advisory) -> bool:
    return second.id in first.aliases and not _far_apart(first.nvd_published, second.nvd_published)


def _far_apart(first: str | None, second: str | None) -> bool:
    try:
        return abs(date.fromisoformat(first or "") - date.fromisoformat(second or "")).days > SAME_CVE_DAYS
    except ValueError:
        return False


async def check_exists(claim: Claim, lookup: Lookup) -> Finding:
    identifier, records, notes = await describe(claim, lookup)
    if not records:
        return Undecided("no_source", f"No record of OSV describes {identifier} itself.", notes=notes)
    packages = list(dict.fromkeys(entry.package for record in records for entry in record.affected))
    field = "id" if records[0].id == identifier else "aliases"
    proof = Proof("advisory", osv.page_of(records[0].id), f'"{field}": "{identifier}"')
    return Decided(
        True, proof, f"OSV knows {identifier}{f', in {listed(packages[:3])}' if packages else ''}.", notes=notes
    )


class _Rating(NamedTuple):
    level: int
    score: float | None
    words: str
    proof: Proof


async def check_severity(claim: Claim, lookup: Lookup) -> Finding:
    identifier, records, notes = await describe(claim, lookup)
    value = (claim.fields.value or "").lower()
    score = float(value) if re.fullmatch(r"\d{1,2}(?:\.\d)?", value) else None
    level = LEVELS.get(value) if score is None else _level_of(score)
    if level is None:
        return Undecided("ambiguous", f"{claim.fields.value} is neither a severity nor a CVSS score.")
    ratings = []
    for rating in _ratings(records):
        if rating.level == level if score is None else rating.score == score:
            return Decided(True, rating.proof, f"{identifier} is rated {rating.words}.", notes=notes)
        ratings.append(rating)
    if not ratings:
        return Undecided("no_source", f"OSV gives no severity for {identifier}.", notes=notes)
    reason = f"{identifier} is rated {listed(list(dict.fromkeys(rating.words for rating in ratings)))}."
    if all(abs(rating.level - level) >= 2 for rating in ratings):
        return Decided(False, ratings[0].proof, reason, notes=notes)
    return Undecided("inconclusive", f"{reason} Databases often differ by one level.", notes=notes)


def _ratings(records: list[Advisory]) -> Iterator[_Rating]:
    for record in records:
        if record.rating and record.rating.lower() in LEVELS:
            proof = Proof("advisory", osv.page_of(record.id), f'"severity": "{record.rating}"')
            yield _Rating(LEVELS[record.rating.lower()], None, record.rating.lower(), proof)
    for record in records:
        for vector in record.vectors:
            if (score := _score(vector)) is not None:
                words = f"{score} ({('low', 'medium', 'high', 'critical')[_level_of(score)]})"
                yield _Rating(
                    _level_of(score), score, words, Proof("advisory", osv.page_of(record.id), f'"score": "{vector}"')
                )


def _score(vector: str) -> float | None:
    import cvss

    kind = {"CVSS:4": cvss.CVSS4, "CVSS:3": cvss.CVSS3}.get(vector[:6], cvss.CVSS2)
    try:
        return float(kind(vector).base_score)
    except cvss.CVSSError:
        return None


def _level_of(score: float) -> int:
    return sum(score >= threshold for threshold in (4, 7, 9))
