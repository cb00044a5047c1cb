"""The OSV API."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearsay.model.advisories import Advisory, beyond_ranges, standing
from hearsay.model.ecosystems import ECOSYSTEMS, Ecosystem
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import together
from hearsay.net.request import Request, Response, Service
from hearsay.sources.vulnerabilities.osv_records import advisory_from
from hearsay.store.lookup import HOURS, Lookup

if TYPE_CHECKING:
    from hearsay.sources.vulnerabilities.osv_copy import Copy

MAX_PAGES = 100
PATIENCE = 35  # OSV itself searches for 20 seconds before it sends part of a list
# Distributions repeat a CVE for their own builds, in dozens of records.
LANGUAGE_DATABASES = ("GHSA-", "PYSEC-", "RUSTSEC-", "GO-", "MAL-")


class _Answer(Struct, frozen=True, omit_defaults=True):
    record: Advisory | None = None
    aliases: tuple[str, ...] = ()


def page_of(identifier: str) -> str:
    return f"https://osv.dev/vulnerability/{identifier}"


def spelled(identifier: str) -> str:
    """As OSV spells it; its ids are case-sensitive."""
    prefix, _, tail = identifier.partition("-")
    return f"GHSA-{tail.lower()}" if prefix.upper() == "GHSA" else identifier.upper()


async def records_naming(lookup: Lookup, identifier: str) -> list[Advisory]:
    """The record with this id and, for a CVE, those that list it."""
    try:
        return await _records_naming(lookup, identifier)
    except SourceError as error:
        found = _copy(lookup, error).naming(identifier)
        own = [record for record in found if record.id == identifier and not identifier.startswith("CVE-")]
        if not found:
            raise SourceError(f"{error} The offline copy does not hold {identifier}.") from None
        return own or found


async def _records_naming(lookup: Lookup, identifier: str) -> list[Advisory]:
    own = await _record(lookup, identifier)
    if own.record and not identifier.startswith("CVE-"):
        return [own.record]
    others = await together(_record(lookup, alias) for alias in own.aliases if alias.startswith(LANGUAGE_DATABASES))
    return [answer.record for answer in (own, *others) if answer.record]


async def records_of(lookup: Lookup, ecosystem: Ecosystem, name: str) -> tuple[Sequence[Advisory], bool]:
    """Every record about a package, whatever the version, and whether these are all that OSV has."""

    def parse(response: Response) -> tuple[list[Advisory], str | None]:
        page = msgspec.json.decode(response.body)
        if page.keys() and not page.keys() & {"vulns", "next_page_token"}:
            raise ValueError("not a list of records")
        return list(map(advisory_from, page.get("vulns", []))), page.get("next_page_token")

    async def ask() -> tuple[Advisory, ...]:
        lists = await together(map(under, await _spellings(lookup, ecosystem, name)))
        return tuple({record.id: record for each in lists for record in each}.values())

    async def under(spelling: str) -> list[Advisory]:
        query = {"package": {"name": spelling, "ecosystem": ecosystem.osv}}
        found: list[Advisory] = []
        token = None
        for _ in range(MAX_PAGES):
            request = _post(lookup, "query", query | ({"page_token": token} if token else {}))
            records, token = await lookup.fetch(_service(lookup), request, parse)
            found += records
            if not token:
                return list(map(_without_lists, found))
        raise SourceError("OSV's list of records does not end.")

    question = f"package {ecosystem.name} {ecosystem.canonical(name)}"
    try:
        return await lookup.fact(_service(lookup), question, tuple[Advisory, ...], ask, lasts=HOURS), True
    except SourceError as error:
        copy = _copy(lookup, error)
        return copy.about(ecosystem.name, name), copy.is_current(ecosystem.name)


async def malware_records(lookup: Lookup, ecosystem: Ecosystem, name: str, version: str) -> tuple[str, ...]:
    def parse(response: Response) -> list[tuple[list[str], str | None]]:
        pages = msgspec.json.decode(response.body)["results"]
        return [([entry["id"] for entry in page.get("vulns", [])], page.get("next_page_token")) for page in pages]

    async def ask() -> tuple[str, ...]:
        packages = ({"name": each, "ecosystem": ecosystem.osv} for each in await _spellings(lookup, ecosystem, name))
        queries, ids = [{"package": package, "version": version} for package in packages], list[str]()
        for _ in range(MAX_PAGES):
            request = replace(_post(lookup, "querybatch", {"queries": queries}), patience=4)
            pages = await lookup.fetch(_service(lookup), request, parse)
            ids += [identifier for listed, _ in pages for identifier in listed if identifier.startswith("MAL-")]
            queries = [
                query | {"page_token": token} for query, (_, token) in zip(queries, pages, strict=False) if token
            ]
            if not queries:
                return tuple(dict.fromkeys(ids))
        raise SourceError("OSV's list of records does not end.")

    question = f"malware {ecosystem.name} {ecosystem.canonical(name)} {version}"
    try:
        return await lookup.fact(_service(lookup), question, tuple[str, ...], ask, lasts=HOURS)
    except SourceError as error:
        records = [
            r for r in _copy(lookup, error).about(ecosystem.name, name) if r.id.startswith("MAL-") and not r.withdrawn
        ]
        return tuple(
            r.id
            for r in records
            if (at := standing(list(r.affected), version, ecosystem.scheme)) and at.status == "affected"
        )


def _copy(lookup: Lookup, failure: SourceError) -> "Copy":
    """The offline copy, to use in OSV's place. With none, the failure stands."""
    from hearsay.sources.vulnerabilities.osv_copy import Copy

    copy = None if lookup.shared.replay else lookup.shared.once(Copy.of)
    if not copy or not (description := copy.description()):
        raise failure
    lookup.note(f"OSV was not reached, so advisories come from the offline copy ({description}).")
    return copy


async def _record(lookup: Lookup, identifier: str) -> _Answer:
    def parse(response: Response) -> _Answer:
        document = msgspec.json.decode(response.body)
        if response.status == 200:
            record = advisory_from(document)
            return _Answer(record, record.aliases)
        return _Answer(aliases=tuple(re.findall(r"[A-Z]+-[\w-]+", document["message"].partition("aliases were")[2])))

    request = Request(f"{lookup.settings.osv_url}/v1/vulns/{quote(identifier, safe='')}")
    return await lookup.answer(_service(lookup), f"record {identifier}", _Answer, request, parse, HOURS)


def _without_lists(record: Advisory) -> Advisory:
    """Over a package's whole history the lists of versions run to megabytes, and mostly repeat the ranges."""
    entries = (
        replace(
            each,
            versions=beyond_ranges(each, ECOSYSTEMS[each.ecosystem].scheme) if each.ecosystem in ECOSYSTEMS else (),
        )
        for each in record.affected
    )
    return replace(record, affected=tuple(entries))


async def _spellings(lookup: Lookup, ecosystem: Ecosystem, name: str) -> list[str]:
    """OSV compares names exactly, though NuGet ignores their case."""
    if ecosystem.name != "nuget":
        return [ecosystem.canonical(name) if ecosystem.name == "pypi" else name]
    from hearsay.sources.packages.registries import nuget

    return list(dict.fromkeys([await nuget.published_id(lookup, name) or name, name, name.lower()]))


def _post(lookup: Lookup, route: str, body: object) -> Request:
    return Request(f"{lookup.settings.osv_url}/v1/{route}", method="POST", json=body, accept=(200,), patience=PATIENCE)


def _service(lookup: Lookup) -> Service:
    return Service("osv", lookup.settings.osv_url)
