import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.model.findings import Passage
from hearsay.pages.anchoring import is_anchored
from hearsay.pages.html import from_markdown
from hearsay.pages.quotes import Searchable

WORDS = st.lists(
    st.sampled_from("the ﬁrst café it’s “quoted” well–known 1,200 3.5% tide — (wall) sea, ebb".split()),
    min_size=5,
    max_size=15,
)
PLAIN = str.maketrans({"’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "ﬁ": "fi", " ": "\n "})


@given(WORDS, st.integers(0, 2100))
def test_a_retyped_sentence_is_found_in_the_pages_own_characters(words, padding):
    sentence = f"Begin {' '.join(words)} end"
    page = Searchable(f"{'é' * padding} {sentence} and more.")
    start, end = page.find(sentence.translate(PLAIN))
    assert page.text[start:end] == sentence


@given(WORDS, st.data())
def test_a_changed_word_is_not_found(words, data):
    at = data.draw(st.integers(0, len(words) - 1))
    changed = [*words[:at], f"{words[at]}x", *words[at + 1 :]]
    assert Searchable(f"Begin {' '.join(words)} end").find(f"Begin {' '.join(changed)} end") is None


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        ("it is not able to go", "it is notable to go"),
        ("costs £5 a day now", "$5 a day now"),
        ("it ran 1.5 times", "it ran 15 times"),
        ("we really can’t", "we really can"),
    ],
)
def test_the_same_letters_are_not_enough(page, quote):
    assert Searchable(page).find(quote) is None


@pytest.mark.parametrize(
    ("markdown", "anchored"),
    [
        ("## `fs.rm(path)`\n\nRemoves it.", True),
        ("## `fsPromises.rm(path)`\n\nRemoves it.", True),
        ("## fs. rm(path)\n\nRemoves it.", True),
        ("## `fs.rm(path)`\n\n### Caveats\n\nRemoves it.", True),
        ("## `fs.rmdir(path)`\n\nUse fs.rm instead.", False),
        ("## `fs.rmSync(path)`\n\nRemoves it.", False),
        ("## DEP0147: `fs.rmdir(path)`\n\nUse `fs.rm` instead.", True),
        ("## Guide\n\nThe fs's rm is handy.", True),
        ("## Guide\n\nUse fs.rmSync.", False),
        ("## Guide\n\nSee [this](fs.html#fs.rm).", True),
        ("## Guide\n\n```\nfs.rm(path)\n```", False),
    ],
)
def test_anchoring(markdown, anchored):
    section = from_markdown(markdown, "").sections[-1]
    passage = Passage(
        "", section.heading_path, section.blocks[-1], section.api_heading, tuple(section.links_to), bool(section.code)
    )
    assert is_anchored(passage, "fs.rm") == anchored
