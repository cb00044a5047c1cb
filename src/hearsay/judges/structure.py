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
    """`is_of_version` says that the page is for the very version that the claim names."""
    fields, kind = claim.fields, KINDS.get(claim.type)
    notes = [note for note in stated if note.kind == kind]
    since = fields.since or (fields.version if kind in ("added", "removed") else None)
    if kind == "added" and not notes:
        # An entry without a date of its own came with its module. That can back a claim, but not refute one.
        notes = [note for note in stated if note.kind == "module added" and note.values == (since,)]
    needs_that_version = fields.version and not since and kind != "deprecated"
    if not kind or not notes or (needs_that_version and not is_of_version):
        return None
    thing = f"{fields.parameter} of {fields.symbol}" if fields.parameter else fields.symbol
    if kind == "present":
        # A page may stay up to say that its module is gone.
        is_gone = any(note.kind == "removed" for note in stated)
        return None if is_gone else _decided(True, notes[0], f"The documentation lists {thing}.")
    if kind == "default":
        reason = f"By the documentation, {thing} defaults to {notes[0].values[0]}."
        verdicts = {same_value(fields.value or "", note.values[0]) for note in notes}
        return _decided(True in verdicts, notes[0], reason) if verdicts in ({True}, {False}) else None
    dated = [note for note in notes if note.values]
    when = f" in {listed(list(dated[0].values))}" if dated else ""
    reason = f"By the documentation, {thing} was {kind}{when}."
    if since:
        return _at_that_version(since, kind, dated, reason) if dated else None
    note = (dated or notes)[0]
    return _decided(True, note, reason) if _has_happened(note, fields.version) else None


def _has_happened(note: Stated, version: str | None) -> bool:
    """Whether the change that the note tells of was made by that version, or by now."""
    if note.kind == "removed" and "will be" in note.quote:
        return False
    wanted = numbers(version or "")
    return not version or any(numbers(told)[: len(wanted)] <= wanted for told in note.values)


def _at_that_version(version: str, kind: str, notes: Sequence[Stated], reason: str) -> Decided | None:
    wanted = numbers(version)
    for note in notes:
        if any((*numbers(told), 0, 0)[: len(wanted)] == wanted for told in note.values):
            return _decided(True, note, reason)
    disagree = len({note.values for note in notes}) > 1
    # With backports, "since 20" is true of what came in 19.4 and 18.14.
    may_be_backported = kind == "added" and len(wanted) == 1 and numbers(notes[0].values[0])[0] == wanted[0] - 1
    return None if disagree or may_be_backported else _decided(False, notes[0], reason)


def _decided(holds: bool, stated: Stated, reason: str) -> Decided:
    return Decided(holds, Proof("docs", stated.url, stated.quote), reason)
