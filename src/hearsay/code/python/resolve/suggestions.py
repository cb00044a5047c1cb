"""The way out of an absence: the nearest names, and the library's own advice."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.code.model import Broken
from hearsay.code.python.resolve.absences import BadCall, MissingMember, MissingModule, PythonAbsence
from hearsay.code.python.resolve.places import Place
from hearsay.code.python.resolve.uses import proof_of_module
from hearsay.model.text import shorten

SPEAKS_OF_CHANGES = re.compile(r"deprecat|expired|migrat|removed")
NAMES_A_REPLACEMENT = re.compile(r"\binstead\b|\bmoved to\b|\brenamed\b|\breplaced\b")
STRING = re.compile(r"""f?(["'])(.*?)\1""")


def with_suggestions(absence: PythonAbsence) -> Broken:
    match absence:
        case MissingModule(parent=Place() as parent, is_of_another_python=False):
            return _for_module(absence, parent)
        case MissingMember():
            return _for_member(absence)
        case BadCall() if absence.use.keyword and not absence.broken.advice:
            names = [parameter.name for parameter in absence.parameters if "*" not in parameter.kind]
            return replace(absence.broken, nearest=tuple(get_close_matches(absence.use.keyword, names, 1, 0.6)))
    return absence.broken


def _for_module(absence: MissingModule, parent: Place) -> Broken:
    modules = parent.release.layout.modules
    siblings = [module.rpartition(".")[2] for module in modules if module.rpartition(".")[0] == parent.module]
    nearest = get_close_matches(absence.name, [name for name in siblings if name[0] != "_"], 2, 0.7)
    paths = [path for name in nearest for path in modules[f"{parent.module}.{name}"]]
    return replace(absence.broken, nearest=tuple(nearest), proof=proof_of_module(parent, next(iter(paths), None)))


def _for_member(absence: MissingMember) -> Broken:
    name, owner = absence.name, absence.owner
    public = {
        member: definitions
        for scope in reversed(absence.scopes)
        for member, definitions in (scope.definition or scope.file).members.items()
        if member[0] != "_" and absence.setting.names.current(scope, definitions)
    }
    starred = [
        each for star in owner.file.stars if not owner.definition and (each := absence.setting.names.module(star))
    ]
    offered = [
        *public,
        *(member for each in starred for member in each.file.exported or each.file.members if member[0] != "_"),
    ]
    longer = [member for member in offered if member.lower() == name.lower() or member.startswith(f"{name}_")]
    nearest = get_close_matches(name, dict.fromkeys(offered), 2, 0.7) or longer[:2]
    beside = (
        owner.proof(public[nearest[0]][0].quote) if nearest and nearest[0] in public and absence.is_of_module else None
    )
    advice = "" if owner.is_standard else advice_on(name, owner)
    return replace(absence.broken, nearest=tuple(nearest), proof=beside or absence.broken.proof, advice=advice)


def advice_on(name: str, owner: Place) -> str:
    def search() -> str:
        texts = owner.release.files.texts()
        near = {path: text for path, text in texts.items() if path == owner.file.path or SPEAKS_OF_CHANGES.search(path)}
        return shorten(_advice_in(near, name), 300)

    return str(owner.release.recalled(f"advice {owner.module} {name}", str, search))


def _advice_in(texts: Mapping[str, str], name: str) -> str:
    """A message that stands in a table under the name, or that quotes it."""
    word = re.escape(name)
    entry = re.compile(rf"""["']{word}["']:\s*\(?\s*((?:f?(["']).*?\2\s*)+)""")
    message = re.compile(rf"""((?:f?(["'])[^\n"']*`(?:\w+\.)*{word}`.*?\2\s*)(?:f?(["']).*?\3\s*)*)""")
    for text in (text for text in texts.values() if name in text):
        for literal in (*entry.finditer(text), *message.finditer(text)):
            words = "".join(piece for _, piece in STRING.findall(literal[1]))
            if NAMES_A_REPLACEMENT.search(words):
                return " ".join(words.split())
    return ""
