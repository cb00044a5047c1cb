"""What a finding in code says: what is wrong, the proof, and the way out."""

import re
from collections.abc import Iterator, Sequence

from hearsay.code import history
from hearsay.code.history import Boundary, Search
from hearsay.code.model import DEFAULT, Outcome, Use
from hearsay.code.releases.environment import Shelf
from hearsay.code.subjects import Subject
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.findings import Decided, Finding, Undecided
from hearsay.model.statements import statement_of
from hearsay.model.symbols import NODE, PYTHON
from hearsay.model.text import counted, listed, shorten
from hearsay.model.versions import numbers
from hearsay.project.programs import Placed

Result = tuple[Claim, Finding]
Suspects = Sequence[tuple[Subject, dict[Use, Outcome]]]


async def findings_on(suspects: Suspects, shelf: Shelf) -> list[Result]:
    failing = {
        (use, outcome.package, outcome.version): Search(use, outcome, subject.environment)
        for subject, outcomes in suspects
        for use, outcome in outcomes.items()
        if outcome.state == "fails"
    }
    keys = sorted(failing, key=repr)
    boundaries = dict(zip(keys, await history.boundaries([failing[key] for key in keys], shelf), strict=True))
    results, warned = [], set()
    for subject, outcomes in suspects:
        for placed in subject.uses:
            if (outcome := outcomes.get(placed.use)) is None:
                continue
            claim = claim_for(placed, outcome, subject)
            if outcome.state == "fails" and outcome.proof:
                found = boundaries.get((placed.use, outcome.package, outcome.version))
                results.append((claim, contradiction(placed.use, outcome, subject, found)))
            elif (warning := warning_on(placed.use, outcome, subject)) and (
                key := (subject.program.document.name, warning.reason)
            ) not in warned:
                warned.add(key)
                results.append((claim, warning))
    return results


def claim_for(placed: Placed, outcome: Outcome, subject: Subject) -> Claim:
    use, document = placed.use, subject.program.document
    is_runtime = outcome.package in (PYTHON, NODE)
    fields = Fields(
        ecosystem=None if is_runtime else subject.program.ecosystem,
        package=None if is_runtime else outcome.package or None,
        subject=outcome.package if is_runtime else None,
        version=outcome.version or None,
        symbol=use.symbol,
        parameter=use.keyword or None,
    )
    kind: ClaimType = "parameter_exists" if use.kind in ("keyword", "arguments") else "symbol_exists"
    statement = statement_of(kind, fields)
    if use.kind == "arguments":
        given = listed([counted(use.positional, "positional argument"), *use.keywords])
        statement = f"{use.symbol} can be called with {given} in {_title(outcome)}."
    span = document.span(placed.start, placed.end, with_columns=True)
    line = document.line(document.line_at(placed.start)).strip()
    reading = Reading(rule=f"use-of-{use.kind}", words=shorten(document.text[placed.start : placed.end], 200))
    return Claim(
        type=kind, fields=fields, statement=statement, source_sentence=shorten(line, 400), span=span, reading=reading
    )


def contradiction(
    use: Use, outcome: Outcome, subject: Subject, boundary: Boundary | None, yours: str | None = None
) -> Finding:
    """`yours` says where the project stands, if that is not simply at this release."""
    assert outcome.proof
    reason = f"In {_title(outcome)}, {outcome.problem}."
    return Decided(
        False,
        outcome.proof,
        reason,
        " ".join(
            _way_out(use, outcome, boundary, yours or _yours(outcome, subject), is_news=bool(yours or outcome.rests_on))
        )
        or None,
    )


def _yours(outcome: Outcome, subject: Subject) -> str:
    pin = subject.environment.pin_of(outcome.package)
    if outcome.package in (PYTHON, NODE):
        return f"you run on {subject.environment.workspace.runtime.lowest}" if outcome.version else ""
    if others := outcome.rests_on.get(outcome.package):
        allowed = f"you allow {pin.range}, and " if pin and pin.range and pin.basis == "range" else ""
        span = f"from {min(others, key=numbers)} to {outcome.version}"
        return f"{allowed}it fails in all {len(others) + 1} releases that were read, {span}"
    verb = {"lock": "you lock", "pin": "you pin", "text": "the text names"}.get(pin.basis if pin else "")
    return f"{verb} {outcome.version}" if verb else ""


def _way_out(use: Use, outcome: Outcome, boundary: Boundary | None, yours: str, *, is_news: bool) -> Iterator[str]:
    if boundary:
        what = (
            "The call works" if use.kind == "arguments" else f"`{use.module if use.kind == 'module' else use.name}` is"
        )
        what = "A default export is" if use.steps == (DEFAULT,) else what
        edge = ("from " if boundary.is_later else "up to ") if boundary.is_exact else ""
        yield f"{what} in {outcome.package} {edge}{boundary.version}{f'; {yours}' if yours else ''}."
    elif yours and is_news:
        yield f"{yours[0].upper()}{yours[1:]}."
    if outcome.nearest:
        yield f"Nearest: {listed([f'`{name}`' for name in outcome.nearest], 'or')}."
    if outcome.advice:
        yield f'{outcome.package} says: "{outcome.advice}"'
    elif boundary and boundary.outcome.deprecation and (words := _message(boundary.outcome.deprecation.quote)):
        yield f'{outcome.package} {boundary.version} warns: "{words}"'


def warning_on(use: Use, outcome: Outcome, subject: Subject) -> Finding | None:
    if outcome.deprecation:
        what = f"`{use.keyword}` of {use.symbol}" if use.keyword else use.symbol
        words = _message(outcome.deprecation.quote)
        reason = f"{_title(outcome)} marks {what} as deprecated" + (f': "{words}"' if words else ".")
        return Decided(True, outcome.deprecation, reason, warnings=(reason,))
    if outcome.state == "doubtful":
        nearest = f" Nearest: `{outcome.nearest[0]}`." if outcome.nearest else ""
        reason = f"In {_title(outcome)}, {outcome.problem}.{nearest}"
        return Undecided("inconclusive", reason, warnings=(reason,))
    if use.kind != "module" or subject.is_guess or not subject.environment.workspace.pins:
        return None
    reason = f"None of the project's dependencies provides the module {use.module}."
    return Undecided("no_source", reason, warnings=(reason,))


def _title(outcome: Outcome) -> str:
    return f"{outcome.package} {outcome.version}".strip()


def _message(code: str) -> str:
    """The words of a warning, without the code around them."""
    if "@deprecated " in code or code.startswith(".. deprecated"):
        return shorten(code.partition("deprecated")[2].strip(": "), 300)
    pieces = re.findall(r"""(["'])((?:\\.|(?!\1).)*)\1""", code)
    return shorten(" ".join("".join(piece for _, piece in pieces if " " in piece).split()), 300)
