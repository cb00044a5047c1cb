"""Which imports lead to the project's own files: paths, aliases, base folders and workspaces."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from hearsay.project import Project, is_own, workspaces
from hearsay.project.source_files import ENDINGS, TYPINGS, top_of

SCRIPTS = ENDINGS["npm"]
CONFIGURATION = re.compile(
    r"(?:[jt]sconfig[\w.-]*\.json|deno\.jsonc?|package\.json|\.babelrc[\w.]*|[\w.-]*(?:config|conf|webpack)[\w.-]*\.[cm]?[jt]s)"
)
ALIASES = re.compile(
    r"""(?:["']?(?:paths|alias\w*|moduleNameMapper|imports|browser|fallback|extraNodeModules|patchedDependencies|externals)["']?\s*[:=]\s*(?:\w+\()?[\[{]|\.alias\b)"""
)
KEY = re.compile(r"""["'/]\^?(@?[\w.-]+(?:\\?/[\w.-]+)?)[^"'\s]*["'/]\s*[:,\]]|([\w$]+)\s*[:=]""")
REDIRECTED = re.compile(r"""["'](@?[\w./-]+)["']\s*:\s*["'](?:npm:@?[a-z]|patch:|file:|link:|git)""")
PATHS_ENTRY = re.compile(r""""([^"]+)"\s*:\s*\[\s*"([^"]+)\"""")
BASE_URL = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')
LONGEST_TABLE = 6000


class OwnModules:
    def __init__(self, project: Project) -> None:
        self._project = project

    def may_redirect(self, name: str, *, is_provided: bool) -> bool:
        """Whether an import of this name may lead somewhere other than to the published package."""
        scope = name.partition("/")[0]
        if name in self._aliases or scope in self._aliases:
            return True
        return name in self._beside_base_url if is_provided else scope.lstrip("@") in self._names

    def path_of(self, specifier: str, importer: str) -> str | None:
        if specifier.startswith("."):
            targets = [posixpath.join(posixpath.dirname(importer), specifier)]
        else:
            targets = [*self._by_paths(specifier, importer), *self._in_a_member(specifier)]
        return next(filter(None, map(self._file_at, targets)), None)

    def _file_at(self, target: str) -> str | None:
        """TypeScript imports `a.ts` as "./a.js". A file with variants for platforms may be any of them."""
        path, paths = posixpath.normpath(target), self._project.tree.paths
        stem = re.sub(r"\.[cm]?jsx?$", "", path)
        if any(f"{stem}.{platform}{ending}" in paths for platform in ("native", "ios", "web") for ending in SCRIPTS):
            return None
        files = [path, *(stem + ending for ending in SCRIPTS), *(f"{path}/index{ending}" for ending in SCRIPTS)]
        return next(
            (file for file in files if file in paths and file.endswith(SCRIPTS[:-2]) and not file.endswith(TYPINGS)),
            None,
        )

    def _by_paths(self, specifier: str, importer: str) -> Iterator[str]:
        """By the `paths` and `baseUrl` of the nearest TypeScript settings."""
        for folder in workspaces.above(importer):
            for path, text in self._configuration.items():
                if posixpath.dirname(path) == folder and re.search(r"[jt]sconfig[\w.-]*\.json$", path):
                    bases = [posixpath.join(folder, base) for base in BASE_URL.findall(text)]
                    table = re.search(r'"paths"\s*:\s*\{', text)
                    for pattern, target in PATHS_ENTRY.findall(_block(text, table.end())) if table else ():
                        start, star, _ = pattern.partition("*")
                        if specifier.startswith(start) if star else specifier == start:
                            yield posixpath.join(*(bases[:1] or [folder]), target.replace("*", specifier[len(start) :]))
                    yield from (posixpath.join(base, specifier) for base in bases)

    def _in_a_member(self, specifier: str) -> Iterator[str]:
        """A workspace's entry point is mostly built from a file of the same name under src/."""
        name = top_of(specifier, "npm")
        if name not in self._members:
            return
        (folder, manifest), subpath = self._members[name], specifier.removeprefix(name)
        exports = manifest.get("exports")
        entry = exports.get(f".{subpath}", exports) if isinstance(exports, dict) else exports
        declared = re.findall(r'"\./([^"]+)"(?!:)', json.dumps(entry)) or [
            subpath[1:] or str(manifest.get("main", "index"))
        ]
        for target in declared:
            source = re.sub(r"^(?:\./)?(?:(?:dist|lib|build|src)/)?", "src/", target)
            yield from (posixpath.join(folder, target), posixpath.join(folder, source))

    @cached_property
    def _members(self) -> dict[str, tuple[str, dict[str, object]]]:
        members = {}
        for path, text in self._configuration.items():
            try:
                manifest = json.loads(text) if path.endswith("package.json") else {}
                members[str(manifest["name"])] = (posixpath.dirname(path), manifest)
            except (ValueError, LookupError, TypeError, RecursionError):
                continue
        return members

    @cached_property
    def _configuration(self) -> dict[str, str]:
        tree = self._project.tree
        paths = [
            path for path in tree.paths if CONFIGURATION.fullmatch(path.rpartition("/")[2]) and is_own(path.lstrip("."))
        ]
        return {
            path: data.decode(errors="replace") for path, data in zip(paths, tree.read_all(paths), strict=True) if data
        }

    @cached_property
    def _aliases(self) -> set[str]:
        found = set()
        for text in self._configuration.values():
            for table in ALIASES.finditer(text):
                keys = KEY.findall(_block(text, table.end()))
                found |= {top_of((quoted or bare).replace("\\", ""), "npm") for quoted, bare in keys}
            found |= {name for name in REDIRECTED.findall(text) if re.search(r'"(?:overrides|resolutions)"', text)}
        patches = (posixpath.basename(path) for path in self._project.tree.paths if path.endswith(".patch"))
        return found | {re.split(r"[+@]\d|-npm-", name)[0].replace("+", "/").replace("__", "/") for name in patches}

    @cached_property
    def _names(self) -> set[str]:
        return {
            part.partition(".")[0]
            for path in self._project.tree.paths
            if path.endswith(SCRIPTS)
            for part in path.split("/")
        }

    @cached_property
    def _beside_base_url(self) -> set[str]:
        bases = {
            posixpath.normpath(posixpath.join(posixpath.dirname(path), base))
            for path, text in self._configuration.items()
            for base in BASE_URL.findall(text)
        }
        inside = (
            path.removeprefix(f"{base}/")
            for base in bases
            for path in self._project.tree.paths
            if base == "." or path.startswith(f"{base}/")
        )
        return {path.partition("/")[0].partition(".")[0] for path in inside if path.endswith(SCRIPTS)}


def _block(text: str, start: int) -> str:
    """Up to the bracket that closes the one before `start`. After `.alias`, the rest of the statement."""
    if text[start - 1] not in "[{":
        return text[start : start + 200].partition("\n")[0]
    depth = 1
    for found in re.finditer(r"[\[\]{}]", text[start : start + LONGEST_TABLE]):
        depth += 1 if found[0] in "[{" else -1
        if not depth:
            return text[start : start + found.end()]
    return text[start : start + LONGEST_TABLE]
