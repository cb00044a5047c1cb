"""The claims in the lines that a diff adds."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from hearsay.model.claims import Span
from hearsay.model.errors import InputError
from hearsay.project.manifest_lines import parser_for_file
from hearsay.read import Extracted, with_sentence
from hearsay.read.files import GENERATED, extract_file


def extract_diff(diff: str) -> Iterator[Extracted]:
    """Spans are offsets in the diff, with the file and line that the change leads to."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    lines = diff.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    try:
        patches = PatchSet([line.rstrip("\r") + "\n" for line in lines[: -1 if diff.endswith("\n") else None]])
    except (UnidiffParseError, UnboundLocalError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"the diff cannot be read: {str(error).strip()}") from None
    if diff.strip() and not patches:
        raise InputError("the input is not a unified diff")
    for patch in patches:
        path = patch.target_file.strip('"').removeprefix("b/")
        if parser_for_file(path) or not GENERATED.search(path):
            for hunk in patch:
                kept = [line for line in hunk if line.is_added or line.is_context]
                if any(line.is_added for line in kept):
                    yield from _in_hunk(diff, path, kept, [starts[(line.diff_line_no or 1) - 1] + 1 for line in kept])


def _in_hunk(diff: str, path: str, lines: list[Any], in_diff: list[int]) -> Iterator[Extracted]:
    starts = [0, *accumulate(len(line.value) for line in lines)]

    def placed(span: Span) -> Span | None:
        first, last = (min(bisect_right(starts, offset), len(lines)) - 1 for offset in (span.start, span.end - 1))
        added = next((line for line in lines[first : last + 1] if line.is_added), None)
        start, end = in_diff[first] + span.start - starts[first], in_diff[last] + span.end - starts[last]
        return added and Span(start, end, added.target_line_no, path)

    for found in extract_file("".join(line.value for line in lines), path):
        claims = [replace(claim, span=span) for claim in found.claims if claim.span and (span := placed(claim.span))]
        scenes = []
        for scene in found.scenes:
            if span := placed(scene.span):
                scene.span = span
                scenes.append(scene)
        yield Extracted(diff, [with_sentence(claim, diff) for claim in claims], scenes, found.notes)
