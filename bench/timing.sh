# What the benchmarks share. They set `device` to P:D and, where they need it, `cts` to test_bruteforce.
# shellcheck shell=bash disable=SC2154
set -euo pipefail
export LC_ALL=C
bin=${ULPGATE_BUILD_DIR:-$(dirname "$0")/../build}/bin
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

calculate() {
    awk "BEGIN { printf \"%.3f\", $1 }"
}

# Prints the wall time of a command. A driver's failure, status 1, is a result like any other.
seconds() {
    local start=$EPOCHREALTIME status=0
    "$@" >"$scratch/output" 2>&1 || status=$?
    if ((status > 1)); then
        tail -n 5 "$scratch/output" >&2
        echo "$* ended with status $status" >&2
        return 1
    fi
    calculate "$EPOCHREALTIME - $start"
}

ulpgate() {
    "$bin/ulpgate" --device="$device" --explain-time=0 "$@"
}

# Names the device and the host, and learns the device's types.
describe_machine() {
    ulpgate --at=1 fabs.float.v1 --json="$scratch/device.json" | grep '^Device'
    echo "Host: $(nproc) cores of$(grep -m1 '^model name' /proc/cpuinfo | cut -d: -f2)"
}

# By the run that wrote report.json.
results_judged() {
    python3 -c 'import json, sys; print(sum(int(case["inputs"]) for case in json.load(sys.stdin)["cases"]))' \
        <"$scratch/report.json"
}

has_type() {
    grep -q "\"$1\": *true" "$scratch/device.json"
}

# run_cts TYPE WORD...: strict mode in one type. The CTS's letters are toggles, which would turn on a type that
# the device lacks.
run_cts() {
    local off=r
    [[ $1 == float ]] || off+=f
    [[ $1 == double ]] || ! has_type double || off+=d
    ! has_type half || off+=g
    stdbuf -oL "$cts" "-$off" "${@:2}" "pid${device%:*}" "id${device#*:}" all
}

# The CTS's words for 2^$2 inputs of type $1: at most 2^28, or all 2^32.
cts_size() {
    local bytes=4
    [[ $1 == float ]] || bytes=8
    (($2 == 32)) || echo "-w -[$((2 ** (31 - $2) / bytes))]"
}
