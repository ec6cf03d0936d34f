# shellcheck shell=bash
# What the scripts of this folder share. They run in the root of the checkout.

set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Sysroots, objects and lint results are kept here, for every checkout.
export REFRACT_CACHE=${REFRACT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/refract}

# The linters that Debian 12 lacks, which come from conda-forge.
declare -A CONDA_TOOLS=([actionlint]=1.7.12 [ruff]=0.16.9)

# conda_prefix TOOL
conda_prefix() { echo "$REFRACT_CACHE/$1-${CONDA_TOOLS[$1]}"; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Announces a step, with the minutes and seconds since the script began.
step() {
  printf '==> [%s %d:%02d] %s\n' "${0##*/}" $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2
}

# configure PRESET [OPTION...]
configure() {
  cmake --preset "$@" --log-level=WARNING >/dev/null
}

# Repeats which targets a preset's SDK lacks, and why, where it will be seen.
report_left_out() {
  cat "build/$1/left-out.txt" >&2
}
