"""The simple commands in a shell script, with their words as the shell would make them. Nothing is run."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from hearsay.model.text import MAX_TEXT_BYTES, decode_text

UNKNOWN = "…"  # stands for what only running the script would tell
WRAPPERS = set("sudo env command exec time nice nohup timeout builtin".split())
POWERSHELL_STRING = re.compile(r"""@(['"])\r?\n(.*?)\r?\n\1@""", re.DOTALL)


class Simple(NamedTuple):
    words: list[str]
    stdin: str
    state: "State"


@dataclass
class State:
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)
    written: dict[Path, str] = field(default_factory=dict)  # by the script so far

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(name)))  # noqa: PTH111 - it never raises

    def content(self, name: str) -> str:
        if (path := self.path(name)) in self.written:
            return self.written[path]
        is_readable = os.path.isfile(path) and path.stat().st_size < MAX_TEXT_BYTES  # noqa: PTH113
        return decode_text(path.read_bytes(), name) if is_readable else UNKNOWN

    def copy(self) -> "State":
        return replace(self, variables=dict(self.variables), written=dict(self.written))


def commands_in(script: str, folder: Path) -> list[Simple]:
    reader = _Reader()
    reader.script(POWERSHELL_STRING.sub(lambda found: _quoted(found[2]), script), State(folder))
    return reader.found


def _quoted(text: str) -> str:
    return "'{}'".format(text.replace("'", "'\\''"))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class _Reader:
    def __init__(self) -> None:
        self.found: list[Simple] = []

    def script(self, text: str, state: State) -> str:
        return self._run(Parser(Language(tree_sitter_bash.language())).parse(text.encode()).root_node, state, "")

    def _run(self, node: Node, state: State, stdin: str) -> str:
        """What it would print, as far as that is known."""
        if node.type == "variable_assignment":
            value = node.child_by_field_name("value")
            state.variables[_text(node.children[0])] = self._word(value, state) if value else ""
            return ""
        if node.type == "pipeline":
            for part in node.named_children:
                stdin = self._run(part, state, stdin)
            return stdin
        if node.type in ("command", "redirected_statement"):
            return self._redirected(node.child_by_field_name("body") or node, _redirects(node), state, stdin)
        inner = replace(state) if node.type == "subshell" else state
        return "".join(self._run(each, inner, stdin) for each in node.named_children)

    def _redirected(self, body: Node, redirects: list[Node], state: State, stdin: str) -> str:
        if body.type in ("list", "pipeline"):  # the grammar gives the last command's redirections to the whole
            *earlier, last = body.named_children
            for each in earlier:
                printed = self._run(each, state, stdin)
                stdin = printed if body.type == "pipeline" else stdin
            return self._redirected(last, [*_redirects(last), *redirects], state, stdin)
        target, keeps = "", False
        for each in redirects:
            sign, place = _text(each.children[0]), each.child_by_field_name("destination")
            if each.type == "heredoc_redirect":
                stdin = self._heredoc(each, state)
            elif each.type == "herestring_redirect":
                stdin = self._word(each.named_children[-1], state)
            elif place and sign == "<":
                stdin = state.content(self._word(place, state))
            elif place and sign in (">", ">>"):
                target, keeps = self._word(place, state), sign == ">>"
        if body.type == "command":
            printed = self._command(body, state, stdin)
        else:
            printed = stdin if body.type == "redirected_statement" else self._run(body, state, stdin)
        if target:
            state.written[state.path(target)] = (state.content(target) if keeps else "") + printed
        # What follows on a heredoc's first line hangs under it.
        for rest in (child for each in redirects if each.type == "heredoc_redirect" for child in each.named_children):
            if not rest.type.startswith("heredoc") and not rest.type.endswith("redirect"):
                printed = self._run(rest, state, printed if _text(rest).startswith("|") else "")
        return "" if target else printed

    def _command(self, node: Node, state: State, stdin: str) -> str:
        own = state.copy()
        for each in node.named_children:
            if each.type == "variable_assignment":
                self._run(each, own, "")
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words = [self._word(each, state) for each in parts]
        is_wrapped = False
        while words and (words[0] in WRAPPERS or (is_wrapped and re.match(r"-|\d|\w+=", words[0]))):
            name, is_assigned, value = words.pop(0).partition("=")
            own.variables |= {name: value} if is_assigned else {}
            is_wrapped = True
        program, *arguments = words or [""]
        program = re.sub(r"(?i).*[/\\]|\.(?:exe|cmd)$", "", program)
        plain = [each for each in arguments if not re.fullmatch(r"--?\w*", each)]
        if program in ("cd", "pushd") and plain:
            state.folder = state.path(plain[0])
        elif program in ("bash", "sh", "zsh") and plain and any(re.fullmatch(r"-\w*c", each) for each in arguments):
            return self.script(plain[0], own)
        elif program == "cat":
            return "".join(map(state.content, plain)) if plain else stdin
        elif program == "tee":
            state.written |= dict.fromkeys(map(state.path, plain), stdin)
            return stdin
        elif program in ("echo", "printf"):
            return _printed(program, arguments, plain)
        self.found.append(Simple([program, *arguments], stdin, own))
        return UNKNOWN

    def _heredoc(self, node: Node, state: State) -> str:
        parts = {each.type: each for each in node.children}
        if "heredoc_body" not in parts:
            return ""
        is_literal = re.search(r"""['"\\]""", _text(parts["heredoc_start"]))
        return _text(parts["heredoc_body"]) if is_literal else self._expanded(parts["heredoc_body"], state)

    def _word(self, node: Node, state: State) -> str:
        text = _text(node)
        match node.type:
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return _unescaped(text[2:-1])
            case "string":
                return self._expanded(node, state)[1:-1]
            case "concatenation" | "command_name":
                return "".join(self._word(each, state) for each in node.children)
            case "simple_expansion" | "expansion":
                return state.variables.get(text.strip("${}"), UNKNOWN)
            case "command_substitution":
                if read := re.fullmatch(r"\$\(\s*<\s*(\S+)\s*\)", text):
                    return state.content(read[1].strip("'\""))
                printed = self._run(node, replace(state), "").rstrip("\n")
                return text if text[0] == "`" and printed == UNKNOWN else printed  # it was meant as Markdown
        return re.sub(r"\\(.)", r"\1", text)

    def _expanded(self, node: Node, state: State) -> str:
        source, at, pieces = node.text or b"", 0, []
        for each in [*(e for e in node.named_children if e.type.endswith(("expansion", "substitution"))), None]:
            literal = source[at : each.start_byte - node.start_byte if each else None].decode(errors="replace")
            pieces.append(re.sub(r'\\\n|\\([$`"\\])', r"\1", literal))
            if each:
                lead = _text(each).removesuffix(_text(each).lstrip())  # the grammar takes a space in with some
                pieces.append(lead + self._word(each, state).lstrip(" "))
                at = each.end_byte - node.start_byte
        return "".join(pieces)


def _redirects(node: Node) -> list[Node]:
    return list(_each_redirect(node))


def _each_redirect(node: Node) -> Iterator[Node]:
    for each in node.named_children:
        if each.type.endswith("_redirect"):
            yield each
            yield from _each_redirect(each)


def _unescaped(text: str) -> str:
    return codecs.escape_decode(re.sub(r"\\(?![ntr\\'\"])", r"\\\\", text).encode())[0].decode(errors="replace")


def _printed(program: str, arguments: list[str], plain: list[str]) -> str:
    if program == "echo":
        return (_unescaped(" ".join(plain)) if "-e" in arguments else " ".join(plain)) + "\n"
    form, *values = plain or [""]
    pieces = re.split(r"%[sb]", _unescaped(form))
    if not (slots := len(pieces) - 1):
        return pieces[0]
    rounds = ([*values[at : at + slots], *[""] * (slots + 1)] for at in range(0, max(1, len(values)), slots))
    return "".join(piece + value for own in rounds for piece, value in zip(pieces, own, strict=False))
