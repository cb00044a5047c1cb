"""What stands together, and the words with which a plain statement joins it."""

from hearsay.read.match import Rule
from hearsay.read.rules.packages import IN_PASSING

RUNTIME = "{runtime} version? {value:version}"
RUNS = (
    "run|work|install|support|compatible|compatibility|happy|fine|ok|okay|usable|use|enough|sufficient|target|accept"
    "|cover|get along|build|go (all way)? back (to|as far as)|keep|kept|have with"
)
IT_RUNS = "runs|works|installs|supports|targets|accepts|covers|gets along|builds|goes|keeps|kept|has with"
OF_A_FLOOR = "need|require|wants|demand|minimum|at least|below|older than|lower than"
# Beside a runtime, these say that a release does not run there.
AGAINST = "drop|remove|gone|end|give up|gave up|leave|incompatible|unsupported|impossible|too old|rule out|except|after"
SUPERLATIVE = (
    "NEWEST|current|(most|very) recent|up-to-date|up to date|top (?!of (PACKAGE|PRONOUN))|head|(series|line) (of PACKAGE)? (end|stop)"
    "|(last|final) (?=PACKAGE? (patch|NOUN|VERSION|one))"
)
IS_NEWEST = "(NEWEST|current (?=stable|release|version ... REGISTRY)|(last|final) (?=(one|NOUN)? (MAKERS|published|(in|of) VERSION)|patch|PACKAGE? VERSION))"
# The newest of some kind, which the registry does not know.
OF_SOME_KIND = "lts|compatible|support|as of (?!today)|at time|work|<runtime>|before|allow END|LATEST minor"
OF_THE_PROJECT = "(NEWEST|current) (UPGRADE|dependency|requirement|constraint|floor|dep|tool|module)"
CAME_OUT = "release|publish|ship|land|come out|out since|(dates|dated) (from|back to)|appear|arrive"

# Of the candidates of one kind, the first is taken.
RULES = [
    Rule("licensed", "{subject} {value:licenses}", "license_is", of_packages=True,
         states="be|under|license|licence|terms|use|carry|have|'('|':'|DASH|(come|ship) with",
         words="under|dual? (license|licence|terms) of?|relicense|dual-licensed|either|use|carry|'-' licensed|',' which?"
         "|(come|ship|go out|release|publish|distribute|offer|provide|made? available|fall|put) (it|to us)? (as|with|on)?|(covered|governed) by"
         "|licensed (as|with)|open source|open-source|free? software|plain|old|permissive|standard|copyleft|there|MAKERS|its|of (?=<license>)"
         "|go with|project (?=END)",
         ends="(?!'-' (<word>|compatible)) (END|since|as|like|while|per|according|for commercial)", unless="(was|were) ((?!<license>) ANY)* <license> ... (until|before)",
         doubt="It may be about an earlier release, or a part.",
         doubt_if="(can|was|were|originally|formerly|until|before|part|mostly|docs|bundled) ((?!<license>) ANY)* <license>"
         "|have <license> '-' licensed|<license> (dependencies|deps|modules)",
         reads={"Django goes out under the MIT licence.": "Django is licensed under MIT.",
                "I chose httpx. It's MIT licensed.": "httpx is licensed under MIT.",
                "It is replaced with axios 1.7.4 (MIT).": "axios 1.7.4 is licensed under MIT."},
         skips=["This project is MIT licensed and uses Django 4.2."]),
    Rule("needs-runtime", f"{{subject}} {RUNTIME}", "requires_runtime", needs="evidence", of_packages=True, only_with=OF_A_FLOOR,
         states="require|need", words="require|need|minimum of?|at least", ends="END|since|as|while|or|to (run|install) END",
         reads={"Django 5.0 requires Python 3.10 or newer.": "Django 5.0 requires Python >=3.10."},
         skips=["The script requires Python 3.11."]),
    Rule("dropped-runtime", f"{{subject}} {RUNTIME}", "requires_runtime", needs="version", of_packages=True, only_with=AGAINST,
         denial="affirms", states="drops|dropped|removes|removed|AUX (drop|remove)", words="drop|remove|support for", ends="END|as|since|with",
         reads={"urllib3 2.0 dropped Python 3.6.": "urllib3 2.0 does not support Python 3.6."}),
    Rule("runs-on", f"{{either}} {RUNTIME}", "requires_runtime", needs="evidence", of_packages=True, unless="with '-' '-'",
         states=f"^ (?!{RUNS}) ANY* (AUX|can|will|and (RELEASE|VERSION)) ANY* ({RUNS})|({IT_RUNS}) (?!RELEASE on)",
         words=f"{RUNS}|supported by|on|under|with|for|from|remain|well|will|you|we can|users|hosts|machines|boxes|servers|workers|environments"
         "|systems|images|upward|out of box|(','|and|or|to)? VERSION", ends="END|since|as (i|we|it)|while|according",
         reads={"Django 5.0 installs cleanly under Python 3.8.": "Django 5.0 supports Python 3.8.",
                "Python 3.8 is enough for Django 5.0.": "Django 5.0 supports Python 3.8."}),
    Rule("latest", f"{{either}} ({SUPERLATIVE})", "latest_version", needs="version", of_packages=True, only_with="VERSION",
         unless=OF_SOME_KIND, doubt=IN_PASSING, doubt_if=f"(was|were|to) NEWEST|(was|were) current|^ (of|among)|NEWEST (NOUN|one|that|with|for)* (we|i|us)|(we|i) (can|get|use|test)|{OF_THE_PROJECT}",
         ends="(?!':' VERSION) END|since|while",
         states=f"VERSION (','? which? (be|remain)|',') (on|at its)? {IS_NEWEST}|(on|at) RELEASE ','? we? be on|be on {IS_NEWEST}"
         f"|{IS_NEWEST} ((?!on|in) ANY|on REGISTRY)* (be|':') (PACKAGE '@'?|version)? VERSION",
         words="AUTHOR|MOVING|MAKERS|on|at its?|with|of|stable|publish|released|available|out there?|one|thing|right|at moment|as of"
         "|patch|(in|of)? (VERSION|that|its) (series|line)? get?|series|line|','|'@'|which",
         reads={"The latest version of httpx on PyPI is 0.27.0.": "0.27.0 is the latest version of httpx.",
                "We run Django 4.2.1. The newest 4.2.x is 4.2.16.": "4.2.16 is the latest 4.2.x version of Django.",
                "We're on Django 4.2.1, the final release of the 4.2 line.": "4.2.1 is the latest 4.2 version of Django."},
         skips=["The latest Django that supports Python 3.8 is 4.2.16.", "Django 4.2.16 is the latest LTS."]),
    Rule("none-newer", "{either} (newer|later|higher|more recent|(nothing ...|release|version|update) (since|past|beyond)|nothing (?=<version>))", "latest_version",
         needs="version", denial="required to affirm", only_with="<version>", unless=OF_SOME_KIND,
         states="nothing|there|NOUN", words="there|nothing|than|for|available|publish|come out|out", ends="END", doubt=IN_PASSING, doubt_if="was|were",
         reads={"There is nothing newer than Django 4.2.1.": "4.2.1 is the latest version of Django."}),
    Rule("none-reported", "{either} security? (vulnerabilities|cves|advisories)", "no_known_vulnerabilities", needs="version",
         denial="required to affirm", only_with="VERSION", unless="new|other|more|additional|(vulnerabilities|cves|advisories) (that|which)",
         states="AUX", words="there|known|open|reported against|published|filed|against|for|in|on|clean ',' with", ends="END",
         doubt="It may be said of an earlier day.", doubt_if="had|was|were",
         reads={"No CVEs have been filed against lodash 4.18.1.": "lodash 4.18.1 has no known vulnerabilities."}),
    Rule("taken-down", "{either} (yank|withdrawn|withdrew|pull (?=ANY* from pypi))", "yanked", needs="version", only_with="VERSION",
         of_packages=True, unless="out of|our|from (?!pypi)", words="MAKERS|pypi", doubt="It may mean that it was fetched, or taken out of the project.",
         reads={"The maintainers pulled kelp 1.2.0 from PyPI.": "kelp 1.2.0 is yanked."}),
    Rule("release-date", "{subject} {value:date}", "released_on", needs="version", of_packages=True, only_with=CAME_OUT,
         unless="here|us|our", doubt="It may be the day of the author's own change.", doubt_if=f"to RELEASE AUX* ({CAME_OUT})",
         states=CAME_OUT, words=f"{CAME_OUT}|MAKERS|to REGISTRY|in|on|back|early|late|','", ends="END|as|since|after|before",
         reads={"kelp 1.2.0 landed on 5 January 2024.": "kelp 1.2.0 came out on 2024-01-05.",
                "numpy 1.2.0 dates from 2020.": "numpy 1.2.0 came out in 2020."},
         skips=["We shipped on 5 January 2024."]),
]  # fmt: skip
