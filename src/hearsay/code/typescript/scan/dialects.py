"""Tells JavaScript from TypeScript and markup from casts, and finds the scripts of a component."""

import re

from hearsay.code.scans import Scan
from hearsay.code.typescript.scan.walk import uses_in

SCRIPT = re.compile(r"""(?ms)^[ \t]*<script\b((?:[^>"']|"[^"]*"|'[^']*')*)>(.*?)</script>""")
OF_ANOTHER_TYPE = re.compile(r"""\btype=["'](?!module|text/(?:java|type)script)""")
IN_TYPESCRIPT = re.compile(r"""lang=["']?(?:ts|typescript)""")


def scan(code: str, dialect: str) -> Scan | None:
    is_typescript = dialect.endswith(("ts", "tsx", "typescript"))
    if dialect in ("vue", "svelte"):
        code, is_typescript = _scripts_of(code)
    # Angle brackets are elements or casts, and a fence's label may not say which.
    has_markup = not is_typescript or dialect == "tsx"
    first = uses_in(code, is_typescript=is_typescript, has_markup=has_markup)
    return first or uses_in(code, is_typescript=is_typescript, has_markup=not has_markup)


def _scripts_of(component: str) -> tuple[str, bool]:
    """The component with all but its scripts blanked, and whether they are TypeScript."""
    scripts = [script for script in SCRIPT.finditer(component) if not OF_ANOTHER_TYPE.search(script[1])]
    kept = re.sub(r"[^\n]", " ", component)
    for script in scripts:
        kept = f"{kept[: script.start(2)]}{script[2]};{kept[script.end(2) + 1 :]}"
    return kept, any(IN_TYPESCRIPT.search(script[1]) for script in scripts)
