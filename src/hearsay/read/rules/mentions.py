"""Which name a version belongs to, and phrases that call a word a package."""

from hearsay.read.match import Rule

FILL = "(NOUN|QUALITY|'('|':')*"
# The first of these to reach a version gives it its name.
BINDING = [
    Rule("version-of", "{version} NOUN? of REGISTRY? {package} (?!<word>)",
         reads={"We need release 2.31.0 of requests.": "requests 2.31.0 exists."},
         skips=["In v3.3.7 of Click Analytics, it throws."]),
    Rule("bump",
         "{packages} 's? NOUN* ASIDE? (')'? (':'|DASH|'('))? (AUX* BUMP)? (all way)? (up|down|back|over|forward|ahead)? (PLACE ...)? "
         f"(from|to|onto|<arrow>) {FILL} {{version}}",
         reads={"Bumped next from 14.1.0 to 14.2.5 to fix the image upload.": "next 14.2.5 exists.",
                "Raise the TypeScript version across the monorepo from 5.4.5 to 5.8.3.": "TypeScript 5.8.3 exists.",
                "Upgraded vite and vitest to 6.1.0.": "vite 6.1.0 exists."},
         skips=["Bump timeout from 2.5 to 10.0 seconds.", "Upgraded Redis to 7.2.4.", "Ported the logic from v1.8 to v1.9."]),
    Rule("release", "{package} 's? NOUN* ASIDE? (':'|'@'|'='|'('|DASH|at)? (IDS <arrow>)? (NOUN|QUALITY ':'?)* {version}",
         reads={"We are on Django 4.2.16 now.": "Django 4.2.16 exists.", "Pinned `kelp==1.2.0`.": "kelp 1.2.0 exists on PyPI."},
         skips=["It took manually editing 4 different package.json files.", "The branch is taken when `mode==2.0`."]),
    Rule("stands-at", f"{{package}} NOUN* (on REGISTRY)? (be|stay|remain|sit|stand|land|end up)+ (pinned|locked|kept)? (at|on)? {FILL} {{version}}",
         reads={"`minimist` is now 1.2.8.": "minimist 1.2.8 exists."},
         skips=["The coverage is 84.5."]),
    Rule("bump-from-any", f"UPGRADE {{packages}} NOUN* from ((?!to|BUMP) ANY)+ to {FILL} {{version}}",
         reads={"Upgrades eslint from several releases (8.1.0, 8.5.0 and others) to 9.21.0.": "eslint 9.21.0 exists."}),
]  # fmt: skip
CALLED = [
    Rule("called-after", "(<runtime>|REGISTRY)? {package} (<runtime>|REGISTRY)? PACKAGE_NOUN",
         reads={"The `kelp` npm package is deprecated.": "kelp is deprecated."}),
    Rule("called-before", "((<runtime>|REGISTRY) PACKAGE_NOUN|PACKAGE_NOUN (called|named)|package|dependency) {package}",
         reads={"The npm package kelp is not deprecated.": "kelp is not deprecated."}),
    Rule("on-registry", "{package} PACKAGE_NOUN? be? (available|published)? (on|from) REGISTRY",
         reads={"The left-pad package on npm is deprecated.": "left-pad is deprecated."}),
]  # fmt: skip
# These have no pattern: the form of the words, or their place in the text, says it.
OTHERS = [
    Rule("command", reads={"Run `pip install kelp` first.": "kelp exists on PyPI."}, skips=["Run `npx tsc`."]),
    Rule("row", reads={"| Package | Old | New |\n|-|-|-|\n| next | 14.1.0 | 14.2.5 |": "next 14.2.5 exists."}),
    Rule("elided", reads={"### Werkzeug\n- Updated to 2.2.3": "Werkzeug 2.2.3 exists."},
         skips=["We use lodash. Bumped version to 2.4.1."]),
    Rule("loosely-joined", reads={"numpy is good at 1.31.4.": "numpy 1.31.4 exists."}),
    Rule("version-bump", reads={"Update ruff version to 0.11.13": "ruff 0.11.13 exists."}),
    Rule("shared-version",
         reads={"Updated these packages to 21.1.2:\n- `@nx/jest`\n- `@nx/web`": "@nx/web 21.1.2 exists on npm."}),
]  # fmt: skip
BY_ID = {rule.id: rule for rule in (*BINDING, *OTHERS)}
