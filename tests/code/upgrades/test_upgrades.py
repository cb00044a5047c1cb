import json
from pathlib import Path

import pytest
from standin.server import Reply

import hearsay

OLD = "def quote(text, safe='/'): ...\ndef gone(): ...\ndef keep(): ...\nLIMIT = 1"
NEW = """
    import warnings
    def quote(text, safe=''): ...
    def keep(): warnings.warn("keep() is going away.", DeprecationWarning)
    def fresh(): ...
"""
APP = "import rope\nrope.gone()\nrope.never()\nrope.quote('a')\nrope.keep()\nrope.LIMIT = 2\n"


@pytest.fixture(autouse=True)
def published(outside):
    old, new = {"files": {"rope.py": OLD}}, {"files": {"rope.py": NEW}}
    releases = {"1.0.0": old, "1.0.1": old, "1.1.0": old, "2.0.0": new, "2.1.0": new}
    outside.pypi("rope", releases)
    guarded = "try:\n    from rope import never\nexcept ImportError: ...\nfrom . import app"
    files = {"mast/__init__.py": guarded, "mast/app.py": "from rope import (\n    quote,\n    gone,\n)"}
    outside.pypi("mast", {"1.0.0": {}}, files=files, requires_dist=["rope>=1"])
    files = {"boom/__init__.py": "", "boom/optional.py": "from rope import gone"}
    outside.pypi("boom", {"1.0.0": {}}, files=files, requires_dist=["rope>=1"])
    outside.pypi("sail", {"1.0.0": {}}, files={"sail.py": ""}, requires_dist=["rope<2"])


@pytest.fixture
def bump(git, commit, in_project):
    def run(before, after, name="requirements.txt", **others):
        commit({name: before} | {file.replace("_", "."): content for file, content in others.items()})
        return in_project({name: after}, hearsay.check_diff, "HEAD")

    return run


def false(report):
    return [claim for claim in report.claims if claim.verdict == "contradicted"]


def warnings(report):
    return [warning for claim in report.claims for warning in claim.warnings]


def test_a_bump_breaks_untouched_code_and_is_not_blamed_for_the_rest(bump):
    report = bump("rope==1.0.0", "rope==2.1.0", app_py=APP)
    (claim,) = false(report)
    assert (claim.span.file, claim.span.line) == ("app.py", 2)
    assert claim.correction == "`gone` is in rope up to 1.1.0; the change from 1.0.0 to 2.1.0 breaks it."
    default, deprecated, assigned = warnings(report)
    assert "`safe` from '/' to ''" in default and "going away" in deprecated and "rope.LIMIT" in assigned
    assert [(each.package, each.breaks, each.warnings, each.clear) for each in report.upgrades] == [
        ("rope", 1, 3, "1.1.0")
    ]


def test_dependents_that_break(bump):
    others = "mast==1.0.0\nboom==1.0.0\nsail==1.0.0\n"
    claims = false(bump(f"{others}rope==1.0.0", f"{others}rope==2.0.0"))
    assert {(claim.span.line, claim.quote, claim.location) for claim in claims} == {
        (4, "gone,", "mast/app.py:3"),
        (4, "Requires-Dist: rope<2", "METADATA"),
    }


def test_a_harmless_patch_release_gives_nothing(bump):
    report = bump("mast==1.0.0\nsail==1.0.0\nrope==1.0.0", "mast==1.0.0\nsail==1.0.0\nrope==1.0.1", app_py=APP)
    assert not false(report) and not warnings(report) and report.upgrades[0].clear == "1.0.1"


def test_an_npm_bump(outside, bump):
    outside.npm("oar", {f"{n}.0.0": {"files": {"index.js": f"export const row = 1, v{n} = 1;"}} for n in (1, 2)})
    for name, wanted in (("skiff", "*"), ("punt", "^1")):
        manifest = {"peerDependencies": {"oar": wanted}}
        outside.npm(name, {"1.0.0": manifest}, files={"index.js": 'import { v1 } from "oar";'})
    pins = [{"dependencies": {"oar": version, "skiff": "1.0.0", "punt": "1.0.0"}} for version in ("1.0.0", "2.0.0")]
    claims = false(bump(*pins, name="package.json", a_js='import { row, v1 } from "oar";'))
    assert sorted(claim.reason.split()[0] for claim in claims) == ["In", "punt", "skiff"]


def test_what_the_registry_and_the_advisories_say(outside, bump):
    new = {"license": "AGPL-3.0-only", "requires_python": ">=3.12", "yanked": True}
    outside.pypi("kelp", {"1.0.0": {"license": "MIT"}, "2.0.0": new, "2.1.0": {}, "2.2.0": {}})
    for number, events in enumerate([("0", "2.0.0"), ("0", "2.1.0"), ("2.0.0", "2.2.0")]):
        outside.advisory(f"PYSEC-2024-{number}", "kelp", f"introduced {events[0]}", f"fixed {events[1]}")
    project = '[project]\nrequires-python = ">=3.10"\ndependencies = ["kelp==%s"]'
    (claim,) = bump(project % "1.0.0", project % "2.0.0", name="pyproject.toml").claims
    assert claim.warnings == (
        "kelp 2.0.0 is yanked.",
        "kelp 2.0.0 needs Python >=3.12, and the project allows 3.10.",
        "The licence of kelp changes from MIT to AGPL-3.0-only in 2.0.0.",
        "kelp 2.0.0 is newly affected by PYSEC-2024-2, and still affected by PYSEC-2024-1. "
        "The lowest release that is clear is 2.2.0.",
    )
    assert "kelp 2.0.0 fixes PYSEC-2024-0." in claim.notes


def test_an_added_pin_in_any_ecosystem_gets_warnings(outside, bump):
    outside.routes["/cargo/ke/el/keel"] = b'{"name": "keel", "vers": "1.0.0", "yanked": true}'
    outside.advisory("MAL-2024-1", "keel", "introduced 0", ecosystem="crates.io")
    lock = '[[package]]\nname = "keel"\nversion = "1.0.0"\nsource = "registry+https://github.com/rust-lang/crates.io-index"'
    yanked, malware = warnings(bump("", lock, name="Cargo.lock"))
    assert yanked == "keel 1.0.0 is yanked." and "MAL-2024-1" in malware


PROJECT = {
    "pyproject.toml": '[project]\ndependencies = ["rope>=1.0.1"]',
    "uv.lock": '[[package]]\nname = "rope"\nversion = "1.1.0"',
    "app.py": "import rope\nrope.gone()",
}


@pytest.mark.parametrize("arguments", [["rope"], ["rope==2.1.0"], ["--latest"]])
def test_the_command_changes_no_file_and_ends_with_a_table(cli, write, arguments):
    write(PROJECT)
    output = cli("upgrade", *arguments, "--fail-on-contradicted", "--fail-on-incomplete", status=2).stdout
    assert output.endswith("| rope | 1.1.0 | 2.1.0 | 1 of 3 | 1 | 0 | 1.1.0 |\n")
    assert {name: Path(name).read_text() for name in PROJECT} == PROJECT


def test_the_lowest_release_that_a_range_allows(in_project):
    files = PROJECT | {"uv.lock": PROJECT["uv.lock"].replace("1.1.0", "2.1.0"), "app.py": "from rope import fresh"}
    report = in_project(files, hearsay.check_upgrade, (), lowest=True)
    assert false(report)[0].correction == "`fresh` is in rope from 2.0.0; you allow rope>=1.0.1."
    assert (report.upgrades[0].new, report.upgrades[0].clear) == ("1.0.1", "2.0.0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "name a package"), (["mast"], "no public dependency named mast"), (["rope==9"], "PyPI has no rope 9")],
)
def test_bad_requests(cli, write, arguments, message):
    write(PROJECT)
    assert message in cli("upgrade", *arguments, status=64).stderr


@pytest.mark.parametrize(
    ("words", "verdicts"),
    [
        ("No breaking changes.", ["contradicted"]),
        ("It is a drop-in upgrade, and no code changes are needed.", ["contradicted"]),
        ("\n\n- [x] No breaking changes", []),
        ("There should be no breaking changes.", []),
        ("It is not backwards compatible.", []),
        ("No breaking changes, except that `gone` is gone.", []),
    ],
)
def test_the_claim_that_nothing_breaks(write, check, words, verdicts):
    write(PROJECT)
    claims = check(f"Bump rope from 1.1.0 to 2.0.0. {words}", repo=".").claims
    assert [claim.verdict for claim in claims if claim.type == "upgrade_compatible"] == verdicts


def test_that_claim_is_never_supported(write, one):
    write(PROJECT)
    text = "Bump `rope` from 1.0.1 to 1.1.0. No breaking changes."
    assert one(text, repo=".").reason.startswith("Of 3 uses in the project's code, 3 still hold")
    assert (one(text, repo=".").verdict, one(text).verdict) == ("unverifiable", "unverifiable")


def test_a_regenerated_lock_puts_direct_dependencies_first_and_says_what_it_left_out(outside, git, commit, write, cli):
    names = [f"fish{n}" for n in range(200)]
    for name in names:
        outside.pypi(name, {"1.0.0": {}, "2.0.0": {}})

    def lock(version):
        return "".join(f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name in [*names, "rope"])

    commit(PROJECT | {"uv.lock": lock("1.0.0").replace('rope"\nversion = "1.0.0', 'rope"\nversion = "1.1.0')})
    write({"uv.lock": lock("2.0.0")})
    outside.fault = lambda asked, reply: Reply({}, delay=30) if "/fish19" in asked.path else None
    report = json.loads(cli("check", "--diff", "--json", "--timeout", 12, "--fail-on-incomplete", status=3).stdout)
    assert (report["upgrades"][0]["package"], report["upgrades"][0]["breaks"]) == ("rope", 1)
    assert "fish19" in report["coverage"]["gaps"][0]


def test_a_call_is_followed_into_another_dependency(outside, in_project):
    files = {"keel.py": "import rope\nclass Hull:\n    def __init__(self):\n        rope.gone()\ndef idle(): ..."}
    outside.pypi("keel", {"1.0.0": {}}, files=files, requires_dist=["rope"])
    for call, breaks in (("keel.Hull()", 1), ("keel.idle()", 0)):
        project = {"requirements.txt": "rope==1.0.0\nkeel==1.0.0", "app.py": f"import keel\n{call}"}
        assert in_project(project, hearsay.check_upgrade, ["rope==2.0.0"]).upgrades[0].breaks == breaks


def test_no_break_is_not_said_where_nothing_was_checked_or_something_broke(cli, write):
    write({"requirements.txt": "rope==1.0.0", "app.py": "print(1)"})
    assert "not checked" in cli("upgrade", "rope==2.0.0").stdout.lower()
    write({"requirements.txt": "rope>=1", "app.py": "from rope import fresh"})
    lowest = cli("upgrade", "--lowest").stdout
    assert "has no `fresh`" in lowest and "No break found at 1.0.0" not in lowest
