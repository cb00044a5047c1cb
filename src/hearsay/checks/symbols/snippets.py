"""The first release stored a snippet's uses as the questions that prose asks. This reads them where nothing else is."""

from msgspec.structs import replace

from hearsay import checks
from hearsay.code.language import language_of
from hearsay.code.model import Holds
from hearsay.code.subjects import Subject
from hearsay.code.tally import Result
from hearsay.model.claims import Reading
from hearsay.model.findings import Undecided, is_false
from hearsay.model.symbols import NODE, PYTHON, distribution_of


async def stored_as_claims(subject: Subject) -> list[Result] | None:
    """The contradictions among them. None if nothing is stored on these uses."""
    from hearsay.code.findings import claim_for

    environment, ecosystem = subject.environment, subject.program.ecosystem
    pin = environment.pin_of(distribution_of(subject.top) if ecosystem == "pypi" else subject.top)
    if language_of(ecosystem).is_standard(subject.top):
        release = Holds(package=PYTHON if ecosystem == "pypi" else NODE)
    elif pin:
        release = Holds(package=pin.name, version=(pin.basis == "text" and pin.range) or "")
    else:
        return None
    reading = Reading(only_if_false=True, hints=(ecosystem,), locked_version=pin.version if pin else None)
    results = []
    for placed in subject.uses:
        if placed.use.kind in ("member", "keyword") and not placed.excuse:
            claim = replace(claim_for(placed, release, subject.program), reading=reading)
            results.append(await checks.check(claim, environment.fetcher.lookup))
    if all(isinstance(finding, Undecided) and finding.cause == "lookup_failed" for _, finding in results):
        return None
    return [result for result in results if is_false(*result)]
