"""The fenced blocks of a text that are offered as working code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from hearsay.model import symbols
from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern
from hearsay.model.pins import Pin
from hearsay.project.source_files import Snippet
from hearsay.read.link.libraries import owns
from hearsay.read.link.subjects import topic
from hearsay.read.sentence import Sentence, Story

PYTHON_FENCES = ("python", "py", "python3", "pycon")
JAVASCRIPT_FENCES = ("js", "javascript", "ts", "typescript", "mjs", "cjs", "jsx", "tsx")
LONGEST_SNIPPET = 40_000
SHOWN_AS_WRONG = pattern(
    r"(?m)(?:#|//)(?:\W*(?i:bad|old|before|don't|error|was)\b|.*(?:❌|✗|\b[A-Z]\w*Error\b|\b(?i:wrong|broken|incorrect|"
    r"fails?|raises|throws|no longer|removed|deprecated|pseudo\w*|hypothetical|propos\w+|"
    r"(?:does not|doesn't) (?:work|exist))\b))"
)
PROMPT = pattern(r"\s*(?:>>>|\.\.\.)(?: |$)")
NAMES_RUNTIME = pattern(r"(?i)\b(?:python|node(?:\.?js)?) v?\d")


def snippets_in(sentences: Iterable[Sentence]) -> Iterator[Snippet]:
    for sentence in sentences:
        block = sentence.block
        if block.kind != "code" or block.quoted or not ("import" in sentence.raw or "require(" in sentence.raw):
            continue
        dialect = re.split(r"[\s{,]", block.language)[0]
        ecosystem = "pypi" if dialect in PYTHON_FENCES else "npm" if dialect in JAVASCRIPT_FENCES else None
        if ecosystem and len(sentence.raw) <= LONGEST_SNIPPET and not SHOWN_AS_WRONG.search(sentence.raw):
            yield _snippet(sentence, ecosystem, dialect)


def _snippet(sentence: Sentence, ecosystem: str, dialect: str) -> Snippet:
    lines = sentence.raw.split("\n")
    margins = margins_of(lines)
    starts = list(accumulate((len(line) + 1 for line in lines), initial=sentence.block.start))

    def offset(line: int, column: int) -> int:
        at = starts[line] + margins[line] + column
        return sentence.story.span(at, at).start

    code = "\n".join(line[margin:] for line, margin in zip(lines, margins, strict=True))
    names_runtime = sentence.story.once(_names_a_runtime)
    return Snippet(ecosystem, dialect, code, offset, partial(_stated, sentence, ecosystem), names_runtime)


def _names_a_runtime(story: Story) -> bool:
    return bool(NAMES_RUNTIME.search(story.text))


def margins_of(lines: Sequence[str]) -> list[int]:
    """Where the code starts in each line: after the block's indentation, or after a prompt."""
    if any(line.lstrip().startswith(">>> ") for line in lines):
        return [found.end() if (found := PROMPT.match(line)) else len(line) for line in lines]
    return [min(len(line) - len(line.lstrip()) for line in lines if line.strip())] * len(lines)


def _stated(sentence: Sentence, ecosystem: str, top: str) -> Pin | None:
    name = symbols.distribution_of(top) if ecosystem == "pypi" else top
    around, story = topic(sentence), sentence.story
    if around and around.version and not around.doubt and (owns(around, top) or around.name.text == name):
        return Pin(ecosystem=ecosystem, name=around.name.text, range=around.version, basis="text")
    if not (evidence := story.lexicon.shown.get(loose_name(name))):
        return None
    is_private, releases = any(each.is_private for each in evidence.values()), story.releases.get(loose_name(name), {})
    versions = [version for version, each in releases.items() if each.role == "new"] or list(releases)
    if len(versions) == 1 and not is_private:
        return Pin(ecosystem=ecosystem, name=name, range=versions[0], basis="text")
    return Pin(ecosystem=ecosystem, name=name, basis="guess", is_private=is_private)
