#!/usr/bin/env bash
# Starts or stops the Wine server of $WINEPREFIX. Left to itself, Wine starts
# and stops one round each program, which takes seconds.
set -euo pipefail

: "${WINEPREFIX:?must name the prefix of the tests}"
if ! command -v wineserver >/dev/null; then
  echo "wineserver is not on PATH"
  exit 77
fi

case $1 in
  start)
    mkdir -p "$WINEPREFIX"
    # The server outlives this test, so it must not hold CTest's pipes. It ends
    # by itself when idle, in case the run is interrupted, but not before the
    # longest gap between tests: a program that meets a server as it ends fails.
    log=$WINEPREFIX.log
    {
      # This fails if the server of an interrupted run is still there to use.
      wineserver --persistent=3600 || true
      wineboot
    } </dev/null >"$log" 2>&1 || {
      cat "$log"
      exit 1
    }
    ;;
  stop)
    # This fails if the server has already ended.
    wineserver --kill || true
    ;;
esac
