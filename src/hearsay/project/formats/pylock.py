"""pylock.toml (PEP 751)."""

import tomllib
from typing import Any

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of


def parse(text: str) -> Facts:
    locked = tuple(
        Locked(
            entry["name"],
            entry.get("version"),
            LOCAL if entry.keys() & {"vcs", "directory", "archive"} else host_of(entry.get("index") or _url_of(entry)),
        )
        for entry in tomllib.loads(text).get("packages", ())
    )
    return Facts(ecosystem="pypi", locked=locked)


def _url_of(entry: dict[str, Any]) -> str:
    files = [*entry.get("wheels", ()), *filter(None, [entry.get("sdist")])]
    return str(files[0].get("url") or files[0].get("path", "")) if files else ""
