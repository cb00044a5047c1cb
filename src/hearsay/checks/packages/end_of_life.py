"""Has a runtime or framework reached its end of life, and when?"""

from datetime import date, timedelta

from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.versions import numbers
from hearsay.sources.packages import endoflife
from hearsay.store.lookup import Lookup

MANY_VENDORS = ("java", "jdk", "jre", "openjdk")  # endoflife.date takes these for one vendor's product
SLACK_DAYS = 31  # vendors give a month, and the last release in it sets the day


async def check(claim: Claim, lookup: Lookup) -> Finding:
    fields, today = claim.fields, lookup.settings.today.isoformat()
    product, wanted = await endoflife.product(lookup, fields.subject or ""), numbers(fields.version or "")
    cycles = [
        c
        for c in (product.releases if product else ())
        if numbers(c.name) and (*wanted, 0)[: len(numbers(c.name))] == numbers(c.name)
    ]
    if (
        not product
        or len(cycles) != 1
        or (
            len(wanted) < len(numbers(cycles[0].name))
            and any(numbers(c.name)[:1] == wanted and c is not cycles[0] for c in product.releases)
        )
    ):
        return Undecided("no_source", f"endoflife.date has no one release line for {fields.subject} {fields.version}.")
    cycle, policy = cycles[0], product.links.get("releasePolicy")
    title, end = f"{product.label or fields.subject} {cycle.name}", cycle.eolFrom
    notes = ("endoflife.date is a secondary source." + (f" The vendor's policy: {policy}" if policy else ""),)
    if not end and (fields.value or lookup.settings.as_of):
        return Undecided("no_source", f"endoflife.date gives no date for the end of {title}.", notes=notes)
    is_over = end <= today if end else cycle.isEol
    reason = (
        f"By endoflife.date, {title} {'reached' if is_over else 'reaches'} its end of life "
        f"{f'on {end}' if end else 'at no set date'}."
    )
    if (fields.subject or "").lower() in MANY_VENDORS:
        return Undecided("ambiguous", f"{reason} Other vendors' builds end on other days.", notes=notes)
    holds = (end or "").startswith(fields.value) if fields.value else is_over
    if holds == fields.negated:
        others = [day for day in (cycle.eoasFrom, cycle.eoesFrom) if day]
        around = (
            [(date.fromisoformat(end) + timedelta(days)).isoformat() for days in range(-SLACK_DAYS, SLACK_DAYS + 1)]
            if end
            else []
        )
        if fields.value:
            is_arguable = any(day.startswith(fields.value) for day in [*others, *around])
        else:
            is_arguable = today in around or any((day <= today) != is_over for day in others)
        if is_arguable:
            return Undecided("inconclusive", f"{reason} The text may mean another stage of its support.", notes=notes)
    quote = f'"name": "{cycle.name}", ' + (f'"eolFrom": "{end}"' if end else f'"isEol": {str(cycle.isEol).lower()}')
    return Decided(
        holds, Proof("registry", product.links.get("html") or lookup.settings.endoflife_url, quote), reason, notes=notes
    )
