"""What a site's pages hold for one claim. Only this, not the pages, goes into an evidence file."""

import hashlib

from msgspec import Struct

from hearsay.model.errors import SourceError
from hearsay.model.findings import Passage
from hearsay.net.concurrency import attempt, each_of
from hearsay.pages.document import Document
from hearsay.pages.entries import Stated
from hearsay.sources.docs.pages import DOCS, page
from hearsay.sources.docs.sites import Site
from hearsay.store.lookup import DAYS, Lookup


class Question(Struct, frozen=True):
    statement: str
    symbol: str | None
    parameter: str | None
    version: str | None


class Excerpts(Struct, frozen=True, omit_defaults=True):
    passages: tuple[Passage, ...] = ()
    stated: tuple[Stated, ...] = ()
    is_of_version: bool = False  # the pages are those of the version that was asked about
    notes: tuple[str, ...] = ()


class _PartlyReadError(SourceError):
    """Carries what could be read, so that it is shown but never stored."""

    def __init__(self, failure: SourceError, excerpts: Excerpts) -> None:
        super().__init__(str(failure), failure.cause)
        self.excerpts = excerpts


async def excerpts_for(
    lookup: Lookup, site: Site, question: Question, *, with_guides: bool = False
) -> tuple[Excerpts, SourceError | None]:
    """With the failure, if some of the pages could not be had."""
    has_key = bool(lookup.settings.tavily_api_key) and not site.is_readme
    digest = hashlib.sha256(repr(question).encode()).hexdigest()[:24]
    # Tavily finds other pages, so its answers are kept apart; a replay has one answer either way.
    service = DOCS._replace(url="tavily") if has_key else DOCS
    try:
        return await lookup.fact(
            service,
            f"excerpts {site.url} {digest}",
            Excerpts,
            lambda: _read(lookup, site, question, has_key=has_key, with_guides=with_guides),
            lasts=DAYS,
        ), None
    except _PartlyReadError as error:
        return error.excerpts, error


async def _read(lookup: Lookup, current: Site, question: Question, *, has_key: bool, with_guides: bool) -> Excerpts:
    from hearsay.pages.entries import stated_of
    from hearsay.pages.passages import best_passages
    from hearsay.sources.docs import search, tavily

    points: dict[str, float] = {}

    async def by_indexes() -> tuple[Site, bool, list[Document | SourceError | None]]:
        versioned = current.for_version(question.version)
        own = versioned and await search.started(lookup, versioned)
        site = own or (await search.started(lookup, current) if current.is_package else current)
        symbol, statement = question.symbol, question.statement
        chosen = await search.pages_for(lookup, site, symbol, statement, with_guides=with_guides) if site else {}
        pages = await each_of(page(lookup, url) for url in chosen)
        # A page may have moved, so its points go by where it was found.
        points.update(
            (read.url, chosen[url]) for url, read in zip(chosen, pages, strict=True) if isinstance(read, Document)
        )
        return site or current, bool(own), pages

    found = await attempt(by_indexes())
    site, is_of_version, answers = (current, False, [found]) if isinstance(found, SourceError) else found
    documents = [each for each in answers if isinstance(each, Document)]
    stated = stated_of(documents, question.symbol, question.parameter) if question.symbol else []
    notes = []
    if has_key and getattr(found, "cause", None) != "private":
        more = await attempt(tavily.documents_for(lookup, site, question.statement))
        answers += [more] if isinstance(more, SourceError) else []
        known = {document.url.rstrip("/") for document in documents}
        documents += (
            [] if isinstance(more, SourceError) else [each for each in more if each.url.rstrip("/") not in known]
        )
    if documents and all(not d.url.startswith(site.url) and tavily.VERSION_IN_PATH.search(d.url) for d in documents):
        notes.append("Only pages of other versions were found.")
    elif question.version and not is_of_version:
        notes.append(f"These are the current pages, not those of {question.version}.")
    passages = best_passages(documents, question.statement, question.symbol, site.name, points)
    excerpts = Excerpts(tuple(passages), tuple(stated[:12]), is_of_version, tuple(notes))
    if failure := next((each for each in answers if isinstance(each, SourceError)), None):
        raise _PartlyReadError(failure, excerpts) if passages else failure
    return excerpts
