"""A row's releases and claims. Its columns say what a sentence would need words for."""

from collections.abc import Iterator
from itertools import zip_longest

from msgspec.structs import replace

from hearsay.model.patterns import pattern
from hearsay.model.words import PRODUCTS, is_english, well_known_on
from hearsay.read.document.sentences import plain
from hearsay.read.document.tokens import Token
from hearsay.read.link.advisories import linked
from hearsay.read.link.listed_ids import releases_around
from hearsay.read.link.subjects import topic
from hearsay.read.match import Rule
from hearsay.read.names import Evidence, Name
from hearsay.read.rules.rows import BESIDE, RULES
from hearsay.read.sentence import Draft, Mention, Role, Sentence, Verb

NOT_PACKAGES = pattern(
    r"(?i)\b(?:action|final|stage|docker|image|container|service|engines|uses-with|apt|deb|os|helm|runner|volta)\b"
)
UNRESOLVED = pattern(
    r"(?i)❌|⚠|⏳|🚧|\b(?:not|no|un(?:fixed|patched|resolved)|open|pending|remain\w*|still|defer\w*|ignor\w*|accept\w*|"
    r"mitigat\w*|block\w*|skip\w*|held|won'?t|todo|partial\w*|n/a|false positive|vulnerable)\b"
)
LEFT_OPEN = pattern(r"(?i)\b(?:not|un) ?(?:fixed|patched|resolved)|remains?\b|\bneeds?\b")
ECOSYSTEMS = {"npm": pattern(r"(?i)npm|^(?:dev|peer)?dependencies$"), "pypi": pattern(r"(?i)pypi|pip")}


def _said(row: Sentence, *roles: str) -> str:
    return " ".join(token.text for role in roles for token in row.cells.get(role, ()))


def _of_kind(row: Sentence, kind: str, *roles: str) -> list[Token]:
    return [token for role in roles for token in row.cells.get(role, ()) if token.kind == kind]


def _well_known_first(row: Sentence) -> list[Token]:
    """Under a header that does not say what it is."""
    first = [token for token in row.tokens[:1] if token in row.cells.get("notes", ()) and row.block.kind == "row"]
    is_alone = first and row.block.cells[0][1].strip("`*_ ") == first[0].text
    return first if is_alone and well_known_on(first[0].text) and not is_english(first[0].text) else []


def _name(row: Sentence) -> tuple[Name, Token] | None:
    named = row.cells.get("package") or row.cells.get("name") or _well_known_first(row)
    cell = [token for token in named if token.kind != "mark"]
    if not cell or cell[0].kind not in ("word", "identifier", "symbol"):
        return None
    name = row.story.lexicon.name(cell[0].text, cell[0])
    rest = row.story.text[cell[0].end : cell[-1].end].strip("`*_ ")
    has_more_words = cell[1:] and cell[1].kind == "word" and rest[:1].isalpha() and not rest.startswith("via")
    if has_more_words or NOT_PACKAGES.search(_said(row, "ecosystem")):
        name.refusal = "is not a package, by its row"
    stated = next((ecosystem for ecosystem, cue in ECOSYSTEMS.items() if cue.search(_said(row, "ecosystem"))), None)
    is_product = name.text.lower() in PRODUCTS and not stated and not name.has("link", "project")
    if "package" in row.cells and not is_product:
        name.own.append(Evidence("column", "stands in a column of packages", stated))
    return name, cell[0]


def _versions(row: Sentence, *, is_named: bool) -> list[tuple[Token, Role]]:
    """The two sides of a move, by their columns or their order, else the one version of the row's package."""
    loose = _of_kind(row, "version", "package", "name", "version")
    old = next(iter(_of_kind(row, "version", "old") or loose[:-1]), None)
    new = next(reversed(_of_kind(row, "version", "new") or (loose if old else [])), None)
    if old:
        return [(old, "old"), (new, "new")] if new and new.value != old.value else [(old, "plain")]
    if new:
        return [(new, "new")]
    return [(loose[0], "plain")] if loose and is_named else []


def bind(row: Sentence) -> None:
    if named := _name(row):
        owner = Mention(named[0], None, named[1], named[1])
    elif "package" not in row.cells and (around := topic(row)):
        owner = Mention(
            around.name, None, around.first, around.last, around.rule, is_inherited=True, doubt=around.doubt
        )
    else:
        return
    if any(token.value in ("via", "through", "transitive", ">", "→") for token in row.cells.get("package", ())):
        owner.doubt = f"The version may be that of the package which brings in {owner.name.text}."
    versions = _versions(row, is_named=bool(named) or owner.rule == "title")
    verb: Verb = "upgrades" if "package" in row.cells or any(role == "new" for _, role in versions) else ""
    for token, role in versions:
        release = replace(owner, version=token.value.removeprefix("=="), first=token, last=token, rule="row")
        row.releases.append(replace(release, role=role, verb=verb, is_pair=len(versions) == 2))
    row.names = [owner] if named and not versions else []


def link(row: Sentence) -> Iterator[Draft]:
    about = next(iter(row.releases[-1:] or row.names or ()), None)
    ids = list({token.value: token for token in _of_kind(row, "advisory", "advisory", "status", "notes")}.values())[:20]
    for rule in RULES:
        column = rule.row.split()[-1]
        cell = row.cells.get(column, [])
        if rule.gives == "fixes_vulnerability":
            is_its_table = (column == "fix") == ("fix" in row.cells)
            yield from _fixes(row, rule, about, ids) if ids and is_its_table else ()
        elif rule.gives == "vulnerability_severity":
            yield from _rating(rule, cell, ids)
        elif about and not about.is_inherited:
            yield from _of_its_package(row, rule, cell, about)


def _rating(rule: Rule, cell: list[Token], ids: list[Token]) -> Iterator[Draft]:
    level = next((token for token in cell if token.value in ("critical", "high", "medium", "moderate", "low")), None)
    are_aliases = len({advisory.value[:3] for advisory in ids}) == len(ids)
    if level and ids and are_aliases:
        parts = {"vulnerability": ids[0].value, "value": level.value}
        yield Draft(rule, "vulnerability_severity", [level], None, parts)


def _of_its_package(row: Sentence, rule: Rule, cell: list[Token], about: Mention) -> Iterator[Draft]:
    value = next((token for token in cell if token.kind in ("version", "number", "date", "license")), None)
    if not value:
        return
    if rule.gives == "license_is" and value.kind == "license":
        licenses = [token for token in cell if token.kind == "license"]
        yield Draft(rule, rule.gives, licenses, about, {"license": row.story.text[value.start : licenses[-1].end]})
    elif rule.gives == "latest_version" and value.kind == "version":
        yield Draft(rule, rule.gives, [value], about, {"version": value.value})
    elif rule.gives == "released_on" and value.kind == "date" and about.version and len(row.releases) == 1:
        yield Draft(rule, rule.gives, [value], about, {"value": value.value})
    elif rule.gives == "requires_runtime" and value.kind in ("version", "number"):
        runtime = "Python" if rule.row.endswith("python") else "Node.js"
        yield Draft(rule, rule.gives, [value], about, {"runtime": runtime, "value": ">=" + value.value.lstrip(">=")})


def candidates(row: Sentence) -> Iterator[Draft]:
    """A licence or a runtime that has a cell to itself, under a header that does not say what it is."""
    about, notes = next(iter(row.releases[-1:] or row.names or ()), None), row.cells.get("notes", [])
    if not about or about.is_inherited:
        return
    cells = {plain(content) for _, content in row.block.cells}
    for token, following in zip_longest(notes, notes[1:]):
        if token.kind == "license" and token.text in cells:
            yield Draft(BESIDE, "license_is", [token], about, {"license": token.text}).as_candidate()
        elif about.version and following and following.kind == "version" and f"Python {following.text}" in cells:
            parts = {"runtime": "Python", "value": following.value.lstrip(">=")}
            yield Draft(BESIDE, "requires_runtime", [token], about, parts).as_candidate()


def _fixes(row: Sentence, rule: Rule, about: Mention | None, ids: list[Token]) -> Iterator[Draft]:
    if UNRESOLVED.search(_said(row, "status")) or LEFT_OPEN.search(_said(row, "notes", "advisory")):
        return
    moves, doubt = [each for each in row.releases if each.role == "new"], ""
    fixes = _of_kind(row, "version", "fix")
    if fixes and (owner := about or (None if "package" in row.cells else topic(row))):
        for token in fixes[-1:] if _of_kind(row, "arrow", "fix") else fixes:
            fix = Mention(owner.name, token.value, token, token, doubt=owner.doubt)
            yield from linked(rule, ids, [fix])
    if not moves and not fixes and not row.releases and (about or "package" not in row.cells):
        moves, doubt = releases_around(row)
    yield from linked(rule, ids, moves, doubt)
