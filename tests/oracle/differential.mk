# Every example and case, and SEEDS csmith programs, built in each of twelve ways.
SEEDS ?= 25

.PHONY: differential

differential: $(BUILD)/tests/oracle/test_differential
	STACKSTEP_SEEDS=$(SEEDS) $< -m thorough --keep-going
