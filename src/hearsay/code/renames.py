"""A rename that is certain: the library names one replacement, and the use holds with it."""

import re

from msgspec.structs import replace

from hearsay.code.engine import outcomes_of
from hearsay.code.model import Holds
from hearsay.code.programs import Placed
from hearsay.code.subjects import Subject
from hearsay.model.errors import SourceError
from hearsay.model.findings import Edit
from hearsay.net.concurrency import attempt

# Anything more, such as "or", a call's arguments or a second step, takes a person to apply.
NAMES_ONE = re.compile(
    r"""(?i)\b(?:use|renamed(?: to)?|replaced (?:by|with)) (?:the )?[`'"]*([\w.]*\w)(?:\(\))?[`'"]*"""
    r"(?: (?:argument|parameter|keyword|method|function))?(?: instead)?(?:\.(?= |$)|$)"
)


async def certain_rename(placed: Placed, subject: Subject, advice: str) -> Edit | None:
    use, document, named = placed.use, subject.program.document, NAMES_ONE.findall(advice)
    if len(named) != 1 or use.kind not in ("keyword", "member") or subject.program.is_snippet:
        return None
    new, old = named[0].rpartition(".")[2], document.text[placed.start : placed.end]
    if old != use.name or new == old or (document.name or "").endswith(".ipynb"):
        return None
    renamed = replace(use, keyword=new) if use.keyword else replace(use, steps=(*use.steps[:-1], new))
    outcomes = await attempt(outcomes_of([renamed], subject.environment))
    if isinstance(outcomes, SourceError) or not isinstance(outcomes[0], Holds) or outcomes[0].deprecation:
        return None
    line = document.line_at(placed.start)
    before, after = document.text[document.offset(line) : placed.start], document.text[placed.end : placed.end + 4]
    if use.keyword:
        is_given_too = any(each.use == replace(renamed, is_set=each.use.is_set) for each in subject.uses)
        return Edit(line, len(before) + 1, old, new) if after.lstrip()[:1] in ("=", ":") and not is_given_too else None
    is_imported = re.match(r"\s*(?:from \S+ )?import\b", before) and after != " as "
    # A bare name is the program's own for what it imported, and the import is what to mend.
    is_certain = before.endswith(".") or re.match(r"\s*(?:from \S+ )?import\b", before)
    return Edit(line, len(before) + 1, old, f"{new} as {old}" if is_imported else new) if is_certain else None
