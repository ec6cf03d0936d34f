#!/usr/bin/env bash
# Runs one test of the command line, in a fresh folder:
#
#   run.sh SDK HOST_TARGET TARGET,TARGET... NAME.test
#
# A test is a Bash script, then its input files, each after a line `--- PATH`.
# Every test also gets hello.psm, and hello.c if its name starts with `cc_`. Any
# command that fails ends the test, and the functions below are its assertions.
# Status 77 means that it was skipped.
# shellcheck disable=SC2317  # The test calls the functions.
set -eEu -o pipefail

export sdk host fixtures
sdk=$(realpath "$1")
host=$2
IFS=, read -ra all_targets <<<"$3"
# Those that have an operating system.
targets=()
for target in "${all_targets[@]}"; do
  [[ $target == *-none ]] || targets+=("$target")
done
test_file=$(realpath "$4")
fixtures=$(realpath "${test_file%/*}/../fixtures")

# Outside the test's own folder, so that `files-are` does not see it.
aside=$(realpath "$(mktemp -d)")
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; chmod -R u+w "$aside"; rm -rf "$aside"' EXIT
trap 'fail "failed: $BASH_COMMAND"' ERR
stdout=$aside/stdout
stderr=$aside/stderr
touch "$stdout" "$stderr"

# Ends the test, with its line and what the last command wrote.
fail() {
  local i line=0
  for i in "${!BASH_SOURCE[@]}"; do
    if [[ ${BASH_SOURCE[i]} == "$aside/script" ]]; then
      line=${BASH_LINENO[i - 1]}
      break
    fi
  done
  echo "$test_file:$line: $1" >&2
  head -n 40 "$stdout" "$stderr" >&2
  exit 1
}

skip() {
  echo "Skipped: $1"
  exit 77
}

needs-targets() {
  local target
  for target; do
    [[ " ${all_targets[*]} " == *" $target "* ]] ||
      skip "the SDK was configured without $target"
  done
}

# exits STATUS COMMAND...
# Runs the command, and keeps what it writes in $stdout and $stderr.
exits() {
  local status=0
  "${@:2}" >"$stdout" 2>"$stderr" || status=$?
  ((status == $1)) || fail "status $status, not $1: ${*:2}"
}
run() { exits 0 "$@"; }
fails() { exits 1 "$@"; }

# refuses MESSAGE ARGUMENT...
# With these arguments `refract` fails, says why, and has no result.
refuses() {
  fails refract "${@:2}"
  stderr-has "$1"
  is "$stdout"
}

# stdout-is LINE...
is() {
  diff -u <(if (($# > 1)); then printf '%s\n' "${@:2}"; fi) "$1" >&2 ||
    fail "${1##*/} is not as expected"
}
stdout-is() { is "$stdout" "$@"; }
stderr-is() { is "$stderr" "$@"; }

has() { grep -aqF -e "$2" "$1" || fail "${1##*/} lacks: $2"; }
stdout-has() { has "$stdout" "$1"; }
stderr-has() { has "$stderr" "$1"; }

lacks() { if grep -aqF -e "$2" "$1"; then fail "${1##*/} has: $2"; fi; }
stdout-lacks() { lacks "$stdout" "$1"; }
stderr-lacks() { lacks "$stderr" "$1"; }

# Some line matches an extended regular expression.
matches() { grep -aqE -e "$2" "$1" || fail "${1##*/} does not match: $2"; }
stdout-matches() { matches "$stdout" "$1"; }
stderr-matches() { matches "$stderr" "$1"; }

# json FILE EXPRESSION
# The file is a series of JSON values, `values`, of which the Python expression
# is true.
json() {
  python3 "${test_file%/*}/check_json.py" "$@" || fail "not true: $2"
}

# files-are PATH...
# The test's folder holds these files and empty folders, its inputs aside.
files-are() {
  contents | comm -23 - "$aside/inputs" >"$aside/files"
  local -a sorted
  mapfile -t sorted < <(if (($# > 0)); then printf '%s\n' "$@" | sort; fi)
  is "$aside/files" "${sorted[@]}"
}
contents() { find . -mindepth 1 \( ! -type d -o -empty \) -printf '%P\n' | sort; }

same() { cmp "$1" "$2" >&2 || fail "$1 and $2 differ"; }
differ() {
  [[ -f $1 && -f $2 ]] || fail "$1 or $2 is missing"
  if cmp -s "$1" "$2"; then fail "$1 and $2 are the same"; fi
}

# Waits for up to 30 seconds until the command succeeds.
eventually() {
  local deadline=$((SECONDS + 30))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never succeeded: $*"
    sleep 0.01
  done
}

# prints-geo SYSTEM
# The output is that of fixtures/uses_geo.psm, whose last line names its target.
prints-geo() {
  local -a lines
  mapfile -t lines <"$fixtures/uses_geo.out"
  stdout-is "${lines[@]}" "$1"
}

# compiles ARGUMENT...
# The command succeeds, and has nothing to say on standard error.
compiles() {
  run "$@"
  is "$stderr"
}

# prints TARGET PROGRAM LINE...
# The program, PROGRAM.exe on Windows, exists; and where this machine can run it,
# it prints these lines.
prints() {
  local program=$2
  [[ $1 != *-windows-* ]] || program+=.exe
  [[ -s $program ]] || fail "$program is missing"
  [[ $1 != *-macos && $1 != aarch64-windows-* ]] || return 0
  run "$1-run" "$program"
  sed -i 's/\r$//' "$stdout"
  stdout-is "${@:3}"
}

# manifest FOLDER NAME VERSION TEXT...
# Writes a build.ums with a `project` block, and then these lines.
manifest() {
  mkdir -p "$1"
  printf '%s\n' "project { name = \"$2\" version = \"$3\" prismio = \"0.3\" }" \
    "${@:4}" >"$1/build.ums"
}

# serve FOLDER
# Serves it on loopback until the test ends, and sets `url`.
serve() {
  local port
  exec {port}< <(exec python3 "${test_file%/*}/../support/server.py" "$1")
  servers+=($!)
  # shellcheck disable=SC2034 # For the test.
  read -r url <&"$port"
  export no_proxy=127.0.0.1
}

# copy-sdk FOLDER
# Makes an SDK that the test may damage, with only the host's sysroot.
copy-sdk() {
  mkdir -p "$1/sysroots"
  cp -R "$sdk"/{bin,lib,targets} "$1"
  cp -R "$sdk/sysroots/$host" "$1/sysroots"
}

mkdir "$aside/work" "$aside/tmp"
cd "$aside/work"
export LC_ALL=C PATH=$sdk/bin:$PATH TMPDIR=$aside/tmp REFRACT_HOME=$aside/home
unset REFRACT_VERSION
printf 'import std.io\n\nfn main() {\n    println("hello")\n}\n' >hello.psm
[[ ${test_file##*/} != cc_* ]] ||
  printf '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n' >hello.c

file=$aside/script
while IFS= read -r line; do
  if [[ $line == '--- '* ]]; then
    file=${line#--- }
    mkdir -p "$(dirname "$file")"
    : >"$file"
  else
    printf '%s\n' "$line" >>"$file"
  fi
done <"$test_file"
contents >"$aside/inputs"

needs-targets "$host"
# shellcheck source=/dev/null
source "$aside/script"
[[ -z $(find "$aside" -name '.refract-tmp-*') ]] || fail "a scratch folder was left"
