"""Claims that only the official documentation can settle."""

from msgspec.structs import replace

from hearsay.checks.packages.locate import ESTABLISHED, locate
from hearsay.checks.symbols.descriptions import described
from hearsay.checks.symbols.libraries import packages_for, runtimes_for
from hearsay.judges.restating import by_restating
from hearsay.judges.structure import by_structure
from hearsay.model.claims import Claim, Naming
from hearsay.model.errors import SourceError
from hearsay.model.findings import Finding, Passage, Undecided
from hearsay.model.symbols import unabbreviated
from hearsay.net.concurrency import attempt
from hearsay.pages.document import Document, Section
from hearsay.pages.passages import MAX_PASSAGES, best_passages
from hearsay.sources.docs.excerpts import Excerpts, Question, excerpts_for
from hearsay.sources.docs.sites import Site, site_of, vendors
from hearsay.store.lookup import Lookup

NEEDS_JUDGE = "Reading the passages takes a judge; `--judge claude` or HEARSAY_JUDGE_MODELS sets one."


async def check(claim: Claim, lookup: Lookup) -> Finding:
    fields = claim.fields
    site, (docstring, missing) = await _site(claim, lookup), await _docstring(claim, lookup)
    if site is None and not docstring:
        raise missing or SourceError(
            f"No official documentation is known for {fields.package or fields.subject or fields.symbol}.", "no_source"
        )
    symbol = fields.symbol and unabbreviated(fields.symbol)
    # A history is told best by the newest pages.
    version = fields.version or claim.reading.locked_version if claim.type not in ("added_in", "removed_in") else None
    question = Question(claim.statement, symbol, fields.parameter, version)
    read = await attempt(excerpts_for(lookup, site, question)) if site else (Excerpts(), None)
    if isinstance(read, SourceError) and not docstring:
        raise read
    excerpts, failure = (Excerpts(notes=(str(read),)), None) if isinstance(read, SourceError) else read
    passages = (*docstring, *excerpts.passages)[: MAX_PASSAGES + 1]
    finding: Finding | None = by_structure(claim, excerpts.stated, is_of_version=excerpts.is_of_version)
    if not finding and claim.type in ("api_behavior", "other_external") and not fields.negated:
        is_current = not version or excerpts.is_of_version
        subject = f"{site.name if site else ''} {fields.subject or fields.package or ''}"
        finding = by_restating(claim.statement, subject, symbol, passages if is_current else docstring)
    if finding:
        return replace(finding, evidence=passages)
    if not passages:
        return Undecided("no_source", f"No page of the documentation of {site and site.name} bears on this.")
    if failure and (failure.cause == "budget" or lookup.settings.judge_models):
        finding = Undecided(failure.cause, f"Not all of the pages could be read. {failure}")
    elif lookup.settings.judge_models:
        from hearsay.judges.jury import by_jury

        finding = await by_jury(lookup, claim, symbol, passages)
    else:
        finding = Undecided("not_configured", NEEDS_JUDGE, notes=(str(failure),) * bool(failure))
    return replace(finding, evidence=passages, notes=finding.notes + excerpts.notes)


async def _docstring(claim: Claim, lookup: Lookup) -> tuple[list[Passage], SourceError | None]:
    """That of the release which is named, else locked, else the latest, with the failure if it could not be had."""
    fields = claim.fields
    if not fields.symbol or runtimes_for(claim):
        return [], None
    if claim.type in ("added_in", "removed_in"):
        return [], None
    found = await attempt(described(claim, lookup))
    if isinstance(found, SourceError):
        is_needed = fields.version or claim.reading.locked_version
        return [], found if found.cause == "lookup_failed" and is_needed else None
    name, version, seen = found
    if not seen.documentation or not seen.proof:
        return [], None
    symbol = unabbreviated(fields.symbol)
    section = Section(
        heading_path=(f"{name} {version}", f"{symbol} ({seen.proof.location})"),
        api_heading=symbol,
        names=(symbol,),
        blocks=[" ".join(each.split()) for each in seen.documentation.split("\n\n") if each.strip()],
    )
    return best_passages([Document(url=seen.proof.url, sections=[section])], claim.statement, symbol, name)[:2], None


async def _site(claim: Claim, lookup: Lookup) -> Site | None:
    fields, known = claim.fields, lookup.shared.once(vendors)
    if fields.symbol and (runtimes := runtimes_for(claim)):
        return known.get(runtimes[0].lower())
    root = (fields.symbol or "").partition(".")[0]
    name = fields.package or (root if "." in (fields.symbol or "") else fields.subject) or ""
    name = fields.subject if fields.subject and not fields.package and fields.subject.lower() in known else name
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
