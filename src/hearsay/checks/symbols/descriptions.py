"""What a symbol really is in the release that is meant: its signature and its own documentation."""

from hearsay.checks.symbols.libraries import package_library, packages_for, runtime_library, runtimes_for
from hearsay.model.claims import Claim
from hearsay.model.errors import SourceError
from hearsay.model.symbols import SymbolAnswer
from hearsay.store.lookup import Lookup


async def described(claim: Claim, lookup: Lookup) -> tuple[str, str, SymbolAnswer]:
    """With the library's name and version: the one that is named, else locked, else the latest."""
    wanted = claim.fields.version
    if runtimes := runtimes_for(claim):
        library = await runtime_library(runtimes[0], claim, lookup)
    else:
        claim, found = await packages_for(claim, lookup)
        if not found:
            raise SourceError(f"No package was found for {claim.fields.symbol}; name it.", "no_source")
        most_released = max(found, key=lambda each: len(each.package.releases))
        library = package_library(most_released, claim, lookup, with_text=True)
        wanted = wanted or claim.reading.locked_version
    if not (versions := library.named(wanted) if wanted else [library.latest or library.versions[-1]]):
        raise SourceError(f"There is no {library.title(wanted or '')}.", "no_source")
    return library.name, versions[-1], await library.answer_in(versions[-1])
