#!/bin/sh
# Builds ulpgate if need be, and runs all three catalogs as one run. --help lists the options.
set -u
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 3
build=${ULPGATE_BUILD_DIR:-$root/build}

build_ulpgate() {
    [ -x "$build/bin/ulpgate" ] || echo "Building ulpgate in $build" >&3
    { [ -f "$build/Makefile" ] || [ -f "$build/build.ninja" ] || cmake -S "$root" -B "$build"; } &&
        cmake --build "$build" --parallel "$(nproc)"
}

# Shards on one machine start together, and must not build at once.
if ! mkdir -p "$build" || ! log=$({ flock 9 && build_ulpgate; } 3>&2 2>&1 9<"$build"); then
    printf '%s\n' "${log:-}" | tail -n 30 >&2
    echo "ulpgate: the build failed. On Debian or Ubuntu, $root/scripts/install-dependencies installs what it needs." >&2
    exit 3
fi
ULPGATE_COMMAND=$0 exec "$build/bin/ulpgate" "$@"
