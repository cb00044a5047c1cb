"""A lock file that is named: each entry claims that its release exists."""

from hearsay.model.claims import Claim, Fields, Reading
from hearsay.model.deadline import check_time
from hearsay.model.errors import InputError
from hearsay.model.statements import statement_of
from hearsay.project import UNREADABLE, Project, formats
from hearsay.project.documents import Document
from hearsay.project.places import place_of


def claims_in_lock(document: Document, project: Project) -> list[Claim]:
    try:
        facts = formats.parser_for(document.name or "")(document.text)
    except UNREADABLE:
        raise InputError("it is not a valid lock file") from None
    claims = []
    for name, version in dict.fromkeys((e.name, e.version) for e in facts.locked if not project.is_foreign(e.host)):
        check_time()
        start, end = place_of(document.text, name, version)
        if version and document.reported_line(start, end):
            fields = Fields(ecosystem=facts.ecosystem, package=name, version=version)
            claims.append(
                Claim(
                    type="version_exists",
                    fields=fields,
                    statement=statement_of("version_exists", fields),
                    source_sentence=document.text[start:end],
                    span=document.span(start, end),
                    reading=Reading(pinned=True),
                )
            )
    return claims
