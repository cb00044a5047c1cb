"""What stands together, and the light words that join it in a plain statement."""

from hearsay.read.match import Rule

LICENSE = Rule("package-and-license", of_packages=True, reads={"Django goes out under the MIT licence.": "Django is licensed under MIT."},
               skips=["Django is fine beside our MIT licence."])  # fmt: skip
RUNTIME = Rule("release-and-runtime",
               reads={"Django 5.0 installs cleanly under Python 3.8.": "Django 5.0 supports Python 3.8."})  # fmt: skip
NEWEST = Rule("release-and-superlative",
              reads={"We run Django 4.2.1, the final release of the 4.2 line.": "4.2.1 is the latest 4.2 version of Django."})  # fmt: skip
ADVISORY = Rule("release-and-advisory",
                reads={"On lodash 4.17.20 we are safe from CVE-2023-1001.": "lodash 4.17.20 is not affected by CVE-2023-1001."})  # fmt: skip
VERSION = Rule("package-and-version", reads={"numpy stands at 1.31.4.": "numpy 1.31.4 exists."})
KEYWORD = Rule("symbol-and-keyword",
               reads={"`json.dumps` knows the keyword `pretty`.": "json.dumps accepts pretty."})  # fmt: skip
SYMBOL = Rule("symbol-named",
              reads={"pandas has had `DataFrame.pipe` since 0.16.": "DataFrame.pipe was added in pandas 0.16."})  # fmt: skip

LIGHT_WORDS = {
    LICENSE.id: "AUX|'s|come|carry|use|ship|go out|release|publish|distribute|offer|covered|governed|available|license"
    "|licence|licensed|under|with|by|as|plain|permissive|standard|terms|of|NOUN",
    RUNTIME.id: "AUX|can|will|run|work|install|support|compatible|happy|fine|well|on|under|with|NOUN",
    NEWEST.id: "','|'('|which|be",
    KEYWORD.id: "AUX|accept|take|support|know|understand|offer|come with|such|as|called|named|optional|PARAMETER_NOUN"
    "|SYMBOL_NOUN",
}
SUPERLATIVE = (
    "LATEST|(newer|later) (?=than|END|PACKAGE? VERSION|NOUN|PACKAGE than)|top|head|as new as"
    "|current|freshest|(last|final) (?=PACKAGE? (patch|NOUN|VERSION|one))|recent"
    "|up-to-date|up to date|nothing ... since"
)
# The newest of some kind, which the registry does not know.
NARROWED = "lts|compatible|support|as of|at time|work|<runtime>|before|without|allow"
# Beside an advisory, these say that a release has it. With none of them, the release is taken to be its fix.
HARM = "exploit|exploitable|risk|danger|threaten|fear|open to|present|apply|applies|concern|touch|hit|bite|hurt|range"
TROUBLE = "trouble|problem|issue|complaint|difficulty"  # to deny one of these is to say that it works
OF_ANOTHER_THING = "image|action|chart|binary|server|schema|format|app|project|our version|tag|changelog"
