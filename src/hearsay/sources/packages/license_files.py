"""The licence files inside a published archive."""

from hearsay.model.findings import Proof
from hearsay.model.packages import Archive
from hearsay.sources.packages.indexes import python_index_of, python_indexes
from hearsay.store.lookup import FOREVER, Lookup


async def license_files(lookup: Lookup, ecosystem: str, name: str, archive: Archive) -> list[tuple[str, Proof]]:
    from hearsay.pages.license_texts import is_license_file, licenses_of
    from hearsay.sources.packages.archives import Read, download
    from hearsay.sources.packages.registries import npm

    indexes = lookup.shared.once(python_indexes)

    def found(read: Read) -> list[tuple[str, Proof]]:
        return [
            (license, Proof("artifact", archive.url, words, f"{path}:{line}"))
            for path, data in read(is_license_file)
            for license, line, words in licenses_of(data[:200_000].decode(errors="replace"))
        ]

    async def ask() -> list[tuple[str, Proof]]:
        index = npm.index_for(lookup, name) if ecosystem == "npm" else python_index_of(indexes, archive.url)
        return await download(lookup, index, archive, found)

    service = (npm.index_for(lookup, name) if ecosystem == "npm" else indexes[0]).service
    return await lookup.fact(
        service, f"licence files {name} {archive.filename}", list[tuple[str, Proof]], ask, lasts=FOREVER
    )
