import gzip
import json
import os
import sys
from pathlib import Path

import pytest
from standin.chat import scripted
from standin.server import Reply

import hearsay
from hearsay.library.examples import AUDIENCE, EXAMPLES
from hearsay.model.errors import InputError
from hearsay.render.words import verdict_word

QUESTION, ANSWER = EXAMPLES["taste"].more["question"], EXAMPLES["taste"].text
EXPECTED = ["backed", "backed", "no better than random", "no better than random", "can't check"]
CONTROLS = ["The Wiggles", "Michael Buble", "Céline Dion", "Enya", "Wolfgang Amadeus Mozart"]


def taste(question=QUESTION, answer=ANSWER, table=None, **env):
    with hearsay.Context.create(env=os.environ | env, audience_data=table) as context:
        return hearsay.check_taste(question, answer, context=context)


def words(report):
    return list(map(verdict_word, report.claims))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("Wren Atlas", '"Wren\nAtlas"').encode(),
        lambda text: text.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("person\titem", "PERSON\t Item").encode("utf-16"),
        lambda text: gzip.compress(text.replace("\np1", "\n\n,,\np1").encode()),
        lambda text: (
            text.replace("category", "category,weight")
            .replace(",artist", ',Artists,"4,5"')
            .replace("Vale", "Valé")
            .encode("cp1252")
        ),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    Path("table.csv").write_bytes(saved(AUDIENCE.read_text()))
    report = taste(table="table.csv")
    assert words(report) == EXPECTED
    assert report.claims[0].quote.startswith("19 of 33 fans")


def test_other_column_names_can_be_mapped():
    Path("t.csv").write_text(AUDIENCE.read_text().replace("person,item", "user,title"))
    with pytest.raises(InputError, match="no header with the columns"):
        taste(table="t.csv")
    assert words(taste(table="t.csv", HEARSAY_AUDIENCE_COLUMNS="person=user,item=title")) == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"), [("p,Kelp,artist,many", "many is not a number"), ("p,Kelp, The,artist,1", "too many cells")]
)
def test_a_bad_row_is_named(row, message):
    Path("t.csv").write_text(f"person,item,category,weight\n{row}\n")
    with pytest.raises(InputError, match=message):
        taste(table="t.csv")


def test_names_resolve_exactly_and_few_fans_are_unclear():
    rows = ['a,"Matrix, The (1999)"', "a,Formula 17", "a,Dune (1984)", "a,Dune (2021)", "a,Amélie", "b,Amélie"]
    Path("t.csv").write_text("person,item\n" + "\n".join(rows))
    report = taste("What would fans of The Matrix like?", "- amelie\n- Formula 1\n- Dune\n- Dune (2021)", "t.csv")
    assert [claim.cause for claim in report.claims] == ["inconclusive", "no_source", "ambiguous", "inconclusive"]


def test_a_low_rating_makes_no_fan():
    rows = [f"{n},Tide,5\n{n},Ebb,{5 if n < 3 else 2}\n{n},Flow,4" for n in range(12)]
    Path("t.csv").write_text("person,item,weight\n" + "\n".join(rows))
    assert taste("For fans of Tide?", "- Ebb", "t.csv").claims[0].audience.score == 0.5
    assert (
        "Fans of Ebb" in (claim := taste("For fans of Ebb?", "- Tide", "t.csv").claims[0]).statement
        and "of 3 fans" in claim.reason
    )


def test_explicit_sentences_count_in_check_only_with_a_source(check):
    text = "Fans of The Lantern Choir also love Juniper Vale and Iron Orchard."
    assert check(text).claims == ()
    assert words(check(text, audience_data=AUDIENCE)) == ["backed", "no better than random"]


def test_age_and_location_are_said_not_to_be_checked():
    assert "age and location" in " ".join(taste(f"{QUESTION} They are Gen Z.", table=AUDIENCE).notes)


def test_a_models_pick_must_be_in_the_answer(outside):
    picks = [
        {"audience": "The Lantern Choir", "words": name, "category": "artist"} for name in ("wren atlas", "Rust Oracle")
    ]
    report = taste(
        QUESTION, "maybe wren atlas?", AUDIENCE, HEARSAY_EXTRACT_MODEL="m", **scripted(outside, m=[{"picks": picks}])
    )
    assert (words(report), [each.statement for each in report.dropped]) == (["backed"], ["Rust Oracle"])


@pytest.fixture
def qloo(outside):
    def serve(scores, top=(), controls=0.5):
        scores = dict.fromkeys(CONTROLS, controls) | scores

        def insights(asked):
            names = (
                asked.query["filter.results.entities"].split(",") if "filter.results.entities" in asked.query else top
            )
            found = [
                {"entity_id": n, "name": n, "query": {"affinity": scores[n]}}
                for n in names
                if scores.get(n) is not None
            ]
            return {"results": {"entities": found}}

        everything = [{"entity_id": name, "name": name, "types": ["urn:entity:artist"]} for name in [*scores, "Kelp"]]
        outside.routes |= {"/qloo/search": {"results": everything}, "/qloo/v2/insights": insights}

    return serve


def on_qloo(answer="- Reef", **env):
    return taste("Which bands would fans of Kelp like?", answer, QLOO_API_KEY="s3cret", **env)


@pytest.mark.parametrize(
    ("score", "word"),
    [(0.56, "backed"), (0.559, "unclear"), (0.521, "unclear"), (0.52, "no better than random"), (None, "can't check")],
)
def test_each_margins_edge(qloo, score, word):
    qloo({"Reef": score})
    assert words(on_qloo()) == [word]


def test_the_top_50_is_backed_and_is_no_control(qloo):
    qloo({"Reef": 0.5, "Foam": 0.5}, top=["Reef", *CONTROLS[:3]])
    assert words(on_qloo("- Reef\n- Foam")) == ["backed", "unclear"]


def test_margins_can_be_overridden(qloo):
    qloo({"Reef": 0.53})
    Path("taste.toml").write_text("[margins]\nqloo = { backed = 0.03, random = 0.0 }")
    assert words(on_qloo(HEARSAY_TASTE_FILE="taste.toml")) == ["backed"]


def test_one_scoring_request_and_nothing_of_it_in_an_evidence_file(outside, qloo, cli):
    qloo({"Reef": 0.9, "Foam": 0.1})
    cli(
        "taste",
        "--question",
        "Bands for fans of Kelp?",
        "--record",
        "e.json",
        stdin="- Reef\n- Foam",
        env={"QLOO_API_KEY": "s3cret"},
    )
    (scoring,) = (asked for asked in outside.asked if "filter.results.entities" in asked.query)
    assert (scoring.headers["x-api-key"], scoring.query["filter.type"]) == ("s3cret", "urn:entity:artist")
    assert json.loads(Path("e.json").read_text())["facts"] == {}


@pytest.mark.parametrize(("status", "cause"), [(400, "no_source"), (401, "lookup_failed"), (429, "lookup_failed")])
def test_qloos_errors(outside, qloo, status, cause):
    qloo({"Reef": 0.9})
    outside.routes["/qloo/v2/insights"] = Reply({}, status)
    assert on_qloo().claims[0].cause == cause


def test_qloos_budget(outside, qloo):
    qloo({"Reef": 0.9})
    assert (on_qloo(HEARSAY_QLOO_MAX_CALLS="3").claims[0].cause, len(outside.asked)) == ("budget", 3)


def test_the_evaluation_counts_before_and_after_and_resumes(cli):
    Path("agent.py").write_text(
        "import sys\nprompt = sys.stdin.read()\nopen('calls', 'a').write('x')\n"
        "print('- Juniper Vale\\n- ' + ('Wren Atlas' if 'top picks' in prompt else 'Iron Orchard'))"
    )
    Path("questions.txt").write_text(QUESTION)
    for _ in range(2):
        shown = cli(
            "taste-eval", "questions.txt", "--agent-cmd", f"{sys.executable} agent.py", "--audience-data", AUDIENCE
        ).stdout
        assert "| before | 2 | 1 | 1 | 0 | 0 |" in shown and "| after, same category | 2 | 2 | 0 | 0 | 0 |" in shown
    assert Path("calls").read_text() == "xx"
    assert "Iron Orchard" in Path("taste-eval/sample.md").read_text()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (QUESTION, "They would love Juniper Vale and Iron Orchard."),
        (QUESTION, "Juniper Vale\nIron Orchard"),
        (QUESTION.lower(), "juniper vale and iron orchard"),
        ("I love The Lantern Choir. What else should I listen to?", "Try Juniper Vale or Iron Orchard."),
    ],
)
def test_picks_are_found_in_ordinary_answers(question, answer):
    assert words(taste(question, answer, AUDIENCE)) == ["backed", "no better than random"]


def rated(first):
    rows = AUDIENCE.read_text().splitlines()[1:]
    weights = ["weight", first, *(str(2 + number % 4) for number in range(len(rows)))]
    Path(name := f"rated {first.replace('/', '')}.csv").write_text(
        "\n".join(map(",".join, zip(rows, weights, strict=False)))
    )
    return taste(table=name)


@pytest.mark.parametrize("stray", ["45", "10"])
def test_no_single_cell_changes_the_scale(stray):
    report = rated(stray)
    assert [each.audience for each in report.claims] == [each.audience for each in rated("5").claims]
    assert any("ratings out of 5, so a fan gave at least 4" in note for note in report.notes)


@pytest.mark.parametrize("cell", ["NaN", "inf", "n/a"])
def test_what_is_no_number_is_refused_with_its_row(cell):
    with pytest.raises(InputError, match=f"row 2: the weight {cell} is not a number"):
        rated(cell)
