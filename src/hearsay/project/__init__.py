"""One account of a repository: its settings, its own names, and the release that a name means in each folder."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hearsay.model.claims import Claim, Naming
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.errors import InputError
from hearsay.model.pins import Pin, Workspace
from hearsay.model.text import decode_text
from hearsay.model.words import well_known_on
from hearsay.project import formats, workspaces
from hearsay.project.formats.facts import LOCAL, Facts, is_public
from hearsay.project.git import git_root
from hearsay.project.settings import FILES, ProjectSettings, settings_of
from hearsay.project.source_files import ENDINGS, IMPORTS, SCRIPT_MARK
from hearsay.project.trees import INSTALLED, Tree

NOT_OWN = INSTALLED | {"venv", "vendor", "target", "dist", "build", "fixtures", "testdata"}
CONFLICT = re.compile(r"(?m)^(?:<{7}|>{7}) ")
OTHER_INDEX = "The project names another index, which may have it."
UNREADABLE = (InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
# Gives the facts that were parsed from a file of this name and these bytes before, else has them parsed.
Remember = Callable[[str, bytes, Callable[[], Facts]], Facts]


def project_root(inside: Path) -> Path | None:
    """The git root, else the nearest folder with a manifest."""
    here = inside.resolve()
    folders = (folder for folder in (here, *here.parents) if folder == here or folder not in Path.home().parents)
    return git_root(here) or next(filter(_has_a_manifest, folders), None)


def _has_a_manifest(folder: Path) -> bool:
    marks = (*FILES, "package.json", "requirements.txt", "Pipfile", "Cargo.toml", "go.mod")
    has_a_script = (folder / "setup.py").exists() and not (folder / "__init__.py").exists()
    return has_a_script or any((folder / mark).exists() for mark in marks)


def is_own(path: str) -> bool:
    """Not installed, built or kept as test data."""
    return not any(part in NOT_OWN or part.startswith(".") for part in path.split("/")[:-1])


def _parse_each_time(name: str, data: bytes, parse: Callable[[], Facts]) -> Facts:
    return parse()


class Project:
    """Nothing is read until it is asked for. `own_indexes` gives the hosts that this user installs from."""

    def __init__(
        self,
        tree: Tree,
        own_indexes: Callable[[], Collection[str | None]] = tuple,
        remember: Remember = _parse_each_time,
        root: Path | None = None,
    ) -> None:
        self.tree, self.root = tree, root
        self.notes: list[str] = []
        self.gaps: list[str] = []
        self._scripts: dict[str, bool] = {}
        self._own_indexes, self._remember = own_indexes, remember
        self._facts: dict[str, Facts | None] = {}
        self._code: dict[str, dict[str, str]] = {}
        self._imported: dict[str, list[str]] = {}
        self._folders: dict[str, dict[str, Facts]] = {}
        self._workspaces: dict[tuple[str, str | None], Workspace] = {}

    def at(self, tree: Tree) -> "Project":
        """The same project with other files, such as those of another revision."""
        return Project(tree, self._own_indexes, self._remember, self.root)

    @cached_property
    def settings(self) -> ProjectSettings:
        return settings_of(self.tree)

    def workspace(self, file: str | None, ecosystem: str) -> Workspace:
        """That of a file. A text with no file stands at the root."""
        if file and ecosystem == "pypi" and self.is_script(file) and (own_facts := self.facts(file)):
            if (ecosystem, file) not in self._workspaces:
                self._workspaces[ecosystem, file] = workspaces.workspace(
                    ecosystem, [(file, {file: own_facts})], self.is_foreign
                )
            return self._workspaces[ecosystem, file]
        folders = [
            (folder, own)
            for folder in workspaces.above(file or "")
            if (own := {path: each for path, each in self._folder(folder).items() if each.ecosystem == ecosystem})
        ]
        key = (ecosystem, folders[0][0] if folders else None)
        if key not in self._workspaces:
            self._workspaces[key] = workspaces.workspace(ecosystem, folders, self.is_foreign)
        return self._workspaces[key]

    def is_script(self, path: str) -> bool:
        """Whether a Python file lists its own dependencies."""
        if path not in self._scripts:
            self._scripts[path] = path.endswith(".py") and SCRIPT_MARK.encode() in (self.tree.read(path) or b"")
        return self._scripts[path]

    def manifests_in(self, folder: str) -> dict[str, Facts]:
        """With its locks, and the files that they include."""
        return self._folder(folder)

    def workspaces(self, ecosystem: str) -> list[Workspace]:
        found = (self.workspace(posixpath.join(folder, "."), ecosystem) for folder in self._own_folders)
        return list({each.folder: each for each in found if each.folder is not None}.values())

    def for_text(self, file: str | None, ecosystem: str) -> Workspace:
        """Prose may speak of any workspace's packages. Its own comes first."""
        own = self.workspace(file, ecosystem)
        return replace(own, pins=self._pooled[ecosystem].pins | own.pins)

    def facts(self, path: str) -> Facts | None:
        if path not in self._facts:
            data = self.tree.read(path)

            def parse() -> Facts:
                if CONFLICT.search(text := decode_text(data or b"", path)):
                    raise InputError("it has conflict markers")
                facts = formats.parser_for(path)(text)
                return msgspec.convert(msgspec.to_builtins(facts), Facts)  # a value of the wrong type is refused here

            try:
                self._facts[path] = None if data is None else self._remember(posixpath.basename(path), data, parse)
            except UNREADABLE as error:
                self._facts[path] = None
                why = f": {error}" if isinstance(error, InputError) else ""
                self.notes.append(f"{path} could not be read, and was left out.")
                self.gaps.append(f"The releases that {path} names are unknown, since it could not be read{why}.")
            if data is None and self.tree.has(path):
                self.gaps.append(f"The releases that {path} names are unknown, since it is too large or out of reach.")
        return self._facts[path]

    def is_foreign(self, host: str) -> bool:
        """Whether a package from there cannot be looked up."""
        return bool(host) and not is_public(host) and (host == LOCAL or host not in self._own_indexes())

    def owns(self, name: str) -> bool:
        """Whether it is one of the project's own packages, or one that its settings call private."""
        spellings = (name.lower(), loose_name(name))
        return self.is_member(name) or any(fnmatchcase(each, glob) for each in spellings for glob in self._globs)

    def is_member(self, name: str) -> bool:
        return loose_name(name) in self._own_names

    def is_private(self, name: str, file: str | None = None) -> bool:
        return self.owns(name) or any(pin.is_private for pin in self._pins(name, file))

    def applied_to(self, claim: Claim, file: str | None = None) -> Claim | None:
        """The claim with what the project knows of its package. None if the project ignores or owns its subject."""
        fields, reading = claim.fields, claim.reading
        if claim.matches(self.settings.ignore):
            return None
        root = (fields.symbol or "").partition(".")[0]
        name = fields.package or root
        used = {pin.ecosystem: pin for pin in self._pins(name, file)}
        if reading.naming == Naming.GUESS and not used and root in self.top_modules:
            return None
        if self.is_private(name, file):
            return replace(claim, reading=replace(reading, private=True))
        ecosystem = fields.ecosystem or (next(iter(used)) if len(used) == 1 else None)
        reading = replace(
            reading,
            alternatives=tuple(each for each in reading.alternatives if not self.is_private(each.package or "", file)),
            hints=tuple(used) or ((self.settings.ecosystem,) if self.settings.ecosystem else reading.hints),
            naming=max(reading.naming, Naming.LIKELY) if used and fields.symbol else reading.naming,
            locked_version=used[ecosystem].version if ecosystem in used else None,
        )
        if claim.type in ("package_exists", "version_exists") and self._may_be_elsewhere(
            used.values(), ecosystem, file
        ):
            is_private = not used and ecosystem not in well_known_on(name)
            reading = replace(reading, doubt=reading.doubt or OTHER_INDEX, is_disowned=True, private=is_private)
        return replace(
            claim, fields=replace(fields, ecosystem=ecosystem) if fields.package else fields, reading=reading
        )

    def _may_be_elsewhere(self, pins: Collection[Pin], ecosystem: str | None, file: str | None) -> bool:
        if pins or not ecosystem:
            return any(pin.may_be_private for pin in pins)
        files = (facts for folder in workspaces.above(file or "") for facts in self._folder(folder).values())
        return any(self.is_foreign(host) for facts in files if facts.ecosystem == ecosystem for host in facts.indexes)

    @cached_property
    def top_modules(self) -> dict[str, set[str]]:
        """Each name that Python code could import the project's own files by, and the folders that hold it."""
        found: defaultdict[str, set[str]] = defaultdict(set)
        paths = self.tree.paths
        for path in paths:
            if path.endswith((".py", ".pyi", ".pyx")):
                module = posixpath.dirname(path) if "/__init__." in path else path.rpartition(".")[0]
                folder, _, name = module.rpartition("/")
                if not folder or f"{folder}/__init__.py" not in paths:
                    found[name].add(folder)
        return dict(found)

    @cached_property
    def python_names(self) -> set[str]:
        """Every folder and module of its Python code, any of which a change to sys.path may make importable."""
        return {part for path in self.tree.paths if path.endswith(".py") for part in path[:-3].split("/")}

    def code(self, ecosystem: str) -> dict[str, str]:
        """All of its own source in one language, by path."""
        if ecosystem not in self._code:
            paths = [
                path
                for path in self.tree.paths
                if path.endswith(ENDINGS[ecosystem]) and INSTALLED.isdisjoint(path.split("/"))
            ]
            read = zip(paths, self.tree.read_all(paths), strict=True)
            self._code[ecosystem] = {path: data.decode("utf-8-sig", "replace") for path, data in read if data}
        return self._code[ecosystem]

    def imported_modules(self, ecosystem: str) -> list[str]:
        """By a quick look, so with some that are not."""
        if ecosystem not in self._imported:
            lists = {module for text in self.code(ecosystem).values() for module in IMPORTS[ecosystem].findall(text)}
            self._imported[ecosystem] = sorted({each.strip() for listed in lists for each in listed.split(",")} - {""})
        return self._imported[ecosystem]

    @property
    def packages(self) -> tuple[list[Pin], list[str]]:
        """The pins of all its workspaces, and the names of its own packages."""
        return [pin for workspace in self._pooled.values() for pin in workspace.pins.values()], sorted(self._own_names)

    def pins_of(self, name: str, file: str | None = None) -> list[Pin]:
        return list(self._pins(name, file))

    def _pins(self, name: str, file: str | None) -> Iterator[Pin]:
        for ecosystem, everywhere in self._pooled.items():
            for key in dict.fromkeys([ECOSYSTEMS[ecosystem].canonical(name), name.lower()]) if everywhere.pins else ():
                if pin := self.workspace(file, ecosystem).pins.get(key) or everywhere.pins.get(key):
                    yield pin

    @cached_property
    def _pooled(self) -> dict[str, Workspace]:
        return {name: workspaces.pooled(name, self.workspaces(name)) for name in ECOSYSTEMS}

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        """Manifests and locks, by the folder that they speak for."""
        found = defaultdict(list)
        for path in filter(formats.is_project_file, self.tree.paths):
            folder = posixpath.dirname(path)
            is_set_apart = posixpath.basename(folder) == "requirements" and path.endswith((".txt", ".in"))
            found[posixpath.dirname(folder) if is_set_apart else folder].append(path)
        return dict(found)

    @cached_property
    def _own_folders(self) -> list[str]:
        return [folder for folder in self._listed if is_own(f"{folder}/.")]

    @cached_property
    def _own_names(self) -> set[str]:
        return {loose_name(facts.own_name) for facts in self._manifests if facts.own_name}

    @cached_property
    def _globs(self) -> list[str]:
        scopes = [scope for facts in self._manifests for scope, host in facts.scopes.items() if self.is_foreign(host)]
        return [*(glob.lower() for glob in self.settings.private), *(f"{scope}/*" for scope in scopes)]

    @cached_property
    def _manifests(self) -> list[Facts]:
        paths = [path for folder in self._own_folders for path in self._listed[folder] if not formats.is_lock(path)]
        return [facts for path in paths if (facts := self.facts(path))]

    def _folder(self, folder: str) -> dict[str, Facts]:
        if folder not in self._folders:
            listed = self._listed.get(folder, [])
            unlisted = (posixpath.join(folder, name) for name in formats.LOCK_NAMES) if listed else ()
            own: dict[str, Facts] = {}
            for path in dict.fromkeys([*listed, *filter(self.tree.has, unlisted)]):
                if not self._is_only_a_module(path):
                    self._include(path, own, only_constrains=posixpath.basename(path).startswith("constraints"))
            self._folders[folder] = own
        return self._folders[folder]

    def _is_only_a_module(self, path: str) -> bool:
        """A package may have a module that is called setup.py."""
        folder, name = posixpath.split(path)
        if name != "setup.py" or not self.tree.has(posixpath.join(folder, "__init__.py")):
            return False
        facts = self.facts(path)
        return not (facts and (facts.own_name or facts.declared))

    def _include(self, path: str, found: dict[str, Facts], *, only_constrains: bool) -> None:
        if path in found or path.startswith(("../", "/")) or not (facts := self.facts(path)):
            return
        declared = tuple(
            replace(each, only_constrains=only_constrains or each.only_constrains) for each in facts.declared
        )
        found[path] = replace(facts, declared=declared)
        for included in (*facts.includes, *facts.constraints):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), included))
            if "://" in included or not self.tree.has(target):
                self.gaps.append(f"{path} includes a file that is not in the project, so its releases are unknown.")
                found[path] = replace(found[path], is_whole=False)
            self._include(target, found, only_constrains=only_constrains or included in facts.constraints)
