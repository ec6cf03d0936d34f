// The back end: turns MIR into an object file for one target.
//
// The object of a program is linked with those of its libraries and with
// one of the runtimes in <sdk>/lib/<target>, which has C's `main`.
//
// Both functions keep all their state to themselves, so several threads may
// call them at once.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "targets/target.h"
#include "toolchain/base/source.h"
#include "toolchain/mir/mir.h"
#include "toolchain/mir/partition.h"

namespace refract::lower {

enum class OptLevel : uint8_t { kO0, kO1, kO2, kO3, kOs, kOz };

enum class OutputKind : uint8_t {
  kObject,
  /// LLVM IR as text, after optimisation.
  kIrText,
};

/// What makes the object that of a C library.
struct CLibrary {
  /// The symbols that it offers.
  std::vector<std::string> exports;
  /// The archive of the runtime's bitcode.
  llvm::MemoryBufferRef runtime;
};

class AllocationTrace;

struct Options {
  OptLevel level = OptLevel::kO3;
  OutputKind output = OutputKind::kObject;
  /// Whether to write DWARF.
  bool debug_info = false;
  /// Whether the program is linked with the ledger, which must then see every
  /// allocation.
  bool verify = false;
  /// Whether the program may have several threads, so that counts are atomic.
  bool threads = false;
  /// An LLVM processor name, "native", or empty for the target's baseline. An
  /// unknown name is an error.
  std::string cpu;
  /// Null for a program.
  const CLibrary* c_library = nullptr;
  /// If not null, it learns which allocations remain, and no code is made.
  AllocationTrace* trace = nullptr;
};

/// A fault of the program that only the back end can find.
struct SourceError : llvm::ErrorInfo<SourceError> {
  SourceError(Span span, std::string text)
      : span(span), text(std::move(text)) {}

  void log(llvm::raw_ostream& out) const override { out << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static inline char ID = 0;
  Span span;
  std::string text;
};

/// Fails if `features` has one that the target lacks. Otherwise gives whether
/// floats have registers of their own with them, and with `cpu` if it is not
/// empty.
llvm::Expected<bool> HasFloatRegisters(const targets::Target& target,
                                       const std::string& cpu,
                                       llvm::StringRef features);

/// How long each stage took.
struct Times {
  /// From MIR to LLVM IR, with what is taken from the library's bitcode.
  std::chrono::nanoseconds lower{0};
  std::chrono::nanoseconds optimize{0};
  /// From LLVM IR to the output's bytes.
  std::chrono::nanoseconds emit{0};

  void operator+=(const Times& more) {
    lower += more.lower;
    optimize += more.optimize;
    emit += more.emit;
  }
};

struct CompiledProgram {
  /// The object file or the text, as `Options::output` asks.
  std::string bytes;
  Times times;
};

/// The `CompiledLibrary::bitcode` of libraries for one target, each before
/// those that it uses. It only serves inlining, and is not read at `kO0`.
using LibraryBitcode = llvm::ArrayRef<std::string>;
llvm::Expected<CompiledProgram> CompileProgram(const mir::Module& module,
                                               const mir::Part& part,
                                               const SourceManager& sources,
                                               const targets::Target& target,
                                               LibraryBitcode libraries,
                                               const Options& options);

struct CompiledLibrary {
  /// Optimised, with a section for each function and datum. It serves every
  /// kind of build, `--verify` included.
  std::string object;
  /// The functions of the object that are worth inlining.
  std::string bitcode;
  Times times;
};

/// Compiles a library for the target's baseline processor.
llvm::Expected<CompiledLibrary> CompileLibrary(const mir::Module& module,
                                               const mir::Part& part,
                                               const SourceManager& sources,
                                               const targets::Target& target,
                                               LibraryBitcode libraries,
                                               OptLevel level, bool threads);

}  // namespace refract::lower
