"""Checks an event, and decides what the agent and its user are told. Nothing is said twice."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hearsay.apps.agents.events import Act, Answered, Command, Edited, Publishing, Reply
from hearsay.apps.agents.memory import Memory
from hearsay.context import Context
from hearsay.job import Job
from hearsay.library.checking import check, run_job
from hearsay.model.packages import is_danger
from hearsay.model.report import CheckedClaim, Report
from hearsay.render.feedback import to_feedback
from hearsay.render.words import explanation, gaps, one_line

AGAIN = "If you are sure that it is right, the very same call passes next time."


def reply_to(act: Act, folder: Path, memory: Memory, context: Context) -> Reply:
    if not context.settings.judge_models:  # a passage that no one judges is of no use to a hook
        context = context.with_settings(behaviour="never")
    if isinstance(act, Command):
        return _before_command(act.text, folder, memory, context)
    if isinstance(act, Publishing):
        return _before_publishing(act.text, memory, context)
    if isinstance(act, Edited):
        from hearsay.library.editing import edit_job

        report = run_job(edit_job({folder / name: own for name, own in act.files.items()}, context), context)
        new = [
            each
            for each in _false(report)
            if memory.is_new(each.span and each.span.file, each.statement, each.source_sentence)
        ]
        dangers = [
            each for claim in report.claims for each in claim.warnings if is_danger(each) and memory.is_new(each)
        ]
        return Reply(_feedback(report, new) or "\n".join(dangers), _unchecked(report, memory))
    if isinstance(act, Answered):
        memory.keep(act.text, "answer")
        return Reply()
    text = act.text
    if text is None:
        text = memory.recall("answer") or ""
        memory.keep("", "answer")
    report = check(text, context=context)
    false = _false(report)
    # An agent may quote what it got wrong while it corrects itself, so a continued turn is stopped only for news.
    if new := [each for each in false if memory.is_new("end", each.statement) or not act.goes_on]:
        return Reply(_feedback(report, new), _unchecked(report, memory), refuses=True)
    stands = [
        f"Hearsay: still contradicted: {one_line(each.statement)} {one_line(explanation(each))}" for each in false
    ]
    return Reply(to_user="\n".join(filter(None, [*stands[:5], _unchecked(report, memory)])))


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
    return Reply(to_user=passed if false else _unchecked(report, memory))


def _false(report: Report) -> list[CheckedClaim]:
    return [each for each in report.claims if each.verdict == "contradicted"]


def _feedback(report: Report, claims: Sequence[CheckedClaim]) -> str:
    return to_feedback(replace(report, claims=tuple(claims))) if claims else ""


def _unchecked(report: Report, memory: Memory) -> str:
    return "\n".join(f"Hearsay: {gap}" for gap in gaps(report) if memory.is_new(gap))


def _listed(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {one_line(line)[:400]}" for line in lines[:15])])
