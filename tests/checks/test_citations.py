import gzip
import json
import os

import pytest
from standin.chat import scripted
from standin.server import Reply

import hearsay
from hearsay.model.errors import InputError

URL = "http://news.example/pier"
SAID = "The pier’s 1,200 planks — all oak — will be relaid by 12% of the town."
TYPED = "The pier's 1,200 planks - all oak - will be relaid"
BODY = (
    f"<p>The council met on a wet evening in the old hall by the sea.</p><p>{SAID}</p><p>It costs 128.45 a plank.</p>"
)
PATHS = {"origin": "/pier", "reader": "/reader/*", "wayback": "/wayback/*"}


def pdf(*pages):
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
    ]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for number, lines in enumerate(pages):
        text = "BT /F 11 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents "
            f"{5 + 2 * number} 0 R>>"
        )
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture(autouse=True)
def site(outside, monkeypatch):
    """The stand-in is also the proxy for plain HTTP, so the page has a public name."""
    monkeypatch.setenv("http_proxy", outside.url)

    def publish(body):
        outside.routes["/pier"] = body
        outside.routes["/reader/*"] = f"Title: Pier\n\nMarkdown Content:\n{body}".encode()
        outside.routes["/wayback/*"] = Reply(body, headers={"Memento-Datetime": "Sun, 01 Mar 2026 12:00:00 GMT"})

    publish(BODY)
    return publish


def cite(quote=TYPED, source=URL, stance="supports", **more):
    return hearsay.check_claim("The pier gets 1.2k planks.", source, quote, stance if quote else None, **more)


def outcomes(result):
    return {rail.path: rail.outcome for rail in result.rails}


def test_verified_on_independent_paths():
    result = cite(stance="contradicts")
    assert (result.finding, result.verdict, result.quote) == ("verified", "contradicted", SAID.partition(" by")[0])
    assert [(rail.found, rail.date) for rail in result.rails] == [(True, None), (True, None), (True, "2026-03-01")]


def test_without_a_quote_the_nearest_sentences_and_missing_numbers():
    result = hearsay.check_claim("12 percent of the town relays 1.2k oak planks at 28.4 each, in 3 weeks.", URL)
    assert (result.finding, result.candidates[0].text, result.missing_numbers) == ("no_quote", SAID, ("28.4", "3"))


def test_a_changed_word_is_shown():
    result = cite(TYPED.replace("oak", "elm"))
    assert (result.finding, result.verdict) == ("quote_not_in_source", "unverifiable")
    assert "all [-elm-] {+oak+}" in result.candidates[0].differences


@pytest.mark.parametrize(
    "quote", ["200 planks - all oak - will be", "The pier's 1,200 planks - all oak - will be rela"]
)
def test_a_quote_stands_on_word_boundaries(quote):
    assert cite(quote).finding == "quote_not_in_source"


def test_one_path_counts_only_when_asked_for(outside):
    assert cite(paths="origin").finding == "one_path_only"
    result = cite(paths="origin", min_paths=1)
    assert result.verdict == "supported" and "one path alone" in " ".join(result.notes)
    assert outside.paths() == ["/pier"]


@pytest.mark.parametrize("source", ["http://me:s3cret@news.example/pier", f"{URL}?X-Amz-Signature=s3cret"])
def test_secrets_in_a_url_reach_no_third_party_and_no_report(outside, source):
    assert "s3cret" not in cite(source=source).to_json()
    assert outside.paths() == ["/pier"]


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>{}</script>",
        "<!-- {} -->",
        "<p hidden>{}</p>",
        '<p style="display: none">{}</p>',
        "<style>.x{{display:none}}</style><p class=x>{}</p>",
    ],
)
def test_hidden_text_does_not_count(site, hidden):
    site(BODY + hidden.format("The lighthouse is to be sold."))
    assert cite("The lighthouse is to be sold.").finding == "quote_not_in_source"


def test_an_echo_of_the_query_does_not_count(site):
    site(f"{BODY}<p>No results for the lighthouse is to be sold</p>")
    assert cite("The lighthouse is to be sold.", f"{URL}?q=the+lighthouse+is+to+be+sold").finding == "source_unreadable"


@pytest.mark.parametrize(
    "page",
    [
        '<div id="app"></div><noscript>Enable JavaScript</noscript>',
        "<h1>Before you continue</h1><p>We use cookies for many good reasons, and so do our partners. Accept all?</p>",
        "<title>Page not found</title>" + "<p>Try one of our other fine pages.</p>" * 60,
        "<p>Just a moment while we make sure that your connection is secure, and that you are not a machine.</p>",
    ],
)
def test_a_wall_is_unreadable(outside, page):
    outside.routes["/pier"] = page
    assert cite(paths="origin").finding == "source_unreadable"


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (Reply(status=503), "failed"),
        (Reply(delay=20), "skipped"),
        (Reply(status=429, headers={"Retry-After": "60"}), "rate_limited"),
        (Reply(headers={"Content-Length": 10**9}), "failed"),
        (Reply(gzip.compress(bytes(40_000_000)), headers={"Content-Encoding": "gzip"}), "failed"),
    ],
    ids=["down", "slow", "429", "huge", "bomb"],
)
@pytest.mark.parametrize("path", PATHS)
def test_two_paths_answer_without_the_third(outside, path, fault, outcome):
    outside.routes[PATHS[path]] = fault
    result = cite()
    assert result.verdict == "supported"
    assert outcomes(result)[path] in (outcome, "skipped")


@pytest.mark.parametrize(
    ("encoding", "declared"), [("cp1252", ""), ("cp1252", '<meta charset="iso-8859-1">'), ("utf-16", "")]
)
def test_encodings(outside, encoding, declared):
    outside.routes["/pier"] = Reply((declared + BODY).encode(encoding), headers={"Content-Type": "text/html"})
    assert cite(paths="origin", min_paths=1).verdict == "supported"


@pytest.mark.parametrize(
    "source", ["arxiv:2601.00001", "2601.00001", "https://arxiv.org/pdf/2601.00001.pdf", "10.48550/arXiv.2601.00001"]
)
def test_an_arxiv_paper_is_read_with_its_page_number(outside, source):
    outside.routes["/arxiv/html/2601.00001"] = f"{BODY}<p>Barnacles are remarkably patient animals.</p>"
    outside.routes["/arxiv/pdf/2601.00001"] = pdf(
        ["An opening page that says nothing of note about anything."],
        ["Barnacles are remark-", "ably patient animals."],
    )
    result = cite("Barnacles are remarkably patient animals.", source)
    assert (result.finding, result.rails[2].page) == ("verified", 2)


def test_arxivs_two_forms_of_metadata_count_as_one(outside):
    outside.routes["/arxiv/abs/hep-th/9901001v2"] = BODY
    outside.routes["/arxiv_api/api/query"] = f"<feed><entry><summary>{BODY}</summary></entry></feed>"
    assert cite(source="arXiv:hep-th/9901001v2").finding == "one_path_only"


def test_a_doi_is_resolved(outside):
    outside.routes["/doi/10.1234/abc"] = Reply(status=302, headers={"Location": URL})
    assert cite(source="doi:10.1234/abc").finding == "verified"


@pytest.mark.parametrize("wrong", [{"source": "/etc/passwd"}, {"quote": "too short"}, {"stance": "likes"}])
def test_bad_arguments(wrong):
    with pytest.raises(InputError):
        cite(**wrong)


def test_the_commands_exit_status(cli):
    assert (
        json.loads(cli("cite", "c", URL, "--quote", TYPED, "--stance", "supports", "--json").stdout)["finding"]
        == "verified"
    )
    assert "Nearest" in cli("cite", "oak planks", URL, status=1).stdout


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (f'According to [the paper]({URL}), "{TYPED}".', ["supported"]),
        (f"> {SAID}\n\n— [The paper]({URL})", ["supported"]),
        (f'They said "{TYPED}".[^1]\n\n[^1]: {URL}', ["supported"]),
        (f'[The paper]({URL}) says "The pier will be pulled down next spring."', ["contradicted"]),
        (f'[The paper]({URL}) says "The pier\'s 1,200 planks … will be relaid".', ["unverifiable"]),
        (
            f'He said "the pier will be pulled down next spring", and you can find tide times at [this page]({URL}).',
            ["unverifiable"],
        ),
        (f'The so-called "great relaying of the pier" is in [the paper]({URL}).', []),
        (f'[The paper]({URL}) reports on "The Great Relaying Of The Pier".', []),
    ],
)
def test_quotations_in_a_text(check, text, verdicts):
    assert [claim.verdict for claim in check(text).claims] == verdicts


def test_a_failed_archive_keeps_an_absence_from_accusing(outside, one):
    outside.routes["/wayback/*"] = Reply(status=503)
    assert one(f'[The paper]({URL}) says "The pier will be pulled down next spring."').cause == "lookup_failed"


DENIED = "It did not find that the pier is unsafe to walk on."


def test_every_view_says_what_was_proved(site, cli):
    site(f"{BODY}<p>{DENIED}</p>")
    shown = cli(
        "cite", "The pier is unsafe for 40 people", URL, "--quote", "the pier is unsafe", "--stance", "supports"
    ).stdout
    assert shown.startswith("Quote found.") and "is the caller's word" in shown and "Supported" not in shown
    assert "It did not find that «the pier is unsafe» to walk on." in shown
    assert 'leaves out a denial in its sentence: "not"' in shown and "a number that the quote lacks: 40" in shown


def test_a_whole_quote_needs_no_warning():
    assert hearsay.check_claim("The pier gets new planks.", URL, SAID, "supports").warnings == ()


@pytest.mark.parametrize(("view", "verdict"), [("supported", "supported"), ("contradicted", "unverifiable")])
def test_a_judge_checks_the_stance(outside, monkeypatch, view, verdict):
    env = scripted(outside, m=[{"verdict": view, "quote": SAID, "reason": "It says so."}]) | {
        "HEARSAY_JUDGE_MODELS": "m"
    }
    with hearsay.Context.create(env=os.environ | env) as context:
        result = hearsay.check_claim("The pier gets new planks.", URL, TYPED, "supports", context=context)
    assert (result.judged, result.verdict, result.finding) == (view, verdict, "verified")


def test_a_changed_number_is_a_misquote_and_is_told_in_words(one):
    claim = one(f'[The paper]({URL}) says "It costs 12845 a plank."')
    assert claim.verdict == "contradicted" and claim.correction.endswith('The source has "128.45" for "12845".')
    assert one(f'[The paper]({URL}) says "{TYPED.replace("1,200", "1200")}".').verdict == "unverifiable"
