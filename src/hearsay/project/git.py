"""What Hearsay asks of git. None of it changes a repository."""

from collections.abc import Sequence
from pathlib import Path

from hearsay.model.errors import InputError
from hearsay.model.text import decode_text

INDEX = ""  # as a revision: what is staged


def git(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    import subprocess

    command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
    try:
        done = subprocess.run(command, cwd=root, input=given, capture_output=True, check=False)
    except OSError as error:
        raise InputError(f"cannot run git: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"cannot run git: {error}") from None
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").partition("\n")[0] or f"git {arguments[0]} found nothing")
    return done.stdout


def git_root(inside: Path) -> Path | None:
    here = inside.resolve()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)


def names(output: bytes) -> list[str]:
    """Of a listing made with -z."""
    return output.decode(errors="surrogateescape").split("\0")[:-1]


def revision(root: Path, *arguments: str) -> str:
    return git(root, *arguments).decode().strip()


def blobs(root: Path, wanted: Sequence[str]) -> list[bytes | None]:
    """The content of each `revision:path`, from one process."""
    asked = "".join(name.replace("\n", "?") + "\n" for name in wanted)
    output = git(root, "cat-file", "--batch", given=asked.encode(errors="surrogateescape")) if wanted else b""
    found: list[bytes | None] = []
    at = 0
    for _ in wanted:
        end = output.index(b"\n", at)
        *_, kind, size = output[at:end].split(b" ")
        at = end + 1 + (int(size) + 1 if size.isdigit() else 0)
        found.append(output[end + 1 : at - 1] if kind == b"blob" and size.isdigit() else None)
    return found


def messages(root: Path, commits: str) -> dict[str, str]:
    """By short hash, oldest first. A lone revision means the commits since it."""
    commits = commits if ".." in commits or commits.endswith("^!") else f"{commits}..HEAD"
    try:
        options = ["-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%h %B"]
        output = git(root, "log", *options, "--end-of-options", commits, "--")
    except InputError as error:
        raise InputError(f"git cannot list the commits {commits} ({error})") from None
    entries = (decode_text(entry, "a commit message").partition(" ") for entry in output.split(b"\0") if entry)
    return {name: message for name, _, message in entries}
