"""What changed since a git revision: each file whole, with its added lines."""

import operator
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from hearsay.model.errors import InputError
from hearsay.model.report import SkippedFile
from hearsay.project import formats, git
from hearsay.project.documents import Document
from hearsay.project.files import document_of, reason_to_pass_over
from hearsay.project.trees import GitTree, Tree, WorkTree

HEADER_OR_HUNK = re.compile(rb"(?m)^(?:(diff --git )|(Binary files )|@@ -\S+ \+(\d+)(?:,(\d+))? @@)")
# Each undoes a setting that would change the output, or run a program.
PLAIN = ["--no-color", "--no-ext-diff", "--no-textconv", "--inter-hunk-context=0", "--ignore-submodules", "--relative"]


class Changes(NamedTuple):
    files: Iterator[Document | SkippedFile]
    after: Tree | None
    before: Tree | None = None
    paths: Sequence[str] = ()  # all that it touches, be it only by moving or deleting


def since(root: Path, given: str) -> Changes:
    """`given` is `staged`, a revision, or two with dots between. A branch is compared from where it forked."""
    try:
        base, target = _ends(root, given)
        compared = [base] if target is None else [base, target] if target else ["--cached", base]
        added = _added_lines(root, compared)
        if target is None:
            added |= dict.fromkeys(git.names(git.git(root, "ls-files", "-z", "--others", "--exclude-standard")))
    except InputError as error:
        raise InputError(f"{given} is not a file, and git cannot compare with it ({error})") from None
    tree = WorkTree(root) if target is None else GitTree(root, target)
    gone = git.git(root, "diff", *PLAIN, "--name-only", "-z", "--no-renames", "--diff-filter=D", *compared, "--")
    return Changes(_documents(tree, added), tree, GitTree(root, base), [*added, *git.names(gone)])


def between(before: Tree, after: Tree, paths: Sequence[str]) -> Changes:
    """Of these paths, those that differ."""
    added: dict[str, frozenset[int] | None] = {}
    for path, old, new in zip(paths, before.read_all(paths), after.read_all(paths), strict=True):
        if old != new:
            texts = [(data or b"").decode("utf-8", "replace") for data in (old, new)]
            is_gone_or_long = new is None or formats.is_lock(path)
            added[path] = frozenset() if is_gone_or_long else changed_lines(*texts) if old else None
    return Changes(_documents(after, added), after, before, list(added))


def changed_lines(old: str, new: str) -> frozenset[int]:
    """A deletion counts for the line after it, since a call may have lost an argument."""
    first, second = (text.replace("\r\n", "\n").split("\n") for text in (old, new))
    # The matcher is slow, so it is spared the start that both share.
    same = sum(1 for _ in takewhile(bool, map(operator.eq, first, second)))
    blocks = SequenceMatcher(None, first[same:], second[same:]).get_opcodes()
    changed = (range(start, max(end, start + 1)) for kind, _, _, start, end in blocks if kind != "equal")
    return frozenset(same + index + 1 for indexes in changed for index in indexes)


def head_of(root: Path) -> str:
    """The last commit or, before the first, the empty tree."""
    return _ends(root, "HEAD")[0]


def _ends(root: Path, given: str) -> tuple[str, str | None]:
    """The base, and the revision that is compared with it. None is the work tree."""
    if given in ("HEAD", "staged"):
        target = git.INDEX if given == "staged" else None
        try:
            return git.revision(root, "rev-parse", "--verify", "--quiet", "HEAD"), target
        except InputError:  # before the first commit
            return git.revision(root, "hash-object", "-t", "tree", "--stdin"), target
    first, dots, last = given.partition("..." if "..." in given else "..")
    start, end = (
        git.revision(root, "rev-parse", "--verify", "--end-of-options", f"{name or 'HEAD'}^{{commit}}")
        for name in (first, last)
    )
    try:
        return git.revision(root, "merge-base", start, end), end if dots else None
    except InputError:
        raise InputError("they share no commit; a shallow clone needs `git fetch --unshallow`") from None


def _added_lines(root: Path, compared: Sequence[str], only: Sequence[str] = ()) -> dict[str, frozenset[int] | None]:
    """By path; None means every line. The names come from the listing, since the patch's own are quoted."""
    options = [*PLAIN, "--raw", "-z", "--patch", "--unified=0", "--find-renames", "--diff-filter=AMR"]
    output = git.git(root, "diff", *options, *(["--text"] if only else []), *compared, "--", *only)
    listing, _, patch = output.partition(b"\0\0")
    fields, paths = iter(git.names(listing + b"\0") if listing else ()), []
    for status in fields:
        if "R" in status:
            next(fields)
        paths.append(next(fields))
    lines: dict[str, set[int]] = {}
    wide, names, path = [], iter(paths), ""
    for header, is_binary, start, count in HEADER_OR_HUNK.findall(patch):
        if header:
            lines[path := next(names)] = set()
        elif is_binary:
            wide += [path] if not reason_to_pass_over(path, is_found=True) else []
        else:
            lines[path].update(range(int(start), int(start) + int(count or 1)))
    # To git, UTF-16 is binary.
    return {path: frozenset(own) for path, own in lines.items()} | (_added_lines(root, compared, wide) if wide else {})


def _documents(tree: Tree, added: dict[str, frozenset[int] | None]) -> Iterator[Document | SkippedFile]:
    wanted = []
    for path, lines in added.items():
        if reason := reason_to_pass_over(path, is_found=lines is None):
            yield SkippedFile(path, reason)
        elif lines is None or lines:
            wanted.append(path)
    for path, data in zip(wanted, tree.read_all(wanted), strict=True):
        yield document_of(data, path, path, "changed", added[path])
