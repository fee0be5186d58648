# make run    install, then build everything from data/raw, with a short training run
# make data   a light install, then every stage that needs no PyTorch
# make test   install, then the tests
# make lint   ruff and mypy
# make ui     MLflow's pages for this project

IS_SUPPORTED = -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))'
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name $(IS_SUPPORTED) 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin

# Stages run with the `python` on PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export DVC_NO_ANALYTICS := 1
export MLFLOW_DISABLE_TELEMETRY := true

# uv does not read pip's settings, so a mirror that is set there is handed on.
INSTALL = mirror=$${PIP_INDEX_URL:-$$($(BIN)/pip config get global.index-url 2>/dev/null)}; \
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt \
	$${mirror:+--default-index "$$mirror"} --editable

.PHONY: run data install test lint ui constraints dvc-mode

run: install dvc-mode
	$(BIN)/dvc repro
	@$(BIN)/corpusmill summary

data: .venv/light.stamp dvc-mode
	$(BIN)/dvc repro gate tokenize
	@$(BIN)/corpusmill summary

install: .venv/full.stamp

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

ui: .venv/light.stamp
	$(BIN)/mlflow ui --backend-store-uri "$${MLFLOW_TRACKING_URI:-sqlite:///mlflow.db}"

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra ocr --extra train --extra dev pyproject.toml --output-file constraints.txt

# A zip download has no git, and DVC has to be told so.
dvc-mode:
	@if [ ! -e .git ]; then $(BIN)/dvc config --local core.no_scm true; \
	elif grep -qs no_scm .dvc/config.local; then $(BIN)/dvc config --local --unset core.no_scm; fi

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "Corpusmill needs Python 3.11 to 3.13: make PYTHON=/path/to/python" >&2; exit 2; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

.venv/light.stamp: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv"
	@$(INSTALL) .
	@touch $@

.venv/full.stamp: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv, with PyTorch: a few minutes and several GB"
	@$(INSTALL) '.[ocr,train,dev]'
	@touch .venv/light.stamp $@
