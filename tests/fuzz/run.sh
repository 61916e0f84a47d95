#!/bin/sh
# Usage: run.sh FUZZER CORPUS [LIBFUZZER-OPTION...]
# Runs one target on a corpus that it seeds, and prints a line, or the failure and how to repeat it.
set -eu
fuzzer=$1 corpus=$2
shift 2
target=${fuzzer##*_}
mkdir -p "$corpus"
sh tests/fuzz/seeds.sh "$target" "$corpus"

export G_SLICE=always-malloc G_DEBUG=fatal-warnings
if "$fuzzer" -timeout=60 -max_len=12000 -artifact_prefix="$corpus-" "$@" "$corpus" 2>"$corpus.log"
then
    echo "$target: $(tail -n 1 "$corpus.log")"
else
    tail -n 60 "$corpus.log"
    echo "$target failed. Give that file to $fuzzer to repeat it, and keep it in tests/fuzz/data/$target/"
    exit 1
fi
