.PHONY: race-verdicts

race-verdicts:
	@python3 tests/threads/sanitizer_verdicts.py > $(BUILD)/verdicts.txt
	@mv $(BUILD)/verdicts.txt tests/threads/data/verdicts.txt
