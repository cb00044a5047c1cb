"""The versions of Python and Node whose own libraries can be read."""

from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.model.symbols import PYTHON
from hearsay.model.versions import SEMVER, dotted, numbers
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import Lookup

OLDEST_NODE = 10


async def versions_of_runtime(runtime: str, lookup: Lookup) -> list[str]:
    """Oldest first: those that the stubs or the typings describe."""
    if runtime == PYTHON:
        from hearsay.code.python.surface import typeshed

        return list(map(dotted, typeshed.covered()))
    package, latest = await newest_on_npm(lookup, "@types/node", None)
    majors = sorted({numbers(version)[0] for version in package.versions})
    return [str(major) for major in majors if OLDEST_NODE <= major <= numbers(latest)[0]]


async def newest_on_npm(lookup: Lookup, name: str, wanted: str | None) -> tuple[Package, str]:
    if package := await npm.package(lookup, name):
        if admitted := SEMVER.finals(SEMVER.admitted(wanted or package.latest or "*", package.versions) or ()):
            return package, admitted[0]
    raise SourceError(f"The registry has no {name} {wanted or ''}".strip() + ".", "no_source")
