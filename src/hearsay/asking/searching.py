"""The symbols and passages of a release that bear most on a question. It is a search by words, with no model."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from hearsay.asking.releases import Release
from hearsay.model.answers import Entry, Matches, Quoted
from hearsay.model.errors import SourceError
from hearsay.net.concurrency import attempt
from hearsay.pages.terms import in_the_words_of_docs, terms_of
from hearsay.sources.docs.excerpts import Question, excerpts_for
from hearsay.sources.docs.sites import site_of
from hearsay.sources.packages.release_notes import README, texts_of

MOST_ENTRIES, MOST_PASSAGES, SECONDS_FOR_DOCS = 8, 3, 8
IN_NAME, IN_SUMMARY, IN_PARAMETERS, IN_REST = 3.0, 2.0, 1.6, 0.8
POPULARITY = 0.2
BRITISH_OUR = re.compile(r"(?<=[a-z]{3})our(?=s?\b|ed|ing)")
BRITISH_ISE = re.compile(r"(?<=[a-z]{3})is(?=e[sd]?\b|ing|ation)")
OF_AN_ERROR = re.compile(r"(?i)error|exception|warning|raise")
IN_CODE = re.compile(r"(\w+)(?:\(|`|\]\[)")
OF_THE_PAST = re.compile(r"\.(?:v\d|deprecated|legacy|compat)\.")


async def matches(question: str, release: Release) -> Matches:
    entries, (passages, notes) = await asyncio.gather(release.entries(), _passages(question, release))
    mentions = _mentions_among(entries)
    boosts = [_prominence(each, question) * (1 + POPULARITY * math.log1p(mentions[each.name])) for each in entries]
    best = ranked(question, list(map(_fields_of, entries)), boosts)
    return Matches(
        question=question,
        package=release.package.name,
        version=release.version,
        source_url=release.package.url,
        entries=tuple(islice(_varied([entries[at] for at in best], entries), MOST_ENTRIES)),
        passages=tuple(passages),
        notes=(*notes, *([] if entries else ["No names could be read in this release."])),
    )


def _terms(text: str) -> list[str]:
    text = BRITISH_OUR.sub("or", BRITISH_ISE.sub("iz", text))
    return terms_of(re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", text))


def _fields_of(entry: Entry) -> dict[str, float]:
    """Each term with its weight."""
    *owners, name = entry.name.split(".")[1:] or [entry.name]
    summary, _, rest = entry.documentation.strip().partition("\n\n")
    weights = dict.fromkeys(_terms(" ".join([rest[:1500], *owners])), IN_REST)
    weights |= dict.fromkeys(_terms(" ".join(entry.parameters or ())), IN_PARAMETERS)
    weights |= dict.fromkeys(_terms(summary[:300]), IN_SUMMARY)
    for term in (own := _terms(name)):
        weights[term] = weights.get(term, 0) / 2 + IN_NAME * (0.6 + 0.4 / len(own))
    return weights


def _mentions_among(entries: Sequence[Entry]) -> Counter[str]:
    """How many docstrings point to each name. What a library's own docs keep naming is what it is used by."""
    named = Counter(word for entry in entries for word in set(IN_CODE.findall(entry.documentation)))
    return Counter({entry.name: named[entry.name.rpartition(".")[2]] for entry in entries})


def _prominence(entry: Entry, question: str) -> float:
    """What most callers want: a class or a function near the top, not an error's type or a leftover."""
    weight = (1 if entry.kind in ("class", "function") else 0.7) * 0.95 ** entry.name.count(".")
    is_an_error = entry.kind == "class" and (
        entry.name.endswith(("Error", "Warning")) or "exceptions.py" in entry.location
    )
    weight *= 0.5 if is_an_error and not OF_AN_ERROR.search(question) else 1
    return weight * (0.5 if entry.deprecation or OF_THE_PAST.search(entry.name) else 1)


def _varied(best: Sequence[Entry], every: Sequence[Entry]) -> Iterator[Entry]:
    """Twins are shown once. A class stands in for its further members, so that one class does not fill the list."""
    classes = {each.name: each for each in every if each.kind == "class"}
    members_met, twins_shown = Counter[str](), set[tuple[str, str]]()
    for entry in best:
        owner, _, name = entry.name.rpartition(".")
        members_met[owner] += 1
        shown = classes[owner] if owner in classes and members_met[owner] > 2 else entry
        twin = (name if shown is entry else owner.rpartition(".")[2], shown.documentation[:80])
        if twin not in twins_shown:
            twins_shown.add(twin)
            yield shown


def ranked(question: str, documents: Sequence[dict[str, float]], boosts: Sequence[float]) -> list[int]:
    """The places of those that share a term with the question, best first. A rare term counts most."""
    terms = set(_terms(in_the_words_of_docs(question)))
    spread = Counter(term for each in documents for term in terms & each.keys())
    rarity = {term: math.log(1 + len(documents) / count) for term, count in spread.items()}
    scores = [
        boost * sum(weight * each.get(term, 0) for term, weight in rarity.items())
        for each, boost in zip(documents, boosts, strict=True)
    ]
    return sorted((at for at, score in enumerate(scores) if score), key=lambda at: -scores[at])


async def _passages(question: str, release: Release) -> tuple[list[Quoted], list[str]]:
    """With a note on each source that could not be read."""
    lookup, passages, notes = release.lookup, [], []
    texts = await attempt(texts_of(lookup, release.ecosystem, release.package.name, release.version))
    for readme in [] if isinstance(texts, SourceError) else [each for each in texts if README.search(each.title)][:1]:
        paragraphs = [
            each.strip()[:700] for each in readme.text.split("\n\n") if len(each) > 60 and "](" not in each[:80]
        ]
        best = ranked(question, [dict.fromkeys(_terms(each), 1.0) for each in paragraphs], [1] * len(paragraphs))
        passages += [Quoted("README", readme.url, paragraphs[at]) for at in best[:1]]
    if site := site_of(release.ecosystem, release.package):
        try:
            async with asyncio.timeout(SECONDS_FOR_DOCS):
                excerpts, _ = await excerpts_for(lookup, site, Question(question, None, None, release.version))
            passages[:0] = [
                Quoted(" > ".join(each.heading_path[-2:]), each.url, each.text) for each in excerpts.passages[:2]
            ]
        except (SourceError, TimeoutError):
            notes.append(f"The documentation at {site.url} could not be read.")
    return passages[:MOST_PASSAGES], notes
