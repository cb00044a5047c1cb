"""The packages that install commands name."""

import re
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from hearsay.model.claims import Naming
from hearsay.model.patterns import pattern
from hearsay.model.words import GRAMMAR, is_ordinary
from hearsay.project.requirement import Requirement, at_version, python_requirement, versioned


class Installer(NamedTuple):
    command: str
    read: Callable[[str], Requirement | None]
    runs: bool = False  # its first argument is a program, which may be a local one; the rest are the program's


_npm = partial(at_version, "npm")
INSTALLERS = [
    Installer(
        r"pip[\d.]* (?:-q )?install|uv (?:tool install|add)|(?:poetry|pdm|rye) add|(?:pipx|pipenv) install",
        python_requirement,
    ),
    Installer(r"uvx|pipx run|uv tool run", python_requirement, runs=True),
    Installer(r"(?:p?npm|bun) (?:-[gw] |--filter[ =]\S+ )?(?:install|add|i)|yarn (?:global |workspace \S+ )?add", _npm),
    Installer(r"npx|bunx|(?:pnpm|yarn) dlx", _npm, runs=True),
    Installer(r"cargo (?:add|install)", partial(at_version, "cargo")),
    Installer(
        r"go (?:get|install)", lambda word: at_version("go", word) if re.match(r"[\w-]+\.[\w.-]+/", word) else None
    ),
    Installer(
        r"gem install|bundle add", lambda word: versioned("rubygems", word.partition(":")[0], word.partition(":")[2])
    ),
    Installer(
        r"dotnet (?:add (?:\S+ )?package|package add|tool install)|Install-Package", partial(at_version, "nuget")
    ),
]
COMMAND = pattern(r"(?<![\w@.-])(?:" + "|".join(f"({each.command})" for each in INSTALLERS) + r")(?= )")
PROGRAM = pattern(r"pip|uv|poetry|pdm|rye|np[mx]|bun|yarn|cargo|go |gem |dotnet|Install-")
END = pattern(r"&&|\|\||;(?=\s|$)|\s[|#&]|\s\d?>>?\s?[/&$.a-z]|\s<\s|`|\)(?=[\s.]|$)")
SWITCHES = set(
    """-U -q -qq -y -g -D -E -O -P -S -B -W -I -u --upgrade --quiet --yes --global --dev --user --pre --system --exact
    --force --force-reinstall --break-system-packages --ignore-installed --ignore-scripts --legacy-peer-deps --frozen
    --locked --production --verbose --silent --peer --tilde --dry-run --prefer-binary --prefer-offline --require-hashes
    --disable-pip-version-check --include-deps --prerelease --allow-prereleases --workspace-root --lock""".split()
)
VERSION_FLAGS = {"-v", "--version", "--vers", "-Version"}
OWN_SOURCE = pattern(
    r"(?:^|\s)(?:-[if]|--(?:extra-)?index(?:-url)?|--default-index|--find-links|--no-index|--(?:@\S+:)?registry|"
    r"--source|"
    r"--git|--path|--workspace(?=\s*$))(?:[\s=]|$)|(?i:INDEX(?:_URL)?=|_registry=)"
)


def may_install(text: str) -> bool:
    """A quick look, for a command, a package URL or a piece of a manifest."""
    return "pkg:" in text or '":' in text or bool(PROGRAM.search(text) and COMMAND.search(text))


def requirements_in(line: str, *, is_code: bool) -> Iterator[tuple[int, Requirement]]:
    """Each requirement, with the place of its command in the line."""
    commands = list(COMMAND.finditer(line))
    for found, end in zip(commands, [*(each.start() for each in commands[1:]), len(line)], strict=False):
        installer = INSTALLERS[(found.lastindex or 1) - 1]
        if is_code and re.search(r"(?:^|\s)(?:#|//)|\becho\b", line[max(0, found.start() - 300) : found.start()]):
            return
        arguments = END.split(line[found.end() : end], maxsplit=1)[0]
        private = bool(OWN_SOURCE.search(line[max(0, found.start() - 200) : found.end()] + arguments))
        for requirement in _read(installer, _split(arguments, is_code), is_code):
            yield found.start(), requirement._replace(private=private or requirement.private)


def _split(arguments: str, is_code: bool) -> list[str]:
    arguments = re.sub(r"(?<=\s)[–—](?=\w\w)", "--", re.sub(r"(?<=\s)[–—](?=\w\b)", "-", arguments))
    try:
        return shlex.split(arguments)
    except ValueError:
        return [] if is_code else arguments.split()


def _read(installer: Installer, words: list[str], is_code: bool) -> list[Requirement]:
    found: list[Requirement] = []
    version = None
    for flag, word in _arguments(words):
        if flag in VERSION_FLAGS and word.lstrip("~>=^ ")[:1].isdigit():
            version = word
        elif flag in (None, "-v", "--from", "--spec") or (installer.runs and flag in ("-p", "--package")):
            name = word if is_code else word.rstrip(".,:!")
            requirement = installer.read(name)
            is_a_word = requirement and not requirement.version and is_ordinary(requirement.name)
            if not is_code and (requirement is None or (is_a_word and not _is_sole_argument(name, words))):
                return [each for each in found if not each.name.isalpha() or each.version]  # the sentence goes on
            if installer.runs:
                return [_of_a_program(requirement, is_named=bool(flag) or "/" in name)] if requirement else []
            if requirement:
                may_be_prose = not is_code and requirement.name.isalpha() and not requirement.version
                is_unsure = may_be_prose and (len(words) > 1 or name != word or is_a_word)
                found.append(requirement._replace(naming=Naming.LIKELY) if is_unsure else requirement)
            if name != word:
                break
    if version and len(found) == 1 and found[0].ecosystem not in ("pypi", "npm"):
        return [found[0]._replace(version=version)]
    return found


def _arguments(words: list[str]) -> Iterator[tuple[str | None, str]]:
    """Each word that is no flag, with the flag whose value it may be. An unknown flag is taken to have one."""
    flag = None
    for word in words:
        if word.startswith("-"):
            flag = None if "=" in word or word in SWITCHES or word.startswith(("--no-", "--save")) else word
        else:
            yield flag, word
            flag = None


def _of_a_program(requirement: Requirement, *, is_named: bool) -> Requirement:
    is_package = is_named or requirement.version or requirement.ecosystem == "pypi"
    return requirement._replace(naming=Naming.SURE if requirement.version else Naming.LIKELY, is_command=not is_package)


def _is_sole_argument(name: str, words: list[str]) -> bool:
    """As in "pip install anchor", but not in "npm install fails"."""
    plain = [word for word in words if not re.match(r"-|\d", word)]
    return plain == [name] and name.lower() not in GRAMMAR and not name.endswith(("s", "ed", "ing", "ly"))
