# Each target sets up what it needs. Only Python 3.11 or later and make have to be there.

VENV ?= .venv
PYTHON ?= $(shell for each in python3 python3.13 python3.12 python3.11; do \
	$$each -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$each && break; done)
BIN := $(VENV)/bin
# Tools find one another, and npm finds node, in the virtual environment.
IN_VENV := PATH="$$(cd $(BIN) && pwd):$$PATH"
# Compiling only what gets imported halves the wait, unless Python is told to keep no bytecode.
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet \
	$(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)
RECIPE := pyproject.toml constraints.txt hatch_build.py package.json package-lock.json
# The Docker image's Python, for which constraints.txt pins newer libraries.
NEWER := 3.13
NEWER_VENV := .venv-$(NEWER)

.PHONY: help demo test test-without-browsers test-newer-python browser nginx format setup constraints
.PHONY: lint lint-style lint-types lint-imports lint-page

help:
	@echo "make demo         serve the sample on localhost:8000 (options in ARGS=...)"
	@echo "make test         run the tests (pytest's options in ARGS=...)"
	@echo "make test-newer-python  run those that need no engine on Python $(NEWER)"
	@echo "make lint         check style, types and import rules"
	@echo "make format       apply the formatters"
	@echo "make setup        install Worthwalk and the development tools into $(VENV)"
	@echo "make .env         write random passwords for docker-compose.yml"
	@echo "make constraints  pin new dependencies in constraints.txt (ARGS=--upgrade renews all)"

demo: $(VENV)/.product
	@$(BIN)/worthwalk demo $(ARGS)

test: setup nginx
	@browser=$$($(IN_VENV) .ci/find-browser) && \
		$(IN_VENV) WORTHWALK_TEST_BROWSER="$$browser" $(BIN)/pytest $(ARGS)

test-without-browsers: setup
	@$(IN_VENV) $(BIN)/pytest $(ARGS)

test-newer-python: setup
	@test -x $(NEWER_VENV)/bin/pip || { \
		python=$$($(IN_VENV) .ci/find-python $(NEWER) "$$PWD/$(NEWER_VENV)/python") && \
		"$$python" -m venv $(NEWER_VENV); }
	@PYTEST_ADDOPTS='-m "not engine" -o cache_dir=$(NEWER_VENV)/pytest-cache' \
		$(MAKE) --no-print-directory test-without-browsers VENV=$(NEWER_VENV)

browser: setup
	@$(IN_VENV) .ci/find-browser

nginx: setup
	@$(IN_VENV) .ci/find-nginx >/dev/null

lint: lint-style lint-types lint-imports lint-page

lint-style: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

lint-types: setup
	$(BIN)/mypy
	$(BIN)/mypy deploy

lint-imports: setup
	$(BIN)/lint-imports --no-cache --no-logo

lint-page: setup
	$(IN_VENV) npm run --silent lint

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(IN_VENV) npm run --silent format

setup: $(VENV)/.tools node_modules/.package-lock.json

constraints: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make constraints" -o constraints.txt $(ARGS)

.env:
	@umask 077 && for account in ELASTIC OPERATOR WEB ANALYST KIBANA; do \
		echo "$${account}_PASSWORD=pw$$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"; done > $@
	@echo "Wrote random passwords for docker-compose.yml to $@"

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Worthwalk needs Python 3.11 or later: name it in PYTHON=..."; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: $(RECIPE) | $(BIN)/pip
	@echo "Installing Worthwalk into $(VENV), which takes about a minute"
	@$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.tools: $(RECIPE) | $(BIN)/pip
	@echo "Installing Worthwalk and the development tools into $(VENV)"
	@$(INSTALL) --constraint constraints.txt --editable ".[dev]"
	@touch $(VENV)/.product $@

node_modules/.package-lock.json: package-lock.json | $(VENV)/.tools
	$(IN_VENV) npm ci
