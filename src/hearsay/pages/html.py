"""HTML and Markdown to sections, cut at headings and at Sphinx's definitions. Only what a reader sees counts."""

import re
from typing import TYPE_CHECKING, NamedTuple

from hearsay.model.text import encoding_of
from hearsay.pages.document import Document, Section

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

UNSEEN = {"script", "style", "template", "noscript", "head", "svg", "iframe", "select", "annotation", "-comment"}
BLOCKS = set(
    (
        "p div li dt dd tr pre br hr blockquote section article ul ol dl table summary figcaption header footer "
        "aside main"
    ).split()
)
HEADINGS = {f"h{level}": level for level in range(1, 7)}
HIDES = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])")
# "fs.rm(path)", "Class: fs.Dir" or "MAX_SIZE", but not "DEP0147: fs.rmdir(path)" or "Introduction".
API_HEADING = re.compile(
    r"(?:(?:Class|Static method|Event|class|new|def|async|function)[: ]+)*"
    r"(?=\S*(?:\w\.\w|\w ?\(|_)|\w+\. \w+\()[\w$]+(?:\. ?[\w$]+)* ?(?:\(.*\))?(?: ?(?:->|→) .*)?(?:\[source\])?"
)
SETTING = re.compile(r"[a-z]+(?:_[a-z]+)* \((?:integer|boolean|string|enum|floating point)\)")
CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
MAX_NESTING = 2000  # the parser takes time by the square of it


def decoded(body: bytes, content_type: str) -> str:
    declared = CHARSET.search(content_type.encode(errors="replace")) or CHARSET.search(body[:3000])
    guessed = encoding_of(body) or "utf-8"
    # Unicode shows in the bytes, whatever the page declares. Browsers read Latin-1 as Windows-1252.
    name = declared[1].decode().lower() if declared and not guessed.startswith("utf") else guessed
    try:
        return body.decode("cp1252" if name in ("iso-8859-1", "latin1") else name, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return body.decode(guessed, "replace")


def from_markdown(text: str, url: str) -> Document:
    import pyromark

    return from_html(pyromark.html(text, options=pyromark.Options.ENABLE_TABLES), url)


def from_html(html: str, url: str) -> Document:
    from selectolax.lexbor import LexborHTMLParser

    for tag in ("div", "span", "ul", "table", "b", "blockquote"):
        if html.count(f"<{tag}>") + html.count(f"<{tag} ") - html.count(f"</{tag}>") > MAX_NESTING:
            raise ValueError("the page is nested too deeply")
    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    styles = re.sub(
        r"@media[^{]{0,200}\{(?:[^{}]{0,300}\{[^{}]*\})*",
        "",
        " ".join(style.text()[:50_000] for style in tree.css("style")),
    )
    rules = re.findall(r"(?:^|(?<=\}))\s*\.([\w-]+)\s*\{([^{}]*)\}", styles)
    reader = _PageBuilder({name for name, body in rules if HIDES.search(body)})
    if tree.body:
        reader.read(tree.body)
    return Document(
        url=url, title=title.text().strip() if title else "", sections=[s for s in reader.sections if s.blocks]
    )


class _Heading(NamedTuple):
    level: int
    text: str
    anchor: str
    is_api: bool = False
    names: tuple[str, ...] = ()


class _PageBuilder:
    def __init__(self, hidden_classes: set[str]) -> None:
        self.hidden_classes = hidden_classes
        self.sections = [Section()]
        self.headings: list[_Heading] = []
        self.words: list[str] = []
        self.rows = 0  # a table's row is one block, whatever its cells hold
        self.anchor = ""
        self.links = 0  # how many links and navigation bars the reading is inside
        self.linked = 0  # the letters of this block that stand in one

    def read(self, root: "LexborNode") -> None:
        waiting: list[tuple[LexborNode, bool]] = [(root, False)]
        while waiting:
            node, is_leaving = waiting.pop()
            if is_leaving:
                self._leave(node)
            elif node.tag == "-text":
                self.words.append(node.text_content or "")
                self.linked += len("".join(self.words[-1].split())) if self.links else 0
            elif self._enter(node):
                waiting.append((node, True))
                waiting += ((child, False) for child in reversed(list(node.iter(include_text=True))))
        self._end_block()

    def _enter(self, node: "LexborNode") -> bool:
        tag = node.tag or "-comment"
        given = node.attributes if tag not in UNSEEN else {}
        classes = (given.get("class") or "").split()
        is_hidden = ("hidden" in given and given["hidden"] != "until-found") or HIDES.search(given.get("style") or "")
        if tag in UNSEEN or is_hidden or not self.hidden_classes.isdisjoint(classes):
            return False
        if tag == "a" and ("headerlink" in classes or "mark" in classes or node.text() in ("#", "¶")):
            self.anchor = (
                (given.get("href") or "").partition("#")[2] if not self.anchor.startswith("module-") else self.anchor
            )
            return False
        if tag == "a" and (target := re.search(r"#([A-Za-z_]\w*(?:\.\w+)+)$", given.get("href") or "")):
            self.sections[-1].links_to.append(target[1])
        if tag in BLOCKS or tag in HEADINGS:
            self._end_block()
        if tag == "section" or tag in HEADINGS:
            self.anchor = given.get("id") or self.anchor
        self.words.append(" " if tag in ("td", "th") else "")
        self.links += _leads_away(node)
        self.rows += tag == "tr" and node.css_first("table, h1, h2, h3") is None
        return True

    def _leave(self, node: "LexborNode") -> None:
        tag = node.tag or ""
        self.rows = 0 if tag == "tr" else self.rows
        self.links -= _leads_away(node)
        if tag in HEADINGS:
            text = " ".join("".join(self.words).split())[:300]
            self._begin(_Heading(HEADINGS[tag], text, self.anchor, bool(API_HEADING.fullmatch(text))))
        elif tag == "dt" and _is_definition(node.parent):
            text, name = " ".join("".join(self.words).split()), node.attributes.get("id") or ""
            depth = 7 + sum(map(_is_definition, _ancestors(node)))
            # Several signatures may share one description.
            same = (
                self.headings[-1]
                if self.headings and self.headings[-1].level == depth and len(self.sections[-1].blocks) <= 1
                else None
            )
            names = (*(same.names if same else ()), *filter(None, [name]))
            self._begin(
                _Heading(depth, text.removesuffix("[source]")[:700], name or (same.anchor if same else ""), True, names)
            )
        elif tag == "dl" and _is_definition(node):
            self._end_block()
            depth = 8 + sum(map(_is_definition, _ancestors(node)))
            self.headings = [heading for heading in self.headings if heading.level < depth]
            self._new_section(is_start=False)
        elif tag in BLOCKS:
            self._end_block(is_code=tag == "pre")

    def _begin(self, heading: _Heading) -> None:
        self.words, self.anchor, self.rows, self.linked = [], "", 0, 0
        above = [each for each in self.headings if each.level < heading.level]
        # Some sites put the name in a heading, an empty definition under it, and the text after both.
        if above and any(name.endswith(f".{above[-1].text.removesuffix('()')}") for name in heading.names):
            above[-1] = above[-1]._replace(names=above[-1].names + heading.names, is_api=True)
        self.headings = [*above, heading]
        self._new_section(is_start=True)
        self.sections[-1].blocks += [heading.text] * bool(heading.text)

    def _new_section(self, *, is_start: bool) -> None:
        api = next((heading for heading in reversed(self.headings) if heading.is_api), None)
        last = self.headings[-1] if self.headings else None
        self.sections.append(
            Section(
                heading_path=tuple(heading.text[:120] for heading in self.headings),
                api_heading=api.text if api else None,
                names=api.names if api else (),
                anchor=last.anchor if last else "",
                is_api_entry=is_start and last is not None and (last is api or last.anchor.startswith("module-")),
            )
        )

    def _end_block(self, *, is_code: bool = False) -> None:
        if self.rows:
            self.words.append(" ")
            return
        if text := " ".join("".join(self.words).split()):
            section = self.sections[-1]
            section.code += [len(section.blocks)] * is_code
            section.navigation += [len(section.blocks)] * (self.linked > 0.75 * len(text.replace(" ", "")))
            section.blocks.append(text)
        self.words, self.linked = [], 0


def _leads_away(node: "LexborNode") -> bool:
    if node.tag == "div":
        return node.attributes.get("role") == "navigation" or node.attributes.get("class") in (
            "navheader",
            "navfooter",
            "toc",
        )
    return node.tag == "nav" or (node.tag == "a" and "href" in node.attributes)


def _is_definition(node: "LexborNode | None") -> bool:
    classes = (node.attributes.get("class") or "").split() if node and node.tag == "dl" else []
    first = node.css_first("dt") if node and "variablelist" in classes else None
    if first and SETTING.match(first.text().strip()):  # DocBook's list of settings
        return True
    return not {
        "py",
        "js",
        "c",
        "cpp",
        "std",
        "function",
        "method",
        "class",
        "attribute",
        "data",
        "exception",
    }.isdisjoint(classes)


def _ancestors(node: "LexborNode") -> "list[LexborNode]":
    found: list[LexborNode] = []
    while (parent := node.parent) and len(found) < 60:
        found.append(node := parent)
    return found
