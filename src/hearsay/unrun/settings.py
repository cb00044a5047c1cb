"""The keys of tools' settings, each with the tool whose table or file it stands in."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

OWN_FILE = re.compile(r"(?:^|/)\.?([a-z][\w-]*?)(?:rc|\.config)?(?:\.(?:toml|jsonc?|ya?ml))?$")
TSCONFIG = re.compile(r"(?:^|/)tsconfig[\w.-]*\.json$")
# A table of any other name may have keys that are the user's own.
TABLES_OF_OPTIONS = ("ini_options", "options", "compilerOptions", "lint", "format", "run", "report")
KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]+")


class Setting(NamedTuple):
    tool: str
    key: str
    at: int
    is_outermost: bool = False


def settings_in(path: str, text: str, tools: set[str]) -> Iterator[Setting]:
    """Raises ValueError if a file of one of the tools does not parse."""
    if path.endswith((".ini", ".cfg", ".flake8")):
        yield from (setting for setting in _in_ini(text) if setting.tool in tools)
        return
    for tool, table, heading in _tables_in(path, text, tools):
        if tool in tools and isinstance(table, dict):
            start = max(0, text.find(heading))
            for key in filter(KEY.fullmatch, _keys(table)):
                written = re.compile(rf"""(?m)(?:^[ \t]*|["'])({re.escape(key)})["']?\s*[=:]""")
                if found := written.search(text, start):
                    yield Setting(tool, key, found.start(1), is_outermost=key in table and tool != "typescript")


def _tables_in(path: str, text: str, tools: set[str]) -> Iterator[tuple[str, object, str]]:
    """Each with its tool, and the words with which it starts."""
    if path.endswith("pyproject.toml"):
        yield from ((tool, table, f"[tool.{tool}") for tool, table in tomllib.loads(text).get("tool", {}).items())
    elif path.endswith("package.json"):
        yield from ((tool, table, f'"{tool}": {{') for tool, table in _json(text).items())
    elif TSCONFIG.search(path) and "typescript" in tools:
        yield "typescript", _json(text).get("compilerOptions"), ""
    elif (named := OWN_FILE.search(path)) and named[1] in tools:
        if path.endswith(".toml"):
            yield named[1], tomllib.loads(text), ""
        elif text.lstrip().startswith("{"):
            yield named[1], _json(text), ""


def _json(text: str) -> dict[str, Any]:
    """With comments and trailing commas, which YAML's parser takes."""
    bare = re.sub(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text)
    import yaml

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


def _in_ini(text: str) -> Iterator[Setting]:
    tool = ""
    for found in re.finditer(rf"(?m)^(?:\[(?:tool:)?(.*)\]|({KEY.pattern}) *[=:])", text.replace("\r", "\n")):
        if found[2]:
            yield Setting(tool, found[2], found.start(2))
        else:
            tool = found[1] if found[1] != "tox" else ""  # its own section also holds the user's variables
