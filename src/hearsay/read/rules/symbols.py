"""Claims in prose about an API: what exists, what it takes, its defaults and its history."""

import re
from collections.abc import Iterator
from typing import Any

from hearsay.model.claims import Claim, ClaimType
from hearsay.model.patterns import pattern
from hearsay.read.entities.mentions import NUMBER
from hearsay.read.entities.symbols import (
    PARAMETER,
    PARAMETER_NOUN,
    PATH,
    SYMBOL_NOUN,
    Thing,
    api_claim,
    things_in,
    with_backticks,
)
from hearsay.read.scene import Scene

LIBRARY = rf"(?:[\w@./-]+ )?(?:version )?v?(?P<version>{NUMBER})"
# What may stand between a thing and the verb that is said of it.
ASIDE = rf"(?:,? (?:in|from|on) [\w@./-]+ v?{NUMBER},?| \([^()]*\)|,? which)?"
VERB = ASIDE + (
    r"(?P<helper>(?: (?:is|are|was|were|has|have|had|been|does|do|did|not|never|no longer|also|now|still|only|"
    r"first|already|officially|isn't|wasn't|doesn't|don't|didn't|hasn't))*) "
)
TAKES = pattern(
    rf"{VERB}(?P<verb>accepts?|takes?|supports?|ha(?:s|ve)|allows?|exposes?|provides?|gained|got)"
    r"(?P<no> no(?: such)?)?(?P<article> (?:an?|the|any))?"
    rf"(?: (?:new|optional|built-in|boolean|public))?(?: (?P<noun_first>{PARAMETER_NOUN}|"
    rf"{SYMBOL_NOUN})(?: called| named)?)? "
    rf"(?P<names>`[^`]+`(?:(?:,|,? and|,? or) `[^`]+`){{0,8}})(?: (?:as an? )?(?P<noun>{PARAMETER_NOUN}|"
    rf"{SYMBOL_NOUN}s?)\b)?(?P<rest>.*)"
)
VALUE = r"(?P<value>`[^`]+`|\"[^\"]*\"|'[^']*'|-?\d[\d_,]*(?:\.\d+)?(?<!,)|[Tt]rue|[Ff]alse|None|null)"
DEFAULTS = pattern(
    rf"{VERB}(?:defaults? to |default(?: value)? (?:of|is) |(?:a )?default(?: value)? of |"
    rf"(?=\S+ by default)(?<=is )){VALUE}(?P<rest>.*)"
)
DEFAULT_OF = pattern(r"(?i)\bdefault(?: value)?(?: (?:of|for))?(?: the)? $")
IS_VALUE = pattern(rf" is {VALUE}(?P<rest>.*)")
WHEN = (
    r"(?: (?:to|from|in) (?:the )?(?:standard library|[A-Z][\w.]+))?"
    rf"(?: (?:back )?(?P<link>in|since|as of|with|from|starting (?:in|with|from)) {LIBRARY})"
)
ADDED = pattern(
    rf"{VERB}(?:added|introduced|new|landed|arrived|(?P<there>available|supported|existed|around|(?:in|"
    rf"part of) [\w.]+)){WHEN}"
)
REMOVED = pattern(
    rf"{VERB}(?:(?:deprecated in \S+(?: [\d.]+)? and )?(?:removed|dropped|gone)|(?P<renamed>renamed(?: to)?|"
    rf"replaced (?:by|with)) `[^`]+`)(?:{WHEN}|(?P<rest>.*))"
)
DEPRECATED = pattern(rf"{VERB}(?:marked (?:as )?)?deprecated\b{WHEN}?")
EXISTS = pattern(
    rf"{VERB}(?:exists?\b|available\b(?! (?:since|from|as|on|for|only|to|when|via|through))|"
    r"part of (?:the )?(?:standard|Python|Node)|in the standard library|an? (?:standard|built-in|real|native)\b)"
)
# The same, said of a release before the thing.
RELEASE_DID = pattern(
    rf"(?:(?P<version>{NUMBER})|[A-Za-z][\w.-]*)`?(?:,? which)?(?P<helper>(?: (?:has|does|did|not|doesn't|didn't|"
    r"also|still|now|no longer|finally))*) "
    r"(?:(?P<added>added|adds|introduce[sd])|(?P<removed>remove[sd]|drop(?:s|ped)|renamed)|"
    r"(?P<deprecated>deprecate[sd])|"
    r"(?P<has>provides?|ha(?:s|ve)|ships?(?: with)?|exports?|includes?|exposes?|offers?|"
    r"comes with))(?P<no> no)?(?: (?:an?|the))?(?: (?:new|old|built-in|native|deprecated))? $"
)
CAN_PASS = pattern(rf"(?i)(?:^|\bcan |\bjust )pass (?:an? |the )?{PARAMETER}(?P<noun> {PARAMETER_NOUN})? to $")
THERE_IS = pattern(r"(?i)\bthere(?: is|'s) (?:(?P<no>no(?: such)?)|an?)(?: built-in)? $")
DESCRIBED = pattern(r"'s ((?:[a-z]+ ){1,2}(?:config|options|settings))(?= (?:has|accepts|takes|supports))")
TYPES_AND_VALUES = set(
    (
        "str int float bool bytes list dict tuple set true false null none undefined string number object async self"
    ).split()
)
DENIAL = pattern(r"\bn(?:ot|ever|o longer)\b|n't")


def claims(scene: Scene) -> Iterator[Claim]:
    text = with_backticks(scene.text)
    things = [*things_in(text), *(Thing(found[1], None, *found.span(1)) for found in DESCRIBED.finditer(text))]
    # The first call only asks whether the symbol has a library; most code spans are the author's own.
    for thing in (each for each in things if api_claim(scene, "symbol_exists", each)):
        for kind, about, parts in _said_of(thing, text[: thing.start], text[thing.end :]):
            if claim := api_claim(scene, kind, about, **parts):
                yield claim


def _said_of(thing: Thing, before: str, after: str) -> Iterator[tuple[ClaimType, Thing, dict[str, Any]]]:
    def denied(found: re.Match[str]) -> bool:
        return bool(DENIAL.search(found["helper"]) or found.groupdict().get("no"))

    def version(found: re.Match[str], name: str = "version") -> dict[str, Any]:
        return {name: found["version"].lstrip("v")} if found["version"] else {}

    if (found := DEFAULTS.match(after)) or (DEFAULT_OF.search(before) and (found := IS_VALUE.match(after))):
        has_more = not re.match(r"(?: by default)?(?:\W*$|[,;)]| (?:in|and|so|which|but|[-–—(])\b)", found["rest"])
        doubt = "The default comes with a unit or a condition." if has_more else None
        is_denied = "helper" in found.groupdict() and denied(found)
        yield "parameter_default", thing, {"value": found["value"].strip("`"), "negated": is_denied, "doubt": doubt}
    elif (found := ADDED.match(after)) and not (found["there"] and found["link"] in ("in", "with")):
        yield "added_in", thing, version(found) | {"negated": denied(found)}
    elif found := REMOVED.match(after):
        if found["version"] or re.match(r"\W*$| (?:from|in) [A-Z]", found["rest"] or ""):
            doubt = "The old name may have been kept for a while." if found["renamed"] else None
            doubt = doubt or (None if found["version"] else "It may be the author who removed it.")
            yield "removed_in", thing, version(found) | {"negated": denied(found), "doubt": doubt}
    elif found := DEPRECATED.match(after):
        is_dated = found["version"] and (found["link"] != "in" or "was" in found["helper"])
        dated = version(found, "since") | {"version": None} if is_dated else version(found)
        yield "deprecated", thing, dated | {"negated": denied(found)}
    elif (found := TAKES.match(after)) and not thing.parameter:
        yield from _takes(thing, found, denied(found))
    elif found := EXISTS.match(after):
        yield "parameter_exists" if thing.parameter else "symbol_exists", thing, {"negated": denied(found)}
    elif not thing.parameter and (found := CAN_PASS.search(before)):
        if found["parameter"].lower() not in TYPES_AND_VALUES and found["parameter"].islower():
            # Without "=" or a noun, what is passed may be a variable of the author's.
            doubt = None if "=" in found[0] or found["noun"] else "It may be a value, not a keyword."
            yield "parameter_exists", thing._replace(parameter=found["parameter"]), {"doubt": doubt}
    elif found := THERE_IS.search(before):
        if re.match(r"\W*$|[,;]| in [\w.-]+(?: [\d.]+)?\W*$", after):
            yield "parameter_exists" if thing.parameter else "symbol_exists", thing, {"negated": bool(found["no"])}
    elif (found := RELEASE_DID.search(before)) and re.match(
        r"\W*$|[,;]| (?:and|in|for|to|so|which|but|as|[-–—(])", after
    ):
        if found["has"] and (
            found["version"]
            or re.match(r"(?:Node|Python|JavaScript)", found[0])
            or thing.symbol.lower().startswith(found[0].split()[0].lower() + ".")
        ):
            yield "parameter_exists" if thing.parameter else "symbol_exists", thing, {"negated": denied(found)}
        elif found["version"] and found["deprecated"]:
            yield "deprecated", thing, version(found, "since") | {"version": None, "negated": denied(found)}
        elif found["version"] and not found["has"]:
            doubt = "The old name may have been kept for a while." if "renamed" in found[0] else None
            yield (
                "added_in" if found["added"] else "removed_in",
                thing,
                version(found) | {"negated": denied(found), "doubt": doubt},
            )


def _takes(thing: Thing, found: re.Match[str], denied: bool) -> Iterator[tuple[ClaimType, Thing, dict[str, Any]]]:
    noun = found["noun"] or found["noun_first"] or ""
    is_member = bool(re.match(SYMBOL_NOUN, noun)) and not found["verb"].startswith(("accept", "take"))
    # "takes a `Path`" names a type, and "supports `gzip`" a feature.
    is_plain = not noun and not found["article"] and found["verb"].startswith(("accept", "take", "gained"))
    if not (is_member or is_plain or re.match(PARAMETER_NOUN, noun)) or (
        is_plain and re.match(r" (?:as|for|objects?|values?|instances?)\b", found["rest"])
    ):
        return
    since = re.match(rf" (?:since|as of{'|in' * found['verb'].startswith('g')}) {LIBRARY}", found["rest"])
    parts: dict[str, Any] = {"negated": denied} | ({"version": since["version"].lstrip("v")} if since else {})
    if re.match(
        r",? (?:only|via|through|when|if|on|with|without|followed|first|as its|as the|and then|positional)",
        found["rest"],
    ):
        parts["doubt"] = "The sentence goes on to qualify it."
    for name in re.findall(r"`[^`]+`", found["names"]):
        if is_member and (member := re.fullmatch(rf"`\.?({PATH})(?:\(.*\))?`", name)):
            yield "added_in" if since else "symbol_exists", thing._replace(symbol=f"{thing.symbol}.{member[1]}"), parts
        elif not is_member and (parameter := re.fullmatch(PARAMETER, name)):
            if parameter[1].lower() not in TYPES_AND_VALUES and not parameter[1][0].isupper():
                about_value = (
                    {"doubt": "It may be the value that is denied."}
                    if denied and re.search(r"[=:]\s*[^`]", name)
                    else {}
                )
                yield (
                    "added_in" if since else "parameter_exists",
                    thing._replace(parameter=parameter[1]),
                    parts | about_value,
                )
