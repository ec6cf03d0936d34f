# shellcheck shell=bash
# No C library: only what generated code and `std` may call, taken from musl and
# compiler-rt.
#
#   libsupport.a   all of it, using no register but the general ones
#   libfloat.a     the functions on floats again, for programs with an FPU
#   support.flags  how the first was compiled, which the runtime follows
#
# To `refract cc`, the two together are the compiler's builtins.

strings=(bcmp memchr memcmp memcpy memmove memset strlen)
mathematics=(
  acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh exp exp2 expm1 fabs
  floor fma fmod fmodf hypot log log10 log1p log2 pow rint scalbn sin sinh sqrt
  sqrtf tan tanh trunc exp_data log_data log2_data pow_data sqrt_data __cos
  __expo2 __rem_pio2 __rem_pio2_large __sin __tan
  __math_{divzero,invalid,invalidf,oflow,uflow,xflow}
)
integer_builtins=(
  {ashl,ashr,lshr,mul,div,mod,udiv,umod}{di,ti}3 {divmod,udivmod,mulo}{di,ti}4
  {clz,ctz,popcount}{si,di,ti}2 int_util
)
float_builtins=(
  {add,sub,mul,div}{sf,df}3 {compare,neg}{sf,df}2 extendsfdf2 truncdfsf2 fp_mode
  fix{,uns}{sf,df}{si,di,ti} float{,un}{si,di,ti}{sf,df}
)

# Code that is safe in any kernel: in an interrupt handler, at any address, and
# before the FPU or the MMU is on.
safe_flags() {
  case $1 in
    aarch64) echo "-mgeneral-regs-only -mabi=aapcs-soft" ;;
    *) echo "-mno-sse -mno-mmx -Xclang -target-feature -Xclang +soft-float" ;;
  esac
}
placement_flags() {
  case $1 in
    aarch64) echo "-fno-pic -mstrict-align" ;;
    i686) echo "-fno-pic" ;;
    x86_64) echo "-fPIE -mno-red-zone" ;;
  esac
}

# compile_support RESULT MUSL COMPILER_RT TRIPLE FLAGS SOURCE...
compile_support() {
  local result=$1 musl=$2 compiler_rt=$3 triple=$4 cpu=${4%%-*} flags
  read -ra flags <<<"$5"
  shift 5
  cpu=${cpu/i686/i386}
  make -f "$musl/Makefile" srcdir="$musl" ARCH="$cpu" obj/include/bits/alltypes.h
  flags+=(--target="$triple" -O2 -std=c11 -w -nostdlibinc -ffp-contract=off
    "-ffile-prefix-map=$musl=musl" "-ffile-prefix-map=$compiler_rt/="
    -D_XOPEN_SOURCE=700 -idirafter obj/include
    -idirafter"$musl"/{arch/{generic,"$cpu"},src/{include,internal},include})
  printf '%s\0' "$@" | xargs -0 -n 16 -P "$(nproc)" clang "${flags[@]}" -c
  llvm-ar qcsD "$result/support.a" ./*.o
}

assemble() {
  local sysroot=$1 notices=$2 triple=$3 cpu=${3%%-*} musl compiler_rt name
  musl=$(input musl .)
  compiler_rt=$(llvm_source)
  note_input "$notices" musl "$musl/COPYRIGHT"
  note_input "$notices" llvm "$compiler_rt/compiler-rt/LICENSE.TXT"

  local builtins=$compiler_rt/compiler-rt/lib/builtins floats=() integers=()
  for name in "${mathematics[@]}"; do floats+=("$musl/src/math/$name.c"); done
  for name in "${float_builtins[@]}"; do floats+=("$builtins/$name.c"); done
  for name in "${strings[@]}"; do integers+=("$musl/src/string/$name.c"); done
  for name in "${integer_builtins[@]}"; do integers+=("$builtins/$name.c"); done

  local common safe soft="" support float
  common="-ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables"
  common+=" $(placement_flags "$cpu")"
  safe="$common $(safe_flags "$cpu")"
  # Without SSE, Clang would have musl compute in the x87's format.
  [[ $cpu == aarch64 ]] || soft=" -ffp-eval-method=source -D__SOFTFP__"
  support=$(cached "support-$cpu" compile_support "$musl" "$compiler_rt" \
    "$triple" "$safe$soft" "${integers[@]}" "${floats[@]}")
  # The x87 computes in extended precision.
  [[ $cpu != i686 ]] || floats+=("$musl/src/math/i386/sqrtl.c")
  float=$(cached "float-$cpu" compile_support "$musl" "$compiler_rt" \
    "$triple" "$common" "${floats[@]}")
  cp "$support/support.a" "$sysroot/lib/libsupport.a"
  cp "$float/support.a" "$sysroot/lib/libfloat.a"
  echo "INPUT(libfloat.a libsupport.a)" >"$sysroot/lib/libclang_rt.builtins.a"
  echo "$safe" >"$sysroot/lib/support.flags"
}
