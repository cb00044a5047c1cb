"""What a sentence says does not hang on the words around it, nor on which of the project's packages it is about."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.model.pins import Pin
from hearsay.read import extract
from hearsay.read.document.blocks import blocks_of
from hearsay.read.names import Background

CLAIMS = {
    "Upgraded {p} from 1.2.0 to 1.4.1": "{p} 1.4.1 exists",
    "Bumped {p} to 1.4.1": "{p} 1.4.1 exists",
    "{p} 1.4.1 fixes CVE-2023-1001": "{p} 1.4.1 fixes CVE-2023-1001",
    "CVE-2023-1001 is fixed in {p} 1.4.1": "{p} 1.4.1 fixes CVE-2023-1001",
    "{p} 1.4.1 is licensed under MIT": "{p} 1.4.1 is licensed under MIT",
    "{p} 1.4.1 has no known vulnerabilities": "{p} 1.4.1 has no known vulnerabilities",
    "{p} 1.4.1 was released on 2024-01-05": "{p} 1.4.1 came out on 2024-01-05",
    "There is no {p} 1.4.1": "{p} 1.4.1 does not exist",
}
# Most are also words of English, of the rules, or names of servers.
PACKAGES = "next redis react express requests click black resolve open debug six rich vite got once kelp-x".split()
BEFORE = ["", "As asked, ", "Good news: ", "The tests pass. ", "I read the changelog, and "]
AFTER = [
    "",
    ", so the scanner should be quiet now",
    "; the rest might follow later",
    ", but I did not touch the lock file",
    ", which is what the team wanted",
    ". Maybe we can drop the workaround",
]
PROJECT = Background(
    pins=lambda name: (
        [Pin(ecosystem="npm", name=name, versions=("1.2.0",), file="package.json", is_direct=True)] * (name in PACKAGES)
    )
)


def said(text):
    return {claim.statement.removesuffix(".").removesuffix(" on npm") for claim in accusable(text)}


def accusable(text):
    return [claim for claim in extract(text, background=PROJECT).claims if not claim.reading.doubt]


@given(st.sampled_from(list(CLAIMS)), st.sampled_from(BEFORE), st.sampled_from(AFTER))
def test_a_claim_survives_a_harmless_clause(form, before, after):
    assert CLAIMS[form].format(p="vite") in said(f"{before}{form.format(p='vite')}{after}.")


@given(st.sampled_from(list(CLAIMS)), st.sampled_from(PACKAGES), st.sampled_from(AFTER))
def test_a_claim_survives_the_swap_of_its_package(form, package, after):
    assert CLAIMS[form].format(p=package) in said(f"{form.format(p=package)}{after}.")


STATEMENTS = [
    "vite 1.4.1 fixes CVE-2023-1001",
    "CVE-2023-1001 is fixed in vite 1.4.1",
    "CVE-2023-1001 applies to vite 1.4.1",
    "there are no known CVEs in vite 1.4.1",
    "the latest version of vite is 1.4.1",
    "nothing newer than vite 1.4.1 has been published",
    "the licence of vite is MIT",
    "Node 14 is enough for vite 1.4.1",
    "Node 18 is end-of-life",
    "esbuild is a dependency of vite",
    "vite 1.4.1 has no dependencies",
]
TOLD = [
    "A visitor swore that {}.",
    "The banner reads {}.",
    "Rumour has it {}.",
    "In the mock world, {}.",
    "Hypothesis: {}.",
    "On our mirror, {}.",
    "Going by the old wiki, {}.",
    "## Assumptions\n\n- {}",
    "{}. That turned out to be false.",
    "{}, or so the bot thinks.",
]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_no_statement_is_the_authors_inside_another(statement):
    def beyond_its_release(text):
        return {claim.type for claim in accusable(text)} - {"version_exists", "other_external", "api_behavior"}

    assert beyond_its_release(f"I confirmed that {statement}.")
    assert [text for frame in TOLD if beyond_its_release(text := frame.format(statement))] == []


LINES = ["", "", "Text:", "**Böld**", "more `code`", "# A", "- a:", "* b", "  - c", "      - d", "\te", "1. g", "> h"]
LINES += [">      i", "```", "    ```sh", "| j | k |", "|-|-|", "---", "<div>", "[l]: m", "\\* n", "-", "~~~"]
TEXTS = st.lists(st.sampled_from(LINES), max_size=12).map("\n".join)


@given(TEXTS)
def test_a_block_is_its_stretch_of_the_text_with_marks_blanked(text):
    for block in blocks_of(text, []):
        stretch = text[block.start : block.start + len(block.text)]
        assert all(own in (" ", given) for own, given in zip(block.text, stretch, strict=True))


@given(st.integers(2, 12), st.sampled_from(["", "> "]))
def test_no_indentation_hides_a_bullet_or_a_fence(width, quote):
    lines = ["- Then:", *(" " * width + each for each in ("- one", "  ```sh", "  two", "  ```"))]
    blocks = blocks_of("\n".join(quote + line for line in lines), [])
    assert [(each.kind, each.text.strip()) for each in blocks[1:]] == [("paragraph", "one"), ("code", "two")]
    assert [each.parent for each in blocks] == [None, *blocks[:2]]


def test_a_claim_survives_any_depth_of_bullets():
    (claim,) = extract("- " * 5000 + "\n\nUpgraded vite to 1.4.1.").claims
    assert claim.span.line == 3
    assert len(blocks_of("> - " * 5000 + "a", [])) == 1
