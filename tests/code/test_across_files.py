"""A library's object is followed through the project's own files. Lines that end in `!` must be contradicted."""

import json
import re

import pytest

import hearsay

LIBRARY = """
    class Reply:
        def json(self): ...
    class Client:
        def get(self, url) -> Reply: ...
        def __enter__(self): return self
        def pages(self) -> list[Reply]: ...
        def named(self) -> "dict[str, Reply] | None": ...
        async def later(self) -> list[Reply]: ...
        def mixed(self) -> "list[Reply] | list[Other]": ...
    class Desk:
        def __init__(self, **options): self.open(**options)
        def open(self, early=False): ...
        def ask(self, **options) -> Reply: return self.relay(**options)
        def relay(self, **options) -> Reply: return self.send(**options)
        def send(self, wait=1) -> Reply: ...
        def leave(self) -> Reply: ...
    class Other:
        def close(self): ...
    class Meta(type):
        def __new__(cls, name, bases, body):
            for field in body: body[f"get_{field}_label"] = 1
    class Model(metaclass=Meta):
        def dump(self, deep=False): ...
"""
TYPINGS = """
    export interface Reply { json(): void }
    export interface Box<T> { open(): T; all(): T[] }
    export declare class Client { get(): Promise<Box<Reply>>; loose<T>(given: T): T; again(): this }
"""
MADE = "import sextano\nhttp = sextano.Client()\n"
EXPORTED = 'import { Client } from "helm";\nexport const http = new Client();\n'


@pytest.fixture(autouse=True)
def published(outside, write):
    outside.pypi("sextano", {"1.0.0": {}}, files={"sextano.py": LIBRARY})
    outside.npm("helm", {"1.0.0": {}}, files={"index.d.ts": TYPINGS, "index.js": "export class Client {}"})
    write({"requirements.txt": "sextano==1.0.0", "package.json": {"dependencies": {"helm": "1.0.0"}}})


PROJECTS = [
    {"app/made.py": MADE, "app/use.py": "from .made import http\nhttp.get('u').json()\nhttp.send() #!"},
    {"app/made.py": MADE, "app/__init__.py": "from .made import *", "b.py": "import app\napp.http.send() #!\napp.typo"},
    {"src/app/a.py": "import sextano as s", "tests/b.py": "from app.a import s\ns.Client()\ns.Gone #!"},
    {"a.py": "import sextano\n@cache\ndef make():\n return sextano.Client()", "b.py": "import a\na.make().send() #!"},
    {
        "a.py": f"{MADE}async def make():\n return http",
        "b.py": "import a\nasync def f():\n (await a.make()).send() #!\n a.make().send()",
    },
    {
        "a.py": f"{MADE}@contextmanager\ndef opened():\n yield http",
        "b.py": "import a\nwith a.opened() as c:\n c.send() #!",
    },
    {
        "a.py": "import sextano\nclass Base(sextano.Client):\n def own(self): ...",
        "b.py": "from a import Base\nclass Api(Mixin, Base): ...\nclass Mixin: ...\nclass Two(Base): ...\nTwo().own()\nApi().any()\nTwo().get('u', a=1) #!",
    },
    {
        "a.py": "import sextano\nclass User(sextano.Model):\n name: str",
        "b.py": "from a import User\nUser.get_name_label()\nUser.dump_yaml() #!",
    },
    {
        "a.py": "import sextano\nclass State:\n def __init__(self):\n  self.c = sextano.Client()\nstate = State()",
        "b.py": "from a import state\nstate.c.send() #!\nstate.typo",
    },
    {
        "a.py": "import sextano\nDb = Annotated[sextano.Client, 1]",
        "b.py": "from a import Db\ndef f(db: Db):\n db.send() #!",
    },
    {
        "conftest.py": f"{MADE}@pytest.fixture\ndef api():\n yield http",
        "t/test_a.py": "def test(api):\n api.send() #!\ndef helper(api):\n api.send()",
    },
    {
        "a.py": "import sextano\ndef f(a: list[sextano.Reply], b: dict[str, sextano.Reply]):\n [r.ok for r in a] #!\n b['k'].ok #!\n for k, r in b.items():\n  k.ok\n  r.ok #!"
    },
    # What a library's own containers hold.
    {"a.py": f"{MADE}http.pages()[0].json()\nhttp.pages()[0].ok #!\nhttp.pages()[1:].ok\nhttp.pages().ok"},
    {"a.py": f"{MADE}for r in http.pages():\n r.ok #!\nfor k in http.named():\n k.ok\nhttp.named()['k'].ok #!"},
    {"a.py": f"{MADE}async def f():\n (await http.later())[0].ok #!\nhttp.mixed()[0].close()\nhttp.mixed()[0].json()"},
    # What Python's own helpers hand back.
    {"a.py": f"{MADE}import copy, typing\ncopy.copy(http).send() #!\ntyping.cast(sextano.Other, http).close()"},
    {"a.py": f"{MADE}class A(sextano.Client):\n def again(self) -> 'Self': ...\nA().again().get('u', a=1) #!"},
    {
        "a.py": "from __future__ import annotations\nimport sextano\n"
        "def f(a: sextano.Typed, b: Annotated[sextano.Typed, sextano.Other()]): ...\n"
        "def g(a: Annotated[int, sextano.Gone()]): ... #!"
    },
    # An inherited method hands on to one that the project replaces.
    {
        "a.py": "import sextano\nclass Mine(sextano.Desk):\n def relay(self, tries=0): ...\n def open(self, late=0): ...\n"
        "Mine(late=1).ask(tries=2).text\nMine().leave().text #!\nsextano.Desk().ask(tries=2) #!"
    },
    {"a.py": "import sextano\nclass Mine(sextano.Desk):\n def own(self): ...\nMine().ask(tries=2) #!"},
    {
        "a.py": "import sextano\nsextano.Desk.send = f",
        "b.py": "import sextano\nsextano.Desk().ask(a=2)\nsextano.Gone #!",
    },
    # A name that is worked out, on a class that is fetched.
    *(
        {
            "a.py": f"import logging\nlogger = logging.getLogger()\ndef add(level):\n setattr({owner}, level.lower(), f)",
            "b.py": "import logging\nlogging.getLogger().shout()\nlogging.Formatter().shout() #!",
        }
        for owner in ("logging.getLoggerClass()", "type(logger)", "logger.__class__")
    ),
    # What may be something else.
    {
        "a.py": f"{MADE}other = http if x else sextano.Other()",
        "b.py": "from a import http, other\nother.close()\nhttp.close() #!",
    },
    {"a.py": f"{MADE}def reset():\n global http\n http = f()", "b.py": "import a\na.http.close()\na.sextano.Gone #!"},
    {
        "a.py": f"{MADE}every = [http]",
        "c.py": "from a import every\nevery.append(f())",
        "b.py": "import a\na.every[1].close()\na.http.close() #!",
    },
    {
        "a.py": "import sextano\nclass A:\n def __init__(self):\n  self.c = sextano.Client()\n def f(self):\n  self.c.close()\nsextano.Gone #!",
        "b.py": "from a import A\nclass B(A):\n def __init__(self):\n  self.c = f()",
    },
    {
        "conftest.py": f"{MADE}@fixture\ndef api():\n return http",
        "test_a.py": "@pytest.mark.parametrize('api', [1])\ndef test(api):\n api.close()\nimport sextano.gone #!",
    },
    # Newer syntax, and other kinds of file.
    {
        "a.py": 'import sextano\ntype A[T = int] = sextano.Lazy\nclass B[\n T]: ...\ndef f[T](c: sextano.Client):\n c.a, f"{x["k"]}", t"{x}" #!\ntry: ...\nexcept A, B: ...'
    },
    {
        "tool": "#!/usr/bin/env python3\nimport sextano\nsextano.Gone #!",
        "a.pyw": "from sextano import Gone #!",
        "a.pyi": "from sextano import Gone #!",
    },
    {
        "a.py": "import sextano\nif a: ...\n" + "elif a: ...\n" * 350 + "sextano.Gone #!",
        "a.ts": f'import "helm/gone"; //!\nconst n = {"1 + " * 2000}1;',
    },
    # JavaScript and TypeScript.
    {"a.js": EXPORTED, "b.js": 'import { http } from "./a.js";\nhttp.again().get();\nhttp.again().send(); //!'},
    {
        "a.js": EXPORTED,
        "all/index.js": 'export * from "../a";',
        "b.js": 'import * as all from "./all";\nall.http.send(); //!\nall.typo();',
    },
    {
        "a.cjs": 'const { Client } = require("helm");\nmodule.exports = { make: () => new Client() };',
        "b.cjs": 'require("./a.cjs").make().send(); //!',
    },
    {
        "src/a.ts": EXPORTED,
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "b.ts": 'import { http } from "@/a";\nhttp.send(); //!',
    },
    {
        "lib/package.json": {"name": "own", "main": "dist/index.js"},
        "lib/src/index.ts": EXPORTED,
        "b.ts": 'import { http } from "own";\nhttp.send(); //!',
    },
    {
        "a.ts": 'import { Client } from "helm";\nexport class Api extends Client { own() { this.send() } } //!\nnew Api().own();'
    },
    {
        "a.ts": f"{EXPORTED}const box = await http.get();\nbox.open().json();\nbox.open().text(); //!\nfor (const r of box.all()) r.text(); //!\nhttp.loose(1).text();"
    },
    {"a.js": f"{EXPORTED}http.send = f;", "b.js": 'import { http } from "./a.js";\nhttp.send();\nhttp.post(); //!'},
]


def places_of(report):
    return {(claim.span.file, claim.span.line) for claim in report.claims if claim.verdict == "contradicted"}


@pytest.mark.parametrize("files", PROJECTS)
def test_a_project(in_project, files):
    texts = {name: text.split("\n") for name, text in files.items() if isinstance(text, str)}
    marked = {
        (name, n) for name, lines in texts.items() for n, line in enumerate(lines, 1) if re.search("[#/]!$", line)
    }
    assert places_of(in_project(files, hearsay.check_files, ["."])) == marked != set()


def test_one_bad_cell_costs_only_itself(in_project):
    sources = [
        "pip install sextano",
        "!echo a \\\n  b",
        "import sextano\nc = sextano.Client()\nx = (1\n  != 2)",
        "c = (",
        "c.a\nsextano.Gone",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in sources]}
    report = in_project({"a.ipynb": notebook}, complete=False)
    assert [claim.fields.symbol for claim in report.claims if claim.verdict == "contradicted"] == ["sextano.Gone"]
    assert "code cell 4 does not parse" in report.coverage.gaps[0]


def test_a_large_project_gives_the_same_on_all_cores_and_when_kept(write, cli):
    filler = "".join(f"def f{n}(c: sextano.Client):\n    return c.get('u').json()  # a comment\n" for n in range(600))
    write({f"m{n}.py": f"import sextano\n{filler}sextano.Gone{n}\n# pip install sextano==9.{n}" for n in range(10)})
    first, second = (json.loads(cli("check", ".", "--json").stdout) for _ in range(2))
    assert first["totals"]["contradicted"] == 20 and first["claims"] == second["claims"]
    write({"m0.py": "import sextano"})
    assert json.loads(cli("check", ".", "--json").stdout)["totals"]["contradicted"] == 18
