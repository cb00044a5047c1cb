"""pylock.toml (PEP 751)."""

import tomllib

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of


def parse(text: str) -> Facts:
    locked = tuple(
        Locked(
            entry["name"],
            entry.get("version"),
            LOCAL if entry.keys() & {"vcs", "directory", "archive"} else host_of(entry.get("index", "")),
        )
        for entry in tomllib.loads(text).get("packages", ())
    )
    return Facts(ecosystem="pypi", locked=locked)
