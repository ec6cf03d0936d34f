# shellcheck shell=bash
# The compiler's builtins: the routines that LLVM calls for what a CPU lacks,
# such as 128-bit division.

# Prints a folder with the sources of LLVM's runtime libraries.
llvm_source() {
  input llvm cmake compiler-rt libcxx libcxxabi libunwind llvm/cmake runtimes
}

# compile_builtins RESULT SOURCE TRIPLE SYSTEM HEADERS...
compile_builtins() {
  local result=$1 source=$2 triple=${3/#arm64/aarch64} system=$4 headers bare=OFF
  [[ $system != Generic ]] || bare=ON
  local flags="-nostdlibinc -ffunction-sections -fdata-sections"
  for headers in "${@:5}"; do flags+=" -isystem $headers"; done
  flags+=" -ffile-prefix-map=$source/= -ffile-prefix-map=$PWD/="
  cmake -G Ninja -S "$source/compiler-rt/lib/builtins" -B . \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME="$system" \
    -DCMAKE_{C,ASM}_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_{C,CXX,ASM}_COMPILER_TARGET="$triple" \
    -DCMAKE_{C,CXX,ASM}_FLAGS="$flags" \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DLLVM_RUNTIMES_BUILD=ON -DCOMPILER_RT_DEFAULT_TARGET_ONLY=ON \
    -DCOMPILER_RT_BUILD_CRT=OFF -DCOMPILER_RT_BAREMETAL_BUILD="$bare" \
    -DCOMPILER_RT_EXCLUDE_ATOMIC_BUILTIN="$bare"
  ninja
  cp lib/*/libclang_rt.builtins-*.a "$result/libclang_rt.builtins.a"
}

# builtins TRIPLE SYSTEM HEADERS...
# Prints the archive's path. SYSTEM is CMake's name for the system; Generic leaves
# out the routines that call into one.
builtins() {
  local source result
  source=$(llvm_source)
  result=$(cached "builtins-$1" compile_builtins "$source" "$@")
  echo "$result/libclang_rt.builtins.a"
}

# add_builtins SYSROOT NOTICES TRIPLE SYSTEM HEADERS...
add_builtins() {
  local sysroot=$1 notices=$2 source archive
  source=$(llvm_source)
  archive=$(builtins "${@:3}")
  cp "$archive" "$sysroot/lib"
  ln -s ../../lib/libclang_rt.builtins.a "$sysroot/runtimes/lib"
  note_input "$notices" llvm "$source/compiler-rt/LICENSE.TXT"
}
