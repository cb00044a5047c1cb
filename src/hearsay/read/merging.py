"""Each claim of a text once, as its surest reading."""

from collections.abc import Iterable

from msgspec.structs import replace

from hearsay.model.claims import FREE_FORM, Claim, Naming
from hearsay.model.ecosystems import loose_name

EXISTS = ("package_exists", "version_exists")


def merged(claims: Iterable[Claim]) -> list[Claim]:
    """In the order of the text."""
    surest: dict[object, Claim] = {}
    for claim in claims:
        key = _identity(claim)
        if key not in surest or _sureness(claim) > _sureness(surest[key]):
            surest[key] = claim
    denied = {_release(claim) for claim in surest.values() if claim.type in EXISTS and claim.fields.negated}
    linked = {_advisory(claim) for claim in surest.values() if claim.type != "vulnerability_exists"}

    def is_superseded(claim: Claim) -> bool:
        """To name a release again does not take back its denial, and an advisory that is linked needs no row."""
        if claim.type in EXISTS:
            return not claim.fields.negated and _release(claim) in denied
        return claim.type == "vulnerability_exists" and _advisory(claim) in linked

    kept = (claim for claim in surest.values() if not is_superseded(claim))
    return sorted(kept, key=lambda claim: claim.span.start if claim.span else 0)


def _release(claim: Claim) -> tuple[str, str | None]:
    return loose_name(claim.fields.package or ""), claim.fields.version


def _advisory(claim: Claim) -> str:
    return (claim.fields.vulnerability or "").upper()


def _identity(claim: Claim) -> object:
    if claim.type in FREE_FORM:
        return claim.type, claim.span
    return claim.type, replace(claim.fields, ecosystem=None, package=_release(claim)[0], vulnerability=_advisory(claim))


def _sureness(claim: Claim) -> tuple[bool, bool, bool, Naming]:
    reading = claim.reading
    is_by_rule = claim.origin == "pattern" and not reading.is_candidate
    return is_by_rule, not reading.doubt, not reading.only_if_false, reading.naming
