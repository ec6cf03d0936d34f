# shellcheck shell=bash
# mingw-w64's headers, start files and import libraries, for the UCRT and
# Windows 10, built from source.

compile_mingw() {
  local result=$1 source=$2 cpu=$3
  local host=$cpu-w64-mingw32
  local options=(--host="$host" --prefix="$result" --with-default-msvcrt=ucrt)
  local -A libraries=([x86_64]=lib64 [aarch64]=libarm64)
  mkdir headers crt
  cd headers || return
  "$source/mingw-w64-headers/configure" "${options[@]}" --with-default-win32-winnt=0xa00
  make install
  cd ../crt || return
  "$source/mingw-w64-crt/configure" "${options[@]}" --disable-dependency-tracking \
    --disable-lib32 --disable-lib64 --enable-"${libraries[$cpu]}" \
    CC="clang --target=$host -nostdlibinc -isystem $result/include" \
    CFLAGS="-O2 -ffunction-sections -fdata-sections -ffile-prefix-map=$source=mingw-w64 -ffile-prefix-map=$result=." \
    CCASFLAGS=-g0 AR=llvm-ar RANLIB=llvm-ranlib DLLTOOL=llvm-dlltool
  make -j"$(nproc)"
  make install
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 cpu=${3%%-*} source mingw
  source=$(input mingw-w64 .)
  mingw=$(cached "mingw-$cpu" compile_mingw "$source" "$cpu")
  cp -R "$mingw"/{include,lib} "$sysroot"
  note_input "$notices" mingw-w64 "$source"/{COPYING,DISCLAIMER,DISCLAIMER.PD} \
    "$source/COPYING.MinGW-w64-runtime/COPYING.MinGW-w64-runtime.txt"
  add_builtins "$sysroot" "$notices" "$triple" Windows "$mingw/include"
}
