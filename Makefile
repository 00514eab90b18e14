PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-browser lint bench pictures libraries

# With no display, it draws the pruning figure into a file.
run: .venv/installed libraries
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		$(BIN)/guiapp $(ARGS); \
	else \
		echo "There is no display, so the figure goes to a file."; \
		$(BIN)/guiapp prune noisy-blobs --out "$(CURDIR)/pruning.png"; \
	fi

test: .venv/installed-dev libraries
	$(BIN)/pytest -q $(ARGS)

test-browser: .venv/installed-browser libraries
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || sh tools/system-packages.sh chromium
	$(BIN)/pytest -q tests/browser/test_*.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench libraries
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: .venv/installed libraries
	$(BIN)/python tools/pictures.py

libraries:
	@sh tools/system-packages.sh

# Debian's Python comes without the part of venv that installs pip.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "guiapp needs Python 3.11 or newer")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh tools/system-packages.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

.venv/installed-browser: pyproject.toml .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[browser]'
	@touch $@

.venv/installed-bench: pyproject.toml .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[bench]'
	@touch $@
