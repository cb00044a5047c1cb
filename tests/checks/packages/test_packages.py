from datetime import date

import pytest

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("pip install Tide_Water", NO),
        ("pip install TideWrack", YES),
        ("pip install tidewrack==2.1", YES),
        ("pip install tidewrack==2.1.1", NO),
        ("pip install tidewrack==2.0.*", YES),
        ("pip install 'tidewrack>=1.15,<2'", NO),
        ("pip install tidewrack==3.0.0b1", YES),
        ("pip install tidewrack==2.1.0+cpu", UNSURE),
        ("pip install 'tidewrack[fast]==2.1.0'", YES),
        ("pip install 'tidewrack[slow]==2.1.0'", NO),
        ("npm install driftlace@^1.3.0", YES),
        ("npm install driftlace@^4", NO),
        ("npm install driftlace@1.x", YES),
        ("npm install @harbour-works/ledger", UNSURE),
        ("npm install @types/no-such-thing", NO),
        ("pip install --index-url https://packages.harbour.example/simple ledger-core==1.0.0", UNSURE),
        ("Upgraded tidewrack to 2.0.9.", NO),
        ("Upgraded tidewrack to 2.2.0.", UNSURE),  # it may be the author's own next release
        ("Upgraded tidewrack to 16.4.0.", UNSURE),
        ("Upgraded seagrass-x to 1.2.3.", UNSURE),
        ("There is no tidewrack 2.1.1 on PyPI.", YES),
        ("tidewrack 2.1.0 does not exist.", NO),
        ("The latest version of tidewrack is 2.1.0.", YES),
        ("The latest version of tidewrack is 2.0.2.", NO),
        ("tidewrack 1.14.1 is the latest 1.x release.", YES),
        ("tidewrack 1.13.0 is the latest 1.x release.", NO),
        ("driftlace 1.14.0 is the latest 1.x release.", YES),
        ("driftlace 3.0.0 is the latest release.", UNSURE),
        ("tidewrack 2.0.0 was released on May 22, 2023.", YES),
        ("tidewrack 2.0.0 was released on 23 May 2023.", UNSURE),
        ("tidewrack 2.0 came out in June 2023.", NO),
        ("tidewrack 2.0.1 was yanked.", YES),
        ("tidewrack 2.0.2 has been yanked.", NO),
        ("The flotsam npm package is deprecated.", YES),
        ("The npm package driftlace is deprecated.", NO),
        ("tidewrack 2.1.0 is BSD licensed.", YES),
        ("tidewrack 2.1.0 is released under the BSD 2-Clause license.", NO),
        ("tidewrack 2.1.0 is not MIT licensed.", YES),
        ("driftlace 2.0.0 is licensed under Apache 2.", YES),
        ("flotsam 1.0.0 is ISC licensed.", YES),
        ("The `buoy` package is MIT licensed.", UNSURE),
        ("buoy 1.3.0 is MIT licensed.", YES),
        ("The Python buoy library is GPL licensed.", NO),
        ("tidewrack 2.0.0 requires Python 3.8 or later.", YES),
        ("tidewrack 2.1.0 requires Python 3.8+.", NO),
        ("tidewrack 2.1.0 supports Python 3.9.", NO),
        ("tidewrack 2.0.0 supports Python 3.13.", UNSURE),
        ("driftlace 2.0.0 needs Node 18+.", YES),
        ("tidewrack 2.0.0 depends on kelp.", YES),
        ("tidewrack 2.0.0 requires kelp<2.", YES),
        ("tidewrack 2.0.0 requires kelp>=1.5.", NO),
        ("tidewrack 2.0.0 depends on `foam`.", UNSURE),
        ("tidewrack 2.0.0 depends on `coral`.", UNSURE),
        ("tidewrack 2.0.0 depends directly on `coral`.", NO),
        ("driftlace 2.0.0 depends on knots.", YES),
    ],
)
def test_verdict(one, text, verdict):
    claim = one(text)
    assert claim.verdict == verdict, claim.reason
    assert bool(claim.source_url and claim.quote) == (verdict != UNSURE or bool(claim.correction))
    assert bool(claim.correction) == (verdict == NO or (claim.reason in " ".join(claim.warnings) and verdict == UNSURE))
    assert bool(claim.cause) == (verdict == UNSURE)


def test_a_missing_version_gets_its_neighbours(one):
    assert (
        one("pip install tidewrack==1.14.7").correction
        == "The nearest releases are 1.14.1 and 2.0.0; the latest is 2.1.0."
    )


def test_the_old_side_of_a_bump_is_never_contradicted(check):
    assert [claim.verdict for claim in check("Bumps tidewrack from 1.14.9 to 2.1.0.").claims] == [UNSURE, YES]


def test_a_history_that_fits_neither_version_is_another_package(check):
    assert {claim.verdict for claim in check("Bumps tidewrack from 1.0.195 to 1.0.210.").claims} == {UNSURE}


def test_a_number_after_an_installed_name_need_not_be_its_version(check):
    assert check("Run `pip install buoy==1.2.0`. It implements BUOY 2008.").totals.contradicted == 0


def test_an_old_text_is_judged_by_its_day(one):
    assert one("The latest version of tidewrack is 2.0.2.", as_of=date(2023, 12, 1)).verdict == YES


@pytest.mark.parametrize(
    ("spdx", "declared", "claimed", "verdict"),
    [
        (["MIT"], {"license": "see the file"}, "MIT", YES),
        (["MIT AND Apache-2.0"], {}, "MIT", UNSURE),
        (["MIT", "Apache-2.0"], {}, "MIT", UNSURE),
        (["MIT OR Apache-2.0"], {}, "GPL", NO),
        (["non-standard"], {"classifiers": ["License :: OSI Approved :: BSD License"]}, "BSD-3-Clause", UNSURE),
        (["GPL-3.0"], {"classifiers": ["License :: OSI Approved :: MIT License"]}, "MIT", UNSURE),
        (["LGPL-2.1"], {}, "GPL", NO),
    ],
)
def test_licence_expressions(outside, one, spdx, declared, claimed, verdict):
    outside.pypi("lagoon", {"1.0.0": declared})
    outside.routes["/depsdev/v3/systems/pypi/packages/lagoon/versions/1.0.0"] = {"versionKey": {}, "licenses": spdx}
    assert one(f"lagoon 1.0.0 is {claimed} licensed.").verdict == verdict


def test_risky_packages_exist_with_a_warning(outside, check):
    outside.npm("wreck-kit", {"0.0.1-security": {}})
    outside.npm("new-hull", {"1.0.0": {"date": date.today().isoformat()}})
    outside.advisory("MAL-2024-1", "driftlace", "introduced 0", ecosystem="npm")
    claims = check("`npm install wreck-kit new-hull driftlace flotsam`").claims
    assert {claim.verdict for claim in claims} == {YES}
    for claim, words in zip(claims, ["placeholder", "0 days ago", "malware"], strict=False):
        assert words in claim.warnings[0]
    assert claims[3].warnings == ()


def test_structured_claims(check):
    report = check(
        [
            {"type": "version_exists", "ecosystem": "PyPI", "package": "tidewrack", "version": "9.0.0"},
            {"type": "yanked"},
        ]
    )
    assert [(claim.verdict, claim.origin) for claim in report.claims] == [(NO, "caller")]
    assert report.dropped[0].reason == "yanked needs package"
