.PHONY: bench-check gallery

bench-check: all
	@STACKSTEP="$(abspath $(BUILD)/stackstep)" bash tests/publish/bench_check.sh

# Rewrites the committed pages, and pins their examples to this machine's compilers.
gallery: all
	rm -rf examples/.stackstep
	$(BUILD)/stackstep site examples -o out --pin
	$(BUILD)/stackstep update README.md

.PHONY: fuzz-regions
FUZZ_SECONDS ?= 600

fuzz-regions:
	@$(MAKE) -j$(JOBS) CC=clang BUILD=$(BUILD)/fuzz \
		CFLAGS="-O1 -g -fsanitize=fuzzer-no-link,address,undefined" $(BUILD)/fuzz/libstackstep.a
	@clang $(COMPILE_FLAGS) -g -fsanitize=fuzzer,address,undefined tests/publish/fuzz_regions.c \
		$(BUILD)/fuzz/libstackstep.a $(shell pkg-config --libs $(LIBRARIES)) -lm -o $(BUILD)/fuzz/regions
	@mkdir -p $(BUILD)/fuzz/regions-corpus
	G_SLICE=always-malloc G_DEBUG=fatal-criticals $(BUILD)/fuzz/regions -seed=1 \
		-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/fuzz/ \
		$(BUILD)/fuzz/regions-corpus tests/publish/data
