#!/bin/sh
# Prints the list of phrases in the wording files named, for wording/phrases.h to include.
set -eu
awk '
/^\[/ { group = substr($0, 2, index($0, "]") - 2) }
/^[^#[].*=/ {
    name = group "." substr($0, 1, index($0, "=") - 1)
    id = toupper(name)
    gsub(/[^A-Z0-9]/, "_", id)
    printf "PHRASE(%s, \"%s\")\n", id, name
}' "$@"
