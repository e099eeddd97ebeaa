# make run PHOTOS=folder   ingest photos, then serve them (PORT= sets the port)
# make run                 serve the starter records, from a home of their own
# make run DEMO=trends     serve generated posts with planted trends, from a home of their own
# make test                lint, type-check and test
# make install             only build .venv, with what running needs
# make lock                pin new dependencies (UPGRADE=1 moves every pin to the newest version)
# make jars                pin Neo4j's jars again
#
# With UV_TORCH_BACKEND=cpu in front, the first install takes PyTorch without CUDA.

BIN := .venv/bin
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev
STARTER_HOME := .starter
DEMO_HOME := .generated-demo

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name $(IS_RECENT) && echo $$name && exit; done; echo python3)

# Only the command line sets it, since a variable of this name may well be in the environment.
DEMO :=

# The path reaches the shell as a variable, so any character in it is safe.
override PHOTOS := $(value PHOTOS)
export PHOTOS DEMO

.PHONY: install run test lock jars

install: $(INSTALLED)

run: $(INSTALLED)
	@case "$$DEMO:$$PHOTOS" in \
	  trends:) unset NEO4J_URI; export FKG_HOME=$(DEMO_HOME); PHOTOS=$(DEMO_HOME)/generated-posts.jsonl; set -- --keep likes,segment; \
	      echo "These posts are generated, and their trends are planted. Put FKG_HOME=$(DEMO_HOME) before any command on them, also fkg db stop." >&2; \
	      mkdir -p $(DEMO_HOME) && $(BIN)/python examples/generated_posts.py "$$PHOTOS" || exit ;; \
	  [!:]*) echo "The one demonstration is DEMO=trends, and it takes no PHOTOS." >&2; exit 2 ;; \
	  :) unset NEO4J_URI; export FKG_HOME=$(STARTER_HOME); PHOTOS=examples/starter.jsonl; \
	      echo "No PHOTOS given: using the starter records. Put FKG_HOME=$(STARTER_HOME) before any command on them, also fkg db stop." >&2 ;; \
	  ":~/"*) PHOTOS="$$HOME/$${PHOTOS#??}" ;; \
	esac; \
	$(BIN)/fkg ingest "$$@" -- "$$PHOTOS" && exec $(BIN)/fkg serve $(if $(PORT),--port "$(PORT)")

test: $(INSTALLED_DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lock: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet \
	  --custom-compile-command "make lock" --no-annotate --output-file requirements.txt $(if $(UPGRADE),--upgrade)
	@# Each build of PyTorch names its own CUDA packages, and pins here would rule out all builds but one.
	grep -vE '^(cuda|nvidia)-' requirements.txt > .venv/requirements.txt && mv .venv/requirements.txt .

jars: $(INSTALLED)
	$(BIN)/python -m fkg.localdb.pin_jars

$(INSTALLED): PROJECT := .
$(INSTALLED_DEV): PROJECT := .[dev]

# uv is much the faster, but only pip knows of a mirror or a certificate that pip's own settings name.
# pip is not tried with UV_TORCH_BACKEND set, since it would install another PyTorch than was asked for.
$(INSTALLED) $(INSTALLED_DEV): pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python -c requirements.txt -e "$(PROJECT)" || \
	  { test -z "$$UV_TORCH_BACKEND" && $(BIN)/python -m pip install -c requirements.txt -e "$(PROJECT)"; }
	@touch $(INSTALLED) $@

$(BIN)/uv:
	@$(PYTHON) $(IS_RECENT) || { echo "fkg needs Python 3.11 or newer, and $(PYTHON) is" \
	  "$$($(PYTHON) --version 2>&1 | grep '^Python' || echo missing). Install one, or pass PYTHON=path." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.txt uv
