"""What a project's own files say of its JavaScript imports: aliases, patches, plug-ins and added types."""

import posixpath
import re
from collections.abc import Mapping
from functools import cached_property

from hearsay.code.model import Broken, Use
from hearsay.project import Project, is_own
from hearsay.project.documents import Document
from hearsay.project.source_files import ENDINGS, top_of

SCRIPTS = ENDINGS["npm"]
CONFIGURATION = re.compile(
    r"(?:[jt]sconfig[\w.-]*\.json|deno\.jsonc?|package\.json|\.babelrc[\w.]*|[\w.-]*(?:config|conf|webpack)[\w.-]*\.[cm]?[jt]s)"
)
ALIASES = re.compile(
    r"""(?:["']?(?:paths|alias\w*|moduleNameMapper|imports|browser|fallback|extraNodeModules|patchedDependencies|externals)["']?\s*[:=]\s*(?:\w+\()?[\[{]|\.alias\b)"""
)
KEY = re.compile(r"""["'/]\^?(@?[\w.-]+(?:\\?/[\w.-]+)?)[^"'\s]*["'/]\s*[:,\]]|([\w$]+)\s*[:=]""")
REDIRECTED = re.compile(r"""["'](@?[\w./-]+)["']\s*:\s*["'](?:npm:@?[a-z]|patch:|file:|link:|git)""")
PLUG_IN_CALL = re.compile(
    r"\.(?:use|extend|mixin|plugin|register|decorate\w*|add(?:Method|Property)\w*|install)\(\s*(?!\(|async\b|function\b|[\"'`]|\w+\s*=>)"
)
# A call that takes one name and whose result is dropped is made to change that thing.
HANDED_OVER = re.compile(r"(?m)(?:^|; )(?!console\.)[\w$.]+\(([\w$]+)\)(?:;|$)")
LONGEST_TABLE = 6000


class ProjectJavaScript:
    def __init__(self, project: Project) -> None:
        self._project = project

    def standing_of(self, top: str, document: Document, *, is_provided: bool) -> str:
        """An alias or a base folder may lead an import somewhere other than to the published package."""
        scope = top.partition("/")[0]
        if top in self._aliases or scope in self._aliases or (is_provided and top in self._beside_base_url):
            return "shadowed" if is_provided else "own"
        return "own" if not is_provided and scope.lstrip("@") in self._names else "library"

    def supplies(self, use: Use, broken: Broken) -> bool:
        return _is_supplied(use, broken, self._project.code("npm"))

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
            for base in re.findall(r'"baseUrl"\s*:\s*"([^"]*)"', text)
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


def _is_supplied(use: Use, broken: Broken, texts: Mapping[str, str]) -> bool:
    package = re.escape(top_of(use.module.removeprefix("node:"), "npm"))
    declares = re.compile(rf"""declare module ["'](?:node:)?{package}[/"']""")
    if use.kind == "module":
        return any(f"declare module {quote}{use.module}{quote}" in text for text in texts.values() for quote in "\"'")
    word = re.compile(rf"(?<![\w$]){re.escape(use.name)}(?![\w$])")
    imports = re.compile(rf"""["'](?:node:)?{package}[/"']""")
    assigns = re.compile(
        rf"""\.{re.escape(use.name)}\s*[|?]{{0,2}}=(?![=>])"""
        rf"""|(?:defineProperty\([^,]+,|\.(?:define|decorate|register)\w*\()\s*["']{re.escape(use.name)}["']"""
    )
    is_of_instance = any(step[0] == "(" for step in use.steps[1:])
    for text in texts.values():
        has_word = use.name in text and word.search(text)
        if has_word and (declares.search(text) or (broken.lack.extensible and "declare global" in text)):
            return True
        if (
            broken.lack.extensible
            and has_word
            and any("this" not in text[max(0, found.start() - 4) : found.start()] for found in assigns.finditer(text))
        ):
            return True
        if not broken.lack.extensible or not imports.search(text):
            continue
        if any(_is_module(name, package, text) for name in HANDED_OVER.findall(text)):
            return True
        for call in PLUG_IN_CALL.finditer(text):
            # A plug-in that is written out adds what it spells. One that is only named may add anything.
            given = _block(text, call.end() + 1) if text[call.end() : call.end() + 1] == "{" else None
            receiver = re.split(r"[^\w$]", text[max(0, call.start() - 60) : call.start()])[-1]
            if word.search(given) if given is not None else _is_module(receiver, package, text) or is_of_instance:
                return True
    return False


def _is_module(variable: str, package: str, text: str) -> bool:
    imported = rf"""(?<![\w$]){re.escape(variable)}\b[^;\n(]*(?:from |require\()["'](?:node:)?{package}[/"']"""
    return bool(re.search(imported, text))
