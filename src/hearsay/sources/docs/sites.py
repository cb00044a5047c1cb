"""Where the official documentation of a vendor or a package is."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct

from hearsay.config.data_files import load_table
from hearsay.model.packages import Package
from hearsay.model.settings import Settings
from hearsay.model.versions import dotted, numbers

CODE_HOSTS = {
    "github.com": "https://raw.githubusercontent.com/{}/HEAD/",
    "gitlab.com": "https://gitlab.com/{}/-/raw/HEAD/",
    "codeberg.org": "https://codeberg.org/{}/raw/",
    "bitbucket.org": "https://bitbucket.org/{}/raw/HEAD/",
}
# Sites that hold every package's documentation in their ecosystem.
HOSTED_DOCS = {
    "cargo": "https://docs.rs/{0}/latest/",
    "go": "https://pkg.go.dev/{0}",
    "rubygems": "https://www.rubydoc.info/gems/{0}/",
}


class Vendor(Struct, frozen=True, forbid_unknown_fields=True):
    docs: str
    versioned: str | None = None
    aliases: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()


class _Vendors(Struct, forbid_unknown_fields=True):
    vendors: dict[str, Vendor]


class Site(NamedTuple):
    name: str
    url: str
    versioned: str | None = None
    indexes: tuple[str, ...] = ()
    is_readme: bool = False
    is_package: bool = False  # its address is a registry's link, which may redirect to the real start

    def for_version(self, version: str | None) -> "Site | None":
        parts = numbers(version or "")
        if not self.versioned or not parts or (len(parts) < 2 and "{minor}" in self.versioned):
            return None
        url = self.versioned.replace("{major}", str(parts[0])).replace("{minor}", dotted(parts[:2]))
        return self._replace(url=url.replace("{version}", version or ""), is_package=False)


def vendors(settings: Settings) -> dict[str, Site]:
    """By each of their names, in lower case."""
    return _sites(settings.vendors_file) if settings.vendors_file else _shipped()


@cache
def _shipped() -> dict[str, Site]:
    return _sites(None)


def _sites(own_file: str | None) -> dict[str, Site]:
    table = load_table("vendors.toml", own_file, _Vendors).vendors
    sites = {name: Site(name, v.docs.rstrip("/") + "/", v.versioned, v.indexes) for name, v in table.items()}
    return {alias.lower(): sites[name] for name, vendor in table.items() for alias in (name, *vendor.aliases)}


def site_of(ecosystem: str, package: Package) -> Site | None:
    if ecosystem in HOSTED_DOCS:
        return Site(package.name, HOSTED_DOCS[ecosystem].format(package.name), indexes=("all.html",), is_package=True)

    def rank(label: str) -> int:
        is_docs = re.search(r"(?i)\bdoc", label) and not re.search(r"(?i)change|release", label)
        return (
            0
            if is_docs
            else 1
            if "home" in label.lower()
            else 2
            if re.search(r"(?i)source|repo|code|github$", label)
            else 3
        )

    links = [package.links[label] for label in sorted(package.links, key=rank) if rank(label) < 3]
    repositories = [
        found
        for url in links
        if (found := re.search(r"[/@](?:www\.)?([\w.]+)[/:]([\w.-]+/[\w.-]+?)(?:\.git)?(?:[/#?]|$)", url))
        and found[1] in CODE_HOSTS
    ]
    for url in links:
        if (
            re.match(r"https?://[\w.:-]+(?:/|$)", url)
            and (urlsplit(url).hostname or "").removeprefix("www.") not in CODE_HOSTS
        ):
            versioned = re.match(r"https://[\w-]+\.readthedocs\.io", url)
            return Site(
                package.name, url.partition("#")[0], versioned and versioned[0] + "/en/{version}/", is_package=True
            )
    return (
        Site(package.name, CODE_HOSTS[repositories[0][1]].format(repositories[0][2]), is_readme=True)
        if repositories
        else None
    )
