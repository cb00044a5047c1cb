"""What is said of an API: what exists, what it takes, its defaults and its history."""

from hearsay.read.match import Rule

THINGS = Rule(
    "thing",
    "{parameter} (PARAMETER_NOUN (of|in|on|to|for|from)|of|(in|for|on) (?=<symbol> (be VALUE|default))) (PACKAGE 's)? {symbol} SYMBOL_NOUN?"
    "|{symbol} 's {parameter} PARAMETER_NOUN|{parameter} PARAMETER_NOUN|{symbol} SYMBOL_NOUN?"
    "|'s {described:DESCRIBED} (?=have|accept|take|support)",
)  # fmt: skip
ACCEPTS = "accept|take|support|let you (pass|set)|know (about|of)?|understand|honor|honour|recognize|recognise"
NAMES = "(new|optional|built-in|boolean|public|handy)? {names:NAMES}"
SINCE = "((since|as of) PACKAGE? version? {version})?"
QUALIFIED = "(PARAMETER|PARAMETER_NOUN) ','? (via|through|when|if|on|with|followed|as its|positional)"
QUALIFIED += "|PARAMETER_NOUN (in|of) (?!PACKAGE? version? VERSION|<runtime>|LATEST|its own) (its|<word>)"
GOES_ON = "The sentence goes on to qualify it."
KEPT = "The old name may have been kept for a while."
WITHIN = "(in|on|with|under) PACKAGE? version? {version}"
RELEASE = "{version} (','? which)? AUX*"

RULES = [
    Rule("defaults-to", "{subject} (default to|have default value? of|default value? be) {value}|{subject} be {value} by default",
         "parameter_default", doubt="The default comes with a unit or a condition.",
         doubt_if="default (to|value? (of|be)) VALUE (?!END|in|by default)",
         reads={"In httpx 0.27.2, `follow_redirects` of `httpx.get` defaults to `True`.":
                "follow_redirects of httpx.get defaults to True in httpx 0.27.2.",
                "In `json.dumps`, `indent` defaults to 2.": "indent of json.dumps defaults to 2."}),
    Rule("default-is", "{subject} be {value} (?=END|in)", "parameter_default", only_with="default <word>? value? (for|of|SYMBOL)|by default",
         reads={"The default for `indent` of `json.dumps` is 2.": "indent of json.dumps defaults to 2.",
                "The default for `indent` in `json.dumps` is 2.": "indent of json.dumps defaults to 2."}),
    Rule("has-default", "{subject} (default {parameter} to {value}|(have|set) {parameter} (set? to|as) {value} by default"
         "|(use|have|set) {parameter:SETTING} (by|as its) default) (?=END|in)", "parameter_default",
         reads={"`json.dumps` uses `sort_keys=True` by default.": "sort_keys of json.dumps defaults to True.",
                "`json.dumps` defaults `indent` to 2.": "indent of json.dumps defaults to 2."}),
    Rule("added-in", "{subject} (added|introduced|new|landed|arrived|appeared|debuted) WHEN", "added_in", can_be_narrowed=True,
         reads={"`tomllib` was added in Python 3.11.": "tomllib was added in Python 3.11.",
                "`shutil.rmtree(onexc=...)` was added in Python 3.12.": "onexc of shutil.rmtree was added in Python 3.12."}),
    Rule("there-since", "{subject} (available|supported|existed|around|there|(in|part of) (standard library|PACKAGE)) "
         "{link:FROM} PACKAGE? version? {version}", "added_in", can_be_narrowed=True, doubt=GOES_ON, doubt_if="VERSION to VERSION",
         reads={"`fs.promises.glob` has been there since Node 18.": "fs.promises.glob was added in Node.js 18.",
                "Call `requests.get()`. The `retries` parameter has been available since requests 2.28.":
                "retries of requests.get was added in requests 2.28."}),
    Rule("has-had", "PACKAGE have (have|ship|include|provide|offer|expose) (?=SYMBOL ever? since PACKAGE? version? {version}) {object}", "added_in", only_with="since",
         reads={"pandas has had `DataFrame.pipe` since 0.16.": "DataFrame.pipe was added in pandas 0.16."}),
    Rule("removed-in", "{subject} (deprecated in PACKAGE? VERSION and)? (removed|dropped|gone|disappeared) "
         "(WHEN|(?=END|(from|in) (<runtime>|PACKAGE END)))", "removed_in",
         reads={"np.float_ was removed in NumPy 2.0.": "np.float_ was removed in NumPy 2.0."},
         skips=["`helpers.parse_date` was removed."]),
    Rule("renamed-in", "{subject} (renamed to?|replaced (by|with)) (SYMBOL|<setting>) WHEN", "removed_in", doubt=KEPT,
         reads={"`flask.Markup` was replaced by `markupsafe.Markup` in Flask 3.0.": "flask.Markup was removed in Flask 3.0."}),
    Rule("api-deprecated", "{subject} (marked as?)? deprecated WHEN?", "deprecated",
         reads={"`datetime.utcnow()` is deprecated since Python 3.12.": "datetime.utcnow is deprecated since 3.12."}),
    Rule("has-parameter", f"{{subject}} will? ({ACCEPTS}|have|allow|expose|provide|offer|come with|gain|get) "
         f"({NAMES} as? PARAMETER_NOUN|PARAMETER_NOUN (called|named|as)? {NAMES}) {SINCE}", "parameter_exists",
         doubt=GOES_ON, doubt_if=QUALIFIED,
         reads={"`requests.post` has no `retries` argument.": "requests.post does not accept retries."},
         skips=["Our wrapper `client.get` accepts a `max_retries` parameter."]),
    Rule("takes", f"{{subject}} will? ({ACCEPTS}) {NAMES} (?!as|for|object|value|instance|PARAMETER_NOUN) {SINCE}"
         f"|{{subject}} gain {NAMES} WHEN", "parameter_exists", can_be_narrowed=True,
         reads={"`shutil.copytree` gained `dirs_exist_ok` in Python 3.8.": "dirs_exist_ok of shutil.copytree was added in Python 3.8."},
         skips=["`client.load` takes a `file`."]),
    Rule("has-member", f"{{subject}} (have|expose|provide|offer|gain|get) ({NAMES} SYMBOL_NOUN|SYMBOL_NOUN (called|named)? {NAMES}) {SINCE}",
         "symbol_exists", reads={"`rich.console.Console` has a `print_table` method.": "rich.console.Console.print_table exists."}),
    Rule("argument-of", "{parameter} be (valid|accepted|supported|known|recognized|recognised|real)? PARAMETER_NOUN (of|for|to|in|on) {object}",
         "parameter_exists", reads={"`download_name` is not a valid argument of `send_file` in Flask 3.0.3.":
                                    "send_file does not accept download_name in Flask 3.0.3."}),
    Rule("accepted-by", "{parameter} PARAMETER_NOUN? be (accepted|supported|recognized) by {object}", "parameter_exists",
         reads={"The `encoding` argument is no longer accepted by `json.loads`.": "json.loads does not accept encoding."}),
    Rule("can-pass", "(^|OPENER|can|AUTHOR have?) ((pass|give|hand) {parameter} PARAMETER_NOUN? to|(set|enable|turn on) {parameter} PARAMETER_NOUN? on) {object}", "parameter_exists", denial="skips",
         doubt=GOES_ON, doubt_if="to SYMBOL (in|inside|via|through|as) (?!PACKAGE VERSION|<runtime>)"
         "|to SYMBOL (and (you get|it (crash|fail|raise|throw|break))|to (see|reproduce))",
         reads={"You can pass `retries=3` to `httpx.Client`.": "httpx.Client accepts retries."}),
    Rule("api-exists", f"{{subject}} (exist ({WITHIN})?|available ({WITHIN}|(?=END|in))|(present|there|around) {WITHIN}|(part of|be in|exported (by|from)) "
         "(standard library (?!FROM)|<runtime> (?!VERSION)|PACKAGE version? {version})|part of PACKAGE (?=END)"
         "|be (standard|built-in|real|native|valid) <runtime>? (SYMBOL_NOUN|PARAMETER_NOUN) (?!(of|for|to|on) SYMBOL))", "symbol_exists",
         only_with="exist|available|part|standard|built-in|native|real|valid|VERSION|<runtime>|exported",
         unless="when SYMBOL exist",
         reads={"`z.email()` is not part of Zod 4.1.5 and will throw.": "z.email does not exist in Zod 4.1.5.",
                "`cgi.escape` is present in Python 3.11.": "cgi.escape exists in Python 3.11."},
         skips=["Wrap `json.load_all` in Python 3.12."]),
    Rule("works-in", f"{{subject}} (work|compatible) {WITHIN}", "symbol_exists", denial="skips",
         reads={"`@app.before_first_request` is deprecated but still works in Flask 3.0.":
                "before_first_request exists in Flask 3.0.",
                "`cgi.escape` continues to work in Python 3.11.": "cgi.escape exists in Python 3.11."}),
    Rule("there-is", "there be built-in? (thing as|SYMBOL_NOUN (called|named))? {object}", "symbol_exists",
         reads={"There is no `os.read_json` in Python.": "os.read_json does not exist.",
                "There's no such thing as `os.read_json` in Python.": "os.read_json does not exist."}),
    Rule("release-has", f"({RELEASE}|<runtime> AUX*) (provide|have|ship with?|export|include|expose|offer|come with) "
         "(new|built-in|native)? {object}", "symbol_exists",
         reads={"Node 20 has `fs.rm` with options.": "fs.rm exists in Node.js 20."}),
    Rule("release-added", f"{RELEASE} (add|introduce) new? {{object}}", "added_in",
         reads={"pandas 2.1 added `DataFrame.map`.": "DataFrame.map was added in pandas 2.1."}),
    Rule("release-removed", f"{RELEASE} (remove|drop|rename|delete|get rid of|take out|away with) (old|deprecated)? {{object}}", "removed_in", doubt=KEPT,
         doubt_if="rename", reads={"pandas 2.0 removed `DataFrame.append`.": "DataFrame.append was removed in pandas 2.0."}),
    Rule("release-deprecated", f"{RELEASE} deprecate {{object}}", "deprecated",
         reads={"pydantic 2.0 deprecated `BaseModel.dict`.": "BaseModel.dict is deprecated since 2.0."}),
]  # fmt: skip
KEYWORD = Rule(
    "symbol-and-keyword", reads={"`json.dumps` can do with the keyword `pretty`.": "json.dumps accepts pretty."}
)
NAMED = Rule("symbol-named", reads={"I use `shutil.copy_all`.": "shutil.copy_all exists."})
# Any other sentence in the present tense, whose subject resolves to a package, a runtime or a known vendor.
BEHAVIOUR = Rule(
    "behaviour",
    of_packages=True,
    reads={"`json.dumps` escapes non-ASCII characters by default.": "`json.dumps` escapes non-ASCII characters by default."},
    skips=["Sidebar only supports one open panel.", "`store.save` never returns."],
)  # fmt: skip
