#!/usr/bin/env bash
# Tests the cache of sysroots/ and its check of inputs.lock, with small steps and
# a stand-in for micromamba.
set -euo pipefail
shopt -s inherit_errexit

REFRACT_CACHE=$(mktemp -d)
trap 'rm -rf "$REFRACT_CACHE"' EXIT
PATH=$(llvm-config-22 --bindir):$PATH
source "$(dirname "$0")/../../sysroots/cache.sh"
source "$(dirname "$0")/../../sysroots/inputs.sh"

# expect WHAT ACTUAL EXPECTED
expect() {
  [[ $2 == "$3" ]] || fail "$1: expected '$3', got '$2'"
}

# refused MESSAGE COMMAND...
# A tested command would run without errexit, so this one runs as a job.
refused() {
  "${@:2}" 2>"$REFRACT_CACHE/errors" &
  ! wait $! || fail "${*:2} succeeded"
  grep --fixed-strings "$1" "$REFRACT_CACHE/errors" || fail "no error says '$1'"
}

# shellcheck disable=SC2317 # `cached` calls it by name.
note() {
  echo "$2" | tee -a "$REFRACT_CACHE/runs" >"$1/text"
  sleep 0.2
}

cached step note one &
cached step note one &
wait
expect "the result" "$(cat "$(cached step note one)/text")" one
expect "the runs of a step asked for thrice" "$(cat "$REFRACT_CACHE/runs")" one
expect "another argument's result" "$(cat "$(cached step note two)/text")" two

note() { echo edited >"$1/text"; }
expect "an edited step's result" "$(cat "$(cached step note one)/text")" edited

break_midway() {
  touch "$1/half"
  false
  touch "$1/whole"
}
refused "could not make broken" cached broken break_midway
refused "could not make broken" cached broken break_midway

micromamba() {
  mkdir -p prefix/conda-meta unpacked
  echo contents >unpacked/file
  echo '{"sha256": "aaaa", "extracted_package_dir": "unpacked"}' \
    >prefix/conda-meta/package-1-0.json
}
lock_file=$REFRACT_CACHE/inputs.lock
printf '%s conda package=1=0 %s\n' intact aaaa altered bbbb >"$lock_file"
expect "a locked input" "$(cat "$(input intact file)/file")" contents
refused "has the SHA-256 aaaa, but inputs.lock asks for bbbb" input altered file
refused "has no input named absent" input absent file
