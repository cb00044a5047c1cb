import pytest

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("tidewrack 1.14.1 fixes CVE-2023-1001.", YES),
        ("tidewrack 2.1.0 fixes ghsa-AAAA-2222-3333.", YES),
        ("tidewrack 2.0.0 fixes CVE-2023-1001.", NO),
        ("tidewrack 1.1.0 fixes CVE-2023-1001.", NO),
        ("tidewrack 1.1.0 is not affected by CVE-2023-1001.", YES),
        ("tidewrack 1.2.0 is affected by CVE-2023-1001.", YES),
        ("tidewrack 2.0.2 is still vulnerable to CVE-2023-1001.", NO),
        ("tidewrack 2.0.0 does not fix CVE-2023-1001.", YES),
        ("tidewrack 2.7.7 fixes CVE-2023-1001.", UNSURE),
        ("tidewrack 2.0 fixes CVE-2023-1001.", UNSURE),
        ("Requiring tidewrack>=2.0.2 fixes CVE-2023-1001.", YES),
        ("Requiring tidewrack>=1.14.1 fixes CVE-2023-1001.", UNSURE),
        ("Setting driftlace to ~1.4.0 fixes CVE-2023-2002.", NO),
        ("Versions of tidewrack before 1.14.1 are affected by CVE-2023-1001.", YES),
        ("tidewrack 2.1.0 fixes CVE-2023-2002.", UNSURE),
        ("tidewrack 2.1.0 fixes CVE-2023-9999.", UNSURE),
        ("CVE-2023-1001 is rated high.", YES),
        ("CVE-2023-1001 is rated critical.", UNSURE),
        ("CVE-2023-1001 is a low-severity vulnerability.", NO),
        ("See CVE-2023-1001.", YES),
        ("tidewrack 2.1.0 has no known vulnerabilities.", YES),
        ("tidewrack 2.0.0 has no known vulnerabilities.", NO),
    ],
)
def test_verdict(one, text, verdict):
    assert one(text).verdict == verdict


def test_a_contradiction_names_the_fix_on_its_own_line(one):
    assert one("tidewrack 1.5.0 fixes CVE-2023-1001.").correction.endswith("The fix is in 1.14.1.")
    assert one("tidewrack 2.0.0 fixes CVE-2023-1001.").correction.endswith("The fix is in 2.0.2.")


@pytest.mark.parametrize(
    ("events", "entry", "verdicts"),
    [
        (["introduced 1.2.0", "last_affected 1.4.0"], {}, [NO, YES, YES, NO]),
        (["introduced 0", "limit 1.4.0"], {}, [YES, YES, NO, NO]),
        (
            ["fixed 1.5.0", "introduced 1.2.0"],
            {"database_specific": {"last_known_affected_version_range": "<= 1.3.0"}},
            [NO, YES, UNSURE, NO],
        ),
        (["introduced 1.4.0", "fixed 1.5.0"], {"versions": ["1.1.0"]}, [YES, NO, YES, NO]),
    ],
)
def test_ranges_follow_the_schema(outside, one, events, entry, verdicts):
    outside.advisory("PYSEC-2024-7", "tidewrack", *events, entry=entry)
    assert [one(f"tidewrack 1.{minor}.0 is affected by PYSEC-2024-7.").verdict for minor in (1, 2, 4, 5)] == verdicts


def test_records_that_disagree_are_named(outside, one):
    outside.advisory("PYSEC-2023-5", "tidewrack", "introduced 0", "fixed 1.9.0", aliases=["CVE-2023-1001"])
    claim = one("tidewrack 1.9.0 fixes CVE-2023-1001.")
    assert claim.cause == "disagreement"
    assert "PYSEC-2023-5" in claim.reason and "GHSA-aaaa-2222-3333" in claim.reason
    assert one("tidewrack 1.9.0 fixes PYSEC-2023-5.").verdict == YES


def test_a_later_variant_that_lists_the_cve_is_left_out(outside, one):
    outside.advisory("CVE-2023-1001", None, published="2023-07-01T00:00:00Z")
    later = {"nvd_published_at": "2025-01-01T00:00:00Z"}
    outside.advisory(
        "GHSA-cccc-2222-3333", "tidewrack", "introduced 0", aliases=["CVE-2023-1001"], database_specific=later
    )
    claim = one("tidewrack 2.0.2 fixes CVE-2023-1001.")
    assert claim.verdict == YES
    assert "GHSA-cccc-2222-3333" in claim.notes[-1]


def test_withdrawn_records_do_not_count(outside, one):
    outside.advisory("PYSEC-2024-7", "tidewrack", "introduced 0", withdrawn="2024-02-02T00:00:00Z")
    assert one("tidewrack 2.1.0 is affected by PYSEC-2024-7.").verdict == UNSURE
    assert one("tidewrack 2.1.0 has no known vulnerabilities.").verdict == YES


def test_every_page_of_records_is_read(outside, one):
    for number in range(5):
        outside.advisory(
            f"PYSEC-2024-{number}", "tidewrack", "introduced 0", f"fixed {'3.0' if number == 4 else '1.0.1'}"
        )
    assert "PYSEC-2024-4" in one("tidewrack 2.1.0 has no known vulnerabilities.").reason


def test_a_score_is_computed_from_the_vector(outside, one):
    vector = {"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}
    outside.advisory("PYSEC-2024-7", "tidewrack", "introduced 0", severity=[vector])
    assert one("PYSEC-2024-7 has a CVSS score of 9.8.").verdict == YES


def test_an_id_belongs_to_the_package_that_its_advisory_names(check):
    claims = check("Bump tidewrack→2.0.2 and driftlace→1.4.0 to clear CVE-2023-2002, CVE-2023-1001").claims
    assert [(c.statement, c.verdict) for c in claims if c.fields.vulnerability] == [
        ("driftlace 1.4.0 fixes CVE-2023-2002.", NO),
        ("tidewrack 2.0.2 fixes CVE-2023-1001.", YES),
    ]
