#!/bin/sh
# Prints the C source of embedded_files for the files named, which lie under templates/.
set -eu
echo '#include "wording/embedded.h"'
index=0
for file in "$@"; do
    echo "static const unsigned char file${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo 'const EmbeddedFile embedded_files[] = {'
index=0
for file in "$@"; do
    echo "{\"${file#templates/}\", file$index},"
    index=$((index + 1))
done
echo '{0, 0}};'
