#!/bin/sh
# Run by Trunk beside each build of the page: puts the tools module in the site's tools/ folder.
# With SKIP_TOOLS set, the site gets the module that was built last, if there is one.
set -eu
built=$PWD/target/tools/$TRUNK_PROFILE
if [ -z "${SKIP_TOOLS:-}" ]; then
    [ "$TRUNK_PROFILE" != release ] || set -- --release
    trunk build --quiet --config www/tools/Trunk.toml --dist "$built" "$@"
fi
mkdir -p "$TRUNK_STAGING_DIR/tools"
cp www/tools/worker.js www/tools/gather.js npm/wanted.js "$TRUNK_STAGING_DIR/tools"
[ ! -d "$built" ] || cp "$built"/amqp-playground-tools* "$TRUNK_STAGING_DIR/tools"
