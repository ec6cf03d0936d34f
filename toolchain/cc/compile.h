// Compiles the C and assembly that a program brings.
//
// Clang runs in a child process of `refract`, with no environment, so that
// neither a variable nor a flag of one compilation can reach another.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/input_log.h"
#include "toolchain/base/source.h"

namespace refract::cc {

/// Source files that share their flags.
struct NativeCode {
  /// Where their relative paths start; empty for the working directory.
  std::string folder;
  /// Names that end in `.c`, `.s` or `.S`.
  std::vector<std::string> sources;
  /// Clang's arguments, `@file` included. They follow Refract's own, and so
  /// win.
  std::vector<std::string> flags;
};

struct Options {
  /// Absolute paths: of `refract`, of its SDK, and of the target's C library.
  std::string executable;
  std::string sdk_root;
  std::string sysroot;
  /// An absolute path whose headers replace those of `sysroot`, or empty.
  std::string user_sysroot;
  /// An LLVM processor name, "native", or empty for the target's baseline.
  std::string cpu;
  bool debug_info = false;
  /// Temporary files go beside this one.
  std::string output;
  /// Where objects are kept from one build to the next, or empty.
  std::string cache_folder;
  /// If not null, it gains every path that Clang consults.
  InputLog* inputs = nullptr;
};

/// Whether `path` has the suffix of a language that `Compile` takes.
bool IsNativeSource(llvm::StringRef path);

/// Gives the bytes of an object file for each source, in order. They are of no
/// use if an error was raised. `sources` gains the files that errors point
/// into. Several threads may call this at once.
std::vector<std::string> Compile(const NativeCode& code,
                                 const targets::Target& target,
                                 const Options& options, SourceManager& sources,
                                 Diagnostics& diagnostics);

}  // namespace refract::cc
