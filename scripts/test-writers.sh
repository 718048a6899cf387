#!/usr/bin/env bash
# Reopens the output of each table writer in pandas, pyarrow and openpyxl.
# PYTHON names an interpreter that has all three. Without it, micromamba installs them from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."

directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
if [ -z "${PYTHON:-}" ]; then
  micromamba create --yes --quiet --prefix "$directory/python" --override-channels --channel conda-forge python pandas pyarrow openpyxl
  PYTHON=$directory/python/bin/python
fi
mkdir "$directory/files"
"$PYTHON" scripts/writers/check.py "$directory/files"
