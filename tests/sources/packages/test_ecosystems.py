import base64
import json
import time
from datetime import date
from pathlib import Path

import pytest
from standin.registries import zipped
from standin.server import Reply

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"
COMMIT, OTHER, TAG_OBJECT = "a" * 40, "b" * 40, "c" * 40


@pytest.fixture(autouse=True)
def registries(outside):
    def described(system, name, versions):
        listed = [
            {"versionKey": {"version": v}, "publishedAt": "2024-02-03T10:00:00Z", "isDefault": v == versions[-1]}
            for v in versions
        ]
        for spelling in {name, name.title()} if system == "nuget" else [name]:
            outside.routes[f"/depsdev/v3/systems/{system}/packages/{spelling}"] = {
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
    described("nuget", "keel.json", ["13.0.1"])
    lines = [json.dumps({"name": "hull_plate", "vers": v, "yanked": v == "1.0.0"}) for v in ("1.0.0", "1.1.0", "1.2.0")]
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
        "/nuget/keel.json/13.0.1/keel.json.nuspec": b"<package><metadata><id>Keel.Json</id></metadata></package>",
        "/github/repos/keel/setup": {"full_name": "keel/setup", "html_url": "https://github.example/keel/setup"},
        f"/github/repos/keel/setup/git/tags/{TAG_OBJECT}": {"object": {"sha": COMMIT, "type": "commit"}},
        "/endoflife/api/v1/products/java": {
            "result": {"label": "Oracle JDK", "links": {}, "releases": [{"name": "17", "isEol": True}]}
        },
        "/github/repos/keel/setup/commits/*": Reply({"message": "No commit found"}, 422),
        **{f"/github/repos/keel/setup/commits/{ref}": {"sha": COMMIT} for ref in (COMMIT, COMMIT[:7], "v1.0.0")},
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
        ("Java 17 is end of life.", UNSURE),
        (f"```yaml\n- uses: keel/setup@{TAG_OBJECT} # v1.0.0\n```", YES),
        (f"```yaml\n- uses: keel/setup@{COMMIT[:7]}\n```", NO),
        ('```toml\n[dependencies]\nHull-plate = "1.1"\n```', NO),
        ("go install git.example/Keel/mast/cmd/sail@v1.2.0", YES),
        ('```groovy\nimplementation "org.keel:rudder:2.0.0.Final-redhat-1"\n```', UNSURE),
    ],
)
def test_verdict(one, text, verdict):
    claim = one(text, as_of=date(2025, 1, 1) if "Node" in text else None)
    assert claim.verdict == verdict, claim.reason


@pytest.mark.parametrize("name", ["Keel.Json", "keel.json"])
def test_osv_is_asked_by_nugets_published_spelling(outside, check, name):
    outside.advisory("GHSA-cccc-2222-3333", "Keel.Json", "introduced 0", "fixed 14.0.0", ecosystem="NuGet")
    claim = {"type": "no_known_vulnerabilities", "ecosystem": "nuget", "package": name, "version": "13.0.1"}
    assert check([claim]).claims[0].verdict == NO


def test_a_notice_is_no_vulnerability(outside, one):
    entry = {"database_specific": {"informational": "unmaintained"}}
    outside.advisory("RUSTSEC-2024-1", "hull_plate", "introduced 0.0.0-0", ecosystem="crates.io", entry=entry)
    claim = one("The hull_plate crate 1.1.0 has no known vulnerabilities.")
    assert (claim.verdict, claim.notes) == (YES, ("RUSTSEC-2024-1 is a notice (unmaintained), not a vulnerability.",))


def test_a_version_that_is_only_listed_is_affected(outside, one):
    outside.advisory("PYSEC-2024-9", "tidewrack", "introduced 0", "fixed 1.1.0", entry={"versions": ["1.0.0", "2.1.0"]})
    assert one("tidewrack 2.1.0 has no known vulnerabilities.").verdict == NO


def test_a_severity_may_stand_with_the_package(outside, one):
    entry = {"severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]}
    outside.advisory("PYSEC-2024-9", "tidewrack", "introduced 0", entry=entry)
    assert one("PYSEC-2024-9 is rated critical.").verdict == YES


@pytest.mark.parametrize(("version", "verdict"), [("1.22.7", YES), ("1.22.9", YES), ("1.22.6", NO)])
def test_a_fix_in_go_itself(outside, one, version, verdict):
    outside.advisory("GO-2024-7", "stdlib", "introduced 0", "fixed 1.22.7", ecosystem="Go", aliases=["CVE-2024-7007"])
    claim = one(f"CVE-2024-7007 in encoding/gob is fixed in Go {version}.")
    assert (claim.verdict, claim.notes) == (verdict, ("By GO-2024-7: affected before 1.22.7.",))


def test_without_deps_dev_some_lists_are_not_whole(outside, check):
    outside.fault = lambda asked, reply: Reply(status=403) if "depsdev" in asked.path else None
    maven = {"type": "version_exists", "ecosystem": "maven", "package": "org.keel:rudder", "version": "2.1.0"}
    nuget = {"type": "latest_version", "ecosystem": "nuget", "package": "Keel.Json", "version": "13.0.1"}
    assert [each.verdict for each in check([maven, nuget]).claims] == [UNSURE, UNSURE]


def test_deps_dev_tells_of_deprecation(outside, check):
    outside.routes["/depsdev/v3/systems/nuget/packages/keel.json"]["versions"][0] |= {"isDeprecated": True}
    assert check([{"type": "deprecated", "ecosystem": "nuget", "package": "keel.json"}]).claims[0].verdict == YES


def test_a_module_with_no_tags(outside, one):
    outside.routes["/go/git.example/a/b/@v/list"] = b""
    outside.routes["/go/git.example/a/b/@latest"] = {"Version": "v0.0.0-20240101000000-abcdefabcdef"}
    assert "its latest release is v0.0.0-2024" in one("go get git.example/a/b").reason


def test_rubygems_is_not_asked_faster_than_it_allows(outside, check):
    times = []
    outside.fault = lambda asked, reply: times.append(time.monotonic()) if "/rubygems/api" in asked.path[:13] else None
    check("```sh\ngem install " + " ".join(f"bilge-{n}" for n in range(12)) + "\n```")
    assert len(times) == 12 and max(times) - min(times) > 1


def test_a_mirror_that_lags_does_not_accuse(outside, one):
    assert one("pip install tidewrack==2.1.1").verdict == NO
    assert one("pip install tidewrack==2.1.1", HEARSAY_PARTIAL_MIRRORS="pypi").verdict == UNSURE
    assert one("pip install left-out", HEARSAY_PARTIAL_MIRRORS="pypi").verdict == UNSURE
    versions = [{"versionKey": {"version": "2.1.1"}}]
    outside.routes["/depsdev/v3/systems/pypi/packages/tidewrack"] = {"packageKey": {"name": "t"}, "versions": versions}
    assert "deps.dev knows it" in one("pip install tidewrack==2.1.1", refresh=True).reason


def test_an_actions_proof_is_a_page_for_people(one):
    assert one("uses: keel/setup@v1").source_url == f"https://github.example/keel/setup/commits/{OTHER}"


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


def test_pypis_json_may_lose_its_list_of_releases(outside, one):
    del outside.routes["/pypi/pypi/tidewrack/json"]["releases"]
    assert one("pip install tidewrack==2.0.2").verdict == "supported"
    assert one("pip install tidewrack==2.0.9").verdict == "contradicted"


def test_an_index_address_is_taken_as_it_is(outside, one, monkeypatch):
    outside.routes["/whl/cpu/tidewrack/"] = outside.routes["/pypi/simple/tidewrack/"]
    monkeypatch.delenv("HEARSAY_PYPI_URL")
    monkeypatch.setenv("PIP_INDEX_URL", f"{outside.url}/whl/cpu")
    assert one("pip install tidewrack==2.0.2").verdict == "supported"


def test_a_malware_record_on_a_later_page(outside, one):
    def paged(asked):
        is_later = "page_token" in asked.json["queries"][0]
        return {"results": [{"vulns": [{"id": "MAL-2024-1"}]} if is_later else {"next_page_token": "more"}]}

    outside.routes["/osv/v1/querybatch"] = paged
    assert "MAL-2024-1" in str(one("pip install tidewrack==2.0.2").warnings)
