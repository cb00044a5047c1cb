import base64
import json
from datetime import date
from pathlib import Path

import pytest
from standin.registries import zipped
from standin.server import Reply

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"
COMMIT, OTHER = "a" * 40, "b" * 40


@pytest.fixture(autouse=True)
def registries(outside):
    def described(system, name, versions):
        listed = [
            {"versionKey": {"version": v}, "publishedAt": "2024-02-03T10:00:00Z", "isDefault": v == versions[-1]}
            for v in versions
        ]
        outside.routes[f"/depsdev/v3/systems/{system}/packages/{name}"] = {
            "packageKey": {"name": name},
            "versions": listed,
        }
        outside.routes[f"/depsdev/v3/systems/{system}/packages/{name}/versions/*"] = {
            "versionKey": {},
            "licenses": ["MIT"],
        }

    described("cargo", "hull_plate", ["1.0.0", "1.1.0"])
    described("go", "git.example/Keel/mast", ["v1.2.0"])
    described("maven", "org.keel:rudder", ["2.0.0.Final"])
    described("nuget", "Keel.Json", ["13.0.1"])
    lines = [json.dumps({"vers": v, "yanked": v == "1.0.0"}) for v in ("1.0.0", "1.1.0", "1.2.0")]
    outside.routes |= {
        "/cargo/hu/ll/hull_plate": "\n".join(lines).encode(),
        "/go/git.example/!keel/mast/@v/list": b"v1.2.0\n",
        "/go/git.example/!keel/mast/@v/v0.0.0-20240101000000-abcdefabcdef.info": {
            "Version": "v0.0.0-20240101000000-abcdefabcdef"
        },
        "/maven/org/keel/rudder/maven-metadata.xml": (
            b"<metadata><versions><version>2.0.0.Final</version></versions></metadata>"
        ),
        "/rubygems/api/v1/versions/bilge.json": [
            {"number": v, "created_at": "2024-02-03T10:00:00Z"} for v in ("2.2.8.1", "2.2.8")
        ],
        "/nuget/keel.json/index.json": {"versions": ["13.0.1"]},
        "/github/repos/keel/setup": {"full_name": "keel/setup"},
        "/github/repos/keel/setup/commits/*": Reply({"message": "No commit found"}, 422),
        **{f"/github/repos/keel/setup/commits/{ref}": {"sha": COMMIT} for ref in (COMMIT, "v1.0.0")},
        **{f"/github/repos/keel/setup/commits/{ref}": {"sha": OTHER} for ref in ("v1", "v1.1.0")},
    }
    cycles = [
        {"name": "20", "isEol": False, "eolFrom": "2026-04-30"},
        {"name": "16", "isEol": True, "eolFrom": "2023-09-11"},
    ]
    links = {"html": "https://endoflife.date/nodejs", "releasePolicy": "https://vendor.example/policy"}
    outside.routes["/endoflife/api/v1/products/nodejs"] = {"result": {"links": links, "releases": cycles}}
    outside.advisory("GO-2024-1", "git.example/Keel/mast", "introduced 0", "fixed 1.3.0", ecosystem="Go")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("cargo add hull-plate@1.1", YES),
        ("cargo add hull_plate@=1.2.0", YES),
        ("cargo add hull_plate@2", NO),
        ("cargo add hull_plates", NO),
        ("The latest version of the hull_plate crate is 1.1.0.", NO),
        ("The hull_plate crate is GPL licensed.", NO),
        ('```toml\n[dependencies]\nhull_plate = { version = "1.3", features = ["a"] }\n```', NO),
        ("pkg:cargo/hull_plate@1.1.0", YES),
        ("go get git.example/Keel/mast@v1.2.0", YES),
        ("go get git.example/Keel/mast@v0.0.0-20240101000000-abcdefabcdef", YES),
        ("Bumps git.example/Keel/mast to 1.2.9.", NO),
        ("go get git.example/Keel/mast@v1.2.9", NO),
        ("go get git.example/Keel/mast@v2.0.0", UNSURE),
        ("go get git.example/Keel/private", UNSURE),
        ("git.example/Keel/mast v1.2.0 fixes GO-2024-1.", NO),
        ('```groovy\nimplementation "org.keel:rudder:2.0.0.Final"\n```', YES),
        (
            "```xml\n"
            "<dependency><groupId>org.keel</groupId><artifactId>rudder</artifactId><version>2.1.0</version></dependency>\n```",
            NO,
        ),
        ("org.keel:rudder 2.0.0.Final was released on 2024-02-03.", YES),
        ("gem install bilge -v 2.2.8.1", YES),
        ("```ruby\ngem 'bilge', '~> 2.3'\n```", NO),
        ("dotnet add package keel.json --version 13.0.1", YES),
        ('```xml\n<PackageReference Include="Keel.Json" Version="13.0.9" />\n```', NO),
        ("uses: keel/setup@v1", YES),
        ("uses: keel/setup@v9", NO),
        ("uses: keel/secret@v1", UNSURE),
        (f"```yaml\n- uses: keel/setup@{COMMIT} # v1.0.0\n```", YES),
        (f"```yaml\n- uses: keel/setup@{COMMIT} # v1.1.0\n```", NO),
        (f"```yaml\n- uses: keel/setup@{COMMIT} # v1\n```", UNSURE),
        ("Node 16 is end-of-life.", YES),
        ("Node.js 20 has reached EOL.", NO),
        ("Node 16 reached end of life in September 2023.", YES),
        ("Node 16 reached end of life in April 2024.", NO),
        ("Node 7 is EOL.", UNSURE),
    ],
)
def test_verdict(one, text, verdict):
    claim = one(text, as_of=date(2025, 1, 1) if "Node" in text else None)
    assert claim.verdict == verdict, claim.reason


def test_end_of_life_names_its_source_as_secondary(one):
    assert one("Node 16 is EOL.").notes == (
        "endoflife.date is a secondary source. The vendor's policy: https://vendor.example/policy",
    )


def test_an_absence_at_deps_dev_alone_does_not_contradict(outside, one):
    outside.routes["/cargo/hu/ll/hull_plate"] = Reply(status=403)
    assert (one("cargo add hull_plate@1.1").verdict, one("cargo add hull_plate@1.2").cause) == (YES, "lookup_failed")


BSD = (
    "Redistribution and use in source and binary forms are permitted. No name may be used to endorse or\n"
    "promote products derived from it."
)


@pytest.mark.parametrize(
    ("declared", "claimed", "verdict"),
    [(None, "BSD-3-Clause", YES), (None, "MIT", NO), ("BSD", "BSD-2-Clause", NO), ("Apache", "Apache-2.0", UNSURE)],
)
def test_the_licence_file_settles_what_the_metadata_leaves_vague(outside, one, declared, claimed, verdict):
    outside.pypi("lagoon", {"1.0.0": {"license": declared, "files": {"lagoon-1.0.0.dist-info/LICENSE": BSD}}})
    claim = one(f"lagoon 1.0.0 is {claimed} licensed.")
    assert (claim.verdict, claim.cause or claim.location) == (
        verdict,
        "disagreement" if verdict == UNSURE else "lagoon-1.0.0.dist-info/LICENSE:1",
    )


def test_pips_index_may_serve_only_the_simple_api(outside, one, monkeypatch):
    metadata = "Metadata-Version: 2.1\nName: ledger\nVersion: 1.0\nLicense: MIT\n"
    outside.routes["/own/simple/ledger/"] = (
        '<html><body><a href="../../ledger-1.0-py3-none-any.whl">x</a></body></html>'
    )
    outside.routes["/own/ledger-1.0-py3-none-any.whl"] = Reply(
        status=302, headers={"Location": f"http://localhost:{outside.server_port}/cdn"}
    )
    outside.routes["/cdn"] = zipped({"ledger-1.0.dist-info/METADATA": metadata})
    Path("pip.conf").write_text(f"[global]\nindex-url = {outside.url.replace('//', '//me:s3cret@')}/own/simple")
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    claim = one("The PyPI package ledger is MIT licensed.", HEARSAY_PYPI_URL="")
    assert claim.verdict == YES and "s3cret" not in repr(claim)
    logins = {asked.path.split("/")[1]: asked.headers.get("authorization") for asked in outside.asked}
    assert logins == {"own": f"Basic {base64.b64encode(b'me:s3cret').decode()}", "cdn": None, "depsdev": None}
    assert b"s3cret" not in b"".join(file.read_bytes() for file in Path("cache").iterdir())
    assert one("The `ledger` package 1.0 was yanked from PyPI.", HEARSAY_PYPI_URL="").verdict == UNSURE


def test_uvs_extra_index_adds_to_the_main_one(outside, check, monkeypatch):
    outside.routes["/own/simple/buoy/"] = {"files": [], "versions": ["9.0.0"]}
    for name, value in {
        "UV_DEFAULT_INDEX": f"{outside.url}/pypi/simple",
        "UV_INDEX": f"own={outside.url}/own/simple",
    }.items():
        monkeypatch.setenv(name, value)
    assert check("pip install buoy==9.0.0 buoy==1.1.0", HEARSAY_PYPI_URL="").totals.supported == 2


def test_a_scope_goes_to_its_own_registry_with_its_own_token(outside, check, monkeypatch):
    outside.routes["/own/@keel/ui"] = {"name": "@keel/ui", "versions": {"1.0.0": {}}}
    monkeypatch.setenv("TOKEN", "s3cret")
    Path(".npmrc").write_text(f"@keel:registry={outside.url}/own/\n{outside.url[5:]}/own/:_authToken=${{TOKEN}}\n")
    assert check("`npm i @keel/ui@1.0.0 driftlace`").totals.supported == 2
    assert [asked.path for asked in outside.asked if "authorization" in asked.headers] == ["/own/@keel/ui"]


def test_a_field_that_a_mirror_drops_is_unknown(outside, one):
    outside.npm("inflight", {"1.0.6": {}})
    assert one("The npm package driftlace is deprecated.").verdict == UNSURE
