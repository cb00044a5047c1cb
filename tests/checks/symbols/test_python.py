import pytest
from standin.registries import zipped

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"

FILES = {
    "sextano/__init__.py": """
        from .api import get, loose
        from .core import *
        from . import lazy
        try:
            from ._fast import parse
        except ImportError:
            def parse(text): ...
    """,
    "sextano/api.py": """
        from . import core
        def get(url, **kwargs):
            kwargs.setdefault("follow", True)
            verbose = kwargs.pop("verbose", False)
            with core.Session() as session:
                return session.send("GET", url, **kwargs)
        def loose(**options):
            return dict(options)
    """,
    "sextano/core.py": '''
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
    "sextano/api.pyi": "\n\nclass Typed: ...",
    "sextano/lazy.py": "def __getattr__(name): ...",
    "sextano/_fast.cpython-311-x86_64-linux-gnu.so": b"\0",
    "sextano/_typed.abi3.so": b"\0",
    "sextano/_typed.pyi": "def pack(data, *, level=...): ...",
    "sextano/boom.py": "raise SystemExit('this must never run')",
}
EARLY = FILES | {"sextano/extra.py": "def gone(): ..."}
LATE = FILES | {"sextano/extra.py": "def fresh(): ..."}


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
    outside.pypi("sextano", releases, requires_dist=["anchor>=1"])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("`sextano.get` accepts `timeout`.", YES),
        ("`sextano.get` accepts a `verbose` argument.", YES),
        ("`sextano.get` accepts a `max_retries` parameter.", NO),
        ("sextano.get has no max_retries argument.", YES),
        ("`sextano.loose` accepts `anything`.", UNSURE),
        ("`sextano.parse` accepts `strict`.", UNSURE),
        ("`sextano.Adapter` takes a `timeout` argument.", NO),
        ("`sextano.Point` accepts `y`.", YES),
        ("`sextano.Point` accepts `z`.", NO),
        ("`sextano.Derived` accepts `depth`.", YES),
        ("`sextano.Derived` accepts `width`.", NO),
        ("`sextano.Odd` accepts `width`.", UNSURE),
        ("`sextano.Magic` accepts `width`.", UNSURE),
        ("`sextano.wrapped` accepts `width`.", UNSURE),
        ("`sextano.tagged` accepts `width`.", NO),
        ("`sextano.choose` accepts `b`.", YES),
        ("`sextano._typed.pack` accepts `speed`.", NO),
        ("In sextano 1.3.0, `Adapter` has a `closed` property.", YES),
        ("In sextano 1.3.0, `Session` has a `headers` attribute.", YES),
        ("In sextano 1.3.0, `Session` has a `reset` method.", NO),
        ("sextano 1.3.0 provides `sextano.lazy.anything`.", UNSURE),
        ("sextano 1.3.0 provides `sextano._fast.anything`.", UNSURE),
        ("sextano 1.3.0 provides `sextano.tag`.", NO),
        ("In sextano 1.3.0, `limit` of `Session.send` defaults to 20.", YES),
        ("In sextano 1.3.0, `follow` of `Session.send` defaults to `True`.", NO),
        ("In sextano 1.3.0, `follow` of `sextano.get` defaults to `True`.", UNSURE),
        ("In sextano 1.3.0, the `timeout` parameter of `Session.send` defaults to 30.", UNSURE),
        ("`sextano.old` is deprecated.", YES),
        ("`sextano.old` is not deprecated.", NO),
        ("`sextano.Session.send` is deprecated.", UNSURE),
        ("`sextano.choose` is deprecated.", UNSURE),
        ("The `legacy` argument of `sextano.Session.send` is deprecated.", YES),
        ("`sextano.extra.fresh` was added in sextano 1.12.", YES),
        ("sextano 1.12.0 removed `sextano.extra.gone`.", YES),
        ("`sextano.extra.gone` was removed in sextano 1.14.0.", NO),
        ("sextano 1.15.0 provides `sextano.extra.gone`.", NO),
        ("`sextano.extra.gone` exists.", UNSURE),
        ("`os.makedirs` accepts a `parents` argument.", NO),
        ("`queue.push` takes a `priority` argument.", UNSURE),
        ("`time.sleep` takes a `delay` argument.", UNSURE),
        ("`re.sub` takes a `regex` argument followed by the replacement.", UNSURE),
        ("You can pass `tries=2` to `sextano.get`.", NO),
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
    claim = one("`sextano.get` accepts `max_retries`.")
    assert (claim.path, claim.location) == ("artifact", "sextano/core.py:16")
    assert claim.source_url.endswith("sextano-1.15.0-py3-none-any.whl")
    assert claim.quote.startswith("def send(self, method, url, timeout=None")
    assert "sextano 1.15.0" in claim.reason and "latest" in claim.reason
    assert "max_retries belongs to Adapter." in claim.correction


@pytest.mark.parametrize("claimed", ["1.4", "1.14"])
def test_the_true_release_is_searched_for(one, claimed):
    assert one(f"`sextano.extra.fresh` was added in sextano {claimed}.").correction == "It came in 1.12."


def test_a_name_from_a_stub_is_quoted_from_the_stub(one):
    assert one("sextano 1.3.0 provides `sextano.api.Typed`.").location == "sextano/api.pyi:3"


def test_the_locked_version_is_the_one_meant(one, tmp_path):
    (tmp_path / "requirements.txt").write_text("sextano==1.3.0")
    claim = one("`sextano.extra.gone` exists.", repo=tmp_path)
    assert (claim.verdict, "locked" in claim.reason) == (YES, True)


def test_a_second_claim_costs_no_request(outside, one):
    one("In sextano 1.3.0, `sextano.get` accepts `timeout`.")
    outside.asked.clear()
    assert one("In sextano 1.3.0, `sextano.Point` accepts `x`.").verdict == YES
    assert outside.asked == []


def test_an_archive_with_another_hash_is_not_read(outside, one):
    outside.routes["/pypi/files/sextano-1.3.0-py3-none-any.whl"] = zipped({"sextano/__init__.py": "def get(): ..."})
    assert one("In sextano 1.3.0, `sextano.get` accepts `timeout`.").cause == "lookup_failed"


CODE = (
    "import sextano as s\nfrom sextano import Session, Compass\nsession = Session()\n"
    "session.send('GET', url, timeout=1, tries=2)\ns.get(url, timeout=1)"
)


def test_a_snippet_is_reported_only_where_it_is_false(check):
    claims = check(f"Use:\n```python\n{CODE}\n```").claims
    assert [(c.verdict, c.fields.parameter or c.fields.symbol, c.span.line) for c in claims] == [
        (NO, "sextano.Compass", 4),
        (NO, "tries", 6),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Before:\n```python\n{CODE}\n```",
        *(
            f"{lead_in}\n```python\n{CODE}\n```"
            for lead_in in ("**Removed**", "Avoid:", "You can't do this:", "The linter flags this:", "Test input:")
        ),
        *(
            f"```python\n{CODE}\n```\n{after}"
            for after in ("should be", "The call above is invalid.", "Running this gives an AttributeError.")
        ),
        f"```python\n{CODE}\n```\n```\nImportError: cannot import name 'Compass'\n```",
        "With the monkeypatch applied, `sextano.get` accepts a `tries` argument.",
        f"Minimal reproduction:\n```python\n{CODE}\n```",
        f"```python\n{CODE}  # wrong\n```",
        f"```python\n{CODE}\n```\nThis raises an error.",
        "```python\ntry:\n    from sextano import Compass\nexcept ImportError:\n    pass\n```",
        "```python\nimport sextano\nsextano = mine()\nsextano.get(tries=2)\n```",
        "```python\nfrom anchor import Invoice\n```",
        "```python\nimport sextano\nimport sextano_retry\nsextano.get(tries=2)\n```",
        "Our wrapper `sextano.get` accepts `tries`.",
        "`sextano.get` takes a `Path`.",
    ],
)
def test_what_is_not_vouched_for_is_not_accused(check, text):
    assert check(text).totals.contradicted == 0


def test_the_projects_own_module_is_not_a_package(outside, check, tmp_path):
    (tmp_path / "sextano").mkdir()
    (tmp_path / "sextano" / "__init__.py").touch()
    assert check(f"```python\n{CODE}\n```", repo=tmp_path).claims == ()
    assert outside.asked == []
