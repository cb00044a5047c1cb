"""What a reference page states of one symbol in a fixed form: its history, its parameters and their defaults."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from hearsay.pages.anchoring import heading_names
from hearsay.pages.document import Document, Section
from hearsay.pages.passages import link_to

VERSION = r"v?\d+(?:\.\d+)+"
VERSIONS = rf"({VERSION}(?:, {VERSION})*)"
# Nothing may follow "Added in version 3.8": with words after it, it is about a part of the entry.
ADDED = re.compile(rf"(?:(?:Added|New) in (?:version|Django) |(?:{VERSION},? )*Added in: ){VERSIONS}\.?")
DEPRECATED = re.compile(
    rf"(?:Deprecated since version |(?:{VERSION},? )*Deprecated since: ){VERSIONS}"
    rf"(?:, (?:will be )?removed in version ({VERSION}))?(?:[.:](?P<why>.*))?"
)
STABILITY = re.compile(r"Stability: 0\b.*")
CHANGE = re.compile(rf"(?:(?:Changed|Added|New) in (?:version|Django) )?{VERSIONS}:? (.+)")
ABOUT_A_PART = re.compile(
    r"(?i)\b(?:parameters?|arguments?|options?|passing|calling|support for|keyword|attribute|value|emit|if|when)\b"
)
LITERAL = r"""(True|False|None|true|false|null|-?\d[\d_]*(?:\.\d+)?|'[^']*'|"[^"]*")"""
DEFAULT = re.compile(rf"Default: {LITERAL}(?:\.?$|\. | \()")
TOLD_DEFAULT = re.compile(rf"(?:The default(?: value| setting)? is|Defaults to) ({LITERAL}|on|off)\.(?= |$)")


class Stated(Struct, frozen=True):
    kind: str  # added, module added, deprecated, removed, present or default
    values: tuple[str, ...]
    url: str
    quote: str


def stated_of(documents: Sequence[Document], symbol: str, parameter: str | None) -> list[Stated]:
    entries = [(d, s) for d in documents for s in d.sections if s.is_api_entry and _defines(s, symbol)]
    # "fs.rm" also anchors fsPromises.rm, and a bare name several classes' methods. The closest spelling decides.
    exact = [
        (d, s)
        for d, s in entries
        if symbol in (*s.names, s.blocks[0].partition("(")[0].strip()) or s.anchor == f"module-{symbol}"
    ]
    if (
        not exact
        and len(
            {
                s.names or s.blocks[0].partition("(")[0]
                for _, s in entries
                if s.names or not any(o.names for _, o in entries)
            }
        )
        > 1
    ):
        return []
    read = _of_parameter if parameter else _of_symbol
    modules = [(d, s) for d, _ in entries for s in d.sections if s.anchor == f"module-{symbol.rpartition('.')[0]}"]
    with_module = [
        Stated("module added", values, link_to(d, s), quote)
        for d, s in modules[:1]
        for kind, values, quote in _of_symbol(s, "")
        if kind == "added" and not parameter
    ]
    return with_module + [
        Stated(kind, values, link_to(d, s), quote[:500])
        for d, s in exact or entries
        for kind, values, quote in read(s, parameter or "")
    ]


def _defines(section: Section, symbol: str) -> bool:
    if section.anchor.startswith("module-"):
        return section.anchor == f"module-{symbol}"
    return heading_names(section.api_heading or "", section.names, symbol)


def _versions(text: str) -> tuple[str, ...]:
    return tuple(version.lstrip("v") for version in text.split(", "))


def _of_symbol(section: Section, _: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    yield "present", (), section.blocks[0]
    is_setting = not re.search(r"\w\(", section.blocks[0])  # a function's entry tells of its parameters' defaults
    for index, block in enumerate(section.blocks):
        if found := ADDED.fullmatch(block):
            yield "added", _versions(found[1]), block
        elif (found := DEPRECATED.fullmatch(block)) and not ABOUT_A_PART.search(
            (found["why"] or "").partition(". ")[0]
        ):
            yield "deprecated", _versions(found[1]), block
            if found[2]:
                yield "removed", _versions(found[2]), block
        elif STABILITY.fullmatch(block):
            yield "deprecated", (), block
        elif (index == 1 or block.startswith("Default: ")) and is_setting and (found := DEFAULT.match(block)):
            yield "default", (found[1],), block
    told = [found for block in section.blocks[1:] for found in TOLD_DEFAULT.finditer(block)] if is_setting else []
    if len(told) == 1:
        yield "default", (told[0][1],), told[0][0]


def _of_parameter(section: Section, name: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    word = re.escape(name)
    if found := re.search(rf"[(\[, ]{word}(?:: [^=,]+)?(?: ?= ?{LITERAL})?(?P<end>[,)\[\]=]| ?=)", section.blocks[0]):
        yield "present", (), section.blocks[0]
        if found[1] and found["end"] in ",)[]":
            yield "default", (found[1],), section.blocks[0]
    adds = (
        rf"(?i)\badded (?:the |support for the )?(?:\w+,? (?:and )?){{0,3}}{word}\b(?:,? (?:and )?\w+){{0,3}}? "
        rf"(?:keyword )?(?:parameter|argument|option)s?\.?$|^(?:the )?{word} (?:keyword |optional )?"
        r"(?:parameter|argument|option) (?:was added|is (?:now supported|supported now))"
    )
    for block in section.blocks[1:]:
        if re.match(rf"{word} (?:<|\(|–)", block):
            yield "present", (), block
            if found := DEFAULT.search(block) or TOLD_DEFAULT.search(block):
                yield "default", (found[1],), block
        elif (found := CHANGE.fullmatch(block)) and re.search(adds, found[2]):
            yield "added", _versions(found[1]), block
