"""Which package a claim is about. The registries hold a namesake of nearly every word."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from hearsay.model.claims import Claim, Naming
from hearsay.model.ecosystems import DEFAULT_ECOSYSTEMS, ECOSYSTEMS, Ecosystem
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Undecided, flagged, is_false, noted, unanimous
from hearsay.model.packages import Manifest, Package
from hearsay.model.patterns import pattern
from hearsay.model.text import listed
from hearsay.model.versions import dotted, numbers
from hearsay.model.words import well_known_on
from hearsay.net.concurrency import each_of, together
from hearsay.sources.packages.registries import manifest_of, registry_of
from hearsay.store.lookup import Lookup

FULL_VERSION = pattern(r"\d+\.\d+\.\d+")
# With fewer releases than this, a package may be a mere namesake of what the text means.
ESTABLISHED = 15
ESTABLISHED_FOR_PLAIN_WORDS = 50


class Located(NamedTuple):
    ecosystem: Ecosystem
    package: Package

    @property
    def is_well_known(self) -> bool:
        return self.ecosystem.name in well_known_on(self.package.name)

    def admitted(self, wanted: str, *, pinned: bool = False) -> list[str]:
        """The releases that a version, series or range names, newest first."""
        return list(self.ecosystem.scheme.admitted(wanted, self.package.versions, pinned=pinned) or ())

    def has(self, wanted: str) -> bool:
        return any(self.ecosystem.scheme.admitted(wanted, self.package.versions) or ())

    def title(self, version: str | None = None) -> str:
        return f"{self.package.name} {version}" if version else self.package.name

    async def manifest(self, lookup: Lookup, version: str) -> Manifest:
        if found := await manifest_of(lookup, self.ecosystem.name, self.package, version):
            return found
        raise SourceError(f"{self.ecosystem.label} gives no such metadata for {self.title(version)}.", "no_source")


Decide = Callable[[Located], Awaitable[Finding]]


def ecosystems_for(claim: Claim) -> list[Ecosystem]:
    stated, name = claim.fields.ecosystem, claim.fields.package or ""
    names = [stated] if stated else dict.fromkeys([*DEFAULT_ECOSYSTEMS, *claim.reading.hints])
    return [ECOSYSTEMS[n] for n in names if re.fullmatch(ECOSYSTEMS[n].valid_name, name, re.ASCII) and len(name) < 215]


async def locate(claim: Claim, lookup: Lookup) -> list[Located]:
    """The packages that the claim may be about, narrowed by its versions and the text's hints."""
    ecosystems, version = ecosystems_for(claim), claim.fields.version
    answers = await each_of(registry_of(e.name).package(lookup, claim.fields.package or "") for e in ecosystems)
    found = [Located(e, answer) for e, answer in zip(ecosystems, answers, strict=True) if isinstance(answer, Package)]
    with_version = [each for each in found if version and each.has(version)]
    # A registry that is only hinted at may be out of reach for good, as behind a firewall.
    needed = answers[: len(DEFAULT_ECOSYSTEMS)] if with_version else answers
    failure = next((answer for answer in needed if isinstance(answer, SourceError)), None)
    if failure and not (with_version and claim.type == "version_exists" and not claim.fields.negated):
        raise failure
    found = with_version or [e for e in found if any(map(e.has, claim.reading.other_versions))] or found
    return [each for each in found if each.ecosystem.name in claim.reading.hints] or found


async def on_package(claim: Claim, lookup: Lookup, decide: Decide) -> Finding:
    found = await locate(claim, lookup)
    return await on_each(claim, found, decide) if found else not_found(claim)


async def on_each(claim: Claim, found: Sequence[Located], decide: Decide) -> Finding:
    found = sorted(found, key=lambda each: -len(each.package.releases))
    return agreed(claim, list(zip(found, await together(map(decide, found)), strict=True)))


def agreed(claim: Claim, answers: Sequence[tuple[Located, Finding]]) -> Finding:
    """Decide only where the answer does not depend on which registry is meant."""
    answers = _without_slight_namesakes(answers)
    found, findings = zip(*sorted(answers, key=lambda answer: -len(answer[0].package.releases)), strict=True)
    name, labels = claim.fields.package, listed([each.ecosystem.label for each in found])
    if not unanimous(findings):
        if clash := _clash_in_the_well_known(claim, answers):
            return flagged(clash, f"{name} is on {labels}, and the text may mean the less known one.")
        reasons = tuple(f"{e.ecosystem.label}: {f.reason}" for e, f in zip(found, findings, strict=True))
        return Undecided(
            "ambiguous", f"{name} is on {labels}, and the answer depends on which is meant.", notes=reasons
        )
    finding: Finding = findings[0]
    is_guess = isinstance(finding, Decided) and claim.reading.naming == Naming.GUESS
    if (is_false(claim, finding) or is_guess) and not any(_is_meant(claim, each) for each in found):
        reason = f"The package {name} on {labels} may be only a namesake of what the text means."
        is_definite = FULL_VERSION.fullmatch(claim.fields.version or "") or not (is_guess or claim.fields.version)
        clash = _clash_in_the_well_known(claim, answers) if is_definite else None
        return flagged(clash, reason) if clash else Undecided("ambiguous", reason, notes=(finding.reason,))
    return noted(finding, f"The answer is the same on {labels}.") if len(found) > 1 else finding


def _without_slight_namesakes(answers: Sequence[tuple[Located, Finding]]) -> Sequence[tuple[Located, Finding]]:
    """One with few releases and nothing to say does not keep a widely used package from deciding."""
    if not any(each.is_well_known for each, _ in answers):
        return answers
    return [
        (each, finding)
        for each, finding in answers
        if isinstance(finding, Decided) or len(each.package.releases) >= ESTABLISHED or each.is_well_known
    ]


def _clash_in_the_well_known(claim: Claim, answers: Sequence[tuple[Located, Finding]]) -> Decided | None:
    """The finding against the text, if only one of the namesakes is widely used and has it."""
    known = [finding for each, finding in answers if each.is_well_known]
    is_open = not claim.reading.is_disowned and not claim.reading.may_be_own
    clashes = [finding for finding in known if isinstance(finding, Decided) and is_false(claim, finding)]
    return clashes[0] if is_open and clashes and len(clashes) == len(known) else None


def not_found(claim: Claim) -> Undecided:
    labels = [ecosystem.label for ecosystem in ecosystems_for(claim)]
    where = (
        f"on neither {listed(labels, 'nor')}" if len(labels) > 1 else f"not on {''.join(labels) or 'a known registry'}"
    )
    return Undecided("no_source", f"{claim.fields.package} is {where}; it may be private or belong elsewhere.")


def releases_meant(claim: Claim, found: Located) -> list[str]:
    """The release that is named, locked or latest; for a series or range, its first and last."""
    wanted = claim.fields.version or claim.reading.locked_version or found.package.latest
    admitted = found.admitted(wanted, pinned=claim.reading.pinned or not claim.fields.version) if wanted else []
    finals = found.ecosystem.scheme.finals(admitted)
    if not finals:
        raise SourceError(f"{found.ecosystem.label} has no {found.title(wanted)}.", "no_source")
    return list(dict.fromkeys([finals[-1], finals[0]]))


async def on_release(claim: Claim, lookup: Lookup, decide: Callable[[Located, str], Awaitable[Finding]]) -> Finding:
    async def on_releases(found: Located) -> Finding:
        try:
            findings = await together(decide(found, version) for version in releases_meant(claim, found))
        except SourceError as error:
            if error.cause != "no_source":
                raise
            return Undecided(error.cause, str(error))
        if unanimous(findings):
            return findings[0]
        reason = f"The releases of {found.title(claim.fields.version)} differ in this."
        return Undecided("inconclusive", reason, notes=tuple(finding.reason for finding in findings))

    return await on_package(claim, lookup, on_releases)


def _is_meant(claim: Claim, found: Located) -> bool:
    """Whether the package's history fits the text well enough to hold it against the author."""
    fields, reading = claim.fields, claim.reading
    if fields.ecosystem and reading.naming == Naming.SURE:
        return True
    given = [version for version in (fields.version, *reading.other_versions) if version]
    if (
        reading.naming == Naming.GUESS
        and fields.version
        and len(numbers(fields.version)) < 3
        and not found.has(fields.version)
    ):
        return False
    existing = [version for version in given if found.has(version)]
    if any(len(numbers(version)) > 2 for version in existing):
        return True
    is_plain_word = (fields.package or "").isalpha() and all(len(numbers(version)) < 3 for version in given)
    if len(found.package.releases) < (
        ESTABLISHED_FOR_PLAIN_WORDS if is_plain_word and given and not existing else ESTABLISHED
    ):
        return reading.naming == Naming.SURE and not given
    if existing or not given:
        return True
    if reading.naming == Naming.GUESS:
        return len(numbers(given[0])) > 2 and found.has(dotted(numbers(given[0])[:2]))
    newest = numbers(found.package.latest or found.package.versions[-1]) or (0,)
    return not reading.other_versions and (numbers(given[0]) or (0,))[0] <= newest[0] + 1
