"""The project's own parsers refuse or read any input, and raise nothing else. `make fuzz` runs this at length."""

import contextlib
import gzip
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standin.docs import REFERENCE
from standin.registries import tarred, zipped

from hearsay.code.model import Holds, Use
from hearsay.code.python.resolve import absences as python_absences
from hearsay.code.python.resolve import uses as python_resolving
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.scan import program as python_uses
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution, layout_of
from hearsay.code.typescript.resolve import absences as npm_absences
from hearsay.code.typescript.resolve import uses as npm_resolving
from hearsay.code.typescript.resolve.types import Types
from hearsay.code.typescript.scan import walk as typescript_uses
from hearsay.code.typescript.surface import package as npm
from hearsay.library.examples import FOLDER
from hearsay.llm.chat import json_in
from hearsay.model.errors import HearsayError, SourceError
from hearsay.pages.entries import stated_of
from hearsay.pages.html import decoded, from_html
from hearsay.pages.passages import best_passages
from hearsay.project import Project
from hearsay.project.documents import Document
from hearsay.project.patches import from_diff
from hearsay.project.trees import Overlay
from hearsay.read.files import read_document
from hearsay.read.names import Background
from hearsay.sources.packages.unpacking import members
from hearsay.store.evidence import Evidence


def soup(pieces, glue=""):
    return st.lists(st.one_of(st.sampled_from(pieces.split("¦")), st.text(max_size=3)), max_size=40).map(glue.join)


@st.composite
def damaged(draw, original):
    data = bytearray(original)
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 8))] = draw(st.binary(max_size=8))
    return bytes(data)


MANIFEST = soup(
    '[project]\n¦[dependencies]\n¦dependencies = [¦"kelp>=1.0"¦"dependencies": {¦"a": "^1.0.0",¦}¦]¦\n'
    '¦kelp==1.0.0¦ = ¦gem "a"¦<dependency>¦uses: a/b@v1¦# ¦"""¦// ¦pip install ¦\\¦@¦pkg:npm/'
)
NAMES = (
    "requirements.txt package.json pyproject.toml Cargo.toml go.mod Gemfile pom.xml a.csproj action.yml a.py a.ts "
    "Dockerfile"
).split()


@given(MANIFEST, st.sampled_from(NAMES))
def test_manifests_and_comments(text, name):
    project = Project(Overlay({name: text.encode(errors="replace")}))
    assert all(project.workspace(None, each).ecosystem == each for each in ("pypi", "npm", "cargo"))
    for part in read_document(Document(text, name, name, "named"), project, Background()):
        assert all(text[claim.span.start : claim.span.end] in claim.source_sentence for claim in part.claims)


LOCKS = {path.stem: path.read_bytes() for path in sorted(Path(__file__).parent.glob("project/locks/*/*lock*.txt"))}


@given(st.sampled_from(list(LOCKS)).flatmap(lambda name: st.tuples(st.just(name), damaged(LOCKS[name]))))
def test_locks(lock):
    project = Project(Overlay(dict([lock])))
    pins = [pin for each in ("pypi", "npm") for pin in project.workspace(None, each).pins.values()]
    assert all(isinstance(version, str) for pin in pins for version in pin.versions)
    assert not (pins and project.notes)


@given(damaged(b"--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n a\n-b\n+pip install kelp\n\\ No newline at end of file\n"))
def test_diffs(data):
    with contextlib.suppress(HearsayError):
        documents = [
            each for each in from_diff(data.decode(errors="replace"), None).files if isinstance(each, Document)
        ]
        parts = [part for each in documents for part in read_document(each, Project(Overlay({})), Background())]
        assert all(claim.span.file for part in parts for claim in part.claims)


def test_a_code_sample_that_starts_blank_does_not_stop_the_ranking():
    sample = " \n" * 2000 + "drain()"
    page = f"<h1>drain</h1><p>It waits for the tide.</p><pre>{sample}</pre>"
    pages = [from_html(page, "u")]
    pages[0].sections[-1].blocks[-1] = sample
    assert best_passages(pages, "drain waits", None, "")[0].text == "drain\nIt waits for the tide."


@given(damaged(REFERENCE.encode()))
def test_pages(data):
    pages = [from_html(decoded(data, ""), "u")]
    assert sum(len(p.text) for p in best_passages(pages, "drain waits", "tidewrack.drain", "")) <= 4500
    assert all(each.quote in pages[0].text for each in stated_of(pages, "tidewrack.drain", None))


@given(st.one_of(damaged(zipped({"a/b.py": "x = 1\n" * 50})), damaged(tarred({"a/b.py": "x = 1\n" * 50}))))
def test_archives(data):
    with contextlib.suppress(SourceError):
        assert all(isinstance(content, bytes) for _, content in members(data, lambda path: True))


PYTHON = (
    "from . import f¦from .a import *¦f = g¦g = f()¦class f(g): pass¦class g(f, metaclass=f):\n"
    " def __init__(s, **k): super().__init__(**k)¦def f(**k): f(**k)¦@f\ndef g(a, /): ...¦import a as f¦del f"
)


def work_out(question, kind, work):
    return work()


STANDARD = typeshed.distribution(work_out)


@given(
    st.lists(st.sampled_from(PYTHON.split("¦")), max_size=6).map("\n".join),
    st.lists(st.sampled_from(["f", "g", "()", "(with)", "(instance)"]), max_size=4),
)
def test_python_that_refers_to_itself(code, steps):
    texts = {"a/__init__.py": code}
    files = SimpleNamespace(text=texts.get, texts=lambda: texts)
    release = Distribution("a", "1", "a", lambda: "u", layout_of(texts, "", is_built=True), files, work_out)
    setting = python_absences.Setting(Names(lambda module, asking: release, STANDARD), None)
    for use in (Use("keyword", "a", tuple(steps), keyword="absent"), Use("member", "a", (*steps, "absent"))):
        assert not isinstance(python_resolving.resolved(use, setting), Holds)


PROGRAM = "import a¦from a import b as c¦x = a.f(k=1)¦x = x.é¦with c() as x: x.g¦del x¦"
PROGRAM += "class K(a.B):\n def m(self): self.x = self.x.y()"
SCRIPT = 'import a, {b as c} from "a";¦const x = a.f({k: 1});¦"é"; x.g();¦'
SCRIPT += 'const {y} = require("a");¦y.z();¦let p = p.q();¦{¦}¦new c()'


@given(
    st.lists(st.sampled_from(PROGRAM.split("¦")), max_size=8), st.lists(st.sampled_from(SCRIPT.split("¦")), max_size=8)
)
def test_a_use_points_at_its_own_word(python, script):
    for lines, found in (
        (python, python_uses.scan("\n".join(python))),
        (script, typescript_uses.uses_in("\n".join(script), is_typescript=False, has_markup=True)),
    ):
        for use, line, start, end, *_ in found.occurrences if found else ():
            word = "\n".join(lines).split("\n")[line - 1][start:end].strip('"')
            assert word in (use.name, "a", "c", "x", "K", "x", "é", "p"), use


@given(
    soup(
        "interface A extends B {¦type B = A | C;¦f(o: A): A;¦}¦export default f;¦declare const f: A;¦"
        "export = f;¦function f(a: B)¦/** @default */¦declare module './index' {¦"
        "[k: string]: A¦export * from './index';¦class C extends C {",
        " ",
    ),
    st.lists(st.sampled_from(["f", "()", "(default)", "(new)"]), max_size=3),
)
def test_typings(code, steps):
    typings, scripts = {"index.d.ts": code}, {"index.js": code}
    files = SimpleNamespace(typings=lambda: typings, code=lambda: scripts)
    package = npm.Package("p", "1", "p", lambda: "u", npm.layout_of([*typings, *scripts], {}, typings), files, work_out)
    packages = SimpleNamespace(package=lambda *_: package, imported_as=lambda _: package, typings_for=lambda *_: None)
    setting = npm_absences.Setting(Types(packages), packages)
    assert not isinstance(npm_resolving.resolved(Use("member", "p", (*steps, "absent")), setting), Holds)


@given(damaged((FOLDER / "taste.json").read_bytes()))
def test_evidence_files(data):
    with contextlib.suppress(HearsayError):
        assert Evidence.loads(data, "it", {}).version <= 1


@given(soup('{¦}¦"a":¦[¦]¦"\\ud800"¦NaN¦1e999¦```¦,'))
def test_model_replies(reply):
    assert isinstance(json_in(reply), dict | None)


def long_name_bomb():
    header = tarfile.TarInfo("x")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**30
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT) + bytes(5_000_000))


@pytest.mark.parametrize(
    "bomb", [lambda: zipped({"a.py": bytes(50_000_000)}), lambda: tarred({"a.py": bytes(50_000_000)}), long_name_bomb]
)
def test_bombs_are_refused(bomb):
    with pytest.raises(SourceError, match="too large"):
        list(members(bomb(), lambda path: True))
