# shellcheck shell=bash
# An old glibc's real headers and shared libraries, from conda-forge. A program
# linked against them runs on that version and every later one. Locales,
# programs and the static libraries are left out.

# glibc_files CPU VERSION
glibc_files() {
  local root=$1-conda-linux-gnu/sysroot files
  files=$(input "glibc-$2-$1" "$root"/{lib64,usr/include} \
    "$root"/usr/lib64/{crt1.o,Scrt1.o,crti.o,crtn.o,libc_nonshared.a,libpthread_nonshared.a})
  echo "$files/$root"
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 version=$4 cpu=${3%%-*} glibc linux oldest
  glibc=$(glibc_files "$cpu" "$version")
  linux=$(input "linux-for-$version-$cpu" "$cpu-conda-linux-gnu")
  cp -RL "$glibc/usr/include" "$linux"/*/sysroot/usr/include "$sysroot"
  note_input "$notices" "glibc-$version-$cpu" /usr/share/common-licenses/LGPL-2.1
  note_input "$notices" "linux-for-$version-$cpu" /usr/share/common-licenses/GPL-2

  local library name loader
  for library in "$glibc"/lib64/{ld-linux-*,lib{anl,c,dl,m,pthread,resolv,rt,util}.so.*} \
    "$glibc"/usr/lib64/*; do
    name=${library##*/}
    llvm-objcopy --strip-debug "$library" "$sysroot/lib/$name"
    case $name in
      ld-linux-*) loader=$name ;;
      *.so.*) echo "GROUP($name)" >"$sysroot/lib/${name%.*}" ;;
    esac
  done
  # glibc's own linker scripts, but with paths relative to the script. Code written
  # since 2.34 expects to find in libc what these libraries held until then.
  echo "GROUP(libc.so.6 libc_nonshared.a libpthread_nonshared.a AS_NEEDED($loader" \
    "libpthread.so.0 libdl.so.2 librt.so.1 libresolv.so.2 libutil.so.1 libanl.so.1))" \
    >"$sysroot/lib/libc.so"
  echo "GROUP(libpthread.so.0 libpthread_nonshared.a)" >"$sysroot/lib/libpthread.so"

  oldest=$(glibc_files "$cpu" 2.17)
  linux=$(input "linux-for-2.17-$cpu" "$cpu-conda-linux-gnu")
  local headers=("$oldest/usr/include" "$linux"/*/sysroot/usr/include)
  add_builtins "$sysroot" "$notices" "$triple" Linux "${headers[@]}"
  add_linux_runtimes "$sysroot" "$notices" "$triple" "${headers[@]}"
}
