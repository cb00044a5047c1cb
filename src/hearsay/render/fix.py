"""A fix as Markdown: the report before, what changed, and the report after."""

import difflib
import re

from hearsay.model.fixes import Fix
from hearsay.model.text import counted
from hearsay.render.markdown import escaped, to_markdown
from hearsay.render.words import UNPRINTABLE


def outcome_of(fix: Fix) -> str:
    if not fix.before.totals.contradicted:
        return "Nothing is contradicted, so there was nothing to fix."
    if fix.fixed:
        return f"Fixed in {counted(fix.rounds, 'round')}."
    if fix.after.totals.contradicted:
        return (
            f"Not fixed: {counted(fix.after.totals.contradicted, 'claim')} still contradicted after "
            f"{counted(fix.rounds, 'round')}."
        )
    return "Flagged: the false claims were deleted, not corrected."


def fix_markdown(fix: Fix) -> str:
    parts = [f"## {outcome_of(fix)}", *map(escaped, fix.notes), "## Before", to_markdown(fix.before).rstrip()]
    if fix.rounds:
        lines = list(difflib.unified_diff(fix.original.splitlines(), fix.text.splitlines(), lineterm="", n=1))[2:]
        changes = UNPRINTABLE.sub("", "\n".join(lines))
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", changes)), default=0))
        parts += [
            "## Changes",
            f"{fence}diff\n{changes}\n{fence}",
            "## After",
            to_markdown(fix.after, unfold=True).rstrip(),
        ]
    return "\n\n".join(parts) + "\n"
