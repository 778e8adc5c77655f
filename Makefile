# Needs only Python 3.11 or later. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := py
BIN := .venv/Scripts
endif
READY := .venv/ready

.PHONY: demo test test-windows lint bench docs

demo: $(READY)
	$(BIN)/gboh build early-macedonian -o demo/army.toml -o demo/roster.html -o demo/roster.xlsx --force

test: $(READY)
	$(BIN)/python -m pytest

test-windows: $(READY)
	bash tests/windows.sh

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m bench

docs: $(READY)
	$(BIN)/python tests/command_reference.py

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -c "open('$(READY)', 'w').close()"
