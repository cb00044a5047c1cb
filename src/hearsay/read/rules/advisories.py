"""What a release does to an advisory, and how the advisory is rated."""

from hearsay.read.match import Rule

A = "CVE-2023-1001"
OPEN = Rule(
    "left-open",
    "remain|outstanding|leave|(be|stay) (open|present)|^ open END|unfixed|unpatched|unresolved|unaddressed|unrelated|mitigate|mitigation"
    "|workaround|work-around|ignore|ignore-vuln|suppress|allowlist|accept|tracked (?!as)|tracking|tracks|defer|pending|except"
    "|fail to|false positive|(partial|partially|incomplete) fix?|partly|bypass|regression|similar to|variant|reintroduce|introduce"
    "|be (applicable|exploitable|reachable)|fix AUX? available (?!in)|out of scope|separate|separately|known issue|see|unlike"
    "|(require|need) (?=UPGRADE|major|VERSION)",
    skips=[f"Upgraded lodash to 4.17.20. {A} remains open."],
)  # fmt: skip
IS_OVER = (
    "fixed|patched|resolved|addressed|remediated|corrected|closed|plugged|repaired|solved|handled|cleared|eliminated"
    "|dealt with|sorted out|go away|gone|disappear"
)
FIXED_IN = Rule(
    "fixed-in",
    f"(({IS_OVER}) upstream? back? (in|by|with|as of|since|from)|stop applying (at|in|with)|(landed|shipped|arrived) in|(fix|patch) version? (?=':' VERSION)"
    "|(fix|patch) (for IDS)? (AUX* (available|included|released)? in|(came|landed|shipped|arrived) (in|with)|be part of)"
    " (?=NOUN|VERSION|PACKAGE VERSION)) {object}",
    "fixes_vulnerability",
    reads={f"The fix for {A} is in kelp 1.2.0.": f"kelp 1.2.0 fixes {A}."},
)  # fmt: skip
FIXES = Rule(
    "fixes",
    "(include|contain|have|carry|ship|bring|pick up|come with|incorporate) ((security|upstream)? (fix|patch|repair) (that (fix|address|resolve|close))?|(?=IDS (fix|patch)))"
    "|fix|patch (?!release|version|bump|update)|resolve|address|remediate|clear|close|eliminate|plug|repair|solve"
    "|corrects|corrected|squash|knock out|sort out|take care of|get rid of|(deal|dealt) with|covers|covered|protect (against|from)|go away",
    "fixes_vulnerability",
    reads={f"lodash 4.17.20 is hit by {A} and CVE-2023-2002.\n\n# Changes\n\nlodash goes to 4.17.21. This resolves both advisories.":
           f"lodash 4.17.21 fixes {A}.",
           f"On lodash 4.17.20 we are protected from {A}.": f"lodash 4.17.20 fixes {A}."},
    skips=[f"Does kelp 1.2.0 fix {A}?"],
)  # fmt: skip
HAS_IT = Rule(
    "has-advisory",
    "(have|contain|carry) (<word>|LEVEL|known|unpatched|unfixed|security)* (FLAW ','?)? (?='('? <advisory>) (?!IDS (fix|patch))",
    "affected_by_vulnerability",
    reads={f"The `request` package has an unpatched SSRF ({A}).": f"request is affected by {A}."},
)  # fmt: skip
CUES = [
    Rule("mitigates", "mitigates|to mitigate", "fixes_vulnerability", doubt="To mitigate a flaw may be less than to fix it.",
         reads={f"Bump kelp to 1.2.0 to mitigate {A}.": f"kelp 1.2.0 fixes {A}."}),
    OPEN,
    FIXED_IN,
    FIXES,
    HAS_IT,
    Rule("safe-from", "unaffected by|(safe|free) (from|of)|be clear of|immune to", "affected_by_vulnerability", denial="affirms",
         reads={f"kelp 1.2.0 is safe from {A}.": f"kelp 1.2.0 is not affected by {A}."}),
    Rule("affected-by", "(remain|stay)? ((affected|impacted) by?|hit by|(vulnerable|exposed|susceptible|subject|wide open) to|exploitable (through|via))"
         "|be vulnerable to?|suffer from", "affected_by_vulnerability",
         reads={f"kelp 1.0.0 remains affected by {A}.": f"kelp 1.0.0 is affected by {A}."}),
    Rule("affects", "(affect|impacts|hits|apply to|be present in) {object}", "affected_by_vulnerability",
         reads={f"{A} affects kelp 1.0.0.": f"kelp 1.0.0 is affected by {A}."}),
    Rule("scanner-flags", "(flags|reports) {object}", "affected_by_vulnerability", doubt="It may be only a scanner's word.",
         reads={f"The audit flags kelp 1.0.0 for {A}.": f"kelp 1.0.0 is affected by {A}."}),
]  # fmt: skip
# Beside an id, these say that a release has the flaw. With none of them, it is taken to be the fix.
HARM = (
    "affect|impact|vulnerable|exposed|susceptible|exploitable|present|apply|suffer|hit|concern|risk|threat|lack|miss"
    "|VERSION have (?!... (fix|patch|repair))|before|after|need (?=fix|patch|to)|exploit|attack|attacker|abuse|danger|flag"
    "|report|threaten|fear|open to|touch|bite|hurt|range|(^|BREAK|FLAW|have|see|for|about|of) IDS ')'? (in|':') RELEASE"
)
TOGETHER = Rule("release-and-advisory", reads={f"lodash 4.17.20 puts {A} to rest.": f"lodash 4.17.20 fixes {A}."})
OF_PACKAGE = Rule(
    "advisory-of",
    "{package} security? FLAW '('? {advisory}|{advisory} ')'? (<word>? FLAW)? in {package} (?=END|NOUN)", "affected_by_vulnerability",
    reads={f"Look into the lodash vulnerability ({A}).": f"lodash is affected by {A}."},
)  # fmt: skip
BESIDE = Rule("advisory-beside", reads={f"- `kelp` 1.0.0 → 1.2.0 ({A})": f"kelp 1.2.0 fixes {A}."})
EXISTS = Rule("advisory-named", reads={f"See {A}.": f"{A} exists."})
OWN_VIEW = "The rating may be the author's own."
RATINGS = [
    Rule("rated", "{advisory} ASIDE? (','? which? (be|have|carry) (rated|classified|scored|considered|as|severity|of)*"
         "|('('|','|':'|DASH) (severity ':'?|rated)?) {value:level} (?=severity|END|FLAW|by|with|(in|on) (?!list|priority|queue|backlog))",
         "vulnerability_severity", doubt=OWN_VIEW, doubt_if="for us|here|we",
         reads={f"{A} is a critical-severity vulnerability.": f"{A} is rated critical."}),
    Rule("rated-before", "{value:level} severity? (<word>? security? FLAW)? '('? {advisory}", "vulnerability_severity",
         doubt=OWN_VIEW, doubt_if="(critical|high|medium|moderate|low) (<word>|security)",
         reads={f"It has a high severity issue ({A}).": f"{A} is rated high."}),
    Rule("scored", "{advisory} (have|carry|'('|',') (LEVEL ',')? cvss (VERSION (?=base|score|':'|VERSION))? base? score? (of|':')? {value:version}",
         "vulnerability_severity", reads={f"{A} has a CVSS score of 7.5.": f"{A} is rated 7.5."}),
]  # fmt: skip
