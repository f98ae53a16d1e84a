#!/bin/sh
# compile.sh EDITOR_FLAG... -- COMMAND...: runs COMMAND. The flags before it are there for clangd to read.
while [ "$1" != -- ]; do shift || exit 2; done
shift
exec "$@"
