"""The phrases that patterns share. match.py explains their form."""

DENIALS = set("not never no neither nor cannot without zero none nothing lacks lack".split())
IRREGULAR = {
    "be": "is are was were been being",
    "have": "has had having",
    "do": "does did",
    "get": "gets got gotten",
    "go": "goes went gone",
    "come": "comes came",
    "take": "takes took",
    "bring": "brings brought bringing",
    "leave": "leaves left leaving",
    "keep": "keeps kept",
    "override": "overrides overrode overridden overriding",
    "carry": "carries carried",
    "verify": "verifies verified",
}
PHRASES = {
    # Slots.
    "PACKAGE": "<word>|<identifier>|<symbol>|<runtime>",
    "PACKAGES": "PACKAGE ((',' PACKAGE)* ','? (and|'&') PACKAGE)?",
    "VERSION": "<version>|<number>",
    "SYMBOL": "<symbol>|<identifier>",
    "PARAMETER": "<identifier>|<setting>",
    "SETTING": "<setting>",
    "LICENSES": "<license> ((','? (or|and)|'/') <license>)*",
    "NAMES": "(PARAMETER|<symbol>) ((','|','? (and|or)) (PARAMETER|<symbol>))*",
    "DESCRIBED": "<word>? <word> (config|options|settings)",
    "DATE": "<date>",
    "ADVISORY": "<advisory>",
    "RUNTIME": "<runtime>",
    "VALUE": "<literal>|<identifier>|<symbol>|<version>|<number>|<count>|true|false|none|null",
    "LEVEL": "critical|high|medium|moderate|low|critical-severity|high-severity|medium-severity|moderate-severity"
    "|low-severity",
    # Grammar.
    "AUX": "be|have|do",
    "DASH": "'-'|'–'|'—'",
    "END": "$|BREAK|too|as well|either|anymore|more (?=$|BREAK)",
    "BREAK": "'.'|'!'|'?'|','|';'|':'|'('|')'|DASH|and|so|which|but|because",
    "ASIDE": "'(' ((?!')') (<word>|<advisory>|PLACE|via|through|transitive|SYMBOL|<literal>|NOUN|','))+ ')'",
    "PLACE": "in|across|throughout|within|inside|under|used (in|by)",
    "STOP": "BUMP|VERSION|and|but|so|which|for|by|to|from|';'|':'|','|'.'|<arrow>",
    "PRONOUN": "it|its|this|that|they|both|these|those",
    # Packages.
    "BUMP": "UPGRADE|move|switch|migrate|raise|force|set|relax|change|lower|bring|constrain|go",
    "UPGRADE": "bump|upgrade|update|downgrade|pin|override|lock",
    "PACKAGE_NOUN": "package|library|dependency|crate|gem",
    "NOUN": "PACKAGE_NOUN|version|release|module|requirement|constraint|floor|range|dep|devdependency|peer|dev|minimum"
    "|pin|override|tool|npm|pypi|pre-commit hook",
    "QUALITY": "vulnerable|outdated|transitive|direct|old|new|newer|older|same|patched|fixed|affected|stable|current"
    "|installed|minor|major|patch|supported|required|LATEST",
    "LATEST": "latest|newest|most recent|current (?=stable|release)",
    "REGISTRY": "pypi|npm|crates.io|rubygems|nuget",
    # APIs.
    "PARAMETER_NOUN": "keyword argument?|parameter|param|argument|arg|kwarg|option|flag|switch",
    "SYMBOL_NOUN": "method|function|class|attribute|property|module|helper|decorator|exception|constant|setting"
    "|constructor|hook|api|type|export",
    "WHEN": "((to|from|in) (standard library|<runtime>))? back? {link:SINCE} PACKAGE? version? {version}",
    "SINCE": "in|since|as of|with|from|starting (in|with|from)",
    "FROM": "since|as of|from|starting (in|with|from)",
    # Advisories.
    "FLAW": "vulnerability|advisory|issue|cve|alert|flaw|bug",
    "IDS": "<advisory> ((','|and|',' and) <advisory>)*",
}
# The words of plain statements. Unlike those above, each may be a package's name as well.
WORDINGS = {
    # These may stand in any statement. Prepositions may not, since they give a statement its direction.
    "LIGHT": "AUX|can|'s|both|too|as well|always|today|NOUN of?|(on|from) REGISTRY",
    "AUTHOR": "i|i've|we|we've|us|you (can|get)|(this|that) <word>? (pr|change|commit|branch|patch|merge|UPGRADE)",
    "OURS": "AUTHOR|project|app|application|service|codebase|repo|production|staging|everything|suite",
    "MAKERS": "upstream|maintainers|authors|developers|team|folks|they|their",
    "MOVING": "BUMP|take|put|pull|push|settle|land|end up|sit|stand|stay|remain|ahead|forward|up|over|to|onto",
    "NEWEST": "latest|newest|freshest|highest|most (recent|up-to-date)|as new as it get",
    "RELEASE": "PACKAGE (at|to)? NOUN? VERSION",
    "OPENER": "';'|':'|DASH|so|but|because|although|though|while|whereas|however ','?|since (?!VERSION)"
    "|(','? and|',') (?=i|we|i've|we've|you)|',' and",
}
