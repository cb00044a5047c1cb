"""What a change of releases breaks or risks, and the claim that it breaks nothing."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.upgrades import plans
from hearsay.code.upgrades.breaks import RECORDS, USES, Breaks, LeftOut, ReadPrograms
from hearsay.code.upgrades.notes import add_notes
from hearsay.code.upgrades.plans import Bump, Move
from hearsay.code.upgrades.risks import check_risks
from hearsay.model.claims import Claim
from hearsay.model.ecosystems import ECOSYSTEMS, loose_name
from hearsay.model.errors import InputError, SourceError
from hearsay.model.findings import Decided, Finding, Undecided
from hearsay.model.text import counted, decode_text, listed
from hearsay.model.upgrades import Request, Upgrade
from hearsay.project import Project
from hearsay.project.bumps import moved_pins
from hearsay.project.documents import Document
from hearsay.project.places import place_of
from hearsay.store.lookup import Lookup

AT_ONCE = 12
FOR_PLANNING, FOR_BOUNDARIES = 0.4, 0.15  # shares of the time


@dataclass
class Surveyed:
    results: list[tuple[Claim, Finding]] = field(default_factory=list)
    upgrades: list[Upgrade] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)


async def check_upgrades(
    project: Project,
    change: Project | Request | None,
    claims: Sequence[Claim],
    read_programs: ReadPrograms,
    lookup: Lookup,
    seconds: float,
    progress: Callable[[int, int], None] | None = None,
) -> Surveyed:
    """`change` is the project as it was, or what is asked for. `claims` say that an upgrade breaks nothing."""
    fetcher = Fetcher(lookup, time.monotonic() + seconds)
    run = _Run(project, read_programs, fetcher, progress)
    try:
        async with asyncio.timeout(seconds * (1 - FOR_BOUNDARIES)):
            await run.plan(change, claims, seconds * FOR_PLANNING)
            await run.check()
    except TimeoutError:
        run.give_up(fetcher.too_late)
    except SourceError as error:
        run.give_up(str(error))
    await run.breaks.conclude()
    shown = run.bumps if change else []
    used = [bump for bump in shown if (bump.breaks or bump.used) and not bump.is_downgrade]
    await add_notes(used, lookup)
    gaps = [
        f"Left out {what} {listed(names if len(names) <= 12 else [*names[:10], f'{len(names) - 10} more'])}. {why}"
        for (what, why), every in (run.left_out | run.breaks.left_out).items()
        if (names := list(dict.fromkeys(every)))
    ]
    results = [each for bump in shown for each in (*bump.breaks, *bump.cautions)]
    return Surveyed(
        [*results, *((claim, _verdict(claim, run.bumps)) for claim in claims)], list(map(_row, shown)), gaps
    )


class _Run:
    def __init__(
        self,
        project: Project,
        read_programs: ReadPrograms,
        fetcher: Fetcher,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._project, self._fetcher, self._progress = project, fetcher, progress
        self._slots, self._done = asyncio.Semaphore(AT_ONCE), 0
        self._documents: dict[str, Document] = {}
        self.bumps: list[Bump] = []
        self.breaks = Breaks(fetcher, project, read_programs, self._advance)
        self.waiting: dict[tuple[str, str], None] = {("the", "changed pins"): None}
        self.left_out: LeftOut = defaultdict(list)

    def give_up(self, why: str) -> None:
        for what, name in self.waiting:
            self.left_out[what, why].append(name)
        for bump in self.bumps:
            bump.is_checked &= not any((what, bump.pin.name) in self.waiting for what in (RECORDS, USES))

    def _advance(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(self._done, self._done + len(self.waiting))

    async def plan(self, change: Project | Request | None, claims: Sequence[Claim], seconds: float) -> None:
        lookup = self._fetcher.lookup
        installed = await plans.installed_at(change, self._project, lookup) if isinstance(change, Request) else {}

        def planned() -> list[Move]:
            if isinstance(change, Request):
                return plans.requested(change, self._project, installed)
            made = plans.made(moved_pins(change, self._project)) if change else []
            made = [] if change and (change.gaps or self._project.gaps) else made  # an unread lock moves nothing
            known = {loose_name(each.pin.name) for each in made}
            stated = [each for claim in claims for each in claim.reading.companions or [claim.fields]]
            return [
                *made,
                *plans.stated([each for each in stated if loose_name(each.package or "") not in known], self._project),
            ]

        moves = sorted(await self._fetcher.run(planned), key=lambda each: not each.pin.is_direct)
        self.waiting = dict.fromkeys((RECORDS, each.pin.name) for each in moves)
        found: dict[tuple[str, str, str | None, str], Bump] = {}

        async def resolve(move: Move) -> None:
            async with self._slots:
                try:
                    bump = await plans.resolved(move, lookup)
                except SourceError as error:
                    if error.cause == "no_source" and isinstance(change, Request) and change.names:
                        raise InputError(str(error).rstrip(".")) from None
                    self.left_out[RECORDS, str(error)] += [move.pin.name] if error.cause != "no_source" else []
                    bump = None
            self.waiting.pop((RECORDS, move.pin.name), None)
            if bump and (bump.old != bump.new or isinstance(change, Request)):
                known = found.setdefault((bump.pin.ecosystem, bump.pin.name, bump.old, bump.new), bump)
                known.workspaces += [] if known is bump else bump.workspaces
                known.pin = bump.pin if bump.pin.is_direct and not known.pin.is_direct else known.pin

        with contextlib.suppress(TimeoutError):  # a few slow answers must not cost the rest
            async with asyncio.timeout(seconds):
                await asyncio.gather(*map(resolve, moves))
        self.give_up(f"The registry did not answer within {seconds:.0f} seconds.")
        self.bumps = sorted(found.values(), key=lambda each: (not each.pin.is_direct, each.pin.name.lower(), each.new))
        self.waiting = dict.fromkeys((RECORDS, each.pin.name) for each in self.bumps)
        await self._fetcher.run(self._place)

    def _place(self) -> None:
        for bump in self.bumps:
            file = bump.pin.file
            if file not in self._documents:
                self._documents[file] = Document(decode_text(self._project.tree.read(file) or b"", file), file, file)
            document = self._documents[file]
            start, end = place_of(document.text, bump.pin.name, bump.pin.versions[-1] if bump.pin.versions else None)
            bump.span, bump.line = document.span(start, end), document.text[start:end]
            if not document.reported_line(start, end):
                self.bumps = [each for each in self.bumps if each is not bump]
                self.waiting.pop((RECORDS, bump.pin.name), None)

    async def check(self) -> None:
        groups = defaultdict(list)
        for bump in self.bumps if self._fetcher.lookup.settings.checks_code else ():
            for workspace in bump.workspaces:
                if (
                    workspace.ecosystem in ("pypi", "npm")
                    and workspace.folder is not None
                    and bump.old not in (None, bump.new)
                ):
                    groups[workspace.ecosystem, workspace.folder].append(bump)
                    self.waiting[USES, bump.pin.name] = None

        async def in_code() -> None:
            for (_, folder), bumps in groups.items():
                workspace = next(each for each in bumps[0].workspaces if each.folder == folder)
                with self._guarded(USES, bumps):
                    await self.breaks.in_workspace(workspace, bumps)
            self.waiting = dict.fromkeys(each for each in self.waiting if each[0] != USES)

        async def of_risks(bump: Bump) -> None:
            async with self._slots:
                with self._guarded(RECORDS, [bump]):
                    for reason in await check_risks(bump, self._fetcher.lookup):
                        self.left_out[RECORDS, reason].append(bump.pin.name)
            self.waiting.pop((RECORDS, bump.pin.name), None)
            self._advance()

        await asyncio.gather(in_code(), *map(of_risks, self.bumps))

    @contextlib.contextmanager
    def _guarded(self, what: str, bumps: Sequence[Bump]) -> Iterator[None]:
        """A fault in one part must not cost the rest."""
        try:
            yield
        except Exception as error:
            why = self._fetcher.why(error)
            for bump in bumps:
                bump.is_checked = False
                self.left_out[what, why].append(bump.pin.name)


def _row(bump: Bump) -> Upgrade:
    is_of_code = bump.uses_checked or bump.breaks
    why_unchecked = None if is_of_code else "no use of it was found" if bump.old else "it is new"
    why_unchecked = why_unchecked if bump.is_checked else "see what was left out"
    ordered = ECOSYSTEMS[bump.pin.ecosystem].scheme.sorted(bump.clear or [bump.new])
    return Upgrade(
        ecosystem=bump.pin.ecosystem,
        package=bump.pin.name,
        old=bump.old,
        new=bump.new,
        is_direct=bump.pin.is_direct,
        is_checked=bump.is_checked,
        uses_checked=bump.uses_checked,
        uses_held=bump.uses_held,
        breaks=len(bump.breaks),
        warnings=sum(len(finding.warnings) for _, finding in bump.cautions),
        clear=None if why_unchecked else ordered[-1 if bump.is_downgrade else 0],
        why_unchecked=why_unchecked,
    )


def _verdict(claim: Claim, bumps: Sequence[Bump]) -> Finding:
    """Never supported: names and signatures are checked, but behaviour is not."""
    names = {loose_name(each.package) for each in claim.reading.companions or [claim.fields] if each.package}
    meant = [
        each for each in bumps if each.old not in (None, each.new) and (not names or loose_name(each.pin.name) in names)
    ]
    if not meant:
        return Undecided("no_source", "The project does not show which of its dependencies this moves, or from what.")
    if broken := [each for bump in meant for each in bump.breaks]:
        (first, finding), others = (
            broken[0],
            f" There {'is' if len(broken) == 2 else 'are'} {len(broken) - 1} more." if broken[1:] else "",
        )
        assert isinstance(finding, Decided)
        where = f"{first.span.file}:{first.span.line} breaks. " if first.span and first.fields.symbol else ""
        own = replace(finding, reason=f"{where}{finding.reason}{others}")
        return Undecided("ambiguous", claim.reading.doubt, notes=(own.reason,)) if claim.reading.doubt else own
    checked, held = sum(each.uses_checked for each in meant), sum(each.uses_held for each in meant)
    reason = f"Of {counted(checked, 'use')} in the project's code, {held:,} still hold and none breaks."
    return Undecided(
        "inconclusive" if all(each.is_checked for each in meant) else "lookup_failed",
        f"{reason} Behaviour is not checked.",
    )
