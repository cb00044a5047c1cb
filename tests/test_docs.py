import re
import shlex
from pathlib import Path

import click
import pytest

from hearsay.apps.cli import hearsay as command_line
from hearsay.model.settings import VARIABLES, Settings

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text() for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
# These serve for ever, or need an agent, a repository or a download. Their arguments are only parsed.
NOT_RUN = ("web", "--agent-cmd", "--diff", "--github-pr", "osv", "upgrade")


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"(?s)```{language}\n(.*?)```", text)]


@pytest.fixture(autouse=True)
def examples_have_what_they_name(outside):
    outside.pypi("fastapi", {"0.110.0": {}})
    for name in ("pr.md", "texts.jsonl", "advisories.zip"):
        Path(name).touch()
    Path(".claude").mkdir()
    Path("src").symlink_to(ROOT / "src")


@pytest.mark.parametrize(
    "line", [line for block in blocks("sh") for line in block.splitlines() if line.startswith("hearsay ")]
)
def test_commands(cli, line):
    arguments, command = shlex.split(line)[1:], command_line
    if not any(word in arguments for word in NOT_RUN):
        cli(*arguments, status=int(arguments[0] == "cite"))  # the cited page is out of reach here
    while isinstance(command, click.Group):
        command = command.get_command(None, arguments.pop(0))
    assert command.make_context("hearsay", arguments).args == []


@pytest.mark.parametrize("code", blocks("python"))
def test_python(code, capsys):
    exec(code, {})
    assert "fastapi" in capsys.readouterr().out


def test_the_project_settings_example(one):
    Path("hearsay.toml").write_text(*blocks("toml"))
    assert one("`pip install left-kelp buoy`", repo=".").fields.package == "buoy"


def test_every_variable_is_listed_with_its_default():
    rows = re.findall(r"(?m)^\| `([A-Z_]+)` \| `?(.*?)`? \| (.*) \|$", PAGES[ROOT / "docs" / "configuration.md"])
    assert [(name, meaning) for name, _, meaning in rows] == [(each.name, each.help) for each in VARIABLES]
    for (_, shown, _), variable in zip(rows, VARIABLES, strict=True):
        default = getattr(Settings(), variable.field, shown)
        assert shown == ("" if default in (None, ()) else str(default))


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
            assert target.exists() and (
                not anchor or anchor in [each.lower().replace(" ", "-") for each in headings]
            ), (page.name, path)
