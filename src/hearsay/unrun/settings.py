"""The keys of tools' settings, each with the tool whose table or file it stands in."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

OWN_FILE = re.compile(r"(?:^|/)\.?([a-z][\w-]*?)(?:rc|\.config)?(?:\.(?:toml|jsonc?|ya?ml))?$")
TSCONFIG = re.compile(r"(?:^|/)tsconfig[\w.-]*\.json$")
# A table of any other name may have keys that are the user's own.
TABLES_OF_OPTIONS = ("ini_options", "options", "compilerOptions", "lint", "format", "run", "report")
KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]+")


class Setting(NamedTuple):
    tool: str
    key: str
    at: int


def settings_in(path: str, text: str, tools: set[str]) -> Iterator[Setting]:
    """Raises ValueError if a file of one of the tools does not parse."""
    own = OWN_FILE.search(path)
    if path.endswith("pyproject.toml"):
        for tool, table in tomllib.loads(text).get("tool", {}).items():
            yield from _placed(tool, _keys(table), text, max(0, text.find(f"[tool.{tool}"))) if tool in tools else ()
    elif path.endswith((".ini", ".cfg", ".flake8")):
        yield from (each for each in _in_ini(text) if each.tool in tools)
    elif TSCONFIG.search(path) and "typescript" in tools:
        yield from _placed("typescript", _keys(_json(text).get("compilerOptions")), text, 0)
    elif path.endswith("package.json"):
        for tool, table in _json(text).items():
            is_its_table = tool in tools and isinstance(table, dict)
            yield from _placed(tool, _keys(table), text, max(0, text.find(f'"{tool}": {{'))) if is_its_table else ()
    elif own and own[1] in tools and (path.endswith(".toml") or text.lstrip().startswith("{")):
        yield from _placed(own[1], _keys(tomllib.loads(text) if path.endswith(".toml") else _json(text)), text, 0)


def _json(text: str) -> dict[str, Any]:
    """With comments and trailing commas, which YAML's parser takes."""
    bare = re.sub(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text)
    try:
        return dict(yaml.load(bare.expandtabs(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {})
    except (yaml.YAMLError, TypeError) as error:
        raise ValueError(error) from None


def _keys(table: object) -> Iterator[str]:
    for key, value in table.items() if isinstance(table, dict) else ():
        if not isinstance(value, dict):
            yield key
        elif key in TABLES_OF_OPTIONS:
            yield from _keys(value)


def _placed(tool: str, keys: Iterator[str], text: str, start: int) -> Iterator[Setting]:
    for key in filter(KEY.fullmatch, keys):
        if found := re.compile(rf"""(?m)(?:^[ \t]*|["'])({re.escape(key)})["']?\s*[=:]""").search(text, start):
            yield Setting(tool, key, found.start(1))


def _in_ini(text: str) -> Iterator[Setting]:
    tool = ""
    for found in re.finditer(rf"(?m)^(?:\[(?:tool:)?(.*)\]|({KEY.pattern}) *[=:])", text.replace("\r", "\n")):
        if found[2]:
            yield Setting(tool, found[2], found.start(2))
        else:
            tool = found[1] if found[1] != "tox" else ""  # its own section also holds the user's variables
