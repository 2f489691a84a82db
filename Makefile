PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: report test test-shipped lint bench docs

report: $(READY)
	$(BIN)/fitbook build specs/*.toml --to html,pdf --key

test: lint
	$(BIN)/fitbook setup
	$(BIN)/pytest -n auto --dist worksteal -m "not shipped"

test-shipped: $(READY)
	$(BIN)/fitbook setup
	$(BIN)/pytest -n auto --dist worksteal -m shipped

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) .bench/ready
	$(BIN)/python bench/targets.py .bench/bin/python
	$(BIN)/python bench/parts.py
	$(BIN)/python bench/predict.py

docs: $(READY)
	$(BIN)/fitbook list --format markdown > docs/reference.md
	$(BIN)/python docs/make.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("fitbook needs Python 3.11 or later" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# The notebooks that fitbook is timed against get an environment of their own.
.bench/ready:
	$(PYTHON) -m venv .bench
	.bench/bin/pip install --quiet --constraint constraints.txt nbclient ipykernel pyyaml altair \
		vl-convert-python pandas scikit-learn statsmodels
	touch $@
