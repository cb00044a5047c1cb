"""Names that a library still spells, but only to say that they are gone."""

from pathlib import Path

import pytest

FILES = {
    "sextano/__init__.py": """
        import functools
        from typing import overload
        from ._old import *
        def needs(*names):
            def inner(function):
                @functools.wraps(function)
                def wrapper(*args, **kwargs):
                    for key in kwargs.keys():
                        note(key)
                    return function(*args, **kwargs)
                return wrapper
            return inner
        class Client:
            def __init__(self, legacy=_UNSET):
                if legacy is not _UNSET:
                    raise TypeError("`legacy` was removed. Pass `mode` instead.")
            def run(self):
                raise NotImplementedError("run() is no longer supported. Use execute().")
            def hook(self):
                raise NotImplementedError("A subclass must do this.")
            def soon(self):
                raise NotImplementedError("This will be removed.")
            @property
            def size(self):
                message = "`size` has been removed; use len()."
                raise AttributeError(message)
            @needs("model")
            def send(self, model): ...
            @overload
            def make(self, model): ...
            @unread
            def make(self, model, stream=False): ...
    """,
    "sextano/_old.py": """
        ADVICE = "You tried sextano.{symbol}, which is no longer supported. Run the migration."
        class Removed(Exception):
            def __init__(self, symbol):
                super().__init__(ADVICE.format(symbol=symbol))
        class StandIn:
            def __getattr__(self, name): return self
            def __call__(self, *args, **kwargs):
                raise Removed(self.symbol)
        for symbol in ["Chat", "Edit"]:
            globals()[symbol] = StandIn(symbol)
    """,
    "sextano/legacy.py": '"""Gone."""\nraise ImportError("sextano.legacy was removed. Import sextano.")',
}


@pytest.fixture(autouse=True)
def published(outside, write):
    outside.pypi("sextano", {"2.0.0": {}}, files=FILES)
    write({"requirements.txt": "sextano==2.0.0"})


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("s.Chat.create(model=1)", "You tried sextano.Chat, which is no longer supported."),
        ("from sextano import Edit; Edit()", "You tried sextano.Edit"),
        ("s.Client().run()", "run() is no longer supported. Use execute()."),
        ("s.Client().size", "`size` has been removed; use len()."),
        ("s.Client(legacy=None)", "Pass `mode` instead."),
        ("import sextano.legacy", "sextano.legacy was removed."),
        ("s.Client().send(model=1, tries=2)", "send() takes no `tries`"),
        ("s.Client().make(model=1, tries=2)", "make() takes no `tries`"),
    ],
)
def test_it_is_contradicted_in_the_librarys_own_words(in_project, code, words):
    (claim,) = in_project({"app.py": f"import sextano as s\n{code}"}).claims
    assert claim.verdict == "contradicted" and words in f"{claim.reason} {claim.correction}"


def test_what_does_not_raise_a_removal_is_not_accused(in_project):
    code = "import sextano as s\nfrom sextano import Chat\nc = s.Client()\nc.run, c.hook(), c.soon(), c.make(1, stream=1)\nc.run()"
    assert [claim.span.line for claim in in_project({"app.py": code}).claims] == [5]


def test_what_a_library_supplies_from_outside_a_definition(outside, in_project):
    code = """
        import functools
        from typing import overload
        def tolerant(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                kwargs = without_old_ones(kwargs)
                return function(*args, **kwargs)
            return wrapper
        @overload
        def fetch(path: str): ...
        @tolerant
        def fetch(path): ...
        class Parser:
            def parse_args(self): ...
        Parser.parse = Parser.parse_args
        class Style: ...
        class Trait:
            def __get__(self, owner, kind): ...
        def styled():
            style = Style()
            for role in roles():
                setattr(style, role, str)
            return style
        def __getattr__(name):
            if name == "later":
                return lambda: None
            raise AttributeError(name)
    """
    outside.pypi("lanyard", {"1.0.0": {"files": {"lanyard.py": code}}})
    program = "import lanyard\nlanyard.fetch('a', old=1)\nlanyard.Parser().parse()\nlanyard.Parser().gone()\nlanyard.styled().LOUD()"
    program += "\ndef f(given: lanyard.Trait): given.items()\nimport ctypes\nctypes.c_void_p.from_buffer(b)"
    program += "\nclass Own(lanyard.Parser):\n    def f(self): self.prefix\ntype('Made', (Own,), {'prefix': 1})"
    report = in_project({"requirements.txt": "lanyard==1.0.0", "a.py": program})
    assert [claim.span.line for claim in report.claims if claim.verdict == "contradicted"] == [4]


def warning(name, advice):
    return f"def {name}(a, loose=False):\n    warnings.warn('{name} is deprecated. {advice}', DeprecationWarning)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from cleat import tie  # ours\ntie(1)", "from cleat import bind as tie  # ours\ntie(1)"),
        ("import cleat\ncleat.tie(1)", "import cleat\ncleat.bind(1)"),
        ("from cleat import tie\ntie(1, loose=True)", None),
        ("from cleat import hitch as h\nh(1)", "from cleat.knots import clove as h\nh(1)"),
        ("from cleat import escape\nescape('a')", "from html import escape\nescape('a')"),
        ("from cleat import bind, escape", None),
        ("from cleat import splice", None),
        ("from cleat import coil", "from cleat import bind as coil"),
    ],
)
def test_fix_follows_the_librarys_own_advice_where_the_result_holds(outside, write, cli, before, after):
    advice = {"tie": "Use bind instead.", "hitch": "Use cleat.knots.clove().", "escape": "Import html.escape instead."}
    old = "".join(warning(*each) for each in (advice | {"splice": "Use other.bind instead."}).items())
    old += 'def coil():\n    """Coils.\n\n    .. deprecated:: 1.0\n        Use `bind` instead.\n    """\n'
    new = {"cleat/__init__.py": "def bind(a): ...", "cleat/knots.py": "def clove(a): ..."}
    outside.pypi(
        "cleat", {"1.0.0": {"files": {"cleat/__init__.py": f"import warnings\n{old}"}}, "2.0.0": {"files": new}}
    )
    write({"requirements.txt": "cleat==2.0.0", "app.py": before})
    cli("check", "app.py", "--fix", "--fail-on-contradicted", status=0 if after else 2)
    assert Path("app.py").read_text() == (after or before)


def test_a_copy_that_a_method_fills_in_opens_no_class(outside, in_project):
    code = "class Table:\n    def copy(self) -> 'Self': ...\n    def moved(self, axis):\n        table = self.copy()\n"
    outside.pypi("trestle", {"1.0.0": {"files": {"trestle.py": f"{code}        setattr(table, axis, 1)\n"}}})
    report = in_project({"requirements.txt": "trestle==1.0.0", "a.py": "import trestle\ntrestle.Table().append()"})
    assert report.totals.contradicted == 1
