"""The commands in a project's scripts, with the long flags that each is given."""

import re
from collections.abc import Iterator
from typing import NamedTuple

NPM_SCRIPTS = re.compile(r'"scripts"\s*:\s*\{((?:\s*"[^"]*"\s*:\s*"(?:\\.|[^"\\])*"\s*,?)*)')
NPM_SCRIPT = re.compile(r':\s*"((?:\\.|[^"\\])*)"')
SUBPROCESS = re.compile(r"\b(?:subprocess\.\w+|check_call|check_output|Popen)\(\s*\[([^\[\]]*)\]")
WORD = re.compile(
    r"""(?P<end>&&|\|\|?|;|\n|\$\(|`)|(?:^|(?<=\s))#.*|\\\r?\n|"""
    r"""(?P<word>(?:"[^"\n]*"|'[^'\n]*'|[^\s;|&`\\"'])+)""",
    re.MULTILINE,
)
LEADS_IN = re.compile(
    r"RUN|CMD|ENTRYPOINT|-|[\w-]+:|commands\w*|=|\w+=.*|exec|time|sudo|env|then|do|if|!|cross-env|--mount=.*"
)
LAUNCHERS = re.compile(
    r"(?:(?:uv|poetry|pdm|pipenv|hatch|rye) run|npx|bunx|(?:npm|pnpm|yarn) exec|pnpm|yarn)"
    r"(?: (?:--frozen|--locked|--no-sync|--no-install|--))* "
    r"|(?:python[\d.]*|sys\.executable|\$[({]\w*PY\w*[)}]|\{env_?python\}) -m "
)
PROGRAMS = set(
    "node python python3 npm npx pnpm yarn bun deno sh bash make git docker cargo go pip uv -m -c --exec -x".split()
)
PLAIN_WORD = re.compile(r"[a-z]{2,}(?:-[a-z]+)*")
FLAG = re.compile(r"--([A-Za-z][\w-]*[A-Za-z0-9])(?:=.*)?")


class Command(NamedTuple):
    program: str
    is_module: bool  # it is run by `python -m`
    arguments: list[tuple[str, int]]  # each with its offset

    @property
    def subcommand(self) -> tuple[str, int] | None:
        """A plain word that directly follows the program."""
        return next((first for first in self.arguments[:1] if PLAIN_WORD.fullmatch(first[0])), None)

    def flags(self, is_a_tool: set[str]) -> Iterator[tuple[str, int]]:
        """Up to where the arguments may be another program's."""
        previous = ""
        for word, at in self.arguments:
            is_passed_on = previous in ("run", "exec", "x") and not word.startswith("-")
            if (
                word == "--"
                or is_passed_on
                or (word.rpartition("/")[2] in PROGRAMS | is_a_tool and word != self.program)
            ):
                return
            if flag := FLAG.fullmatch(word):
                yield flag[1], at
            previous = word if not word.startswith("-") or previous not in ("run", "exec") else previous


def commands_in(path: str, text: str) -> Iterator[Command]:
    for start, script in _scripts_in(path, text):
        words: list[tuple[str, int]] = []
        for found in WORD.finditer(f"{script}\n"):
            if found["word"]:
                bare = found["word"].lstrip("[@(\"'")
                at = start + found.end() - len(bare)
                if word := bare.rstrip("],)\"'"):
                    words.append((word, at))
            elif found["end"]:
                yield from _command(words)
                words = []


def _scripts_in(path: str, text: str) -> Iterator[tuple[int, str]]:
    if path.endswith("package.json"):
        table = NPM_SCRIPTS.search(text)
        yield from (
            (each.start(1), each[1].replace('\\"', ' "'))
            for each in (NPM_SCRIPT.finditer(text, *table.span(1)) if table else ())
        )
    elif path.endswith(".py"):
        for found in SUBPROCESS.finditer(text) if "subprocess" in text else ():
            if re.match(r"""\s*(?:["']|sys\.executable)""", found[1]):
                yield found.start(1), re.sub(r"#.*|[\n,]", lambda each: " " * len(each[0]), found[1])
    else:
        yield 0, text


def _command(words: list[tuple[str, int]]) -> Iterator[Command]:
    is_module = False
    while words and words[0][0] not in ("name:", "description:"):
        if LEADS_IN.fullmatch(words[0][0]):
            words = words[1:]
        elif launcher := LAUNCHERS.match(
            " ".join([words[0][0].rpartition("/")[2], *(word for word, _ in words[1:8]), ""])
        ):
            words, is_module = words[launcher[0].count(" ") :], launcher[0].endswith("-m ")
        else:
            program = re.sub(r"^(?:.*/\.?bin|\$[({]\w*BIN\w*[)}])/", "", words[0][0])
            yield Command(program, is_module, words[1:])
            return
