# shellcheck shell=bash
# Benchmarks and fuzzing. docs/performance.md describes both.

run_bench() {
    run_build
    need_browsers
    say "Building the benchmarks"
    cargo bench --locked --features internals --bench core --no-run
    # The same profile and wasm-opt as the npm package, with the workloads exported as well.
    cargo build --locked --release --no-default-features --features tools,internals \
        --bin amqp-playground-tools --target "${wasm_target:?}"
    wasm-bindgen --target web --no-typescript --out-dir target/bench --out-name amqp_playground \
        "target/$wasm_target/release/amqp-playground-tools.wasm"
    if have wasm-opt; then
        wasm-opt -Oz --enable-bulk-memory --enable-nontrapping-float-to-int \
            --one-caller-inline-max-function-size=0 --reorder-functions-by-name \
            target/bench/amqp_playground_bg.wasm -o target/bench/amqp_playground_bg.wasm
    fi
    node tools/bench/main.js "$@"
}

run_legibility() {
    run_site
    need_browsers
    SITE_DIR=target/site node tools/legibility.js "$@"
}

need_cargo_fuzz() {
    use_cached cargo-fuzz
    have c++ || apt_install g++ || fail "libFuzzer needs a C++ compiler."
    have cargo-fuzz && return
    say "Building cargo-fuzz into ${cache:?} (once)"
    cargo install cargo-fuzz --locked --debug --root "$cache/cargo-fuzz"
}

# run_fuzz [SECONDS [TARGET...]]
run_fuzz() {
    local seconds=${1:-600} targets=("${@:2}") target
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "Usage: ./dev fuzz [SECONDS [TARGET...]]"
    ((${#targets[@]})) || read -ra targets <<<"$(basename -s .rs fuzz/fuzz_targets/*.rs | xargs)"
    need_rust
    need_node
    need_cargo_fuzz
    node tools/fuzz-seeds.js
    cp Cargo.lock fuzz/ # the same versions as the site
    for target in "${targets[@]}"; do
        say "Fuzzing $target for $seconds s"
        # The crate has no unsafe code, so a sanitizer, which needs nightly Rust, would add little.
        cargo fuzz run --sanitizer none "$target" -- -dict=fuzz/corpus/words.dict -max_len=12000 \
            -max_total_time="$seconds" -timeout=20 -print_final_stats=1 -verbosity=0
    done
}
