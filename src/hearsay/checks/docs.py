"""Claims that only the official documentation can settle."""

from msgspec.structs import replace

from hearsay.checks.packages.locate import ESTABLISHED, locate
from hearsay.checks.symbols.libraries import packages_for, runtimes_for
from hearsay.judges.structure import by_structure
from hearsay.model.claims import Claim, Naming
from hearsay.model.findings import Finding, Undecided
from hearsay.model.symbols import unabbreviated
from hearsay.sources.docs.excerpts import Question, excerpts_for
from hearsay.sources.docs.sites import Site, site_of, vendors
from hearsay.store.lookup import Lookup

NEEDS_JUDGE = "Reading the passages takes a judge; `--judge claude` or HEARSAY_JUDGE_MODELS sets one."


async def check(claim: Claim, lookup: Lookup) -> Finding:
    fields = claim.fields
    site = await _site(claim, lookup)
    if site is None:
        return Undecided(
            "no_source", f"No official documentation is known for {fields.package or fields.subject or fields.symbol}."
        )
    symbol = fields.symbol and unabbreviated(fields.symbol)
    # A history is told best by the newest pages.
    version = fields.version or claim.reading.locked_version if claim.type not in ("added_in", "removed_in") else None
    excerpts, failure = await excerpts_for(lookup, site, Question(claim.statement, symbol, fields.parameter, version))
    finding: Finding | None = by_structure(claim, excerpts.stated, is_of_version=excerpts.is_of_version)
    if finding:
        return replace(finding, evidence=excerpts.passages)
    if not excerpts.passages:
        return Undecided("no_source", f"No page of the documentation of {site.name} bears on this.")
    if failure and (failure.cause == "budget" or lookup.settings.judge_models):
        finding = Undecided(failure.cause, f"Not all of the pages could be read. {failure}")
    elif lookup.settings.judge_models:
        from hearsay.judges.jury import by_jury

        finding = await by_jury(lookup, claim, symbol, excerpts.passages)
    else:
        finding = Undecided("not_configured", NEEDS_JUDGE, notes=(str(failure),) * bool(failure))
    return replace(finding, evidence=excerpts.passages, notes=finding.notes + excerpts.notes)


async def _site(claim: Claim, lookup: Lookup) -> Site | None:
    fields, known = claim.fields, lookup.shared.once(vendors)
    if fields.symbol and (runtimes := runtimes_for(claim)):
        return known.get(runtimes[0].lower())
    root = (fields.symbol or "").partition(".")[0]
    name = fields.package or (root if "." in (fields.symbol or "") else fields.subject) or ""
    # A vendor's client library has documentation of its own.
    if (site := known.get(name.lower()) or known.get(name.lower().partition(" ")[0])) and (
        not fields.ecosystem or site.versioned
    ):
        return site
    if fields.package:
        found = await locate(claim, lookup)
    elif fields.symbol:
        found = (await packages_for(claim, lookup))[1]
    else:
        return None
    is_sure = claim.reading.naming == Naming.SURE and len(found) == 1
    most = max((len(each.package.releases) for each in found), default=0)
    found = [
        each
        for each in found
        if (is_sure or len(each.package.releases) >= ESTABLISHED) and len(each.package.releases) * 4 > most
    ]
    return site_of(found[0].ecosystem.name, found[0].package) if len(found) == 1 else None
