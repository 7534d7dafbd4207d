# Each target first installs the Debian packages that it lacks.
BASE ?= HEAD
BUILD ?= build
CMAKE_FLAGS ?=
FUZZ_TARGETS ?=
JOBS ?= $(shell nproc)
VENV := build/venv
SOURCES = $(shell git ls-files --cached --others --exclude-standard '*.c' '*.cpp' '*.h')

.PHONY: program demo wheel deb test test-programs check sanitize fuzz lint format

program:
	@tools/install build
	@test -e $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja -DMOTESMITH_TESTS=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS) --target motesmith

demo: program
	$(BUILD)/bin/motesmith search examples/exercises/task.toml --out run

# Each leaves its file in dist/.
wheel:
	@tools/install build package
	/usr/bin/python3 -m venv build/packaging
	build/packaging/bin/pip wheel --no-deps -w dist .

deb: program
	@tools/install package
	cmake --build $(BUILD) -j $(JOBS) --target library
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/package
	mkdir -p dist && mv $(BUILD)/package/*.deb dist/

test-programs: $(VENV)/installed
	@tools/install build test
	@cmake -S . -B $(BUILD) -G Ninja -DMOTESMITH_TESTS=ON -DMOTESMITH_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(VENV))/bin/python \
	  $(CMAKE_FLAGS) --log-level=WARNING
	cmake --build $(BUILD) -j $(JOBS)

test: test-programs
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	MOTESMITH_BIN=$(abspath $(BUILD))/bin $(VENV)/bin/pytest -q -rs -n $(JOBS) $(PYTEST_FLAGS)

# Lints and tests only what differs from the commit BASE.
check: test-programs
	@tools/install lint
	$(VENV)/bin/python tools/check_changes.py $(BUILD) $(BASE)

sanitize:
	$(MAKE) test BUILD=build-sanitize CMAKE_FLAGS='-DMOTESMITH_SANITIZE=ON -DMOTESMITH_PYTHON=OFF' PYTEST_FLAGS='-m "not slow"'

fuzz:
	@tools/install build test
	CC=clang CXX=clang++ cmake -S . -B build-fuzz -G Ninja -DMOTESMITH_SANITIZE=ON -DMOTESMITH_FUZZ=ON --log-level=WARNING
	cmake --build build-fuzz -j $(JOBS) --target fuzzer
	echo $(or $(FUZZ_TARGETS),$$(build-fuzz/bin/fuzzer)) | xargs -n 1 -P $(JOBS) tests/fuzz/run build-fuzz

lint: test-programs
	@tools/install lint
	@clang-format --dry-run --Werror $(SOURCES)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/python tools/check_includes.py
	$(VENV)/bin/python tools/tidy.py $(BUILD)

format: $(VENV)/installed
	@tools/install lint
	@clang-format -i $(SOURCES)
	$(VENV)/bin/ruff format

# Debian's interpreter, so that the oracles installed as its packages are found.
$(VENV)/installed: tools/requirements.txt
	@tools/install test
	/usr/bin/python3 -m venv --system-site-packages $(VENV)
	$(VENV)/bin/pip install -q -r tools/requirements.txt
	@touch $@
