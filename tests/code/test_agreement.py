"""Prose, code and the look-up go through one engine, and so agree on a symbol."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hearsay

# Each is a way in which a library may have, seem to have or lack `Thing.part` and `part`.
IN_A_CLASS = ["def part(self): ...", "def __init__(self): self.part = f", "def __getattr__(self, n): return n", "pass"]
IN_A_MODULE = [
    "def part(): ...",
    "def stamp(thing): thing.part = f",
    "# thing.part = f",
    "class Other:\n def part(self): ...",
    "def __getattr__(name): return name",
    "globals().update(load())",
    "def part():\n raise TypeError('part was removed')",
]
EXPORTS = ["export function part() {}", "export class Other { part() {} }", "// part", "export * from './none.js'"]
TYPINGS = ["export function part(): void;", "export class Other { part(): void }", "export const size: number;"]
VERDICTS = {"supported": True, "contradicted": False, "unverifiable": None}
VERSIONS = itertools.count()


def answers(package, version, symbol, code, path):
    with hearsay.Context.create() as context:
        claim = {"type": "symbol_exists", "package": package, "version": version, "symbol": symbol}
        (in_prose,) = hearsay.check_claims([claim], context=context).claims
        explaining = context.with_settings(explains=True)
        uses = hearsay.check_code(code, path=path, pins=f"{package}=={version}", context=explaining).coverage.uses
        looked_up = hearsay.look_up(symbol, package=package, version=version, context=context)
    in_code = next(use.outcome for use in uses if use.symbol.endswith("part"))
    return {VERDICTS[in_prose.verdict], {"holds": True, "broken": False}.get(in_code), looked_up.exists}


@settings(max_examples=30)
@given(st.sampled_from(IN_A_CLASS), st.lists(st.sampled_from(IN_A_MODULE), max_size=2, unique=True), st.booleans())
def test_in_python(outside, in_a_class, in_a_module, is_of_the_class):
    version = f"1.{next(VERSIONS)}.0"
    source = "\n".join([f"class Thing:\n {in_a_class}", *in_a_module])
    outside.pypi(name := f"sextano{version.split('.')[1]}", {version: {}}, files={f"{name}.py": source})
    symbol, code = (
        (f"{name}.Thing.part", f"{name}.Thing().part()") if is_of_the_class else (f"{name}.part", f"{name}.part()")
    )
    assert len(answers(name, version, symbol, f"import {name}\n{code}", "a.py")) == 1


@settings(max_examples=15)
@given(st.sampled_from(EXPORTS), st.sampled_from(TYPINGS))
def test_in_javascript(outside, exported, typed):
    files = {"index.js": f"export const size = 1;\n{exported}", "index.d.ts": typed}
    outside.npm(name := f"helm{next(VERSIONS)}", {"1.0.0": {}}, files=files)
    assert len(answers(name, "1.0.0", f"{name}.part", f'import * as h from "{name}";\nh.part();', "a.js")) == 1


@pytest.mark.parametrize(("name", "verdict"), [("user", "unverifiable"), ("usher", "contradicted")])
def test_prose_does_not_accuse_what_another_module_sets(outside, one, name, verdict):
    files = {
        "sextano/__init__.py": "class HttpRequest: ...",
        "sextano/auth.py": "def process(request):\n request.user = 1",
    }
    outside.pypi("sextano", {f"1.{n}.0": {} for n in range(16)}, files=files)
    assert one(f"In sextano 1.3.0, `sextano.HttpRequest.{name}` exists.").verdict == verdict
