.PHONY: test lint openapi

test: ui/node_modules server/tests/tools/node_modules
	.ci/install initdb chromium git curl python3 openssl ip unshare
	cargo test --workspace --locked
	npm run --prefix ui e2e

lint: ui/node_modules
	.ci/install shellcheck pyflakes3 mypy
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- --deny warnings
	npm run --prefix ui lint
	npm run --prefix ui typecheck
	npm run --prefix ui lint:plugins
	shellcheck $(filter-out %.py,$(wildcard .ci/* bench/*))
	git ls-files -z "*.py" | xargs -0 pyflakes3
	mypy --strict --ignore-missing-imports --cache-dir /dev/null .ci/*.py
	mypy --strict --cache-dir /dev/null examples/plugins/stale-issues
	mypy --strict --cache-dir /dev/null plugins/templates/python

openapi:
	cargo build --quiet
	target/debug/holdco openapi > openapi.yaml

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
	touch $@
