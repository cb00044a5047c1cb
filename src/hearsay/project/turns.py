"""The state of a work tree at one moment, kept so that what has changed since can be told, however it was written."""

from pathlib import Path

from msgspec import Struct

from hearsay.model.text import MAX_TEXT_BYTES
from hearsay.project import formats, git
from hearsay.project.changes import Changes, between, head_of
from hearsay.project.files import reason_to_pass_over
from hearsay.project.trees import GitTree, Overlay, WorkTree

MAX_FILES = 2000
MAY_HOLD_KEYS = (".npmrc", ".yarnrc.yml", "uv.toml")  # so no copy of them is kept


class Snapshot(Struct, frozen=True):
    commit: str
    files: dict[str, bytes | None] = {}  # those that differ from the commit


class Moment:
    """The work tree as it is now."""

    def __init__(self, root: Path) -> None:
        self._root, self._tree, self.commit = root, WorkTree(root), head_of(root)
        self._differing = _differing(root, self.commit)

    def snapshot(self) -> Snapshot:
        files = {path: self._tree.read(path) for path in self._differing}
        small = {
            path: data for path, data in files.items() if formats.is_lock(path) or len(data or b"") <= MAX_TEXT_BYTES
        }
        return Snapshot(self.commit, small)

    def changes_since(self, snapshot: Snapshot) -> Changes:
        differing = self._differing if snapshot.commit == self.commit else _differing(self._root, snapshot.commit)
        before = Overlay(snapshot.files, GitTree(self._root, snapshot.commit))
        return between(before, self._tree, list(dict.fromkeys([*differing, *snapshot.files])))


def _differing(root: Path, commit: str) -> list[str]:
    tracked = git.git(
        root, "diff", "--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules", commit, "--"
    )
    untracked = git.git(root, "ls-files", "-z", "--others", "--exclude-standard")
    paths = [each for each in git.names(tracked + untracked) if not each.endswith(MAY_HOLD_KEYS)]
    return [each for each in paths if formats.is_lock(each) or not reason_to_pass_over(each, is_found=True)][:MAX_FILES]
