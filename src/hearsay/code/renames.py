"""A rename that is certain: the library names one replacement, and the use holds with it."""

from msgspec.structs import replace

from hearsay.code.engine import outcomes_of
from hearsay.code.model import Holds, Use, is_absent
from hearsay.code.programs import Placed
from hearsay.code.subjects import Subject
from hearsay.model.errors import SourceError
from hearsay.model.findings import Edit
from hearsay.model.patterns import pattern
from hearsay.model.symbols import ABBREVIATIONS, PYTHON_MODULES
from hearsay.net.concurrency import attempt

# Anything more, such as "or", a call's arguments or a second step, takes a person to apply.
NAMES_ONE = pattern(
    r"(?i)\b(?:use|import|in favou?r of|renamed(?: to)?|replaced (?:by|with)) (?:the )?"
    r"""[`'"]*([\w.]*\w)(?:\(\))?[`'"]*"""
    r"(?: (?:argument|parameter|keyword|method|function))?(?: instead)?(?:\.(?= |$)|$)"
)
IMPORT = pattern(r"\s*(?:from \S+ )?import\b")
IMPORT_OF_ONE = pattern(r"(\s*)(from \S+ import \w+)( as \w+)?\s*(?:#.*)?")


async def certain_rename(placed: Placed, subject: Subject, advice: str) -> Edit | None:
    use, document, named = placed.use, subject.program.document, NAMES_ONE.findall(advice)
    is_editable = not subject.program.is_snippet and not (document.name or "").endswith(".ipynb")
    is_spelled_out = use.kind in ("keyword", "member") and document.text[placed.start : placed.end] == use.name
    if len(named) != 1 or not is_editable or not is_spelled_out:
        return None
    home, _, new = named[0].rpartition(".")
    if use.keyword:
        return await _of_a_keyword(placed, subject, new)
    return await (_in_place(placed, subject, new) if _is_beside(use, home) else _moved(placed, subject, home, new))


def _is_beside(use: Use, home: str) -> bool:
    """Whether the advice means the old name's own module or class. It may shorten that, as `np` does."""
    owner = Use("member", use.module, use.steps[:-1]).symbol.replace("()", "")
    is_an_abbreviation = home in ABBREVIATIONS or (home.islower() and "." not in home and "()" in use.symbol)
    return not home or is_an_abbreviation or f".{owner}".lower().endswith(f".{home}".lower())


async def _of_a_keyword(placed: Placed, subject: Subject, new: str) -> Edit | None:
    renamed = replace(placed.use, keyword=new)
    line, before, after = _around(placed, subject)
    is_given_too = any(other.use == replace(renamed, is_set=other.use.is_set) for other in subject.uses)
    if is_given_too or not after.lstrip().startswith(("=", ":")) or not await _would_hold([renamed], subject):
        return None
    return Edit(line, len(before) + 1, placed.use.name, new)


async def _in_place(placed: Placed, subject: Subject, new: str) -> Edit | None:
    use, (line, before, after) = placed.use, _around(placed, subject)
    is_imported = IMPORT.match(before)
    # A bare name is the program's own for what it imported, and the import is what to mend.
    if not (is_imported or before.endswith(".")):
        return None
    if not await _would_hold(_led_to(use.module, (*use.steps[:-1], new), use, subject), subject):
        return None
    needs_an_alias = is_imported and not after.startswith(" as ")
    return Edit(line, len(before) + 1, use.name, f"{new} as {use.name}" if needs_an_alias else new)


async def _moved(placed: Placed, subject: Subject, home: str, new: str) -> Edit | None:
    """Only to a module that every install has: another of the same package, or one of Python's."""
    use, (line, before, after) = placed.use, _around(placed, subject)
    statement, top = IMPORT_OF_ONE.fullmatch(before + use.name + after), home.partition(".")[0]
    if not statement or not (top == subject.top or top in PYTHON_MODULES):
        return None
    if not await _would_hold(_led_to(home, (new,), use, subject), subject):
        return None
    alias = "" if statement[3] or new == use.name else f" as {use.name}"
    return Edit(line, len(statement[1]) + 1, statement[2], f"from {home} import {new}{alias}")


def _around(placed: Placed, subject: Subject) -> tuple[int, str, str]:
    """Its line's number, and that line's text before and after it."""
    document = subject.program.document
    line = document.line_at(placed.start)
    text, start = document.line(line).rstrip("\r\n"), document.offset(line)
    return line, text[: placed.start - start], text[placed.end - start :]


def _led_to(module: str, steps: tuple[str, ...], old: Use, subject: Subject) -> list[Use]:
    """The old use and all that the program goes on to do with it, as they would be after the change."""
    length = len(old.steps)
    later = [use for use in subject.asked if use.module == old.module and use.steps[:length] == old.steps]
    return [replace(use, module=module, steps=(*steps, *use.steps[length:])) for use in (old, *later)]


async def _would_hold(uses: list[Use], subject: Subject) -> bool:
    """The first must hold and not be deprecated itself. None of the others may fail."""
    outcomes = await attempt(outcomes_of(uses, subject.environment))
    if isinstance(outcomes, SourceError):
        return False
    return isinstance(outcomes[0], Holds) and not outcomes[0].deprecation and not any(map(is_absent, outcomes))
