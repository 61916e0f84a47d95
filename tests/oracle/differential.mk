# Every example and case, and SEEDS csmith programs, built in each of twelve ways.
SEEDS ?= 25
STEPS ?= 30000

.PHONY: differential

differential: $(BUILD)/tests/oracle/test_differential
	STACKSTEP_SEEDS=$(SEEDS) STACKSTEP_STEPS=$(STEPS) $< -m thorough --keep-going
