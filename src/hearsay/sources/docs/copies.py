"""The independent paths to a cited source: its origin and those who keep copies, or arXiv's three forms."""

import re
from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime
from functools import partial
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urldefrag, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.citations import PathKind
from hearsay.model.errors import InputError, SourceError
from hearsay.model.patterns import pattern
from hearsay.model.settings import Settings
from hearsay.net import guard
from hearsay.net.concurrency import parse_in_thread
from hearsay.net.request import MB, Request, Response, Service, without_credentials
from hearsay.pages import pdf
from hearsay.pages.html import decoded, from_html, from_markdown
from hearsay.store.lookup import HOURS, Lookup

ARXIV = re.compile(
    r"(?i)(?:arxiv[:\s]\s*|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|(?:https?://doi\.org/|"
    r"doi:)?10\.48550/arxiv\.)?"
    r"(\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[a-z]{2})?/\d{7}(?:v\d+)?)(?:\.pdf)?/?(?:[?#].*)?"
)
DOI = re.compile(r"(?i)(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)")
WITHOUT_SCHEME = pattern(r"(?i)www\.[a-z0-9.-]+|(?:[a-z0-9-]+\.)+[a-z]{2,}/\S*")
SECRET_PARAMETER = re.compile(r"(?i)sig|token|key|secret|auth|passw|credential|session|expires|^code$|jwt|hmac")
WALL = re.compile(
    r"(?i)(?:enable|requires?|turn on) javascript|just a moment|(?:verify|confirm) (?:that )?you(?: are|'re) "
    r"(?:a )?human|are you a robot|"
    r"captcha|access denied|attention required|unusual traffic|(?:accept|reject) all(?: cookies)?\b|"
    r"before you continue|"
    r"(?:page|article|content) (?:was |is |could )?not (?:be )?found|no longer available|\b404\b|doesn.t exist|"
    r"loading(?:\.\.\.|…)|\b(?:sign|log) ?in\b"
)
PAYWALL = re.compile(
    r"(?i)(?:subscribe|sign (?:in|up)|log ?in|register|account) to (?:continue|keep|read|unlock|view)|"
    r"already a subscriber|(?:subscribers|members)[- ]only|(?:buy|purchase) (?:this )?(?:article|pdf)|"
    r"(?:load|show) more (?:comments|replies)|hidden items"
)
SHORT_PAGE = 1200
EMPTY_PAGE = 80
ABSENT = (400, 401, 402, 403, 404, 405, 406, 410, 451)


class Copy(Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str
    pages: tuple[str, ...] = ()
    date: str | None = None
    is_whole: bool = True  # not an abstract, a teaser or a part
    unreadable: str | None = None


class Path(NamedTuple):
    kind: PathKind
    url: str
    get: Callable[[], Awaitable[Copy]]


def paths_to(lookup: Lookup, source: str) -> tuple[list[Path], list[str]]:
    """The paths, and notes on those that are not taken."""
    source, settings = source.strip(), lookup.settings
    if paper := ARXIV.fullmatch(source):
        return _arxiv(lookup, paper[1]), []
    doi = DOI.fullmatch(source)
    if not doi and WITHOUT_SCHEME.fullmatch(source):
        source = f"https://{source}"
    if not doi and not re.match(r"(?i)https?://[^\s/]\S*$", source):
        raise InputError("the source must be an http or https URL, an arXiv id or a DOI")
    try:
        url = f"https://doi.org/{quote(doi[1])}" if doi else without_credentials(urldefrag(source).url)
    except ValueError:
        raise InputError("the source is not a valid URL") from None
    read = partial(_page, is_whole=not doi)  # a DOI mostly leads to an abstract
    origin = (
        Request(f"{settings.doi_url}/{quote(doi[1])}", untrusted_redirects=True)
        if doi
        else Request(url, untrusted=True)
    )
    paths = [_path(lookup, "origin", origin, read)]
    if why := _kept_private(source, url, settings):
        return paths, [why]
    reader = Request(f"{settings.reader_url}/{url}", untrusted_redirects=True, attempts=1)
    archived = Request(f"{settings.wayback_url}/web/99991231id_/{url}", untrusted_redirects=True)
    return [
        *paths,
        _path(lookup, "reader", reader, partial(_reader, is_whole=not doi)),
        _path(lookup, "wayback", archived, read),
    ], []


def _kept_private(source: str, url: str, settings: Settings) -> str | None:
    if not settings.third_parties:
        return "Only the origin was asked."
    if has_secret(source):
        return "The URL holds credentials or a signature, so it was not sent to third parties."
    try:
        is_public = guard.host_to_watch(url, settings.allow_hosts) is not None
    except SourceError:
        is_public = False
    return None if is_public else "The host is not a public one, so the URL was not sent to third parties."


def has_secret(source: str) -> bool:
    parts = urlsplit(source)
    return "@" in parts.netloc or any(SECRET_PARAMETER.search(name) for name, _ in parse_qsl(parts.query))


def shown(url: str) -> str:
    """Fit for a report."""
    return without_credentials(url).partition("?")[0] if has_secret(url) else url


def _path(lookup: Lookup, kind: PathKind, request: Request, read: Callable[[Response], Copy]) -> Path:
    return Path(kind, shown(request.url), partial(_copy, lookup, kind, request, read))


async def _copy(lookup: Lookup, kind: PathKind, request: Request, read: Callable[[Response], Copy]) -> Copy:
    request = replace(request, accept=(200, *ABSENT), max_bytes=25 * MB, patience=15, attempts=min(2, request.attempts))

    async def ask() -> Copy:
        response = await lookup.fetch(Service(kind), request, _not_a_gateway)
        response = replace(response, url=shown(response.url))
        if response.status != 200:
            return Copy(url=response.url, unreadable=f"status {response.status}")
        try:
            return await parse_in_thread(lambda: read(response))
        except ValueError as error:
            return Copy(url=response.url, unreadable=str(error))

    if has_secret(request.url):
        return await ask()
    return await lookup.fact(Service(kind), f"copy {request.url}", Copy, ask, lasts=HOURS, exported=False)


def _not_a_gateway(response: Response) -> Response:
    """A bare sign-in page is more often a proxy's than the site's, and may be gone on the next try."""
    if response.status == 200 and len(response.body) < 300 and re.search(rb"(?i)(?:sign|log) ?in", response.body):
        raise ValueError("a gateway's page")
    return response


def _page(response: Response, *, is_whole: bool) -> Copy:
    kind, taken = response.headers.get("content-type", ""), response.headers.get("memento-datetime")
    date = parsedate_to_datetime(taken).date().isoformat() if taken else None
    if b"%PDF-" in response.body[:1024]:
        pages = pdf.pages_of(response.body)
        if sum(map(len, pages)) < EMPTY_PAGE:
            raise ValueError("the PDF has no text; it may be a scan")
        return Copy(
            url=response.url,
            pages=tuple(pages),
            date=date,
            is_whole=is_whole and sum(not page for page in pages) <= len(pages) / 10,
        )
    text = decoded(response.body, kind)
    if "\0" in text[:2000]:
        raise ValueError("it is not text")
    if "html" in kind or re.match(r"\s*<", text):
        document = from_html(text, response.url)
        # Where scripts far outweigh the text, they may well draw the rest of it.
        is_whole = (
            is_whole
            and len(document.text) > min(len(text) / 100, 5 * SHORT_PAGE)
            and not re.search(r'"isAccessibleForFree": ?"?[Ff]alse', text)
        )
        text = f"{document.title}\n{document.text}"
    return _judged(Copy(url=response.url, pages=(text,), date=date, is_whole=is_whole))


def _reader(response: Response, *, is_whole: bool) -> Copy:
    head, marker, content = response.body.decode(errors="replace").partition("Markdown Content:")
    warning = re.search(r"(?m)^Warning: (.*)", head)
    if not marker or (warning and re.search(r"(?i)error|captcha", warning[1])):
        raise ValueError("the reader could not get the page")
    title = re.search(r"(?m)^Title: (.*)", head)
    text = f"{title[1] if title else ''}\n{from_markdown(content, response.url).text}"
    return _judged(Copy(url=response.url, pages=(text,), is_whole=is_whole and not warning))


def _judged(copy: Copy) -> Copy:
    """A wall keeps its text: if the quote is in it, it was no wall."""
    text = copy.pages[0]
    if len(text.strip()) < EMPTY_PAGE:
        return replace(copy, unreadable="the page is empty, or drawn by JavaScript")
    if (len(text) < SHORT_PAGE and WALL.search(text)) or re.match(
        r"(?i)[^\n]*(?:not found|\b404\b|just a moment|access denied)", text
    ):
        return replace(copy, unreadable="a block page, a consent wall or a page that says it is not found")
    return replace(copy, is_whole=False) if PAYWALL.search(text) else copy


def _arxiv(lookup: Lookup, paper: str) -> list[Path]:
    site, whole = lookup.settings.arxiv_url, partial(_page, is_whole=True)

    def request(url: str) -> Request:
        return Request(url, untrusted_redirects=True)

    def entry(response: Response) -> Copy:
        from html import unescape

        fields = re.findall(
            r"(?s)<(title|summary)>(.*?)</\1>", response.body.decode(errors="replace").partition("<entry>")[2]
        )
        text = "\n".join(" ".join(unescape(value).split()) for _, value in fields)
        return _judged(Copy(url=response.url, pages=(text,), is_whole=False))

    def full_text(response: Response) -> Copy:
        if "/abs/" in response.url:
            raise ValueError("the paper has no HTML version")
        return whole(response)

    abstract = _path(lookup, "metadata", request(f"{site}/abs/{paper}"), partial(_page, is_whole=False))
    export = _path(lookup, "metadata", request(f"{lookup.settings.arxiv_api_url}/api/query?id_list={paper}"), entry)

    async def metadata() -> Copy:
        # The export API asks for three seconds between calls, so it is only the fallback.
        try:
            copy = await abstract.get()
        except SourceError:
            return await export.get()
        return await export.get() if copy.unreadable else copy

    html, paper_pdf = (request(f"{site}/{form}/{paper}") for form in ("html", "pdf"))
    return [
        abstract._replace(get=metadata),
        _path(lookup, "html", html, full_text),
        _path(lookup, "pdf", paper_pdf, whole),
    ]
