#!/bin/bash
# Usage: bench_check.sh [COUNT]
# Times `check` on COUNT regions over COUNT examples, beside gcc building them on the same cores.
set -eu
stackstep=${STACKSTEP:-$PWD/build/stackstep}
example=$PWD/examples/add.c
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder/cache

for i in $(seq "${1:-100}"); do
    sed "s/x = 5/x = $i/" "$example" >"$i.c"
    echo "<!-- stackstep src=\"$i.c\" -->" >"$i.md"
done
"$stackstep" update --no-cache >/dev/null

# Prints the wall time and the processor time, in seconds.
measure() {
    local TIMEFORMAT='%R %U %S'
    { time "$@" >/dev/null; } 2>&1 | awk '{ print $1, $2 + $3 }'
}

compile_all() {
    printf '%s\n' ./*.c | xargs -P "$(nproc)" -I {} gcc -O0 -g {} -o {}.out
}

echo "$(measure compile_all) $(measure "$stackstep" check) $(measure "$stackstep" check)" | awk '{
    printf "gcc alone        %6.2f s wall %6.2f s CPU\n", $1, $2
    printf "cold check       %6.2f s wall %6.2f s CPU  %.2f and %.2f times gcc\n", $3, $4, $3 / $1, $4 / $2
    printf "unchanged check  %6.2f s wall %6.2f s CPU  %.3f and %.3f times cold\n", $5, $6, $5 / $3, $6 / $4
}'
