# The long versions of two tests: 200 csmith programs, and 80 generated programs against gdb.
.PHONY: property
property: $(BUILD)/tests/analysis/test_csmith $(BUILD)/tests/analysis/test_property
	STACKSTEP_CSMITH=200 $(BUILD)/tests/analysis/test_csmith
	STACKSTEP_SEEDS=10 $(BUILD)/tests/analysis/test_property
