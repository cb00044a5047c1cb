"""In each program, the lines that end in `#!` must be contradicted, and no others."""

import json
import sys
import textwrap
from pathlib import Path

import pytest

import hearsay

CORE = """
    import anchor, functools, sys, warnings
    from contextlib import contextmanager
    from dataclasses import dataclass
    from typing import Iterator, NamedTuple, Optional, Protocol, TypeVar
    from anchor import Base
    T = TypeVar("T")
    def renamed(old):
        def decorate(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                kwargs.pop(old, None)
                return function(*args, **kwargs)
            return wrapper
        return decorate
    class Response:
        def __init__(self):
            (self.a, self.b), *self.rest = (1, 2), 3
            with open("f") as self.file: ...
            for self.index in (): ...
        def json(self): ...
    class Stream(Response):
        def chunks(self): ...
    class Readable(Protocol):
        def read(self): ...
    class Wire(anchor.Protocol): ...
    class Setting:
        def __get__(self, owner, kind): ...
    class Client(Base):
        def __init__(self, proxy=None, *, timeout=5%s): ...
        def __enter__(self: T) -> T: ...
        async def __aenter__(self): return self
        def get(self, url, *, follow=False) -> "Optional[Response]": ...
        async def fetch(self, url) -> Response: ...
        @property
        def last(self) -> Response: ...
        @contextmanager
        def open(self) -> Iterator[Response]: ...
        @renamed("verb")
        def send(self, method=None): ...
        def old(self):
            warnings.warn("old() is going away; use get().", DeprecationWarning)
    class Table:
        def __getattr__(self, name): return self[name]
        %s
    class Anything:
        def __getattr__(self, name): return name
    @dataclass
    class Point:
        x: int
    class Address(NamedTuple("Address", [("host", str)])):
        def __new__(cls, host=None): ...
    class Pair(NamedTuple):
        left: int
    class Joined(Pair):
        def __new__(cls, both): ...
    @dataclass(init=False)
    class Mark(Client):
        x: int
    class Typed(Client):
        if TYPE_CHECKING:
            def __init__(self, proxy=None): ...
    def stamp(response): response.elapsed = 1
    def get(url, **options): return Client().get(url, **options)
"""
INIT = """
    import sys
    from .core import *
    GONE = {"Raft": "Use `sextano.Client` instead."}
    LAZY = {"Later": "core"}
    for name in ["made"]:
        globals()[name] = 1
    def __getattr__(name):
        if name in LAZY:
            return 1
        raise AttributeError(GONE.get(name, name))
"""


def files(is_old):
    return {
        "sextano/__init__.py": INIT,
        "sextano/core.py": CORE % ((", proxies=None", "def append(self): ...") if is_old else ("", "")),
        "sextano/vendored.py": "import sys, json\nfor n in ['json']: sys.modules[f'sextano.vendored.{n}'] = json",
        "sextano/future.py": "def f[T](x: T): ...\nnot yet syntax",
        "sextano/_fast.abi3.so": b"\0pack\0undeclared\0",
        "sextano/_fast.pyi": "def pack(data, *, level=...): ...\nclass Fault(ValueError): ...",
        "sextano/_packed.abi3.so": b"\0CYTHON_COMPRESS_STRINGS\0",
        "sextano/_packed.pyi": "class Clock: ...",
        "sextano/bound/__init__.py": "globals().update(load())",
        "sextano/bound/__init__.pyi": "class Lens: ...",
    }


@pytest.fixture(autouse=True)
def published(outside, write):
    anchor = "class Base:\n def drop(self): ...\nclass Protocol(Base): ..."
    outside.pypi("anchor", {"1.0.0": {}}, files={"anchor/__init__.py": anchor})
    outside.pypi("sextano", {f"1.{n}.0": {"files": files(n < 12)} for n in range(16)}, requires_dist=["anchor"])
    outside.pypi("wholly-other", {"1.0.0": {}}, files={"space/knots/__init__.py": "def tie(): ..."})
    outside.pypi("plug", {"1.0.0": {}}, files={"plug.py": "import sextano\nsextano.Client.plugged = 1"})
    pins = "sextano==1.15.0\nwholly-other==1.0.0\nplug==1.0.0"
    write({"requirements.txt": pins, ".python-version": "3.11"})


PROGRAMS = [
    # What is checked.
    "from sextano import Client, Later, made\nfrom sextano import Raft #!\nimport sextano.missing #!",
    "s.Client(proxy=1, timeout=2)\ns.Client(retries=3) #!\ns.Client(1, 2) #!\ns.Client().get() #!",
    "s.get('a', follow=True)\ns.get('a', tries=2) #!\ns.Point(x=1)\ns.Point(y=1) #!",
    "s.Client().send(verb='GET')\ns.Client().send(noun=1) #!\ns.Client().drop()\ns.Client().lift() #!",
    "from sextano import _fast as f\nf.pack(1, level=2)\nf.undeclared\nf.unpack(1) #!\nf.pack(1, speed=2) #!",
    "from space import knots\nknots.tie()\nknots.untie() #!",
    "import os, itertools\nos.makedirs('a', exists_ok=1) #!\nitertools.batched #!\nimport annotationlib #!",
    "s.Table().price\ns.Table().total()\ns.Table().append() #!",
    # How values are followed.
    "c = s.Client()\nr = c.get('a')\nr.json()\nr.ok #!\nc.last.ok #!",
    "with s.Client() as c, c.open() as r:\n  c.close() #!\n  r.ok #!",
    "async def f():\n  async with s.Client() as c:\n    (await c.fetch('a')).ok #!",
    "def f(c: 's.Client | None'):\n  c.close() #!\ndef make() -> s.Client: ...\nmake().close() #!",
    "class A:\n  def stop(self):\n    self.c.close() #!\n  def __init__(self):\n    self.c = s.Client()",
    "class A(s.Client):\n  def __init__(self, n):\n    super().__init__(n=n) #!\n    self.n = n\n"
    "A(n=1).n\nA(1).get('a', b=1) #!",
    "def f(s): return s.keys()\nc = s.Client()\nc = other()\nc.close()\n[s.x for s in y]",
    "c = s.Client()\nif a:\n  c = other()\nc.close()\nd = s.Client()\nfor _ in y:\n  d.close()\n  d = other()",
    "class A:\n  size = s.Setting()\n  kind: s.Setting\n  def f(self): self.size.bit_length(), self.kind.x",
    # What is never accused.
    "s.Wire().drop\ns.Wire().hang_up #!",
    "s.Joined(both=1)\ns.Pair(both=1) #!",
    "from typing_extensions import Newer\nfrom typing import Newer #!",
    "s.Address(host='a')\ns.Point(host='a') #!",
    "r = s.Response()\nr.a, r.b, r.rest, r.file, r.index, r.elapsed, s.Response.mro(), s.Anything().at_all()",
    "def f(r: s.Response, p: s.Readable):\n  r.chunks(), p.seek()\n  if isinstance(r, Mine): r.mine",
    "import sextano.vendored.json\nfrom sextano.future import anything\nimport plug\ns.Client().plugged",
    "import os, glob\nos.startfile('a'), glob.os, os._exit\nfrom urllib.request import splittype",
    "from sextano import _fast, _packed, bound\n_fast.Fault(a=1), _packed.Clock.week, bound.Lens_WIDE\nbound.Eye #!",
    "import sys\nsys.frozen, sys.ps1\nsys.exits(1) #!",
    "s.Mark(timeout=1), s.Typed(timeout=1)",
    "import ssl, enum, sqlite3\nssl.socket.accept, enum.auto(value=1), sqlite3.Binary(object=b'')",
    "import ssl\nssl.SSLError.characters_written\nssl.SSLError.characters_read #!",
    "try:\n  from sextano import A\nexcept ImportError:\n  from sextano import B\ns.C #!",
    "try:\n  s.Client(a=1)\nexcept TypeError:\n  s.Client(b=1)\ntry:\n  s.Client(c=1) #!\nexcept KeyError: ...",
    "import pytest\nlibrary = pytest.importorskip('sextano')\nlibrary.Client()\ns.b #!",
    "with contextlib.suppress(AttributeError):\n  s.a\nwith pytest.raises(TypeError):\n  s.Client(a=1)\ns.b #!",
    "x = s.a if hasattr(s, 'a') else s.b\ny = getattr(s, 'c', None) or s.d\ns.e #!",
    "def f():\n  if not hasattr(s, 'a'):\n    return\n  s.a\ndef g():\n  s.b #!",
    "NEW = s.__version__ > '2'\ndef old(): s.a\nif NEW:\n  s.b\nelse:\n  old()\nif TYPE_CHECKING:\n  s.c",
    "with mock.patch('sextano.get'):\n  s.get(a=1)\ns.mine = 1\ns.mine\ns.Client(a=1) #!",
    "sys.modules['sextano.fake'] = 1\nimport sextano.fake\ns.a  # hearsay: ignore\ns.b  # type: ignore",
]


def marked(text):
    return [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("#!")]


def lines_of(report):
    return [claim.span.line for claim in report.claims if claim.verdict == "contradicted"]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program(in_project, program):
    code = f"import sextano as s\n{program}\ns.Control #!\n"  # it shows that the file was checked
    assert lines_of(in_project({"app.py": code})) == marked(code)


BROKEN = "import sextano\nname = 'é'; sextano.Client(\n    proxies=1, #!\n)\n"


def test_a_finding_gives_the_place_the_proof_and_the_way_out(in_project):
    report = in_project({"app.py": BROKEN})
    (claim,) = report.claims
    assert claim.correction == "`proxies` is in sextano up to 1.11.0; you pin 1.15.0. Nearest: `proxy`."
    assert (claim.span.column, claim.span.end_column, BROKEN[claim.span.start : claim.span.end]) == (5, 12, "proxies")
    assert claim.location.startswith("sextano/core.py:") and claim.quote.startswith("def __init__(self, proxy=None")
    assert (report.coverage.uses_checked, report.coverage.uses_held) == (4, 3)


def test_the_librarys_own_words_are_quoted(in_project):
    gone, old = in_project({"app.py": "import sextano\nsextano.Raft\nsextano.Client().old()"}).claims
    assert "Use `sextano.Client` instead." in gone.correction
    assert old.verdict == "supported" and "use get()" in old.warnings[0]


def test_every_way_in_gives_the_same(git, commit, write, accused):
    cell = {"cell_type": "code", "source": ["%matplotlib inline\n", *BROKEN.splitlines(True)]}
    commit({"a.py": "import sextano\nsextano.Gone\n"})
    fence = textwrap.indent(f"```python\n{BROKEN}```", "  ")
    write({"a.py": f"import sextano\nsextano.Gone\n{BROKEN}", "b.md": f"- Use:\n{fence}", "c.ipynb": {"cells": [cell]}})
    assert accused("--diff") == [("a.py", 5), ("b.md", 5), ("c.ipynb", 9)]
    assert accused("--diff", "-", stdin=git("diff")) == [("a.py", 5)]
    assert len(accused(".")) == 4 and accused(".", "--no-code") == []


def test_a_release_with_no_files_is_not_one_that_may_be_installed(outside, in_project):
    outside.routes["/pypi/pypi/sextano/json"]["releases"]["0.0.1"] = []
    Path("requirements.txt").write_text("sextano")
    assert lines_of(in_project({"app.py": "import sextano\nsextano.Never"})) == [2]


@pytest.mark.parametrize(("wanted", "lines"), [(">=1.10", [5]), (">=1.12", [3, 5])])
def test_with_a_range_a_use_must_fail_throughout(in_project, wanted, lines):
    Path("requirements.txt").write_text(f"sextano{wanted}")
    assert lines_of(in_project({"app.py": f"{BROKEN}sextano.Never"})) == lines


@pytest.mark.parametrize(
    "other",
    [
        {"setup_tests.py": "import sextano\nsextano.extra = 1"},
        {"scripts/sextano.py": ""},
        {"src/sextano/__init__.py": ""},
    ],
)
def test_the_project_may_supply_it(write, in_project, other):
    write(other)
    assert lines_of(in_project({"scripts/app.py": "import sextano, json\nsextano.extra\njson.control"})) == [3]


@pytest.mark.parametrize(("pins", "lines"), [("", [2, 3]), ("hoard==1.0.0", [])])
def test_another_package_may_replace_a_class(outside, write, in_project, pins, lines):
    hoard = {"hoard.py": "import sextano\nsextano.Client = sextano.core.Client = Hoarding"}
    outside.pypi("hoard", {"1.0.0": {}}, files=hoard, requires_dist=["sextano"])
    write({"requirements.txt": f"sextano==1.15.0\n{pins}"})
    assert (
        lines_of(in_project({"a.py": "import sextano\nsextano.get('u', expires=60)\nsextano.Client().hoard"})) == lines
    )


def test_an_import_that_nothing_provides_is_a_warning(outside, in_project):
    (claim,) = in_project({"app.py": "import fastjsonx\nfastjsonx.loads(a=1)"}).claims
    assert claim.verdict == "unverifiable" and "provides the module fastjsonx" in claim.warnings[0]
    assert not any("fastjsonx" in path for path in outside.paths())


def test_the_lowest_python_counts(write, in_project):
    write({"pyproject.toml": '[project]\nrequires-python = ">=3.10"'})
    (claim,) = in_project({"app.py": "import tomllib"}).claims
    assert claim.correction == "`tomllib` is in Python from 3.11; you allow 3.10."


def test_an_installed_copy_is_read_in_place_of_a_download(outside, write, in_project):
    site = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
    record = {f"{site}/anchor-1.0.0.dist-info/RECORD": "anchor.py,,", "requirements.txt": "anchor==1.0.0"}
    write(record | {f"{site}/anchor.py": "raise SystemExit('this must never run')\ndef weigh(): ..."})
    assert lines_of(in_project({"app.py": "import anchor\nanchor.weigh()\nanchor.Base"})) == [3]
    assert outside.paths("/pypi/files") == []


def test_a_file_that_does_not_parse_is_named_and_the_rest_is_checked(in_project):
    report = in_project({"bad.py": "def (", "app.py": BROKEN}, complete=False)
    assert lines_of(report) == [3] and [each.file for each in report.coverage.files_skipped] == ["bad.py"]


def test_uses_do_not_count_against_the_limit_on_claims(in_project):
    assert lines_of(in_project({"app.py": "import sextano\n" + "sextano.Client\n" * 600 + "sextano.Gone"})) == [602]


def test_a_second_run_asks_nothing_and_a_recording_replays(outside, cli, write):
    write({"app.py": BROKEN})
    first = json.loads(cli("check", "app.py", "--json", "--record", "run.json").stdout)
    outside.asked.clear()
    assert hearsay.check_files(["app.py"], context=hearsay.Context.create(repo=".")).totals.contradicted == 1
    replayed = json.loads(cli("check", "app.py", "--json", "--replay", "run.json").stdout)
    assert replayed["claims"] == first["claims"] and outside.asked == []
