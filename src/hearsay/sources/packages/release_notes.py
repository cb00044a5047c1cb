"""What a package's maintainers wrote of its releases, and its README."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from hearsay.model.answers import Quoted
from hearsay.model.errors import SourceError
from hearsay.model.packages import Archive, Package
from hearsay.model.versions import numbers
from hearsay.net.concurrency import attempt
from hearsay.net.request import Response
from hearsay.sources import github
from hearsay.sources.packages import simple_api
from hearsay.sources.packages.archives import Read, download
from hearsay.sources.packages.indexes import python_indexes
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import DAYS, FOREVER, Lookup

CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change(?:s|log)|history|news|release[-_]notes)(?:\.(?:md|rst|txt))?$")
README = re.compile(r"(?i)^[^/]+/readme(?:\.(?:md|rst|txt))?$")
HEADING = re.compile(
    r"(?mi)^(?:#{1,4} *(?:version |release )?\W{0,2}v?(\d+\.\d[\w.-]*).*|"
    r"(?:version |release )?\W?v?(\d+\.\d[\w.-]*).*\n[-=~^+*]{3,})$"
)
LONGEST = 2**20


class _File(msgspec.Struct):
    name: str = ""
    html_url: str | None = None
    content: str = ""  # in base64


class _Release(msgspec.Struct):
    tag_name: str
    html_url: str
    body: str | None = None


async def texts_of(lookup: Lookup, ecosystem: str, name: str, version: str) -> list[Quoted]:
    """The changelog and the README of a release's source archive, each under its path."""
    index = lookup.shared.once(python_indexes)[0] if ecosystem == "pypi" else npm.index_for(lookup, name)

    def unpack(url: str, read: Read) -> list[Quoted]:
        files = read(lambda path: path.count("/") < 4 and bool(CHANGELOG.search(path) or README.search(path)))
        return [Quoted(path, url, data[:LONGEST].decode(errors="replace").replace("\r", "")) for path, data in files]

    async def ask() -> list[Quoted]:
        if ecosystem == "npm":
            manifest = await npm.manifest(lookup, Package(name=name, url="", releases=()), version)
            archive = manifest.archive if manifest else None
        else:
            page = await simple_api.page(lookup, index, name)
            sources = [
                each for each in (page.releases.get(version, ()) if page else ()) if each.filename.endswith(".tar.gz")
            ]
            archive = next(
                (Archive(each.url, each.filename, each.sha256 and f"sha256:{each.sha256}") for each in sources), None
            )
        return await download(lookup, index, archive, partial(unpack, archive.url)) if archive else []

    return await lookup.fact(index.service, f"texts {name} {version}", list[Quoted], ask, lasts=FOREVER, exported=False)


async def notes_between(lookup: Lookup, ecosystem: str, package: Package, old: str, new: str) -> list[Quoted]:
    """Newest first: from the archive, else the repository's changelog, else its releases."""

    def in_the_span(notes: Iterator[Quoted]) -> list[Quoted]:
        own = {each.title: each for each in notes if numbers(old) < numbers(each.title) <= numbers(new)}
        return sorted(own.values(), key=lambda each: numbers(each.title), reverse=True)

    texts = await attempt(texts_of(lookup, ecosystem, package.name, new))
    logs = [] if isinstance(texts, SourceError) else [each for each in texts if CHANGELOG.search(each.title)]
    if found := in_the_span(note for each in logs for note in _sections(each)):
        return found
    links = (re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?(?:[/#]|$)", url) for url in package.links.values())
    if not (repository := next((each[1] for each in links if each and not each[1].startswith("sponsors/")), None)):
        return []
    listing = await _from_github(lookup, f"repos/{repository}/contents", list[_File]) or []
    for name in [each.name for each in listing if CHANGELOG.search(each.name)][:1]:
        file = await _from_github(lookup, f"repos/{repository}/contents/{name}", _File | list[_File])
        if isinstance(file, _File):  # a folder may have such a name too
            log = Quoted(name, file.html_url or "", base64.b64decode(file.content).decode(errors="replace"))
            if found := in_the_span(_sections(log)):
                return found
    releases = await _from_github(lookup, f"repos/{repository}/releases?per_page=100", list[_Release]) or []
    own_tag = re.compile(rf"(?:{re.escape(package.name)}\W+)?v?(\d[\w.-]*)")
    tagged = ((own_tag.fullmatch(each.tag_name), each) for each in releases)
    return in_the_span(Quoted(tag[1], each.html_url, each.body or "") for tag, each in tagged if tag)


def _sections(log: Quoted) -> Iterator[Quoted]:
    headings = list(HEADING.finditer(log.text))
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        yield Quoted(
            heading[1] or heading[2],
            log.url,
            log.text[heading.end() : following.start() if following else None].strip(),
        )


async def _from_github(lookup: Lookup, route: str, shape: Any) -> Any:
    def parse(response: Response) -> Any:
        return msgspec.json.decode(response.body, type=shape) if response.status == 200 else None

    service = github.service(lookup)
    ask = partial(lookup.fetch, service, github.request(lookup, route), parse)
    return await lookup.fact(service, f"route {route}", shape | None, ask, lasts=DAYS, exported=False)
