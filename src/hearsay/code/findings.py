"""What a finding in code says: what is wrong, the proof, and the way out."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.code import history
from hearsay.code.causes import CAUSES, HIDING, WARNED_OF
from hearsay.code.history import Boundary, Search
from hearsay.code.model import DEFAULT, Broken, Holds, Outcome, Undecided, Use, cause_of, undecided
from hearsay.code.programs import Placed, Program
from hearsay.code.releases.environment import Environment
from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.renames import certain_rename
from hearsay.code.subjects import Subject
from hearsay.code.tally import Answered, Result, is_a_slip
from hearsay.model import findings
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.findings import Decided, Finding
from hearsay.model.patterns import pattern
from hearsay.model.statements import statement_of
from hearsay.model.symbols import NODE, PYTHON
from hearsay.model.text import counted, listed, nearest_of, shorten
from hearsay.model.versions import numbers

IN_OTHER_RELEASES = ("only_in_other_releases", "unsettled_in_other_releases")
DOTTED_NAME = pattern(r"[A-Za-z]\w*\.\w")
STRING = pattern(r"""(["'])((?:\\.|(?!\1).)*)\1""")


async def findings_on(noteworthy: Sequence[Answered], fetcher: Fetcher) -> list[Result]:
    """A warning is given once in each file, and a contradiction once at each place."""
    boundaries = await _boundaries(noteworthy, fetcher)
    results: dict[object, Result] = {}
    for subject, placed, outcome in noteworthy:
        boundary, file = boundaries.get(_question(placed.use, outcome)), subject.program.document.name
        if isinstance(outcome, Broken):
            finding = contradiction(placed.use, outcome, subject.environment, boundary)
            finding = replace(finding, edit=await certain_rename(placed, subject, _advice(outcome, boundary)))
            results.setdefault(
                (file, placed.start, finding.reason), (claim_for(placed, outcome, subject.program), finding)
            )
        elif warning := warning_on(placed.use, outcome, subject, boundary):
            results.setdefault((file, warning.reason), (claim_for(placed, outcome, subject.program), warning))
    return list(results.values())


def _question(use: Use, outcome: Outcome) -> tuple[Use, str, str, str]:
    return use, outcome.package, outcome.version, cause_of(outcome)


async def _boundaries(noteworthy: Sequence[Answered], fetcher: Fetcher) -> dict[object, Boundary | None]:
    searches = {}
    for subject, placed, outcome in noteworthy:
        broken = outcome.unexcused if isinstance(outcome, Undecided) and outcome.cause not in WARNED_OF else outcome
        if isinstance(broken, Broken):
            doubt = "" if cause_of(outcome) == "only_in_other_releases" else cause_of(outcome)
            searches[_question(placed.use, outcome)] = Search(placed.use, broken, subject.environment, doubt=doubt)
    # What is certain comes first, since the budget may not reach to the end.
    questions = sorted(searches, key=lambda question: (bool(searches[question].doubt), repr(question)))
    boundaries = await history.boundaries([searches[question] for question in questions], fetcher)
    return dict(zip(questions, boundaries, strict=True))


def claim_for(placed: Placed, outcome: Outcome, program: Program) -> Claim:
    use, document = placed.use, program.document
    if outcome.package in (PYTHON, NODE):
        about = Fields(subject=outcome.package)
    else:
        about = Fields(ecosystem=program.ecosystem, package=outcome.package or None)
    fields = replace(about, version=outcome.version or None, symbol=use.symbol, parameter=use.keyword or None)
    kind: ClaimType = "parameter_exists" if use.is_call else "symbol_exists"
    statement = statement_of(kind, fields)
    if use.kind == "arguments":
        given = listed([counted(use.positional, "positional argument"), *use.keywords])
        statement = f"{use.symbol} can be called with {given} in {outcome.release}."
    return Claim(
        type=kind,
        fields=fields,
        statement=statement,
        source_sentence=shorten(document.line(document.line_at(placed.start)).strip(), 400),
        span=document.span(placed.start, placed.end, with_columns=True),
        reading=Reading(rule=f"use-of-{use.kind}", words=shorten(document.text[placed.start : placed.end], 200)),
    )


def contradiction(
    use: Use, broken: Broken, environment: Environment, boundary: Boundary | None, standing: str | None = None
) -> Finding:
    """`standing` says where the project stands, if that is not simply at this release."""
    assert broken.proof
    is_news = bool(standing or broken.rests_on)
    standing = standing or _standing(broken, environment)
    if boundary:
        sentences = [f"{_where_it_holds(use, broken, boundary)}{f'; {standing}' if standing else ''}."]
    else:
        sentences = [f"{standing[0].upper()}{standing[1:]}."] if standing and is_news else []
    correction = " ".join([*sentences, *_replacements(broken, boundary)])
    return Decided(False, broken.proof, f"In {broken.release}, {broken.problem}.", correction or None)


def warning_on(use: Use, outcome: Outcome, subject: Subject, boundary: Boundary | None = None) -> Finding | None:
    if isinstance(outcome, Holds):
        return _deprecation(use, outcome)
    if not isinstance(outcome, Undecided):
        return None
    if outcome.unexcused:
        return _doubt(use, outcome.cause, outcome.unexcused, boundary)
    if use.kind != "module" or subject.is_guess or not subject.environment.workspace.pins:
        return None
    pins = subject.environment.workspace.pins
    declared = (name for name, pin in pins.items() if pin.basis != "guess")
    if any(use.module.partition(".")[0].lower() in name for name in declared):  # as a package that has only an sdist
        return None
    reason = f"None of the project's dependencies provides the module {use.module}."
    return findings.Undecided("no_source", reason, warnings=(reason,))


def _deprecation(use: Use, holds: Holds) -> Finding | None:
    if not holds.deprecation:
        return None
    what = f"`{use.keyword}` of {use.symbol}" if use.keyword else use.symbol
    words = _message(holds.deprecation.quote)
    reason = f"{holds.release} marks {what} as deprecated" + (f': "{words}"' if words else ".")
    return Decided(True, holds.deprecation, reason, warnings=(reason,))


def _doubt(use: Use, cause: str, broken: Broken, boundary: Boundary | None) -> Finding | None:
    """It states only what the code shows, and why that may do no harm."""
    if cause in WARNED_OF:
        sentences = [f"In {broken.release}, {broken.problem}."]
    elif cause == "only_in_other_releases" or (boundary and cause in IN_OTHER_RELEASES):
        elsewhere = _where_it_holds(use, broken, boundary) if boundary else "Another release has it"
        sentences = [f"In {broken.release}, the newest that may be installed, {broken.problem}.", f"{elsewhere}."]
    elif boundary:
        sentences = [
            f"{_where_it_holds(use, broken, boundary)}, and {broken.version} does not declare it.",
            f"It may still work. {CAUSES[cause]}",
        ]
    elif is_a_slip(use, undecided(cause, broken)):
        why = "The code around it may hide the error." if cause in HIDING else f"It may still work. {CAUSES[cause]}"
        sentences = [f"In {broken.release}, {broken.problem}.", why]
    else:
        return None
    reason = " ".join([*sentences, *_replacements(broken, boundary)])
    return findings.Undecided("inconclusive", reason, warnings=(reason,))


def _standing(broken: Broken, environment: Environment) -> str:
    if broken.package in (PYTHON, NODE):
        runtime = environment.workspace.runtime
        return f"{'you allow' if runtime.allows_newer else 'you run on'} {runtime.lowest}" if broken.version else ""
    pin = environment.pin_of(broken.package)
    if others := broken.rests_on.get(broken.package):
        allowed = f"you allow {pin.range}, and " if pin and pin.range and pin.basis == "range" else ""
        span = f"from {min(others, key=numbers)} to {broken.version}"
        return f"{allowed}it fails in all {len(others) + 1} releases that were read, {span}"
    verb = {"lock": "you lock", "pin": "you pin", "text": "the text names"}.get(pin.basis if pin else "")
    return f"{verb} {broken.version}" if verb else ""


def _where_it_holds(use: Use, broken: Broken, boundary: Boundary) -> str:
    if use.steps == (DEFAULT,):
        what = "A default export is"
    elif use.kind == "arguments":
        what = "The call works"
    else:
        what = f"`{use.module if use.kind == 'module' else use.name}` is"
    edge = ("from " if boundary.is_later else "up to ") if boundary.is_exact else ""
    return f"{what} in {broken.package} {edge}{boundary.version}"


def _advice(broken: Broken, boundary: Boundary | None) -> str:
    warning = boundary and boundary.outcome.deprecation
    return broken.advice or (_message(warning.quote) if warning else "")


def _replacements(broken: Broken, boundary: Boundary | None) -> Iterator[str]:
    if nearest := nearest_of([name for name in broken.nearest if name != broken.lack.name]):
        yield nearest
    if broken.advice:
        yield f'{broken.package} says: "{broken.advice}"'
    elif boundary and boundary.outcome.deprecation and (words := _message(boundary.outcome.deprecation.quote)):
        yield f'{broken.package} {boundary.version} warns: "{words}"'


def _message(code: str) -> str:
    """The words of a warning, without the code around them."""
    if "@deprecated " in code or code.startswith(".. deprecated"):
        told = re.sub(r"^::\s*[\d.]*", "", code.partition("deprecated")[2])  # without the directive's version
        return shorten(" ".join(told.strip(":\"' \n").split()), 300)
    words = "".join(piece for _, piece in STRING.findall(code) if " " in piece or DOTTED_NAME.match(piece))
    return shorten(" ".join(re.sub(r"\{[\w.\[\]!]+\}", "…", words).split()), 300)
