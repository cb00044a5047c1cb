"""Checks an event, and decides what the agent and its user are told. What is still broken comes back once."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from hearsay.apps.agents.events import Act, Answered, Command, Edited, Ending, Publishing, Reply, Starting
from hearsay.apps.agents.memory import Memory
from hearsay.apps.agents.turns import Turn
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library.checking import check, run_job
from hearsay.model.packages import is_danger
from hearsay.model.report import CheckedClaim, Report
from hearsay.render.feedback import that_fit, to_feedback
from hearsay.render.words import explanation, gaps, one_line, warnings

TIMES_TO_TELL, MAX_LISTED = 2, 15
AGAIN = "If you are sure that it is right, the very same call passes next time."


def reply_to(act: Act, folder: Path, memory: Memory, context: Context) -> Reply:
    if not context.settings.judge_models:  # a passage that no one judges is of no use to a hook
        context = context.with_settings(behaviour="never")
    if isinstance(act, Starting):
        Turn(memory, context).start()
        return Reply()
    if isinstance(act, Command):
        return _before_command(act.text, folder, memory, context)
    if isinstance(act, Publishing):
        return _before_publishing(act.text, memory, context)
    if isinstance(act, Edited):
        return _after_edit(act, folder, memory, context)
    if isinstance(act, Answered):
        memory.keep(act.text, "answer")
        return Reply()
    return _at_the_end(act, memory, context)


def _after_edit(act: Edited, folder: Path, memory: Memory, context: Context) -> Reply:
    from hearsay.library.editing import edit_job

    report = run_job(edit_job({folder / name: own for name, own in act.files.items()}, context), context)
    new = [each for each in _false(report) if not memory.times_told(_identity(each))]
    told = _told(report, new, memory) or _cautions(report, memory)
    return Reply(told, _unchecked(report, memory))


def _at_the_end(act: Ending, memory: Memory, context: Context) -> Reply:
    text = act.text
    if text is None:
        text = memory.recall("answer") or ""
        memory.keep("", "answer")
    turn = Turn(memory, context)
    said, changed = check(text, context=context), turn.what_changed()
    report = replace(
        said,
        claims=(*said.claims, *changed.claims),
        coverage=replace(said.coverage, gaps=(*said.coverage.gaps, *changed.coverage.gaps)),
    )
    # An agent may quote what it got wrong while it corrects itself, so a continued turn is stopped only for news.
    due = [each for each in _false(said) if not act.goes_on or not memory.times_told(_identity(each))]
    due += [each for each in _false(changed) if memory.times_told(_identity(each)) < TIMES_TO_TELL]
    if due:
        due.sort(key=lambda each: memory.times_told(_identity(each)))
        return Reply(_told(report, due, memory), _unchecked(report, memory), refuses=True)
    turn.start()
    stands = [
        f"Hearsay: still contradicted: {one_line(each.statement)} {one_line(explanation(each))}"
        for each in _false(report)
    ]
    cautions = _cautions(report, memory)
    return Reply(to_user="\n".join(filter(None, [*stands[:5], cautions, _unchecked(report, memory)])), context=cautions)


def _identity(claim: CheckedClaim) -> object:
    file = claim.span and claim.span.file
    return (file, claim.statement, claim.source_sentence) if file else claim.statement


def _told(report: Report, claims: Sequence[CheckedClaim], memory: Memory) -> str:
    """Only what fits into the message counts as told."""
    for claim in that_fit(claims):
        memory.count_as_told(_identity(claim))
    return _feedback(report, claims)


def _cautions(report: Report, memory: Memory) -> str:
    """Deprecations, flags and other warnings, each once."""
    new = list(islice(filter(memory.is_new, warnings(report)), MAX_LISTED))
    return _listed("Hearsay warns; see whether it concerns what you wrote:", new) if new else ""


def _before_command(script: str, folder: Path, memory: Memory, context: Context) -> Reply:
    from hearsay.apps.agents.installing import installed_by
    from hearsay.apps.agents.publishing import published_by
    from hearsay.apps.agents.shell import commands_in

    commands = commands_in(script, folder)
    wanted = list({claim.statement: claim for each in commands for claim in installed_by(each)}.values())
    text = "\n\n".join(text for each in commands for text in published_by(each))
    replies = [_before_installing(run_job(Job(given=wanted), context), memory)] if wanted else []
    replies += [_before_publishing(text, memory, context)] if text else []
    to_agent = "\n\n".join(each.to_agent for each in replies if each.to_agent)
    to_user = "\n".join(each.to_user for each in replies if each.to_user)
    return Reply(to_agent, to_user, any(each.refuses for each in replies))


def _before_installing(report: Report, memory: Memory) -> Reply:
    cautions = [one_line(each) for claim in report.claims for each in (*claim.warnings, *claim.notes)]
    missing = [f"{one_line(explanation(each))} ({each.source_url})" for each in _false(report)]
    if any(map(is_danger, cautions)):
        return Reply(_listed("Hearsay stopped this install. Do not get round it:", [*cautions, *missing]), refuses=True)
    # A name that the public registry lacks may be on an index that only the installer knows of.
    if missing and memory.is_new("install", missing):
        return Reply(f"{_listed('Hearsay stopped this install:', [*missing, *cautions])}\n{AGAIN}", refuses=True)
    warning = _listed("Hearsay warns:", new) if (new := [each for each in cautions if memory.is_new(each)]) else ""
    return Reply(warning, "\n".join(filter(None, [warning, _unchecked(report, memory)])))


def _before_publishing(text: str, memory: Memory, context: Context) -> Reply:
    report = check(text, context=context)
    if (false := _false(report)) and memory.is_new("publish", text):
        return Reply(_feedback(report, false) + AGAIN, refuses=True)
    passed = _listed("Hearsay let a second try pass, though it is contradicted:", [each.statement for each in false])
    return Reply(_cautions(report, memory), passed if false else _unchecked(report, memory))


def _false(report: Report) -> list[CheckedClaim]:
    return [each for each in report.claims if each.verdict == "contradicted"]


def _feedback(report: Report, claims: Sequence[CheckedClaim]) -> str:
    return to_feedback(replace(report, claims=tuple(claims))) if claims else ""


def _unchecked(report: Report, memory: Memory) -> str:
    return "\n".join(f"Hearsay: {gap}" for gap in gaps(report) if memory.is_new(gap))


def _listed(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {one_line(line)[:400]}" for line in lines[:MAX_LISTED])])
