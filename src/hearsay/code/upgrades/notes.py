"""What the maintainers' release notes say of the names that a project uses."""

import asyncio
import contextlib
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hearsay.code.upgrades.plans import Bump
from hearsay.model.answers import Quoted
from hearsay.model.claims import Claim
from hearsay.model.errors import SourceError
from hearsay.model.findings import Undecided, noted
from hearsay.model.text import listed, shorten
from hearsay.net.concurrency import attempt
from hearsay.net.request import Service
from hearsay.sources.packages.release_notes import notes_between
from hearsay.store.lookup import Lookup

SECONDS, AT_ONCE, MOST_WARNINGS = 6, 12, 3
OF_BEHAVIOUR = re.compile(r"(?i)\b(?:now|no longer|changed?|by default|breaking)\b")
OF_NO_CONSEQUENCE = re.compile(
    r"(?i)\b(?:add(?:ed|s)?|fix(?:ed|es)?|deprecat\w+|supports?|accepts?|typ(?:e|ing)|docs?)\b"
)


async def add_notes(bumps: Sequence[Bump], lookup: Lookup) -> None:
    """Notes that cannot be had leave the findings as they are, and the report names their packages."""
    slots, unread = asyncio.Semaphore(AT_ONCE), {bump.title for bump in bumps}

    async def add_to(bump: Bump) -> None:
        async with slots:
            if not isinstance(await attempt(_add_notes_to(bump, lookup)), SourceError):
                unread.discard(bump.title)

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            await asyncio.gather(*map(add_to, bumps))
    if unread:
        lookup.note(f"The release notes of {listed(sorted(unread))} could not be read.")


async def _add_notes_to(bump: Bump, lookup: Lookup) -> None:
    claims = [*(claim for claim, _ in bump.breaks), *bump.used.values()]
    names = sorted(set(map(_name_in, claims)) - {""})

    async def naming_any() -> list[Quoted]:
        whole = await notes_between(lookup, bump.pin.ecosystem, bump.package, bump.old or "", bump.new)
        items = (
            replace(note, text=item) for note in whole for item in re.split(r"\n\s*(?:[-*] |\n)", f"\n{note.text}")
        )
        return [item for item in items if any(next(_naming(name, [item]), None) for name in names)]

    question = f"notes {bump.title} {bump.old} {' '.join(names)}"
    notes: list[Quoted] = await lookup.recorded(Service(bump.pin.ecosystem), question, list[Quoted], naming_any)
    for at, (claim, finding) in enumerate(bump.breaks):
        name = _name_in(claim)
        if said := next(_naming(name, notes), None) if name else None:
            bump.breaks[at] = claim, noted(finding, said)
    broken = {claim.fields.symbol for claim, _ in bump.breaks}
    warned = (
        (claim, said)
        for symbol, claim in bump.used.items()
        for said in _naming(symbol.rpartition(".")[2], notes)
        if symbol not in broken and OF_BEHAVIOUR.search(said) and not OF_NO_CONSEQUENCE.search(said)
    )
    for said, claim in list({said: claim for claim, said in warned}.items())[:MOST_WARNINGS]:
        reason = f"{claim.fields.symbol} may behave differently. {said}"
        bump.cautions.append(
            (
                replace(claim, statement=f"{claim.fields.symbol} behaves as before in {bump.title}."),
                Undecided("inconclusive", reason, warnings=(reason,)),
            )
        )


def _name_in(claim: Claim) -> str:
    return claim.fields.parameter or (claim.fields.symbol or "").rpartition(".")[2]


def _naming(name: str, notes: Sequence[Quoted]) -> Iterator[str]:
    """Each item that has the name set as code, with its release and its address."""
    as_code = re.compile(rf"`~?(?:[\w.]*\.)?{re.escape(name)}(?:\(\)|=[^`]*)?`")
    for item in (each for each in notes if as_code.search(each.text)):
        yield f'The notes of {item.title} say: "{shorten(" ".join(item.text.split()), 300)}" ({item.url})'
