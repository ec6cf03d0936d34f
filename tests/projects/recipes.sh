# shellcheck shell=bash disable=SC2154 # `try` sets the variables.
# How each project is built and tested, after `eval "$(refract env --target T)"`.
# No file of a project is changed.

shared_suffix() {
  case $target in
    *-windows-*) echo .dll ;;
    *-macos) echo .dylib ;;
    *) echo .so ;;
  esac
}

try-zlib-configure() {
  unpack zlib
  ./configure
  # Without a word, `configure` gives up a shared library that it cannot link.
  grep -E '^all: static shared' Makefile
  if [[ -n $exe ]]; then
    # It leaves DLLs to other makefiles.
    make static
  else
    make
    test -s "libz$(shared_suffix)"
  fi
  can-run || return 0
  make teststatic QEMU_RUN="$target-run"
  [[ -n $exe ]] || make testshared QEMU_RUN="$target-run"
}

try-zlib-cmake() {
  unpack zlib
  # Debian leaves out the folder that has the DLL's version resource.
  install -D "$here/files/zlib1.rc" win32/zlib1.rc
  cmake -G Ninja -S . -B build -DCMAKE_BUILD_TYPE=Release
  cmake --build build
  compgen -G "build/libz*$(shared_suffix)"
  [[ -z $exe ]] || llvm-readobj-22 --coff-resources build/libzlib.dll | grep VERSIONINFO
  can-run || return 0
  ctest --test-dir build --no-tests=error --output-on-failure
}

try-lua() {
  unpack lua
  local platform=linux
  [[ $target != *-macos ]] || platform=posix
  [[ -z $exe ]] || platform=mingw
  # For Windows it strips with the bare name.
  mkdir tools
  ln -s "$(command -v "$STRIP")" tools/strip
  PATH=$PWD/tools:$PATH make "$platform" CC="$CC -std=gnu99" AR="$AR rcu" RANLIB="$RANLIB"
  can-run || return 0
  # Lua's own suite is not among its sources.
  on-target "src/luac$exe" -o check.luac "$here/files/check.lua"
  on-target "src/lua$exe" check.luac | grep 'all passed'
}

try-sqlite() {
  unpack sqlite
  # The generators of its source run on this machine.
  BUILD_CC="$refract cc" CFLAGS=-O1 config_TARGET_EXEEXT=$exe \
    ./configure --host="$CHOST" --disable-tcl --disable-readline --disable-static
  # It would give them the target's suffix.
  export MAKEFLAGS="$MAKEFLAGS BEXE="
  make libsqlite3.la "sqlite3$exe"
  compgen -G ".libs/libsqlite3*$(shared_suffix)"
  can-run || return 0
  # The rest of its suite needs Tcl on the target.
  make "fuzzcheck$exe"
  on-target "./fuzzcheck$exe" test/fuzzdata{1,2,4,5,6}.db
  on-target "./sqlite3$exe" <<<'select 6 * 7;' | grep 42
}

round_trip() {
  on-target "$1" -T2 -9 CHANGELOG -o packed.zst
  zstd -dc packed.zst | cmp - CHANGELOG
}

try-zstd-meson() {
  unpack zstd
  meson setup out build/meson --cross-file "$("$refract" env --target "$target" --meson -o cross.ini)" \
    -Doptimization=1 -Ddebug=false -Dbin_tests=true -Ddefault_library=static -Dlegacy_level=0
  meson compile -C out zstd:executable fuzzer poolTests invalidDictionaries
  can-run || return 0
  round_trip "out/programs/zstd$exe"
  meson test -C out --no-rebuild --print-errorlogs test-poolTests test-invalidDictionaries
  on-target "out/tests/fuzzer$exe" -s1 -t1 -i30 --no-big-tests
}

try-googletest() {
  unpack googletest
  local tests=(googletest-{filepath,port}-test gtest_stress_test)
  cmake -G Ninja -S . -B build -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON \
    -DCMAKE_CXX_STANDARD=17
  cmake --build build --target "${tests[@]}"
  can-run || return 0
  # It reads /proc/self/stat, which qemu-user makes up.
  [[ $target != aarch64-* ]] || export GTEST_FILTER='-GetThreadCountTest.*'
  ctest --test-dir build --no-tests=error --output-on-failure \
    -R "^($(IFS='|' && echo "${tests[*]}"))\$"
}

try-cgo() {
  local -A systems=([linux]=linux [windows]=windows [macos]=darwin)
  local -A processors=([x86_64]=amd64 [aarch64]=arm64)
  local processor system
  IFS=- read -r processor system _ <<<"$target"
  cp "$here/files/cgo.go" .
  GOOS=${systems[$system]} GOARCH=${processors[$processor]} CGO_ENABLED=1 GOCACHE=$PWD/cache \
    GOFLAGS=-ldflags=-linkmode=external go build -o "app$exe" cgo.go
  can-run || return 0
  on-target "./app$exe" | grep -F '5 12'
}

# Not a project of others', but it needs one's source.
try-notes-example() {
  cp -R "$here/../../examples/notes/." .
  "$here/../../examples/notes/fetch-sqlite" "$refract" vendor
  "$refract" build --release --target "$target"
  local notes=.prismio/build/release/$target/notes$exe
  test -s "$notes"
  can-run || return 0
  on-target "$notes" add "it's kept"
  on-target "$notes" add 'and so is this'
  [[ $(on-target "$notes" find kept) == "1: it's kept" ]]
}
