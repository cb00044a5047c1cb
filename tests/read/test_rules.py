"""Every rule's examples."""

import pytest

from hearsay.read import extract
from hearsay.read.link import citations, taste
from hearsay.read.match import Rule
from hearsay.read.rules import advisories, mentions, packages, rows, symbols, together

DECLARED = [
    each
    for module in (advisories, mentions, packages, rows, symbols, together, citations, taste)
    for each in vars(module).values()
]
RULES = {
    rule: None for each in DECLARED for rule in (each if isinstance(each, list) else [each]) if isinstance(rule, Rule)
}


def test_each_rule_has_its_own_id_and_an_example():
    assert len({rule.id for rule in RULES}) == len(RULES) > 60
    assert [rule.id for rule in RULES if not rule.reads and not rule.skips] == ["thing"]


@pytest.mark.parametrize(
    ("rule", "text"), [(rule, text) for rule in RULES for text in rule.reads], ids=lambda each: getattr(each, "id", "")
)
def test_reads(rule, text):
    claims = {claim.statement: claim.reading.rule for claim in extract(text).claims}
    assert rule.reads[text] in claims, claims
    assert claims[rule.reads[text]] == rule.id or rule in mentions.CALLED


@pytest.mark.parametrize("text", [text for rule in RULES for text in rule.skips])
def test_skips(text):
    said = [
        c.statement
        for c in extract(text).claims
        if c.type != "vulnerability_exists" and c.reading.rule not in mentions.BY_ID and not c.reading.only_if_false
    ]
    (rule,) = {rule for rule in RULES if text in rule.skips}
    assert (extract(text).claims if rule.id in mentions.BY_ID else said) == []
