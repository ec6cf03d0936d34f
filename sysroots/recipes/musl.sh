# shellcheck shell=bash
# musl, built from source, with Debian's Linux headers. The recipe's argument is
# Debian's name for the processor.

# The `long long` literals in macros such as `isnan` are marked as extensions, or
# Clang would warn of them in C89 code.
install_musl_headers() {
  local result=$1 source=$2 triple=$3
  "$source/configure" --target="$triple" --prefix= CC="clang --target=$triple"
  make DESTDIR="$result" install-headers
  sed -i -E '/^#define|^\s+sizeof|^\s+\(\(\(/ s/\b(0x)?[0-9a-f]+U?LL\b/(__extension__ &)/g' \
    "$result"/include/{math.h,sys/resource.h,sys/sysmacros.h}
}

compile_musl() {
  local result=$1 source=$2 triple=$3 builtins=$4
  # Unfused arithmetic makes libm give the same digits on every CPU.
  "$source/configure" --target="$triple" --prefix= \
    CC="clang --target=$triple" AR=llvm-ar RANLIB=llvm-ranlib \
    LDFLAGS=-fuse-ld=lld LIBCC="$builtins" \
    CFLAGS="-O2 -ffp-contract=off -ffunction-sections -fdata-sections -ffile-prefix-map=$source=musl"
  make -j"$(nproc)" DESTDIR="$result" install-libs
  # The loader is the library, and its link would be absolute.
  ln -sf libc.so "$result"/lib/ld-musl-*
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 debian_cpu=$4 cpu=${3%%-*}
  local source headers archive musl linux package=linux-libc-dev-$4-cross
  linux=/usr/$(dpkg-architecture -a "$debian_cpu" -q DEB_HOST_GNU_TYPE 2>/dev/null)/include
  [[ -d $linux ]] || fail "the Linux headers are missing; install $package"
  source=$(input musl .)
  headers=$(cached "musl-headers-$cpu" install_musl_headers "$source" "$triple")/include
  archive=$(builtins "$triple" Linux "$headers" "$linux")
  musl=$(cached "musl-$cpu" compile_musl "$source" "$triple" "$archive")
  cp -R "$headers" "$musl/lib" "$sysroot"
  note_input "$notices" musl "$source/COPYRIGHT"

  cp -RL "$linux"/{asm,asm-generic,linux} "$sysroot/include"
  note_package "$notices" "$package"

  add_builtins "$sysroot" "$notices" "$triple" Linux "$headers" "$linux"
  add_linux_runtimes "$sysroot" "$notices" "$triple" "$headers" "$linux"
}
