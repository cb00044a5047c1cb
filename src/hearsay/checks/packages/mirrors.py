"""A mirror may lag, or hold only what somebody has asked it for. Its silence is then no evidence."""

from hearsay.model.ecosystems import Ecosystem
from hearsay.model.findings import Undecided
from hearsay.model.packages import Package
from hearsay.net.concurrency import attempt
from hearsay.sources.packages import depsdev
from hearsay.sources.packages.indexes import is_mirror
from hearsay.store.lookup import Lookup


async def doubt_of_absence(lookup: Lookup, ecosystem: Ecosystem, name: str, wanted: str | None) -> Undecided | None:
    what = f"{name} {wanted or ''}".strip()
    if ecosystem.name in lookup.settings.partial_mirrors:
        return Undecided("no_source", f"The mirror of {ecosystem.label} lacks {what}, but is declared partial.")
    if not is_mirror(lookup.settings, ecosystem.name):
        return None
    known = await attempt(depsdev.package(lookup, ecosystem.name, name))
    if isinstance(known, Package) and (not wanted or any(ecosystem.scheme.admitted(wanted, known.versions) or ())):
        return Undecided("disagreement", f"The mirror of {ecosystem.label} lacks {what}, but deps.dev knows it.")
    return None
