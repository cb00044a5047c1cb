"""Check that a source says what is quoted from it."""

from typing import Literal, get_args

from msgspec.structs import replace

from hearsay.context import Context
from hearsay.library import within
from hearsay.library.checking import usable
from hearsay.model.citations import TITLES, Citation, Stance
from hearsay.model.errors import InputError
from hearsay.net.concurrency import wait_for

LONGEST = 4000


def check_claim(
    claim: str,
    source: str,
    quote: str | None = None,
    stance: Stance | None = None,
    *,
    paths: Literal["all", "origin"] = "all",
    min_paths: int = 2,
    context: Context | None = None,
) -> Citation:
    """Prove that `quote` is in `source`: a URL, an arXiv id or a DOI. Without a quote, find the nearest sentences."""
    return wait_for(acheck_claim(claim, source, quote, stance, paths=paths, min_paths=min_paths, context=context))


async def acheck_claim(
    claim: str,
    source: str,
    quote: str | None = None,
    stance: Stance | None = None,
    *,
    paths: Literal["all", "origin"] = "all",
    min_paths: int = 2,
    context: Context | None = None,
) -> Citation:
    from hearsay.checks.citations import verify, with_stance_judged

    claim, source, quote = usable(claim, "the claim"), usable(source, "the source"), usable(quote or "", "the quote")
    if paths not in ("all", "origin") or min_paths not in (1, 2, 3):
        raise InputError("paths must be all or origin, and min_paths 1, 2 or 3")

    async def run(each: Context) -> Citation:
        require_citable(claim, source, quote or "", stance, each)
        lookup = each.with_settings(third_parties=paths == "all", min_paths=min_paths).lookup()
        result = (await verify(lookup, claim, source, quote or None, stance))[0]
        if result.finding == "quote_not_in_source" and lookup.used_old_facts:
            result = (await verify(lookup.for_claim(fresh_only=True), claim, source, quote, stance))[0]
        if result.finding == "verified" and each.settings.judge_models:
            result = await with_stance_judged(result, lookup)
        summary = " ".join(filter(None, [f"{TITLES[result.finding]}.", result.reason, result.proved, *result.warnings]))
        return replace(result, summary=summary, notes=(*each.notices, *result.notes))

    return await within(context, run)


def require_citable(claim: str, source: str, quote: str, stance: str | None, context: Context) -> None:
    from hearsay.pages.quotes import fault_in
    from hearsay.sources.docs.copies import paths_to

    if not claim.strip() or max(map(len, (claim, source, quote))) > LONGEST:
        raise InputError(f"the claim must not be empty, and no argument longer than {LONGEST:,} characters")
    if stance not in (None, *get_args(Stance)) or bool(quote) != bool(stance):
        raise InputError("give a quote together with its stance, supports or contradicts, or give neither")
    if quote and (fault := fault_in(quote)):
        raise InputError(f"the quote cannot be checked: {fault}")
    paths_to(context.lookup(), source)
