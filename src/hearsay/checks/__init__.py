"""One claim and the facts to one finding. There is a module for each family of claims."""

from collections.abc import Awaitable, Callable, Collection

from hearsay.model.claims import Claim, ClaimType
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided, flagged, is_false, noted
from hearsay.store.lookup import Lookup

Check = Callable[[Claim, Lookup], Awaitable[Finding]]


async def prepared(claims: list[Claim], asked_for: Collection[Claim], lookup: Lookup) -> list[Claim]:
    """The claims as their families need them, before the deadline starts. `asked_for` are never left out."""
    if not any(claim.type == "audience_affinity" for claim in claims):
        return claims
    from hearsay.checks import taste

    return await taste.prepared(claims, asked_for, lookup)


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
            from hearsay.checks.vulnerabilities.versions import with_own_package

            claim = await with_own_package(claim, lookup)
        finding = await _check_for(claim)(claim, lookup)
        if isinstance(finding, Decided) and finding.by_absence and lookup.used_old_facts:
            finding = await _check_for(claim)(claim, run.for_claim(fresh_only=True))
    except SourceError as error:
        return claim, Undecided(error.cause, str(error))
    if isinstance(finding, Decided) and is_false(claim, finding) and claim.reading.doubt:
        return claim, await _read_closely(claim, finding, run)
    return claim, finding


async def _read_closely(claim: Claim, clash: Decided, lookup: Lookup) -> Finding:
    """For a text that clashes with its source, and is not plainly asserted."""
    doubt = claim.reading.doubt or ""
    unasserted = Undecided("ambiguous", doubt, notes=(clash.reason,), evidence=clash.evidence, votes=clash.votes)
    if claim.reading.is_disowned:
        return unasserted
    if model := lookup.settings.extract_model:
        from hearsay.judges.asserting import is_asserted

        answer = await is_asserted(lookup, model, claim)
        if answer is not None:
            return noted(clash, f"{model} read the text as asserting this.") if answer else unasserted
    return flagged(clash, doubt)


def needs_project(claim: Claim) -> bool:
    """Such a claim is decided by the project's code, together with the changes that the run is about."""
    return claim.type == "upgrade_compatible"


async def _without_project(claim: Claim, lookup: Lookup) -> Finding:
    return Undecided("not_configured", "Whether an upgrade breaks anything depends on the project, and none was given.")


def _check_for(claim: Claim) -> Check:
    """Each is imported here, so that a run loads only what its claims need."""
    kind: ClaimType = "symbol_exists" if claim.type == "deprecated" and claim.fields.symbol else claim.type
    match kind:
        case "package_exists" | "version_exists":
            from hearsay.checks.packages import existence

            return existence.check
        case "latest_version":
            from hearsay.checks.packages import releases

            return releases.check_latest
        case "released_on":
            from hearsay.checks.packages import releases

            return releases.check_date
        case "yanked":
            from hearsay.checks.packages import releases

            return releases.check_yanked
        case "deprecated":
            from hearsay.checks.packages import releases

            return releases.check_deprecated
        case "license_is":
            from hearsay.checks.packages import licenses

            return licenses.check
        case "requires_runtime":
            from hearsay.checks.packages import requirements

            return requirements.check_runtime
        case "depends_on":
            from hearsay.checks.packages import requirements

            return requirements.check_dependency
        case "end_of_life":
            from hearsay.checks.packages import end_of_life

            return end_of_life.check
        case "fixes_vulnerability" | "affected_by_vulnerability":
            from hearsay.checks.vulnerabilities import versions

            return versions.check_version
        case "no_known_vulnerabilities":
            from hearsay.checks.vulnerabilities import versions

            return versions.check_none_known
        case "vulnerability_exists":
            from hearsay.checks.vulnerabilities import advisories

            return advisories.check_exists
        case "vulnerability_severity":
            from hearsay.checks.vulnerabilities import advisories

            return advisories.check_severity
        case "symbol_exists" | "parameter_exists" | "parameter_default" | "added_in" | "removed_in":
            from hearsay.checks.symbols import statements

            return statements.check
        case "api_behavior" | "other_external":
            from hearsay.checks import docs

            return docs.check
        case "upgrade_compatible":
            return _without_project
        case "citation":
            from hearsay.checks import citations

            return citations.check
        case "audience_affinity":
            from hearsay.checks import taste

            return taste.check
