# libFuzzer's targets, on a build of their own unless CI's sanitized one is there already.

FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_BUILD ?= build/fuzz
FUZZ_CFLAGS ?= -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_MAKE = $(MAKE) -j$(JOBS) CC=clang BUILD=$(FUZZ_BUILD) CFLAGS="$(FUZZ_CFLAGS)"
FUZZERS := $(addprefix $(BUILD)/tests/fuzz/fuzz_,$(FUZZ_TARGETS))

.PHONY: fuzz fuzz-short fuzzers

$(FUZZERS): ARCHIVED :=
$(FUZZERS): %: %.o $(BUILD)/tests/fuzz/harness.o $(SUPPORT) $(CORE)
	@$(LINK) -fsanitize=fuzzer

fuzzers: $(FUZZERS)

# The corpus is kept, so each run goes on from the last.
fuzz:
	@$(FUZZ_MAKE) $(addprefix fuzz-long-,$(FUZZ_TARGETS))

fuzz-long-%: $(BUILD)/tests/fuzz/fuzz_%
	@sh tests/fuzz/run.sh $< $(BUILD)/corpus/$* -max_total_time=$(FUZZ_SECONDS)

# The seeds, the inputs that once failed, and a fixed number of mutations of them. It also works on
# a build without fuzzer-no-link, where the mutations are blind.
fuzz-short:
	@$(FUZZ_MAKE) $(addprefix fuzz-short-,$(FUZZ_TARGETS))

fuzz-short-%: $(BUILD)/tests/fuzz/fuzz_%
	@rm -rf $(BUILD)/short-corpus/$*
	@sh tests/fuzz/run.sh $< $(BUILD)/short-corpus/$* -seed=1 -runs=500 -keep_seed=1
