"""Maven Central."""

import re

from hearsay.model.packages import Package, Release
from hearsay.sources.packages import listings
from hearsay.store.lookup import Lookup


def address(lookup: Lookup, name: str) -> str:
    group, _, artifact = name.partition(":")
    return f"{listings.service(lookup, 'maven').url}/{group.replace('.', '/')}/{artifact}/maven-metadata.xml"


async def package(lookup: Lookup, name: str) -> Package | None:
    return await listings.package(lookup, "maven", name, address(lookup, name), _read)


def _read(body: bytes) -> list[Release]:
    if b"</metadata>" not in body:
        raise ValueError("not Maven's metadata")
    return [Release(version) for version in re.findall(r"<version>\s*([^<\s]+)", body.decode())]
