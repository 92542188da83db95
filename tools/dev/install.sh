# shellcheck shell=bash
# Each `need_*` function puts one tool on PATH, installing it first if it is missing.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/amqp-playground
wasm_target=wasm32-unknown-unknown
trunk_version=0.21.14
conda_rust_version=1.96.0
binaryen_version=121

say() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

use_cached() { PATH=$cache/$1/bin:$PATH; }

# conda_install FOLDER PACKAGE...
conda_install() {
    have micromamba || return 1
    say "Installing ${*:2} from conda-forge into $cache/$1"
    micromamba create --yes --quiet --prefix "$cache/$1" --channel conda-forge "${@:2}" >&2
}

# Only for root, as in a container: nobody gets asked for a password.
apt_install() {
    [[ $EUID == 0 ]] && have apt-get || return 1
    say "Installing $* with apt"
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

need_rust() {
    use_cached rust
    if have rustc && [[ -d $(rustc --print sysroot)/lib/rustlib/$wasm_target ]]; then return; fi
    # conda-forge first: it leaves the user's toolchain alone, and brings Trunk and wasm-opt built.
    conda_install rust "rust=$conda_rust_version" "rust-std-$wasm_target=$conda_rust_version" \
        "trunk=$trunk_version" "binaryen=$binaryen_version" && hash -r && return
    have rustup || fail "Rust is missing. Install it from https://rustup.rs and try again."
    say "Adding Rust's $wasm_target target"
    rustup target add "$wasm_target"
}

need_trunk() {
    need_rust
    export TRUNK_SKIP_VERSION_CHECK=true
    use_cached "trunk-$trunk_version"
    if ! have trunk; then
        say "Building Trunk into $cache (once, a few minutes)"
        cargo install trunk --locked --version "$trunk_version" --root "$cache/trunk-$trunk_version"
    fi

    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    use_cached "wasm-bindgen-$version"
    if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
        say "Building wasm-bindgen $version into $cache (once, a few minutes)"
        cargo install wasm-bindgen-cli --debug --version "$version" --bin wasm-bindgen \
            --root "$cache/wasm-bindgen-$version"
    fi
}

# For wasm-split, whose output differs from version to version. Trunk fetches only wasm-opt.
need_binaryen() {
    use_cached binaryen
    [[ $(wasm-split --version 2>/dev/null) == "wasm-split version $binaryen_version"* ]] ||
        { conda_install binaryen "binaryen=$binaryen_version" && hash -r; }
}

need_node() {
    have node || fail "Node.js is missing. Install version 20.19 or later from https://nodejs.org."
}

need_npm_packages() {
    need_node
    PATH=$PWD/node_modules/.bin:$PATH
    cmp -s package-lock.json node_modules/.installed && return
    say "Installing npm packages"
    npm ci --ignore-scripts --no-audit --no-fund
    cp package-lock.json node_modules/.installed
}

need_python_packages() {
    use_cached python
    cmp -s tools/requirements.txt "$cache/python/installed" && return
    have python3 || fail "Python is missing. Install version 3.10 or later."
    say "Installing Python packages into $cache/python"
    python3 -m venv "$cache/python"
    "$cache/python/bin/pip" install --quiet --disable-pip-version-check -r tools/requirements.txt
    cp tools/requirements.txt "$cache/python/installed"
    hash -r
}

need_browsers() {
    need_npm_packages
    if ! node tools/browsers.js chromium >/dev/null &&
        ! apt_install chromium-headless-shell fonts-inter; then
        say "Installing Playwright's Chromium"
        playwright install chromium
    fi
    node tools/browsers.js firefox >/dev/null || apt_install firefox-esr ||
        say "Firefox is missing, so its test will be skipped"
}

# Runs a linter that has no installer on every system. Only CI insists on having it.
run_if_available() {
    use_cached "$1"
    if have "$1" || conda_install "$1" "$1" || apt_install "$1"; then
        "$@"
    elif [[ -n ${CI:-} ]]; then
        fail "$1 is missing"
    else
        say "Skipped: $1 is not installed"
    fi
}
