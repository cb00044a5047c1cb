"""The evidence that a word names a package. A word is one only on such evidence, and the project's comes first."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from hearsay.model import words
from hearsay.model.ecosystems import loose_name
from hearsay.model.pins import Pin
from hearsay.read.document.tokens import Token

Sort = Literal["project", "command", "form", "link", "called", "column", "text", "aside", "listed", "code"]
LINKED = {"pypi": r"pypi.*/(?:project|pypi)/", "npm": r"npm.*/package/|/diffs/npm/", "cargo": r"/crates/"}
LINKED |= {"rubygems": r"/gems/", "nuget": r"nuget.*/packages/"}


class Evidence(NamedTuple):
    sort: Sort
    why: str
    ecosystem: str | None = None
    is_private: bool = False
    pin: Pin | None = None


class Background(Struct, frozen=True):
    """What is known before the text is read."""

    pins: Callable[[str], Sequence[Pin]] = lambda name: ()
    is_member: Callable[[str], bool] = lambda name: False  # one of the project's own packages
    project: str = ""  # its name, where that is all that is known of it
    is_vendor: Callable[[str], bool] = lambda name: False
    is_asked: bool = False  # the text was handed in as a claim or a question, so an unsure reading counts too
    explains: bool = False
    # Every symbol that an answer, a pull request or a review names is looked up. A repository has too many.
    is_an_answer: bool = True
    wants_behaviour: bool = True

    def is_named(self, name: str) -> bool:
        """Whether the name is the project's, or in its scope."""
        own = loose_name(self.project.rpartition("/")[2])
        return bool(own) and (loose_name(name) == own or loose_name(name).startswith(f"@{own}/"))


class Name(Struct):
    text: str
    own: list[Evidence] = []  # from this very place
    others: list[Evidence] = []  # from the project, the rest of the text and the lists
    refusal: str = ""  # why it is no package, whatever the evidence
    article: str = ""

    @property
    def key(self) -> str:
        return loose_name(self.text)

    @property
    def evidence(self) -> list[Evidence]:
        return self.own + self.others

    def has(self, *sorts: Sort) -> bool:
        return any(each.sort in sorts for each in self.evidence)

    @property
    def ecosystem(self) -> str | None:
        for evidence in (self.own, self.others):
            if stated := {each.ecosystem for each in evidence if each.ecosystem}:
                return stated.pop() if len(stated) == 1 else None
        return None


class Lexicon:
    """One text's names. What any of its sentences shows of a name holds in all of them."""

    def __init__(self, background: Background) -> None:
        self.background = background
        self.shown: dict[str, dict[Sort, Evidence]] = {}

    def learn(self, name: str, evidence: Evidence) -> None:
        known = self.shown.setdefault(loose_name(name), {})
        if evidence.sort not in known or evidence.is_private:
            known[evidence.sort] = evidence

    def name(self, text: str, token: Token | None = None) -> Name:
        name = Name(text, article=token.article if token else "")
        if not re.fullmatch(r"@?[A-Za-z][\w./:-]*\w", text) or words.is_placeholder(text):
            name.refusal = "is a placeholder, or has not the form of a name"
            return name
        if self.background.is_member(text) or self.background.is_named(text):
            name.refusal = "is the project's own"
        if ecosystem := ecosystem_by_form(text):
            name.own.append(Evidence("form", "has the form of a package's name", ecosystem))
        elif "/" in text:
            name.refusal = "is a path"
        if token and token.in_code:
            name.own.append(Evidence("code", "stands in a code span"))
        if token and token.href and text.lower() in token.href.lower():
            linked = (ecosystem for ecosystem, path in LINKED.items() if re.search(path, token.href))
            name.own += [Evidence("link", "links to its registry", each) for each in linked]
        pins = self.background.pins(text)
        name.others += (Evidence("project", f"is in {pin.file}", pin.ecosystem, pin=pin) for pin in pins)
        name.others += self.shown.get(name.key, {}).values()
        if words.well_known_on(text):
            name.others.append(Evidence("listed", "is a well-known package"))
        return name


def ecosystem_by_form(name: str) -> str | None:
    if re.match(r"@[\w.-]+/", name):
        return "npm"
    if re.match(r"[\w-]+\.[\w.-]+/", name):
        return "go"
    return "maven" if re.fullmatch(r"[a-z][\w-]*\.[\w.-]+:[\w.-]+", name) else None
