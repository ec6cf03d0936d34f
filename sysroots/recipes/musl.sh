# shellcheck shell=bash
# musl, static only, built from source, with Debian's Linux headers.

compile_musl() {
  local result=$1 source=$2 triple=$3
  # Unfused arithmetic makes libm give the same digits on every CPU.
  "$source/configure" --target="$triple" --prefix= --disable-shared \
    CC="clang --target=$triple" AR=llvm-ar RANLIB=llvm-ranlib \
    CFLAGS="-O2 -ffp-contract=off -ffunction-sections -fdata-sections -ffile-prefix-map=$source=musl"
  make -j"$(nproc)" DESTDIR="$result" install
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 cpu=${3%%-*} source musl
  source=$(input musl .)
  musl=$(cached "musl-$cpu" compile_musl "$source" "$triple")
  cp -R "$musl"/{include,lib} "$sysroot"
  note_input "$notices" musl "$source/COPYRIGHT"

  local -A debian_cpu=([x86_64]=amd64 [aarch64]=arm64)
  cp -RL "/usr/$cpu-linux-gnu/include"/{asm,asm-generic,linux} "$sysroot/include"
  note_package "$notices" "linux-libc-dev-${debian_cpu[$cpu]}-cross"

  add_builtins "$sysroot" "$notices" "$triple" Linux "$musl/include"
}
