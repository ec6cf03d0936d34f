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

# POSIX threads, as a static library. Hidden symbols stay out of a DLL's exports.
# Its inline assembly takes every function to be in one section.
compile_winpthreads() {
  local result=$1 source=$2 triple=$3 headers=$4
  clang --target="$triple" -nostdlibinc -isystem "$headers" -I "$source/include" \
    -O2 -std=gnu11 -w -DIN_WINPTHREAD -DWIN32_LEAN_AND_MEAN -fvisibility=hidden \
    "-ffile-prefix-map=$source=winpthreads" -c "$source"/src/*.c
  llvm-ar qcsD "$result/libwinpthread.a" ./*.o
}

add_winpthreads() {
  local sysroot=$1 notices=$2 source=$3 result
  result=$(cached "winpthreads-$4" compile_winpthreads "${@:3}")
  cp "$source"/include/*.h "$sysroot/include"
  cp "$result/libwinpthread.a" "$sysroot/lib"
  alias_library "$sysroot/lib" libwinpthread.a libpthread.a
  cp "$source/COPYING" "$notices/mingw-w64/COPYING.winpthreads"
}

# Clang asks for both archives by name.
add_ssp() {
  local sysroot=$1 triple=$2 folder=$1/runtimes/lib
  clang --target="$triple" -nostdlibinc -isystem "$sysroot/include" -O2 \
    -fvisibility=hidden -c "${BASH_SOURCE[0]%/*}/mingw_ssp.c" -o "$folder/ssp.o"
  llvm-ar qcsD "$folder/libssp.a" "$folder/ssp.o"
  rm "$folder/ssp.o"
  alias_library "$folder" libssp.a libssp_nonshared.a
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 cpu=${3%%-*} source mingw
  source=$(input mingw-w64 .)
  mingw=$(cached "mingw-$cpu" compile_mingw "$source" "$cpu")
  cp -R "$mingw"/{include,lib} "$sysroot"
  note_input "$notices" mingw-w64 "$source"/{COPYING,DISCLAIMER,DISCLAIMER.PD} \
    "$source/COPYING.MinGW-w64-runtime/COPYING.MinGW-w64-runtime.txt"
  add_builtins "$sysroot" "$notices" "$triple" Windows "$mingw/include"
  add_winpthreads "$sysroot" "$notices" "$source/mingw-w64-libraries/winpthreads" \
    "$triple" "$mingw/include"
  add_ssp "$sysroot" "$triple"
  add_cxx "$sysroot" "$notices" "$triple" Windows "$mingw/include"
  alias_library "$sysroot/runtimes/lib" libclang_rt.builtins.a lib{atomic,gcc}.a
  alias_library "$sysroot/runtimes/lib" libunwind.a libgcc_{eh,s}.a
}
