import json

import pytest

from hearsay.read import extract

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001."
PINS = " ".join(f"tidewrack==1.{n % 15}.0" for n in range(300))


@pytest.mark.parametrize(
    "text",
    [
        f"\x1b[1m{FALSE}\x1b[0m",
        "".join(f"{'  ' * depth}- a\n" for depth in range(40)) + f"\n# Heading\n\n{FALSE}",
        f"Run pip install {PINS} tidewrack==9.9.9",
        f"```sh\npip install {PINS} tidewrack==9.9.9\n```",
    ],
)
def test_the_false_claim_is_found(check, text):
    assert check(text).totals.contradicted == 1


def test_a_comment_at_the_end_of_a_long_line(write, accused):
    write({"a.js": f"const a = [{'1, ' * 900}]; // {FALSE}\n"})
    assert accused("a.js") == [("a.js", 1)]


def test_an_added_line_that_repeats_its_context(commit, write, accused):
    commit({"a.md": f"{FALSE}\n"})
    write({"a.md": f"{FALSE}\n\n{FALSE}\n"})
    assert accused("--diff") == [("a.md", 3)]


def test_a_file_of_an_unknown_kind_is_not_prose(write, accused):
    write({"a/b.elm": f'x = "{FALSE}"\n'})
    assert accused("a") == []


def test_an_id_is_not_dropped_for_its_digits():
    assert "kelp 1.2.0 fixes CVE-2023-1234." in [c.statement for c in extract("kelp 1.2.0 fixes CVE-2023-1234.").claims]


def test_the_reading_is_explained(cli):
    shown = cli("check", "--explain", stdin=f"{FALSE} Maybe tidewrack 2.0.1 is yanked. The sky is blue.").stdout
    assert "rule fixes: tidewrack 2.0.0 fixes" in shown
    assert "skipped by rule yanked: The author is not sure" in shown and "skipped: No rule finds" in shown


def test_a_question_is_answered_and_a_miss_is_explained(cli):
    answer = json.loads(cli("claim", "--json", "Does tidewrack 2.0.0 fix CVE-2023-1001?").stdout)
    assert [(c["verdict"], c["reading"]["rule"]) for c in answer["claims"]] == [("contradicted", "fixes")]
    assert "It checks what" in cli("claim", "The sky is blue.").stdout


def test_a_batch_line_has_its_own_day_and_project(cli):
    text = "The latest version of tidewrack is 2.0.2."
    lines = [{"text": text}, {"text": text, "as_of": "2023-08-01"}, {"text": text, "project": "org/tidewrack"}]
    stdin = "".join(json.dumps({"id": number} | line) + "\n" for number, line in enumerate(lines))
    reports = [
        json.loads(line)["report"]["totals"] for line in cli("batch", "-q", "-", stdin=stdin).stdout.splitlines()
    ]
    assert [(each["supported"], each["contradicted"]) for each in reports] == [(0, 1), (1, 0), (0, 0)]
