"""Which pages are read for a statement of behaviour, and which of their words are shown."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standin.chat import scripted

from hearsay.pages.document import Document, Section
from hearsay.pages.passages import best_passages

FILLER = "".join(f"<p>Basin {n} is emptied by hand. {'It has a stone floor. ' * 20}</p>" for n in range(8))


@pytest.fixture
def site(outside, one):
    Path("vendors.toml").write_text(f'[vendors.Plumbline]\ndocs = "{outside.url}/docs/"')

    def ask(text, pages, **more):
        links = "".join(f"<url><loc>{outside.url}/docs/{name}</loc></url>" for name in pages)
        outside.routes["/docs/sitemap.xml"] = f"<urlset>{links}</urlset>".encode()
        outside.routes |= {f"/docs/{name}": f"<!doctype html>{html}" for name, html in pages.items()}
        return one(text, HEARSAY_VENDORS_FILE="vendors.toml", HEARSAY_ALLOW_HOSTS="127.0.0.1", **more)

    return ask


def test_a_commands_own_page_comes_before_one_with_a_longer_name(site):
    pages = {
        "plumbline-drain-graph": "<h1>Graph</h1><p>Drains of full basins are drawn.</p>",
        "plumbline-drain": "<h1>Drain</h1><p>Full basins are left alone.</p>",
    }
    assert (
        site("In Plumbline, `plumbline drain` empties full basins.", pages).evidence[0].url.endswith("/plumbline-drain")
    )


def test_an_option_is_shown_with_its_description(site):
    option = "<dl><dt>--gently</dt><dd><p>Nothing is spilled.</p></dd></dl>"
    pages = {"plumbline-drain": f"<h1>Drain</h1>{FILLER}{option}{FILLER}"}
    shown = site("In Plumbline, `plumbline drain --gently` empties the basin.", pages).evidence[0].text
    assert "--gently\nNothing is spilled." in shown


@pytest.mark.parametrize(
    ("said", "written"),
    [("tide gauges", "TideGauge"), ("colours", "color"), ("normalised", "normalized"), ("ten", "10")],
)
def test_a_word_is_found_in_the_pages_spelling(site, said, written):
    pages = {"basin": f"<h1>Pools</h1>{FILLER}<p>Nothing is known of {written} here, in any basin.</p>{FILLER}"}
    assert written in site(f"Plumbline lists {said} for a basin.", pages).evidence[0].text


def test_a_quote_cannot_join_the_words_on_two_sides_of_a_code_sample(outside, site):
    pages = {
        "basin": "<h1>Basins</h1><p>A basin is drained by</p><pre>drain(later)</pre><p>the next tide, or never.</p>"
    }

    def judged(model, quote):
        env = scripted(outside, **{model: [{"verdict": "contradicted", "quote": quote}]})
        return site("Plumbline drains a basin at once.", pages, HEARSAY_JUDGE_MODELS=model, **env)

    assert judged("right", "the next tide, or never.").verdict == "contradicted"
    assert judged("joins", "A basin is drained by the next tide").verdict == "unverifiable"
    assert judged("copies", "A basin is drained by […] the next tide").verdict == "unverifiable"


@given(st.lists(st.tuples(st.integers(1, 400), st.sampled_from(["", ".", ". Next"]), st.booleans()), max_size=12))
def test_passages_are_short_and_hold_each_word_once(shapes):
    blocks = [" ".join(f"tide w{at}x{n}{end}" for n in range(length)) for at, (length, end, _) in enumerate(shapes)]
    section = Section(blocks=blocks, code=[at for at, (*_, is_code) in enumerate(shapes) if is_code])
    passages = best_passages([Document(url="u", sections=[section])], "tide", None, "")
    firsts = [word for passage in passages for word in passage.text.replace(".", "").split() if word.endswith("x0")]
    assert bool(passages) == bool(shapes) and all(len(passage.text) <= 750 for passage in passages)
    assert len(firsts) == len(set(firsts))
