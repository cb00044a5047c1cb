"""What a release needs: its runtime and its dependencies."""

import re

from hearsay.checks.packages.locate import Located, on_release
from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.packages import Dependency, Manifest
from hearsay.model.text import listed
from hearsay.model.versions import COMPARISON, NUMBERS, Admits, Scheme, dotted, is_range, numbers
from hearsay.store.lookup import Lookup

RUNTIME_OF = {"pypi": "python", "npm": "node"}


async def check_runtime(claim: Claim, lookup: Lookup) -> Finding:
    runtime, value = claim.fields.runtime or "", claim.fields.value or ""
    claimed = numbers(value)

    async def decide(found: Located, version: str) -> Finding:
        if not claimed or not runtime.lower().startswith(RUNTIME_OF.get(found.ecosystem.name, "?")):
            return Undecided("no_source", f"{found.ecosystem.label} does not record a need for {runtime} {value}.")
        manifest = await found.manifest(lookup, version)
        admits = found.ecosystem.scheme.range(manifest.runtime_range) if manifest.runtime_range else None
        if admits is None:
            return Undecided("no_source", f"{found.title(version)} does not declare which {runtime} it needs.")
        reason = f"{found.title(version)} requires {runtime} {manifest.runtime_range}."
        if value.startswith(">"):
            holds = _is_floor(claimed, admits, manifest)
        else:
            holds = _is_supported(claimed, admits, manifest, claim.fields.negated)
        if holds is None:
            return Undecided("inconclusive", f"{reason} That does not settle what it supports.")
        proof = Proof("registry", manifest.url, f'"{manifest.runtime_field}": "{manifest.runtime_range}"')
        return Decided(holds, proof, reason)

    return await on_release(claim, lookup, decide)


def _padded(parts: tuple[int, ...], filler: int = 0) -> tuple[int, ...]:
    return (*parts, filler, filler, filler)[:3]


def _is_floor(claimed: tuple[int, ...], admits: Admits, manifest: Manifest) -> bool | None:
    named = [_padded(numbers(found[0])) for found in NUMBERS.finditer(manifest.runtime_range or "")]
    probes = sorted({(0, 0, 0), *named, *((*parts[:2], parts[2] + 1) for parts in named)})
    floor = next((parts for parts in probes if admits(dotted(parts))), None)
    if floor is None or floor == (0, 0, 0):
        return None
    if floor[: len(claimed)] == claimed:
        return True
    # The oldest version that it lists may be the real floor, under a range that was never raised.
    tested = [parts for parts in map(numbers, manifest.runtime_versions) if parts[0] == claimed[0]]
    return None if tested and min(tested) == claimed[:2] else False


def _is_supported(claimed: tuple[int, ...], admits: Admits, manifest: Manifest, denied: bool) -> bool | None:
    if not any(admits(dotted(_padded(claimed, filler))) for filler in (0, 50)):
        return False
    if any(numbers(version)[: len(claimed)] == claimed[:2] for version in manifest.runtime_versions):
        return True
    # An open range also admits runtimes that came out later and break it.
    return None if denied or manifest.runtime_versions else True


async def check_dependency(claim: Claim, lookup: Lookup) -> Finding:
    name, wanted = claim.fields.dependency or "", claim.fields.value

    async def decide(found: Located, version: str) -> Finding:
        manifest, title = await found.manifest(lookup, version), found.title(version)
        if manifest.dependencies is None:
            return Undecided("no_source", f"The registry does not list the dependencies of {title}.")
        names = list(dict.fromkeys(each.name for each in manifest.dependencies if not each.optional))
        proof = Proof("registry", manifest.url, f"dependencies: {', '.join(names) or 'none'}")
        if name == "anything":
            return Decided(bool(names), proof, f"{title} depends on {listed(names) or 'nothing'}.")
        same = found.ecosystem.canonical
        entries = [each for each in manifest.dependencies if same(each.name).lower() == same(name).lower()]
        required = [each for each in entries if not each.optional]
        if not entries:
            reason = f"{name} is not among the direct dependencies of {title}."
            if not claim.fields.direct:
                return Undecided("inconclusive", f"{reason} It may come in through one of them.")
            return Decided(False, proof, reason, f"It depends on {listed(names) or 'nothing'}.")
        if not required:
            return Undecided("inconclusive", f"{name} is only an optional dependency of {title}.")
        verdicts = [_range_matches(wanted, each, found.ecosystem.scheme) if wanted else True for each in required]
        entry = required[verdicts.index(True) if True in verdicts else 0]
        reason = f"{title} depends on {f'{entry.name} {entry.range}'.strip()}."
        if True not in verdicts and None in verdicts:
            return Undecided("inconclusive", f"{reason} That is neither the stated range nor at odds with it.")
        return Decided(True in verdicts, Proof("registry", manifest.url, entry.quote), reason)

    return await on_release(claim, lookup, decide)


def _range_matches(wanted: str, entry: Dependency, scheme: Scheme) -> bool | None:
    admits = scheme.range(entry.range or "*")
    if admits is None:
        return None
    if not is_range(wanted):
        return any(admits(dotted(_padded(numbers(wanted), filler))) for filler in (0, 50))
    claimed, declared = _bounds(wanted), _bounds(entry.range)
    if claimed and claimed.items() <= declared.items():
        return True
    return False if any(declared.get(sign, bound) != bound for sign, bound in claimed.items()) else None


def _bounds(text: str) -> dict[str, tuple[int, ...]]:
    """By operator. A caret or tilde counts as its lower bound."""
    plain = re.sub(r"\^|~=?", ">=", text)
    return {} if "||" in text else {sign: _padded(numbers(v)) for sign, v in COMPARISON.findall(plain) if sign != "!="}
