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
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.model.patterns import pattern
from hearsay.model.versions import PEP440
from hearsay.net.concurrency import together
from hearsay.sources.packages.indexes import Index, python_indexes
from hearsay.sources.packages.registries import pypi
from hearsay.store.lookup import HOURS, Lookup

ENTRY = pattern(r"(?m)^([\w.-]+)==(\S+) *(?:# via (.*))?")
PLAIN_PIN = pattern(r"([\w.-]+)==([\d.]+)")
WITHOUT_WHEELS = pattern(r"Wheels are required for `([\w.-]+)`")
LACKS_DATA = pattern(r"not found in the package registry|no version of|no wheels|no usable wheels|hint:|are available")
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
    asked = msgspec.json.encode([wanted, lookup.settings.as_of, [each.configured for each in indexes[1:]]])
    question = f"resolution {hashlib.sha256(asked).hexdigest()[:32]}"
    return await lookup.fact(indexes[0].service, question, Resolution, lambda: _resolved(wanted, lookup), lasts=HOURS)


async def _resolved(wanted: Wanted, lookup: Lookup) -> Resolution:
    if lookup.has_no_network:
        raise SourceError("The install was never resolved, and the run is offline.")
    if closed := await _as_pinned(wanted, lookup):
        return closed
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


async def _as_pinned(wanted: Wanted, lookup: Lookup) -> Resolution | None:
    """Plain pins that meet all of each other's needs, as pip-compile writes them, leave nothing to choose."""
    pins = [PLAIN_PIN.fullmatch(each) for each in wanted.requirements]
    if not all(pins) or wanted.constraints or wanted.overrides:
        return None
    versions = {loose_name(each[1]): each[2] for each in pins if each}
    manifests = await together(
        pypi.manifest(lookup, Package(name=name, url="", releases=()), version) for name, version in versions.items()
    )
    needed_by: dict[str, tuple[str, ...]] = {}
    for name, manifest in zip(versions, manifests, strict=True):
        runs_there = manifest and PEP440.range(manifest.runtime_range or ">=0")
        if not manifest or not runs_there or not runs_there(f"{wanted.python}.99"):
            return None
        for needed in (each for each in manifest.dependencies or () if "extra ==" not in each.quote):
            admits, key = PEP440.range(needed.range or ">=0"), loose_name(needed.name)
            if key not in versions or not admits or not admits(versions[key]) or "[" in needed.quote:
                return None
            needed_by[key] = (*needed_by.get(key, ()), name)
    return Resolution(versions, needed_by) if len(versions) == len(pins) else None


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
