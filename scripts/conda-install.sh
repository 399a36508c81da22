#!/usr/bin/env bash
# Usage: conda-install.sh FOLDER PACKAGE...
# Installs conda-forge packages into FOLDER, unless it already holds exactly these.
set -euo pipefail

folder=$1
shift
[ "$(cat "$folder/.packages" 2>/dev/null)" = "$*" ] && exit 0

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "This needs micromamba, mamba or conda: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
  exit 1
}
"$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
echo "$*" >"$folder/.packages"
