"""The flags, subcommands and keys that a project's files give to each of its locked tools."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hearsay.model.ecosystems import loose_name
from hearsay.model.packages import Package
from hearsay.model.pins import Pin, Workspace
from hearsay.project.documents import Document
from hearsay.sources.packages.registries import npm
from hearsay.sources.packages.vocabulary import Vocabulary
from hearsay.unrun.commands import Command, commands_in
from hearsay.unrun.files import Files
from hearsay.unrun.kinds import SCRIPTS, SETTINGS, TEST
from hearsay.unrun.settings import settings_in
from hearsay.unrun.spelling import may_know

OF_NODE = re.compile(
    r"inspect|experimental|max-old|expose|trace|enable-source|no-warnings|loader|import|require|env-file|test|conditions|harmony"
)


class Said(NamedTuple):
    document: Document
    kind: Literal["flag", "subcommand", "setting"]
    word: str
    at: int
    is_outermost: bool = False  # of a setting: it stands directly in the tool's own table

    @property
    def written(self) -> str:
        return f"--{self.word}" if self.kind == "flag" else self.word

    @property
    def stretch(self) -> tuple[int, int]:
        return self.at, self.at + len(self.written)

    def is_in(self, vocabulary: Vocabulary, *, is_the_tool: bool) -> bool:
        return may_know(vocabulary, self.word, is_flag=self.kind == "flag", is_the_tool=is_the_tool)


class Tool(NamedTuple):
    pin: Pin
    command: str  # empty where it is known to be the package's own: a module, or a table of settings
    folder: str | None

    @property
    def version(self) -> str:
        return self.pin.version or ""

    @property
    def title(self) -> str:
        return f"{self.pin.name} {self.version}"


def said_to_tools(files: Files) -> Iterator[tuple[Tool, Said]]:
    for document in files.named(SCRIPTS):
        if not TEST.search(document.location or ""):  # a test may give a wrong flag on purpose
            for command in commands_in(document.location or "", document.text):
                yield from _in_command(command, document, files)
    for document in files.named(SETTINGS):
        try:
            yield from _in_settings(document, files)
        except ValueError:
            files.leave_out("settings", document)


def _locked_in(workspace: Workspace) -> dict[str, Pin]:
    return {key: pin for key, pin in workspace.pins.items() if pin.version and pin.is_direct and not pin.is_private}


def _in_command(command: Command, document: Document, files: Files) -> Iterator[tuple[Tool, Said]]:
    for ecosystem in ("pypi", "npm"):
        workspace = files.project.workspace(document.location, ecosystem)
        pins = _locked_in(workspace)
        flags = (flag for flag in command.flags(set(pins)) if ecosystem == "pypi" or not OF_NODE.match(flag[0]))
        words = [Said(document, "flag", word, at) for word, at in flags]
        if command.subcommand and not _is_an_argument(command.subcommand[0], document, files):
            words.append(Said(document, "subcommand", *command.subcommand))
        if words and (pin := _provider_of(command.program, pins, files)):
            is_its_module = command.is_module and loose_name(command.program) == loose_name(pin.name)
            tool = Tool(pin, "" if is_its_module or ecosystem == "npm" else command.program, workspace.folder)
            yield from ((tool, said) for said in words)


def _is_an_argument(word: str, document: Document, files: Files) -> bool:
    """The name of a file or a folder, be it one that the script makes."""
    is_a_path = any(word in re.split(r"[/.]", path) for path in files.project.tree.paths)
    return is_a_path or f"{word}/" in document.text or f"/{word}" in document.text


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


def _in_settings(document: Document, files: Files) -> Iterator[tuple[Tool, Said]]:
    path = document.location or ""
    workspace = files.project.workspace(path, "pypi" if path.endswith((".toml", ".ini", ".cfg", ".flake8")) else "npm")
    if pins := _locked_in(workspace):
        for tool, key, at, is_outermost in settings_in(path, document.text, set(pins)):
            yield Tool(pins[tool], "", workspace.folder), Said(document, "setting", key, at, is_outermost)
