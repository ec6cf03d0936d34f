# shellcheck shell=bash
# Debian's wasi-libc, without the debug information that names its build folders.
# libc++ is built from source, since Debian's has no file streams.

write_statvfs() {
  mkdir "$1/sys"
  echo "$2" >"$1/sys/statvfs.h"
}

add_realpath() {
  local sysroot=$1 notices=$2 triple=$3 musl object=$1/realpath.o
  musl=$(input musl .)
  clang --target="$triple" -nostdlibinc -isystem "$sysroot/include" -O2 -w -D_GNU_SOURCE \
    -Drealpath=__libcpp_realpath -D__strchrnul=strchrnul -DPATH_MAX=4096 -DSYMLOOP_MAX=40 \
    -c "$musl/src/misc/realpath.c" -o "$object"
  llvm-ar rsD "$sysroot/runtimes/lib/libc++.a" "$object"
  rm "$object"
  note_input "$notices" musl "$musl/COPYRIGHT"
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 headers=/usr/include/wasm32-wasi file missing
  # Other packages put links to their own files among these.
  while IFS= read -r file; do
    case $file in
      /usr/lib/wasm32-wasi/*.[ao]) llvm-objcopy --strip-debug "$file" "$sysroot/lib/${file##*/}" ;;
      "$headers"/*.h) install -D -m 644 "$file" "$sysroot/include/${file#"$headers"/}" ;;
    esac
  done < <(dpkg-query --listfiles wasi-libc)
  note_package "$notices" wasi-libc
  add_builtins "$sysroot" "$notices" "$triple" Generic "$headers"

  missing=$(cached wasi-statvfs write_statvfs "$(<"${BASH_SOURCE[0]%/*}/wasi_statvfs.h")")
  add_cxx "$sysroot" "$notices" "$triple" Generic "$headers" "$missing"
  add_realpath "$sysroot" "$notices" "$triple"
}
