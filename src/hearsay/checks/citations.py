"""Does a source say what is quoted from it? It counts when independent paths show the very words."""

import asyncio
import hashlib
import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from urllib.parse import unquote_plus, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.citations import Candidate, Citation, CitationFinding, Outcome, Rail, Stance
from hearsay.model.claims import Claim, Fields
from hearsay.model.errors import Cause, InputError, SourceError
from hearsay.model.findings import Decided, Finding, Passage, Proof, Undecided, Verdict
from hearsay.model.text import counted, listed
from hearsay.net.concurrency import attempt, parse_in_thread
from hearsay.net.request import Service
from hearsay.pages.context import cautions, sentence_around
from hearsay.pages.document import sentences_of
from hearsay.pages.likeness import figures_in, missing_numbers, nearest
from hearsay.pages.quotes import ELLIPSIS, Searchable, as_typed, fault_in, letters
from hearsay.sources.docs import copies
from hearsay.sources.docs.copies import Copy, Path
from hearsay.store.lookup import HOURS, Lookup

GRACE_SECONDS = 0.3  # for the other paths, once enough have the quote
EDITED = re.compile(rf"{ELLIPSIS.pattern}|\w*\[[^\]]{{1,40}}\]\w*")
REFERENCE_MARK = re.compile(r"\[[\w\s,;–-]{1,30}\]|\([^()]{0,80}\d{4}[a-z]?\)")


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one copy holds for one claim. Only this, not the copy, goes into an evidence file."""

    rail: Rail
    own_words: str | None = None
    before: str = ""  # the rest of their sentence
    after: str = ""
    is_whole: bool = False
    # The words are there, but not verbatim: with other punctuation, or with parts left out.
    is_near: bool = False
    candidates: tuple[Candidate, ...] = ()
    missing_numbers: tuple[str, ...] = ()


async def verify(
    lookup: Lookup, claim: str, source: str, quote: str | None, stance: Stance | None
) -> tuple[Citation, list[Reading]]:
    if quote and (fault := fault_in(quote)):
        raise InputError(f"the quote cannot be checked: {fault}")
    paths, notes = copies.paths_to(lookup, source)
    needed = lookup.settings.min_paths
    readings = await _read_all(lookup, paths, source, claim, quote)
    read = [each for each in readings if each.rail.outcome == "read"]
    having = [each for each in read if each.rail.found]
    finding: CitationFinding
    if not read:
        finding, reason = "source_unreadable", "The source could not be read on any path."
    elif not quote:
        finding, reason = "no_quote", "No quote was given. These are the source's nearest sentences."
    elif len(having) >= needed:
        finding, reason = "verified", f"The quote is in the source, by {listed([each.rail.path for each in having])}."
        notes += ["It was accepted on one path alone."] * (len(having) == 1)
    elif having:
        finding, reason = (
            "one_path_only",
            f"The quote was found on {counted(len(having), 'path')}, and {needed} are needed.",
        )
    else:
        finding, reason = (
            "quote_not_in_source",
            f"The quote is not in the source, as read by {listed([e.rail.path for e in read])}.",
        )
    verdict: Verdict = (
        "unverifiable" if finding != "verified" else "contradicted" if stance == "contradicts" else "supported"
    )
    found = having[0] if having else None
    best = max(read, key=lambda each: max((c.similarity for c in each.candidates), default=0), default=None)
    lacking = [
        number
        for number in (read[0].missing_numbers if read else ())
        if all(number in each.missing_numbers for each in read)
    ]
    return Citation(
        claim=claim,
        source=copies.shown(source),
        verdict=verdict,
        finding=finding,
        reason=reason,
        stance=stance,
        quote=having[0].own_words if having else None,
        source_url=having[0].rail.url if having else None,
        candidates=best.candidates if best and finding != "verified" else (),
        missing_numbers=tuple(lacking),
        rails=tuple(each.rail for each in readings),
        notes=tuple(notes),
        proved=f"The quote was found. That it {stance} the claim is the caller's word."
        if finding == "verified" and stance
        else "",
        quoted=quote,
        sentence=f"{found.before}{found.own_words}{found.after}" if found else None,
        warnings=tuple(
            cautions(claim, found.before, found.own_words or "", found.after, is_backing=stance == "supports")
        )
        if found
        else (),
    ), readings


async def with_stance_judged(result: Citation, lookup: Lookup) -> Citation:
    """A stance that the judges do not share leaves the claim unverifiable."""
    from hearsay.judges.jury import by_jury

    claim = Claim(type="other_external", fields=Fields(), statement=result.claim)
    passage = Passage(result.source_url or "", (), result.sentence or "")
    finding = await attempt(by_jury(lookup, claim, None, [passage]))
    if isinstance(finding, SourceError) or (isinstance(finding, Undecided) and finding.cause == "lookup_failed"):
        why = finding if isinstance(finding, SourceError) else finding.reason
        return replace(result, warnings=(*result.warnings, f"The stance was not judged. {why}"))
    judged: Verdict = (
        "unverifiable" if isinstance(finding, Undecided) else "supported" if finding.holds else "contradicted"
    )
    view = {"supported": "supports", "contradicted": "contradicts", "unverifiable": "does not settle"}[judged]
    agrees, judges = judged == result.verdict, listed(list(lookup.settings.judge_models))
    return replace(
        result,
        verdict=result.verdict if agrees else "unverifiable",
        judged=judged,
        votes=finding.votes,
        proved=f"The quote was found{', and' if agrees else ', but'} by {judges} its sentence {view} the claim.",
    )


async def check(claim: Claim, lookup: Lookup) -> Finding:
    try:
        result, readings = await verify(
            lookup, claim.fields.value or "", claim.fields.source or "", claim.fields.value, None
        )
    except InputError as error:
        return Undecided("no_source", f"{str(error).capitalize()}.")
    if result.finding == "verified" and result.source_url and result.quote:
        page = next((rail.page for rail in result.rails if rail.found and rail.url == result.source_url), None)
        return Decided(
            True,
            Proof("citation", result.source_url, result.quote, (page and f"page {page}") or None),
            result.reason,
            warnings=result.warnings,
            notes=("The whole sentence: {}«{}»{}".format(*result.around),) if result.sentence != result.quote else (),
        )
    # A path that failed may hold the quote, as an archived copy does after a page is edited. The reader has no past.
    failed = [
        rail
        for rail in result.rails
        if rail.outcome in ("failed", "rate_limited", "skipped") and rail.path not in ("reader", "metadata")
    ]
    whole = [each for each in readings if each.is_whole and each.rail.outcome == "read"]
    if any(each.is_near for each in readings) and result.finding == "quote_not_in_source":
        return Undecided(
            "inconclusive",
            "The source has these words, but not exactly as quoted.",
            notes=tuple(c.text for c in result.candidates[:1]),
        )
    if result.finding == "quote_not_in_source" and len(whole) >= 2 and not failed and result.candidates:
        real = result.candidates[0]
        proof = Proof("citation", real.url, real.text, (real.page and f"page {real.page}") or None)
        return Decided(
            False,
            proof,
            result.reason,
            f"The nearest sentence is: {real.text} {real.in_words}".strip(),
            by_absence=True,
        )
    cause: Cause = "lookup_failed" if failed else "private" if result.rails[0].outcome == "refused" else "inconclusive"
    reason = (
        result.reason
        if result.finding != "quote_not_in_source"
        else "The quote was not found, but the whole source could not be read on every path that matters."
    )
    return Undecided(cause, reason, notes=tuple(f"{rail.path}: {rail.detail}" for rail in result.rails if rail.detail))


async def _read_all(lookup: Lookup, paths: list[Path], source: str, claim: str, quote: str | None) -> list[Reading]:
    tasks = [asyncio.create_task(_read(lookup, path, source, claim, quote)) for path in paths]
    waiting, deadline = set(tasks), asyncio.get_running_loop().time() + lookup.settings.timeout
    try:
        while waiting:
            done = [task.result() for task in tasks if task.done()]
            enough = sum(each.rail.found if quote else each.is_whole for each in done) >= (
                lookup.settings.min_paths if quote else 1
            )
            seconds = GRACE_SECONDS if enough else deadline - asyncio.get_running_loop().time()
            finished, waiting = await asyncio.wait(waiting, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not finished:
                break
    finally:
        for task in waiting:
            task.cancel()
    late = [
        Reading(rail=Rail(path=path.kind, url=path.url, outcome="skipped", detail="not waited for")) for path in paths
    ]
    return [instead if task in waiting else task.result() for task, instead in zip(tasks, late, strict=True)]


async def _read(lookup: Lookup, path: Path, source: str, claim: str, quote: str | None) -> Reading:
    async def ask() -> Reading:
        copy = await path.get()
        return await parse_in_thread(lambda: _reading(path, copy, source, claim, quote))

    digest = hashlib.sha256(repr((claim, quote)).encode()).hexdigest()[:24]
    service, asked = Service(path.kind), f"{path.url} {digest}"
    try:
        if copies.has_secret(source):
            return await ask()
        return await lookup.fact(
            service, f"reading2 {asked}", Reading, ask, lasts=HOURS, formerly=[(service, f"reading {asked}")]
        )
    except SourceError as error:
        by_cause: dict[Cause, Outcome] = {"private": "refused", "lookup_failed": "failed"}
        outcome = "rate_limited" if error.status == 429 else by_cause.get(error.cause, "unreadable")
        return Reading(rail=Rail(path=path.kind, url=path.url, outcome=outcome, detail=str(error)))


def _reading(path: Path, copy: Copy, source: str, claim: str, quote: str | None) -> Reading:
    text = Searchable(" ".join(copy.pages))
    span = text.find(quote) if quote else None
    unreadable = copy.unreadable if not span else None
    if quote and span and letters(quote) in letters(unquote_plus(urlsplit(source).query)):
        unreadable = "the page only echoes its own URL's query"
    if unreadable:
        return Reading(rail=Rail(path=path.kind, url=copy.url, outcome="unreadable", date=copy.date, detail=unreadable))
    page = (
        bisect_right(list(accumulate(len(each) + 1 for each in copy.pages)), span[0]) + 1
        if span and (copy.pages[1:] or path.kind == "pdf")
        else None
    )
    before, after = sentence_around(text.text, *span) if span else ("", "")
    candidates = () if span else tuple(nearest(copy.pages, copy.url, claim, quote))
    # A changed number is no matter of punctuation.
    keeps_numbers = set(figures_in(EDITED.sub(" ", quote or ""))) <= {
        n for each in candidates for n in figures_in(each.text)
    }
    return Reading(
        before=before.replace("\u00ad", ""),
        after=after.replace("\u00ad", ""),
        rail=Rail(path=path.kind, url=copy.url, outcome="read", found=bool(span), date=copy.date, page=page),
        own_words=" ".join(text.text[span[0] : span[1]].replace("\u00ad", "").split()) if span else None,
        is_whole=copy.is_whole,
        is_near=bool(
            quote and not span and (keeps_numbers or _has_verbatim_numbers(quote, text)) and _is_near(quote, text, copy)
        ),
        candidates=candidates,
        missing_numbers=tuple(missing_numbers(claim, text.text)),
    )


def _has_verbatim_numbers(quote: str, text: Searchable) -> bool:
    """For a long quote, whose sentences the nearest three may not cover."""
    return len(list(sentences_of(quote))) > 2 and set(figures_in(quote)) <= set(figures_in(text.text))


def _is_near(quote: str, text: Searchable, copy: Copy) -> bool:
    parts = [part for part in map(letters, EDITED.split(as_typed(quote))) if part]
    without_marks = letters(REFERENCE_MARK.sub("", text.text))
    if all(part in text.letters or part in without_marks for part in parts):
        return True
    # A page's footer and the next one's header may stand in the middle of a sentence.
    whole = "".join(parts)
    pages = list(map(letters, copy.pages)) if copy.pages[1:] else []
    halves = [(whole[:cut], whole[cut:]) for cut in range(1, len(whole))]
    return any(head in one[-600:] and tail in other[:600] for one, other in pairwise(pages) for head, tail in halves)
