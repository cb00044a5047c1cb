"""A project's page in Python's Simple API, as JSON or HTML."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote, urldefrag, urljoin

import msgspec

from hearsay.model.patterns import pattern
from hearsay.model.versions import PEP440
from hearsay.net.request import Response, without_credentials
from hearsay.sources.packages.indexes import Index
from hearsay.store.lookup import Lookup

ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.5"
EXTENSION = pattern(r"\.(?:tar\.\w+|tgz|zip|whl|egg)$")


class File(NamedTuple):
    filename: str
    url: str
    sha256: str | None = None
    uploaded: str | None = None
    yanked: str | bool | None = None  # None where the index does not say
    has_metadata: bool = False


class Page(NamedTuple):
    url: str
    releases: dict[str, list[File]]
    status: str | None


def address(index: Index, name: str) -> str:
    return f"{index.url}{index.simple_path}/{quote(name)}/"


async def page(lookup: Lookup, index: Index, name: str) -> Page | None:
    def parse(response: Response) -> Page | None:
        if response.status == 404:
            return None
        return _from_json(response, name) if response.body.lstrip()[:1] == b"{" else _from_html(response, name)

    return await lookup.fetch(index.service, index.request(address(index, name), accept=ACCEPT), parse)


def _from_json(response: Response, name: str) -> Page:
    document = msgspec.json.decode(response.body)
    files = (
        File(
            f["filename"],
            urldefrag(without_credentials(urljoin(response.url, f["url"]))).url,
            f.get("hashes", {}).get("sha256"),
            f.get("upload-time"),
            f.get("yanked"),
            bool(f.get("core-metadata") or f.get("dist-info-metadata")),
        )
        for f in document["files"]
    )
    releases = _by_version(files, name, document.get("versions", []))
    return Page(response.url, releases, document.get("project-status", {}).get("status"))


def _from_html(response: Response, name: str) -> Page:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(response.body.decode(errors="replace"))
    files = []
    for link in tree.css("a[href]"):
        given = link.attributes
        url, fragment = urldefrag(without_credentials(urljoin(response.url, given["href"] or "")))
        files.append(
            File(
                unquote(url.rpartition("/")[2]),
                url,
                fragment.removeprefix("sha256=") if fragment.startswith("sha256=") else None,
                given.get("data-upload-time"),
                given["data-yanked"] or True if "data-yanked" in given else None,
                "data-core-metadata" in given,
            )
        )
    releases = _by_version(files, name, [])
    if not releases or not re.search(
        rb"(?i)(?:</(?:html|body|a)>|<br ?/?>)\s*(?:<!--[^>]*-->\s*)?$", response.body[-300:]
    ):
        raise ValueError("not a whole page of files")
    status = tree.css_first('meta[name="pypi:project-status"]')
    return Page(response.url, releases, status.attributes.get("content") if status else None)


def _by_version(files: Iterable[File], name: str, listed: list[str]) -> dict[str, list[File]]:
    releases: dict[str, list[File]] = {version: [] for version in listed}
    spelling = {PEP440.key(version): version for version in listed}
    prefix = re.compile("[-_.]+".join(map(re.escape, name.split("-"))) + r"-([^-]+)", re.IGNORECASE)
    for file in files:
        found = prefix.match(EXTENSION.sub("", file.filename))
        if found and (key := PEP440.key(found[1])) is not None:
            releases.setdefault(spelling.setdefault(key, found[1]), []).append(file)
    return releases
