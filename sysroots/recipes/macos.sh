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

# write_stub STUB PROCESSOR
# Every link of C parses the stub, so it gets the quickest form: JSON, with the symbols
# of one processor, and as one library. The libraries that libSystem re-exports
# are private, so a program names libSystem for their symbols in any case.
write_stub() {
  local processor=${2/aarch64/arm64}
  llvm-readtapi -extract -arch "$processor" --filetype=tbd-v5 "$1" -o whole.tbd
  jq --compact-output --arg target "$processor-macos" '
    def merged($kind): [.[] | .[$kind] // {} | to_entries[]] | group_by(.key)
      | map({key: .[0].key, value: map(.value) | add | unique}) | from_entries;
    [.main_library, .libraries[] | .exported_symbols[]?, .reexported_symbols[]?
      | select(.targets // [$target] | index($target))] as $groups
    | del(.libraries, .main_library.reexported_libraries)
    | .main_library.target_info = [{$target}]
    | .main_library.exported_symbols = [$groups | {data: merged("data"), text: merged("text")}]
  ' whole.tbd
}

# link_stub STUB TRIPLE OUTPUT
# The same symbols as an empty library, which LLD reads in a fifth of the time.
link_stub() {
  local name version
  jq --raw-output '.main_library.exported_symbols[][]
    | ((.weak // [])[] | ".weak_definition \(@json)"),
      (.global[]?, .weak[]?, "_OBJC_CLASS_$_" + .objc_class[]?, "_OBJC_METACLASS_$_" + .objc_class[]?
        | ".globl \(@json)\n\(@json):")' "$1" >symbols.s
  echo .byte 0 >>symbols.s
  name=$(jq --raw-output '.main_library.install_names[0].name' "$1")
  version=$(jq --raw-output '.main_library.current_versions[0].version' "$1")
  clang --target="$2" -dynamiclib -nostdlib -fuse-ld=lld symbols.s -o "$3" \
    -install_name "$name" -current_version "$version" -compatibility_version 1
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 zig licence
  local headers=lib/zig/libc/include/any-macos-any
  local stub=lib/zig/libc/darwin/libSystem.tbd
  zig=$(input macos "$headers" "$stub" info/licenses)
  cp -RL "$zig/$headers/." "$sysroot/include"
  write_stub "$zig/$stub" "${triple%%-*}" >"$sysroot/lib/libSystem.tbd"
  link_stub "$sysroot/lib/libSystem.tbd" "$triple" "$sysroot/lib/libSystem.stub"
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
