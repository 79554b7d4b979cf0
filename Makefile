PYTHON ?= python3
BIN := .venv/bin
WINDOWS := build/windows
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test test-rules docs lint wheel-check bench faults spark windows

demo: .venv/.product  ## build a casino and run the main job on it
	$(BIN)/pitledger demo

test: .venv/.test
	$(BIN)/python -m pytest -n auto --dist worksteal --every-query

test-rules: .venv/.test  ## only the rules, which need no database
	$(BIN)/python -m pytest -q tests/domain -m "not slow"

docs: .venv/.product  ## write docs/commands.md from the commands' help
	$(BIN)/python docs/command_reference.py

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/design_rules.py

wheel-check: .venv/.lint  ## the built wheel runs the demo outside the checkout
	rm -rf dist
	$(BIN)/python -m build --wheel --outdir dist . >/dev/null
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away/venv"; \
	"$$away/venv/bin/python" -m pip install --quiet -c constraints.txt dist/*.whl; \
	cd "$$away"; venv/bin/pitledger demo >/dev/null; venv/bin/pitledger demo >/dev/null

bench: .venv/.test  ## speed and memory beside the peers; see docs/performance.md
	$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/.test  ## the fault run; see docs/testing.md
	$(BIN)/python -m tests.faults $(ARGS)

spark: .venv/.test .venv/.spark  ## the group's SQL on a local Spark cluster; see docs/testing.md
	$(BIN)/python -m pytest tests/spark/on_cluster.py

# Under Wine 8, Python does not start if its output is a file: hence the pipe. Wine 8 also calls
# itself Windows 7 while its pipes work as in Windows 10, which hangs Python's process pool.
windows: SHELL := bash
windows: $(WINDOWS)/.ready  ## the tests that apply to Windows, under Wine; see docs/testing.md
	set -o pipefail; export WINEPREFIX=$(abspath $(WINDOWS))/wine WINEDEBUG=-all \
	    WINEDLLOVERRIDES='mscoree,mshtml=' PYTHONPATH=Z:$(CURDIR); \
	wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null; \
	wine $(WINDOWS)/python/python.exe -m pytest -p tests.windows.selection $(ARGS) </dev/null 2>&1 | cat

# pip runs on this side, so it must be told of colorama, which pytest needs on Windows.
$(WINDOWS)/.ready: pyproject.toml constraints.txt tests/windows/bcryptprimitives.c | .venv/.product
	rm -rf $(WINDOWS)/python
	micromamba create -q -y -p $(abspath $(WINDOWS))/python --platform win-64 \
	    --override-channels -c conda-forge python=3.11
	$(INSTALL) --platform win_amd64 --python-version 3.11 --only-binary :all: --no-compile \
	    --target $(WINDOWS)/python/Lib/site-packages '.[test]' colorama
	x86_64-w64-mingw32-gcc -shared -o $(WINDOWS)/python/bcryptprimitives.dll \
	    tests/windows/bcryptprimitives.c -ladvapi32
	touch $@

.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/.test .venv/.lint .venv/.spark: .venv/.%: .venv/.product
	$(INSTALL) -e '.[$*]'
	touch $@
