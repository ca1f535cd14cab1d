.PHONY: test test-build test-real-clis test-the-rest test-growth test-trials test-full trials fuzz bench
.PHONY: lint lint-rust lint-the-rest licences dist openapi

TEST := cargo test --workspace --locked --quiet --
TRIALS := crashes disk limits
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release/holdco
DEBUG := $(or $(CARGO_TARGET_DIR),target)/debug/holdco
export PYTHONPATH := bench

# The agent CLIs run one at a time, and so do the scripts, so each has something else beside it.
test: test-build
	$(MAKE) --jobs 2 test-real-clis test-the-rest
	$(MAKE) --jobs 2 test-growth test-trials
	npm run --prefix ui e2e

test-build: ui/node_modules server/tests/tools/node_modules
	.ci/install initdb chromium git curl python3 openssl ip unshare nginx weed
	cargo test --workspace --locked --no-run

test-real-clis:
	@$(TEST) real_clis

test-the-rest:
	@$(TEST) --skip=real_clis

test-growth:
	bench/growth.py $(DEBUG)
	trials/manual.py $(DEBUG)

test-trials:
	for trial in $(TRIALS); do trials/$$trial.py $(DEBUG) --quick || exit; done

# The long scenarios, which `make test` runs at a small size.
test-full: test-build
	$(TEST) --ignored --test-threads 1 full_size

trials: ui/node_modules trials/.venv
	.ci/install initdb git curl python3 ip unshare wrk
	cargo build --release --locked
	for trial in $(TRIALS) flood schema; do \
		trials/$$trial.py $(RELEASE) && .ci/with-postgres trials/$$trial.py $(RELEASE) || exit; \
	done
	trials/soak.py $(RELEASE)

trials/.venv: trials/schema-requirements.txt
	python3 -m venv $@
	$@/bin/pip install --quiet --requirement $<
	touch $@

fuzz:
	PROPTEST_CASES=20000 $(TEST) fuzz_

bench: ui/node_modules
	.ci/install initdb chromium git curl python3 wrk
	cargo build --release --locked
	bench/all $(RELEASE)

lint:
	.ci/install shellcheck pyflakes3 mypy
	$(MAKE) --jobs 2 lint-rust lint-the-rest

lint-rust: ui/node_modules
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- --deny warnings

lint-the-rest: ui/node_modules
	npm run --prefix ui lint
	npm run --prefix ui typecheck
	npm run --prefix ui lint:plugins
	shellcheck $(filter-out %.py %.service %__pycache__,$(wildcard .ci/* bench/* packaging/* docker/prepare trials/manual-agent))
	git ls-files -z "*.py" | xargs -0 pyflakes3
	mypy --strict --ignore-missing-imports --cache-dir /dev/null .ci/*.py bench/*.py packaging/*.py trials/*.py
	mypy --strict --cache-dir /dev/null examples/plugins/stale-issues
	mypy --strict --cache-dir /dev/null plugins/templates/python

licences:
	.ci/install cargo-deny
	PATH="$$PATH:$(CURDIR)/target/cargo-deny/bin" cargo deny --locked check licenses sources

dist: ui/node_modules
	cargo build --release --locked
	packaging/dist $(RELEASE)

openapi:
	cargo build --quiet
	$(DEBUG) openapi > openapi.yaml

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
	touch $@
