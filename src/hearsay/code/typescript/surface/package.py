"""One release on npm as a graph of modules: which files an import leads to, for its types and for its code."""

import json
import posixpath
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

from msgspec import Struct

from hearsay.code.model import EDITION
from hearsay.code.typescript.surface.facts import Exports, Typings
from hearsay.model.versions import SEMVER
from hearsay.project.source_files import TYPINGS

CODE = (".js", ".mjs", ".cjs", ".jsx", ".json")
TYPESCRIPT = "5.9.0"  # the version that `typesVersions` is read for
AMBIENT = re.compile(r"""declare module ["']([^"']+)["']|\bglobal \{""")
Remember = Callable[[str, Any, Callable[[], Any]], Any]
FIELDS = """main module browser react-native types typings typesVersions exports imports dependencies peerDependencies
    optionalDependencies""".split()


class Layout(Struct, kw_only=True):
    paths: set[str]
    manifests: dict[str, dict[str, Any]]  # by folder, with only the fields that lead to files and packages
    ambient: dict[str, list[str]]  # the files that declare or add to each module; under "", to the globals
    runs_scripts: bool = False  # when it is installed, which may make more files


class Files(Protocol):
    def typings(self) -> Mapping[str, str]: ...

    def code(self) -> Mapping[str, str]: ...


def layout_of(paths: Iterable[str], manifests: Mapping[str, str], typings: Mapping[str, str]) -> Layout:
    layout = Layout(paths=set(paths), manifests={}, ambient={})
    for path, text in manifests.items():
        try:
            document = dict(json.loads(text))
        except (ValueError, TypeError, RecursionError):
            continue
        layout.manifests[posixpath.dirname(path)] = {field: document[field] for field in FIELDS if document.get(field)}
        scripts = document.get("scripts") if path == "package.json" else None
        layout.runs_scripts |= isinstance(scripts, dict) and any(name.endswith("install") for name in scripts)
    for path, text in typings.items():
        modules = AMBIENT.findall(text) if "declare module" in text or "global {" in text else []
        modules += [""] if not re.search(r"(?m)^\s*(?:import|export)\b", text) else []
        for module in dict.fromkeys(modules):
            key = (
                _stem(posixpath.normpath(posixpath.join(posixpath.dirname(path), module)))
                if module[:1] == "."
                else module
            )
            layout.ambient.setdefault(f"./{key}" if module[:1] == "." else key, []).append(path)
    return layout


def _stem(path: str) -> str:
    """The same for each way of naming one file of typings."""
    return re.sub(r"(?:^|/)index$|^\.$", "", re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", path))


def split(specifier: str) -> tuple[str, str]:
    """The package's name, and the subpath as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


class Package:
    def __init__(
        self,
        name: str,
        version: str,
        key: str,
        url: Callable[[], str],
        layout: Layout,
        files: Files,
        remember: Remember,
        root: str = "package",
    ) -> None:
        self.name, self.version, self.url, self.layout, self.files, self.root = name, version, url, layout, files, root
        self.manifest = layout.manifests.get("", {})
        self._key, self._remember, self._lock = key, remember, threading.RLock()
        self._known: dict[str, Any] = {}

    def recalled(self, question: str, kind: Any, work_out: Callable[[], Any]) -> Any:
        with self._lock:
            if question not in self._known:
                self._known[question] = self._remember(f"typescript{EDITION} {self._key} {question}", kind, work_out)
            return self._known[question]

    def typings(self, path: str) -> Typings:
        def read() -> Typings:
            from hearsay.code.typescript.surface.typings import read_typings

            return read_typings(path, self.files.typings().get(path, "?"))

        found: Typings = self.recalled(f"typings {path}", Typings, read)
        return found

    def exports(self, path: str) -> Exports:
        def read() -> Exports:
            from hearsay.code.typescript.surface.exports import read_exports

            is_script = path.endswith((".js", ".mjs", ".cjs")) and path in self.files.code()
            return read_exports(self.files.code()[path]) if is_script else Exports(is_open=True)

        found: Exports = self.recalled(f"exports {path}", Exports, read)
        return found

    def wanted(self, name: str) -> str | None:
        """The range that it asks for of another package."""
        tables = (self.manifest.get(field) for field in ("dependencies", "peerDependencies", "optionalDependencies"))
        return next((str(table[name]) for table in tables if isinstance(table, dict) and name in table), None)

    def additions_to(self, path: str) -> list[str]:
        return self.layout.ambient.get(f"./{_stem(path)}", [])

    def targets(self, subpath: str, *, without: str = "") -> list[str]:
        """What `exports` or `imports` gives under every condition but one. With no `exports`, the subpath itself."""
        table = self.manifest.get("imports" if subpath[0] == "#" else "exports")
        if table is None:
            return [subpath]
        if not isinstance(table, dict) or not any(key[:1] in ".#" for key in table):
            table = {".": table}
        if subpath in table:
            return list(_conditions(table[subpath], without))
        for key in sorted(table, key=lambda key: (-len(key.partition("*")[0]), -len(key))):
            start, star, end = f"{key}*".partition("*") if key.endswith("/") else key.partition("*")
            if star and subpath.startswith(start) and subpath.endswith(end) and len(subpath) >= len(start + end):
                middle = subpath[len(start) : len(subpath) - len(end)]
                return [
                    each.replace("*", middle) if "*" in key else each + middle
                    for each in _conditions(table[key], without)
                ]
        return []

    def code_at(self, subpath: str, *, without: str = "") -> list[str]:
        """Every file that Node or a bundler may run for it."""
        targets = [each for each in self.targets(subpath, without=without) if not each.endswith(TYPINGS)]
        paths = list(dict.fromkeys(path for target in targets for path in self.files_at(target)))
        # Conditions that lead to the sources are for the package's own build.
        return [path for path in paths if not path.endswith((".ts", ".tsx"))] or paths

    def files_at(self, target: str, depth: int = 0) -> list[str]:
        path, paths = posixpath.normpath(target).removeprefix("./"), self.layout.paths
        path = "" if path == "." else path
        endings = ("", *CODE, ".node", ".ts", ".tsx", ".vue", ".css", ".native.js", ".ios.js", ".android.js", ".web.js")
        if found := [path + ending for ending in endings if path and path + ending in paths]:
            return found
        manifest = self.layout.manifests.get(path, {}) if depth < 2 else {}
        mains = [each for field in FIELDS[:4] if isinstance(each := manifest.get(field), str)]
        found = [file for main in mains for file in self.files_at(posixpath.join(path, main), depth + 1)]
        index = [file for ending in endings[1:] if (file := posixpath.join(path, f"index{ending}")) in paths]
        return found + index if "main" not in manifest or not found else found

    def typings_at(self, subpath: str, *, without: str = "") -> str | None:
        targets = self.targets(subpath, without=without) if "exports" in self.manifest else []
        candidates = [
            *sorted(targets, key=lambda each: not each.endswith(TYPINGS)),
            *self._for_version(subpath),
            subpath,
        ]
        return next(filter(None, map(self.typings_file, candidates)), None)

    def _for_version(self, subpath: str) -> list[str]:
        tables = self.manifest.get("typesVersions")
        own = (
            subpath.removeprefix("./")
            if subpath != "."
            else str(self.manifest.get("types") or "index").removeprefix("./")
        )
        for wanted, table in tables.items() if isinstance(tables, dict) else ():
            if (admits := SEMVER.range(wanted)) and admits(TYPESCRIPT) and isinstance(table, dict):
                matching = ((key.partition("*"), given) for key, given in table.items() if isinstance(given, list))
                return [
                    str(each).replace("*", own[len(start) : len(own) - len(end)])
                    for (start, star, end), given in matching
                    for each in given
                    if (own.startswith(start) and own.endswith(end) if star else own == start)
                ]
        return []

    def typings_file(self, target: str, depth: int = 0) -> str | None:
        path, paths = posixpath.normpath(target), self.layout.paths
        path = "" if path == "." else path
        bare = re.sub(r"\.([cm]?)[jt]sx?$", r".d.\1ts", path)
        stem = re.sub(r"\.[cm]?js$", "", path)
        if found := next(
            (each for each in (path, bare, f"{stem}.d.ts") if each.endswith(TYPINGS) and each in paths), None
        ):
            return found
        manifest = self.layout.manifests.get(path, {}) if depth < 2 else {}
        given = [each for field in ("types", "typings", "main") if isinstance(each := manifest.get(field), str)]
        inside = (self.typings_file(posixpath.join(path, each), depth + 1) for each in given)
        index = posixpath.join(path, "index.d.ts")
        return next(filter(None, inside), index if index in paths else None)


def _conditions(target: object, without: str) -> Iterator[str]:
    if isinstance(target, str):
        yield target
    elif isinstance(target, list):
        for each in target:
            yield from _conditions(each, without)
    elif isinstance(target, dict):
        # One that has only the other condition is still found by bundlers.
        kept = [
            each for condition, each in target.items() if condition != without and not condition.startswith("types@")
        ]
        for each in kept or target.values():
            yield from _conditions(each, without)
