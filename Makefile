PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/workbench demo
	$(BIN)/workbench serve

test: .venv/installed
	$(BIN)/python -m pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.verbs --data $(DATA)
	$(BIN)/python -m benchmarks.verify --data $(DATA)
	$(BIN)/python -m benchmarks.index_cap --data $(DATA)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
