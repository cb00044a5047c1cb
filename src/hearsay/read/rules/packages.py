"""What is said of a package or a release."""

from hearsay.read.match import Rule

NARROWED = "lts|compatible|support|as of|at time|we|(LATEST|<version>) NOUN? (that|for <runtime>)|LATEST (patch|minor)"
NARROWED += "|LATEST (dependency|requirement|constraint|pin)"
IN_PASSING = "It may mean the latest at the time, or the latest that the project allows."
LATEST = "LATEST (stable|published|available|released)? NOUN?"
WHERE = "((available|published)? on REGISTRY)?"
RUNTIME = "(minimum of?|at least)? {runtime} version? {value:version}"
PAST_LICENSE = (
    "(was|were|originally|formerly|until|before|part|mostly|docs|bundled) ((?!<license>) ANY)* <license>"
    "|<license> '-' licensed (?!END|and) <word>|(with|use|carry|have) <license> (license|licence)? (?!END|license|licence|'-'|since|as|like)"
)

RULES = [
    Rule("exists", "{subject} (exist (on REGISTRY)?|be (available|published|listed)? (on|in) REGISTRY"
         "|be (real|valid|published|existing) NOUN|be out END)", "version_exists", of_packages=True,
         only_with="VERSION|PACKAGE_NOUN|REGISTRY",
         reads={"pydantic 2.7.0 does not exist.": "pydantic 2.7.0 does not exist.",
                "`flask==3.1.0` is not a valid version.": "flask 3.1.0 does not exist on PyPI."},
         skips=["The cache does not exist."]),
    Rule("unreleased", "{subject} AUX (released|published|out) (END|(on|to) REGISTRY)", "version_exists", denial="required",
         needs="version", reads={"httpx 1.0.0 has not been released yet.": "httpx 1.0.0 does not exist."}),
    Rule("no-such", "(there be|REGISTRY have|^) NOUN? (called|named)? {object}", "version_exists", denial="required", of_packages=True,
         only_with="VERSION|PACKAGE_NOUN|REGISTRY",
         reads={"There is no 5.1.0 release of express.": "express 5.1.0 does not exist."},
         skips=["There is no Django 5.0 support."]),
    Rule("never-shipped", "(?!PRONOUN|i|we|you) {package} AUX* (ship|release|publish|have) NOUN? {version} NOUN? (?=END|on REGISTRY)",
         "version_exists", denial="required", of_packages=True, only_with="<version>",
         reads={"httpx never shipped a 0.27.2.": "httpx 0.27.2 does not exist."}, skips=["We have not released 2.1.0."]),
    Rule("latest-is", f"{LATEST} (of|for)? {{package}}? {{series:version}}? NOUN* (of {{package}})? {WHERE} (be|':') "
         "NOUN? (PACKAGE '@'?)? {version}", "latest_version", of_packages=True, unless=NARROWED,
         reads={"The latest version of httpx on PyPI is 0.27.0.": "0.27.0 is the latest version of httpx.",
                "We run Django 4.2.1. The newest 4.2.x is 4.2.16.": "4.2.16 is the latest 4.2.x version of Django."},
         skips=["The latest Django that supports Python 3.8 is 4.2.16."]),
    Rule("which-is-latest", f"^ what be {LATEST} (of|for) {{object}}", "version_exists", of_packages=True,
         skips=["What is the latest version of httpx?"]),
    Rule("is-latest", f"{{subject}} be {LATEST} {{series:version}}? (NOUN|line|series)? (of {{package}})? {WHERE} (?=END)",
         "latest_version", needs="version", of_packages=True, unless=NARROWED,
         reads={"minimist 1.2.8 is the latest release on npm.": "1.2.8 is the latest version of minimist."},
         skips=["Django 4.2.16 is the latest LTS."]),
    Rule("latest-in-passing", f"to {LATEST} (','|'(')? {{version}}|{{version}} (','|'(') {LATEST} (?=END)",
         "latest_version", of_packages=True, unless=NARROWED, doubt=IN_PASSING,
         reads={"Updated ruff to the latest version (0.11.13).": "0.11.13 is the latest version of ruff."}),
    Rule("release-date", "{subject} (release|publish|ship|land|come out) ((on|to) REGISTRY)? back? (on|in)? {value:date}",
         "released_on", needs="version", of_packages=True,
         reads={"kelp 1.2.0 landed on 5 January 2024.": "kelp 1.2.0 came out on 2024-01-05."},
         skips=["We shipped on 5 January 2024."]),
    Rule("yanked", "{subject} get? (yanked (?!PACKAGE VERSION)|(pulled|withdrawn) from pypi)", "yanked", needs="version", of_packages=True,
         reads={"requests 2.32.0 and 2.32.1 were yanked.": "requests 2.32.0 is yanked."}),
    Rule("the-yanked", "yanked NOUN? {object}", "yanked", needs="version", of_packages=True,
         reads={"We were on the yanked requests 2.32.0.": "requests 2.32.0 is yanked."}),
    Rule("deprecated", "{subject} (be (marked as?)? deprecated (on REGISTRY)? (?!PACKAGE)|'(' deprecated (?=')'))",
         "deprecated", needs="evidence", of_packages=True,
         reads={"`left-pad` is deprecated.": "left-pad is deprecated."},
         skips=["The request is deprecated in favour of the batch call.", "`old_helper` is deprecated."]),
    Rule("the-deprecated", "deprecated PACKAGE_NOUN? {object}", "deprecated", needs="evidence", denial="skips",
         reads={"Moved off the deprecated `winapi` crate.": "winapi is deprecated."},
         skips=["Removed the deprecated endpoint."]),
    Rule("licensed", "{subject} ((dual? (license|licence|relicense|dual-licensed)|released|distributed|available|published"
         "|provided|offered|ship|come|fall|be) (under|as|with) (terms of|either|both)?|licensed) {value:licenses}"
         "|{subject} (be|use|have|carry)? (permissive|standard)? {value:licenses} '-'? (license|licence) (?!PACKAGE)",
         "license_is", of_packages=True, doubt="It may be about an earlier release, or a part.", doubt_if=PAST_LICENSE,
         reads={"Django is licensed under the GPL.": "Django is licensed under GPL.",
                "I chose httpx. It's MIT licensed.": "httpx is licensed under MIT."},
         skips=["This project is MIT licensed and uses Django 4.2."]),
    Rule("license-beside", "{subject} (be|use|under|'('|':'|DASH|(license|licence) (be|':')) {value:licenses} (?=END)",
         "license_is", needs="evidence", of_packages=True, doubt="It may be about an earlier release, or a part.",
         doubt_if=PAST_LICENSE, reads={"It is replaced with axios 1.7.4 (MIT).": "axios 1.7.4 is licensed under MIT."}),
    Rule("the-licensed", "{value:licenses} '-'? licensed {object}", "license_is", needs="evidence", of_packages=True,
         reads={"We bundle the MIT-licensed lodash.": "lodash is licensed under MIT."},
         skips=["Unlike our MIT-licensed code, it is closed."]),
    Rule("needs-runtime", f"{{subject}} (require|need) {RUNTIME}", "requires_runtime", needs="evidence", of_packages=True,
         doubt="It may not mean the oldest version that works.", doubt_if="<runtime> VERSION (for|to|on|when|in)",
         reads={"Django 5.0 requires Python 3.10 or newer.": "Django 5.0 requires Python >=3.10."},
         skips=["The script requires Python 3.11."]),
    Rule("runs-on", f"{{subject}} (support|(work|run) (on|with)|compatible with) {RUNTIME}", "requires_runtime",
         needs="evidence", of_packages=True, doubt="The sentence goes on to qualify it.", doubt_if="<runtime> VERSION (in|with|by|if)",
         reads={"Django 5.0 is compatible with Python 3.8.": "Django 5.0 supports Python 3.8."}),
    Rule("dropped-runtime", f"{{subject}} (drop|remove) (support for)? {RUNTIME}", "requires_runtime", denial="affirms",
         needs="version", of_packages=True,
         reads={"urllib3 2.0 dropped Python 3.6.": "urllib3 2.0 does not support Python 3.6."}),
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
    Rule("no-dependencies", "{subject} have (runtime|external)? dependencies (?=END)", "depends_on", denial="required",
         needs="evidence", of_packages=True, reads={"Zod has zero dependencies.": "Zod does not depend on anything."}),
    Rule("end-of-life", "{subject} (be|'('|past|go|reach|hit|will reach)+ its? (end-of-life|end of life|eol) date? "
         "((on|in|since|be|':') {value:date})? (?!soon|next|in|at|by|this|later|on|after)", "end_of_life", needs="version",
         reads={"Ruby 2.7 (end-of-life) is in use.": "Ruby 2.7 reaches its end of life by now."},
         skips=["Node 20 reaches end of life soon."]),
    Rule("none-known", "{subject} ((have|with|carry|be affected by|be (clean|safe|secure) (':'|DASH|','|with)|'('|DASH|','|':') (known|open|reported|publicly)*)"
         " (security? (vulnerabilities|cves|advisories)|security issues) (?=END|in it)", "no_known_vulnerabilities", denial="required to affirm",
         of_packages=True, reads={"minimist 1.2.5 has no known vulnerabilities.": "minimist 1.2.5 has no known vulnerabilities."},
         skips=["minimist 1.2.5 has no vulnerabilities that affect us."]),
    Rule("some-known", "{subject} have (several|<number>|multiple|many)? known security? (vulnerabilities|cves|advisories)",
         "no_known_vulnerabilities", denial="affirms", of_packages=True, unless="(vulnerabilities|cves) (that|which|of)",
         reads={"minimist 1.2.5 has known vulnerabilities.": "minimist 1.2.5 has known vulnerabilities."}),
    Rule("free-of", "{subject} be free (of|from) known? security? (vulnerabilities|cves|advisories) (?=END)",
         "no_known_vulnerabilities", of_packages=True,
         reads={"lodash 4.18.1 is free of known CVEs.": "lodash 4.18.1 has no known vulnerabilities."}),
    Rule("none-known-in", "(known|open|reported) security? (vulnerabilities|cves|advisories) (in|for|against|affect) {object}",
         "no_known_vulnerabilities", denial="required to affirm", of_packages=True,
         reads={"There are no known CVEs in lodash 4.18.1.": "lodash 4.18.1 has no known vulnerabilities."}),
]  # fmt: skip
LISTED_AS = Rule("listed-as-deprecated", of_packages=True, doubt="It may mean that it is no longer used, not a mark on the registry.",
                 reads={"Removed deprecated packages:\n- `rimraf`": "rimraf is deprecated."})  # fmt: skip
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
    Rule("breaks-nothing", "(known|api|other)? breaking api? change|break anything"
         "|(source|application)? (code|api)? (change|modification) (to code)? AUX* (needed|required|necessary)"
         "|(require|need) (source|application)? code change", "upgrade_compatible", denial="required to affirm",
         unless=EXCEPTED, reads={"Bump httpx from 0.27.0 to 0.28.0. No breaking changes.": "Moving httpx from 0.27.0 to 0.28.0 breaks nothing."},
         skips=["Bump httpx to 0.28.0.\n\n- [x] No breaking changes", "Refactored the parser. No breaking changes."]),
    Rule("drop-in", "breaking change ':' (none|$)|break nothing|nothing break|non-breaking|drop-in (?!replacement for)"
         "|(backward|backwards) (compatible|compatibility (?=AUX|END))|backward-compatible|backwards-compatible",
         "upgrade_compatible", denial="skips", unless=f"{EXCEPTED}|breaking change ':' $|break ((?!END) ANY)* compatibility|for (backward|backwards)",
         reads={"Bump httpx to 0.28.0, a drop-in upgrade.": "Moving httpx to 0.28.0 breaks nothing."}),
    Rule("to-latest", "(to|with|use) their? LATEST stable? (version|release) (?!'('|','? VERSION|of)", "latest_version",
         denial="skips", of_packages=True, unless=NARROWED, doubt=IN_PASSING,
         reads={"Updates vite to the latest version.\n\n- vite 5.0.0 → 6.1.0": "6.1.0 is the latest version of vite."}),
]  # fmt: skip
