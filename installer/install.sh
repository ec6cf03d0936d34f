#!/bin/sh
# Installs Refract for this user, and makes it the default version:
#
#   sh install.sh [--from DIR|URL] [--prefix DIR] [--target A,B]
#
# The release is in the script's own folder unless --from says otherwise. It goes
# into --prefix, or $REFRACT_HOME, or ~/.refract, and nothing else is changed.
#
# This needs sh, tar, gzip, sha256sum and, for a URL, curl. It checks one small
# program against the sum below, and that checks the rest against the key.
set -eu

version='@VERSION@'
public_key='@PUBLIC_KEY@'
bootstrap='@BOOTSTRAP@'
bootstrap_sum='@BOOTSTRAP_SUM@'

usage='sh install.sh [--from DIR|URL] [--prefix DIR] [--target A,B]'

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

read_options() {
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) printf 'Installs Refract %s.\n%s\n' "$version" "$usage" && exit ;;
      --*=*) option=${1%%=*} value=${1#*=} ;;
      -*) option=$1 value=${2-} && { [ $# -lt 2 ] || shift; } ;;
      *) option=--from value=$1 ;;
    esac
    shift
    case $option in
      --from) from=$value ;;
      --prefix) home=$value ;;
      --target) targets=$targets,$value ;;
      *) fail "unknown option '$option'; write $usage" ;;
    esac
    [ -n "$value" ] || fail "$option needs a value"
  done
}

need() {
  for tool; do
    command -v "$tool" >/dev/null || fail "this needs $tool, which is not on PATH"
  done
}

# Sets `archive` to the path of the bootstrap.
fetch() {
  case $from in
    http://* | https://*)
      need curl
      archive=$work/$bootstrap
      curl --silent --show-error --fail --globoff --location --create-dirs \
        --output "$archive" --url "${from%/}/$bootstrap" ||
        fail "cannot download ${from%/}/$bootstrap"
      ;;
    *)
      archive=$from/$bootstrap
      [ -f "$archive" ] ||
        fail "there is no $archive; name the release's folder or URL with --from"
      ;;
  esac
}

unpack() {
  sum=$(sha256sum <"$archive")
  [ "${sum%% *}" = "$bootstrap_sum" ] ||
    fail "the SHA-256 sum of $bootstrap should be $bootstrap_sum, and is ${sum%% *}"
  # GNU tar can make the folder itself; any other comes with mkdir.
  if mkdir -p "$work" 2>/dev/null; then
    into=--directory=$work
  else
    into=--one-top-level=$work
  fi
  gzip -dc <"$archive" | tar -x -o -f - "$into" || fail "cannot unpack into $work"
}

# All the work is in here, so that a script that was cut short does none.
main() {
  case $0 in
    */*) from=${0%/*} ;;
    *) from=. ;;
  esac
  home=${REFRACT_HOME:-${HOME:+$HOME/.refract}}
  targets=
  read_options "$@"
  case $home in
    '') fail "there is no place to install in; give --prefix" ;;
    /*) ;;
    *) home=$PWD/$home ;;
  esac
  need tar gzip sha256sum

  work=$home/bootstrap.$$
  trap 'rm -rf "$work" 2>/dev/null || :' EXIT
  fetch
  unpack
  exec "$work/refract-bootstrap" "$version" "$public_key" "$from" "$home" "$targets" "$work"
}

main "$@"
