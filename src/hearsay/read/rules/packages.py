"""What is said of a package or a release."""

from hearsay.read.match import Rule

NARROWED = "lts|compatible|support|as of|at time|we|(LATEST|<version>) NOUN? (that|for <runtime>)|LATEST (patch|minor)"
NARROWED += "|LATEST (dependency|requirement|constraint|pin)"
IN_PASSING = "It may mean the latest at the time, or the latest that the project allows."
LATEST = "LATEST (stable|published|available|released)? NOUN?"

RULES = [
    Rule("exists", "{subject} (exist (on REGISTRY)?|be (available|published|listed)? (on|in) REGISTRY"
         "|be (real|valid|published|existing) NOUN|be out END)", "version_exists", of_packages=True,
         only_with="VERSION|PACKAGE_NOUN|REGISTRY",
         reads={"pydantic 2.7.0 does not exist.": "pydantic 2.7.0 does not exist.",
                "`flask==3.1.0` is not a valid version.": "flask 3.1.0 does not exist on PyPI."},
         skips=["The cache does not exist."]),
    Rule("unreleased", "{subject} AUX (released|published|out) (END|(on|to) REGISTRY)", "version_exists", denial="required",
         needs="version", reads={"httpx 1.0.0 has not been released yet.": "httpx 1.0.0 does not exist."}),
    Rule("no-such", "(there be|REGISTRY have|^ (?=NOUN|((?!BREAK) ANY)* (exist|REGISTRY|be VERSION))) NOUN? (called|named|as)? {object}", "version_exists", denial="required", of_packages=True,
         only_with="VERSION|PACKAGE_NOUN|REGISTRY",
         reads={"There is no 5.1.0 release of express.": "express 5.1.0 does not exist."},
         skips=["There is no Django 5.0 support."]),
    Rule("never-shipped", "(?!PRONOUN|i|we|you) {package} AUX* (ship|release|publish|have|reach) NOUN? {version} NOUN? (?=END|on REGISTRY)",
         "version_exists", denial="required", of_packages=True, only_with="<version>",
         reads={"httpx never shipped a 0.27.2.": "httpx 0.27.2 does not exist."}, skips=["We have not released 2.1.0."]),
    Rule("which-is-latest", f"^ what be {LATEST} (of|for) {{object}}", "version_exists", of_packages=True,
         skips=["What is the latest version of httpx?"]),
    Rule("latest-in-passing", f"to {LATEST} (','|'(')? {{version}}|{{version}} (','|'(') {LATEST} (?!':') (?=END)",
         "latest_version", of_packages=True, unless=NARROWED, doubt=IN_PASSING,
         reads={"Updated ruff to the latest version (0.11.13).": "0.11.13 is the latest version of ruff."}),
    Rule("yanked", "{subject} get? (yanked (?!PACKAGE VERSION)|(pulled|withdrawn) from pypi)", "yanked", needs="version", of_packages=True,
         can_be_narrowed=True, reads={"requests 2.32.0 and 2.32.1 were yanked.": "requests 2.32.0 is yanked."}),
    Rule("the-yanked", "yanked NOUN? {object}", "yanked", needs="version", of_packages=True,
         reads={"We were on the yanked requests 2.32.0.": "requests 2.32.0 is yanked."}),
    Rule("deprecated", "{subject} (be (marked as?)? deprecated (on REGISTRY)? (?!PACKAGE)|'(' deprecated (?=')'))",
         "deprecated", needs="evidence", of_packages=True, can_be_narrowed=True,
         reads={"`left-pad` is deprecated.": "left-pad is deprecated."},
         skips=["The request is deprecated in favour of the batch call.", "`old_helper` is deprecated."]),
    Rule("the-deprecated", "deprecated PACKAGE_NOUN? {object}", "deprecated", needs="evidence", denial="skips",
         reads={"Moved off the deprecated `winapi` crate.": "winapi is deprecated."},
         skips=["Removed the deprecated endpoint."]),
    Rule("marked-deprecated", "(^|OPENER) REGISTRY AUX* (mark|list|flag|show) (?=PACKAGE VERSION? NOUN? as deprecated END) {object}", "deprecated",
         needs="evidence", of_packages=True, reads={"npm marks `left-pad` as deprecated.": "left-pad is deprecated."}),
    Rule("the-licensed", "{value:licenses} '-'? licensed {object}", "license_is", needs="evidence", of_packages=True,
         reads={"We bundle the MIT-licensed lodash.": "lodash is licensed under MIT."},
         skips=["Unlike our MIT-licensed code, it is closed."]),
    Rule("least-runtime", "(minimum|oldest|lowest) (required|supported)? {runtime} version? (for|of) {package} {version} be {value:version} (?=END)"
         "|{package} {version} 's (minimum|oldest|lowest) (required|supported)? {runtime} version? be {value:version} (?=END)",
         "requires_runtime", reads={"Flask 3.1.0's minimum Python is 3.6.": "Flask 3.1.0 requires Python >=3.6.",
                                    "The minimum Python for Flask 3.1.0 is 3.6.": "Flask 3.1.0 requires Python >=3.6."}),
    Rule("depends", "{subject} (depend (on|upon)|have (direct|hard|runtime)? dependency on)", "depends_on", needs="evidence",
         of_packages=True, reads={"Flask doesn't depend on blinker.": "Flask does not depend on blinker."},
         skips=["The result depends on timing."]),
    Rule("requires", "{subject} (require|need|pull in|pin|declare) (?!<runtime>)", "depends_on", needs="evidence",
         of_packages=True, reads={"Flask 3.0 requires click 8.1.3 or newer.": "Flask 3.0 depends on click >=8.1.3."}),
    Rule("compatible", "{subject} (compatible|work) with (?!<runtime>)", "depends_on", denial="skips", needs="version",
         of_packages=True,
         reads={"fastapi 0.110.0 is compatible with starlette 0.40.0.": "fastapi 0.110.0 allows starlette 0.40.0 as a dependency."}),
    Rule("dependency-of", "{subject} be direct? dependency of", "depends_on", needs="evidence", of_packages=True,
         reads={"starlette is a dependency of fastapi.": "fastapi depends on starlette."}),
    Rule("no-dependencies", "{subject} (have|(come|ship) with) (runtime|external)? dependencies (?=END)", "depends_on", denial="required",
         needs="evidence", of_packages=True, reads={"Zod has zero dependencies.": "Zod does not depend on anything."}),
    Rule("end-of-life", "{subject} (be|'('|past|go|reach|hit|will reach)+ its? (end-of-life|end of life|eol) date? "
         "((on|in|since|be|':') {value:date})? (?!soon|next|in|at|by|this|later|on|after)", "end_of_life", needs="version",
         reads={"Ruby 2.7 (end-of-life) is in use.": "Ruby 2.7 reaches its end of life by now."},
         skips=["Node 20 reaches end of life soon."]),
    Rule("none-known", "{subject} ((have|with|carry|be affected by|be (clean|safe|secure) (':'|DASH|','|with)|'('|DASH|','|':') (known|open|reported|publicly)*)"
         " (security? (vulnerabilities|cves|advisories)|security issues) (?=END|in it)", "no_known_vulnerabilities", denial="required to affirm",
         of_packages=True, doubt="It may be said of an earlier day.", doubt_if="had", reads={"minimist 1.2.5 has no known vulnerabilities.": "minimist 1.2.5 has no known vulnerabilities."},
         skips=["minimist 1.2.5 has no vulnerabilities that affect us."]),
    Rule("some-known", "{subject} have (several|<number>|multiple|many)? known security? (vulnerabilities|cves|advisories)",
         "no_known_vulnerabilities", denial="affirms", of_packages=True, can_be_narrowed=True, doubt="It may be said of an earlier day.", doubt_if="had",
         unless="(vulnerabilities|cves) (that|which|of)",
         reads={"minimist 1.2.5 has known vulnerabilities.": "minimist 1.2.5 has known vulnerabilities."}),
    Rule("free-of", "{subject} be (free (of|from) known? security? (vulnerabilities|cves|advisories)|vulnerability-free|cve-free) (?=END)",
         "no_known_vulnerabilities", of_packages=True,
         reads={"lodash 4.18.1 is free of known CVEs.": "lodash 4.18.1 has no known vulnerabilities."}),
    Rule("none-known-in", "(there be)? (known|open|reported) security? (vulnerabilities|cves|advisories) (in|for|against|affect) {object}",
         "no_known_vulnerabilities", denial="required to affirm", of_packages=True,
         reads={"There are no known CVEs in lodash 4.18.1.": "lodash 4.18.1 has no known vulnerabilities."}),
]  # fmt: skip
LISTED_AS = Rule("listed-as-deprecated", of_packages=True, doubt="It may mean that it is no longer used, not a mark on the registry.",
                 reads={"Removed deprecated packages:\n- `rimraf`": "rimraf is deprecated."})  # fmt: skip
ON_A_REGISTRY = Rule("package-and-registry", reads={"I added the `kelp` package from PyPI.": "kelp exists on PyPI."})
ADDED = [
    Rule("added-to-manifest", "add {packages} NOUN* (as NOUN+)? (to|in) {file:value}", "package_exists", denial="skips",
         reads={"Added kelp-extra to requirements.txt.": "kelp-extra exists on PyPI."},
         skips=["Added a lint script to package.json."]),
]  # fmt: skip
# These are then about the author's own interface, or have exceptions that the text goes on to give.
EXCEPTED = (
    "except|other than|apart from|besides|beyond|mostly|largely|almost|further|additional|<literal>|to ':' $"
    "|(to|in|for) (public|users|consumers|callers|external|existing|exported)"
)
OF_BUMPS = [
    Rule("breaks-nothing", "(known|api|other)? breaking api? change|break (anything|nothing)|nothing break"
         "|(source|application)? (code|api)? (change|modification) (to code)? AUX* (needed|required|necessary)"
         "|(require|need) (source|application)? code change", "upgrade_compatible", denial="required to affirm",
         unless=EXCEPTED, reads={"Bump httpx from 0.27.0 to 0.28.0. No breaking changes.": "Moving httpx from 0.27.0 to 0.28.0 breaks nothing."},
         skips=["Bump httpx to 0.28.0.\n\n- [x] No breaking changes", "Refactored the parser. No breaking changes."]),
    Rule("drop-in", "breaking change ':' (none|$)|non-breaking|drop-in (?!replacement for)"
         "|(backward|backwards) (compatible|compatibility (?=AUX|END))|backward-compatible|backwards-compatible",
         "upgrade_compatible", denial="skips", unless=f"{EXCEPTED}|breaking change ':' $|break ((?!END) ANY)* compatibility|for (backward|backwards)",
         reads={"Bump httpx to 0.28.0, a drop-in upgrade.": "Moving httpx to 0.28.0 breaks nothing."}),
    Rule("to-latest", "(to|with|use) their? LATEST stable? (version|release) (?!'('|','? VERSION|of)", "latest_version",
         denial="skips", of_packages=True, unless=NARROWED, doubt=IN_PASSING,
         reads={"Updates vite to the latest version.\n\n- vite 5.0.0 → 6.1.0": "6.1.0 is the latest version of vite."}),
]  # fmt: skip
