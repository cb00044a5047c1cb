"""A table's row, or a form of "Key: value" lines, as the sentences that it stands for."""

import re
from collections.abc import Iterable, Iterator

from hearsay.model.patterns import pattern
from hearsay.read.document.sentences import plain
from hearsay.read.entities.mentions import tokens_of

# The first that matches a header gives the column its role.
COLUMNS = {
    "skip": r"^(?:age|adoption|passing|confidence|file|path|location)$",
    "package": (
        r"^(?:affected |vulnerable |npm |python |pypi )?(?:package|library|lib|dependency|dep|module|crate|gem|pkg|"
        r"artifact)s?(?: name)?$"
    ),
    "name": r"^(?:name|component|tool)$",
    "ecosystem": r"^(?:ecosystem|registry|manager|package manager|type|source)$",
    "license": r"licen[sc]e",
    "range": r"^(?:affected|vulnerable)(?: versions?| range)?$",
    "old": r"\b(?:old|from|before|previous|prev|was|current|installed|locked|existing|original)\b",
    "fix": (
        r"(?:fix(?:ed)?|patch(?:ed)?|resolved|safe|secure)(?: in| version| release| by)|first patched|^fix(?:ed)?$|"
        r"^patched$"
    ),
    "latest": r"^latest",
    "advisory": r"cve|ghsa|advisor|vulnerabilit|^ids?$|^fixes|^issues?$|^alerts?$",
    "new": r"\b(?:new|to|after|now|target|updated|upgraded|bumped|pinned|override|resolved)\b",
    "version": r"version|^change$|^update$|^upgrade$|^bump$",
    "score": r"cvss|^score$",
    "severity": r"severity",
    "status": r"status|state|result|action|outcome|\?$",
}
NOT_PACKAGES = pattern(
    r"(?i)\b(?:action|final|stage|docker|image|container|service|engines|uses-with|apt|deb|os|helm|runner|volta)\b"
)
UNRESOLVED = pattern(
    r"(?i)❌|⚠|⏳|🚧|\b(?:not|no|un(?:fixed|patched|resolved)|open|pending|remain\w*|still|defer\w*|ignor\w*|"
    r"accept\w*|mitigat\w*|"
    r"block\w*|skip\w*|held|won'?t|todo|partial\w*|n/a|false positive|vulnerable)\b"
)
FORM_LINE = pattern(r"\W*([A-Za-z][A-Za-z ]{1,24}?)\s*:\s+(\S.*)")


def role_of(header: str) -> str | None:
    header = plain(header).lower().strip("`: ")
    return next((role for role, cue in COLUMNS.items() if re.search(cue, header)), None)


def form_entry(line: str) -> tuple[str, str] | None:
    found = FORM_LINE.fullmatch(line)
    is_short = found and len(found[2].split()) <= 6 and len(found[1].split()) <= 3
    return (found[1], found[2]) if found and is_short and role_of(found[1]) else None


def sentences_for(cells: Iterable[tuple[str, str]]) -> Iterator[str]:
    row: dict[str, str] = {}
    notes = []
    for header, content in cells:
        role, text = role_of(header), plain(content[:600]).replace("`", "")
        if role == "fix" and not _versions(text):
            role = "advisory" if _ids(text) else "status"
        if role in (None, "advisory", "status"):
            notes.append(text)
        if role and text:
            row[role] = f"{row[role]} {text}" if role in row else text
    if NOT_PACKAGES.search(row.get("ecosystem", "")):
        return
    ids = " and ".join(_ids(" ".join(notes)))
    name, via = _name(row.get("package") or row.get("name", ""))
    moves = _versions(" ".join(row.get(role, "") for role in ("package", "version")))
    old = (_versions(row.get("old", "")) or moves[:-1] or [""])[0]
    new = (_versions(row.get("new", "")) or (moves[-1:] if old else []) or [""])[-1]
    plain_version = moves[0] if len(moves) == 1 and not old else ""
    subject = f"`{name}`{via}" if name else "version"
    kind = " npm package" if re.search(r"(?i)npm|^(?:dev|peer)?dependencies$", row.get("ecosystem", "")) else ""
    kind = " PyPI package" if re.search(r"(?i)pypi|pip", row.get("ecosystem", "")) else kind
    if new and new != old and (name or "package" not in row):
        yield (
            f"{'Bumped' if name else 'Moved'} {subject + kind if name else ''} {f'from {old} ' if old else ''}to {new}"
        )
    elif name and (plain_version or old):
        yield (
            f"{'Locked' if 'package' in row and plain_version else 'We use'} {subject}{kind} "
            f"{'at ' * bool(plain_version)}{plain_version or old}"
        )
    elif name:
        yield subject
    release = f"{subject} {new or plain_version or old}" if name else ""
    if name and "license" in row:
        yield f"{release} is licensed under {row['license']}"
    if name and (latest := _versions(row.get("latest", ""))):
        yield f"{subject} {latest[0]} is the latest version"
    if ids and (name or "package" not in row):
        yield from _about_advisories(row, ids, subject, new if new != old else "", " ".join(notes))


def _about_advisories(row: dict[str, str], ids: str, subject: str, new: str, notes: str) -> Iterator[str]:
    fixes = _versions(row.get("fix", ""))
    is_open = UNRESOLVED.search(row.get("status", "")) or re.search(
        r"(?i)\b(?:not|un) ?(?:fixed|patched|resolved)|remains?\b", notes
    )
    if fixes and not is_open:
        yield (
            f"{ids} is fixed in {subject} "
            f"{' and '.join(fixes[-1:] if '→' in row['fix'] or '->' in row['fix'] else fixes)}"
        )
    if is_open:
        yield f"{ids} remains open"
    elif new:
        yield f"{subject} → {new} ({ids})"
    elif not fixes:
        yield f"{ids} {'resolved' if re.search(r'(?i)✅|✔|fixed|resolved|patched', row.get('status', '')) else ''}"
    rating = re.search(r"(?i)\b(?:critical|high|medium|moderate|low)\b", row.get("severity", ""))
    if rating and ids.count("CVE-") <= 1 and ids.count("GHSA-") <= 1:
        yield f"{ids.partition(' ')[0]} is rated {rating[0]}"


def _name(cell: str) -> tuple[str, str]:
    found = re.match(r"\W*?(@?\w[\w./:-]*\w)(?:@\S+)?\s*(?:[=<>~^v]*\d\S*\s*)?(\(.*\)|(?:via|>|→).*)?$", cell)
    if not found:
        return "", ""
    return found[1], " (via another)" if re.search(r"via|through|transitive|from|by|>|→", found[2] or "") else ""


def _versions(cell: str) -> list[str]:
    return [token.text for token in tokens_of(cell) if token.kind == "version"]


def _ids(cell: str) -> list[str]:
    return list(dict.fromkeys(token.text for token in tokens_of(cell) if token.kind == "id"))[:20]
