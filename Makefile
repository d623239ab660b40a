PYTHON ?= python3
# Set it empty to take PyTorch from pip's usual index, as for a CUDA build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0
BIN := .venv/bin

.PHONY: demo test bench

demo: .venv/installed
	$(BIN)/agritext demo

test: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -q

bench: .venv/installed
	$(BIN)/pip install --quiet --editable ".[bench]"
	for name in routing paper answers titles; do $(BIN)/python -m benchmarks.$$name || exit; done

# On Linux, PyPI's PyTorch brings gigabytes of CUDA. So try a local wheel, then the CPU index.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(BIN)/pip install --no-deps $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	$(BIN)/pip install --editable ".[dev]" $(TORCH)
	touch $@
