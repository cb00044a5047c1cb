"""Model ids, against the lists and the tables of retirements in each vendor's newest SDK."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Result
from hearsay.model.claims import Claim, Fields
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.patterns import pattern
from hearsay.project.documents import Document
from hearsay.unrun.files import Files, claim_at

SOURCE = pattern(r"\.(?:py|[cm]?[jt]sx?)$")
IN_A_CALL = pattern(
    r"""\.(?:create|stream|parse|generate_?[cC]ontent\w*)\((?:[^()]|\([^()]*\)){0,600}?\bmodel\s*[=:]\s*["']([\w.-]+)["']"""
)
OF_A_TEST = pattern(r"(?<![a-z])(?:conf)?tests?(?![a-z])|\.spec\.")
OTHER_HOST = pattern(r"(?i)base_?url|api_?base|azure|bedrock|vertex")
RETIREMENT = pattern(r'"([\w.-]+)": "([A-Z][a-z]+ \d+)(?:st|nd|rd|th)?, (\d{4})"')


class Vendor(NamedTuple):
    sdk: str  # on PyPI. The SDKs of both languages are made from one description
    imported_as: str
    form: str


VENDORS = (
    Vendor("anthropic", r"anthropic", r"claude-[\w.-]+"),
    Vendor("openai", r"openai", r"(?:gpt-|chatgpt-|o\d)[\w.-]*"),
    Vendor("google-genai", r"genai", r"gemini-[\w.-]+"),
)


class Listed(NamedTuple):
    url: str
    ids: list[str]
    retired: dict[str, tuple[str, str, str]]  # each with its day, the line that says so, and that line's place


async def check(files: Files) -> list[Result]:
    calls = list(_calls_with_an_id(files))
    results = []
    for vendor in VENDORS:
        of_vendor = [(document, call) for document, call in calls if re.fullmatch(vendor.form, call[1])]
        if not of_vendor or not await files.fetcher.run(partial(_speaks_to, vendor, files)):
            continue
        listed = await files.fetcher.run(partial(_listed_by, vendor, files.fetcher))
        for document, call in of_vendor:
            if finding := _finding(call[1], vendor, listed, files.fetcher.lookup.settings.today):
                results.append((_claim(document, call, vendor), finding))
    return results


def _calls_with_an_id(files: Files) -> Iterator[tuple[Document, re.Match[str]]]:
    for document in files.named(SOURCE):
        if "model" in document.text and not OF_A_TEST.search(document.location or ""):
            calls = IN_A_CALL.finditer(document.text)
            yield from ((document, call) for call in calls if document.is_reported(*call.span(1)))


def _claim(document: Document, call: re.Match[str], vendor: Vendor) -> Claim:
    fields, statement = Fields(subject=vendor.sdk, value=call[1]), f"{call[1]} is a model that can be called."
    return claim_at(document, *call.span(1), "other_external", "model-id", statement, fields)


def _speaks_to(vendor: Vendor, files: Files) -> bool:
    """Whether the project uses the vendor's SDK, and nowhere gives it another host."""
    imports = re.compile(rf"(?m)^.*\b(?:import|from|require)\b.*{vendor.imported_as}")
    texts = [
        *(each.text for each in files.documents),
        *files.project.code("pypi").values(),
        *files.project.code("npm").values(),
    ]
    users = [text for text in texts if vendor.imported_as in text and imports.search(text)]
    has_variable = any(f"{vendor.sdk.upper()}_BASE_URL" in text for text in texts)
    return bool(users) and not has_variable and not any(map(OTHER_HOST.search, users))


def _listed_by(vendor: Vendor, fetcher: Fetcher) -> Listed:
    from hearsay.code.python import trees

    package = fetcher.package("pypi", vendor.sdk)
    if not package or not package.latest:
        return Listed("", [], {})
    release = trees.release(fetcher, vendor.sdk, package.latest, (), is_probe=False)

    def read() -> Listed:
        texts = {path: text for path, text in release.files.texts().items() if path.endswith(".py")}
        ids = {each for text in texts.values() for each in re.findall(rf"""["']({vendor.form})["']""", text)}
        retired = {
            found[1]: (f"{found[2]} {found[3]}", found[0], f"{path}:{text.count(chr(10), 0, found.start()) + 1}")
            for path, text in texts.items()
            for found in (RETIREMENT.finditer(text) if "DEPRECATED_MODELS" in text else ())
        }
        return Listed(release.url(), sorted(ids), retired)

    listed: Listed = release.recalled("model ids", Listed, read)
    return listed


def _finding(model: str, vendor: Vendor, listed: Listed, today: date) -> Finding | None:
    nearest = get_close_matches(model, [each for each in listed.ids if each not in listed.retired], 1, 0.5)
    advice = f"The nearest id that {vendor.sdk} lists is {nearest[0]}." if nearest else ""
    if model in listed.retired:
        written, line, place = listed.retired[model]
        day, proof = datetime.strptime(written, "%B %d %Y").date(), Proof("artifact", listed.url, line, place)
        if day < today:
            return Decided(False, proof, f"{model} was retired on {day}.", advice or None)
        reason = f"{model} will be retired on {day}."
        return Decided(True, proof, reason, warnings=(reason,))
    if model in listed.ids or not listed.ids:
        return None
    reason = f"The newest {vendor.sdk} SDK does not list {model}. Its list is not complete. {advice}".strip()
    return Undecided("inconclusive", reason, warnings=(reason,))
