PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
WORLD := $(SHARED)/world/world run
SCORE := $(WORLD) -- $(SHARED)/cases/score --show --faults 0 --command "$(BIN)/hearsay batch -q -"
CASES := $(SHARED)/cases
CODE := $(SHARED)/code
WORK ?= .venv/work
# These runs ask the package registries alone, so the other services are pointed at a closed port.
REGISTRIES_ONLY := HEARSAY_CACHE_DIR=$(abspath $(WORK))/cache HEARSAY_OSV_URL=http://127.0.0.1:9 HEARSAY_DEPSDEV_URL=http://127.0.0.1:9
PROGRAMS := PATH="$(abspath $(BIN)):$$PATH" $(REGISTRIES_ONLY) $(CODE)/score --show --accused 0
PROJECTS := PATH="$(abspath $(BIN)):$$PATH" $(REGISTRIES_ONLY) $(SHARED)/projects/score --show --accused 0
PYTHON_PROJECTS := mkdocs kombu optuna gradio arviz tox django-allauth nbconvert networkx locust scrapy sphinx
OLD_RELEASES := flask==2.2.2@2022-08-09 flask-login==0.6.2@2022-07-27 openai==1.30.1@2024-05-15 mkdocs==1.2.3@2021-10-13 \
	starlette-admin==0.9.0@2023-05-27 seaborn==0.12.2@2023-01-02 twine==4.0.2@2022-12-02 httpie==3.2.1@2022-05-07 \
	flask-wtf==1.1.1@2023-01-18 typer==0.9.0@2023-05-03
NPM_PROJECTS := @tanstack/react-query @reduxjs/toolkit eslint webpack @trpc/server mongoose fastify
NPM_LIBRARIES := react react-dom zod axios lodash express chalk commander date-fns dayjs uuid rxjs redux zustand immer \
	@tanstack/react-query react-router vue yup ajv semver js-yaml ws debug dotenv glob minimatch nanoid pino fastify graphql marked
PYTHON_LIBRARIES := numpy:numpy pandas:pandas opencv-python-headless:cv2 sqlalchemy:sqlalchemy.orm pydantic:pydantic \
	pytest:pytest httpx:httpx requests:requests flask:flask click:click pillow:PIL.Image scipy:scipy.stats attrs:attrs \
	:ssl :enum :sqlite3 :asyncio :os :pathlib :datetime :subprocess :logging :tty :mmap :tokenize :stat
# Each is a package, its modules, and the last release of an old major version with what it must be installed beside.
REMOVALS := numpy:numpy:1.26.4 pandas:pandas:1.5.3+numpy==1.24.4 sqlalchemy:sqlalchemy,sqlalchemy.orm:1.4.54 \
	pydantic:pydantic:1.10.18 openai:openai:0.28.1 flask:flask:1.1.4+markupsafe==2.0.1 werkzeug:werkzeug.utils,werkzeug.http,werkzeug.wrappers:1.0.1 \
	django:django.utils.timezone,django.utils.encoding,django.utils.translation,django.db.models,django.http,django.forms:3.2.25 \
	httpx:httpx:0.18.2 urllib3:urllib3,urllib3.util:1.26.20 networkx:networkx:2.8.8 pillow:PIL.Image,PIL.ImageDraw,PIL.ImageFont:9.5.0 \
	marshmallow:marshmallow,marshmallow.fields,marshmallow.utils:3.23.1 redis:redis:3.5.3 jinja2:jinja2:2.11.3+markupsafe==2.0.1
UNSEEN_REMOVALS := pymongo:pymongo,pymongo.collection,pymongo.database:3.13.0 elasticsearch:elasticsearch:7.17.12 \
	pytest:pytest:6.2.5 starlette:starlette.applications,starlette.routing,starlette.requests,starlette.responses:0.27.0 click:click:7.1.2
MODEL ?= HuggingFaceTB/SmolLM2-1.7B-Instruct
QUANTIZATION ?= Q8_0
LLAMA ?= $(WORK)/llama
# From Debian's debian-reference-en.
PDF ?= /usr/share/debian-reference/debian-reference.en.pdf

.PHONY: help demo test lint wheel cases corpus agents small-model differential quotes taste faults fuzz load agreement examples bench programs published-python published-npm published-upgrades real-names removals projects held-out passages answers promises mended

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s%s\n", $$1, $$2}' Makefile

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@

demo: .venv/installed ## Check a bundled project and a pull request, with no network
	@$(BIN)/hearsay demo project
	@$(BIN)/hearsay demo

test: .venv/installed-dev ## Run the tests
	$(BIN)/pytest -n auto

lint: .venv/installed-dev ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed-dev ## Install the wheel and the git URL, and run each outside the checkout
	scripts/try_wheel.sh

cases: .venv/installed-dev ## Score the labelled cases (needs SHARED)
	$(SCORE) --right 96 $(CASES)/registry.jsonl $(CASES)/advisories.jsonl
	$(SCORE) --right 92 $(CASES)/documents.jsonl $(CASES)/quiet.jsonl
	$(SCORE) --right 92 tests/cases/*.jsonl
	$(SCORE) --right 90 $(CASES)/voices.jsonl
	$(SCORE) --right 88 $(CASES)/api.jsonl
	$(SCORE) --right 40 --passages 90 $(CASES)/docs.jsonl
	$(subst $(CASES)/score,$(CASES)/judge $(CASES)/docs.jsonl -- $(CASES)/score,$(SCORE)) --right 94 $(CASES)/docs.jsonl
	$(SCORE) --right 90 $(CASES)/citations.jsonl
	$(SCORE) --right 80 --flagged 100 $(CASES)/wordings.jsonl
	$(subst $(CASES)/score,$(CASES)/judge $(CASES)/behaviour.jsonl -- $(CASES)/score,$(SCORE)) --right 90 $(CASES)/behaviour.jsonl

corpus: .venv/installed-dev ## Score the reader on real pull requests (needs SHARED)
	$(WORLD) --census -- $(SHARED)/corpus/score --show --found 88 --junk 2 --accused 0 --command "$(BIN)/hearsay batch -q -"

programs: .venv/installed-dev ## Score the labelled programs in every mode (needs SHARED and the registries)
	for mode in files diff fenced; do \
		$(PROGRAMS) --mode $$mode --caught 90 $(CODE)/python.jsonl $(CODE)/working.jsonl && \
		$(PROGRAMS) --mode $$mode --caught 80 $(CODE)/javascript.jsonl || exit; \
	done
	$(PROGRAMS) --mode upgrade --caught 90 $(CODE)/python.jsonl $(CODE)/javascript.jsonl

mended: .venv/installed-dev ## Run the labelled programs that --fix changes (needs SHARED and the registries)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/mended.py $(WORK)/mended $(CODE)/python.jsonl $(CODE)/javascript.jsonl

.venv/installed-peers: .venv/installed-dev
	$(BIN)/pip install --quiet uv ty vermin
	@touch $@

projects: .venv/installed-dev ## Score the labelled projects (needs SHARED and the registries)
	$(PROJECTS) --caught 90 $(SHARED)/projects/stale.jsonl
	$(PROJECTS) --caught 90 $(SHARED)/projects/across.jsonl
	$(PROJECTS) --caught 95 $(SHARED)/projects/installs.jsonl
	$(PROJECTS) --caught 90 $(SHARED)/projects/unrun.jsonl

published-python: .venv/installed-peers ## Check published Python packages, and plant mistakes beside ty (needs PyPI)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/published python $(WORK)/python $(or $(NAMES),$(PYTHON_PROJECTS))

published-npm: .venv/installed-dev ## The same for npm packages, beside tsc (needs npm)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/published npm $(WORK)/npm $(or $(NAMES),$(NPM_PROJECTS))

published-upgrades: .venv/installed-peers ## Try old releases of published packages at the ends of their ranges (needs PyPI)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/published/upgrades.py $(WORK)/upgrades $(or $(NAMES),$(OLD_RELEASES))

removals: .venv/installed-peers ## Ask about what libraries removed since an old major version (needs PyPI)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/removals.py $(WORK)/removals $(or $(NAMES),$(REMOVALS))

real-names: .venv/installed-peers ## Show that no name that a package really has is called absent (needs PyPI and npm)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/real_names.py npm $(WORK)/npm-names $(NPM_LIBRARIES)
	$(REGISTRIES_ONLY) $(BIN)/python scripts/real_names.py python $(WORK)/python-names $(PYTHON_LIBRARIES)

agents: .venv/installed-dev ## See the hooks and presets work in the agents' own programs (needs SHARED and npm)
	npm install --silent --prefix $(WORK)/agents @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
	cd $(WORK)/agents/node_modules/@anthropic-ai/claude-code && node install.cjs
	$(WORLD) -- $(BIN)/python scripts/agents $(WORK)/agents

$(WORK)/model/small.gguf:
	$(BIN)/pip install --quiet gguf huggingface-hub
	test -d $(LLAMA) || micromamba create --yes --quiet --prefix $(abspath $(LLAMA)) --channel conda-forge llama.cpp
	$(BIN)/python scripts/small_model/to_gguf.py $(MODEL) $(@D)
	$(LLAMA)/bin/llama-quantize $(@D)/model.gguf $@ $(QUANTIZATION) > /dev/null 2>&1

small-model: .venv/installed-dev $(WORK)/model/small.gguf ## Let a weak model judge and extract (needs SHARED and micromamba)
	$(WORLD) -- $(BIN)/python scripts/small_model $(LLAMA)/bin/llama-server $(WORK)/model/small.gguf $(CASES) $(PARTS)

differential: .venv/installed-dev ## Check API claims made from installed packages (needs the registry)
	$(BIN)/python scripts/differential.py

quotes: .venv/installed-dev ## Find retyped sentences in real pages and in the PDF named by PDF (needs SHARED)
	$(WORLD) -- $(BIN)/python scripts/quote_recall.py $(PDF)

taste: .venv/installed-dev ## Score taste checks on two real tables (needs SHARED)
	$(BIN)/python scripts/taste_accuracy.py $(SHARED)/audience

faults: .venv/installed-dev ## Show that no verdict flips while the sources fail (needs SHARED)
	$(BIN)/python scripts/faults.py $(SHARED) $(PARTS)

fuzz: .venv/installed-dev ## Fuzz the parsers at length, with memory capped at 4 GB
	ulimit -v 4000000 && HYPOTHESIS_PROFILE=fuzz $(BIN)/pytest tests/test_fuzz.py tests/read/test_reading.py

load: .venv/installed-dev ## Run 200 clients against the web server for 30 seconds
	$(BIN)/python scripts/load.py

agreement: .venv/installed-dev ## Compare ranges with OSV's lists and version order with npm's (needs SHARED, npm)
	$(BIN)/python scripts/agreement.py $(SHARED)/world/data

held-out: .venv/installed-dev ## Score the reader on the texts that were set aside (needs SHARED)
	$(SCORE) tests/cases/held_out/false.jsonl tests/cases/held_out/told.jsonl tests/cases/held_out/behaviour.jsonl
	$(SCORE) tests/cases/held_out/later_false.jsonl tests/cases/held_out/later_told.jsonl
	$(SCORE) tests/cases/held_out/third_false.jsonl tests/cases/held_out/third_told.jsonl tests/cases/held_out/third_behaviour.jsonl
	$(SCORE) tests/cases/held_out/fourth_false.jsonl tests/cases/held_out/fourth_told.jsonl
	$(SCORE) tests/cases/held_out/fifth_false.jsonl tests/cases/held_out/fifth_told.jsonl tests/cases/held_out/fifth_behaviour.jsonl
	$(SCORE) tests/cases/held_out/sixth_false.jsonl tests/cases/held_out/sixth_told.jsonl tests/cases/held_out/sixth_behaviour.jsonl
	$(SCORE) tests/cases/held_out/true.jsonl

passages: .venv/installed-dev ## Count the settling sentences that are in the first three passages (needs SHARED)
	$(WORLD) -- $(BIN)/python scripts/passages.py tests/cases/passages/fitted.jsonl tests/cases/held_out/*behaviour.jsonl

answers: .venv/installed-dev ## Measure show and its search on published releases (needs the registries)
	$(BIN)/python scripts/answers.py $(WORK)/answers

promises: .venv/installed-peers ## Check the manifests and unrun lines of published packages (needs the registries)
	$(BIN)/python scripts/promises.py $(WORK)/promises $(NAMES)
	$(BIN)/python scripts/promise_peers.py $(WORK)/promises

examples: .venv/installed-dev ## Record the bundled examples again (needs SHARED and PyPI)
	$(WORLD) -- $(BIN)/python scripts/record_examples.py
	$(REGISTRIES_ONLY) $(BIN)/python scripts/record_examples.py project

bench: .venv/installed-peers ## Measure speed and memory as ratios (needs SHARED and the registries)
	$(BIN)/python scripts/bench $(abspath $(SHARED)) $(PARTS)
