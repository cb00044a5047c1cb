import json
import tomllib
from pathlib import Path

import yaml

from hearsay import __version__

ROOT = Path(__file__).parents[3]
OWN = {"hooks": [{"type": "command", "command": "true"}]}
FILES = {
    ".claude/settings.json": json.dumps({"model": "m", "hooks": {"Stop": [OWN]}}, indent=4) + "\n",
    ".codex/config.toml": '# mine\nmodel = "m"\n',
    "GEMINI.md": "Be brief.\n",
    "AGENTS.md": "# Rules\r\n\r\nBe kind.\r\n",
    ".pre-commit-config.yaml": "# mine\nrepos:\n-   repo: meta\n    hooks: []\nci: {}\n",
}


def everything():
    return {path.as_posix(): path.read_bytes().decode() for path in Path().rglob("*") if path.is_file()}


def test_the_agents_in_use_are_set_up_and_all_is_undone(cli, write):
    write({name: text.encode() for name, text in FILES.items()})
    for target in ([], ["pre-commit"], ["github"]):
        assert "Wrote" in cli("init", *target).stdout
        assert "already set up" in cli("init", *target).stdout
    now = everything()
    assert now.keys() - FILES.keys() == {
        ".mcp.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".github/workflows/hearsay.yml",
    }
    assert json.loads(now[".claude/settings.json"])["hooks"]["Stop"][0] == OWN and "Hearsay" in now["AGENTS.md"]
    assert (
        tomllib.loads(now[".codex/config.toml"])["mcp_servers"]
        == json.loads(now[".gemini/settings.json"])["mcpServers"]
    )
    assert [each["repo"] for each in yaml.safe_load(now[".pre-commit-config.yaml"])["repos"]] == ["local", "meta"]
    for target in ([], ["pre-commit"], ["github"]):
        cli("init", *target, "--remove")
    assert everything() == FILES


def test_the_first_releases_command_is_brought_up_to_date(cli, write):
    write({".claude/settings.json": {"hooks": {"Stop": [{"hooks": [{"command": "hearsay hook claude-code"}]}]}}})
    cli("init")
    (entry,) = json.loads(Path(".claude/settings.json").read_text())["hooks"]["Stop"]
    assert entry["hooks"][0]["command"] == "hearsay hook claude-code; exit 0"


def test_the_placeholder_is_replaced_later(cli):
    cli("init", "github")
    cli("init", "github", "--action", "o/hearsay@abc")
    assert "uses: o/hearsay@abc" in Path(".github/workflows/hearsay.yml").read_text()


def test_a_broken_file_stops_every_write(cli, write):
    write({".mcp.json": "{oops"})
    assert ".mcp.json cannot be changed safely" in cli("init", "claude-code", status=64).stderr
    assert everything() == {".mcp.json": "{oops"}
    assert "name one of" in cli("init", status=64).stderr


def test_the_plugin_has_what_init_writes(cli):
    def read(path):
        return json.loads(Path(path).read_text())

    cli("init", "claude-code")
    plugin = ROOT / read(ROOT / ".claude-plugin/marketplace.json")["plugins"][0]["source"]
    assert (read(plugin / "hooks/hooks.json"), read(plugin / ".mcp.json")) == (
        read(".claude/settings.json"),
        read(".mcp.json"),
    )
    assert read(plugin / ".claude-plugin/plugin.json")["version"] == __version__


def test_an_empty_file_of_the_users_stays(cli):
    Path("AGENTS.md").touch()
    cli("init")
    assert "hearsay show" in Path("AGENTS.md").read_text()
    cli("init", "--remove")
    assert Path("AGENTS.md").read_bytes() == b""
