"""Facts in format 1 hold a snippet's uses as the questions that prose asks. This reads them where nothing else is."""

from msgspec.structs import replace

from hearsay import checks
from hearsay.code.findings import Result, claim_for
from hearsay.code.model import Outcome
from hearsay.code.subjects import Subject, is_standard
from hearsay.model.claims import Reading
from hearsay.model.findings import Undecided, is_false
from hearsay.model.symbols import NODE, PYTHON, distribution_of


async def from_first_format(subject: Subject) -> list[Result] | None:
    """None if they hold nothing on these uses."""
    environment, ecosystem = subject.environment, subject.program.ecosystem
    pin = environment.pin_of(distribution_of(subject.top) if ecosystem == "pypi" else subject.top)
    if is_standard(subject.top, ecosystem):
        release = Outcome(state="unknown", package=PYTHON if ecosystem == "pypi" else NODE)
    elif pin:
        release = Outcome(state="unknown", package=pin.name, version=(pin.basis == "text" and pin.range) or "")
    else:
        return None
    reading = Reading(only_if_false=True, hints=(ecosystem,), locked_version=pin.version if pin else None)
    results = []
    for placed in subject.uses:
        if placed.use.kind in ("member", "keyword"):
            claim = replace(claim_for(placed, release, subject), reading=reading)
            results.append(await checks.check(claim, environment.shelf.lookup))
    if all(isinstance(finding, Undecided) and finding.cause == "lookup_failed" for _, finding in results):
        return None
    return [result for result in results if is_false(*result)]
