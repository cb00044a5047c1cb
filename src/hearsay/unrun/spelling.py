"""Whether a release may know a flag or a key, in any of the forms that programs derive from one spelling."""

import re

from hearsay.sources.packages.vocabulary import Vocabulary, squeezed

SIGNS_OF_SUBCOMMANDS = ("addsubparsers", "addcommand", "subcommand", "subcommands", "invokewithoutcommand")
OPPOSITES = [
    ("allow", "disallow"),
    ("show", "hide"),
    ("enable", "disable"),
    ("with", "without"),
    ("include", "exclude"),
]


def forms_of(word: str) -> set[str]:
    bare = re.sub(r"^no[-_]|^no(?=[A-Z])", "", word)
    first, _, rest = bare.replace("_", "-").partition("-")
    opposites = [other + rest for pair in OPPOSITES for one, other in (pair, pair[::-1]) if first == one and rest]
    return {squeezed(each) for each in (word, bare, f"no{bare}", *opposites)}


def may_know(vocabulary: Vocabulary, word: str, *, is_flag: bool, is_the_tool: bool) -> bool:
    """Most libraries have a word by chance. Outside the tool itself, a flag counts only where it is spelled as one.

    The parsers of npm take a flag of several words from a key in camel case, and some of Python's keep underscores.
    """
    forms, is_of_npm = forms_of(word), vocabulary.url.endswith(".tgz")
    is_plain = (word.isalpha() and word.islower()) or not (is_of_npm or "_" in word)
    if is_flag and any(_is_short_for(form, flag) for flag in vocabulary.flags.split() for form in forms):
        return True
    if is_flag and is_plain and not is_the_tool:
        return False
    return any(f" {form} " in vocabulary.spaced or form in vocabulary.compiled for form in forms)


def _is_short_for(form: str, flag: str) -> bool:
    return flag.startswith(form) or (flag.endswith("-") and form.startswith(flag[:-1]))


def has_subcommands(vocabulary: Vocabulary) -> bool:
    return any(f" {word} " in vocabulary.spaced for word in SIGNS_OF_SUBCOMMANDS)


def is_outside_the_schema(vocabulary: Vocabulary, key: str) -> bool:
    return bool(vocabulary.schema_keys) and squeezed(key) not in vocabulary.schema_keys
