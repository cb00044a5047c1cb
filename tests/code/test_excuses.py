"""Each reason not to accuse fires on its own case, and not on a look-alike.

A line that ends in `? cause` must be undecided for that cause. Those that end in `!` must be contradicted, and no others.
"""

import json
import re

import pytest

import hearsay
from hearsay.code.causes import CAUSES

CORE = """
    import functools
    from typing import overload
    from elsewhere import mystery
    class Reply:
        def json(self): ...
    class Stream(Reply):
        def chunks(self): ...
        def json(self, lines=False): ...
    class Client:
        def __init__(self, proxy=None): ...
        def get(self, url) -> Reply: ...
        def raw(self): ...
        def loose(self, **options): return dict(options)
        def strict(self, **options):
            depth = options.pop("depth", 1)
            if options:
                raise TypeError("unexpected")
        @mystery
        def wrapped(self, a): ...
    class Table:
        def __getattr__(self, name): return self[name]
        %s
    class Anything:
        def __getattr__(self, name): return name
    class Fault(Exception): ...
    def stamp(reply):
        reply.elapsed = 1
        # reply.commented = 1
    def field(size=None, **extra):
        regex = extra.pop("regex", None)
        if regex is not None:
            raise TypeError("`regex` is removed. Use `pattern` instead")
        if "const" in extra:
            raise TypeError("`const` is no longer supported")
        if "old" in extra:
            warn("`old` will be removed")
    def plain(): ...
"""


def python_files(is_old):
    return {
        "sextano/__init__.py": "from .core import *\nfrom collections.abc import Sized\nsize: Sized",
        "sextano/core.py": CORE % ("def append(self): ..." if is_old else ""),
        "sextano/lazy.py": "NAMES = load('later')\ndef __getattr__(name): return load(name)",
        "sextano/made.py": "globals().update(load())",
        "sextano/hooks/__init__.py": "__path__ = extend(__path__)",
        "sextano/shims.py": "import sys, json\nsys.modules['sextano.shim'] = json",
        "sextano/state.py": "from .core import Client\ncurrent = Client()\nfixed = Client()",
        "sextano/starting.py": "from sextano import state\ndef start(own): state.current = own",
        "sextano/_fast.abi3.so": b"\0pack\0hidden\0speed\0",
        "sextano/_fast.pyi": "def pack(data, *, level=...): ...",
    }


TYPINGS = """
    export interface Options { timeout?: number }
    export declare function open(options?: Options): void;
    export declare function loose(options: { size?: number; [key: string]: unknown }): void;
    export declare class Wheel { turn(): this; any(): any }
    export declare class Sail { reef(): void }
    export declare function each(hand: (wheel: Wheel) => void): void;
    export declare const bag: { size: number; [key: string]: unknown };
    export { Hull } from "hull";
"""
SCRIPT = """
    export const open = (o) => o.untyped, loose = open, each = open, bag = make();
    export class Wheel { spin() {} }
    export class Sail { reef() {} }
    export const Hull = load();
"""


@pytest.fixture(autouse=True)
def published(outside, write):
    outside.pypi("sextano", {f"1.{n}.0": {"files": python_files(n < 12)} for n in range(16)})
    hoard = "import sextano\nsextano.core.Fault = Mine\nsextano.plain = mine\nclass Reply: ...\nclass Odd(Reply):\n def odd(self): ..."
    outside.pypi("hoard", {"1.0.0": {}}, files={"hoard.py": hoard}, requires_dist=["sextano"])
    outside.pypi("shimmer", {"1.0.0": {}}, files={"shimmer/_imp/__init__.py": "", "shimmer.pth": ""})
    manifest = {"exports": {".": "./index.js"}, "dependencies": {"hull": "1.0.0"}}
    files = {"index.d.ts": TYPINGS, "index.js": SCRIPT, "inner.js": "", "package.json": json.dumps(manifest)}
    outside.npm("helm", {"2.0.0": {}}, files=files)
    outside.npm("hull", {"1.0.0": {}}, files={"index.d.ts": "export class Hull {}", "index.js": "H.prototype.keel = 1"})
    outside.npm("plug", {"1.0.0": {}}, files={"index.js": "W.prototype.plugged = 1"}, peerDependencies={"helm": "*"})
    scripted = {"index.js": "exports.a = 1", "parts/a.txt": "", "package.json": '{"scripts": {"install": "make"}}'}
    outside.npm("built", {"1.0.0": {}}, files=scripted)
    outside.npm("plain", {"1.0.0": {}}, files={"index.js": "exports.one = 1", "parts/a.txt": ""})
    outside.npm("@types/plain", {"1.0.0": {}}, files={"index.d.ts": "export const one: 1"})
    outside.npm("opaque", {"1.0.0": {}}, files={"index.js": "module.exports = make()"})
    node = 'declare module "path" { function join(): string; const win32: { sep: string } }'
    outside.npm("@types/node", {"20.1.0": {"files": {"path.d.ts": node}}})
    pins = dict.fromkeys(["plug", "built", "plain", "opaque"], "1.0.0") | {"helm": "2.0.0"}
    write({"requirements.txt": "sextano==1.15.0\nhoard==1.0.0", ".python-version": "3.11", ".nvmrc": "20"})
    write({"package.json": {"dependencies": pins}})


PYTHON = [
    # What the program says.
    "import sys\nif sys.version_info < (3, 9):\n  s.a #? guarded\nconversion_rate = 2\nif conversion_rate > 1:\n  s.b #!",
    "def f(item):\n  if not item.available:\n    return\n  s.a #!\n  if s.core.__version__ > '2':\n    s.b #? guarded",
    "def is_new(): return hasattr(s, 'a')\ndef is_late(): return 1\nif is_new():\n  s.a #? guarded\nif late():\n  s.b #!",
    "from .compat import IS_LEGACY, limit\nif IS_LEGACY:\n  s.a #? perhaps_guarded\nif limit > 1:\n  s.b #!",
    "try:\n  s.a() #? handled\nexcept Exception:\n  s.plain()\ntry:\n  s.b() #!\nexcept Exception:\n  log.error('no')",
    "try:\n  s.a() #? perhaps_guarded\nexcept Exception:\n  pass\ntry:\n  s.b() #!\nexcept Exception:\n  clean()\n  raise",
    "def f():\n try:\n  return s.a() #? handled\n except Exception:\n  log.debug('no')\n try:\n  s.b() #!\n except:\n  exit(1)",
    "import time\ntry:\n  time.time()\nexcept Exception:\n  time.a() #? handled\ntry:\n  f()\nexcept Exception:\n  time.b() #!",
    "def f(n):\n s.b #!\n if hasattr(s, 'a'):\n  f(n)\n  g()\ndef g(): s.a #? guarded",
    "def f(available_seats, gpu_available):\n if available_seats:\n  s.b #!\n if gpu_available:\n  s.a #? perhaps_guarded",
    "import os, sys\n@skipIf(sys.version_info > (3,), '')\ndef f(): os.a() #? guarded\n@skipIf(slow(1), '')\ndef g():\n s.a #? guarded\n os.bogus() #!",
    "s.a  # type: ignore #? silenced_for_type_checkers\ns.b  # type: ignore[arg-type] #!",
    "s.mine = f\ns.mine() #? patched\nimport json, argparse\nargs = argparse.Namespace()\nargs.json = True\njson.parse #!",
    "with mock.patch('sextano.field'):\n  s.field(const=1) #? patched\nbus.dispatch('user.stamp')\ns.stamp(a=1) #!",
    # What could not be followed.
    "import nowhere #? no_provider\nnowhere.a #? unknown_provider\nimport sextano.nowhere #!",
    "(s.gone #!\n .deeper) #? earlier_step_missing",
    "s.Client().raw().a #? unknown_value\ns.Client().get('u').a #!",
    "s.lazy.NAMES(1) #? unknown_signature\ns.stamp(1, 2) #!",
    "s.Client().loose(a=1) #? open_keywords\ns.Client().strict(depth=1)\ns.Client().strict(a=1) #!",
    "s.Client().wrapped(b=1) #? decorated\ns.Client().raw(b=1) #!",
    # Modules.
    "import sextano.hooks.any #? package_makes_modules\nimport sextano.core.any #!",
    "import sextano.shim #? module_made_elsewhere\nimport sextano.sham #!",
    "import encodings.mine #? undocumented_module\nimport json._mine #? undocumented_module\nimport json.mine #!",
    # Names.
    "s.__anything__ #? special_name\ns._anything #!",
    "s.lazy.later #? listed_in_its_module\ns.lazy.other #? open_surface\ns.Anything().a() #? open_surface\ns.core.a #!",
    "import typing, sys\ntyping.TypeVar.mine #? general_class\ns.Reply.mine #!\nsys.path.prepend('.') #!",
    "import ssl\nssl.socket.mine #? imported_by_a_stub\nimport socket\nsocket.mine() #!",
    "import sys\nsys.frozen #? attribute_of_sys\nsys.freeze() #!",
    "s._fast._own #? left_out_of_a_stub\ns._fast.pack(1, _own=1) #? left_out_of_a_stub\ns._fast.own #!",
    "import ast\nast.Call() #? left_out_of_a_stub\nast.parse() #!",
    "import itertools\nitertools.zip_longest() #? left_out_of_a_stub\nitertools.cycle() #!",
    "import tty, mmap\ntty.tcgetattr(0) #? left_out_of_a_stub\nmmap.error #? left_out_of_a_stub\ntty.tcget(0) #!",
    "s.Table().price #? may_be_data\ns.Table().total() #? undeclared_method\ns.Table().append() #!",
    "def f(r: s.Reply):\n r.items() #? undeclared_method\n r.odd() #!\ns.Reply().items() #!",
    "s.made.thing #? generated_name\ns.core.thing #!",
    "s._fast.hidden #? spelled_behind_a_stub\ns._fast.pack(1, speed=1) #? spelled_behind_a_stub\ns._fast.pack(1, pace=1) #!",
    "s.Reply().elapsed #? set_elsewhere\ns.Reply().commented #!",
    "import hoard\ns.plain(a=1) #? set_elsewhere\ns.stamp(a=1) #!",
    "r = s.Client().get('u')\nr.chunks() #? in_a_subclass\nr.json(lines=1) #? in_a_subclass\ns.Reply().chunks() #!\nr.odd() #!",
    "from sextano import state\nstate.current.own #? owner_replaced\nstate.fixed.own #!",
    "s.Fault().mine #? class_replaced\ns.Client().mine #!",
    "s.field(regex=given) #? refused_only_if_set\ns.field(regex='a') #!\ns.field(const=None) #!\ns.field(old=1)",
]
JAVASCRIPT = [
    'if (typeof H.a === "function") H.b(); //? guarded\nconst conversionRate = 2;\nif (conversionRate > 1) H.c(); //!',
    'import { isLegacy, limit } from "./flags";\nif (isLegacy) H.a(); //? perhaps_guarded\nif (limit > 1) H.b(); //!',
    'import { isLegacy, isEmpty } from "./flags";\nconst rows = [];\nif (isLegacy(rows)) H.a(); //? perhaps_guarded\n'
    "if (isEmpty(H)) H.b(); //? perhaps_guarded\nif (isEmpty(rows)) H.c(); //!\nif (Array.isArray(rows)) H.d(); //!",
    "try { H.a() } catch { H.open() } //? handled\ntry { H.b() } catch (e) { console.error(e) } //!",
    "try { H.a() } catch {} //? perhaps_guarded\ntry { H.b() } catch (e) { clean(); throw e } //!",
    "const w = new H.Wheel();\nw.mine = f;\nw.mine(); //? patched\nconst own = { a: 1 };\nown.jam = 1;\nw.jam(); //!",
    "new H.Wheel().toString(); //? on_every_object\nnew H.Wheel().toText(); //!",
    'import path from "path";\npath.win32.mine(); //? known_only_from_typings\npath.mine(); //!',
    'import type { A } from "plain"; //? types_of_another_release\nimport type { B } from "helm"; //!',
    'H.bag.mine(); //? untyped\nrequire("opaque").a(); //? untyped\nrequire("plain").a(); //!',
    "new H.Wheel()._own(); //? private_member\nnew H.Wheel().own(); //!",
    "new H.Wheel().spin(); //? defined_in_the_code\nnew H.Wheel().reef(); //!",
    "new H.Hull().keel(); //? inherited_from_another_package\nnew H.Hull().mast(); //!",
    "new H.Wheel().plugged(); //? added_by_a_plugin\nH.plugged(); //!",
    "H.each((wheel) => wheel.mine()); //? given_to_a_callback\nnew H.Wheel().mine(); //!",
    'import "built/made"; //? made_by_an_install_script\nimport "plain/made"; //!',
    'import "helm/inner"; //? hidden_subpath\nimport "plain/parts"; //? file_is_there\nimport "helm/outer"; //!',
    "H.loose({ a: 1 }); //? open_options\nH.open({ untyped: 1 }); //? option_in_the_code\nH.open({ b: 1 }); //? unread_option\nH.a(); //!",
]
# These turn on the project. Each has its files, the program, and the same program's look-alike project.
IN_A_PROJECT = [
    ("supplied_by_the_project", "s.Reply().ok", {"b.py": "def f(r):\n r.ok = True"}, {"b.py": "# TODO: r.ok = True"}),
    (
        "supplied_by_the_project",
        "s.Reply().ok",
        {"b.py": "f().ok = 1"},
        {"b.py": "class A: ...\nA().ok = 1\nx = 'r.ok = 1'"},
    ),
    ("supplied_by_the_project", "s.extra", {"b.py": "import sextano\nsextano.extra = 1"}, {"b.py": "r.extra = 1"}),
    (
        "supplied_by_the_project",
        "def f(): A().hoist()\nclass A(s.Table): ...",
        {"b.py": "class Part:\n def hoist(self): ..."},
        {"b.py": "class Part:\n def lower(self): ..."},
    ),
    ("may_be_rebound", "from b import c; c.a", {"d.py": "import b\nb.c = f()"}, {"d.py": "import b\nb.e = f()"}),
    ("shadowed", "s.a", {"tools/sextano.py": ""}, {"tools/sextano.py": "", "main.py": "import tools.app"}),
    ("shadowed", "s.a", {"tools/sextano.py": ""}, {"pkg/utils/sextano.py": ""}),
    ("private_package", "s.a", {"hearsay.toml": 'private = ["sextano"]'}, {"hearsay.toml": 'private = ["other"]'}),
    ("unread_plugin", "import sextano_retry; s.a", {}, {"requirements.txt": "sextano==1.15.0\nsextano-retry==1.0.0"}),
    (
        "standard_module_shim",
        "import imp",
        {".python-version": "3.12", "requirements.txt": "shimmer==1.0.0"},
        {"requirements.txt": "sextano==1.15.0"},
    ),
    ("older_than_the_stubs", "import json.mine", {".python-version": "3.6"}, {".python-version": "3.11"}),
    (
        "only_in_other_releases",
        "s.Table().append()",
        {"requirements.txt": "sextano"},
        {"requirements.txt": "sextano>=1.12"},
    ),
]
MARK = re.compile(r"(?:#|//)(?:\? (\w+)|!)$")


def explained(name):
    with hearsay.Context.create(repo=".") as context:
        report = hearsay.check_files([name], context=context.with_settings(explains=True))
    assert not report.incomplete, report.coverage.gaps
    return report


def contradicted(report):
    return sorted({claim.span.line for claim in report.claims if claim.verdict == "contradicted"})


@pytest.mark.parametrize(
    ("name", "code"),
    [("app.py", f"import sextano as s\n{code}") for code in PYTHON]
    + [("app.ts", f'import * as H from "helm";\n{code}') for code in JAVASCRIPT],
)
def test_an_excuse_and_its_look_alike(write, name, code):
    write({name: code})
    report = explained(name)
    marks = {number: mark[1] for number, line in enumerate(code.split("\n"), 1) if (mark := MARK.search(line))}
    causes = {(use.span.line, use.cause) for use in report.coverage.uses}
    assert contradicted(report) == [number for number, cause in marks.items() if not cause] != []
    assert {(number, cause) for number, cause in marks.items() if cause} <= causes


@pytest.mark.parametrize(("cause", "code", "excusing", "look_alike"), IN_A_PROJECT)
def test_a_project_and_its_look_alike(outside, write, tmp_path, cause, code, excusing, look_alike):
    outside.pypi("sextano-retry", {"1.0.0": {}}, files={"sextano_retry.py": ""})
    write({"tools/app.py": f"import sextano as s\n{code}", "b.py": "import sextano\nc = sextano.Client()"} | excusing)
    excused = explained("tools/app.py")
    assert contradicted(excused) == [] and cause in excused.coverage.undecided_causes
    (tmp_path / "tools/sextano.py").unlink(missing_ok=True)
    write(look_alike)
    assert contradicted(explained("tools/app.py")) == [2]


def test_a_release_with_only_an_sdist_may_build_any_module(outside, write):
    from standin.registries import tarred

    outside.pypi("raw", {"1.0.0": {}})
    (file,) = outside.routes["/pypi/pypi/raw/1.0.0/json"]["urls"]
    file |= {"filename": "raw-1.0.0.tar.gz", "digests": {}}
    outside.routes["/pypi/files/raw-1.0.0-py3-none-any.whl"] = tarred({"raw-1.0.0/raw/__init__.py": "a = 1"})
    write({"requirements.txt": "raw==1.0.0", "app.py": "import raw.built\nraw.b()"})
    report = explained("app.py")
    assert report.coverage.undecided_causes["unbuilt_release"] == 1 and contradicted(report) == [2]


def test_every_cause_is_tried_here():
    tried = {*re.findall(r"\? (\w+)", "\n".join([*PYTHON, *JAVASCRIPT])), *(row[0] for row in IN_A_PROJECT)}
    assert set(CAUSES) - tried == {"unbuilt_release", "nothing_to_quote", "unsettled_in_other_releases"}


def test_no_use_vanishes(write, cli):
    write({"app.py": "import sextano as s\ns.plain()\ns.gone\nif hasattr(s, 'a'):\n  s.a\ns.lazy.other"})
    coverage = json.loads(cli("check", "app.py", "--json").stdout)["coverage"]
    assert (coverage["uses_checked"], coverage["uses_held"], coverage["uses_undecided"]) == (7, 4, 2)
    assert coverage["undecided_causes"] == {"guarded": 1, "open_surface": 1}
    assert [(use["span"]["line"], use["symbol"]) for use in coverage["uses"]] == [
        (5, "sextano.a"),
        (6, "sextano.lazy.other"),
    ]
    listing = cli("check", "app.py", "--explain").stdout
    assert "app.py:2:3: sextano.plain: holds" in listing and "app.py:3:3: sextano.gone: broken" in listing
    assert "app.py:5:5: sextano.a: undecided (guarded)" in listing and "1 guarded: The program tests" in listing


def test_real_doubt_is_a_warning_only_if_an_earlier_release_had_the_name(in_project):
    (claim,) = in_project({"app.py": "import sextano as s\ns.Table().append\ns.Table().price"}).claims
    assert (claim.verdict, claim.span.line) == ("unverifiable", 2)
    assert claim.warnings[0].startswith("`append` is in sextano up to 1.11.0, and 1.15.0 does not declare it.")


def test_with_no_pin_a_name_of_earlier_releases_is_a_warning(outside):
    report = hearsay.check_code("import sextano\nsextano.Table().append()")
    assert "In sextano 1.15.0, the newest that may be installed" in report.claims[0].warnings[0]
    assert (
        "up to 1.11.0" in report.claims[0].warnings[0]
        and report.coverage.undecided_causes["only_in_other_releases"] == 1
    )


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("app.py", "import sextano as s\ntry:\n  s.plaine() or s.quite_other()\nexcept Exception:\n  f()"),
        ("app.ts", 'import * as H from "helm";\ntry {\n  H.opean(); H.quiteOther();\n} catch { f() }'),
    ],
)
def test_a_slip_that_a_handler_would_hide_is_a_warning(in_project, name, code):
    (claim,) = in_project({name: code}).claims
    assert (claim.verdict, claim.span.line) == ("unverifiable", 3)
    assert re.search(
        r"no `(plaine|opean)`\. The code around it may hide the error\. Nearest: `(plain|open)`", claim.warnings[0]
    )


def test_a_name_that_is_asked_for_or_supplied_is_no_slip(in_project):
    asked = "import sextano as s\nif hasattr(s, 'plaine'):\n  s.plaine()\ntry:\n  s.stampe()\nexcept Exception:\n  f()"
    assert in_project({"app.py": asked, "setup_it.py": "import sextano\nsextano.stampe = f"}).claims == ()


class TestAnUndeclaredPackage:
    CODE = "import pytest\npytest.mark\npytest.marks"

    @pytest.fixture(autouse=True)
    def well_known(self, outside):
        outside.pypi("pytest", {f"1.{n}.0": {} for n in range(16)}, files={"pytest.py": "mark = 1"})

    def test_is_read_if_it_is_well_known(self, write):
        write({"app.py": self.CODE})
        report = explained("app.py")
        assert contradicted(report) == [3]
        assert report.claims[0].warnings == ("None of the project's dependencies provides the module pytest.",)

    @pytest.mark.parametrize(
        "files",
        [
            {"app.py": "import pytest\npytest.marks"},
            {"hearsay.toml": 'private = ["hoard"]'},
            {"requirements.txt": "pytest-fork==1.0.0"},
        ],
    )
    def test_may_be_something_else_of_that_name(self, outside, write, files):
        outside.pypi("pytest-fork", {"1.0.0": {}}, files={"other.py": ""})
        write({"app.py": self.CODE} | files)
        assert contradicted(explained("app.py")) == []


def test_what_pythons_containers_hand_back_is_the_programs_own(write):
    write(
        {
            "app.py": "import collections, json\ncollections.deque().pop().mine()\njson.loads('1').mine\njson.loads('1', 2)"
        }
    )
    report = explained("app.py")
    assert contradicted(report) == [4] and not [use for use in report.coverage.uses if "mine" in use.symbol]


def test_a_partial_hands_its_keywords_on(outside, write):
    library = (
        "from functools import partial\ndef _route(path, name=None, kind=None): ...\nroute = partial(_route, kind=1)"
    )
    outside.pypi("ways", {"1.0.0": {}}, files={"ways.py": library})
    code = """import functools, ways, sextano
ways.route('/', name='a', kind=2)
ways.route('/', title='a')
functools.partial(sextano.field, size=1)(anything=1)
functools.partial(sextano.stamp, size=1)
functools.partial(mine, size=1)"""
    write({"requirements.txt": "ways==1.0.0\nsextano==1.15.0", "app.py": code})
    assert contradicted(explained("app.py")) == [3, 5]


def test_a_loop_follows_what_a_generator_yields(write):
    write({"app.py": "import re\nfor found in re.finditer('a', 'b'):\n  found.group()\n  found.groop()"})
    assert contradicted(explained("app.py")) == [4]


def test_babels_loop_hands_on_one_modules_names(outside, write):
    loop = 'Object.keys(_a).forEach(function (key) {\n if (key === "default" || key === "__esModule") return;\n exports[key] = _a[key];\n});'
    outside.npm(
        "bab", {"1.0.0": {}}, files={"index.js": f'var _a = require("./a");\n{loop}', "a.js": "exports.one = 1"}
    )
    code = 'const b = require("bab");\nb.one();\nb.two();\nlet n = 1;\nwhile (n < b.length * 4) n <<= 1;'
    code += "\nwhile (n < unique.length * 4) n += 1;\nlet as;\nas = b;"
    write({"package.json": {"dependencies": {"bab": "1.0.0"}}, "app.js": code})
    assert contradicted(explained("app.js")) == [3]
