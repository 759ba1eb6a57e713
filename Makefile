# Each target installs what it lacks. docs/internals/development.md describes them.

# Most tests spend their time waiting, so more of them run at once than there are cores.
export RUST_TEST_THREADS ?= 6

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))

.PHONY: help demo test lint format test-rust test-postgres test-end2end chaos build package bench dashboard dashboard-dev tools
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "make %-14s %s\n", $$1, $$2 }'

demo: dashboard ## Run a throwaway instance with simulated vendors; LISTEN=ADDR moves it
	cargo run --locked --bin seawall -- demo $(if $(LISTEN),--listen $(LISTEN))

test: lint test-rust test-postgres test-end2end ## Run every check and test

lint: ## Check formatting, lints and types
	@scripts/install lint
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	scripts/wasm cargo clippy --locked --all-targets --package seawall-app --target wasm32-unknown-unknown -- -D warnings
	cd end2end && npm run --silent lint

format: ## Format the Rust and the TypeScript
	@scripts/install lint
	cargo fmt --all
	cd end2end && npm run --silent format

test-rust: ## Run the Rust tests on SQLite; ARGS go to cargo test
	cargo test --locked $(ARGS) -- --skip cluster::postgres

test-postgres: ## Run the server's tests on a throwaway PostgreSQL; ARGS select some
	scripts/postgres with cargo test --locked --package seawall --test it $(ARGS)

KILLS ?= 100
PROCESSES ?= 200000
chaos: tools ## Put release binaries on PostgreSQL through faults under load; KILLS, PROCESSES and SEED shape it
	SEAWALL_CHAOS_KILLS=$(KILLS) SEAWALL_CHAOS_PROCESSES=$(PROCESSES) $(if $(SEED),SEAWALL_CHAOS_SEED=$(SEED)) \
	SEAWALL_POSTGRES_FSYNC=on scripts/postgres with \
	cargo test --locked --release --package seawall --test it cluster::chaos -- --nocapture

test-end2end: dashboard ## Run the browser and interoperability tests; ARGS go to Playwright
	@scripts/install browser interop
	cargo build --locked --profile test --bin seawall
	cd end2end && SEAWALL_BIN="$${SEAWALL_BIN:-$(TARGET)/debug/seawall}" npx playwright test $(ARGS)

build: tools ## Build target/release/seawall, with the dashboard inside
	cargo build --locked --release --bin seawall

package: build ## Pack that binary and the docs into an archive
	@scripts/package "$(TARGET)/release/seawall" "$(TARGET)/package"

bench: tools ## Measure the release binary; ARGS name scenarios and options
	@scripts/install bench
	SEAWALL_POSTGRES_FSYNC=on scripts/postgres with \
	sh -c 'cargo bench --locked --bench throughput -- --postgres "$$SEAWALL_TEST_POSTGRES" \
	--node "$$(scripts/find-peer-node)" $(ARGS)'

dashboard: tools ## Build the dashboard into dist/, where a debug server reads it
	scripts/build-dashboard

dashboard-dev: tools ## The same, unoptimised and much sooner
	scripts/wasm trunk build

tools: ## Install what building the dashboard needs
	@scripts/install dashboard
