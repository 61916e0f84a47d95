# Every tests/*/test_*.c, .sh, .py and .mjs is a test program that prints TAP.

SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
SUPPORT := $(BUILD)/libsupport.a
TEST_BINARIES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
TEST_SCRIPTS := $(wildcard tests/*/test_*.sh tests/*/test_*.py tests/*/test_*.mjs)
TESTS ?= $(TEST_BINARIES) $(TEST_SCRIPTS)

# Programs under a data/ folder are inputs, some of them wrong on purpose.
LINTED_C := $(shell find gen tests -name data -prune -o -name node_modules -prune -o \
	-name '*.[ch]' -print)

LINTED_SHELL := .ci/run $(wildcard .ci/install-* gen/*/*.sh tests/*.sh tests/*/*.sh)
PYTHON_SOURCE := $(wildcard templates/*/*.py)

.PHONY: test test-programs format lint check-format tidy lint-scripts

$(BUILD)/tests/%.o: COMPILE_FLAGS += -Itests

$(SUPPORT): $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

# The shared libraries link in a fraction of the time.
$(TEST_BINARIES): ARCHIVED :=
$(TEST_BINARIES): %: %.o $(SUPPORT) $(CORE)
	@$(LINK)

test-programs: all $(TEST_BINARIES)

test:
	@$(MAKE) -j$(JOBS) test-programs
	@PATH="$(EXAMPLE_TOOLS:%=%:)$$PATH" STACKSTEP="$(abspath $(BUILD)/stackstep)" \
		sh tests/run.sh $(JOBS) $(BUILD)/logs $(TESTS)

format:
	@clang-format -i $(LINTED_C)

lint: check-format lint-scripts lint-js tidy

lint-scripts:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(LINTED_SHELL)
	@flake8 --max-line-length 100 $(PYTHON_SOURCE) $(wildcard tests/*/*.py)
	@mypy --cache-dir $(BUILD)/mypy --ignore-missing-imports --disallow-untyped-defs \
		--no-error-summary $(PYTHON_SOURCE)

check-format:
	@clang-format --dry-run --Werror $(LINTED_C)

tidy: $(PHRASE_LIST)
	@printf '%s\n' $(filter %.c,$(LINTED_C)) | xargs -P $(JOBS) -I {} \
		clang-tidy --quiet {} -- $(COMPILE_FLAGS) -Itests -fno-caret-diagnostics
