"""hearsay taste-eval."""

import random
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import msgspec

from hearsay.apps.cli.fix import rounds
from hearsay.apps.cli.inputs import read_text, write
from hearsay.apps.cli.options import opened, running
from hearsay.context import Context
from hearsay.library.fixing import command_writer
from hearsay.library.taste import fix_taste
from hearsay.model.errors import InputError, SettingsError, SourceError
from hearsay.model.fixes import Fix
from hearsay.model.report import CheckedClaim
from hearsay.net.concurrency import wait_for
from hearsay.render.markdown import escaped
from hearsay.render.words import verdict_word

OUTCOMES = ("backed", "no better than random", "unclear", "can't check")
SAMPLE = 30


class Result(msgspec.Struct):
    agent: str
    question: str
    fix: Fix


@click.command()
@click.argument("questions", required=False)
@click.option(
    "--agent-cmd", "agents", multiple=True, required=True, metavar="COMMAND", help="An agent to evaluate. Repeatable."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="taste-eval",
    show_default=True,
    help="Folder for the results; a second run resumes from it.",
)
@rounds
@running
def taste_eval(questions: str | None, agents: tuple[str, ...], out: Path, rounds: int, **options: Any) -> None:
    """Score agents' picks before and after the fix. QUESTIONS has one a line; 40 are built in."""
    text = read_text(questions) if questions else (files("hearsay") / "data" / "taste_questions.txt").read_text("utf-8")
    asked = list(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")))
    if not asked:
        raise InputError(f"{questions} holds no question")
    out.mkdir(parents=True, exist_ok=True)
    with opened(options) as context:
        if not context.settings.has_audience_source:
            raise SettingsError("taste needs audience data: give --audience-data, or set QLOO_API_KEY")
        results = _results(asked, agents, out / "results.jsonl", rounds, context)
    for agent in agents:
        own = [result.fix for result in results if result.agent == agent]
        print(
            f"## {escaped(agent)}\n\n{len(own)} of {len(asked)} questions; "
            f"rewrites flagged: {sum(fix.fewer_claims for fix in own)}\n"
        )
        print(f"| | checked picks | {' | '.join(OUTCOMES)} |\n|---{'|--:' * (len(OUTCOMES) + 1)}|")
        for stage in ("before", "after"):
            picks = [claim for fix in own for claim in getattr(fix, stage).claims]
            print(_row(stage, picks))
            for label, same in (("same", True), ("cross", False)):
                print(
                    _row(
                        f"{stage}, {label} category",
                        (p for p in picks if p.audience and p.audience.same_category == same),
                    )
                )
        print()
    every = [(result, claim) for result in results for claim in result.fix.before.claims]
    sample = random.Random(0).sample(every, min(SAMPLE, len(every)))
    lines = [
        f"- [ ] {escaped(f'{c.statement} {verdict_word(c).capitalize()}: {c.reason} Asked: {r.question}')}\n"
        for r, c in sample
    ]
    write(out / "sample.md", "# Picks to review\n\n" + "".join(lines))
    print(f"A sample for review is in {out / 'sample.md'}.")


def _row(label: str, picks: Iterable[CheckedClaim]) -> str:
    counts = Counter(map(verdict_word, picks))
    return (
        f"| {label} | {counts.total() - counts[OUTCOMES[-1]]} | {' | '.join(str(counts[each]) for each in OUTCOMES)} |"
    )


def _results(questions: list[str], agents: tuple[str, ...], log: Path, rounds: int, context: Context) -> list[Result]:
    done: dict[tuple[str, str], Result] = {}
    for line in log.read_bytes().splitlines() if log.exists() else ():
        try:
            result = msgspec.json.decode(line, type=Result)
            done[result.agent, result.question] = result
        except msgspec.DecodeError:
            continue  # the line that was being written when the run stopped
    wanted = [(agent, question) for agent in agents for question in questions]
    writers = {agent: command_writer(agent) for agent in agents}
    for agent, question in (each for each in wanted if each not in done):
        try:
            fix = wait_for(
                fix_taste(question, writers[agent](question), writers[agent], rounds, context.with_own_budgets())
            )
            if fix.before.incomplete or fix.after.incomplete:
                raise SourceError("A look-up failed.")
        except SourceError as error:
            click.echo(f"Left for the next run: {question} {error}", err=True)
            continue
        done[agent, question] = Result(agent, question, fix)
        with log.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(done[agent, question]))
    return [done[each] for each in wanted if each in done]
