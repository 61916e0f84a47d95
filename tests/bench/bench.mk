.PHONY: bench

bench: all
	@STACKSTEP="$(abspath $(BUILD)/stackstep)" python3 tests/bench/bench.py
