# shellcheck shell=bash
# What `refract cc` links besides the C library: libc++, libc++abi and libunwind,
# all static, and the names by which builds ask for GCC's libraries. They are in
# the sysroot's folder runtimes/, and so serve with a user's own sysroot too.

# alias_library FOLDER FILE NAME...
alias_library() {
  local name
  for name in "${@:3}"; do ln -s "$2" "$1/$name"; done
}

# Each shared library holds its own copy of the runtime. Where the loader does not
# merge the copies, `catch` must still know the runtime's own types, so those are
# compared by name. Their names begin as below, or are those of fundamental types.
patch_cxx_source() {
  local result=$1 source=$2
  cp -R "$source"/{cmake,libcxx,libcxxabi,libunwind,llvm,runtimes} "$result"
  local file=$result/libcxxabi/src/private_typeinfo.cpp
  local own='!strncmp(n, "St", 2) || !strncmp(n, "NSt", 3) || !strncmp(n, "N10__cxxabiv1", 13) || strnlen(n, 4) < 4'
  sed -i "s/return \*x == \*y;/{ const char* n = x->name(); return *x == *y || (!strcmp(n, y->name()) \&\& ($own)); }/" "$file"
  grep -F N10__cxxabiv1 "$file"
}

# compile_cxx RESULT SOURCE TRIPLE SYSTEM HEADERS...
compile_cxx() {
  local result=$1 source=$2 triple=$3 system=$4 headers
  local flags="-nostdlibinc -ffunction-sections -fdata-sections -w"
  for headers in "${@:5}"; do flags+=" -idirafter $headers"; done
  flags+=" -ffile-prefix-map=$source/= -ffile-prefix-map=$PWD/="
  local options=(-DLLVM_ENABLE_RUNTIMES='libunwind;libcxxabi;libcxx')
  # shellcheck disable=SC2191 # These are options, and assign nothing.
  case $triple in
    *-musl*) options+=(-DLIBCXX_HAS_MUSL_LIBC=ON) ;;
    # libSystem has the unwinder.
    *-apple-*) options=(-DLLVM_ENABLE_RUNTIMES='libcxxabi;libcxx'
      -DLIBCXXABI_USE_LLVM_UNWINDER=OFF -DCMAKE_LIBTOOL="$(command -v llvm-libtool-darwin)") ;;
    wasm32-*) options=(-DLLVM_ENABLE_RUNTIMES='libcxxabi;libcxx'
      -DLIBCXXABI_USE_LLVM_UNWINDER=OFF -DLIBCXX_HAS_MUSL_LIBC=ON
      -D{LIBCXX,LIBCXXABI}_ENABLE_{EXCEPTIONS,THREADS}=OFF
      -DCMAKE_POSITION_INDEPENDENT_CODE=OFF) ;;
  esac
  # Nothing is linked, so CMake would take every library and function to exist.
  cmake -G Ninja -S "$source/runtimes" -B . \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME="$system" \
    -DCMAKE_INSTALL_PREFIX="$result" -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_{C,ASM}_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_{C,CXX,ASM}_COMPILER_TARGET="$triple" \
    -DCMAKE_{C,CXX,ASM}_FLAGS="$flags" -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DLIBCXXABI_HAS_CXA_THREAD_ATEXIT_IMPL=OFF \
    -D{LLVM,LIBCXX,LIBCXXABI,LIBUNWIND}_INCLUDE_TESTS=OFF \
    -D{LIBCXX,LIBCXXABI,LIBUNWIND}_ENABLE_SHARED=OFF \
    -D{LIBCXX,LIBCXXABI,LIBUNWIND}_USE_COMPILER_RT=ON \
    -D{LIBCXXABI,LIBUNWIND}_ENABLE_ASSERTIONS=OFF \
    -DLIBCXX_ENABLE_STATIC_ABI_LIBRARY=ON -DLIBCXX_INCLUDE_BENCHMARKS=OFF \
    -DLIBCXX_INSTALL_MODULES=OFF -DLIBUNWIND_HIDE_SYMBOLS=ON "${options[@]}"
  ninja install
}

# add_cxx SYSROOT NOTICES TRIPLE SYSTEM HEADERS...
add_cxx() {
  local folder=$1/runtimes notices=$2 triple=$3 source cxx
  source=$(llvm_source)
  source=$(cached cxx-source patch_cxx_source "$source")
  cxx=$(cached "cxx-$triple" compile_cxx "$source" "${@:3}")
  cp -R "$cxx/include/c++/v1" "$folder/include"
  cp "$cxx"/lib/*.a "$folder/lib"
  # libc++.a holds it too.
  rm "$folder/lib/libc++abi.a"
  alias_library "$folder/lib" libc++.a lib{c++abi,stdc++,supc++}.a
  cp "$source/libcxx/LICENSE.TXT" "$notices/llvm/LICENSE.libcxx.TXT"
}

# add_linux_runtimes SYSROOT NOTICES TRIPLE HEADERS...
add_linux_runtimes() {
  local folder=$1/runtimes/lib triple=$3 source part
  add_cxx "$1" "$2" "$triple" Linux "${@:4}"

  source=$(llvm_source)
  for part in begin end; do
    clang --target="$triple" -nostdlibinc -O2 -fPIC -DCRT_HAS_INITFINI_ARRAY \
      -c "$source/compiler-rt/lib/builtins/crt$part.c" -o "$folder/crt$part.o"
  done
  alias_library "$folder" crtbegin.o crtbegin{S,T}.o
  alias_library "$folder" crtend.o crtendS.o
  alias_library "$folder" libclang_rt.builtins.a lib{atomic,gcc}.a
  alias_library "$folder" libunwind.a libgcc_eh.a
  echo "INPUT(libunwind.a libclang_rt.builtins.a)" >"$folder/libgcc_s.a"

  # What a dynamic program exports, for the libraries that it loads to share.
  {
    echo "{"
    llvm-nm --quiet --extern-only --defined-only --format=just-symbols "$folder/libc++.a" |
      grep -E '^_' | sort -u | sed 's/$/;/'
    echo "};"
  } >"$folder/libc++.exports"
}
