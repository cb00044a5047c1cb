"""Flags and settings against the locked tool. One is contradicted only if nothing that could supply it spells it."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from hearsay.code.releases.environment import Environment
from hearsay.code.tally import Result
from hearsay.model.claims import Fields
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Workspace
from hearsay.model.text import counted
from hearsay.model.words import well_known_on
from hearsay.net.concurrency import attempt
from hearsay.project import formats
from hearsay.project.documents import Document
from hearsay.sources.packages.registries import manifest_of, npm
from hearsay.sources.packages.vocabulary import Vocabulary, squeezed, vocabulary_of
from hearsay.unrun.commands import SCRIPTS, commands_in
from hearsay.unrun.files import SETTINGS, Files, claim_at
from hearsay.unrun.settings import settings_in
from hearsay.unrun.spelling import may_know

MAX_SEARCHED = 120  # releases, for one tool
OTHER_PLATFORM = re.compile(
    r"darwin|win32|windows|android|bsd|sunos|aix|arm|ia32|ppc|s390|riscv|loong|mips|musl|wasm|openharmony|fsevents|^@types/"
)
OF_NODE = re.compile(
    r"inspect|experimental|max-old|expose|trace|enable-source|no-warnings|loader|import|require|env-file|test|conditions|harmony"
)


class Said(NamedTuple):
    document: Document
    word: str
    at: int
    is_flag: bool

    @property
    def written(self) -> str:
        return f"--{self.word}" if self.is_flag else self.word


class Tool(NamedTuple):
    pin: Pin
    command: str  # empty where it is known to be the package's own: a module, or a table of settings
    folder: str | None


async def check(files: Files) -> list[Result]:
    said: defaultdict[Tool, list[Said]] = defaultdict(list)
    for tool, each in await files.fetcher.run(lambda: [*_flags(files), *_keys(files)]):
        if each.document.is_reported(each.at, each.at + len(each.written)):
            said[tool].append(each)
    found = await asyncio.gather(*(_Search(tool, files).for_words(words) for tool, words in said.items()))
    return [result for own in found for result in own]


def _locked(files: Files, path: str | None) -> Iterator[tuple[Workspace, dict[str, Pin]]]:
    for ecosystem in ("pypi", "npm"):
        workspace = files.project.workspace(path, ecosystem)
        yield (
            workspace,
            {key: pin for key, pin in workspace.pins.items() if pin.version and pin.is_direct and not pin.is_private},
        )


def _flags(files: Files) -> Iterator[tuple[Tool, Said]]:
    for document in files.named(SCRIPTS):
        if re.search(r"(?:^|/)tests?/|(?:^|/)test_", document.location or ""):
            continue  # a test may give a wrong flag on purpose
        for command in commands_in(document.location or "", document.text):
            for workspace, pins in _locked(files, document.location):
                flags = list(command.flags(set(pins)))
                if flags and (pin := _provider_of(command.program, pins, files)):
                    is_module = command.is_module and loose_name(command.program) == loose_name(pin.name)
                    tool = Tool(pin, "" if is_module or pin.ecosystem == "npm" else command.program, workspace.folder)
                    own = (each for each in flags if pin.ecosystem == "pypi" or not OF_NODE.match(each[0]))
                    yield from ((tool, Said(document, word, at, True)) for word, at in own)


def _provider_of(program: str, pins: dict[str, Pin], files: Files) -> Pin | None:
    """On npm a manifest names the commands. On PyPI only the archive does, so a likely one is confirmed later."""
    if not pins or not re.fullmatch(r"[a-z][\w.-]+", program):
        return None
    if next(iter(pins.values())).ecosystem == "pypi":
        return pins.get(loose_name(program)) or pins.get(loose_name(program).partition("-")[0])

    def commands_of(pin: Pin) -> tuple[str, ...]:
        listing, fetcher = Package(name=pin.name, url="", releases=()), files.fetcher
        manifest = fetcher.once(
            ("bin", pin.name, pin.version),
            lambda: fetcher.wait(npm.manifest(fetcher.lookup, listing, pin.version or "")),
        )
        return (pin.name,) if not manifest or manifest.commands is None else manifest.commands

    letters = re.compile(".*".join(map(re.escape, program)))  # a command is its package's name, or cut from it
    likely = [pin for pin in pins.values() if letters.search(pin.name) or pin.name in program]
    return next((pin for pin in likely if not pin.name.startswith("@types/") and program in commands_of(pin)), None)


def _keys(files: Files) -> Iterator[tuple[Tool, Said]]:
    for document in files.named(SETTINGS):
        path = document.location or ""
        for workspace, pins in _locked(files, path):
            is_its_kind = path.endswith((".toml", ".ini", ".cfg", ".flake8")) == (workspace.ecosystem == "pypi")
            try:
                for tool, key, at in settings_in(path, document.text, set(pins)) if pins and is_its_kind else ():
                    yield Tool(pins[tool], "", workspace.folder), Said(document, key, at, False)
            except ValueError:
                files.gaps.append(f"Left out the settings in {path}: it does not parse.")


class _Search:
    def __init__(self, tool: Tool, files: Files) -> None:
        self._tool, self._files, self._lookup = tool, files, files.fetcher.lookup
        self._ecosystem, self._name, self._version = tool.pin.ecosystem, tool.pin.name, tool.pin.version or ""
        workspace = files.project.workspace(f"{tool.folder}/." if tool.folder else None, self._ecosystem)
        self._environment = Environment(files.fetcher, workspace)
        self._searched: set[str] = {self._name}
        self._unread: list[str] = []

    async def for_words(self, said: list[Said]) -> list[Result]:
        own = await attempt(vocabulary_of(self._lookup, self._ecosystem, self._name, self._version))
        if isinstance(own, SourceError):
            self._files.gaps.append(f"The flags and settings of {self._name} went unchecked. {own}")
            return []
        if self._tool.command and self._tool.command not in own.commands:
            return []
        left = [each for each in said if not may_know(own, each.word, is_flag=each.is_flag, is_the_tool=True)]
        left = await self._files.fetcher.run(lambda: [each for each in left if not self._is_the_projects(each)])
        left = await self._not_in(left, [(self._name, self._version)], is_the_tool=self._ecosystem == "npm")
        plugins = await self._files.fetcher.run(self._plugins) if left else {}
        left = await self._not_in(left, await self._releases(plugins), is_the_tool=False)
        return [await self._finding(each, own) for each in left]

    def _is_the_projects(self, said: Said) -> bool:
        """Its own plug-in, or a script that is given the flag, would spell it."""
        spelled = re.compile(
            "[-_]?".join(map(re.escape, re.split(r"[-_]", re.sub(r"^no-", "", said.word)))) + r"\b", re.IGNORECASE
        )
        for path, text in self._files.project.code(self._ecosystem).items():
            found = [
                each for each in spelled.finditer(text) if path != said.document.location or each.start() != said.at + 2
            ]
            if any(not text[each.start() - 1 : each.start()].isalnum() for each in found):
                return True
        return False

    def _plugins(self) -> dict[str, str | None]:
        """All that the project declares, and what any script of its names after the tool."""
        tree, pins = self._files.project.tree, self._environment.workspace.pins.values()
        self._unread += [pin.name for pin in pins if pin.is_private and not self._files.project.is_member(pin.name)]
        named = re.compile(rf"(?<![\w-]){re.escape(self._name)}-[a-z][a-z\d-]*")
        lists = [
            path
            for path in tree.paths
            if not formats.is_lock(path) and (SCRIPTS.search(path) or formats.is_project_file(path))
        ]
        texts = (data.decode(errors="replace") for data in tree.read_all(lists) if data)
        mentioned = {name for text in texts for name in named.findall(text) if well_known_on(name)}
        declared = [pin.name for pin in pins if not pin.is_private and (pin.is_direct or self._name in pin.name)]
        return dict.fromkeys([*sorted(mentioned), *sorted(declared, key=lambda name: self._name not in name)])

    async def _releases(self, wanted: dict[str, str | None]) -> list[tuple[str, str]]:
        releases = []
        for name in [each for each in wanted if each not in self._searched and not self._is_for_another_platform(each)]:
            self._searched.add(name)
            chosen = await attempt(self._files.fetcher.run(partial(self._environment.choose, name, wanted[name])))
            self._unread += [name] if isinstance(chosen, SourceError) or len(self._searched) > MAX_SEARCHED else []
            releases += [] if isinstance(chosen, SourceError) or name in self._unread else [(name, chosen.version)]
        return releases

    def _is_for_another_platform(self, name: str) -> bool:
        return self._ecosystem == "npm" and bool(OTHER_PLATFORM.search(name))

    async def _not_in(self, left: list[Said], releases: list[tuple[str, str]], *, is_the_tool: bool) -> list[Said]:
        """Those that neither the releases spell, nor what the tool or a plug-in of it builds on."""
        for name, version in releases:
            if not left:
                break
            vocabulary = await attempt(vocabulary_of(self._lookup, self._ecosystem, name, version))
            if isinstance(vocabulary, SourceError):
                self._unread.append(name)
                continue
            # A package that is named after the tool is a part of it, or a plug-in.
            is_its = name != self._name and squeezed(self._name.rpartition("/")[2]) in squeezed(name)
            left = [
                each for each in left if not may_know(vocabulary, each.word, is_flag=each.is_flag, is_the_tool=is_its)
            ]
            if left and (name == self._name or is_its or is_the_tool):
                manifest = await manifest_of(
                    self._lookup, self._ecosystem, Package(name=name, url="", releases=()), version
                )
                needed = [each for each in (manifest and manifest.dependencies) or () if _is_installed(each.quote)]
                releases += await self._releases({each.name: each.range or None for each in needed})
        return left

    async def _finding(self, said: Said, own: Vocabulary) -> Result:
        title, what = f"{self._name} {self._version}", "flag" if said.is_flag else "setting"
        fields = Fields(
            ecosystem=self._ecosystem,
            package=self._name,
            version=self._version,
            symbol=self._name,
            parameter=said.written,
        )
        statement = f"{title} has the {what} {said.written}."
        claim = claim_at(
            said.document,
            said.at,
            said.at + len(said.written),
            "parameter_exists",
            f"unknown-{what}",
            statement,
            fields,
        )
        around = counted(len(self._searched) - 1, "package")
        reason = f"{title} has no {what} `{said.written}`: the word is nowhere in it, nor in {around} around it."
        finding: Finding
        if self._unread:
            reason = (
                f"{title} does not spell `{said.written}`. It may come from {self._unread[0]}, which could not be read."
            )
            finding = Undecided("inconclusive", reason, warnings=(reason,))
        else:
            proof = Proof("artifact", own.url, f"{own.url.rpartition('/')[2]} does not contain {said.word}")
            finding = Decided(False, proof, reason, await self._who_has(said))
        return claim, finding

    async def _who_has(self, said: Said) -> str | None:
        plugin = f"{self._name}-{re.split(r'[-_]', said.word)[0]}"
        for name in (*([plugin] if self._ecosystem in well_known_on(plugin) else []), self._name):
            package = await attempt(
                self._files.fetcher.run(partial(self._files.fetcher.package, self._ecosystem, name))
            )
            if isinstance(package, Package) and package.latest:
                newest = await attempt(vocabulary_of(self._lookup, self._ecosystem, name, package.latest))
                if isinstance(newest, Vocabulary) and may_know(
                    newest, said.word, is_flag=said.is_flag, is_the_tool=True
                ):
                    if name == plugin:
                        return f"`{said.written}` is {plugin}'s, which you do not declare."
                    return f"{name} {package.latest} spells it."
        return None


def _is_installed(quote: str) -> bool:
    return "extra ==" not in quote and "peerDependencies" not in quote
