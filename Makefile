.PHONY: test test-real-clis test-the-rest test-full lint bench openapi

# What `make test` leaves to `make test-full`, so that CI takes under half an hour: the PostgreSQL twins of tests that are
# not about storage, and the ways in which four of the agent CLIs fail.
NOT_STORAGE := access|cli.*|demo|mcp|toolbox|plugins|notifications|package.*|.*skill.*|sandbox|runners|routine_.*|webhook_agents|handover|failures
FAILURES := a_wrong_key|too_many_calls|an_empty_account|a_conversation|a_cancel|a_subagent|its_version
LEFT := ^($(NOT_STORAGE))::.*::postgres:|^real_clis::(copilot|gemini|opencode|pi)::($(FAILURES))
TEST := cargo test --workspace --locked --quiet --
SKIPS = $(addprefix --skip=,$(shell $(TEST) --list | grep -E '$(LEFT)' | sed 's/: test$$//'))

test: ui/node_modules server/tests/tools/node_modules
	.ci/install initdb chromium git curl python3 openssl ip unshare nginx weed
	cargo test --workspace --locked --no-run
	$(MAKE) --jobs 2 test-real-clis test-the-rest
	bench/growth.py target/debug/holdco
	npm run --prefix ui e2e

# The agent CLIs run one at a time, and leave most of a core to the other tests.
test-real-clis:
	@$(TEST) real_clis $(SKIPS)

test-the-rest:
	@$(TEST) --skip=real_clis $(SKIPS)

# Every test, and the long scenarios at their full size.
test-full:
	$(MAKE) test SKIPS=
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
