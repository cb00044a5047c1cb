"""show, its search, changes, and the renames of check --fix."""

import asyncio
import base64
import json
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import hearsay

OLD = '''
    import warnings
    from typing import Annotated
    class Boat:
        """A small vessel."""
        def __init__(self, name: Annotated[str, Doc("Pages of prose")], oars=2, flag=None): ...
        def moor(self, depth=1):
            """Tie up at the quay."""
        def tie(self):
            warnings.warn("tie is deprecated. Use `moor` instead.", DeprecationWarning)
    def scuttle(): ...
'''
NEW = '''
    class Boat:
        """A small vessel."""
        def __init__(self, name, oars=4): ...
        def moor(self, depth=1):
            """Tie up at the quay."""
    def launch(): ...
'''
TYPINGS = "/** Join two ropes. */\nexport function splice(a: string, b?: string): string;\nexport const size: number;"


@pytest.fixture(autouse=True)
def published(outside):
    outside.pypi("hull", {"1.0.0": {"files": {"hull/__init__.py": OLD}}, "2.0.0": {"files": {"hull/__init__.py": NEW}}})
    files = {
        "package.json": '{"types": "a.d.ts"}',
        "a.d.ts": TYPINGS,
        "CHANGELOG.md": "## 1.1.0\n\nFaster.\n\n## 1.0.0\n\nFirst.",
    }
    outside.npm(
        "knots",
        {"1.0.0": {"files": files | {"a.d.ts": TYPINGS + "\nexport function cut(): void;"}}, "1.1.0": {"files": files}},
    )


def test_a_class_at_the_projects_release(write, cli):
    write({"requirements.txt": "hull==1.0.0"})
    text = cli("show", "hull.Boat").stdout
    assert "| Boat(name: str, oars=2, flag=None)" in text and "Members: moor, tie" in text and "Pages" not in text
    assert "Members: Boat, scuttle" in cli("show", "hull").stdout


def test_a_name_that_is_not_there():
    gone, misspelt = hearsay.show("hull.scuttle"), hearsay.show("hull.Bot")
    assert gone.exists is False and "up to 1.0.0" in gone.notes[1] and "`Boat`" in misspelt.notes[1]


@pytest.mark.parametrize(
    ("arguments", "words"), [(["hul.Boat"], "no package named hul"), (["hull", "--version", "3"], "nearest is 2.0.0")]
)
def test_an_unknown_package_or_version(cli, arguments, words):
    assert words in cli("show", *arguments, status=64).stderr


def test_a_search():
    assert hearsay.search("hull", "tie the boat up at a quay").entries[0].name == "hull.Boat.moor"
    assert hearsay.search("knots", "joining ropes").entries[0].parameters == {"a": None, "b": None}


def test_changes_have_the_projects_uses_first(write, cli):
    write({"requirements.txt": "hull==1.0.0", "a.py": "import hull\nhull.Boat('a', flag=1)"})
    found = [
        (each["kind"], each["name"], each["used_at"])
        for each in json.loads(cli("changes", "hull", "--json").stdout)["changes"]
    ]
    assert found == [
        ("removed", "hull.Boat(flag=)", ["a.py:2"]),
        ("default", "hull.Boat(oars=)", ["a.py:2"]),
        ("removed", "hull.scuttle", []),
        ("removed", "hull.Boat.tie", []),
        ("added", "hull.launch", []),
    ]
    changes = hearsay.changes("knots", "1.0.0", "1.1.0")
    assert ([each.name for each in changes.changes], [each.text for each in changes.release_notes]) == (
        ["knots.cut"],
        ["Faster."],
    )


def test_a_real_client_uses_each_tool():
    async def drive():
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "hearsay", "mcp"], env=dict(os.environ))
        ) as client:
            calls = {
                "hearsay_show": {"symbol": "hull.Boat.moor"},
                "hearsay_search": {"package": "hull", "question": "quay"},
                "hearsay_changes": {"package": "hull", "old": "1.0.0"},
            }
            return [(await client.call_tool(name, given)).content[0].text for name, given in calls.items()]

    shown, found, changed = asyncio.run(drive())
    assert "| moor(depth=1)" in shown and "hull.Boat.moor" in found and "removed: hull.scuttle" in changed


def test_fix_applies_only_a_rename_that_the_library_names(write, cli):
    write(
        {
            "requirements.txt": "hull==2.0.0",
            "a.py": b"# caf\xe9\r\nimport hull\r\nhull.Boat('a').tie()\r\nhull.scuttle()\r\n",
        }
    )
    cli("check", "a.py", "--fix")
    assert Path("a.py").read_bytes() == b"# caf\xe9\r\nimport hull\r\nhull.Boat('a').moor()\r\nhull.scuttle()\r\n"


def test_an_upgrade_quotes_the_release_notes(outside, in_project):
    notes = "## 2.0.0\n\n- Removed `cut`.\n- `splice` now trims its ends.\n- `coil` now hums."
    old = {"package.json": '{"type": "module"}', "index.js": "export function cut() {}\nexport function splice() {}"}
    new = old | {"index.js": "export function splice() {}", "CHANGELOG.md": notes}
    outside.npm("twine", {"1.0.0": {"files": old}, "2.0.0": {"files": new}})
    files = {
        "package.json": {"dependencies": {"twine": "1.0.0"}},
        "a.js": 'import { cut, splice } from "twine";\nsplice();',
    }
    claims = in_project(files, hearsay.check_upgrade, ["twine==2.0.0"]).claims
    assert any("Removed `cut`" in note for claim in claims for note in claim.notes)
    (warning,) = [each for claim in claims for each in claim.warnings]
    assert "now trims" in warning


@pytest.mark.parametrize("has_a_changelog", [True, False])
def test_notes_come_from_the_repository_where_the_archive_has_none(outside, has_a_changelog):
    release = {"files": {"punt.py": ""}, "project_urls": {"Source": "https://github.com/yard/punt"}}
    outside.pypi("punt", dict.fromkeys(["1.0.0", "1.1.0", "1.2.0"], release))
    page, route = "https://github.com/yard/punt", "/github/repos/yard/punt"
    log = base64.encodebytes(b"## 1.2.0\n\nLater.\n\n## 1.1.0\n\nLonger poles.\n").decode()
    outside.routes[f"{route}/contents"] = [{"name": "CHANGES.md" if has_a_changelog else "README.md", "type": "file"}]
    outside.routes[f"{route}/contents/CHANGES.md"] = {"html_url": f"{page}/blob/main/CHANGES.md", "content": log}
    outside.routes[f"{route}/releases"] = [
        {"tag_name": tag, "html_url": f"{page}/releases/tag/{tag}", "body": body}
        for tag, body in (("v1.2.0", None), ("other-1.1.0", "Another package."), ("v1.1.0", "Longer poles."))
    ]
    (note,) = hearsay.changes("punt", "1.0.0", "1.1.0").release_notes
    where = "blob/main/CHANGES.md" if has_a_changelog else "releases/tag/v1.1.0"
    assert (note.text, note.url) == ("Longer poles.", f"{page}/{where}")


MAKERS = """
    import functools
    from dataclasses import KW_ONLY, dataclass, field
    from typing import ClassVar, NamedTuple
    from elsewhere import mystery
    from pydantic import BaseModel
    import attrs
    class Once(type):
        def __call__(cls, path, *, shared=False): ...
    class Lock(metaclass=Once):
        def __init__(self, path, shared): ...
    @dataclass
    class Base:
        size: int
        kind: ClassVar[str]
        _: KW_ONLY
        label: str = ""
    @dataclass
    class Crate(Base):
        weight: int = 0
        seen: bool = field(init=False)
    class Point(NamedTuple):
        x: int
    class Address(NamedTuple("Address", [("host", str)])):
        def __new__(cls, host=None): ...
    @attrs.define
    class Keel:
        _depth: int
        worn: bool = attrs.field(init=False)
        kind: str = attrs.field(alias="sort")
    class Named(BaseModel):
        name: str
        _seen: bool
    class Ship(Named):
        model_config = ConfigDict(extra="allow")
        from_: str = Field(alias="origin")
    def marked(function):
        function.is_marked = True
        return function
    def checked(function):
        def inner(*args, **kwargs):
            return function(*args, **kwargs)
        return functools.update_wrapper(inner, function)
    @marked
    @checked
    def stow(crate, deck=1): ...
    def renamed(old, function):
        @functools.wraps(function)
        def inner(*args, **kwargs):
            return function(*args, **translated(kwargs))
        return inner
    stowAway = renamed("stowAway", stow)
    def with_a_crew(function):
        @functools.wraps(function)
        def inner(*args, **kwargs):
            return function(Crew(), *args, **kwargs)
        return inner
    @with_a_crew
    def hoist(crew, crate): ...
    @mystery
    def lash(crate): ...
    if mystery:
        def either(a): ...
    else:
        class either:
            def __init__(self, b): ...
"""
CALLABLE = """
    interface Haul { (rope: string, ...more: string[]): void }
    export const haul: Haul;
    declare class Winch { constructor(size: number); turn(times: number): void }
    export class Capstan extends Winch { turn(): void }
    export class Cleat {}
"""


@pytest.mark.parametrize(
    ("ecosystem", "name", "parameters"),
    [
        ("pypi", "Lock", ["path", "shared"]),
        ("pypi", "Crate", ["size", "weight", "label"]),
        ("pypi", "Point", ["x"]),
        ("pypi", "Address", None),
        ("pypi", "Keel", ["depth", "sort"]),
        ("pypi", "Ship", ["name", "origin", "**extra_data"]),
        ("pypi", "stow", ["crate", "deck"]),
        ("pypi", "stowAway", ["crate", "deck"]),
        ("pypi", "hoist", None),
        ("pypi", "lash", None),
        ("pypi", "either", None),
        ("npm", "haul", ["rope", "...more"]),
        ("npm", "Capstan", ["size"]),
        ("npm", "Capstan.turn", []),
        ("npm", "Cleat", []),
    ],
)
def test_the_parameters_are_those_of_a_call(outside, ecosystem, name, parameters):
    outside.pypi("deck", {"1.0.0": {}}, files={"deck.py": MAKERS}, requires_dist=["pydantic"])
    model = "class BaseModel:\n def __init__(self, /, **data): ..."
    files = {"pydantic/__init__.py": "from .main import *", "pydantic/main.py": model}
    outside.pypi("pydantic", {"2.0.0": {}}, files=files)
    outside.npm("deck", {"1.0.0": {}}, files={"package.json": '{"types": "a.d.ts"}', "a.d.ts": CALLABLE})
    shown = hearsay.show(f"deck.{name}", ecosystem=ecosystem).entry.parameters
    assert (None if shown is None else list(shown)) == parameters


def test_a_lazy_name_shows_its_one_definition(outside):
    lazy = 'def __getattr__(name): return load(name)\nLAZY = {"Mast": ".parts"}'
    outside.pypi(
        "rig", {"1.0.0": {}}, files={"rig/__init__.py": lazy, "rig/parts.py": "class Mast:\n def step(self, at): ..."}
    )
    shown = hearsay.show("rig.Mast.step", ecosystem="pypi")
    assert shown.exists is None and list(shown.entry.parameters) == ["at"] and "run time" in shown.notes[0]
    assert hearsay.show("rig.Boom", ecosystem="pypi").entry is None


def test_an_upgrade_names_the_release_notes_that_it_could_not_read(outside, in_project):
    files = {"package.json": '{"type": "module"}', "index.js": "export function cut() {}"}
    home = {"url": "https://github.com/tide/twine"}
    outside.npm("twine", {"1.0.0": {}, "2.0.0": {}}, files=files, repository=home)
    outside.routes["/github/repos/tide/twine/releases"] = {"not": "a list"}
    project = {"package.json": {"dependencies": {"twine": "1.0.0"}}, "a.js": 'import { cut } from "twine";'}
    assert "could not be read" in str(in_project(project, hearsay.check_upgrade, ["twine==2.0.0"]).notes)
