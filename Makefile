PYTHON ?= python3
# Set it empty to take PyTorch from pip's usual index, as for a CUDA build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo -n) env DEBIAN_FRONTEND=noninteractive apt-get -qq -y
IS_DEBIAN := grep -qsx ID=debian /etc/os-release

.PHONY: demo test bench browser nginx

demo: .venv/plain
	$(BIN)/agritext demo

test: .venv/installed browser
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -q

bench: .venv/installed
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA)) $(if $(QUICK),--quick) \
		$(if $(LONG),--long) $(if $(MODELS),--models $(MODELS))

# The page's tests use Debian's Chromium. Without apt or the right to use it, Playwright's own.
# Ubuntu's package of that name is only a stub for a snap.
browser: .venv/installed
	@command -v chromium >/dev/null \
		|| { $(IS_DEBIAN) \
			&& $(APT) update && $(APT) install --no-install-recommends chromium fonts-wqy-microhei; } \
		|| $(BIN)/playwright install chromium

# For the test of the service behind a proxy, which skips without it. It is no part of `test`, as
# Debian's package also starts a web server.
nginx:
	@command -v nginx >/dev/null || ! $(IS_DEBIAN) \
		|| { $(APT) update && $(APT) install --no-install-recommends nginx-light; }

.venv/plain: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

# On Linux, PyPI's PyTorch brings gigabytes of CUDA. So try a local wheel, then the CPU index.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(BIN)/pip install --no-deps $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	$(BIN)/pip install --editable ".[dev]" $(TORCH)
	touch $@ .venv/plain
