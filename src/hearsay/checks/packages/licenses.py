"""Is a release under the licence that the text names?"""

import re
from collections.abc import Sequence
from typing import Any

from hearsay.checks.packages.locate import Located, on_release
from hearsay.model.claims import Claim
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.licenses import License, covers, licenses_in
from hearsay.net.concurrency import attempt
from hearsay.sources.packages import depsdev
from hearsay.sources.packages.license_files import license_files
from hearsay.sources.packages.registries import manifest_of
from hearsay.store.lookup import Lookup

COMPOUND = re.compile(r" (?:AND|OR|WITH) ")
LONGEST_NAME = 100  # a longer value is the licence's text, which may mention others


async def check(claim: Claim, lookup: Lookup) -> Finding:
    claimed = [license for license, _ in licenses_in(claim.fields.license or "")]
    if not claimed:
        return Undecided("ambiguous", f"{claim.fields.license} is not a licence that Hearsay knows.")

    async def decide(found: Located, version: str) -> Finding:
        title = found.title(version)
        spdx = await attempt(depsdev.licenses(lookup, found.ecosystem.name, found.package.name, version))
        declared = []
        if isinstance(spdx, depsdev.Licenses) and (known := [e for e in spdx.expressions if e != "non-standard"]):
            # deps.dev does not say how several relate, so none of them settles it alone.
            expression = " AND ".join(f"({e})" for e in known) if len(known) > 1 else known[0]
            declared.append((expression, Proof("registry", spdx.url, f'"licenses": {_json_list(known)}')))
            if _holds(claimed, expression):
                return Decided(True, declared[0][1], f"{title} is licensed under {expression}.")
        manifest = await manifest_of(lookup, found.ecosystem.name, found.package, version)
        if manifest is None and isinstance(spdx, SourceError):
            raise spdx
        if manifest:
            declared += [
                (value.rpartition(" :: ")[2], Proof("registry", manifest.url, f'"{field}": "{value}"'))
                for field, value in manifest.licenses
            ]
        finding = _by_metadata(claimed, declared, title)
        is_vague = (
            isinstance(finding, Undecided)
            and finding.cause != "disagreement"
            and not any(COMPOUND.search(text) for text, _ in declared)
        )
        files = (
            await license_files(lookup, found.ecosystem.name, found.package.name, manifest.archive)
            if is_vague and manifest and manifest.archive
            else ()
        )
        return _by_files(claimed, declared, files, title) if files else finding

    return await on_release(claim, lookup, decide)


def _by_metadata(claimed: list[License], declared: list[tuple[str, Proof]], title: str) -> Finding:
    named = [(text, proof) for text, proof in declared if len(text) <= LONGEST_NAME and any(licenses_in(text))]
    if not named:
        return Undecided("no_source", f"{title} declares no licence that can be recognised.")
    verdicts = [_holds(claimed, text) for text, _ in named]
    text, proof = named[0]
    if COMPOUND.search(text) and verdicts[0] is None:
        return Undecided("inconclusive", f"{title} is under {text}, of which that is only a part.")
    if True in verdicts and False in verdicts:
        names = " and ".join(dict.fromkeys(text for text, _ in named))
        return Undecided("disagreement", f"{title} declares {names}, and does not say how they relate.")
    if all(verdict is None for verdict in verdicts):
        return Undecided("inconclusive", f"{title} declares only {text}, which does not settle it.")
    holds = True in verdicts
    text, proof = named[verdicts.index(holds)]
    return Decided(holds, proof, f"{title} is licensed under {text}.")


def _by_files(
    claimed: list[License], declared: list[tuple[str, Proof]], files: Sequence[tuple[str, Proof]], title: str
) -> Finding:
    names = list(dict.fromkeys(name for name, _ in files))
    if len(names) > 1:
        return Undecided(
            "inconclusive", f"{title} declares no exact licence, and its files hold {' and '.join(names)}."
        )
    name, proof = files[0]
    for text in (text for text, _ in declared if len(text) <= LONGEST_NAME):
        if _holds([license for license, _ in licenses_in(name)], text) is False:
            return Undecided("disagreement", f"{title} declares {text}, but its licence file is {name}.")
    holds = _holds(claimed, name)
    reason = f"The licence file of {title} is {name}."
    return Undecided("inconclusive", reason) if holds is None else Decided(holds, proof, reason)


def _holds(claimed: list[License], declared: str) -> bool | None:
    if len(claimed) > 1:
        parts = [license for license, _ in licenses_in(declared)]
        matched = [any(covers(one, part) is not False for part in parts) for one in claimed]
        exact = all(any(covers(one, part) for part in parts) for one in claimed)
        return True if exact else None if any(matched) else False
    if not COMPOUND.search(declared):
        return _either(
            [covers(claimed[0], license) for license, _ in licenses_in(declared)], "or" in declared.lower().split()
        )
    from license_expression import Licensing

    try:
        return _evaluate(claimed[0], Licensing().parse(declared))
    except Exception:  # its parser has several unrelated errors
        return None


def _evaluate(claimed: License, node: Any) -> bool | None:
    if node.isliteral:
        return _either([covers(claimed, license) for license, _ in licenses_in(str(node))], False)
    return _either([_evaluate(claimed, part) for part in node.args], type(node).__name__ == "OR")


def _either(verdicts: list[bool | None], is_choice: bool) -> bool | None:
    if is_choice and True in verdicts:
        return True
    return verdicts[0] if len(set(verdicts)) == 1 else None


def _json_list(values: list[str]) -> str:
    return "[" + ", ".join(f'"{value}"' for value in values) + "]"
