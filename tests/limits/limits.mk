.PHONY: test-slow

test-slow:
	@STACKSTEP_SLOW=1 $(MAKE) test TESTS=tests/limits/test_limits.sh
