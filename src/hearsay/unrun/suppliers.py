"""Searches all that could supply a tool's word: the tool, the project, what the tool builds on, and plug-ins."""

import re
from collections.abc import Mapping
from functools import partial

from hearsay.code.releases.environment import Environment
from hearsay.model.errors import SourceError
from hearsay.model.packages import Package
from hearsay.model.words import well_known_on
from hearsay.net.concurrency import attempt
from hearsay.project import formats
from hearsay.sources.packages.registries import manifest_of
from hearsay.sources.packages.vocabulary import Vocabulary, squeezed, vocabulary_of
from hearsay.unrun.files import Files
from hearsay.unrun.kinds import SCRIPTS
from hearsay.unrun.said import Said, Tool

MAX_SEARCHED = 120  # releases, for one tool
OTHER_PLATFORM = re.compile(
    r"darwin|win32|windows|android|bsd|sunos|aix|arm|ia32|ppc|s390|riscv|loong|mips|musl|wasm|openharmony|fsevents|^@types/"
)


class Suppliers:
    def __init__(self, tool: Tool, files: Files) -> None:
        self._tool, self._project, self._fetcher = tool, files.project, files.fetcher
        self._ecosystem, self._name = tool.pin.ecosystem, tool.pin.name
        workspace = files.project.workspace(f"{tool.folder}/." if tool.folder else None, self._ecosystem)
        self._environment = Environment(files.fetcher, workspace)
        self.searched = {self._name}
        self.unread: list[str] = []  # the packages that may have any word

    async def lacking(self, words: list[Said], of_the_tool: Vocabulary) -> list[Said]:
        """The words that nothing spells. The cheapest places are searched first."""
        left = [said for said in words if not said.is_in(of_the_tool, is_the_tool=True)]
        left = await self._fetcher.run(lambda: [said for said in left if not self._is_the_projects(said)])
        left = await self._not_in(left, [(self._name, self._tool.version)], goes_deep=self._ecosystem == "npm")
        plugins = await self._fetcher.run(self._possible_plugins) if left else []
        return await self._not_in(left, await self._releases_of(dict.fromkeys(plugins)), goes_deep=False)

    def _is_the_projects(self, said: Said) -> bool:
        """Its own plug-in, or a script that is given the flag, would spell it."""
        parts = re.split(r"[-_]", said.word.removeprefix("no-"))
        spelled = re.compile("[-_]?".join(map(re.escape, parts)) + r"\b", re.IGNORECASE)
        start, end = said.stretch
        for path, text in self._project.code(self._ecosystem).items():
            for at in (found.start() for found in spelled.finditer(text)):
                is_itself = path == said.document.location and start <= at < end
                if not is_itself and not text[at - 1 : at].isalnum():
                    return True
        return False

    def _possible_plugins(self) -> list[str]:
        """What the project's scripts name after the tool, and all that it declares."""
        pins = self._environment.workspace.pins.values()
        self.unread += [pin.name for pin in pins if pin.is_private and not self._project.is_member(pin.name)]
        declared = [pin.name for pin in pins if not pin.is_private and (pin.is_direct or self._name in pin.name)]
        return [*sorted(self._named_after_the_tool()), *sorted(declared, key=lambda name: self._name not in name)]

    def _named_after_the_tool(self) -> set[str]:
        tree, named = self._project.tree, re.compile(rf"(?<![\w-]){re.escape(self._name)}-[a-z][a-z\d-]*")
        paths = [path for path in tree.paths if SCRIPTS.search(path) or formats.is_project_file(path)]
        contents = tree.read_all([path for path in paths if not formats.is_lock(path)])
        texts = (data.decode(errors="replace") for data in contents if data)
        return {name for text in texts for name in named.findall(text) if well_known_on(name)}

    async def _releases_of(self, ranges: Mapping[str, str | None]) -> list[tuple[str, str]]:
        """Of the packages that have not been searched yet."""
        releases = []
        for name, wanted in ranges.items():
            if name in self.searched or (self._ecosystem == "npm" and OTHER_PLATFORM.search(name)):
                continue
            self.searched.add(name)
            chosen = await attempt(self._fetcher.run(partial(self._environment.choose, name, wanted)))
            if isinstance(chosen, SourceError) or len(self.searched) > MAX_SEARCHED:
                self.unread.append(name)
            else:
                releases.append((name, chosen.version))
        return releases

    async def _not_in(self, left: list[Said], releases: list[tuple[str, str]], *, goes_deep: bool) -> list[Said]:
        """What the tool and its parts need is searched too and, if it `goes_deep`, what those need in turn."""
        for name, version in releases:
            if not left:
                break
            vocabulary = await attempt(vocabulary_of(self._fetcher.lookup, self._ecosystem, name, version))
            if isinstance(vocabulary, SourceError):
                self.unread.append(name)
                continue
            is_a_part = name != self._name and squeezed(self._name.rpartition("/")[2]) in squeezed(name)
            left = [said for said in left if not said.is_in(vocabulary, is_the_tool=is_a_part)]
            if left and (name == self._name or is_a_part or goes_deep):
                releases += await self._releases_of(await self._needs_of(name, version))
        return left

    async def _needs_of(self, name: str, version: str) -> dict[str, str | None]:
        listing = Package(name=name, url="", releases=())
        manifest = await manifest_of(self._fetcher.lookup, self._ecosystem, listing, version)
        needs = (manifest.dependencies or ()) if manifest else ()
        return {need.name: need.range or None for need in needs if _is_installed(need.quote)}


def _is_installed(quote: str) -> bool:
    return "extra ==" not in quote and "peerDependencies" not in quote
