PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
WORLD := $(SHARED)/world/world run
SCORE := $(WORLD) -- $(SHARED)/cases/score --show --faults 0 --command "$(BIN)/hearsay batch -q -"
CASES := $(SHARED)/cases

.PHONY: help demo test lint wheel cases agreement examples bench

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

agreement: .venv/installed-dev ## Compare ranges with OSV's lists and version order with npm's (needs SHARED, npm)
	$(BIN)/python scripts/agreement.py $(SHARED)/world/data

examples: .venv/installed-dev ## Record the bundled examples again (needs SHARED)
	$(WORLD) -- $(BIN)/python scripts/record_examples.py

bench: .venv/installed-dev ## Measure speed and memory as ratios (needs SHARED)
	$(BIN)/python scripts/bench.py $(SHARED)
