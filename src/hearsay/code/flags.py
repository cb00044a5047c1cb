"""Names that programs give to what they have found out about their environment. Only whole words count."""

import re
from functools import lru_cache

WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
OF_VERSIONS = re.compile(r"versions?|ver|major|minor|(?:v|py|python|node)\d+")
OF_THE_ENVIRONMENT = set(
    """platform windows win32 linux darwin macos posix pypy cpython bun deno browser compat legacy
    support supports""".split()
)
STATES = ("available", "installed", "supported")  # before a noun they only describe it
QUESTIONS = ("is", "has", "have", "use", "can")


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in WORD.findall(name))


def speaks_of_a_version(name: str) -> bool:
    return any(map(OF_VERSIONS.fullmatch, words_of(name)))


def is_named_as_a_flag(name: str, *, is_shared: bool) -> bool:
    """A name such as `is_ready` counts only if it `is_shared`: imported, or set for a whole module."""
    words = words_of(name)
    is_a_question = is_shared and len(words) > 1 and words[0] in QUESTIONS
    is_a_state = any(word in STATES for word in (words if words[:1] and words[0] in QUESTIONS else words[-1:]))
    return is_a_question or is_a_state or speaks_of_a_version(name) or not OF_THE_ENVIRONMENT.isdisjoint(words)
