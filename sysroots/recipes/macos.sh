# shellcheck shell=bash
# The open-source C headers of macOS and the list of libSystem's symbols, as Zig
# collects them. Apple's frameworks cannot be shipped.

# What `__builtin_available` calls, which the generic builtins leave out.
add_version_check() {
  local sysroot=$1 triple=$2 source object=$1/os_version_check.o
  source=$(llvm_source)
  clang --target="$triple" -nostdlibinc -isystem "$sysroot/include" -O2 -DNDEBUG \
    -fvisibility=hidden -c "$source/compiler-rt/lib/builtins/os_version_check.c" -o "$object"
  llvm-ar rsD "$sysroot/lib/libclang_rt.builtins.a" "$object"
  rm "$object"
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 zig licence
  local headers=lib/zig/libc/include/any-macos-any
  local stub=lib/zig/libc/darwin/libSystem.tbd
  zig=$(input macos "$headers" "$stub" info/licenses)
  cp -RL "$zig/$headers/." "$sysroot/include"
  # Every link parses the list, and one processor's part of it as JSON is quickest.
  local processor=${triple%%-*}
  llvm-readtapi -extract -arch "${processor/aarch64/arm64}" --filetype=tbd-v5 -compact \
    "$zig/$stub" -o "$sysroot/lib/libSystem.tbd"
  note_input "$notices" macos "$zig/info/licenses/zig-source/LICENSE"

  # The headers name the Apple Public Source License, and do not include it.
  licence=$(input apple-license info/licenses)
  note_input "$notices" apple-license "$licence/info/licenses/."

  # Told that the system is Darwin, compiler-rt's build would ask for Xcode.
  add_builtins "$sysroot" "$notices" "$triple" Generic "$zig/$headers"
  add_version_check "$sysroot" "$triple"
  add_cxx "$sysroot" "$notices" "$triple" Darwin "$zig/$headers"

  # The names by which Apple's own SDK offers these files.
  mkdir "$sysroot/usr"
  ln -s ../include ../lib "$sysroot/usr"
  alias_library "$sysroot/lib" libSystem.tbd lib{c,dl,m,pthread}.tbd
}
