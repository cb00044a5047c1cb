"""Asks uv which releases an install would get. Nothing is built or installed."""

import asyncio
import base64
import hashlib
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import msgspec

from hearsay.config.environment import cache_folder
from hearsay.model.errors import SourceError
from hearsay.sources.packages.indexes import Index, python_indexes
from hearsay.store.lookup import HOURS, Lookup

ENTRY = re.compile(r"(?m)^([\w.-]+)==(\S+) *(?:# via (.*))?")
WITHOUT_WHEELS = re.compile(r"Wheels are required for `([\w.-]+)`")
LACKS_DATA = re.compile(
    r"not found in the package registry|no version of|no wheels|no usable wheels|hint:|are available"
)
MOST_LEFT_OUT = 8


class Wanted(msgspec.Struct, frozen=True):
    requirements: tuple[str, ...]
    python: str
    end: Literal["highest", "lowest-direct"] = "highest"
    constraints: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()


class Resolution(msgspec.Struct, frozen=True):
    versions: dict[str, str] = {}
    needed_by: dict[str, tuple[str, ...]] = {}
    left_out: tuple[str, ...] = ()  # those with no wheel. What they need is unknown
    conflict: str = ""  # uv's account, where the requirements contradict each other


async def resolution_of(wanted: Wanted, lookup: Lookup) -> Resolution:
    indexes = lookup.shared.once(python_indexes)
    asked = msgspec.json.encode(
        [wanted, lookup.settings.as_of, [each.configured for each in indexes]][
            : 2 if lookup.shared.replay or lookup.shared.recording else 3
        ]
    )
    question = f"resolution {hashlib.sha256(asked).hexdigest()[:32]}"
    return await lookup.fact(indexes[0].service, question, Resolution, lambda: _resolved(wanted, lookup), lasts=HOURS)


async def _resolved(wanted: Wanted, lookup: Lookup) -> Resolution:
    if lookup.has_no_network:
        raise SourceError("The install was never resolved, and the run is offline.")
    left_out: list[str] = []
    while True:
        listing, complaint = await _compile(wanted, left_out, lookup)
        if not complaint:
            entries = ENTRY.findall(listing)
            needed_by = {
                name: tuple(each for each in via.split(", ") if each[:1].isalnum()) for name, _, via in entries
            }
            return Resolution({name: version for name, version, _ in entries}, needed_by, tuple(left_out))
        unbuilt = [name for name in WITHOUT_WHEELS.findall(complaint) if name not in left_out]
        if unbuilt and len(left_out) < MOST_LEFT_OUT:
            left_out += unbuilt
        elif "No solution found" in complaint and not LACKS_DATA.search(complaint):
            return Resolution(conflict=_account_in(complaint))
        else:
            raise SourceError(f"The install could not be resolved: {_account_in(complaint)}")


def _account_in(complaint: str) -> str:
    words = " ".join(re.sub(r"[×╰─▶│├]|\w+://\S+", " ", complaint).split())
    return words[max(0, words.find("Because")) :][:600]


async def _compile(wanted: Wanted, left_out: list[str], lookup: Lookup) -> tuple[str, str]:
    """It runs in an empty folder, so that no setting of the project's reaches it."""
    from uv import find_uv_bin

    settings, indexes = lookup.settings, lookup.shared.once(python_indexes)
    lists = {"constraints": wanted.constraints, "overrides": wanted.overrides, "excludes": left_out}
    cache = cache_folder(settings)
    arguments = [
        *("pip", "compile", "-", "--quiet", "--no-config", "--no-build", "--no-header", "--no-python-downloads"),
        *("--python", sys.executable, "--python-version", wanted.python, "--python-platform", "x86_64-manylinux_2_39"),
        *("--resolution", wanted.end, "--annotation-style", "line", "--color", "never"),
        *("--index-strategy", "unsafe-best-match"),  # as pip has it
        *(("--cache-dir", str(cache.resolve() / "uv")) if cache else ("--no-cache",)),
        *(("--exclude-newer", str(settings.as_of)) if settings.as_of else ()),
        *(f"--{name}={name}.txt" for name, lines in lists.items() if lines),
    ]
    env = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    env |= {"UV_DEFAULT_INDEX": _address(indexes[0]), "UV_INDEX": " ".join(map(_address, indexes[1:]))}
    env |= {"UV_SYSTEM_CERTS": "1", "UV_HTTP_RETRIES": "1"}
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in lists.items():
            Path(folder, f"{name}.txt").write_text("\n".join(lines), "utf-8")
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            find_uv_bin(), *arguments, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=env
        )
        try:
            listing, complaint = await process.communicate("\n".join(wanted.requirements).encode())
        finally:
            if process.returncode is None:
                process.kill()
    return listing.decode(), (complaint.decode(errors="replace") or "uv failed") if process.returncode else ""


def _address(index: Index) -> str:
    """With its login. It goes into the environment, since others can see a command's arguments."""
    scheme, _, rest = f"{index.url}{index.simple_path}".partition("://")
    kind, _, token = index.credentials.get("Authorization", "").partition(" ")
    login = f"{quote(base64.b64decode(token), safe=':')}@" if kind == "Basic" else ""
    return f"{scheme}://{login}{rest}"
