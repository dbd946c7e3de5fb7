PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint starter fast benchmark

demo: .venv/base-installed
	$(BIN)/clio table examples/news.csv --schema examples/layoffs.yaml --backend torch

# Each test process gets one thread, or they would fight over the cores.
test: .venv/all-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses 2 --dist loadfile

lint: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Trains on the corpora in $CLIO_DATA. After a stop, each run goes on from its last checkpoint.
starter: .venv/base-installed
	$(BIN)/clio train default --output_dir runs/default --resume_from_checkpoint true
	$(BIN)/clio train described --output_dir runs/described --resume_from_checkpoint true
	$(BIN)/clio train reader --output_dir runs/reader --resume_from_checkpoint true
	$(BIN)/python -X utf8 examples/pack_model.py starter runs/default runs/described runs/reader

fast: .venv/all-installed
	$(BIN)/clio train fast --output_dir runs/fast --resume_from_checkpoint true
	$(BIN)/clio train fast-described --output_dir runs/fast-described --resume_from_checkpoint true
	$(BIN)/clio train fast-reader --output_dir runs/fast-reader --resume_from_checkpoint true
	$(BIN)/python -X utf8 examples/pack_model.py fast runs/fast runs/fast-described runs/fast-reader

benchmark: .venv/all-installed
	$(BIN)/python benchmarks/tables.py
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/interfaces.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base-installed: setup.cfg constraints.txt | $(BIN)/pip
	$(INSTALL) ".[files]"
	touch $@

.venv/all-installed: setup.cfg constraints.txt | $(BIN)/pip
	$(INSTALL) ".[files,onnx,figures,experiments,search,serve,ray,dev]"
	touch $@ .venv/base-installed
