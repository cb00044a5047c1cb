import pytest
from standin.registries import zipped

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"

FILES = {
    "sextant/__init__.py": """
        from .api import get, loose
        from .core import *
        from . import lazy
        try:
            from ._fast import parse
        except ImportError:
            def parse(text): ...
    """,
    "sextant/api.py": """
        from . import core
        def get(url, **kwargs):
            kwargs.setdefault("follow", True)
            verbose = kwargs.pop("verbose", False)
            with core.Session() as session:
                return session.send("GET", url, **kwargs)
        def loose(**options):
            return dict(options)
    """,
    "sextant/core.py": '''
        import warnings
        from dataclasses import dataclass
        from typing import overload
        from anchor import Base
        from elsewhere import Mystery, wrap
        __all__ = ["Session", "Adapter", "Point", "Derived", "Odd", "Magic", "wrapped", "tagged", "old", "choose"]
        LIMIT = 20
        def tag(function):
            function.__doc__ = "tagged"
            return function
        class Session:
            def __init__(self):
                self.headers = {}
            def __enter__(self): return self
            def send(self, method, url, timeout=None, follow=False, limit=LIMIT, legacy=None):
                if legacy:
                    warnings.warn("The legacy argument is deprecated.", DeprecationWarning)
            @property
            def closed(self): ...
        class Adapter(Session):
            def __init__(self, max_retries=0, **kwargs):
                super().__init__(**kwargs)
        @dataclass
        class Point:
            x: int
            y: int = 0
        class Derived(Base): ...
        class Odd(Mystery): ...
        class Magic(metaclass=Mystery): ...
        @wrap
        def wrapped(a): ...
        @tag
        def tagged(a): ...
        def old():
            warnings.warn("old() is going away", DeprecationWarning)
        @overload
        def choose(a): ...
        def choose(a, b=1):
            """Choose.

            :param b: How many.

                .. deprecated:: 1.0
            """
    ''',
    "sextant/api.pyi": "\n\nclass Typed: ...",
    "sextant/lazy.py": "def __getattr__(name): ...",
    "sextant/_fast.cpython-311-x86_64-linux-gnu.so": b"\0",
    "sextant/_typed.abi3.so": b"\0",
    "sextant/_typed.pyi": "def pack(data, *, level=...): ...",
    "sextant/boom.py": "raise SystemExit('this must never run')",
}
EARLY = FILES | {"sextant/extra.py": "def gone(): ..."}
LATE = FILES | {"sextant/extra.py": "def fresh(): ..."}


@pytest.fixture(autouse=True)
def published(outside):
    outside.pypi(
        "anchor",
        {
            "1.0.0": {
                "files": {
                    "anchor/__init__.py": "class Base:\n  def __init__(self, depth=1): ...\n  def drop(self): ..."
                }
            }
        },
    )
    releases = {f"1.{minor}.0": {"files": EARLY if minor < 12 else LATE} for minor in range(16)}
    outside.pypi("sextant", releases, requires_dist=["anchor>=1"])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("`sextant.get` accepts `timeout`.", YES),
        ("`sextant.get` accepts a `verbose` argument.", YES),
        ("`sextant.get` accepts a `max_retries` parameter.", NO),
        ("sextant.get has no max_retries argument.", YES),
        ("`sextant.loose` accepts `anything`.", UNSURE),
        ("`sextant.parse` accepts `strict`.", UNSURE),
        ("`sextant.Adapter` takes a `timeout` argument.", NO),
        ("`sextant.Point` accepts `y`.", YES),
        ("`sextant.Point` accepts `z`.", NO),
        ("`sextant.Derived` accepts `depth`.", YES),
        ("`sextant.Derived` accepts `width`.", NO),
        ("`sextant.Odd` accepts `width`.", UNSURE),
        ("`sextant.Magic` accepts `width`.", UNSURE),
        ("`sextant.wrapped` accepts `width`.", UNSURE),
        ("`sextant.tagged` accepts `width`.", NO),
        ("`sextant.choose` accepts `b`.", YES),
        ("`sextant._typed.pack` accepts `speed`.", NO),
        ("In sextant 1.3.0, `Adapter` has a `closed` property.", YES),
        ("In sextant 1.3.0, `Session` has a `headers` attribute.", YES),
        ("In sextant 1.3.0, `Session` has a `reset` method.", NO),
        ("sextant 1.3.0 provides `sextant.lazy.anything`.", UNSURE),
        ("sextant 1.3.0 provides `sextant._fast.anything`.", UNSURE),
        ("sextant 1.3.0 provides `sextant.tag`.", NO),
        ("In sextant 1.3.0, `limit` of `Session.send` defaults to 20.", YES),
        ("In sextant 1.3.0, `follow` of `Session.send` defaults to `True`.", NO),
        ("In sextant 1.3.0, `follow` of `sextant.get` defaults to `True`.", UNSURE),
        ("In sextant 1.3.0, the `timeout` parameter of `Session.send` defaults to 30.", UNSURE),
        ("`sextant.old` is deprecated.", YES),
        ("`sextant.old` is not deprecated.", NO),
        ("`sextant.Session.send` is deprecated.", UNSURE),
        ("`sextant.choose` is deprecated.", UNSURE),
        ("The `legacy` argument of `sextant.Session.send` is deprecated.", YES),
        ("`sextant.extra.fresh` was added in sextant 1.12.", YES),
        ("sextant 1.12.0 removed `sextant.extra.gone`.", YES),
        ("`sextant.extra.gone` was removed in sextant 1.14.0.", NO),
        ("sextant 1.15.0 provides `sextant.extra.gone`.", NO),
        ("`sextant.extra.gone` exists.", UNSURE),
        ("`os.makedirs` accepts a `parents` argument.", NO),
        ("`queue.push` takes a `priority` argument.", UNSURE),
        ("`time.sleep` takes a `delay` argument.", UNSURE),
        ("`re.sub` takes a `regex` argument followed by the replacement.", UNSURE),
        ("You can pass `tries=2` to `sextant.get`.", NO),
        ("`json.dumps` accepts `anything`.", UNSURE),
        ("`itertools.batched` was added in Python 3.12.", YES),
        ("`itertools.batched` is available since Python 3.13.", NO),
        ("`itertools.chain` was added in Python 2.3.", UNSURE),
        ("distutils was removed in Python 3.12.", YES),
    ],
)
def test_verdict(check, text, verdict):
    claim = check(f"With Python: {text}" if "queue" in text else text).claims[-1]
    assert claim.verdict == verdict, claim.reason


def test_a_contradiction_shows_the_source_and_where_the_name_belongs(one):
    claim = one("`sextant.get` accepts `max_retries`.")
    assert (claim.path, claim.location) == ("artifact", "sextant/core.py:16")
    assert claim.source_url.endswith("sextant-1.15.0-py3-none-any.whl")
    assert claim.quote.startswith("def send(self, method, url, timeout=None")
    assert "sextant 1.15.0" in claim.reason and "latest" in claim.reason
    assert "max_retries belongs to Adapter." in claim.correction


@pytest.mark.parametrize("claimed", ["1.4", "1.14"])
def test_the_true_release_is_searched_for(one, claimed):
    assert one(f"`sextant.extra.fresh` was added in sextant {claimed}.").correction == "It came in 1.12."


def test_a_name_from_a_stub_is_quoted_from_the_stub(one):
    assert one("sextant 1.3.0 provides `sextant.api.Typed`.").location == "sextant/api.pyi:3"


def test_the_locked_version_is_the_one_meant(one, tmp_path):
    (tmp_path / "requirements.txt").write_text("sextant==1.3.0")
    claim = one("`sextant.extra.gone` exists.", repo=tmp_path)
    assert (claim.verdict, "locked" in claim.reason) == (YES, True)


def test_a_second_claim_costs_no_request(outside, one):
    one("In sextant 1.3.0, `sextant.get` accepts `timeout`.")
    outside.asked.clear()
    assert one("In sextant 1.3.0, `sextant.Point` accepts `x`.").verdict == YES
    assert outside.asked == []


def test_an_archive_with_another_hash_is_not_read(outside, one):
    outside.routes["/pypi/files/sextant-1.3.0-py3-none-any.whl"] = zipped({"sextant/__init__.py": "def get(): ..."})
    assert one("In sextant 1.3.0, `sextant.get` accepts `timeout`.").cause == "lookup_failed"


CODE = (
    "import sextant as s\nfrom sextant import Session, Compass\nsession = Session()\n"
    "session.send('GET', url, timeout=1, tries=2)\ns.get(url, timeout=1)"
)


def test_a_snippet_is_reported_only_where_it_is_false(check):
    claims = check(f"Use:\n```python\n{CODE}\n```").claims
    assert [(c.verdict, c.fields.parameter or c.fields.symbol, c.span.line) for c in claims] == [
        (NO, "sextant.Compass", 4),
        (NO, "tries", 6),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Before:\n```python\n{CODE}\n```",
        f"```python\n{CODE}  # wrong\n```",
        f"```python\n{CODE}\n```\nThis raises an error.",
        "```python\ntry:\n    from sextant import Compass\nexcept ImportError:\n    pass\n```",
        "```python\nimport sextant\nsextant = mine()\nsextant.get(tries=2)\n```",
        "```python\nfrom anchor import Invoice\n```",
        "Our wrapper `sextant.get` accepts `tries`.",
        "`sextant.get` takes a `Path`.",
    ],
)
def test_what_is_not_vouched_for_is_not_accused(check, text):
    assert check(text).totals.contradicted == 0


def test_the_projects_own_module_is_not_a_package(outside, check, tmp_path):
    (tmp_path / "sextant").mkdir()
    (tmp_path / "sextant" / "__init__.py").touch()
    assert check(f"```python\n{CODE}\n```", repo=tmp_path).claims == ()
    assert outside.asked == []
