import json
from pathlib import Path

import pytest

CODE = "import oarlock\n\n\ndef go():\n    return oarlock.row(speed=2, pace=1)\n"


@pytest.fixture
def project(outside, write):
    outside.pypi("oarlock", {"1.0.0": {"files": {"oarlock.py": "def row(pace=1): ..."}}})
    write({"requirements.txt": "oarlock==1.0.0\ntidewrack==2.0.1\n", "a.py": CODE, "src/b.py": CODE})


@pytest.mark.parametrize("form", ["terminal", "markdown"])
def test_one_mistake_is_one_finding_and_the_rest_is_folded(project, cli, form):
    shown = cli("check", ".", "--format", form).stdout
    line, marks = (each for each in shown.splitlines() if "speed=2" in each or "^^^" in each)
    assert line.index("speed") == marks.index("^^^^^") and "# hearsay: ignore" in shown
    assert "Also at src/b.py:5." in shown and "Not listed: 2 supported." in shown
    assert (
        "oarlock 1.0.0 exists" not in shown
        and "oarlock 1.0.0 exists" in cli("check", ".", "--format", form, "--all").stdout
    )


def test_annotations(project, cli):
    assert (
        "::error file=a.py,line=5,col=24,endColumn=29,title=Hearsay::" in cli("check", ".", "--format", "github").stdout
    )


def test_only_what_is_not_in_the_baseline_fails(project, cli, write, monkeypatch):
    cli("check", ".", "--write-baseline", "known.json", "--fail-on-contradicted")
    write({"a.py": f"# A new first line.\n{CODE}"})
    monkeypatch.chdir("src")
    options = ("check", "..", "--baseline", "../known.json", "--fail-on-contradicted")
    assert "2 in the baseline" in cli(*options).stdout
    Path("b.py").write_text(CODE + CODE)
    claims = json.loads(cli(*options, "--json", status=2).stdout)["claims"]
    assert [each["in_baseline"] for each in claims if each["verdict"] == "contradicted"] == [True, True, False]


@pytest.mark.parametrize(
    ("content", "words"), [("[", "not a baseline"), ('{"format": "hearsay-baseline", "version": 9}', "upgrade")]
)
def test_a_wrong_baseline_is_named(cli, write, content, words):
    write({"known.json": content})
    assert words in cli("check", "--baseline", "known.json", stdin="a", status=64).stderr
