# shellcheck shell=bash
# What the scripts of this folder share. They run in the root of the checkout.

set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Sysroots, objects and lint results are kept here, for every checkout.
export REFRACT_CACHE=${REFRACT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/refract}

RUFF_VERSION=0.16.9
# shellcheck disable=SC2034 # For ci/setup and ci/lint.
RUFF_PREFIX=$REFRACT_CACHE/ruff-$RUFF_VERSION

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
