"""The outcome of sending a writer back to its false claims."""

from hearsay.model.report import SCHEMA_VERSION, Json, Report


class Fix(Json, frozen=True, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    original: str
    text: str  # the last rewrite; the original if none was needed or made
    before: Report
    after: Report
    rounds: int
    # Nothing is contradicted any more, and not because claims were deleted.
    fixed: bool
    fewer_claims: bool
    notes: tuple[str, ...] = ()
