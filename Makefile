.PHONY: test test-real-clis test-the-rest test-full lint bench openapi

test: ui/node_modules server/tests/tools/node_modules
	.ci/install initdb chromium git curl python3 openssl ip unshare nginx weed
	cargo test --workspace --locked --no-run
	$(MAKE) --jobs 2 test-real-clis test-the-rest
	bench/growth.py target/debug/holdco
	npm run --prefix ui e2e

# The agent CLIs run one at a time, and leave most of a core to the other tests.
test-real-clis:
	cargo test --workspace --locked --quiet -- real_clis

test-the-rest:
	cargo test --workspace --locked --quiet -- --skip real_clis

# The long scenarios, at the size that `make test` has no time for.
test-full: test
	cargo test --workspace --locked --test api -- --ignored --test-threads 1 full_size

bench: ui/node_modules
	.ci/install initdb chromium git curl python3 wrk
	cargo build --release --locked
	bench/all target/release/holdco

lint: ui/node_modules
	.ci/install shellcheck pyflakes3 mypy
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- --deny warnings
	npm run --prefix ui lint
	npm run --prefix ui typecheck
	npm run --prefix ui lint:plugins
	shellcheck $(filter-out %.py,$(wildcard .ci/* bench/* docker/prepare))
	git ls-files -z "*.py" | xargs -0 pyflakes3
	mypy --strict --ignore-missing-imports --cache-dir /dev/null .ci/*.py bench/*.py
	mypy --strict --cache-dir /dev/null examples/plugins/stale-issues
	mypy --strict --cache-dir /dev/null plugins/templates/python

openapi:
	cargo build --quiet
	target/debug/holdco openapi > openapi.yaml

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
	touch $@
