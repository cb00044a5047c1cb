"""Lines that nothing runs. In each project, those that hold WRONG are contradicted, and no others."""

import base64
import json

import pytest

import hearsay

OWN = {
    "pyproject.toml": '[project]\nname = "demo"\nversion = "1"\n[project.optional-dependencies]\nfast = []\n[build-system]',
    "demo/__init__.py": "class Client:\n    def fetch(self, path, attempts=1): ...",
}
LOCKED = {"requirements.txt": "trawl==1.0.0"}
WITH_PLUGIN = {"requirements.txt": "trawl==1.0.0\ntrawl-nets==1.0.0"}
ON_NPM = {"package.json": {"private": True, "devDependencies": {"trawler": "1.0.0"}}}
SDK = 'DEPRECATED_MODELS = {"claude-wrong-1": "November 6th, 2024"}\nModel = Literal["claude-fine-2"]'
CALL = 'import anthropic\nanthropic.Anthropic({}).messages.create(model="{}")'


@pytest.fixture(autouse=True)
def published(outside):
    files = {
        "trawl/__init__.py": 'FLAGS = ["--max-depth", "--disallow-loops", "--colour"]\nKEYS = ["cache_dir", "haul"]\n'
        "parser.add_subparsers()",
        "trawl/trawl.schema.json": '{"properties": {"cache-dir": {}}, "additionalProperties": false}',
        "trawl/_fast.so": b"\0\0verbosekeep-goingquiet\0",
        "trawl-1.0.0.dist-info/entry_points.txt": "[console_scripts]\ntrawl = trawl:main",
    }
    outside.pypi("trawl", {"1.0.0": {"files": files}})
    outside.pypi("trawl-nets", {"1.0.0": {"files": {"nets.py": 'add("--mesh-size")'}}})
    outside.npm("trawler", {"1.0.0": {"files": {"cli.js": "options.maxDepth"}, "bin": {"trawl": "cli.js"}}})
    outside.pypi(
        "anthropic", {"1.0.0": {"files": {"anthropic/__init__.py": f"{SDK}\nfrom elsewhere import Anthropic"}}}
    )
    content = base64.b64encode(b"inputs:\n  fetch-depth: {}\n").decode()
    outside.routes["/github/repos/tide/fetch/contents/action.yml"] = {"content": content}
    outside.routes["/github/repos/tide/fetch"] = {"full_name": "tide/fetch"}
    outside.routes["/github/repos/tide/fetch/commits/v1"] = {"sha": "a" * 40}


def fenced(*blocks):
    return "\n\nThen:\n\n".join(f"```python\n{block}\n```" for block in blocks)


@pytest.mark.parametrize(
    "files",
    [
        OWN | {"README.md": fenced("from demo import Client\nc = Client()", "c.fetch('a', attempts=2)\nc.wrong()")},
        OWN
        | {"docs/a.rst": "Use it:\n\n.. code-block:: python\n\n   import demo\n   demo.Client().fetch('a', wrong=1)\n"},
        OWN | {"demo/more.py": '"""\n>>> from demo import Wrong\n"""', "examples/a.py": "import demo\ndemo.wrong()"},
        OWN
        | {
            "CHANGELOG.md": fenced("from demo import Gone"),
            "README.md": f"Before:\n\n{fenced('from demo import Gone')}",
        },
        OWN | {"README.md": "```sh\npip install 'demo[fast]'\npip install 'demo[wrong]'\n```"},
        LOCKED
        | {"Makefile": "a:\n\ttrawl --max 1 --allow-loops --no-colour --keep-going\n\tuv run trawl \\\n --wrong-one"},
        LOCKED
        | {"Procfile": "web: python -m trawl --wrong", "a.sh": "trawl -- --own\ntrawl run job --own\necho trawl --own"},
        LOCKED
        | {
            "Dockerfile": 'CMD ["trawl", "--wrong"]',
            "a.py": 'import subprocess\nsubprocess.run(["trawl", "--all-wrongly"])',
        },
        LOCKED | {"a.sh": "trawl --our-own", "conftest.py": "parser.addoption('--our-own')"},
        WITH_PLUGIN | {"a.sh": "trawl --mesh-size 2\ntrawl --wrong-size"},
        LOCKED | {"pyproject.toml": "[tool.trawl]\ncache-dir = 1\nwrong = 2\n[tool.trawl.tasks]\nmine = 1"},
        LOCKED | {"setup.cfg": "[trawl]\ncache_dir = 1\nwrong = 2\n[other]\nmine = 1"},
        ON_NPM
        | {"a.sh": "npx trawl --max-depth 1\nnpx trawl --wrong", ".trawlerrc.json": {"maxDepth": 1, "wrongKey": 2}},
        {
            "requirements.txt": "",
            ".github/workflows/a.yml": "steps:\n- uses: tide/fetch@v1\n  with:\n    Fetch-Depth: 1\n    wrong: 2",
        },
        {
            "requirements.txt": "anthropic==1.0.0",
            "a.py": CALL.format("", "claude-wrong-1"),
            "b.py": CALL.format("", "claude-new-3"),
        },
    ],
)
def test_a_project(in_project, files):
    texts = {name: json.dumps(own, indent=2) if isinstance(own, dict) else own for name, own in files.items()}
    lines = ((name, at, line) for name, text in texts.items() for at, line in enumerate(text.split("\n"), 1))
    report = in_project(files, hearsay.check_files, ["."])
    found = {(claim.span.file, claim.span.line) for claim in report.claims if claim.verdict == "contradicted"}
    assert found == {(name, at) for name, at, line in lines if "wrong" in line.lower()}


def test_an_unknown_model_is_a_warning_unless_the_host_is_another(in_project):
    def warnings(arguments):
        report = in_project({"requirements.txt": "anthropic==1.0.0", "a.py": CALL.format(arguments, "claude-fine-3")})
        return [each for claim in report.claims for each in claim.warnings]

    assert "claude-fine-2" in warnings("")[0] and warnings("base_url=URL") == []


def test_a_rename_breaks_an_example_that_the_diff_does_not_touch(commit, write, accused):
    commit(OWN | {"README.md": fenced("from demo import Client, Stale")})
    write({"demo/__init__.py": "class Session: ..."})
    assert accused("--diff") == [("README.md", 2)]


def test_an_example_on_a_page_that_calls_itself_made_up_is_left_alone(write, accused):
    example = fenced("from demo import Stale")
    write(OWN | {"README.md": example, "docs/a.md": f"The names on this page are made up.\n\n## Use\n\n{example}"})
    assert accused(".") == [("README.md", 2)]


def test_a_comment_silences_one_kind(write, accused):
    write(LOCKED | {"a.sh": "trawl --wrong # hearsay: ignore[unknown-flag]\ntrawl --wrong # hearsay: ignore[model-id]"})
    assert accused(".") == [("a.sh", 2)]


def test_an_unknown_subcommand_and_a_key_outside_the_schema_are_warnings(in_project):
    script = "trawl haul\ntrawl dredge\ntrawl catch\ntrawl harbour\nrm harbour/a"
    files = {"a.sh": script, "catch/a.txt": "", "pyproject.toml": "[tool.trawl]\ncache_dir = 1\nhaul = 2"}
    report = in_project(LOCKED | files, hearsay.check_files, ["."])
    warned = {(claim.span.file, claim.span.line) for claim in report.claims if claim.warnings}
    assert warned == {("a.sh", 2), ("pyproject.toml", 3)} and not report.totals.contradicted


def test_a_warning_that_a_change_brings_in_is_told_once(commit, write, cli):
    commit({"requirements.txt": "anthropic==1.0.0", "a.py": CALL.format("", "claude-fine-3")})
    write({"a.py": CALL.format("", "claude-fine-3") + "\n", "b.py": CALL.format("", "claude-fine-4")})
    output = cli("check", "--diff").stdout
    assert "does not list claude-fine-4" in output and "does not list claude-fine-3" not in output


def test_a_removed_keyword_breaks_an_example_file(commit, write, accused):
    commit(OWN | {"examples/a.py": "import demo\ndemo.Client().fetch('a', attempts=2)"})
    write({"demo/__init__.py": "class Client:\n    def fetch(self, path): ..."})
    assert accused("--diff") == [("examples/a.py", 2)]


def test_what_could_not_be_checked_is_counted_or_named(in_project):
    files = OWN | {
        "README.md": fenced("import demo\ndemo.Client().fetch('a').anything"),
        ".github/workflows/a.yml": "steps:\n- uses: tide/secret@v1\n  with:\n    any: 1",
        "web/package.json": {"name": "own", "version": "1.0.0", "main": "dist/index.js"},
        "web/README.md": "```js\nimport { any } from 'own';\n```",
    }
    report = in_project(files, hearsay.check_files, ["."])
    assert [use.symbol for use in report.coverage.uses] == ["demo.Client().fetch().anything"]
    assert "tide/secret@v1 were not checked" in str(report.notes) and "built first" in str(report.notes)
