PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: report test lint bench docs

report: $(READY)
	$(BIN)/fitbook build specs/*.toml --to html,pdf --key

test: lint
	$(BIN)/fitbook setup
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/fitbook list --format markdown > docs/reference.md
	$(BIN)/python docs/make.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("fitbook needs Python 3.11 or later" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
