PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint wheel-check bench faults

demo: .venv/.product  ## build a casino and run the main job on it
	$(BIN)/pitledger demo

test: .venv/.test
	$(BIN)/python -m pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/.lint  ## the built wheel runs the demo outside the checkout
	rm -rf dist
	$(BIN)/python -m build --wheel --outdir dist . >/dev/null
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away/venv"; \
	"$$away/venv/bin/python" -m pip install --quiet -c constraints.txt dist/*.whl; \
	cd "$$away"; venv/bin/pitledger demo >/dev/null; venv/bin/pitledger demo >/dev/null

bench: .venv/.test  ## speed and memory beside the peers; see docs/performance.md
	$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/.test  ## the long fault run; see docs/operations.md
	$(BIN)/python -m tests.faults $(ARGS)

.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/.test .venv/.lint: .venv/.%: .venv/.product
	$(INSTALL) -e '.[$*]'
	touch $@
