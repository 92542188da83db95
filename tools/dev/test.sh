# shellcheck shell=bash
# The stages of `./dev test`, and the formatters that the first of them checks.

run_test() {
    (($#)) || set -- lint native node browser size
    local stage built=
    for stage; do
        declare -F "test_$stage" >/dev/null || fail "There is no stage called $stage. See ./dev help."
    done
    for stage; do
        if [[ $stage != lint && $stage != native && -z $built ]]; then
            run_build
            built=yes
        fi
        "test_$stage"
    done
    say "Passed: $*"
}

test_lint() {
    need_rust
    need_npm_packages
    need_python_packages
    say "Formatting"
    cargo fmt --all --check
    prettier --check --log-level warn .
    ruff format --check --quiet tools
    say "Clippy, native and wasm"
    cargo clippy --locked --all-targets --all-features -- --deny warnings
    cargo clippy --locked --target "${wasm_target:?}" -- --deny warnings
    say "JavaScript, Python, shell and workflow linters"
    eslint --max-warnings 0 .
    tsc --project tools/tsconfig.json
    tsc --project tools/tsconfig.worker.json
    ruff check --quiet tools
    mypy --config-file tools/pyproject.toml tools/rabbitmq
    run_if_available shellcheck dev .ci/run tools/*.sh tools/*/*.sh
    run_if_available actionlint .github/workflows/*.yml
}

test_native() {
    need_rust
    say "Native tests"
    cargo test --locked
}

test_node() {
    need_npm_packages
    say "Tests of the npm package"
    node --test tests/node/*.test.js
}

test_browser() {
    need_browsers
    say "Browser tests"
    playwright test
}

test_size() {
    say "Download size"
    node tools/size.js dist
}

run_format() {
    need_rust
    need_npm_packages
    need_python_packages
    cargo fmt --all
    prettier --write --log-level warn .
    ruff format --quiet tools
}
