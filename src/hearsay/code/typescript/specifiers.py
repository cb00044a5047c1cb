"""What an import's string may be."""

import re

PACKAGE = re.compile(r"(?:node:)?(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*(?:/[\w./@-]*)?")


def is_package(specifier: str) -> bool:
    """As against a path, an alias such as `@/lib`, or a bundler's virtual module."""
    return bool(PACKAGE.fullmatch(specifier))
