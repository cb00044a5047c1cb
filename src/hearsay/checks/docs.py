"""Claims that only the official documentation can settle."""

import asyncio
import contextlib
from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.checks.packages.locate import ESTABLISHED, Located, locate, releases_meant
from hearsay.checks.symbols.descriptions import described
from hearsay.checks.symbols.libraries import packages_for, runtimes_for
from hearsay.code.symbols import catalogue_of
from hearsay.judges.restating import by_restating
from hearsay.judges.structure import by_structure
from hearsay.model.claims import FREE_FORM, Claim, Naming
from hearsay.model.errors import SourceError
from hearsay.model.findings import Finding, Passage, Undecided
from hearsay.model.symbols import unabbreviated
from hearsay.net.concurrency import attempt
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.document import Document, Section
from hearsay.pages.passages import best_passages, distinct
from hearsay.sources.docs.excerpts import Excerpts, Question, excerpts_for
from hearsay.sources.docs.sites import Site, site_of, vendors
from hearsay.store.lookup import Lookup

NEEDS_JUDGE = "Reading the passages takes a judge; `--judge claude` or HEARSAY_JUDGE_MODELS sets one."
SECONDS_FOR_DOCSTRINGS = 10


async def check(claim: Claim, lookup: Lookup) -> Finding:
    fields = claim.fields
    symbol = fields.symbol and unabbreviated(fields.symbol)
    # A history is told best by the newest pages.
    version = None if claim.type in ("added_in", "removed_in") else fields.version or claim.reading.locked_version
    site, (docstrings, missing) = await _site(claim, lookup), await _docstring(claim, lookup)
    question = Question(claim.statement, symbol, fields.parameter, version)
    is_free_form = claim.type in FREE_FORM
    read = (
        await attempt(excerpts_for(lookup, site, question, with_guides=is_free_form))
        if site
        else missing or _no_site(claim)
    )
    if isinstance(read, SourceError):
        if not (docstrings := docstrings or await _among_all_docstrings(claim, lookup)):
            raise read
        read = Excerpts(notes=(str(read),) if site else ()), None
    excerpts, failure = read
    is_current = not version or excerpts.is_of_version
    passages = _in_order(excerpts.passages, docstrings, symbol if is_current else None)
    finding: Finding | None = by_structure(claim, excerpts.stated, is_of_version=excerpts.is_of_version)
    if not finding and is_free_form and not fields.negated:
        subject = f"{site.name if site else ''} {fields.subject or fields.package or ''}"
        finding = by_restating(claim.statement, subject, symbol, passages if is_current else docstrings)
    if finding:
        return replace(finding, evidence=passages)
    if not passages:
        return Undecided("no_source", f"No page of the documentation of {site and site.name} bears on this.")
    finding = await _by_judges(claim, symbol, passages, failure, lookup)
    return replace(finding, evidence=passages, notes=finding.notes + excerpts.notes)


def _in_order(of_pages: Sequence[Passage], docstrings: Sequence[Passage], symbol: str | None) -> tuple[Passage, ...]:
    """The release's docstring leads, unless the pages are of that release and tell of the symbol too."""
    best, others = of_pages[:3], of_pages[3:]
    leading = 0 if symbol and any(is_anchored(passage, symbol) for passage in best) else 1
    return tuple(distinct([*docstrings[:leading], *best, *docstrings[leading:], *others]))


def _no_site(claim: Claim) -> SourceError:
    subject = claim.fields.package or claim.fields.subject or claim.fields.symbol
    return SourceError(f"No official documentation is known for {subject}.", "no_source")


async def _by_judges(
    claim: Claim, symbol: str | None, passages: tuple[Passage, ...], failure: SourceError | None, lookup: Lookup
) -> Finding:
    if failure and (failure.cause == "budget" or lookup.settings.judge_models):
        return Undecided(failure.cause, f"Not all of the pages could be read. {failure}")
    if not lookup.settings.judge_models:
        return Undecided("not_configured", NEEDS_JUDGE, notes=(str(failure),) if failure else ())
    from hearsay.judges.jury import by_jury

    return await by_jury(lookup, claim, symbol, passages)


async def _among_all_docstrings(claim: Claim, lookup: Lookup) -> list[Passage]:
    """For a statement about a whole library whose site cannot be read. It is a second best, so it fails quietly."""
    if claim.fields.symbol or not claim.fields.package or lookup.settings.is_public:
        return []
    with contextlib.suppress(SourceError, TimeoutError):
        async with asyncio.timeout(SECONDS_FOR_DOCSTRINGS):
            found = _established(await locate(claim, lookup), claim)
            if found and found.ecosystem.name in ("pypi", "npm"):
                name, version = found.package.name, releases_meant(claim, found)[-1]
                entries = await catalogue_of(lookup, found.ecosystem.name, name, version)
                sections = [_section(found.title(version), e.name, e.location, e.documentation) for e in entries]
                return best_passages([Document(url=found.package.url, sections=sections)], claim.statement, None, name)
    return []


def _section(release: str, symbol: str, location: str | None, docstring: str) -> Section:
    return Section(
        heading_path=(release, f"{symbol} ({location})"),
        api_heading=symbol,
        names=(symbol,),
        blocks=[" ".join(paragraph.split()) for paragraph in docstring.split("\n\n") if paragraph.strip()],
    )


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
    section = _section(f"{name} {version}", symbol, seen.proof.location, seen.documentation)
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
    meant = _established(found, claim)
    return site_of(meant.ecosystem.name, meant.package) if meant else None


def _established(found: Sequence[Located], claim: Claim) -> Located | None:
    """The one package that is widely used, or has far more releases than any namesake."""
    found = [each for each in found if each.is_well_known] or found
    is_sure = (claim.reading.naming == Naming.SURE or claim.reading.locked_version) and len(found) == 1
    most = max((len(each.package.releases) for each in found), default=0)
    least = max(0 if is_sure else ESTABLISHED, most // 4 + 1)
    likely = [each for each in found if len(each.package.releases) >= least]
    return likely[0] if len(likely) == 1 else None
