"""Blocks to scenes: each sentence, row and line of code with its mentions and its place in the text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hearsay.model import words
from hearsay.model.claims import Naming, Span
from hearsay.model.deadline import check_time
from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.patterns import pattern
from hearsay.project.manifest_lines import parser_for_file, parser_for_fragment, requirements_by_line
from hearsay.project.requirement import PURL, Requirement, from_purl
from hearsay.read import stance
from hearsay.read.commands import requirements_in
from hearsay.read.document import tables
from hearsay.read.document.blocks import Block, blocks_of
from hearsay.read.document.cleaning import clean
from hearsay.read.document.sentences import Sentence, plain, sentences_of
from hearsay.read.entities.mentions import Mention, Token, ecosystem_by_form, may_name_package, mentions_in, tokens_of
from hearsay.read.scene import Scene, Story

# Words that state the ecosystem of the packages in their sentence.
STATED = {
    "pypi": (
        r"pypi|python (?:\S+ )?(?:package|library)|requirements[\w-]*\.(?:txt|in)|pyproject\.toml|pipfile|"
        r"(?:poetry|uv)\.lock"
    ),
    "npm": (
        r"(?:on|from|in|to|the) npm(?! (?:install|run|ci|test))|(?:npm|node|node\.js|javascript) (?:\S+ )?"
        r"(?:package|library)|package(?:-lock)?\.json"
    ),
    "cargo": r"crates?|cargo\.(?:toml|lock)",
    "rubygems": r"gem|gemfile|rubygems",
    "nuget": r"nuget",
}
ELSEWHERE = pattern(
    r"\b(?:docker\w*|image|apt|apt-get|apk|yum|brew|homebrew|conda|debian|helm|chart|composer|cocoapods|terraform|"
    r"submodule|pre-commit hook|github action|binary|firmware)\b"
)
OWN = r"(?:internal|private|in-house|proprietary|workspace|vendored|local|our own|our fork of)"
OWN_BEFORE = pattern(rf"\b{OWN}(?: (?:npm|python|package|library|dependency|copy of))* `?$")
OWN_AFTER = pattern(rf"`?\W*(?:is )?(?:an? |our )?{OWN}\b|.*\b{OWN} (?:npm |package )?(?:registry|index|pypi|feed)")
DEPENDABOT = {"pip": "pypi", "uv": "pypi", "npm_and_yarn": "npm", "bun": "npm", "cargo": "cargo", "bundler": "rubygems"}
DEPENDABOT |= {"go_modules": "go", "maven": "maven", "gradle": "maven", "nuget": "nuget"}
SHELLS = """sh bash shell zsh fish console shell-session terminal text txt powershell ps1 cmd bat dockerfile
    docker yaml yml
    make makefile diff""".split()
SAID_TO_FAIL = pattern(
    r"(?i)\W*(?:(?:this|that|it|which|but this|the above) )?(?:fail|raise|throw|crash|error|(?:does|did|will|"
    r"wo)\W?n.t work|is wrong|gives? (?:an |this )?error|npm ERR)"
)
ANOTHERS_WORDS = "These may be another's words, quoted."


class SceneBuilder:
    """Reads one text. `file` names it in the spans."""

    def __init__(self, text: str, file: str | None = None) -> None:
        self._cleaned = clean(text)
        self._file = file
        self._line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
        lower = self._cleaned.text.lower()
        said = set(re.findall(r"[a-z]\w*", lower)) | set(re.findall(r"\b[a-z-]{1,20}\.[a-z]{2,6}\b", lower))
        manager = re.search(r"package-manager=(\w+)", lower)
        self._is_elsewhere = bool(manager and DEPENDABOT.get(manager[1]) not in ECOSYSTEMS)
        self.story = Story(
            self._cleaned.text,
            self.span,
            hints=tuple(name for name, each in ECOSYSTEMS.items() if not said.isdisjoint(each.cues.split())),
            ecosystem=DEPENDABOT[manager[1]] if manager and not self._is_elsewhere else None,
        )
        self.scenes: list[Scene] = []
        self._last_of: dict[Block, Scene] = {}
        self._form: list[tuple[Block, Sentence, tuple[str, str]]] = []

    def read(self) -> list[Scene]:
        for block in blocks_of(self._cleaned.text, self._cleaned.ignores):
            if block.kind != "paragraph":
                self._end_form()
            if self._is_shown(block):
                continue
            if block.kind == "code":
                self._read_code(block)
            elif block.kind == "row":
                self._read_row(block, Sentence(block.start, block.start + len(block.text), block.text), block.cells)
            else:
                for sentence in sentences_of(block):
                    self._read_sentence(block, sentence)
        self._end_form()
        return self.scenes

    def read_as_code(self) -> list[Scene]:
        """For a text that is a manifest or a script."""
        self._read_code(Block("code", 0, self._cleaned.text))
        return self.scenes

    def _is_shown(self, block: Block) -> bool:
        above = block.parent
        for _ in range(4):
            if above is None:
                break
            header = self._last_of[above].raw if above in self._last_of else above.text
            if stance.shows_what_follows(plain(header[-300:]), is_code=block.kind == "code" and above is block.parent):
                return True
            above = above.parent
        return block.kind == "code" and (stance.is_log(block.text) or bool(SAID_TO_FAIL.match(block.following.strip())))

    def _read_sentence(self, block: Block, sentence: Sentence) -> None:
        text = plain(sentence.raw)
        if ":" in text and (entry := tables.form_entry(text)):
            if tables.role_of(entry[0]) in {tables.role_of(other[0]) for _, _, other in self._form}:
                self._end_form()
            self._form.append((block, sentence, entry))
        else:
            self._end_form()
            self._add(block, sentence, text)

    def _end_form(self) -> None:
        form, self._form = self._form, []
        if len(form) > 1:
            (block, first, _), last = form[0], form[-1][1]
            self._read_row(block, Sentence(first.start, last.end, first.raw), [entry for _, _, entry in form])
        for block, sentence, _ in form if len(form) == 1 else ():
            self._add(block, sentence, plain(sentence.raw))

    def _read_row(self, block: Block, whole: Sentence, cells: Sequence[tuple[str, str]]) -> None:
        for text in tables.sentences_for(cells):
            self._add(block, whole, " ".join(text.split()))

    def _read_code(self, block: Block) -> None:
        raw = block.text.split("\n")
        is_diff = block.language in ("diff", "patch")
        margin = min((len(line) - len(line.lstrip()) for line in raw if line.lstrip()[:1] in ("+", "-")), default=0)
        signs = [line[margin : margin + 1] if is_diff else "+" for line in raw]
        lines = [
            ("" if sign == "-" else line[margin + 1 :]) if is_diff else line
            for line, sign in zip(raw, signs, strict=True)
        ]
        label = " ".join(
            [block.parent.text[-200:] if block.parent else "", *(line for line in raw[:4] if "++ " in line)]
        )
        lines = [line if not is_diff or not line.startswith(("++ ", "@ ", "iff ", "ndex ")) else "" for line in lines]
        reader = self._file and block.start == 0 and parser_for_file(self._file)
        reader = reader or parser_for_fragment(lines, block.language, label)
        found = requirements_by_line(reader, lines) if reader else {}
        if not block.language or block.language.split()[0] in SHELLS:
            for number, requirement in _commands(lines):
                found.setdefault(number, []).append(requirement)
        for number, line in enumerate(lines if "pkg:" in block.text else ()):
            found.setdefault(number, []).extend(filter(None, map(from_purl, PURL.findall(line))))
        start = block.start
        for number, line in enumerate(raw):
            if found.get(number) and signs[number] == "+":
                first = start + len(line) - len(line.lstrip())
                comment = re.split(r"\s(?:#|//)", line[:600], maxsplit=1)[1:]
                self._add(
                    block,
                    Sentence(first, first + len(line.strip()), line.strip()),
                    "" if found[number][0].tag else "".join(comment).strip(),
                    found[number],
                )
            start += len(line) + 1
        if not reader:
            whole = Sentence(block.start, block.start + len(block.text), block.text)
            self._append(block, whole, "", [], [])

    def span(self, start: int, end: int) -> Span:
        first, last = self._cleaned.original(start), self._cleaned.original(max(start, end - 1)) + (end > start)
        return Span(first, last, bisect_right(self._line_starts, first), self._file)

    def _add(self, block: Block, sentence: Sentence, text: str, given: Sequence[Requirement] = ()) -> None:
        check_time()
        if stance.is_shown(text) and not given:
            self._append(block, sentence, "", [], [Mention("", None, 0, 0, is_package=False)])
            return
        commands, rest = _inline_requirements(text)
        asserted = stance.asserted_length(text)
        tokens = tokens_of(rest)
        mentions = mentions_in(rest, tokens, self.story.known)
        if len(tokens) <= 2 and tokens and not mentions and may_name_package(tokens[0].text, in_code=tokens[0].in_code):
            if len(tokens) == 1 or tokens[1].text == ":":
                mentions = [Mention(tokens[0].text, None, 0, 0, ecosystem=ecosystem_by_form(tokens[0].text))]
        self._qualify(mentions, text, asserted)
        if not (commands and stance.tells_of_failure(text)):
            mentions += [Mention.of(requirement, min(at, asserted)) for at, requirement in commands]
        mentions = sorted([*map(Mention.of, given), *mentions], key=lambda mention: mention.start)
        scene = self._append(block, sentence, rest[:asserted], [t for t in tokens if t.end <= asserted], mentions)
        if asserted < len(text) and not text.startswith("[ ]") and stance.has_only_conditions(text):
            scene.with_conditions = rest
        _give_names(scene)
        self._remember(scene)

    def _qualify(self, mentions: list[Mention], text: str, asserted: int) -> None:
        if not mentions:
            return
        lower = text.lower()
        stated = [name for name, cue in STATED.items() if name in ECOSYSTEMS and re.search(rf"\b(?:{cue})\b", lower)]
        quotations = [found.span() for found in re.finditer(r'"[^"`]* [^"`]*"', text)]
        for mention in mentions:
            if len(stated) == 1 and not mention.ecosystem:
                mention.ecosystem = stated[0]
                mention.naming = max(mention.naming, Naming.LIKELY if mention.version else mention.naming)
            mention.private = bool(OWN_BEFORE.search(lower[: mention.start]) or OWN_AFTER.match(lower, mention.end))
            elsewhere = self._is_elsewhere or (ELSEWHERE.search(lower) and not mention.ecosystem)
            if (elsewhere and mention.key not in self.story.known) or (mention.ecosystem or "npm") not in ECOSYSTEMS:
                mention.is_package = False
            if mention.end > asserted:
                mention.doubt = "The sentence that names the package is not sure of it."
            elif any(start < mention.start < end for start, end in quotations):
                mention.doubt = ANOTHERS_WORDS

    def _append(
        self, block: Block, sentence: Sentence, text: str, tokens: list[Token], mentions: list[Mention]
    ) -> Scene:
        parent = self._last_of.get(block.parent) if block.parent else None
        previous = self.scenes[-1] if self.scenes else None
        mentions = [mention for mention in mentions if (mention.ecosystem or "npm") in ECOSYSTEMS]
        span = self.span(sentence.start, sentence.end)
        doubt = ANOTHERS_WORDS if block.quoted else None
        scene = self._last_of[block] = Scene(
            self.story, block, span, sentence.raw, text, tokens, mentions, parent, previous, doubt
        )
        self.scenes.append(scene)
        return scene

    def _remember(self, scene: Scene) -> None:
        story = self.story
        for mention in scene.asserted:
            known = story.known.get(mention.key)
            is_sound = mention.naming > Naming.GUESS or (mention.version or "").count(".") > 1
            if is_sound and (not known or (mention.private, mention.naming) > (known.private, known.naming)):
                story.known[mention.key] = mention
            if mention.version and mention.role != "bound" and not mention.inherited:
                if len(versions := story.versions.setdefault(mention.key, {})) < 8:
                    versions[mention.version] = None
            if mention.version and mention.role == "old":
                story.old_versions.setdefault(mention.key, mention.version)
            if mention.version and mention.role == "new":
                story.bumps.setdefault((mention.key, mention.version), mention)


def _commands(lines: Sequence[str]) -> Iterator[tuple[int, Requirement]]:
    """Each requirement, with the line that holds its name. A command may go on over several lines."""
    first = 0
    for number, line in enumerate(lines):
        if not line.rstrip().endswith("\\") or number == len(lines) - 1 or number - first > 200:
            parts = lines[first : number + 1]
            for _, requirement in requirements_in(" ".join(p.rstrip().removesuffix("\\") for p in parts), is_code=True):
                yield first + next((i for i, part in enumerate(parts) if requirement.name in part), 0), requirement
            first = number + 1


def _inline_requirements(text: str) -> tuple[list[tuple[int, Requirement]], str]:
    """The commands and bits of manifest in a sentence, and the sentence with them blanked."""
    found: list[tuple[int, Requirement]] = []
    if not re.search(r"install|add|get| i |npx|uvx|bunx|dlx|run|uses:|\": |pkg:|Install", text):
        return found, text

    def read_url(purl: re.Match[str]) -> str:
        found.extend((purl.start(), requirement) for requirement in [from_purl(purl[0])] if requirement)
        return "_" * len(purl[0])

    def read(code: re.Match[str]) -> str:
        content = code[1] or code[2]
        own = [requirement for _, requirement in requirements_in(content, is_code=bool(code[1]))]
        is_fragment = '":' in content or content.startswith("uses:")
        if is_fragment and (reader := parser_for_fragment([content], "", text)):
            own += requirements_by_line(reader, [content]).get(0, [])
        found.extend((code.start(), requirement) for requirement in own)
        if own and not code[1] and not is_fragment:
            # In prose, only the command itself is blanked; the sentence may go on.
            end = content.find(own[-1].name)
            return re.sub(r"\S", "_", content[:end]) + re.sub(r"^\S+", lambda word: "_" * len(word[0]), content[end:])
        return "_" * len(code[0]) if own or re.search(r"\b(?:install|add) ", code[1] or "") else code[0]

    return found, re.sub(r"`([^`]+)`|([^`]+)", read, PURL.sub(read_url, text))


def _give_names(scene: Scene) -> None:
    """A version without a name belongs to the package named before it, in the sentence or around it."""
    for index, mention in enumerate(scene.mentions):
        if mention.name is not None:
            continue
        earlier = [other for other in scene.mentions[:index] if other.name]
        later = [
            other for other in scene.mentions[index + 1 :] if other.name and other.is_package and not other.version
        ]
        owner = earlier[-1] if earlier else later[0] if later else scene.topic()
        version = mention.version or ""
        is_marked = mention.role != "plain" or re.search(
            r"(?i)(?:version|release|\bin|\bv)s? ?`?$", scene.text[: mention.start + 1].rstrip("0123456789")
        )
        if owner is None or not (version.count(".") > 1 or is_marked):
            mention.is_package = False
            continue
        several = len({other.key for other in earlier if other.is_package}) > 1
        doubt = mention.doubt or owner.doubt or ("The sentence names several packages." if several else None)
        is_title = not earlier and not owner.version and scene.block.in_list and not words.is_noun(owner.name or "")
        scene.mentions[index] = replace(
            owner, version=version, start=mention.start, end=mention.end, role=mention.role, doubt=doubt, extra=None,
            pinned=False, inherited=True, naming=Naming.LIKELY if is_title and mention.role == "new" else Naming.GUESS,
        )  # fmt: skip
