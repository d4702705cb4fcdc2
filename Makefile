PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := static/node_modules/.bin
VENV := .venv/.installed
CLDR := py/tabloc/model/cldr.json
PRICES := py/tabloc/providers/prices.json
PROTOS := py/tabloc/hosts/substrate/control.binpb

.PHONY: run site test test-native test-browser test-wide test-models bench soak trial lint format pins
.PHONY: node-modules test-setup test-programs system-packages
.DELETE_ON_ERROR:

run: site
	$(BIN)/tabloc serve

site: $(CLDR) $(PRICES) $(PROTOS)
	$(BIN)/python -m tooling.site

test: test-native test-browser

test-native: test-setup
	$(BIN)/pytest -n 2 --dist worksteal py/tests

# Three keep two cores busy, because these tests often wait for a timer.
test-browser: test-setup
	TABLOC_SITE=py/tabloc/site $(BIN)/pytest -n 3 --dist worksteal e2e

test-wide: SITE_JUDGES = py/tests/frameworks/judges/sites
test-wide: ACTIONLINT = $(CURDIR)/build/actionlint
test-wide: test-setup
	$(PYTHON) -m tooling.programs wide
	$(BIN)/python -m tooling.node $(SITE_JUDGES)
	$(PYTHON) -m venv $(SITE_JUDGES)/.venv
	$(SITE_JUDGES)/.venv/bin/pip install --quiet mkdocs==1.6.1 mkdocs-material==9.8.3 mkdocs-static-i18n==1.3.1
	command -v actionlint || test -d $(ACTIONLINT) || ! command -v micromamba || \
		micromamba create --yes --quiet -p $(ACTIONLINT) -c conda-forge actionlint
	PATH="$$PATH:$(ACTIONLINT)/bin" TABLOC_WIDE=1 $(BIN)/pytest -n 2 py/tests/frameworks \
		py/tests/formats/test_programs.py py/tests/formats/test_libreoffice.py py/tests/hosts/github
	TABLOC_SITE=py/tabloc/site $(BIN)/pytest -n 2 --timeout=3600 e2e/wide e2e/soak/test_*_kills.py

test-models: $(CLDR) $(PRICES) test-programs
	$(BIN)/python -m tooling.models
	$(BIN)/pytest --capture=no --timeout=14400 e2e/models

bench: test-setup
	$(BIN)/python -m pip install --quiet -c requirements/dev.txt -r requirements/bench.txt
	TABLOC_SITE=py/tabloc/site $(BIN)/python -m e2e.bench

soak: test-setup
	TABLOC_SITE=py/tabloc/site TABLOC_KILLS=100 $(BIN)/pytest --capture=no --timeout=14400 e2e/soak/test_*.py
	TABLOC_EFFORT=20 $(BIN)/pytest -n 2 --timeout=14400 py/tests/promises py/tests/formats/test_fuzz.py

trial: test-setup
	$(PYTHON) -m tooling.programs wide
	$(BIN)/python -m e2e.trial $(TRIAL)

lint: $(VENV) node-modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc -p static/tsconfig.json
	$(NODE_BIN)/tsc -p static/tsconfig.workers.json

format: $(VENV) node-modules
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write

# Keeps the pins that still fit. Needs uv, which resolves for every platform at once.
UV ?= uv
pins:
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make pins" --group dev \
		pyproject.toml requirements/tab.txt -o requirements/dev.txt

$(VENV): requirements/dev.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements/dev.txt
	$(BIN)/python -m pip install --quiet --no-deps -e .
	touch $@

$(CLDR): $(VENV) tooling/cldr.py tooling/more_languages.tsv
	$(BIN)/python -m tooling.cldr

$(PRICES): $(VENV) tooling/prices.py
	$(BIN)/python -m tooling.prices

$(PROTOS): $(VENV) tooling/protos.py $(wildcard py/tabloc/hosts/substrate/*.proto)
	$(BIN)/python -m tooling.protos

node-modules: $(VENV)
	$(BIN)/python -m tooling.node

test-setup:
	$(MAKE) --jobs=2 test-programs site

test-programs: system-packages $(VENV)
	$(BIN)/python -m tooling.programs chromium
	$(BIN)/python -m tooling.node py/tests/frameworks/judges

system-packages:
	$(PYTHON) -m tooling.programs packages
