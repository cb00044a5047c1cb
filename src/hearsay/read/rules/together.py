"""What stands together, and the words with which a plain statement joins it."""

from hearsay.read.match import Rule
from hearsay.read.rules.packages import IN_PASSING

A = "CVE-2023-1001"
RUNTIME = "{runtime} version? {value:version}"
RUNS = (
    "run|work|install|support|compatible|compatibility|happy|fine|ok|okay|usable|use|enough|sufficient|target|accept"
    "|cover|get along|build|go (all way)? back (to|as far as)|keep|kept|have with"
)
IT_RUNS = "runs|works|installs|supports|targets|accepts|covers|gets along|builds|goes|keeps|kept|has with"
OF_A_FLOOR = "need|require|minimum|at least|below|older than|lower than"
# Beside a runtime, these say that a release does not run there.
AGAINST = "drop|remove|gone|end|give up|gave up|leave|incompatible|unsupported|impossible|too old|rule out|except|after"
SUPERLATIVE = (
    "NEWEST|current|(most|very) recent|up-to-date|up to date|top (?!of PACKAGE)|head|(series|line) (end|stop)"
    "|(last|final) (?=PACKAGE? (patch|NOUN|VERSION|one))"
)
IS_NEWEST = "(NEWEST|current (?=stable|release|version ... REGISTRY)|(last|final) (?=(one|NOUN)? (MAKERS|published|(in|of) VERSION)|patch|PACKAGE? VERSION))"
# The newest of some kind, which the registry does not know.
NARROWED_TO = "lts|compatible|support|as of (?!today)|at time|work|<runtime>|before|allow END|LATEST minor"
OF_THE_PROJECT = "(NEWEST|current) (UPGRADE|dependency|requirement|constraint|floor|dep|tool|module)"
CAME_OUT = "release|publish|ship|land|come out|out since|(dates|dated) (from|back to)|appear|arrive"
FIXES = (
    "fix|patch|resolve|address|remediate|repair|close|plug|clear|solve|correct|eliminate|squash|handle|mitigate"
    "|(deal|dealt) with|take care of|get rid of|protect|safe|secure|covered"
)
IS_OVER = f"{FIXES}|go away|gone|disappear"
HARMS = (
    "(affect|impact|hit) by?|(vulnerable|exposed|susceptible|wide? open|apply) to|exploitable (through|via)|present in"
    "|suffer from|(concern|risk|threat|FLAW) (with|in|on)"
)
# Beside an advisory, these say that a release has it. With none of them, the release is taken to be its fix.
HARM = (
    "affect|impact|vulnerable|exposed|susceptible|exploitable|present|apply|suffer|hit|concern|risk|threat|lack|miss"
    "|VERSION have (?!... (fix|patch|repair))|before|after|need (?=fix|patch|to)|exploit|attack|attacker|abuse|danger"
    "|threaten|fear|open to|touch|bite|hurt|range|(^|BREAK|FLAW|have|see|for|about|of) IDS ')'? (in|':') RELEASE"
)
# The author may be safe by not using the part that has the flaw.
OF_ITS_USE = "(affect|impact) us|we be affected|because|since|as|for us|in practice|when|alone"

# Of the candidates of one kind, the first is taken.
RULES = [
    Rule("licensed", "{subject} {value:licenses}", "license_is", of_packages=True,
         states="be|under|license|licence|terms|use|carry|have|'('|':'|DASH|(come|ship) with",
         words="under|dual? (license|licence|terms) of?|relicense|dual-licensed|either|use|carry|'-' licensed|',' which?"
         "|(come|ship|go out|release|publish|distribute|offer|provide|available|fall|put) (it|to us)? (as|with|on)?|(covered|governed) by"
         "|licensed (as|with)|open source|open-source|free? software|plain|old|permissive|standard|copyleft|there|MAKERS|its|of (?=<license>)"
         "|go with|project (?=END)",
         ends="(?!'-' licensed) (END|since|as|like|while|per|according|for commercial)", unless="(was|were) ((?!<license>) ANY)* <license> ... (until|before)",
         doubt="It may be about an earlier release, or a part.",
         doubt_if="(can|was|were|originally|formerly|until|before|part|mostly|docs|bundled) ((?!<license>) ANY)* <license>",
         reads={"Django goes out under the MIT licence.": "Django is licensed under MIT.",
                "I chose httpx. It's MIT licensed.": "httpx is licensed under MIT.",
                "It is replaced with axios 1.7.4 (MIT).": "axios 1.7.4 is licensed under MIT."},
         skips=["This project is MIT licensed and uses Django 4.2."]),
    Rule("needs-runtime", f"{{subject}} {RUNTIME}", "requires_runtime", needs="evidence", of_packages=True, only_with=OF_A_FLOOR,
         states="require|need", words="require|need|minimum of?|at least", ends="(?!for|to|on|when|in|here)",
         reads={"Django 5.0 requires Python 3.10 or newer.": "Django 5.0 requires Python >=3.10."},
         skips=["The script requires Python 3.11."]),
    Rule("dropped-runtime", f"{{subject}} {RUNTIME}", "requires_runtime", needs="version", of_packages=True, only_with=AGAINST,
         denial="affirms", states="drops|dropped|removes|removed|AUX (drop|remove)", words="drop|remove|support for", ends="(?!in|on|for)",
         reads={"urllib3 2.0 dropped Python 3.6.": "urllib3 2.0 does not support Python 3.6."}),
    Rule("runs-on", f"{{either}} {RUNTIME}", "requires_runtime", needs="evidence", of_packages=True, unless="with '-' '-'",
         states=f"^ (?!{RUNS}) ANY* (AUX|can|will|and (RELEASE|VERSION)) ANY* ({RUNS})|({IT_RUNS}) (?!RELEASE on)",
         words=f"{RUNS}|on|under|with|for|from|remain|well|will|you|we can|users|hosts|machines|boxes|servers|workers|environments"
         "|systems|images|upward|out of box|(','|and|or|to)? VERSION", ends="END|since|as (i|we|it)|while|according",
         reads={"Django 5.0 installs cleanly under Python 3.8.": "Django 5.0 supports Python 3.8.",
                "Python 3.8 is enough for Django 5.0.": "Django 5.0 supports Python 3.8."}),
    Rule("latest", f"{{either}} ({SUPERLATIVE})", "latest_version", needs="version", of_packages=True, only_with="VERSION",
         unless=NARROWED_TO, doubt=IN_PASSING, doubt_if=f"(was|were|to) NEWEST|(was|were) current|^ (of|among)|NEWEST (NOUN|one|that|with|for)* (we|i|us)|(we|i) (can|get|use|test)|{OF_THE_PROJECT}",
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
         needs="version", denial="required to affirm", only_with="<version>", unless=NARROWED_TO,
         states="nothing|there|NOUN", words="there|nothing|than|for|available|publish|come out|out", ends="END", doubt=IN_PASSING, doubt_if="was|were",
         reads={"There is nothing newer than Django 4.2.1.": "4.2.1 is the latest version of Django."}),
    Rule("release-date", "{subject} {value:date}", "released_on", needs="version", of_packages=True, only_with=CAME_OUT,
         unless="here|us|our",
         states=CAME_OUT, words=f"{CAME_OUT}|MAKERS|to REGISTRY|in|on|back|early|late|','", ends="END|by|with|and|so|as|since|after|before",
         reads={"kelp 1.2.0 landed on 5 January 2024.": "kelp 1.2.0 came out on 2024-01-05.",
                "numpy 1.2.0 dates from 2020.": "numpy 1.2.0 came out in 2020."},
         skips=["We shipped on 5 January 2024."]),
    Rule("release-and-harm", "{either} {advisory}", "affected_by_vulnerability", needs="version", only_with=f"{HARM}|{HARMS}",
         states=HARMS, words=f"{HARMS}|AUTHOR|you|remain|stay|leave|which|','|pinned|installed|IDS|with|on|at|in place",
         reads={f"{A} still applies to lodash 4.17.20.": f"lodash 4.17.20 is affected by {A}."}),
    Rule("release-and-advisory", "{either} {advisory}", "fixes_vulnerability", needs="version", ends="END|since|for good",
         states=f"VERSION (')'|',' which|that|have|be NOUN|NOUN|ship|include|contain|carry|come with|security)*"
         f" ({FIXES}|(to be|be|we be) (safe|secure|protected|covered)) ((?!<advisory>) ANY)* <advisory>"
         f"|(with|on|at|to|in|as of) RELEASE (in place)? ','? make? IDS FLAW? AUX* ({IS_OVER})"
         f"|(<advisory> AUX* ({IS_OVER}) upstream?|(fix|patch) for IDS (AUX|ship|land|come|arrive|included)+) back? (in|with|by|as of|since) RELEASE"
         f"|({FIXES}) (against|from)? IDS (by BUMP|thanks) to RELEASE|MAKERS AUX? ({FIXES}) IDS back? in (RELEASE|VERSION)",
         words=f"{IS_OVER}|OURS|MOVING|MAKERS|you|ship|include|contain|carry|come|arrive|make|against|from|for|by|with|in|on|at|as of"
         "|since|back|place|','|which|that|security|FLAW|QUALITY|IDS|thanks|good|need (?=at least|RELEASE)|at least",
         doubt="The author's own change may be what fixes it.",
         doubt_if="(UPGRADE|patch|from|off) PACKAGE VERSION (?!(to|<arrow>) VERSION)|(safe|secure|protected|covered) ANY* (because|since|as)|by (us|me)",
         reads={f"On lodash 4.17.20 we are protected from {A}.": f"lodash 4.17.20 fixes {A}."}),
]  # fmt: skip
