"""What a release does to an advisory, and how the advisory is rated."""

from hearsay.read.match import Rule

A = "CVE-2023-1001"
OPEN = Rule(
    "left-open",
    "remain|outstanding|leave|(be|stay) (open|present)|^ open END|unfixed|unpatched|unresolved|unaddressed|unrelated|mitigate|mitigation"
    "|workaround|work-around|ignore|ignore-vuln|suppress|allowlist|accept|tracked|tracking|tracks|defer|pending|except"
    "|false positive|(partial|partially|incomplete) fix?|partly|bypass|regression|similar to|variant|reintroduce|introduce"
    "|be (applicable|exploitable|reachable)|fix AUX? available (?!in)|out of scope|separate|separately|known issue|see|unlike"
    "|(require|need) (?=UPGRADE|major|VERSION)",
    skips=[f"Upgraded lodash to 4.17.20. {A} remains open."],
)  # fmt: skip
FIXED_IN = Rule(
    "fixed-in",
    "((fixed|patched|resolved|addressed|remediated|corrected|closed|plugged|repaired|solved) upstream? (in|by|with|as of|since|from)"
    "|(landed|shipped|arrived) in|(fix|patch) (for IDS)? (AUX* (available|included|released)?|came|landed|shipped) in (?=NOUN|VERSION|PACKAGE VERSION)"
    "|(fix|patched) version? (?=':' VERSION)) {object}",
    "fixes_vulnerability",
    reads={f"The fix for {A} is in kelp 1.2.0.": f"kelp 1.2.0 fixes {A}."},
)  # fmt: skip
FIXES = Rule(
    "fixes",
    "((include|contain|have|carry|ship|bring|pick up|incorporate) (security? (fix|patch)|(?=IDS (fix|patch)))|fail to fix"
    "|fix|patch (?!release|version|bump|update)|resolve|address|remediate|clear|close|eliminate|plug|take care of"
    "|get rid of|covers|covered)",
    "fixes_vulnerability",
    reads={f"lodash 4.17.20 is hit by {A} and CVE-2023-2002.\n\n# Changes\n\nlodash goes to 4.17.21. This resolves both advisories.":
           f"lodash 4.17.21 fixes {A}."},
    skips=[f"Does kelp 1.2.0 fix {A}?"],
)  # fmt: skip
CUES = [
    OPEN,
    FIXED_IN,
    FIXES,
    Rule("safe-from", "unaffected by|(safe|free) (from|of)|immune to", "affected_by_vulnerability", denial="affirms",
         reads={f"kelp 1.2.0 is safe from {A}.": f"kelp 1.2.0 is not affected by {A}."}),
    Rule("affected-by", "(affected|impacted|hit) by?|(vulnerable|exposed|susceptible|subject) to|be vulnerable to?|suffer from"
         "|flagged (for|by|under|with)?|(have|contain|carry) (<word>|LEVEL|known|unpatched|unfixed|security)* (FLAW ','?)? (?='('? <advisory>) (?!IDS (fix|patch))",
         "affected_by_vulnerability",
         reads={f"The `request` package has an unpatched SSRF ({A}).": f"request is affected by {A}."}),
    Rule("affects", "(affect|impacts|flags|reports) {object}", "affected_by_vulnerability",
         reads={f"{A} affects kelp 1.0.0.": f"kelp 1.0.0 is affected by {A}."}),
]  # fmt: skip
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
         "|('('|','|':'|DASH) (severity ':'?|rated)?) {value:level} (?=severity|END|FLAW|by|with|in|on)",
         "vulnerability_severity", doubt=OWN_VIEW, doubt_if="for us|here|we",
         reads={f"{A} is a critical-severity vulnerability.": f"{A} is rated critical."}),
    Rule("rated-before", "{value:level} severity? (<word>? security? FLAW)? '('? {advisory}", "vulnerability_severity",
         doubt=OWN_VIEW, doubt_if="(critical|high|medium|moderate|low) (<word>|security)",
         reads={f"It has a high severity issue ({A}).": f"{A} is rated high."}),
    Rule("scored", "{advisory} (have|carry|'('|',') (LEVEL ',')? cvss (VERSION (?=base|score|':'|VERSION))? base? score? (of|':')? {value:version}",
         "vulnerability_severity", reads={f"{A} has a CVSS score of 7.5.": f"{A} is rated 7.5."}),
]  # fmt: skip
