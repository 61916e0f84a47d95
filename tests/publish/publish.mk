.PHONY: bench-check gallery

bench-check: all
	@STACKSTEP="$(abspath $(BUILD)/stackstep)" bash tests/publish/bench_check.sh

# Rewrites the committed pages, and pins their examples to this machine's compilers.
gallery: all
	rm -rf examples/.stackstep
	$(BUILD)/stackstep site examples -o out --pin
	$(BUILD)/stackstep update README.md
