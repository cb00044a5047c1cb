"""Quotations that are attributed to a link, a footnote, an arXiv id or a DOI."""

import re
from collections.abc import Iterator

from hearsay.model.patterns import pattern
from hearsay.read.document.sentences import plain
from hearsay.read.match import Rule
from hearsay.read.sentence import Draft, Sentence, Story

RULE = Rule(
    "quotation",
    reads={'[It](https://a.example) says "it is shut at night".': 'https://a.example says "it is shut at night".'},
    skips=['See the section "how the valve stays shut" of [the manual](https://a.example).'],
)
URL = r"https?://(?:[^\s()<>\[\]\"]|\([^\s()]{0,80}\)){1,900}"
SOURCE = pattern(
    rf"\[(?P<label>[^\[\]]{{0,300}})\]\((?P<link>{URL})[^()]{{0,200}}\)|"
    rf"\[[^\[\]]{{1,200}}\]\[(?P<reference>[\w -]{{1,40}})\]|\[(?P<footnote>\^?\w{{1,20}})\](?!:)"
    rf"|(?P<bare>{URL}|(?i:arxiv): ?[\w./-]+\d|(?i:doi): ?10\.\d{{4,9}}/[^\s)]+)"
)
QUOTATION = pattern(r'(?<![\w=(])"(?=\S)([^"]{15,1100})"')
SAYS = pattern(
    r"(?i)\b(?:sa(?:ys?|id)|stat(?:es?|ed|ing)|wr(?:ites?|ote)|not(?:es?|ed)|report(?:s|ed)?|warn(?:s|ed)?|"
    r"conclude[sd]?|explain(?:s|ed)?|"
    r"reads?|puts? it|finds?|found|argue[sd]?|recommends?|advises?|confirms?|told|observe[sd]?|according to|per|"
    r"quot\w+|in the words of)\b"
)
NOT_A_QUOTATION = pattern(
    r"(?i)(?:so-called|called|titled|entitled|named|section|chapter|heading|headed|see|under|in|on|search for|"
    r"basically|essentially|"
    r"effectively|roughly|in effect|more or less|message|error|label\w*|not(?: \w+)?|n't \w+|never \w+)[,:]? $"
)
ONLY_POINTS = pattern(r"[\s.,:(*_–—-]*(?:(?i:source|from|via|in|according to|per|says|writes):? (?:the )?)?")
ATTRIBUTION = pattern(r"\s*(?:[-–—]{1,2}|\(|(?i:\W{0,2}(?:source|from|via)\b)|\[[^\]]*\]\S*\s*$)")


def drafts(sentence: Sentence) -> Iterator[Draft]:
    raw = " ".join(sentence.raw.split())
    sources = list(_sources(sentence, raw))
    if sentence.block.quoted and sentence.block.kind == "paragraph" and not sources:
        yield from _block_quote(sentence, raw)
        return
    for found in QUOTATION.finditer(re.sub(r"`[^`]*`", lambda code: code[0].replace('"', "'"), raw)):
        quote, before = plain(found[1]).replace("`", "").rstrip(","), raw[: found.start()]
        own = [(url, at) for url, at in sources if at.end() <= found.start() or at.start() >= found.end()]
        in_label = any(at.start() < found.start() < at.end() for _, at in sources)
        if not own or in_label or _is_title(quote) or NOT_A_QUOTATION.search(plain(before) + " "):
            continue
        url, at = min(own, key=lambda each: min(abs(each[1].end() - found.start()), abs(each[1].start() - found.end())))
        is_beside = ONLY_POINTS.fullmatch(raw[min(at.end(), found.end()) : max(at.start(), found.start())])
        if SAYS.search(plain(before + raw[found.end() :])) or (is_beside and len(quote.split()) > 6):
            is_sure = (is_beside or _is_its_speaker(at, found, raw)) and len({url for url, _ in own}) == 1
            doubt = "" if is_sure else "The link may not be what the words are quoted from."
            yield _draft(sentence, url, quote, doubt, found[1])


def _is_its_speaker(source: re.Match[str], quotation: re.Match[str], raw: str) -> bool:
    comes_just_before = source.end() <= quotation.start() and len(raw[source.end() : quotation.start()].split()) <= 8
    return comes_just_before and bool(SAYS.search(raw[max(0, source.start() - 20) : quotation.start()]))


def _is_title(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 3]
    return len(text.split()) < 4 or sum(word[0].isupper() for word in long_words) > 0.7 * len(long_words)


def _sources(sentence: Sentence, text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for found in SOURCE.finditer(text):
        url = (
            found["link"]
            or (found["bare"] or "").rstrip(".,;:")
            or sentence.story.once(_definitions).get(found["reference"] or found["footnote"])
        )
        if url:
            yield url, found


def _definitions(story: Story) -> dict[str, str]:
    lines = re.findall(r"(?m)^ {0,3}\[(\^?[\w -]{1,40})\]:? (.{1,900})", story.text)
    found = {label: source for label, rest in lines if (source := SOURCE.search(rest))}
    return {label: each["link"] or (each["bare"] or "").rstrip(".,;") for label, each in found.items()}


def _block_quote(sentence: Sentence, raw: str) -> Iterator[Draft]:
    block = sentence.block
    last_line = block.text[-900:].rpartition("\n")[2]
    # Inside the quotation, a bare link may be one that the quoted words themselves give.
    ends = [block.following] if last_line.lstrip("> ").startswith("[") else [last_line, block.following]
    after = [text for text in ends if ATTRIBUTION.match(text) and len(plain(text).split()) <= 16]
    lead_in = sentence.parent.raw if sentence.parent and sentence.parent.raw.endswith(":") else ""
    is_introduced = SAYS.search(plain(lead_in)) or re.match(r"(?i)from\b", lead_in)
    urls = [url for text in ([*after, lead_in] if is_introduced else after) for url, _ in _sources(sentence, text)]
    quote = plain(raw).replace("`", "").strip('" ')
    if urls and len(quote) >= 15 and not quote.endswith("?") and not _is_title(quote):
        yield _draft(sentence, urls[0], quote, "" if len(set(urls)) == 1 else "The quotation has several links.", raw)


def _draft(sentence: Sentence, url: str, quote: str, doubt: str, written: str) -> Draft:
    first, place = sentence.pointing_at(written, sentence.raw.find(written))
    return Draft(RULE, "citation", first, None, {"source": url, "value": quote}, doubt, place=place)
