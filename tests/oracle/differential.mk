# Every example and case, and SEEDS csmith programs, built for every target in up to four ways.
SEEDS ?= 25
STEPS ?= 30000
TOTAL ?= 4000000000

.PHONY: differential

differential: $(BUILD)/tests/oracle/test_differential
	STACKSTEP_SEEDS=$(SEEDS) STACKSTEP_STEPS=$(STEPS) STACKSTEP_TOTAL=$(TOTAL) \
		$< -m thorough --keep-going
