PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
WORLD := $(SHARED)/world/world run
SCORE := $(WORLD) -- $(SHARED)/cases/score --show --faults 0 --command "$(BIN)/hearsay batch -q -"
CASES := $(SHARED)/cases
# From Debian's debian-reference-en.
PDF ?= /usr/share/debian-reference/debian-reference.en.pdf

.PHONY: help demo test lint wheel cases differential quotes taste faults fuzz load agreement examples bench programs published-python published-npm real-names

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s%s\n", $$1, $$2}' Makefile

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@

demo: .venv/installed ## Check a bundled pull request, with no network
	@$(BIN)/hearsay demo

test: .venv/installed-dev ## Run the tests
	$(BIN)/pytest -n auto

lint: .venv/installed-dev ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed-dev ## Build the wheel, then install and run it outside the checkout
	scripts/try_wheel.sh

cases: .venv/installed-dev ## Score the labelled cases (needs SHARED)
	$(SCORE) --right 96 $(CASES)/registry.jsonl $(CASES)/advisories.jsonl
	$(SCORE) --right 92 $(CASES)/documents.jsonl $(CASES)/quiet.jsonl
	$(SCORE) --right 92 tests/cases/*.jsonl
	$(SCORE) --right 88 $(CASES)/api.jsonl
	$(SCORE) --right 30 --passages 90 $(CASES)/docs.jsonl
	$(SCORE) --right 90 $(CASES)/citations.jsonl

differential: .venv/installed-dev ## Check API claims made from installed packages (needs the registry)
	$(BIN)/python scripts/differential.py

quotes: .venv/installed-dev ## Find retyped sentences in real pages and in the PDF named by PDF (needs SHARED)
	$(WORLD) -- $(BIN)/python scripts/quote_recall.py $(PDF)

taste: .venv/installed-dev ## Score taste checks on two real tables (needs SHARED)
	$(BIN)/python scripts/taste_accuracy.py $(SHARED)/audience

faults: .venv/installed-dev ## Show that no verdict flips while the sources fail (needs SHARED)
	$(BIN)/python scripts/faults.py $(SHARED)

fuzz: .venv/installed-dev ## Fuzz the parsers at length, with memory capped at 4 GB
	ulimit -v 4000000 && HYPOTHESIS_PROFILE=fuzz $(BIN)/pytest tests/test_fuzz.py tests/read/test_reading.py

load: .venv/installed-dev ## Run 200 clients against the web server for 30 seconds
	$(BIN)/python scripts/load.py

agreement: .venv/installed-dev ## Compare ranges with OSV's lists and version order with npm's (needs SHARED, npm)
	$(BIN)/python scripts/agreement.py $(SHARED)/world/data

examples: .venv/installed-dev ## Record the bundled examples again (needs SHARED)
	$(WORLD) -- $(BIN)/python scripts/record_examples.py

bench: .venv/installed-dev ## Measure speed and memory as ratios (needs SHARED)
	$(BIN)/python scripts/bench.py $(SHARED)
