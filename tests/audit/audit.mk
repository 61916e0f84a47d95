.PHONY: audit-gallery

# Every lesson audits clean, and of 100 seeded changes to each, 99 are found on their line.
audit-gallery: $(BUILD)/tests/audit/test_generated
	$< $(filter-out out/index.% out/README.md,$(wildcard out/*.md out/*.html))
