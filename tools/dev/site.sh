# shellcheck shell=bash
# Building, serving and packaging the site.

run_serve() {
    need_trunk
    local port=${PORT:-8080}
    say "Building the page. It will be at http://127.0.0.1:$port/"
    # Its own folder, so that a release site in dist/ is never replaced by a debug one.
    exec trunk serve --port "$port" --dist target/serve "$@"
}

run_site() {
    need_trunk
    trunk build --quiet --dist target/site
}

run_build() {
    need_trunk
    # npm has installed them already, when it builds the package from a git URL.
    [[ -d node_modules/happy-dom ]] || need_npm_packages
    local splits=yes
    need_binaryen || splits=
    say "Building the release site in dist/"
    # Panic messages name source files, and a published site should not name its builder's folders.
    CARGO_ENCODED_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" \
        SKIP_TOOLS='' trunk build --release --locked
    node tools/first-picture/main.js dist
    if [[ $splits ]]; then
        node tools/split/main.js dist
    else
        say "Binaryen ${binaryen_version:?} is missing, so the wasm stays whole and a first visit waits for all of it"
    fi
    node tools/release.js dist
}

run_picture() {
    run_build
    need_browsers
    say "Taking pictures"
    node tools/pictures/main.js "$@"
    (($#)) || node tools/pictures/film.js
}

run_package() {
    run_build
    local name
    name=amqp-playground-site-$(node --print 'require("./package.json").version')
    rm -rf target/package
    mkdir -p target/package
    tar -czf "target/package/$name.tar.gz" -C dist .
    npm pack --ignore-scripts --loglevel warn --pack-destination target/package >/dev/null
    ls target/package/*
}
