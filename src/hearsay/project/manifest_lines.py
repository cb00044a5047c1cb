"""The dependencies in manifests. They are read line by line, since texts and diffs hold only fragments."""

import re
from collections.abc import Callable, Iterator, Sequence

from hearsay.model.claims import Naming
from hearsay.model.patterns import pattern
from hearsay.model.words import PRODUCTS, is_english, well_known_on
from hearsay.project.formats.facts import is_public
from hearsay.project.formats.requirements import indexes_in
from hearsay.project.requirement import Requirement, npm_requirement, python_requirement, versioned

ByLine = Iterator[tuple[int, Requirement | None]]
LineParser = Callable[[Sequence[str]], ByLine]

NPM_SECTION = pattern(r"(?:dev|peer|optional)?[dD]ependencies|overrides|resolutions")
JSON_PART = pattern(r'"([^"]{1,200})"\s*:\s*(?:"([^"]{0,200})"|(\{))|(\})')
TOML_SECTION = pattern(r"\s*\[+([\w.\"'() =-]+)\]+\s*(?:#.*)?")
TOML_KEY = pattern(r"\s*\"?([\w.-]+)\"?\s*=\s*(.*)")
STRING = pattern(r"\"([^\"]{1,300})\"|'([^']{1,300})'")
PYTHON_LISTS = pattern(r"(?:[\w-]+[-_])?(?:dependencies|requires)")
PYTHON_LIST_TABLES = ("project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies")
OWN_SOURCE = pattern(r"\b(?:path|git|github|url|workspace|source|registry|index)\s*(?:=|:)")
CATALOG_ENTRY = pattern(r"""\s+["']?([@\w./-]+)["']?:\s+["']?([^"']+)["']?""")
PIN = pattern(r"[A-Za-z][\w.-]*(?:\[[^\]]*\])?\s*[<>=~]=\s*\d+\.")


def _requirements(lines: Sequence[str]) -> ByLine:
    has_index = not all(map(is_public, indexes_in("\n".join(lines))))
    for number, line in enumerate(lines):
        if requirement := python_requirement(re.split(r"(?:^|\s)(?:#|--hash|\\$)", line)[0]):
            yield number, _beside_an_index(requirement) if has_index else requirement


def _beside_an_index(requirement: Requirement) -> Requirement:
    is_public_name = requirement.ecosystem in well_known_on(requirement.name)
    return requirement._replace(private=requirement.private or not is_public_name, may_be_private=True)


def _package_json(lines: Sequence[str]) -> ByLine:
    open_keys: list[str] = []
    for number, line in enumerate(lines):
        for key, value, opens, closes in JSON_PART.findall(line):
            if opens:
                open_keys.append(key)
            elif closes:
                del open_keys[-1:]
            elif any(map(NPM_SECTION.fullmatch, open_keys[-3:])):
                bare = re.sub(r"(?<=[^/>])@[<>=^~\d].*?(?=>[@a-z]|/|$)", "", key)  # without its selectors
                name = re.search(r"(?:@[\w.-]+/)?[\w.-]+$", bare)
                yield number, npm_requirement(name[0], value) if name else None
            elif not open_keys and re.fullmatch(r"[\^~]?\d+\.\d+\.\d+\S*", value) and _may_be_package(key):
                requirement = npm_requirement(key, value)
                yield number, requirement and requirement._replace(naming=Naming.LIKELY)


def _may_be_package(key: str) -> bool:
    is_word = key in PRODUCTS or is_english(key) or key.endswith("version")
    return key.islower() and (not is_word or "npm" in well_known_on(key))


def _toml_entries(lines: Sequence[str]) -> Iterator[tuple[int, str, str, str]]:
    """Line number, section, key and the value's part on that line."""
    section = key = ""
    for number, line in enumerate(lines):
        if header := TOML_SECTION.fullmatch(line):
            section, key = header[1], ""
        elif (entry := TOML_KEY.fullmatch(line)) and not entry[2].startswith("="):
            key = entry[1]
            yield number, section, key, entry[2].partition(" #")[0]
        elif line.lstrip()[:1] in ("'", '"'):
            yield number, section, key, line.partition(" #")[0]


def _table_version(value: str) -> str | None:
    found = re.match(r"[\"']([^\"']*)", value) or re.search(r"\bversion\s*=\s*[\"']([^\"']*)", value)
    return found[1] if found else None


def _pyproject(lines: Sequence[str]) -> ByLine:
    entries = list(_toml_entries(lines))
    own = {key.lower() for _, section, key, _ in entries if section == "tool.uv.sources"}
    own |= {
        (_table_version(v) or "").lower()
        for _, section, key, v in entries
        if key == "name" and section in ("project", "tool.poetry")
    }
    own_index = _names_an_index(lines)
    for number, section, key, value in entries:
        found: list[Requirement | None] = []
        if re.fullmatch(r"tool\.poetry\.(?:dev-|group\.[\w-]+\.)?dependencies|(?:dev-)?packages", section):
            wanted = (_table_version(value) or "*").strip("*")
            requirement = python_requirement(f"{key}{'==' * wanted[:1].isdigit()}{wanted}") if key != "python" else None
            found = [requirement and requirement._replace(private=bool(OWN_SOURCE.search(value)))]
        elif section == "tool.uv.sources":
            found = [Requirement("pypi", key, private=True)]
        elif PYTHON_LISTS.fullmatch(key) or section in PYTHON_LIST_TABLES or (not key and PIN.search(value)):
            strings = STRING.findall(re.sub(r"\{[^{}]*\}", "", value))
            found = [python_requirement(double or single) for double, single in strings]
        for each in filter(None, found):
            known = each._replace(private=each.private or each.name.lower() in own)
            yield number, _beside_an_index(known) if own_index else known


def _names_an_index(lines: Sequence[str]) -> bool:
    from hearsay.project.formats import pyproject

    try:
        return not all(map(is_public, pyproject.parse("\n".join(lines)).indexes))
    except (ValueError, LookupError, TypeError, AttributeError):  # it is a fragment
        return any(re.search(r"tool\.(?:uv\.index|poetry\.source|pdm\.source)|index-url", line) for line in lines)


def _catalogs(lines: Sequence[str]) -> ByLine:
    section = ""
    for number, line in enumerate(lines):
        if line[:1].isalpha():
            section = line.partition(":")[0]
        elif section in ("catalog", "catalogs") and (
            entry := CATALOG_ENTRY.fullmatch(line.partition(" #")[0].rstrip())
        ):
            yield number, npm_requirement(entry[1], entry[2])


def _cargo(lines: Sequence[str]) -> ByLine:
    for number, section, key, value in _toml_entries(lines):
        if section.endswith("dependencies") and "." not in key:
            renamed = re.search(r'\bpackage\s*=\s*"([^"]+)', value)
            requirement = versioned("cargo", renamed[1] if renamed else key, _table_version(value)) if key else None
            yield number, requirement and requirement._replace(private=bool(OWN_SOURCE.search(value)))


def _go_mod(lines: Sequence[str]) -> ByLine:
    replaced = {found[1] for line in lines if (found := re.match(r"\s*(?:replace\s+)?(\S+)(?: v\S+)? =>", line))}
    for number, line in enumerate(lines):
        if found := re.fullmatch(r"\s*(?:require\s+)?([\w-]+\.[\w.-]+/\S+)\s+(v\d\S+)\s*(?://.*)?", line):
            yield number, Requirement("go", found[1], found[2], private=found[1] in replaced)


def _gemfile(lines: Sequence[str]) -> ByLine:
    for number, line in enumerate(lines):
        if found := re.match(r"""\s*gem\s+["']([\w.-]+)["']((?:,\s*["'][^"']*["']){0,3})""", line):
            requirement = versioned("rubygems", found[1], ", ".join(re.findall(r"""["']([^"']+)["']""", found[2])))
            yield number, requirement and requirement._replace(private=bool(OWN_SOURCE.search(line)))


def _pom(lines: Sequence[str]) -> ByLine:
    parts: dict[str, str] | None = None
    for number, line in enumerate(lines):
        for tag, value in re.findall(r"<(/?dependency|exclusions|groupId|artifactId|version)>([^<]{0,200})", line):
            if "/" in tag or tag in ("dependency", "exclusions"):
                parts = {} if tag == "dependency" else None
            elif parts is not None:
                parts[tag] = value.strip()
                if len(parts) == 3:
                    yield number, _maven(parts["groupId"], parts["artifactId"], parts["version"])


def _gradle(lines: Sequence[str]) -> ByLine:
    for number, line in enumerate(lines):
        if found := re.search(r"""["']([a-z][\w.-]{0,100}):([\w.-]{1,100}):(\d[\w.-]{0,50})["']""", line):
            yield number, _maven(*found.groups())


def _maven(group: str, artifact: str, version: str) -> Requirement | None:
    if "$" in group + artifact or group.startswith("com.example") or not version[:1].isdigit():
        return None
    return Requirement("maven", f"{group}:{artifact}", version, private=version.endswith("SNAPSHOT"))


def _msbuild(lines: Sequence[str]) -> ByLine:
    for number, line in enumerate(lines):
        if found := re.search(r'<Package(?:Reference|Version)\s+Include="([\w.-]+)"(?:\s+Version="([^"]*)")?', line):
            yield number, versioned("nuget", found[1], found[2])


def _workflow(lines: Sequence[str]) -> ByLine:
    for number, line in enumerate(lines):
        if found := re.match(
            r"""[\s-]*uses:\s*["']?(\w[\w.-]*/[\w.-]+)[\w./-]*@([\w./-]+)["']?(?:\s+#\s*(?:\w+[=@])?(v?\d[\w.-]*))?""",
            line,
        ):
            requirement = versioned("actions", found[1], None)
            yield number, requirement and requirement._replace(version=found[2], tag=found[3], pinned=True)


# Each reader, with the names of its files and a line that gives a fragment away.
LINE_PARSERS: list[tuple[LineParser, str, str]] = [
    (_package_json, r"package\.json", (
r'"(?:\w*[dD]ependencies|overrides|resolutions)"\s*:\s*\{|^\s*"[@\w/.-]+": "[\^~]\d+\.\d+\.\d+"'
)),
    (_catalogs, r"pnpm-workspace\.yaml", r"(?!)"),
    (_cargo, r"Cargo\.toml", r"^\s*\[(?:dev-|build-|workspace\.)?dependencies\]"),
    (_pyproject, r"pyproject\.toml|Pipfile", (
r'^\s*(?:\[(?:project|tool\.poetry|tool\.uv|dependency-groups|build-system)|(?:dependencies|'
r'install_requires)\s*=\s*\[|"[\w.\[\]-]+[>=~]=\d+\.[^"]*",)'
)),
    (_go_mod, r"go\.mod", r"^\s*require\s+(?:\(|\S+ v\d)"),
    (_gemfile, r"Gemfile", r"""^\s*gem\s+["']"""),
    (_pom, r"pom\.xml", r"<artifactId>"),
    (_gradle, r"build\.gradle(?:\.kts)?", r"""^\s*(?:\w*[iI]mplementation|api|compileOnly|runtimeOnly)[ (]["']"""),
    (_msbuild, r"[\w.]+\.(?:csproj|fsproj|props)", r"<PackageReference\s"),
    (_workflow, r"workflows/[\w.-]+\.ya?ml|action\.ya?ml", r"^[\s-]*uses:\s*\S+@"),
    (_requirements, r"[\w.-]*(?:requirements|constraints)[\w./-]*\.(?:txt|in)", r"(?!)"),
]  # fmt: skip


def parser_for_file(path: str) -> LineParser | None:
    return next((reader for reader, names, _ in LINE_PARSERS if re.search(rf"(?i)(?:^|/)(?:{names})$", path)), None)


def parser_for_fragment(lines: Sequence[str], language: str, label: str) -> LineParser | None:
    """`label` is the text that introduces the fragment."""
    for reader, _, telltale in LINE_PARSERS:
        if any(re.search(telltale, line[:300]) for line in lines[:200]):
            return reader
    content = [line.strip() for line in lines if line.strip() and line.strip()[0] not in "#-"]
    named = re.search(r"requirements|constraints\.txt", f"{label} {language} {lines[0] if lines else ''}")
    if language in ("json", "diff", "") and "package.json" in label:
        return _package_json
    is_list = all(python_requirement(line.partition(" #")[0]) or "://" in line or line[0] == "." for line in content)
    in_code = language in ("python", "py", "js", "javascript", "ts", "typescript", "c", "go", "java", "sql")
    three_parts = any(re.search(r"==\s*\d+\.\d+\.\d", line) for line in content)
    return (
        _requirements
        if is_list and (three_parts or (not in_code and (named or any(map(PIN.match, content)))))
        else None
    )


def requirements_by_line(reader: LineParser, lines: Sequence[str]) -> dict[int, list[Requirement]]:
    found: dict[int, list[Requirement]] = {}
    for number, requirement in reader([line[:2000] for line in lines]):
        if requirement:
            found.setdefault(number, []).append(requirement)
    return found
