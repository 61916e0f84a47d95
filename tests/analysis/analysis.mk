# The long versions of two tests: 200 csmith programs, and 80 generated programs against gdb.
.PHONY: property
property: $(BUILD)/tests/analysis/test_csmith $(BUILD)/tests/analysis/test_property
	STACKSTEP_CSMITH=200 $(BUILD)/tests/analysis/test_csmith
	STACKSTEP_SEEDS=10 $(BUILD)/tests/analysis/test_property

# Every buggy program in every build; then the table of docs/bugs.md, which needs valgrind.
.PHONY: bugs
bugs: all $(BUILD)/tests/analysis/test_bugs
	STACKSTEP_ALL_BUILDS=1 $(BUILD)/tests/analysis/test_bugs
	STACKSTEP="$(abspath $(BUILD)/stackstep)" python3 tests/analysis/compare_tools.py docs/bugs.md
