"""The project around a text: its settings, the versions that it uses, and the names that are its own."""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from hearsay.model.claims import Claim, Naming
from hearsay.model.ecosystems import ECOSYSTEMS, ecosystem_named, loose_name
from hearsay.model.errors import InputError, SettingsError
from hearsay.model.patterns import pattern
from hearsay.model.text import decode_text
from hearsay.project.lock_files import LOCK_FILES, Locked
from hearsay.project.manifest_lines import parser_for_file, requirements_by_line

MAX_DEPTH = 4
MAX_FOLDERS = 3000
MAX_FILE_BYTES = 30 * 1024 * 1024
NOT_OWN = {
    "node_modules",
    "venv",
    "site-packages",
    "vendor",
    "target",
    "dist",
    "build",
    "__pycache__",
    "fixtures",
    "testdata",
}
PUBLIC_REGISTRIES = ("pypi", "npmjs", "yarnpkg")  # as their domains are named
OWN_NAME = pattern(
    r'(?ms)\A\s*\{[^{}]*?"name"\s*:\s*"([^"]+)|^\[(?:project|package|tool\.poetry)\][^\[]*?^name\s*=\s*["\']'
    r'([^"\']+)|^module (\S+)'
)


class ProjectSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int = 1
    ignore: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    ecosystem: str | None = None


class Project:
    """`own_indexes` are the hosts that this user installs from; a package there can be looked up."""

    def __init__(self, root: Path, own_indexes: Collection[str | None]) -> None:
        self.settings = _settings(root)
        self.notes: list[str] = []
        self._own_indexes = own_indexes
        self._private_globs = [glob.lower() for glob in self.settings.private]
        self._private: set[str] = set()
        self._modules: set[str] = set()
        self._used: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)  # name, ecosystem, versions
        for path in self._files(root):
            try:
                self._read(path)
            except (OSError, InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self.notes.append(f"{path.relative_to(root)} could not be read, and was left out.")

    def applied_to(self, claim: Claim) -> Claim | None:
        """The claim with what the project knows of its package. None if the project ignores or owns its subject."""
        fields, reading = claim.fields, claim.reading
        parts = [
            fields.package,
            fields.vulnerability,
            fields.symbol,
            fields.subject,
            claim.type,
            claim.span and claim.span.file,
        ]
        if any(fnmatchcase(part.lower(), glob.lower()) for part in parts if part for glob in self.settings.ignore):
            return None
        root = (fields.symbol or "").partition(".")[0]
        name = fields.package or root
        key, used = loose_name(name), self._used.get(loose_name(name), {})
        if root in self._modules and reading.naming == Naming.GUESS and not used:
            return None
        if self._is_private(name):
            return replace(claim, reading=replace(reading, private=True))
        reading = replace(
            reading, alternatives=tuple(f for f in reading.alternatives if not self._is_private(f.package or ""))
        )
        ecosystem = fields.ecosystem or (next(iter(used)) if len(used) == 1 else None)
        hints = tuple(used) or ((self.settings.ecosystem,) if self.settings.ecosystem else reading.hints)
        versions = used.get(ecosystem or "", set())
        reading = replace(
            reading,
            hints=hints,
            naming=max(reading.naming, Naming.LIKELY) if used else reading.naming,
            locked_version=next(iter(versions)) if len(versions) == 1 else None,
        )
        return replace(
            claim, fields=replace(fields, ecosystem=ecosystem) if key and fields.package else fields, reading=reading
        )

    def _is_private(self, name: str) -> bool:
        spellings = (name.lower(), loose_name(name))
        return spellings[1] in self._private or any(
            fnmatchcase(s, glob) for s in spellings for glob in self._private_globs
        )

    def _files(self, root: Path) -> Iterator[Path]:
        for count, (folder, folders, files) in enumerate(os.walk(root)):
            here = Path(folder)
            depth = len(here.relative_to(root).parts)
            folders[:] = sorted(f for f in folders if depth < MAX_DEPTH and f not in NOT_OWN and not f.startswith("."))
            if count > MAX_FOLDERS or "pyvenv.cfg" in files:
                folders.clear()
            if "__init__.py" in files:
                self._modules |= {here.name} if not (here.parent / "__init__.py").exists() else set()
            elif depth <= 1:
                self._modules |= {file.removesuffix(".py") for file in files if file.endswith(".py")}
            for file in sorted(files):
                is_wanted = file in LOCK_FILES or file == ".npmrc" or parser_for_file(f"{here.name}/{file}")
                if is_wanted and (here / file).is_file() and (here / file).stat().st_size < MAX_FILE_BYTES:
                    yield here / file

    def _read(self, path: Path) -> None:
        text = decode_text(path.read_bytes(), path.name)
        if path.name == ".npmrc":
            scopes = re.findall(r"(?m)^\s*(@[\w.-]+):registry\s*=\s*(\S+)", text)
            self._private_globs += [f"{scope}/*" for scope, url in scopes if self._is_unreachable(url)]
        elif path.name in LOCK_FILES:
            for locked in LOCK_FILES[path.name](text):
                self._add(locked)
        elif reader := parser_for_file(f"{path.parent.name}/{path.name}"):
            if own := OWN_NAME.search(text):
                self._private.add(loose_name(own[own.lastindex or 0]))
            for each in (each for found in requirements_by_line(reader, text.splitlines()).values() for each in found):
                is_exact = each.pinned or re.fullmatch(r"v?\d+\.\d+\.\d[\w.-]*", each.version or "")
                self._add(Locked(each.ecosystem, each.name, each.version if is_exact else None, "local" * each.private))

    def _add(self, locked: Locked) -> None:
        if locked.source and self._is_unreachable(locked.source):
            self._private.add(loose_name(locked.name))
        elif locked.ecosystem in ECOSYSTEMS:
            versions = self._used[loose_name(locked.name)].setdefault(locked.ecosystem, set())
            versions |= {str(locked.version)} if locked.version else set()

    def _is_unreachable(self, source: str) -> bool:
        host = urlsplit(source).hostname or ""
        is_public = host.endswith((".org", ".com")) and host.split(".")[-2] in PUBLIC_REGISTRIES
        return not is_public and host not in self._own_indexes


def _settings(root: Path) -> ProjectSettings:
    path = next((root / name for name in ("hearsay.toml", "pyproject.toml") if (root / name).is_file()), None)
    try:
        text = decode_text(path.read_bytes(), path.name) if path else ""
        if not path or (path.name == "pyproject.toml" and "tool.hearsay" not in text):
            return ProjectSettings()
        document = tomllib.loads(text)
        own = document.get("tool", {}).get("hearsay", document if path.name == "hearsay.toml" else {})
        settings = msgspec.convert(own, ProjectSettings)
        if settings.version > 1:
            raise InputError(f"it has format version {settings.version}; upgrade Hearsay to read it")
        return replace(settings, ecosystem=settings.ecosystem and ecosystem_named(settings.ecosystem).name)
    except (OSError, ValueError, InputError, AttributeError) as error:
        allowed = " (only ignore, private and ecosystem can be set here)" if "unknown field" in str(error) else ""
        raise SettingsError(f"{path.name if path else root}: {error}{allowed}") from None
