"""Decides by code what a reference page states in a fixed form."""

from collections.abc import Sequence

from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Proof
from hearsay.model.text import listed
from hearsay.model.values import same_value
from hearsay.model.versions import numbers
from hearsay.pages.entries import Stated

KINDS = {
    "added_in": "added",
    "removed_in": "removed",
    "deprecated": "deprecated",
    "parameter_default": "default",
    "parameter_exists": "present",
    "symbol_exists": "present",
}


def by_structure(claim: Claim, stated: Sequence[Stated], *, is_of_version: bool) -> Decided | None:
    fields, kind = claim.fields, KINDS.get(claim.type)
    own = [each for each in stated if each.kind == kind]
    dated = fields.since or (fields.version if kind in ("added", "removed") else None)
    if kind == "added" and not own:
        # An entry without a date of its own came with its module. That can back a claim, but not refute one.
        own = [each for each in stated if each.kind == "module added" and each.values == (dated,)]
    if not own or (fields.version and not dated and not is_of_version and kind != "deprecated"):
        return None
    thing = f"{fields.parameter} of {fields.symbol}" if fields.parameter else fields.symbol
    if kind == "present":
        # A page may stay up to say that its module is gone.
        is_gone = any(each.kind == "removed" for each in stated)
        return None if is_gone else _decided(True, own[0], f"The documentation lists {thing}.")
    if kind == "default":
        verdicts = {same_value(fields.value or "", each.values[0]) for each in own}
        is_sure = verdicts in ({True}, {False})
        return (
            _decided(True in verdicts, own[0], f"By the documentation, {thing} defaults to {own[0].values[0]}.")
            if is_sure
            else None
        )
    own = [each for each in own if each.values] or ([] if dated else own)
    if not own:
        return None
    reason = f"By the documentation, {thing} was {kind}" + (
        f" in {listed(list(own[0].values))}." if own[0].values else "."
    )
    if not dated:
        is_later = fields.version and not any(
            numbers(v)[: len(numbers(fields.version))] <= numbers(fields.version) for v in own[0].values
        )
        is_planned = kind == "removed" and "will be" in own[0].quote
        return None if is_later or is_planned else _decided(True, own[0], reason)
    wanted = numbers(dated)
    if match := next(
        (each for each in own if any((*numbers(v), 0, 0)[: len(wanted)] == wanted for v in each.values)), None
    ):
        return _decided(True, match, reason)
    # With backports, "since 20" is true of what came in 19.4 and 18.14.
    is_unclear = len({each.values for each in own}) > 1 or (
        len(wanted) == 1 and kind == "added" and numbers(own[0].values[0])[0] == wanted[0] - 1
    )
    return None if is_unclear else _decided(False, own[0], reason)


def _decided(holds: bool, stated: Stated, reason: str) -> Decided:
    return Decided(holds, Proof("docs", stated.url, stated.quote), reason)
