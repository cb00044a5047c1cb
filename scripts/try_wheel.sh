#!/usr/bin/env bash
# Builds the wheel, installs it in a clean environment and runs it outside the checkout.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

.venv/bin/python -m build --wheel --outdir "$work" . > "$work/build.log" || { cat "$work/build.log"; exit 1; }
.venv/bin/python -m venv "$work/venv"
cd "$work"
venv/bin/pip install --quiet ./*.whl
venv/bin/hearsay demo > report.md
grep "^### Hearsay: .* [1-9][0-9]* contradicted, 0 unverifiable" report.md

git init --quiet project
printf 'import json\n\nprint(json.parse("1"))\n' > project/app.py
(cd project && ../venv/bin/hearsay check . --format terminal) | grep "app.py:3:12: .*json has no .parse"
