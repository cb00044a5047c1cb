"""Which fields each type of claim needs, and how it reads as one sentence."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from hearsay.model.claims import Claim, ClaimType, Fields
from hearsay.model.ecosystems import ECOSYSTEMS, ecosystem_named
from hearsay.model.errors import InputError


class Form(NamedTuple):
    needs: str  # field names; "a|b" means either
    affirmed: str
    denied: str


WHAT_IS_CHECKED = (
    "It checks what is said of a package's versions, licence, dependencies and vulnerabilities, of a library's "
    'functions and arguments, and of a linked source, as in "urllib3 1.26.5 fixes CVE-2023-43804".'
)
FORMS: dict[ClaimType, Form] = {
    "package_exists": Form("package", "{package} exists{on}", "{package} does not exist{on}"),
    "version_exists": Form("package version|extra", "{release} exists{on}", "{release} does not exist{on}"),
    "latest_version": Form(
        "package version",
        "{version} is the latest {series}version of {package}",
        "{release} is not the latest {series}version",
    ),
    "released_on": Form("package version value", "{release} came out {when}", "{release} did not come out {when}"),
    "yanked": Form("package version", "{release} is yanked", "{release} is not yanked"),
    "deprecated": Form("package|symbol", "{thing} is deprecated{since}", "{thing} is not deprecated{since}"),
    "license_is": Form(
        "package license", "{release} is licensed under {license}", "{release} is not licensed under {license}"
    ),
    "requires_runtime": Form(
        "package runtime value", "{release} {needs}s {runtime} {value}", "{release} does not {needs} {runtime} {value}"
    ),
    "depends_on": Form("package dependency", "{release} depends {needed}", "{release} does not depend {needed}"),
    "end_of_life": Form(
        "subject version",
        "{subject} {version} reaches its end of life {when}",
        "{subject} {version} does not reach its end of life {when}",
    ),
    "fixes_vulnerability": Form(
        "package vulnerability", "{release} fixes {vulnerability}", "{release} does not fix {vulnerability}"
    ),
    "affected_by_vulnerability": Form(
        "package vulnerability",
        "{release} is affected by {vulnerability}",
        "{release} is not affected by {vulnerability}",
    ),
    "vulnerability_exists": Form("vulnerability", "{vulnerability} exists", "{vulnerability} does not exist"),
    "vulnerability_severity": Form(
        "vulnerability value", "{vulnerability} is rated {value}", "{vulnerability} is not rated {value}"
    ),
    "no_known_vulnerabilities": Form(
        "package", "{release} has no known vulnerabilities", "{release} has known vulnerabilities"
    ),
    "symbol_exists": Form("symbol", "{symbol} exists{within}", "{symbol} does not exist{within}"),
    "parameter_exists": Form(
        "symbol parameter", "{symbol} accepts {parameter}{within}", "{symbol} does not accept {parameter}{within}"
    ),
    "parameter_default": Form(
        "symbol value", "{api} defaults to {value}{within}", "{api} does not default to {value}{within}"
    ),
    "added_in": Form("symbol version", "{api} was added{within}", "{api} was not added{within}"),
    "removed_in": Form("symbol", "{api} was removed{within}", "{api} was not removed{within}"),
    "upgrade_compatible": Form("package version", "{upgrade} breaks nothing", "{upgrade} breaks something"),
    # These two have no parts that would make a sentence, so they bring their own.
    "api_behavior": Form("symbol|package|subject", "", ""),
    "other_external": Form("subject|package", "", ""),
    "citation": Form("source value", '{source} says "{value}"', '{source} does not say "{value}"'),
    "audience_affinity": Form(
        "subject value", "Fans of {subject} like {value}", "Fans of {subject} do not like {value}"
    ),
}


def statement_of(kind: ClaimType, fields: Fields) -> str:
    f = fields
    package = f"{f.package}[{f.extra}]" if f.extra else f.package
    release = " ".join(filter(None, [package or f.subject, f.version]))
    api = f"{f.parameter} of {f.symbol}" if f.parameter else f.symbol
    within = f" in {release}" if f.version else ""
    phrases = {
        "release": release,
        "api": api,
        "series": f"{f.value} " if f.value else "",
        "thing": f"{api}{within}" if f.symbol else release,
        "within": within,
        "since": f" since {f.since}" if f.since else "",
        "upgrade": f"Moving {package}{f' from {f.since}' if f.since else ''} to {f.version}"
        if package
        else "The upgrade",
        "on": f" on {ECOSYSTEMS[f.ecosystem].label}" if f.ecosystem else "",
        "when": f"{'on' if f.value.count('-') == 2 else 'in'} {f.value}" if f.value else "by now",
        "needs": "require" if (f.value or "").startswith(">") else "support",
        "needed": f"{'directly ' * f.direct}on {f.dependency}{f' {f.value}' if f.value else ''}",
    }
    form = FORMS[kind]
    return (form.denied if f.negated else form.affirmed).format_map(msgspec.structs.asdict(f) | phrases) + "."


def structured_claim(given: Mapping[str, object]) -> Claim:
    """Validate a claim given as `type` and its fields, flat or under `fields`, with an optional `statement`."""
    if not isinstance(given, Mapping):
        raise InputError("a claim must be an object with a type and its fields")
    parts = dict(given)
    kind, statement, nested = parts.pop("type", None), parts.pop("statement", None), parts.pop("fields", None) or {}
    known = next((name for name in FORMS if name == kind), None)
    if known is None:
        raise InputError(f"unknown claim type {kind!r}")
    if not isinstance(nested, Mapping) or not isinstance(statement, str | None):
        raise InputError("fields must be an object, and statement a string")
    fields = _fields({k: v for k, v in (parts | dict(nested)).items() if v not in (None, "")})
    for choice in FORMS[known].needs.split():
        if not any(getattr(fields, name) for name in choice.split("|")):
            raise InputError(f"{known} needs {choice.replace('|', ' or ')}")
    if not FORMS[known].affirmed and not statement:
        raise InputError(f"{known} needs statement")
    statement = statement or statement_of(known, fields)
    return Claim(type=known, fields=fields, statement=statement, source_sentence=statement, origin="caller")


def _fields(parts: dict[str, object]) -> Fields:
    if unknown := sorted(map(str, parts.keys() - set(Fields.__struct_fields__))):
        raise InputError(f"unknown field {unknown[0]!r}")
    try:
        fields = msgspec.convert(parts, Fields)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
    if fields.ecosystem is None:
        return fields
    return msgspec.structs.replace(fields, ecosystem=ecosystem_named(fields.ecosystem).name)
