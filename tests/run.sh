#!/bin/sh
# Usage: run.sh JOBS LOG-FOLDER TEST...
# Runs test programs side by side, shows what failed or was skipped, and adds up their TAP lines.
# With STACKSTEP_NO_SKIPS set, a skipped test fails unless allowed_skips.txt has its reason.
set -u

if [ "$1" = --one ]; then
    log="$2/$(echo "$3" | tr / _).log"
    case $3 in
    *.sh) runner="bash" ;;
    *.py) runner="python3" ;;
    *.mjs) runner="node" ;;
    *) runner="env" ;;
    esac
    start=$(date +%s)
    if ! command -v "$runner" >/dev/null; then
        echo "ok 1 $3 # SKIP $runner is not installed" >"$log"
    elif ! "$runner" "$3" >"$log" 2>&1 </dev/null || ! grep -q '^ok' "$log"; then
        grep -q '^not ok' "$log" || echo "not ok $3 did not finish" >>"$log"
    fi
    grep '^not ok' "$log" >/dev/null && grep -v '^ok' "$log" | tail -n 60
    grep '^ok.*# SKIP' "$log"
    echo "$3: $(grep -c '^ok' "$log") ok in $(($(date +%s) - start)) s"
    exit 0
fi

jobs=$1 logs=$2
shift 2
rm -rf "$logs"
mkdir -p "$logs/cache"
XDG_CACHE_HOME=$(cd "$logs/cache" && pwd)
export XDG_CACHE_HOME G_SLICE=always-malloc STACKSTEP_STRICT=1
printf '%s\n' "$@" | xargs -P "$jobs" -n 1 sh "$0" --one "$logs"

skipped=$(cat "$logs"/*.log | grep -c '^ok.*# SKIP')
passed=$(($(cat "$logs"/*.log | grep -c '^ok') - skipped))
failed=$(cat "$logs"/*.log | grep -c '^not ok')
if [ -n "${STACKSTEP_NO_SKIPS:-}" ]; then
    sed -n 's/^[^#]/# SKIP &/p' "$(dirname "$0")/allowed_skips.txt" >"$logs/allowed"
    cat "$logs"/*.log | grep '^ok.*# SKIP' | grep -vFf "$logs/allowed" >"$logs/unexcused"
    sed 's/^ok/must not be skipped:/' "$logs/unexcused"
    unexcused=$(wc -l <"$logs/unexcused")
    failed=$((failed + unexcused)) skipped=$((skipped - unexcused))
fi
[ "$skipped" -eq 0 ] && tail="" || tail=", $skipped skipped"
echo "$passed passed, $failed failed$tail"
[ "$failed" -eq 0 ]
