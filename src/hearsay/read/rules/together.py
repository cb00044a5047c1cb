"""What stands together, and the words with which a plain statement joins it."""

from hearsay.read.match import Rule
from hearsay.read.wording import AUTHOR, Wording

LICENSE = Rule("package-and-license", of_packages=True, reads={"Django goes out under the MIT licence.": "Django is licensed under MIT."},
               skips=["Django is fine beside our MIT licence."])  # fmt: skip
RUNTIME = Rule("release-and-runtime",
               reads={"Django 5.0 installs cleanly under Python 3.8.": "Django 5.0 supports Python 3.8."})  # fmt: skip
NEWEST = Rule("release-and-superlative",
              reads={"We run Django 4.2.1, the final release of the 4.2 line.": "4.2.1 is the latest 4.2 version of Django."})  # fmt: skip
ADVISORY = Rule("release-and-advisory",
                reads={"On lodash 4.17.20 we are protected from CVE-2023-1001.": "lodash 4.17.20 fixes CVE-2023-1001."})  # fmt: skip
VERSION = Rule("package-and-version", reads={"numpy is good at 1.31.4.": "numpy 1.31.4 exists."})
PACKAGE = Rule("package-and-registry", reads={"I added the `kelp` package from PyPI.": "kelp exists on PyPI."})
DATE = Rule("release-and-date", reads={"numpy 1.2.0 dates from 2020.": "numpy 1.2.0 came out in 2020."})
KEYWORD = Rule("symbol-and-keyword",
               reads={"`json.dumps` knows the keyword `pretty`.": "json.dumps accepts pretty."})  # fmt: skip
SYMBOL = Rule("symbol-named",
              reads={"pandas has had `DataFrame.pipe` since 0.16.": "DataFrame.pipe was added in pandas 0.16."})  # fmt: skip

MAKERS = "upstream|maintainers|authors|developers|team|folks|they|their"
OURS = f"{AUTHOR}|project|app|application|service|codebase|repo|production|staging|everything|suite|tests (?=pass)"
MOVING = "BUMP|take|put|pull|push|settle|land|end up|sit|stand|stay|remain|ahead|forward|up|over|to|onto"
RELEASE = "PACKAGE (at|to)? NOUN? VERSION"

IN_USE = Wording(
    "BUMP|use|run|ran|need|require|install|add|include|ship|bundle|adopt|target|get|grab|choose|chose|pick|recommend"
    "|support|depend|rely|relies|based|built|build|test|verify|verified|work|pass|go with|be (on|at)|^ (on|with|at)"
    f"|make sure|^ PACKAGE VERSION|{MOVING}",
    f"{OURS}|on|in|at|with|under|from|for|all way|against|via|QUALITY|and|','|<arrow>|VERSION|PACKAGE (?=VERSION)|fix|as of|starting"
    "|since|thanks|after|at least|here|locally",
    ends="END|since|while|after|instead|to <word>|for",
    may_be_ours=True,
)
LICENSED = Wording(
    "be|under|license|licence|terms|use|carry|have|'('|(come|ship|go) with|choose|chose|pick",
    "(come|ship|go out|release|publish|distribute|offer|provide|available|fall|put) (it|to us)? (as|with|on)?"
    "|(covered|governed) by|open source|open-source|free? software|plain|old|permissive|standard|copyleft|there"
    f"|of|(license|licence|terms) for|project (?=END)|{MAKERS}|(i|we) (check|look at)|','? and (?=it|its|license|licence)"
    "|',' which?",
)
RUNS = Wording(
    "run|work|install|support|compatible|compatibility|happy|fine|ok|okay|usable|used|use|enough|sufficient"
    "|target|accept|cover|get along|build|go (all way)? back (to|as far as)|keep|kept|have with",
    "on|under|with|for|from|(?=in PACKAGE|in NOUN) in|remain|well|will|you|we can|users|hosts|machines|boxes|servers|workers|environments"
    "|systems|images|upward|(','|and|or|to|through) VERSION",
    unless="with '-' '-'",
    may_be_ours=True,
    of_no_trouble="trouble|problem|issue|complaint|difficulty|change|modification|hitch",
)
LEAST = Wording("minimum|oldest|lowest|floor", "for|of|required|supported|<runtime>")
NEWEST_WORD = "(latest|newest|freshest|highest|most (recent|up-to-date)|current|last|final|as new)"
OF_THE_PROJECT = "dependency|requirement|constraint|floor|dep|tool|module"
IS_NEWEST = Wording(
    "latest|newest|freshest|highest|most (recent|up-to-date)|current (?=stable|release|version ... REGISTRY)"
    f"|as new as it get|(last|final) (?=(one|NOUN)? ({MAKERS}|published|(in|of) VERSION)|patch|PACKAGE? VERSION)",
    f"{AUTHOR}|{MOVING}|{MAKERS}|on|at|with|stable|published|publish|available|out there?|one|thing|right|at moment|as of"
    "|patch|(in|of)? (VERSION|that|its) (series|line)? get?|','|which|PACKAGE (?=VERSION)",
    order=f"VERSION (','? which? (be|remain)|',') (on|at its)? {NEWEST_WORD}|(on|at) {RELEASE} ','? we? be on"
    f"|{NEWEST_WORD} ((?!on|in) ANY|on REGISTRY)* be (PACKAGE|version)? VERSION|be on {NEWEST_WORD}",
    # Of those that the project allows, or of the project's own changes.
    unless=f"to (latest|newest)|(we|i) (can|get|use|test)|{NEWEST_WORD} (UPGRADE|{OF_THE_PROJECT})",
)
NONE_NEWER = Wording(
    "newer|later|higher|since|there be", "nothing|than|for|available|published|publish|come out|out", ends="END"
)
FIXES = (
    "fix|patch|resolve|address|remediate|repair|close|plug|clear|solve|correct|eliminate|squash|handle|mitigate"
    "|(deal|dealt) with|take care of|get rid of|protect|safe|secure|covered"
)
IS_OVER = f"{FIXES}|go away|gone|disappear"
REPAIRS = Wording(
    IS_OVER,
    f"{OURS}|{MOVING}|{MAKERS}|you|first|ship|include|contain|carry|come|arrive|make|against|from|for|by|with|in|on|at"
    "|as of|since|back|place|','|which|security|FLAW|QUALITY|IDS|and|thanks|good|need (?=at least|PACKAGE VERSION)|at least",
    order=f"VERSION (')'|',' which|that|have|be (?=first|NOUN)|first|NOUN|ship|include|contain|carry|come with|security)*"
    f" ({FIXES}|(to be|be|we be) (safe|secure|protected|covered)) ((?!<advisory>) ANY)* <advisory>"
    f"|(with|on|at|to) {RELEASE} (in place)? ','? make? IDS FLAW? AUX* ({IS_OVER})"
    f"|(<advisory> AUX* first? ({IS_OVER}) upstream?|(fix|patch) for IDS (AUX|ship|land|come|arrive|included)+)"
    f" back? (in|with|by|as of|since) {RELEASE}"
    f"|({FIXES}) (against|from)? IDS (by BUMP|thanks) to {RELEASE}"
    f"|({MAKERS}) AUX? ({FIXES}) IDS back? in ({RELEASE}|VERSION)",
    ends="END|since|for good",
    unless="(UPGRADE|patch|from) PACKAGE VERSION (?!(to|<arrow>) VERSION)|(safe|secure|protected|covered) ANY* (because|since|as)"
    "|by (us|me)",
)
HARMS = Wording(
    "(affect|impact|hit) by?|(vulnerable|exposed|susceptible|wide? open|apply|applies) to|exploitable (through|via)|present in"
    "|suffer from|(concern|risk|threat|FLAW) (with|in|on)",
    f"{AUTHOR}|you|remain|stay|leave|first|which|','|pinned|installed|IDS|^ (with|on) (PACKAGE at)?|IDS? on|at|in place",
    may_be_ours=True,
)
# The author may be safe by not using the part that has the flaw.
OF_ITS_USE = "(affect|impact) us|because|since|as|for us|in practice|when|alone"
CAME_OUT = Wording(
    "release|publish|ship|land|come out|out since|(dates|dated) (from|back to)|appear|arrive",
    f"{MAKERS}|in|on|back|early|late",
)
ACCEPTS = (
    "accept|take|support|know|understand|offer|come with|have|provide|expose|honor|honour|recognize|recognise|allow"
)
TAKES = Wording(
    f"{ACCEPTS}|pass|give|hand|set|use|turn on|enable",
    f"{AUTHOR}|will|to|on|called|named|as|optional|built-in|handy|PARAMETER_NOUN|SYMBOL_NOUN|switch",
    order=f"SYMBOL SYMBOL_NOUN? (AUX|can|will)* ({ACCEPTS})|(pass|give|hand) (PARAMETER PARAMETER_NOUN? to)? <symbol>"
    "|(set|enable|turn on) PARAMETER PARAMETER_NOUN? on <symbol>",
    ends="END|since|for|to <word>|like",
)
CALLS = Wording(
    "use|call|switch to|reach for|(rely|relies) on|(replace|swap) ... (with|for)", f"{AUTHOR}|code (?=calls|uses)"
)
OFFERS = Wording(
    "provide|offer|expose|export|ship|include|come with|give|have",
    "us|you|built-in|handy|convenient|native|standard library|SYMBOL_NOUN|VERSION",
)
# What is said of a function or a parameter that is taken to be there.
DOES = "returns|creates|reads|writes|parses|converts|handles|controls|sets|lets|loads|sends|builds|streams|enables"

SUPERLATIVE = (
    "LATEST|(newer|later|higher) (?=than|END|PACKAGE? VERSION|NOUN|PACKAGE than)|top (?!of PACKAGE)|head|as new as"
    "|current|freshest|highest|(last|final) (?=PACKAGE? (patch|NOUN|VERSION|one))|recent|up-to-date|up to date"
    "|(nothing ...|release|version|update) since|(series|line) (end|stop)"
)
# The newest of some kind, which the registry does not know.
OF_SOME_KIND = "lts|compatible|support|as of (?!today)|at time|work|<runtime>|before|without|allow"
# Beside an advisory, these say that a release has it. With none of them, the release is taken to be its fix.
HARM = "affect|impact|vulnerable|exposed|susceptible|exploitable|present|apply|applies|suffer|hit|concern|risk|threat"
HARM += "|VERSION have (?!... (fix|patch|repair))|lack|miss|before|after|need (?=fix|patch|to)|exploit|attack|attacker|abuse|danger|threaten|fear|open to|touch|bite|hurt|range"
OF_A_FLOOR = "need|require|minimum|at least|below|older than|lower than"
# Beside a runtime, these say that a release does not run there.
AGAINST = "drop|remove|gone|end|give up|gave up|leave|incompatible|unsupported|impossible|too old|rule out|except|after"
OF_ANOTHER_THING = "image|action|chart|binary|server|schema|format|app|project|our version|tag|changelog"
