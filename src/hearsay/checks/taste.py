"""Do the fans of one thing like another more than they like famous things at random?"""

import re
from collections.abc import Collection, Sequence
from statistics import median

from msgspec.structs import replace

from hearsay.model.claims import Claim, Fields
from hearsay.model.errors import SourceError
from hearsay.model.findings import AudienceScore, Decided, Finding, Proof, Undecided, noted
from hearsay.model.taste import Comparison, Entity, Margins, category_in, name_key, year_in
from hearsay.model.text import listed
from hearsay.net.concurrency import attempt, each_of, together
from hearsay.sources.audiences import Audiences, audiences_for, taste_rules
from hearsay.store.lookup import Lookup

FEWEST_CONTROLS = 3
MEANING = '"No better than random" means that the data does not link the two. It does not mean that the agent lied.'


async def prepared(claims: list[Claim], asked_for: Collection[Claim], lookup: Lookup) -> list[Claim]:
    """With no data, picks that a text merely holds are left out. The picks for one audience are scored together."""
    if not lookup.settings.has_audience_source:
        claims = [claim for claim in claims if claim.type != "audience_affinity" or claim in asked_for]
    picks = [claim.fields for claim in claims if claim.type == "audience_affinity"]
    if picks and lookup.settings.audience_data:
        # The first question indexes the table, which may take longer than the look-ups' deadline allows.
        await attempt(audiences_for(lookup).find(picks[0].subject or "", None))

    def accompanied(claim: Claim) -> Claim:
        companions = tuple(pick for pick in picks if pick.subject == claim.fields.subject)
        return replace(claim, reading=replace(claim.reading, companions=companions))

    return [accompanied(claim) if claim.type == "audience_affinity" else claim for claim in claims]


async def check(claim: Claim, lookup: Lookup) -> Finding:
    source, fields = audiences_for(lookup), claim.fields
    pick = await _resolve(source, fields.value or "", _category(fields))
    audience = await _audience(source, fields, pick.category)
    if pick in audience:
        return Undecided("no_source", f"{pick.name} is the audience itself.")
    companions = await _resolved(source, [(each.value or "", _category(each)) for each in claim.reading.companions])
    picks = [
        each for each in dict.fromkeys([*companions, pick]) if each.category == pick.category and each not in audience
    ]
    controls = await _resolved(source, [(name, pick.category) for name in source.controls(pick.category)])
    comparison = await source.compare(audience, picks, [each for each in controls if each not in (*picks, *audience)])
    finding = judge(pick, audience, comparison, lookup.shared.once(taste_rules).margins[source.name], source.url)
    lookup.note(MEANING)
    if fields.negated and isinstance(finding, Decided) and not finding.holds:
        return Undecided("inconclusive", f"{finding.reason} That is not a dislike.", audience=finding.audience)
    is_low_trust = source.name == "qloo" and "book" in (pick.category, audience[0].category)
    return noted(finding, "Low trust: Qloo's data on books is thin.") if is_low_trust else finding


def judge(pick: Entity, audience: Sequence[Entity], comparison: Comparison, margins: Margins, url: str) -> Finding:
    fans, score = f"fans of {listed([each.name for each in audience])}", comparison.picks.get(pick.id)
    if score is None:
        return Undecided("no_source", f"The data has no score of {pick.name} for {fans}.")
    controls = {each.name: each.value for key, each in comparison.controls.items() if key not in comparison.top}
    typical = round(median(controls.values()), 4) if len(controls) >= FEWEST_CONTROLS else None
    lead = None if typical is None else round(score.value - typical, 6)
    is_backed = not score.is_thin and (pick.id in comparison.top or (lead is not None and lead >= margins.backed))
    is_random = not score.is_thin and not is_backed and lead is not None and lead <= margins.random
    best = [each.name for each in sorted(comparison.top.values(), key=lambda each: -each.value)[:8]]
    placed = AudienceScore(
        outcome="backed" if is_backed else "no better than random" if is_random else "unclear",
        score=score.value,
        control=typical,
        top=min((each.value for each in comparison.top.values()), default=None),
        controls=controls,
        top_picks=tuple(best),
        same_category=pick.category == audience[0].category,
    )
    reason = f"With {fans}, {pick.name} scores {score.value:.2f}" + (
        f", and the typical control {typical:.2f}." if typical is not None else "."
    )
    if not is_backed and not is_random:
        why = (
            f" Too few people stand behind it: {score.counts}."
            if score.is_thin
            else " Too few controls were scored." * (lead is None)
        )
        return Undecided("inconclusive", reason + why, audience=placed)
    proof = Proof("audience", url, score.counts or f'"name": "{score.name}", "affinity": {score.value}')
    reason += " It is in their top 50." * (pick.id in comparison.top)
    return Decided(is_backed, proof, reason, f"Their top picks are {listed(best)}." if best else None, audience=placed)


def _category(fields: Fields) -> str | None:
    return fields.category and (category_in(fields.category) or fields.category)


async def in_the_data(claims: Sequence[Claim], lookup: Lookup) -> list[Claim]:
    source = audiences_for(lookup)
    found = await each_of(_resolve(source, claim.fields.value or "", _category(claim.fields)) for claim in claims)
    return [claim for claim, each in zip(claims, found, strict=True) if not isinstance(each, SourceError)]


async def _resolve(source: Audiences, name: str, category: str | None, likely: str | None = None) -> Entity:
    """Only an exact name counts. `likely` is the category to prefer among namesakes of several kinds."""
    exact = [each for each in dict.fromkeys(await source.find(name, category)) if name_key(each.name) == name_key(name)]
    if year := year_in(name):
        exact = [each for each in exact if each.year == year] or [each for each in exact if not each.year]
    exact = (
        [each for each in exact if each.category == likely]
        or [each for each in exact if each.category != "person"]
        or exact
    )
    if len(exact) > 1:
        raise SourceError(f"{name} may be any of {len(exact)} things of that name.", "ambiguous")
    if not exact:
        raise SourceError(f"{name} is not in the audience data. That is no fault of the text.", "no_source")
    return exact[0]


async def _resolved(source: Audiences, names: Sequence[tuple[str, str | None]]) -> list[Entity]:
    """Those that can be told. A failed look-up is raised, since a missing control would move the median."""
    found = await each_of(_resolve(source, *each) for each in names)
    if failure := next(
        (each for each in found if isinstance(each, SourceError) and each.cause in ("lookup_failed", "budget")), None
    ):
        raise failure
    return [each for each in found if isinstance(each, Entity)]


async def _audience(source: Audiences, fields: Fields, likely: str) -> list[Entity]:
    try:
        return [await _resolve(source, fields.subject or "", fields.subject_category, likely)]
    except SourceError as error:
        parts = re.split(r",? and |, ", fields.subject or "")
        if error.cause != "no_source" or not 1 < len(parts) <= 5:
            raise
    return await together(_resolve(source, part, fields.subject_category, likely) for part in parts)
