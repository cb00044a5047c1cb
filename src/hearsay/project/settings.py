"""A project's own settings, from hearsay.toml or pyproject.toml."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from hearsay.model.ecosystems import ecosystem_named
from hearsay.model.errors import InputError, SettingsError
from hearsay.model.text import decode_text
from hearsay.project.trees import Tree

FILES = ("hearsay.toml", "pyproject.toml")


class ProjectSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int = 1
    ignore: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    ecosystem: str | None = None
    skip: tuple[
        Literal["fresh", "lowest", "runtime", "imports", "examples", "tools", "models"], ...
    ] = ()  # since version 2


def settings_of(tree: Tree) -> ProjectSettings:
    name = next(filter(tree.has, FILES), None)
    try:
        text = decode_text(tree.read(name) or b"", name) if name else ""
        if name != "hearsay.toml" and "tool.hearsay" not in text:
            return ProjectSettings()
        import tomllib

        document = tomllib.loads(text)
        own = document.get("tool", {}).get("hearsay", document if name == "hearsay.toml" else {})
        settings = msgspec.convert(own, ProjectSettings)
        if settings.version > 2:
            raise InputError(f"it has format version {settings.version}; upgrade Hearsay to read it")
        return replace(settings, ecosystem=settings.ecosystem and ecosystem_named(settings.ecosystem).name)
    except (ValueError, InputError, AttributeError) as error:
        allowed = " (only ignore, private, ecosystem and skip can be set here)" if "unknown field" in str(error) else ""
        raise SettingsError(f"{name}: {error}{allowed}") from None
