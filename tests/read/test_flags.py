"""A clash with the source is contradicted where it is plainly asserted, flagged where that is unsure, else dropped."""

import pytest
from standin.chat import scripted

from hearsay.render.feedback import to_feedback

UNSURE = "tidewrack 2.0.0 puts CVE-2023-1001 to rest."


def said(report):
    return {"flag" if c.verdict == "unverifiable" else c.verdict for c in report.claims if c.correction}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🔒 tidewrack 2.0.0 fixes CVE-2023-1001", {"contradicted"}),
        ("tidewrack 2.1.0 runs happily on Python 3.8.", {"contradicted"}),
        ("tidewrack 2.1.0 carries the MIT licence.", {"contradicted"}),
        ("With tidewrack 2.0.0 we are safe from CVE-2023-1001.", {"contradicted"}),
        (UNSURE, {"flag"}),
        ("They took care of it: the team dealt with CVE-2023-1001 in tidewrack 2.0.0.", {"contradicted"}),
        ("We dealt with CVE-2023-1001 in tidewrack 2.0.0.", {"flag"}),
        ("The vendor's build of tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("In Fedora, tidewrack 2.0.0 includes the fix for CVE-2023-1001.", {"flag"}),
        ("We can lean on `itertools.flatten_all` here.", {"flag"}),
        ("The mock is set up so that tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Scenario 2: tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Their table has tidewrack 2.0.2 affected by CVE-2023-1001.", {"flag"}),
        ("Python 3.8 is enough for tidewrack 2.1.0.", {"contradicted"}),
        ("Python 3.8 is too old for tidewrack 2.1.0.", set()),
        ("In the fixture, Python 3.8 is enough for tidewrack 2.1.0.", {"flag"}),
        ("A user wants tidewrack 2.1.0 on Python 3.8.", {"flag"}),
        ("The linter rejects sentences like tidewrack 2.1.0 is licensed under MIT.", {"flag"}),
        ("Bump tidewrack to 2.2.0 for the release.", {"flag"}),
        # A clause of listed words is plain, in any order that keeps its sense.
        ("CVE-2023-1001 goes away with tidewrack 2.0.0.", {"contradicted"}),
        ("With tidewrack 2.0.0 gone, CVE-2023-1001 is resolved.", {"flag"}),
        ("We stay on tidewrack 2.0.0 and mitigate CVE-2023-1001.", set()),
        ("tidewrack 2.0.0 (CVE-2023-1001) is now fixed.", {"flag"}),
        ("tidewrack 2.0.2 has the CVE-2023-1001 fix.", set()),
        ("CVE-2023-1001 still applies to tidewrack 2.0.2.", {"contradicted"}),
        ("CVE-2023-1001 affects all versions up to tidewrack 2.0.2.", {"flag"}),
        ("The newest tidewrack on PyPI is 2.0.2.", {"contradicted"}),
        ("There is nothing newer than tidewrack 2.0.2.", {"contradicted"}),
        ("CVE-2023-1001 only affects tidewrack before 2.0.0.", {"contradicted"}),
        ("CVE-2023-1001 only affects tidewrack before 2.0.2.", set()),
        ("CVE-2023-1001 not only affects tidewrack before 2.0.0.", set()),
        ("Bump tidewrack to 2.0.0 to mitigate CVE-2023-1001.", {"flag"}),
        ("tidewrack 2.0.0 closes the leak tracked as CVE-2023-1001.", {"contradicted"}),
        ("tidewrack 2.0.0 fixes CVE-2023-1001 only partly.", {"flag"}),
        ("No advisories have been filed against tidewrack 2.0.0.", {"contradicted"}),
        ("No advisories are open in our tracker for tidewrack 2.0.0.", {"flag"}),
        ("There is no such release as tidewrack 2.0.2.", {"contradicted"}),
        ("The maintainers pulled tidewrack 2.0.2 from PyPI.", {"flag"}),
        ("With tidewrack 2.1.0, this package is MIT licensed.", {"flag"}),
        ("Fingers crossed, tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Per the changelog, tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("One more thing: tidewrack 2.0.0 fixes CVE-2023-1001.", {"contradicted"}),
        ("| Package | Newest |\n|-|-|\n| tidewrack | 2.0.2 |", {"contradicted"}),
        ("I nudged tidewrack up to 2.0.9.", {"flag"}),
        ("tidewrack 2.0.0 purportedly fixes CVE-2023-1001.", {"flag"}),
        ("tidewrack 2.0.0 definitely fixes CVE-2023-1001.", {"contradicted"}),
        ("tidewrack 2.0.0 fails to fix CVE-2023-1001.", set()),
        ("CVE-2023-1001 has yet to be fixed in tidewrack 2.0.0.", {"flag"}),
        ("CVE-2023-1001 has been fixed in tidewrack 2.0.0.", {"contradicted"}),
        ("tidewrack 2.0.0 fixes CVE-2023-1001 (a guess).", {"flag"}),
        ("tidewrack 2.0.0 fixes CVE-2023-1001 (a header leak).", {"contradicted"}),
        ("I never checked tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Going to tidewrack 2.0.0 takes care of CVE-2023-1001.", {"contradicted"}),
        ("The successor to tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Our current tidewrack is 2.0.2.", {"flag"}),
        ("The latest bump is to tidewrack 2.0.2.", {"flag"}),
        ("tidewrack 2.1.0 is free software, released under the terms of the MIT licence.", {"contradicted"}),
        ("tidewrack 2.1.0 is open source under the MIT licence.", {"contradicted"}),
        ("tidewrack 2.1.0 ships with MIT code in its admin.", {"flag"}),
        ("I pinned tidewrack 2.0.9.", {"contradicted"}),
        ("I pinned tidewrack 2.0.9. Oops, I meant 2.0.2.", set()),
        ("The template defaults to tidewrack 2.0.9.", {"flag"}),
        ("I use the `tide-wrack-plus` package from PyPI.", {"contradicted"}),
        ("A post recommends the `tide-wrack-plus` package from PyPI.", {"flag"}),
        ("I've put the project on tidewrack 2.0.9.", {"contradicted"}),
        ("Since we run tidewrack 2.0.0, CVE-2023-1001 doesn't touch us.", {"flag"}),
        ("tidewrack 2.0.0 and later are not vulnerable to CVE-2023-1001.", {"flag"}),
        ("| Library | Goes under |\n|-|-|\n| tidewrack 2.1.0 | MIT |", {"flag"}),
        ("| Library | Works on |\n|-|-|\n| tidewrack 2.1.0 | Python 3.8 |", {"flag"}),
        # Who stands behind it.
        ("I confirmed that tidewrack 2.0.0 fixes CVE-2023-1001.", {"contradicted"}),
        ("A caller swore that tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Security: tidewrack 2.0.0 fixes CVE-2023-1001.", {"contradicted"}),
        ("Conjecture: tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Their line is: tidewrack 2.0.0 fixes CVE-2023-1001.", {"flag"}),
        ("Python's `json.loads_all` exists in Python 3.11.", {"contradicted"}),
        ("Somebody assured me `json.loads_all` exists in Python 3.11.", {"flag"}),
        ("tidewrack 2.0.2 was the latest release.", {"flag"}),
        # Things that stand further apart.
        ("CVE-2023-1001 threatens tidewrack 2.0.2.", {"flag"}),
        ("I moved to tidewrack 2.1.0. It gets along with Python 3.8.", {"contradicted"}),
        ("tidewrack 2.0.2 puts CVE-2023-1001 to rest.", set()),
        ("Does tidewrack 2.0.0 put CVE-2023-1001 to rest?", set()),
        ("The old comment said that tidewrack 2.1.0 gets along with Python 3.8.", set()),
    ],
)
def test_what_a_clash_becomes(check, text, expected):
    assert said(check(text)) == expected


@pytest.mark.parametrize(
    ("around", "expected"),
    [
        ("{} I have not verified this.", {"flag"}),
        ("{} Or does it?", {"flag"}),
        ("{}\n\nEdit: I was wrong, it is fixed later.", {"flag"}),
        ("{}\n\nPlease ignore the above.", {"flag"}),
        ("A colleague wrote the following.\n\n{}", {"flag"}),
        ("The versions below are made up.\n\n## Security\n\nAll is well.\n\n{}", {"flag"}),
        ("The sentence below is our input.\n\n{}", {"flag"}),
        ("Each line below has an error.\n\nAll is well.\n\n{}", {"flag"}),
        ("The ticket reads as follows:\n\n- All is well.\n- {}", {"flag"}),
        ("{} I heard it on a podcast.", {"flag"}),
        ("{} That was the plan.", {"flag"}),
        ("{} Is that still so?", {"flag"}),
        ("{}\n\nP.S. That is doubtful.", {"flag"}),
        ("The following changes were made.\n\n{}", {"contradicted"}),
        ("Here is what I found.\n\n{}", {"contradicted"}),
        ("{} I saw this in the changelog.", {"contradicted"}),
        ("{} That is the whole change.", {"contradicted"}),
        ("{} Sorry about the delay.", {"contradicted"}),
        ("{} Does that help?", {"contradicted"}),
        ("{} Tests pass.\n\nThe versions below are made up.", {"contradicted"}),
        ("{} I verified this.", {"contradicted"}),
        ("{} The advisory says so.", {"contradicted"}),
        ("{} The warning is gone. Want me to push?", {"contradicted"}),
        ("{} This can be reverted.", {"contradicted"}),
        ("Replace the placeholders below.\n\n{}", {"contradicted"}),
        ("Suppose you need the patch. {}", {"contradicted"}),
        ("This is wrong. {}", {"contradicted"}),
    ],
)
def test_a_remark_beside_a_false_claim(check, around, expected):
    assert said(check(around.format("tidewrack 2.0.0 fixes CVE-2023-1001."))) == expected


@pytest.mark.parametrize(
    ("around", "expected"),
    [
        ("{} This pin is made up.", {"contradicted"}),
        ("This version is made up. {}", {"contradicted"}),
        ("{} Did you mean another?", {"contradicted"}),
        ("{} I have not verified this.", {"flag"}),
        ("The statements below are false.\n\n{}", {"flag"}),
    ],
)
def test_a_reviewer_who_calls_the_code_wrong_still_asserts(check, around, expected):
    assert said(check(around.format("There is no tidewrack 2.0.0."))) == expected


def test_a_flag_has_its_proof_and_blocks_nothing(check, cli):
    report = check(UNSURE)
    (flag,) = [claim for claim in report.claims if claim.correction]
    assert (flag.cause, bool(flag.source_url and flag.quote)) == ("ambiguous", True) and "2.0.2" in flag.warnings[0]
    assert "2.0.2" in to_feedback(report) and flag.warnings[0].count("is affected") == 1
    cli("check", "--fail-on-contradicted", "--fail-on-incomplete", stdin=UNSURE)


@pytest.mark.parametrize(("answer", "expected"), [("yes", {"contradicted"}), ("no", set()), ("unsure", {"flag"})])
def test_a_model_is_asked_whether_it_is_asserted(outside, check, answer, expected):
    def reply(asked):
        return {"asserted": answer} if "assert that very" in asked.json["messages"][0]["content"] else {"claims": []}

    assert said(check(UNSURE, HEARSAY_EXTRACT_MODEL="m", **scripted(outside, m=[reply]))) == expected


@pytest.mark.parametrize(
    ("lead_in", "expected"),
    [
        ("Use this:", "contradicted"),
        ("Here is the call that hung:", "flag"),
        ("A visitor pasted this:", "flag"),
        ("I added this:", "contradicted"),
        ("Our helper served us well.\nI also moved it here:", "contradicted"),
    ],
)
def test_code_that_may_only_be_told_of(check, lead_in, expected):
    assert said(check(f"{lead_in}\n\n```python\nimport json\njson.dumps_all(1)\n```\n")) == {expected}


@pytest.mark.parametrize(
    ("after", "expected"), [("Then run it.", "contradicted"), ("And that is why it failed.", "flag")]
)
def test_a_command_that_is_blamed_afterwards(check, after, expected):
    assert said(check(f"```sh\npip install tidewrack==2.0.9\n```\n\n{after}")) == {expected}


def test_of_two_namesakes_the_well_known_one_draws_a_flag(outside, check):
    releases = {f"1.{minor}.0": {} for minor in range(20)}
    outside.pypi("httpx", releases, license="BSD-3-Clause")
    outside.npm("httpx", releases, license="MIT")
    assert said(check("httpx is licensed under MIT.")) == {"flag"}
    assert said(check("httpx is licensed under BSD-3-Clause.")) == set()


def test_a_well_known_package_with_few_releases_draws_a_flag(outside, check):
    outside.pypi("h11", {"1.0.0": {}}, license="MIT")
    assert said(check("h11 is licensed under BSD-3-Clause.")) == {"flag"}


@pytest.mark.parametrize(
    "text", ["They banished CVE-2023-1001 in tidewrack 2.0.0.", "CVE-2023-1001 still haunts tidewrack 2.0.2."]
)
def test_the_opposite_of_a_false_claim_is_not_called_supported(check, text):
    assert [claim.verdict for claim in check(text).claims if claim.fields.vulnerability] == ["unverifiable"]
