from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.model.ecosystems import ECOSYSTEMS

# Ascending, after the examples in PEP 440, SemVer 2.0.0, the Go modules reference, Maven's POM reference,
# RubyGems' Gem::Version and NuGet's package versioning page.
SEMVER = (
    "1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0 2.0.0 2.1.0 "
    "2.1.1"
)
ORDERS = {
    "pypi": (
        "1.dev0 1.0.dev456 1.0a1 1.0a2.dev456 1.0a12 1.0b2.post345 1.0rc1 1.0 1.0+abc.5 1.0+5 1.0.post456 1.0.15 "
        "1.1.dev1 1!0.1"
    ),
    "npm": SEMVER,
    "cargo": SEMVER,
    "go": (
        "v0.0.0-20191109021931-daa7c04131f5 v1.2.3-pre v1.2.3-pre.0.20191109021931-daa7c04131f5 v1.2.3 "
        "v1.2.4-0.20191109021931-daa7c04131f5 v1.2.4 v2.0.0+incompatible"
    ),
    "maven": "1-alpha-1 1-beta 1-milestone 1-rc 1-snapshot 1 1-sp 1-foo2 1-foo10 1-1 1.1",
    "rubygems": "0.9 1.0.a.2 1.0.b1 1.0 3.2 3.10",
    "nuget": (
        "1.0.1-aaa 1.0.1-alpha10 1.0.1-alpha2 1.0.1-beta 1.0.1-open 1.0.1-rc.2 1.0.1-rc.10 1.0.1-zzz 1.0.1 1.0.1.1"
    ),
}
SAME = [
    ("pypi", "2.31", "2.31.0"),
    ("npm", "1.0.0+a", "1.0.0"),
    ("go", "1.2.0", "v1.2.0"),
    ("maven", "1.0.0", "1.final"),
    ("rubygems", "1.0", "1.0.0"),
    ("nuget", "1.01.0.0", "1.1.0"),
]
TRIPLES = st.tuples(*[st.integers(0, 120)] * 3)


@pytest.mark.parametrize("name", ORDERS)
def test_the_specifications_order(name):
    key = ECOSYSTEMS[name].scheme.key
    assert [(a, b) for a, b in pairwise(ORDERS[name].split()) if not key(a) < key(b)] == []


@pytest.mark.parametrize(("name", "first", "second"), SAME)
def test_two_spellings_of_one_version(name, first, second):
    assert ECOSYSTEMS[name].scheme.find(first, [second]) == second


@pytest.mark.parametrize("name", ORDERS)
@given(TRIPLES, TRIPLES)
def test_numbers_order_as_numbers_and_a_candidate_precedes_its_release(name, first, second):
    scheme = ECOSYSTEMS[name].scheme
    one, other = (".".join(map(str, each)) for each in (first, second))
    assert (scheme.key(one) < scheme.key(other)) == (first < second)
    candidate = f"{one}{'.' if name == 'rubygems' else '-'}rc1"
    assert scheme.key(candidate) < scheme.key(one) and scheme.is_prerelease(candidate)


@pytest.mark.parametrize("name", ORDERS)
@given(st.text("0123456789.-+abrcvx*^~<>=!|, ", max_size=14))
def test_any_text_names_some_of_the_releases_or_is_no_version(name, text):
    versions = ORDERS[name].split()
    assert set(ECOSYSTEMS[name].scheme.admitted(text, versions) or ()) <= set(versions)
