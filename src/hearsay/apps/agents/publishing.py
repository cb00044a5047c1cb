"""The titles, bodies and messages that a command would put before people."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.apps.agents.shell import Simple


class Publisher(NamedTuple):
    command: str  # a pattern for its first plain words
    texts: str  # the flags that take a text
    files: str  # those that take a file, or - for standard input


PUBLISHERS = [
    Publisher("git (commit|tag|merge|notes)", "-m --message", "-F --file"),
    Publisher("gh (pr|issue) (close|reopen)", "-c --comment", ""),
    Publisher(
        "gh (pr|issue) (create|new|edit|comment|review|merge)", "-t --title -b --body --subject", "-F --body-file"
    ),
    Publisher("gh release (create|new|edit)", "-t --title -n --notes", "-F --notes-file"),
    Publisher("glab (mr|issue) (create|new|update|note|comment|merge)", "-t --title -d --description -m --message", ""),
    Publisher("glab release create", "-n --name -N --notes", "-F --notes-file"),
]
TAKES_VALUE = ("-C", "-c", "-R", "--repo", "--git-dir", "--work-tree", "--hostname")
API_FIELD = re.compile(r"(?:-[fF]|--(?:raw-)?field=)?(?:\w+\[\]\[)?(?:title|body|description)\]?=(.*)", re.DOTALL)


def published_by(command: Simple) -> Iterator[str]:
    words, state = command.words, command.state.copy()

    def content(name: str) -> str:
        return command.stdin if name in ("-", "", "/dev/stdin") else state.content(name)

    plain: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if before == "-C" and len(plain) == 1:
            state.folder = state.path(word)
        elif not word.startswith("-") and before not in TAKES_VALUE:
            plain.append(word)
    if plain[:2] in (["gh", "api"], ["glab", "api"]):
        fields = (found[1] for word in words if (found := API_FIELD.fullmatch(word)))
        yield from (content(each[1:]) if each.startswith("@") else each for each in fields)
    elif publisher := next((each for each in PUBLISHERS if re.match(f"{each.command} ", f"{' '.join(plain)} ")), None):
        for flag, value in _flags(words, {*publisher.texts.split(), *publisher.files.split()}):
            yield value if flag in publisher.texts.split() else content(value)


def _flags(words: list[str], wanted: set[str]) -> Iterator[tuple[str, str]]:
    rest = iter(words)
    for word in rest:
        # Switches may share a dash with the flag, as in -am.
        found = re.fullmatch(
            r"(--[\w-]+)(?:=(.*))?|-[aqsv]*([a-zA-Z])=?(.+)?", re.sub(r"^-n(?=m)", "-", word), re.DOTALL
        )
        if found and (flag := found[1] or f"-{found[3]}") in wanted:
            value = found[2] if found[1] else found[4]
            yield flag, next(rest, "") if value is None else value
