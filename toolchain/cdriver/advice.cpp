#include "toolchain/cdriver/advice.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

namespace refract::cdriver {
namespace {

using targets::ObjectFormat;
using targets::Target;

bool IsAny(const Target& /*target*/) { return true; }
bool IsApple(const Target& target) {
  return target.object_format == ObjectFormat::kMachO;
}
bool IsWasm(const Target& target) {
  return target.object_format == ObjectFormat::kWasm;
}
bool IsFreestanding(const Target& target) { return target.is_freestanding; }
bool LacksThreads(const Target& target) {
  return !target.Has(targets::kThreads);
}

struct Advice {
  bool (*applies)(const Target& target);
  /// An extended regular expression for a part of the error.
  const char* pattern;
  /// `{0}` is the target's name.
  const char* note;
};

/// The first that fits is given.
constexpr Advice kAdvice[] = {
    {IsFreestanding, "file not found$|unable to find library",
     "`{0}` has no C or C++ library; name your own with -I and -L"},
    {IsWasm,
     "with exceptions disabled|undefined symbol: (__cxa_(throw|rethrow|"
     "allocate_exception|begin_catch)|__cpp_exception|_Unwind_|__gxx_)",
     "`{0}` has no C++ exceptions, which WASI preview 1 cannot unwind; report "
     "errors by value, and leave -fexceptions out"},
    {IsWasm, "'c?setjmp(\\.h)?' file|undefined symbol: _*(sig)?(set|long)jmp",
     "`{0}` has no setjmp or longjmp, since WASI preview 1 cannot unwind; "
     "report errors by value"},
    {LacksThreads,
     "'(pthread|threads|semaphore)\\.h' file|--shared-memory|"
     "(symbol: |function '|identifier '|type name ')(pthread|thrd|mtx)_|"
     "named '(j?thread|this_thread|[a-z_]*mutex|async|future|promise|"
     "condition_variable)' in namespace",
     "`{0}` has no threads; leave -pthread out, and build the code that does "
     "without them"},
    {IsApple, "could not load TAPI file",
     "LLD 22 cannot read this file of Apple's SDK for `{0}`; name an older SDK "
     "in SDKROOT"},
    {IsApple, "file not found$|(library|framework) not found",
     "for `{0}` Refract ships only libSystem and its open-source headers; name "
     "an Apple SDK with SDKROOT or -isysroot, or your own build of a library "
     "with -I and -L"},
    {IsAny, "unable to find library -lg?omp|'omp\\.h' file not found",
     "the SDK has no OpenMP runtime for `{0}`; leave -fopenmp out, or name "
     "your "
     "own build of libomp with -I and -L"},
    {IsAny, "gcrt[12]\\.o|undefined symbol: _*mcount",
     "the SDK has no gprof runtime for `{0}`; leave -pg out"},
    {IsAny, "file not found$",
     "this machine's own headers are never used for `{0}`; build the library "
     "for that target, and name its headers' folder with -I"},
    {IsAny, "unable to find library",
     "this machine's own libraries are never used for `{0}`; build the library "
     "for that target, and name its folder with -L"},
};

}  // namespace

void Adviser::Advise(llvm::StringRef error, llvm::raw_ostream& out) {
  for (const Advice& advice : kAdvice) {
    if (!advice.applies(target_) || !llvm::Regex(advice.pattern).match(error))
      continue;
    if (given_.insert(advice.note).second) {
      llvm::WithColor::note(out, "refract")
          << llvm::formatv(advice.note, target_.name) << '\n';
    }
    return;
  }
}

}  // namespace refract::cdriver
