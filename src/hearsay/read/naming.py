"""How sure it is that a word names a package. One table decides."""

from collections.abc import Callable
from typing import NamedTuple

from hearsay.model import words
from hearsay.model.claims import Naming
from hearsay.model.versions import numbers
from hearsay.read.names import Sort
from hearsay.read.sentence import Mention

DECISIVE: tuple[Sort, ...] = ("command", "form", "link", "called", "column")


class Case(NamedTuple):
    """What is known of one mention of a name."""

    here: bool  # this very place shows it to be a package
    project: bool
    direct: bool
    text: bool  # another place in the text shows it
    listed: bool
    code: bool
    word: bool  # in the dictionary, and not in a code span
    product: bool  # also a server, a runtime or the like
    parts: int  # of its version
    strong: bool  # what is said of it is said of packages
    upgraded: bool
    pair: bool


# The first row that fits decides. None skips it.
ADMISSION: list[tuple[Callable[[Case], object], Naming | None]] = [
    (lambda c: c.here, Naming.SURE),
    (lambda c: c.product, None),
    (lambda c: c.parts == 1 and c.word and not (c.listed and (c.upgraded or c.strong) and not c.pair), None),
    (lambda c: 0 < c.parts < 3 and c.word and not (c.strong or c.upgraded), None),
    (lambda c: (c.project or c.text) and 0 < c.parts < 3 and not (c.strong or c.upgraded), Naming.GUESS),
    (lambda c: c.direct or (c.project and not c.word), Naming.SURE),
    (lambda c: c.project or c.text, Naming.LIKELY),
    (lambda c: c.listed and c.strong, Naming.LIKELY),
    (lambda c: (c.listed or c.code) and c.parts > 1 and (c.strong or c.upgraded), Naming.LIKELY),
    (lambda c: c.listed and c.parts > 2 and not (c.word and c.pair), Naming.LIKELY),
    (lambda c: c.listed and (c.parts or not c.word), Naming.GUESS),
    (lambda c: c.parts == 1, None),
    (lambda c: c.parts > 2 and (c.pair or c.upgraded or c.strong) and not c.word, Naming.LIKELY),
    (lambda c: c.parts > 2 and (not c.word or c.strong or c.pair), Naming.GUESS),
    (lambda c: c.strong and not c.word, Naming.GUESS),
]


def naming_of(mention: Mention, *, is_strong: bool = False) -> Naming | None:
    name = mention.name
    if mention.requirement and not name.refusal:
        return mention.requirement.naming
    if name.refusal or (name.article and not mention.version and not name.own and words.is_english(name.text)):
        return None
    pins = [each.pin for each in name.others if each.pin]
    in_code = any(each.sort == "code" for each in name.own)
    parts = len(numbers(mention.version or ""))
    # In lower case, a product's name is its client's, where the text or the project has that.
    is_client = name.text.islower() and name.has("project", *DECISIVE) and mention.first.kind != "runtime"
    case = Case(
        here=any(each.sort in DECISIVE for each in name.own),
        project=bool(pins) or any(each.sort in DECISIVE for each in name.others),
        direct=any(pin.is_direct for pin in pins) or any(each.sort in DECISIVE for each in name.others),
        text=name.has("text"),
        listed=name.has("listed"),
        code=in_code and (parts > 2 or "_" not in name.text),
        word=words.is_english(name.text) and not in_code,
        product=name.text.lower() in words.PRODUCTS and not is_client,
        parts=parts,
        strong=is_strong,
        upgraded=mention.verb == "upgrades" or (mention.verb == "moves" and parts > 2),
        pair=mention.is_pair and parts != 1,
    )
    naming = next((result for fits, result in ADMISSION if fits(case)), None)
    return min(naming, Naming.LIKELY) if naming and mention.is_inherited else naming
