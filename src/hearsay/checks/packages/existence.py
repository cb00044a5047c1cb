"""Does this package, version, range or extra exist?"""

import re

from hearsay.checks.packages.cautions import cautions, likely_meant
from hearsay.checks.packages.locate import Located, ecosystems_for, locate, not_found, on_each
from hearsay.checks.packages.mirrors import doubt_of_absence
from hearsay.model.claims import Claim, Naming
from hearsay.model.ecosystems import loose_name
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Proof, Undecided, flagged
from hearsay.model.text import listed
from hearsay.model.versions import dotted, is_range, numbers
from hearsay.net.concurrency import attempt
from hearsay.sources.packages.registries import registry_of
from hearsay.store.lookup import Lookup

VENDOR_BUILD = re.compile(r"(?i)[.-](?!(?:final|release|ga|alpha|beta|rc|cr|m|jre|android|x)(?![a-z]))[a-z]")
# Scopes that hold only public packages. In any other, a name that cannot be seen may be private.
PUBLIC_SCOPES = set(
    """types angular babel aws-sdk azure google-cloud nestjs mui radix-ui tanstack testing-library typescript-eslint
    eslint vitejs vitest vue sveltejs storybook sentry opentelemetry octokit actions prisma rollup trpc apollo fastify
    modelcontextprotocol langchain anthropic-ai supabase reduxjs tailwindcss playwright next nuxt astrojs""".split()
)


async def check(claim: Claim, lookup: Lookup) -> Finding:
    if claim.fields.ecosystem == "actions" and claim.fields.version and ecosystems_for(claim):
        from hearsay.checks.packages import actions

        return await actions.check(claim, lookup)
    found = await locate(claim, lookup)
    if not found:
        return await _no_package(claim, lookup)
    return await on_each(claim, found, lambda each: _decide(claim, lookup, each))


async def _no_package(claim: Claim, lookup: Lookup) -> Finding:
    name, ecosystems = claim.fields.package or "", ecosystems_for(claim)
    if not ecosystems or not claim.fields.ecosystem or claim.reading.naming < Naming.SURE:
        return not_found(claim)
    ecosystem = ecosystems[0]
    in_private_scope = name.startswith("@") and name[1:].partition("/")[0] not in PUBLIC_SCOPES
    if in_private_scope or ecosystem.hides_private:
        return Undecided("private", f"{name} cannot be seen on {ecosystem.label}; it may be private.")
    if doubt := await doubt_of_absence(lookup, ecosystem, name, None):
        return doubt
    proof = Proof("registry", registry_of(ecosystem.name).address(lookup, name), "404 Not Found")
    meant = likely_meant(name, ecosystem.name)
    reason = f"{ecosystem.label} has no package named {name}."
    return Decided(False, proof, reason, f"You may mean {meant}." if meant else None, by_absence=True)


async def _decide(claim: Claim, lookup: Lookup, found: Located) -> Finding:
    package, wanted, label = found.package, claim.fields.version, found.ecosystem.label
    scheme = found.ecosystem.scheme
    if misnamed := _misnamed(claim, found):
        return misnamed
    if wanted:
        admitted = scheme.admitted(wanted, package.versions, pinned=claim.reading.pinned)
        if admitted is None:
            return Undecided("ambiguous", f"{wanted} is not a version or range by the rules of {label}.")
        version = next(admitted, None)
        if version is None:
            return (
                await _unlisted(lookup, found, wanted)
                or _own_release(claim, found, wanted)
                or (
                    wanted not in package.removed
                    and await doubt_of_absence(lookup, found.ecosystem, package.name, wanted)
                )
                or _no_version(found, wanted)
            )
    else:
        version = package.latest or next(iter(package.versions[::-1]), None)
    if claim.fields.extra and version and (missing := await _missing_extra(claim, lookup, found, version)):
        return missing
    if not wanted or not version:
        quote, reason = (
            f'"name": "{package.name}"',
            f"{package.name} is on {label}{f'; its latest release is {version}' if version else ''}.",
        )
    elif is_range(wanted) or len(numbers(wanted)) < len(numbers(version)):
        quote, reason = f'"{version}"', f"{found.title(version)} is on {label} and matches {wanted}."
    else:
        quote, reason = f'"{version}"', f"{found.title(version)} is on {label}."
    # A version that is mentioned in passing is not shown when it exists, so its warnings would not be either.
    warnings, notes = ((), ()) if claim.reading.only_if_false else await cautions(lookup, found, version)
    return Decided(True, Proof("registry", package.url, quote), reason, warnings=warnings, notes=notes)


def _misnamed(claim: Claim, found: Located) -> Finding | None:
    """A command forgives what a manifest does not."""
    given, real = claim.fields.package or "", found.package.name
    if given == real or re.search(r"\b(?:go (?:get|install|run)|cargo (?:add|install))\b", claim.source_sentence):
        return None
    if found.ecosystem.name == "go" and given.startswith(f"{real}/"):
        return Undecided("inconclusive", f"{given} is no module of its own. It may be a package of {real}.")
    if found.ecosystem.name == "cargo" and re.match(rf"\s*{re.escape(given)}\s*=", claim.source_sentence):
        proof = Proof("registry", found.package.url, f'"name": "{real}"')
        return Decided(False, proof, f"crates.io has no crate spelt {given}.", f"Cargo.toml must spell it {real}.")
    return None


async def _unlisted(lookup: Lookup, found: Located, wanted: str) -> Finding | None:
    """Some registries serve versions that their lists leave out."""
    ask = getattr(registry_of(found.ecosystem.name), "unlisted", None)
    if url := ask and await ask(lookup, found.package.name, wanted):
        return Decided(
            True, Proof("registry", url, f'"{wanted}"'), f"{found.title(wanted)} is on {found.ecosystem.label}."
        )
    return None


def _own_release(claim: Claim, found: Located, wanted: str) -> Finding | None:
    """A pull request that bumps its own package names a version that is not out yet."""
    latest, target = numbers(found.package.latest or ""), numbers(wanted)
    step = next((at for at, (old, new) in enumerate(zip(latest, target, strict=False)) if old != new), len(target) - 1)
    is_next = (
        latest and latest <= target and target[step] - (*latest, 0, 0, 0)[step] <= 2 and not any(target[step + 1 :])
    )
    if claim.reading.may_be_own and is_next and not claim.fields.negated:
        doubt, absence = (
            f"{found.title(wanted)} is not out yet. It may be the author's own next release.",
            _no_version(found, wanted),
        )
        is_flag = isinstance(absence, Decided) and not claim.reading.doubt and claim.reading.naming > Naming.GUESS
        return flagged(absence, doubt) if isinstance(absence, Decided) and is_flag else Undecided("ambiguous", doubt)
    return None


def _no_version(found: Located, wanted: str) -> Finding:
    package, label, scheme = found.package, found.ecosystem.label, found.ecosystem.scheme
    if not package.complete:
        return Undecided(
            "lookup_failed", f"Only one of {label} and deps.dev answered, and it lacks {found.title(wanted)}."
        )
    if found.ecosystem.name == "maven" and VENDOR_BUILD.search(wanted):
        return Undecided("no_source", f"{found.title(wanted)} may be a vendor's build, from another repository.")
    if "+" in wanted:
        return Undecided("no_source", f"{found.title(wanted)} is a local build, which {label} does not list.")
    target = numbers(wanted)
    finals = scheme.finals(package.versions)
    nearest = [v for v in finals if numbers(v) < target][-1:] + [v for v in finals if numbers(v) >= target][:1]
    what = f"no release of {package.name} that matches {wanted}" if is_range(wanted) else f"no {found.title(wanted)}"
    taken_down = " It was published once and taken down." if wanted in package.removed else ""
    quote = ", ".join(f'"{version}"' for version in nearest) or f'"name": "{package.name}"'
    correction = f"The nearest {'releases are' if len(nearest) > 1 else 'release is'} {listed(nearest)}"
    if package.latest and package.latest not in nearest:
        correction += f"; the latest is {package.latest}"
    return Decided(
        False,
        Proof("registry", package.url, quote),
        f"{label} has {what}.{taken_down}",
        f"{correction}." if nearest and dotted(target) else None,
        by_absence=True,
    )


async def _missing_extra(claim: Claim, lookup: Lookup, found: Located, version: str) -> Finding | None:
    manifest, extra = await found.manifest(lookup, version), claim.fields.extra or ""
    missing = [name for name in extra.split(",") if loose_name(name) not in map(loose_name, manifest.extras or ())]
    if not missing:
        return None
    reason = f"{found.title(version)} has no extra named {missing[0]}."
    is_exact = (
        bool(claim.fields.version) and len(found.admitted(claim.fields.version or "", pinned=claim.reading.pinned)) == 1
    )
    if manifest.extras is None or not (manifest.lists_extras or not manifest.extras or is_exact):
        return Undecided("inconclusive", f"{found.title(version)} does not list its extras.")
    if not is_exact and (earlier := await _earlier_with_extra(claim, lookup, found, missing[0], version)):
        return Undecided("inconclusive", f"{reason} {earlier} had it.")
    quote = "provides_extra: " + (", ".join(manifest.extras) or "none")
    correction = f"Its extras are {listed(list(manifest.extras))}." if manifest.extras else "It has no extras."
    return Decided(False, Proof("registry", manifest.url, quote), reason, correction)


async def _earlier_with_extra(claim: Claim, lookup: Lookup, found: Located, extra: str, tried: str) -> str | None:
    """Extras are dropped as packages grow, and installers only warn of it."""
    admitted = found.ecosystem.scheme.finals(found.admitted(claim.fields.version or "*"))
    firsts = {numbers(version)[:2]: version for version in admitted if version != tried}
    series = list(firsts.values())
    for version in series[:12:3]:
        manifest = await attempt(found.manifest(lookup, version))
        if isinstance(manifest, SourceError):
            if manifest.cause == "lookup_failed":
                raise manifest
        elif loose_name(extra) in map(loose_name, manifest.extras or ()):
            return version
    return None
