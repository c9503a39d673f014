PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
# On Linux, PyPI's PyTorch brings gigabytes of CUDA, which only a machine with an NVIDIA card can use.
TORCH_INDEX ?= $(if $(filter Linux,$(shell uname)),$(if $(shell command -v nvidia-smi),,https://download.pytorch.org/whl/cpu))

.PHONY: run test test-slow lint bench release

run: .venv/installed
	$(BIN)/workbench serve

test: .venv/installed
	$(BIN)/python -m pytest -n auto --maxprocesses 8 --dist loadfile -m "not models and not browser"

# Each process loads the models, so there are two, with one thread each.
test-slow: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile -m "models or browser"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.verbs --data $(DATA)
	$(BIN)/python -m benchmarks.verify --data $(DATA)
	$(BIN)/python -m benchmarks.index_cap --data $(DATA)

release: .venv/installed
	$(BIN)/python -m tests.release.write

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(BIN)/python -m pip install --no-deps --retries 0 --timeout 10 --constraint constraints.txt \
	  --index-url $(TORCH_INDEX) torch || echo "PyTorch's CPU build could not be had. Taking the usual one.")
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
