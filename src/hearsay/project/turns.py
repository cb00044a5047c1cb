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


def last_commit(root: Path) -> Snapshot:
    return Snapshot(head_of(root))


def snapshot_of(root: Path) -> Snapshot:
    commit, tree = head_of(root), WorkTree(root)
    files = {path: tree.read(path) for path in _differing(root, commit)}
    small = {path: data for path, data in files.items() if formats.is_lock(path) or len(data or b"") <= MAX_TEXT_BYTES}
    return Snapshot(commit, small)


def changes_since(root: Path, snapshot: Snapshot) -> Changes:
    before = Overlay(snapshot.files, GitTree(root, snapshot.commit))
    return between(before, WorkTree(root), list(dict.fromkeys([*_differing(root, snapshot.commit), *snapshot.files])))


def _differing(root: Path, commit: str) -> list[str]:
    tracked = git.git(
        root, "diff", "--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules", commit, "--"
    )
    untracked = git.git(root, "ls-files", "-z", "--others", "--exclude-standard")
    paths = [each for each in git.names(tracked + untracked) if not each.endswith(MAY_HOLD_KEYS)]
    return [each for each in paths if formats.is_lock(each) or not reason_to_pass_over(each, is_found=True)][:MAX_FILES]
