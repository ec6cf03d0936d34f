# shellcheck shell=bash
# Debian's wasi-libc, without the debug information that names its build folders.

assemble() {
  local sysroot=$1 notices=$2 triple=$3 headers=/usr/include/wasm32-wasi file
  for file in /usr/lib/wasm32-wasi/*.[ao]; do
    llvm-objcopy --strip-debug "$file" "$sysroot/lib/${file##*/}"
  done
  cp -RL "$headers/." "$sysroot/include"
  note_package "$notices" wasi-libc
  add_builtins "$sysroot" "$notices" "$triple" Generic "$headers"
}
