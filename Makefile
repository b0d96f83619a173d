PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

# A Python's version, or nothing if it is missing or too old.
version = $(shell $(1) -c "import sys; v = sys.version_info[:2]; v < (3, 11) or print('%d.%d' % v)" 2>/dev/null)
# .venv is made afresh if its Python is missing or too old, or is not the PYTHON that was asked for.
KEPT := $(call version,$(BIN)/python)
ifneq ($(origin PYTHON),file)
KEPT := $(filter $(KEPT),$(call version,$(PYTHON)))
endif

# These are any text. They go by the environment, so that neither make nor the shell reads them.
unexport DIR SEED BOOK
export COURSE_DIR := $(value DIR)
export COURSE_SEED := $(value SEED)
export COURSE_BOOK := $(value BOOK)

.PHONY: book pdf test test-rest test-all test-chapter lint course bench refresh lab serve pins clean

book: $(READY)  ## Run the chapters and build the site in _build/html
	$(BIN)/jupyter-book build . --warningiserror --keep-going
	@echo "The widgets do not run from a file: address. To read the book, run: make serve"

pdf: book  ## Print the site as _build/eatheory.pdf
	$(BIN)/python -m website.pdf

# Each test process gets one core, or their linear algebra would fight over both.
PYTEST := OPENBLAS_NUM_THREADS=$${OPENBLAS_NUM_THREADS:-1} $(BIN)/pytest -n 2

test: $(READY)  ## Test the models, the ledger and the stored outputs. It needs no browser.
	$(PYTEST) -m "not slow"

test-rest: $(READY)  ## Test the site, the course, installing, and Colab's versions
	$(PYTEST) -m slow

test-all: test test-rest

test-chapter: $(READY)  ## Test everything about one chapter: ONLY=chapters/NAME.ipynb
	$(if $(wildcard $(ONLY)),,$(error Name a chapter, as in: make $@ ONLY=chapters/appendix.ipynb))
	$(PYTEST) -k $(basename $(notdir $(ONLY)))

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd website && npm ci --silent && npm run --silent lint

course: $(READY)  ## Write an nbgrader course: DIR=FOLDER SEED=TEXT BOOK=ADDRESS
	$(BIN)/python -m assignments new --seed="$$COURSE_SEED" --book="$$COURSE_BOOK" -- "$$COURSE_DIR"

bench: book  ## Measure, and rewrite the tables in docs/performance.md
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable ".[bench]"
	$(BIN)/python -m benchmarks

refresh: $(READY)  ## Replace the bibliography and the stored outputs; ONLY=chapters/NAME.ipynb picks notebooks
	$(BIN)/python -m website.bibliography
	$(BIN)/python -m tools.refresh $(ONLY)

lab: $(READY)
	$(BIN)/jupyter lab --ServerApp.root_dir=. chapters/index.ipynb

serve: book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html

pins: $(READY)  ## Rewrite requirements.txt after a change to pyproject.toml
	echo "-e .[dev]" | $(BIN)/uv pip compile - --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" --output-file requirements.txt

clean:
	rm -rf _build

$(READY): requirements.txt
ifeq ($(KEPT),)
	$(if $(call version,$(PYTHON)),,$(error $(TOO_OLD)))
	$(PYTHON) -m venv --clear .venv
else
	$(BIN)/python -m ensurepip >/dev/null
endif
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

ifeq ($(KEPT),)
.PHONY: $(READY)
endif

TOO_OLD = This needs Python 3.11 or later, but $(PYTHON) is \
	$(or $(filter 2.% 3.%,$(shell $(PYTHON) --version 2>&1)),missing). \
	Install a newer one, and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.14
