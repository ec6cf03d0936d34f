# shellcheck shell=bash
# Keeps the results of slow steps outside the checkout.
#
# A step is a shell function that fills the folder given as its first argument,
# working in an empty scratch folder. Its key covers its own text, its other
# arguments and Clang's version, so it must get everything else that shapes its
# result as an argument. An input is passed as the path of another step's result,
# whose name holds that step's key.

cache=${REFRACT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/refract}/sysroots
clang_version=$(clang --version | sed -n 1p)

fail() {
  echo "error: $*" >&2
  exit 1
}

# The upstream makefiles split paths at spaces.
[[ $cache == /* && $cache != *[[:space:]]* ]] ||
  fail "cannot build in '$cache'; set REFRACT_CACHE to an absolute path without spaces"

# cached LABEL STEP ARGUMENT...
# Prints the folder with STEP's result, running it first if there is none. A
# result appears by rename, whole or not at all, and only one process makes it.
cached() {
  local label=$1 step=$2 key result
  shift 2
  key=$(printf '%s\0' "$(declare -f "$step")" "$clang_version" "$@" | sha256sum)
  result=$cache/$label-${key:0:16}
  if [[ ! -d $result ]]; then
    mkdir -p "$cache"
    (
      flock 9
      [[ -d $result ]] || run_step "$label" "$result" "$step" "$@"
    ) 9>"$result.lock"
  fi
  realpath "$result"
}

run_step() {
  local label=$1 result=$2 step=$3 scratch=$2.partial start=$SECONDS status
  shift 3
  echo "  making $label" >&2
  rm -rf "$scratch"
  mkdir -p "$scratch/work" "$scratch/result"
  # Bash ignores errexit inside a command whose status is being tested.
  set +e
  (
    set -e
    cd "$scratch/work"
    "$step" "$scratch/result" "$@"
  ) </dev/null >"$scratch/log" 2>&1
  status=$?
  set -e
  if ((status != 0)); then
    tail -n 20 "$scratch/log" >&2
    fail "could not make $label; the whole log is $scratch/log"
  fi
  mv "$scratch/result" "$result"
  rm -rf "$scratch"
  echo "  made $label in $((SECONDS - start)) s" >&2
}
