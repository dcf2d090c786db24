PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
YARDSTICK := $(BIN)/python ../shared/yardstick

.PHONY: install demo tour test lint floors notebooks requirements

install: $(READY)

$(READY): requirements.txt requirements-dev.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "adcrawl needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

demo: $(READY)
	$(BIN)/python -m adcrawl.demo

tour: $(READY)
	$(BIN)/python -m adcrawl.demo --serve

test: $(READY)
	PATH="$$PATH:$$PWD/.venv/minio/bin" $(BIN)/python -m pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=. $(BIN)/lint-imports

# Needs the labelled corpus and its yardstick beside the checkout.
floors: $(READY)
	$(YARDSTICK) sites --need 'f1>=0.99' 'precision>=0.98' 'worst_f1>=0.9' 'strays<=0' 'harvest>=0.7'
	$(YARDSTICK) sites --vertical auto --need 'f1>=0.93'
	$(YARDSTICK) sites --vertical cars --need 'f1>=0.9' 'strays<=0'
	$(YARDSTICK) sites --vertical jobs --need 'f1>=0.9' 'strays<=0'
	$(YARDSTICK) relevance --need 'real_estate>=0.98' 'cars>=0.96' 'jobs>=0.96' 'faculty>=0.94'
	$(YARDSTICK) links --need 'f1>=0.95'
	$(YARDSTICK) pagers --need 'next>=0.88'
	$(YARDSTICK) forms --need 'search>=0.94'
	$(YARDSTICK) fields --need 'all>=0.92' 'precision>=0.96' 'real_estate>=0.92' 'cars>=0.92'
	$(YARDSTICK) kinds --need 'srp>=0.90' 'detail>=0.94'

# ADC_CORPUS=../shared/corpus make notebooks
notebooks: $(READY)
	ADC_CORPUS="$(abspath $(ADC_CORPUS))" $(BIN)/jupyter execute --inplace notebooks/*.ipynb

# Needs uv.
requirements:
	$(COMPILE) --extra dev --extra browser --extra fleet -o requirements-dev.txt
	$(COMPILE) -c requirements-dev.txt -o requirements.txt
