# The browser tests and the JavaScript linters, whose packages come from npm.

BROWSER_MODULES := tests/browser/node_modules

.PHONY: setup-browser lint-js

$(BROWSER_MODULES)/.package-lock.json: tests/browser/package-lock.json
	cd tests/browser && npm ci --no-audit --no-fund --ignore-scripts

setup-browser: $(BROWSER_MODULES)/.package-lock.json
	@sh .ci/install-packages chromium firefox-esr

lint-js: $(BROWSER_MODULES)/.package-lock.json
	@$(BROWSER_MODULES)/.bin/eslint --max-warnings 0 --config tests/browser/eslint.config.mjs \
		templates/html tests/browser
	@$(BROWSER_MODULES)/.bin/tsc --project tests/browser/tsconfig.json
