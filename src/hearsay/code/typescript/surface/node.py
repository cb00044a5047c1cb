"""The names that Node's own modules really have. Their typings leave some out."""

import json
from functools import cache
from pathlib import Path

TABLE = Path(__file__).parents[3] / "data" / "node_exports.json"
TEST_CONTEXT = "test.TestContext"


@cache
def _table() -> dict[str, dict[str, str]]:
    """By module, then by the major versions that have them. Under "name.prototypes": what its classes hand down."""
    found: dict[str, dict[str, str]] = json.loads(TABLE.read_text("utf-8"))["modules"]
    return found


def exports_of(module: str, major: int | None) -> list[str]:
    """For a version that was not measured, those of the versions on either side of it."""
    groups = _table().get(module, {})
    measured = sorted({int(each) for versions in groups for each in versions.split()})
    around = {
        *[each for each in measured if each <= (major or 0)][-1:],
        *[each for each in measured if each >= (major or 0)][:1],
    }
    wanted = set(map(str, around if major else measured))
    return [name for versions, names in groups.items() if wanted & set(versions.split()) for name in names.split()]


def may_export(module: str, name: str, major: int | None) -> bool:
    """Constants differ between platforms, and some names are there only in a worker or a child process."""
    names = exports_of(module, major)
    return not names or name in names or name.isupper() or name[0] == "_" or module in ("process", "module", "cluster")


def is_exported_anywhere(name: str) -> bool:
    return any(
        name in names.split() for module, groups in _table().items() if "." not in module for names in groups.values()
    )
