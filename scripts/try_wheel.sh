#!/usr/bin/env bash
# Installs the wheel, and then the last commit by its git URL, in a clean environment, and runs each outside the checkout.
set -euo pipefail
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

finds_a_planted_fault() {
    (cd project && ../venv/bin/hearsay check . --format terminal) | grep "app.py:3:12: .*json has no .parse"
}

.venv/bin/python -m build --wheel --outdir "$work" . > "$work/build.log" || { cat "$work/build.log"; exit 1; }
.venv/bin/python -m venv "$work/venv"
cd "$work"
venv/bin/pip install --quiet ./*.whl
venv/bin/hearsay demo > report.md
grep "^### Hearsay: .* [1-9][0-9]* contradicted, 0 unverifiable" report.md

git init --quiet project
printf 'import json\n\nprint(json.parse("1"))\n' > project/app.py
finds_a_planted_fault

if [ -e "$checkout/.git" ]; then
    venv/bin/pip uninstall --quiet --yes hearsay-check
    venv/bin/pip install --quiet "git+file://$checkout"
    finds_a_planted_fault
fi
