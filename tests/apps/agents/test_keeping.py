"""`init` keeps every byte that is not Hearsay's, and `--remove` restores the file."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.apps.agents import AGENTS, setup
from hearsay.project.saved import saved_as

ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
HOOK = st.sampled_from(["true", "make lint && hearsay hook claude-code"]).map(
    lambda line: {"hooks": [{"command": line}]}
)
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "permissions": st.just({"deny": ["Bash(rm:*)", "é"], "n": 1.5}),
        "hooks": st.dictionaries(st.sampled_from(["Stop", "PreToolUse", "Other"]), st.lists(HOOK, max_size=2)),
        "mcpServers": st.dictionaries(st.sampled_from(["own", "hearsay"]), st.just({"command": "mine"})),
    },
)


def there_and_back(data, adding, removing):
    saved = saved_as(data, "a")
    saved = saved_as(saved.bytes_of(adding(saved.text)), "a")
    return saved.text, saved.bytes_of(removing(saved.text))


@given(st.text("aé \n\r#", min_size=1), ENCODINGS)
def test_any_instructions_are_restored(text, encoding):
    changes = [lambda old, remove=remove: setup.instruction(old, remove=remove) for remove in (False, True)]
    added, restored = there_and_back(text.encode(encoding), *changes)
    assert "<!-- hearsay -->" in added and restored == text.encode(encoding)


@given(
    SETTINGS, st.sampled_from([None, 2, "\t"]), st.sampled_from(["", "\n", "\r\n"]), ENCODINGS, st.sampled_from([0, 1])
)
def test_any_settings_are_restored(settings, indent, end, encoding, which):
    data = (json.dumps(settings, indent=indent, ensure_ascii=False).replace("\n", end or "\n") + end).encode(encoding)
    changes = [setup.changes_for(AGENTS["claude-code"], remove=remove)[which][1] for remove in (False, True)]
    added, restored = there_and_back(data, *changes)
    assert "hearsay" in json.dumps(json.loads(added)) and restored == data


@pytest.mark.parametrize("text", ['{"permissions": {"deny": ["a"]}, "permissions": {}}', "{"])
def test_what_cannot_be_kept_is_refused(write, cli, text):
    write({".claude/settings.json": text})
    assert "nothing was written" in cli("init", status=64).stderr
    assert Path(".claude/settings.json").read_text() == text and not Path(".mcp.json").exists()
