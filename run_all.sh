#!/bin/sh
# Builds ulpgate if need be, and runs all the catalogs as one run. --help lists the options.
# With --install it first installs the packages that are missing.
set -u
root=$(dirname -- "$(readlink -f -- "$0")") || exit 3
build=$(readlink -m -- "${ULPGATE_BUILD_DIR:-$root/build}")

case " $* " in
*" --via spirv "* | *" --via=spirv "*) for_route=--spirv ;;
*) for_route= ;;
esac
for word; do
    shift
    if [ "$word" = --install ]; then
        "$root/scripts/install-dependencies" ${for_route:+"$for_route"} >&2 || exit 3
        export ULPGATE_JUST_INSTALLED=1
    else
        set -- "$@" "$word"
    fi
done

# Much faster than asking make. A folder's time changes when a file in it comes or goes.
is_built() {
    [ -x "$build/bin/ulpgate" ] && [ -f "$build/built-from" ] && [ "$(cat "$build/built-from")" = "$root" ] &&
        [ -z "$(cd "$root" && find CMakeLists.txt main.c cmake common reference test_* \
            -newer "$build/built-from" -print -quit 2>&1)" ]
}

build_ulpgate() {
    is_built && return
    [ -x "$build/bin/ulpgate" ] || echo "Building ulpgate in $build" >&3
    # A build folder that was copied with its checkout would still build the original.
    configured_for=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt" 2>/dev/null)
    [ "$(readlink -f -- "$configured_for")" = "$root" ] || rm -f "$build/CMakeCache.txt"
    echo "$root" >"$build/building-from" &&
        cmake -S "$root" -B "$build" &&
        cmake --build "$build" --parallel "$(nproc)" --target ulpgate man_page test_math test_integer test_convert test_vector test_group test_prng test_expression &&
        mv "$build/building-from" "$build/built-from"
}

# Shards on one machine start together, and must not build at once.
if ! is_built && ! { mkdir -p "$build" && log=$({ flock 9 && build_ulpgate; } 3>&2 2>&1 9<"$build"); }; then
    printf '%s\n' "${log:-}" | tail -n 30 >&2
    echo "ulpgate: the build failed. On Debian or Ubuntu, '$0 --install' installs what it needs." >&2
    exit 3
fi
ULPGATE_COMMAND=$0 exec "$build/bin/ulpgate" "$@"
