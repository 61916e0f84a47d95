# shellcheck shell=bash
# For shell tests: define functions named test_*, then call run_tests. Each runs under `set -e` in
# an empty folder of its own. $STACKSTEP is the program and $ROOT the checkout.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
STACKSTEP=${STACKSTEP:-$ROOT/build/stackstep}
SKIPPED=77

fail() {
    echo "$*"
    exit 1
}

# Skips the test unless every program named is installed.
require() {
    for tool in "$@"; do
        command -v "$tool" >/dev/null || { echo "$tool is not installed" && exit $SKIPPED; }
    done
}

# expect_exit STATUS COMMAND...: leaves what it printed in the files stdout and stderr.
expect_exit() {
    local wanted=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    [ "$status" = "$wanted" ] || fail "$* exited $status, not $wanted: $(head -c 2000 stderr)"
}

expect_in() {
    grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

expect_not_in() {
    ! grep -qF -- "$2" "$1" || fail "$1 should not hold: $2"
}

run_tests() {
    local count=0 failed=0 folder output
    for name in $(compgen -A function test_); do
        count=$((count + 1))
        folder=$(mktemp -d)
        output=$(
            set -e
            cd "$folder"
            "$name" 2>&1
        )
        case $? in
        0) echo "ok $count $name" ;;
        "$SKIPPED") echo "ok $count $name # SKIP ${output##*$'\n'}" ;;
        *) echo "not ok $count $name" && echo "# ${output//$'\n'/$'\n'# }" && failed=1 ;;
        esac
        rm -rf "$folder"
    done
    return $failed
}
