"""One claim and the facts to one finding. There is a module for each family of claims."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from hearsay.model.claims import Claim, ClaimType
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided, is_false
from hearsay.net.lookup import Lookup

Check = Callable[[Claim, Lookup], Awaitable[Finding]]

# Named, not imported, so that a run loads only what its claims need.
CHECKS: dict[ClaimType, str] = {
    "package_exists": "existence.check",
    "version_exists": "existence.check",
    "latest_version": "releases.check_latest",
    "released_on": "releases.check_date",
    "yanked": "releases.check_yanked",
    "deprecated": "releases.check_deprecated",
    "license_is": "licenses.check",
    "requires_runtime": "requirements.check_runtime",
    "depends_on": "requirements.check_dependency",
    "end_of_life": "end_of_life.check",
    "fixes_vulnerability": "vulnerabilities.check_version",
    "affected_by_vulnerability": "vulnerabilities.check_version",
    "no_known_vulnerabilities": "vulnerabilities.check_none_known",
    "vulnerability_exists": "advisories.check_exists",
    "vulnerability_severity": "advisories.check_severity",
    "symbol_exists": "api.check",
    "parameter_exists": "api.check",
    "parameter_default": "api.check",
    "added_in": "api.check",
    "removed_in": "api.check",
    "api_behavior": "documentation.check",
    "other_external": "documentation.check",
    "citation": "citations.check",
    "audience_affinity": "taste.check",
}


async def check(claim: Claim, run: Lookup) -> tuple[Claim, Finding]:
    """The finding, with the claim as it was finally understood."""
    if claim.reading.private:
        return claim, Undecided(
            "private",
            f"{claim.fields.package or claim.fields.symbol} is not on a public registry, so it was not looked up.",
        )
    try:
        lookup = run.for_claim()
        if claim.reading.alternatives:
            from hearsay.checks.vulnerabilities import with_own_package

            claim = await with_own_package(claim, lookup)
        finding = await _check_for(claim)(claim, lookup)
        if isinstance(finding, Decided) and finding.by_absence and lookup.used_old_facts:
            finding = await _check_for(claim)(claim, run.for_claim(fresh_only=True))
    except SourceError as error:
        return claim, Undecided(error.cause, str(error))
    if is_false(claim, finding) and claim.reading.doubt:
        return claim, Undecided(
            "ambiguous", claim.reading.doubt, notes=(finding.reason,), evidence=finding.evidence, votes=finding.votes
        )
    return claim, finding


def _check_for(claim: Claim) -> Check:
    name = "api.check" if claim.type == "deprecated" and claim.fields.symbol else CHECKS[claim.type]
    module, function = name.split(".")
    found: Check = getattr(import_module(f"{__name__}.{module}"), function)
    return found
