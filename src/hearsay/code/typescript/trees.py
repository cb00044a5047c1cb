"""One npm release's files: from node_modules where that holds this very version, else from its archive."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.releases.work_tree import VERSION, OwnPackage
from hearsay.code.typescript.surface.package import CODE, Layout, Package, layout_of
from hearsay.model.errors import SourceError
from hearsay.model.packages import Archive
from hearsay.model.packages import Package as Listing
from hearsay.project.source_files import TYPINGS
from hearsay.sources.packages.archives import Read, download
from hearsay.sources.packages.registries import npm
from hearsay.sources.packages.unpacking import MAX_MEMBER_BYTES, MAX_MEMBERS

Texts = dict[str, str]


def release(fetcher: Fetcher, name: str, version: str, folders: Sequence[Path]) -> Package:
    stored = f"{name.replace('/', '+')}@{version}"
    candidates = (
        each for folder in folders for each in (folder / name, folder / ".pnpm" / stored / "node_modules" / name)
    )
    installed = next((each.resolve() for each in candidates if _holds(each, name, version)), None)
    return fetcher.once(("npm release", name, version, installed), partial(_release, fetcher, name, version, installed))


def of_work_tree(own: OwnPackage, fetcher: Fetcher) -> Package:
    def make() -> Package:
        manifests = {path: text for path, text in own.sources.items() if path.endswith("package.json")}
        layout = layout_of(own.paths, manifests, own.typings())
        return Package(
            own.name, VERSION, own.digest, lambda: ".", layout, own, fetcher.lookup.shared.derived_from_input
        )

    return fetcher.once(("work tree", own.digest), make)


def _holds(folder: Path, name: str, version: str) -> bool:
    try:
        manifest = json.loads((folder / "package.json").read_bytes())
        is_linked = "node_modules" not in folder.resolve().parts
        return bool(manifest["name"] == name and manifest["version"] == version and not is_linked)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _archive(fetcher: Fetcher, name: str, version: str) -> Archive:
    manifest = fetcher.wait(npm.manifest(fetcher.lookup, Listing(name=name, url="", releases=()), version))
    if not manifest or not manifest.archive:
        raise SourceError(f"{name} {version} has no archive.", "no_source")
    return manifest.archive


def _release(fetcher: Fetcher, name: str, version: str, installed: Path | None) -> Package:
    def url() -> str:
        try:
            return _archive(fetcher, name, version).url
        except SourceError:
            if installed:
                return installed.as_uri()
            raise

    remember = fetcher.lookup.shared.derived
    if installed:
        key = f"{installed} {version} {(installed / 'package.json').stat().st_ctime_ns}"
        files = _Files(fetcher, key, partial(_from_disk, installed), is_kept=False)
    else:
        archive, index = _archive(fetcher, name, version), npm.index_for(fetcher.lookup, name)
        key = f"{archive.url} {archive.digest}"
        read = partial(
            fetcher.once,
            ("download", key),
            lambda: fetcher.wait(download(fetcher.lookup, index, archive, lambda own: own)),
        )
        files = _Files(fetcher, key, lambda wanted: _from_archive(read(), wanted), is_kept=True)
    root, layout = remember(f"npm layout1 {key}", tuple[str, Layout], files.layout)
    return Package(name, version, key, url, layout, files, remember, root)


class _Files:
    def __init__(
        self, fetcher: Fetcher, key: str, read: Callable[[Callable[[str], bool]], Texts], *, is_kept: bool
    ) -> None:
        self._fetcher, self._key, self._read, self._is_kept = fetcher, key, read, is_kept

    def layout(self) -> tuple[str, Layout]:
        texts = self._texts("typings")
        root, *paths = texts[""].split("\n")
        manifests = {path: text for path, text in texts.items() if path.endswith("package.json")}
        return root, layout_of(paths, manifests, self.typings())

    def typings(self) -> Mapping[str, str]:
        return {path: text for path, text in self._texts("typings").items() if path.endswith(TYPINGS)}

    def code(self) -> Mapping[str, str]:
        return self._fetcher.once(
            ("code", self._key), lambda: {p: text for p, text in self._texts("code").items() if p}
        )

    def _texts(self, kind: str) -> Texts:
        endings = (*TYPINGS, "package.json") if kind == "typings" else CODE
        read = partial(self._read, lambda path: path.endswith(endings))
        stored = partial(self._fetcher.lookup.shared.derived, f"npm {kind}1 {self._key}", Texts, read)
        return self._fetcher.once(("texts", kind, self._key), stored if self._is_kept else read)


def _from_archive(read: Read, wanted: Callable[[str], bool]) -> Texts:
    """Under the empty path: the archive's top folder, then every file's path."""
    paths = []

    def noted(path: str) -> bool:
        paths.append(path)
        return wanted(path)

    texts = {path.partition("/")[2]: data.decode("utf-8-sig", "replace") for path, data in read(noted)}
    root = paths[0].partition("/")[0] if paths else "package"
    return texts | {"": "\n".join([root, *(path.partition("/")[2] for path in paths)])}


def _from_disk(folder: Path, wanted: Callable[[str], bool]) -> Texts:
    texts, paths = {}, ["package"]
    for above, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "node_modules" or Path(above) != folder]
        for file in (Path(above, name) for name in names if len(paths) < MAX_MEMBERS):
            paths.append(file.relative_to(folder).as_posix())
            if (
                wanted(paths[-1])
                and file.is_file()
                and not file.is_symlink()
                and file.stat().st_size <= MAX_MEMBER_BYTES
            ):
                texts[paths[-1]] = file.read_text("utf-8-sig", "replace")
    return texts | {"": "\n".join(paths)}
