"""For the ecosystems that deps.dev describes: its dates and names, completed by the registry's own list."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SourceError
from hearsay.model.packages import Package, Release
from hearsay.net.concurrency import each_of
from hearsay.net.request import Request, Response, Service, without_credentials
from hearsay.sources.packages import depsdev
from hearsay.sources.packages.indexes import login_for
from hearsay.store.lookup import HOURS, Lookup

RATES = {"rubygems": 8}  # requests a second; it allows about ten


def service(lookup: Lookup, ecosystem: str) -> Service:
    return Service(
        ecosystem, without_credentials(lookup.settings.registry_urls.get(ecosystem, ECOSYSTEMS[ecosystem].registry))
    )


def request(lookup: Lookup, ecosystem: str, url: str) -> Request:
    credentials = login_for(lookup.settings.registry_urls.get(ecosystem, ""))
    return Request(url, accept=(200, 404, 410, 451), credentials=credentials, per_second=RATES.get(ecosystem))


async def package(
    lookup: Lookup,
    ecosystem: str,
    name: str,
    url: str,
    read: Callable[[bytes], Iterable[Release]],
    *,
    tells_yanks: bool = False,
    has_unlisted: bool = False,
    name_in: Callable[[bytes], str] | None = None,
) -> Package | None:
    """`url` is the registry's list of versions, and `read` reads it. With `has_unlisted`, it has hidden ones too."""
    scheme = ECOSYSTEMS[ecosystem].scheme

    def parse(response: Response) -> Package | None:
        return (
            Package(
                name=name_in(response.body) if name_in else name, url=response.url, releases=tuple(read(response.body))
            )
            if response.status == 200
            else None
        )

    listed = lookup.answer(
        service(lookup, ecosystem), f"package {name}", Package | None, request(lookup, ecosystem, url), parse, HOURS
    )
    described, own = await each_of([depsdev.package(lookup, ecosystem, name), listed])
    if not isinstance(own, Package):
        if isinstance(own, SourceError) and not isinstance(described, Package):
            raise own
        return described if isinstance(described, Package) else None
    # Maven builds also come from other repositories, which deps.dev gathers.
    is_complete = ecosystem != "maven" or not isinstance(described, SourceError)
    described = described if isinstance(described, Package) else own
    known = {scheme.key(r.version) or r.version: r for r in described.releases}
    for release in own.releases:
        twin = known.get(scheme.key(release.version) or release.version, release)
        known[scheme.key(release.version) or release.version] = replace(
            twin, yanked=release.yanked, date=twin.date or release.date
        )
    releases = {release.version: release for release in known.values()}
    offered = scheme.finals(scheme.sorted(r.version for r in own.releases if r.yanked is None))
    latest = scheme.find(offered[-1], list(releases)) if offered else described.latest
    # deps.dev may not have seen the newest release yet, but it knows better which of the others is the default.
    is_seen = latest in described.versions and described.latest
    dates = [release.date or "" for release in releases.values()]
    return Package(
        name=own.name if name_in else described.name,
        url=own.url,
        releases=tuple(releases[version] for version in scheme.sorted(releases)),
        latest=described.latest if is_seen else None if has_unlisted else latest,
        complete=is_complete,
        created=min(dates, default="") or None,
        tells_yanks=tells_yanks,
    )
