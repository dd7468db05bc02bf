# Every target but vscode sets up .venv first. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
SUBJECTS := perceptron,svm
BASELINE := tests/demo-baseline.json
LOWEST := .venv/lowest
TESTS ?= -n auto tests

.PHONY: demo test test-lowest lint reports vscode

# Check the bundled notes, and refresh reports/.
demo: .venv/installed
	$(BIN)/percproof demo --report reports
	@echo "Open reports/index.report.html to read the report."

# The tests, and each claim of the bundled notes as a test of its own.
test: .venv/installed-dev
	$(BIN)/pytest -n auto tests
	$(BIN)/pytest -q --percproof percproof/demo --percproof-with $(SUBJECTS) --percproof-baseline $(BASELINE)

# The tests again, with the oldest version of each dependency that pyproject.toml allows.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt --editable '.[dev]'
	$(LOWEST)/bin/pytest $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# After a change that is meant to alter a verdict on the bundled notes.
reports: demo
	$(BIN)/percproof check percproof/demo --with $(SUBJECTS) --write-baseline $(BASELINE) --format concise

# The VS Code extension, as editors/vscode/dist/percproof.vsix. It needs Node 20 or later, and no .venv.
vscode:
	cd editors/vscode && npm install --no-audit --no-fund && npm run package

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q percproof
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q percproof
	@touch $@ .venv/installed
