"""The files of a project, wherever they are. Paths are relative to its root, with forward slashes."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from hearsay.model.errors import InputError
from hearsay.project import git

MAX_FILE_BYTES = 30 * 1024 * 1024
MAX_FOLDERS = 20_000  # outside git, where the root may be a whole home folder
INSTALLED = {"node_modules", "site-packages", "__pycache__", "bower_components"}


class Tree(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    def has(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes | None: ...

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | None]: ...


class WorkTree:
    """What git does not ignore is listed, but any file can be read: many projects ignore their lock."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._stamps: dict[str, tuple[int, int] | None] = {}

    @cached_property
    def paths(self) -> Collection[str]:
        self._stamps[""] = self._stamp("")
        try:
            if git.git_root(self.root):
                listed = git.git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
                if listed:  # else the folder is ignored as a whole
                    return dict.fromkeys(git.names(listed))
        except InputError:
            pass  # git is missing, or does not trust the repository's owner
        return dict.fromkeys(self._walk())

    def has(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 - Path.is_file raises on a folder that cannot be entered

    def read(self, path: str) -> bytes | None:
        """None also for a link that leads out of the project, since its lines could end up in a public report."""
        file = self.root / path
        stamp = self._stamps[path] = self._stamp(path)
        if not stamp or stamp[1] > MAX_FILE_BYTES or not self.has(path):
            return None
        try:
            if file.is_symlink() and not file.resolve().is_relative_to(self.root.resolve()):
                return None
            return file.read_bytes()
        except OSError:
            return None

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        return map(self.read, paths)

    def is_unchanged(self) -> bool:
        """Whether all that was read is as it was."""
        return all(self._stamp(path) == stamp for path, stamp in list(self._stamps.items()))

    def _stamp(self, path: str) -> tuple[int, int] | None:
        try:
            status = (self.root / path).stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_size

    def _walk(self) -> Iterator[str]:
        for count, (folder, folders, files) in enumerate(os.walk(self.root)):
            folders[:] = sorted(
                name for name in folders if name not in INSTALLED and (name[0] != "." or name == ".github")
            )
            if count > MAX_FOLDERS or "pyvenv.cfg" in files:
                folders.clear()
                continue
            above = Path(folder).relative_to(self.root)
            yield from ((above / file).as_posix() for file in sorted(files))


class GitTree:
    """A revision, or the index."""

    def __init__(self, root: Path, revision: str) -> None:
        self.root, self._revision = root, revision
        self._last: dict[str, bytes | None] = {}  # a change's files are asked for twice

    @cached_property
    def paths(self) -> Collection[str]:
        listing = ["ls-tree", "-rz", "--name-only", self._revision] if self._revision else ["ls-files", "-z"]
        return dict.fromkeys(git.names(git.git(self.root, *listing)))

    def has(self, path: str) -> bool:
        return path in self.paths

    def read(self, path: str) -> bytes | None:
        return next(self.read_all([path])) if self.has(path) else None

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        for start in range(0, len(paths), 500):
            batch = paths[start : start + 500]
            if not all(path in self._last for path in batch):
                blobs = git.blobs(self.root, [f"{self._revision}:./{path}" for path in batch])
                self._last = dict(zip(batch, blobs, strict=True))
            yield from [self._last[path] for path in batch]


class Overlay:
    """Some files in place of a tree's own. None stands for a file that is not there."""

    def __init__(self, files: Mapping[str, bytes | None], below: Tree | None = None) -> None:
        self._files, self._below = files, below

    @cached_property
    def paths(self) -> Collection[str]:
        every = [*(self._below.paths if self._below else ()), *self._files]
        return dict.fromkeys(path for path in every if self._files.get(path, b"") is not None)

    def has(self, path: str) -> bool:
        if path in self._files:
            return self._files[path] is not None
        return bool(self._below and self._below.has(path))

    def read(self, path: str) -> bytes | None:
        return self._files.get(path) if path in self._files or not self._below else self._below.read(path)

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        rest = self._below.read_all([path for path in paths if path not in self._files]) if self._below else iter(())
        return (self._files[path] if path in self._files else next(rest, None) for path in paths)
