"""A row's releases and claims. Its columns say what a sentence would need words for."""

from collections.abc import Iterator
from itertools import zip_longest

from hearsay.model.patterns import pattern
from hearsay.model.words import PRODUCTS, is_english, well_known_on
from hearsay.read.document.sentences import plain
from hearsay.read.document.tokens import Token
from hearsay.read.link.advisories import linked, releases_around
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
LEFT_OPEN = pattern(r"(?i)\b(?:not|un) ?(?:fixed|patched|resolved)|remains?\b")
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
    if NOT_PACKAGES.search(_said(row, "ecosystem")) or (
        cell[1:] and cell[1].kind == "word" and rest[:1].isalpha() and not rest.startswith("via")
    ):
        name.refusal = "is not a package, by its row"
    stated = next((each for each, cue in ECOSYSTEMS.items() if cue.search(_said(row, "ecosystem"))), None)
    is_product = name.text.lower() in PRODUCTS and not stated and not name.has("link", "project")
    if "package" in row.cells and not is_product:
        name.own.append(Evidence("column", "stands in a column of packages", stated))
    return name, cell[0]


def bind(row: Sentence) -> None:
    named = _name(row)
    around = None if named or "package" in row.cells else topic(row)
    if not (name := named[0] if named else around and around.name):
        return
    moves = _of_kind(row, "version", "package", "name", "version")
    old = (_of_kind(row, "version", "old") or moves[:-1])[:1]
    new = (_of_kind(row, "version", "new") or (moves if old else []))[-1:]
    new = [] if old and new and old[0].value == new[0].value else new
    sides: list[tuple[list[Token], Role]] = [(old, "old" if new else "plain"), (new, "new")]
    sides += [([] if old or new else moves[:1], "plain")] if named else []
    is_through = any(each.value in ("via", "through", "transitive", ">", "→") for each in row.cells.get("package", ()))
    doubt = (
        f"The version may be that of the package which brings in {name.text}."
        if is_through
        else around.doubt
        if around
        else ""
    )
    verb: Verb = "upgrades" if new or "package" in row.cells else ""
    for tokens, role in sides:
        for token in tokens:
            row.releases.append(
                Mention(name, token.value.removeprefix("=="), token, token, "row", role, verb,
                        is_pair=bool(old and new), is_inherited=not named, doubt=doubt)
            )  # fmt: skip
    row.names = [Mention(name, None, named[1], named[1], doubt=doubt)] if named and not row.releases else []


def link(row: Sentence) -> Iterator[Draft]:
    about = next(iter(row.releases[-1:] or row.names or ()), None)
    ids = list({token.value: token for token in _of_kind(row, "advisory", "advisory", "status", "notes")}.values())[:20]
    for rule in RULES:
        column = rule.row.split()[-1]
        cell = row.cells.get(column, [])
        value = next((each for each in cell if each.kind in ("version", "number", "date", "license")), None)
        if rule.gives == "fixes_vulnerability" and ids:
            yield from _fixes(row, rule, about, ids) if (column == "fix") == ("fix" in row.cells) else ()
        elif rule.gives == "vulnerability_severity" and len({each.value[:3] for each in ids}) == len(ids) > 0:
            levels = [each for each in cell if each.value in ("critical", "high", "medium", "moderate", "low")]
            yield from (
                Draft(rule, rule.gives, [each], None, {"vulnerability": ids[0].value, "value": each.value})
                for each in levels[:1]
            )
        elif not (about and value and rule.gives) or about.is_inherited:
            continue
        elif rule.gives == "license_is" and value.kind == "license":
            own = [each for each in cell if each.kind == "license"]
            yield Draft(rule, rule.gives, own, about, {"license": row.story.text[own[0].start : own[-1].end]})
        elif rule.gives == "latest_version" and value.kind == "version":
            yield Draft(rule, rule.gives, [value], about, {"version": value.value})
        elif rule.gives == "released_on" and value.kind == "date" and about.version and len(row.releases) == 1:
            yield Draft(rule, rule.gives, [value], about, {"value": value.value})
        elif rule.gives == "requires_runtime" and value.kind in ("version", "number"):
            runtime = "Python" if column == "python" else "Node.js"
            yield Draft(
                rule, rule.gives, [value], about, {"runtime": runtime, "value": ">=" + value.value.lstrip(">=")}
            )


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
