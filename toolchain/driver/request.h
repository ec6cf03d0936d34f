// The command line, as the user wrote it. No default is chosen here and no file
// is looked at; config.h does both.

#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostic_printer.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/cc/compile.h"
#include "toolchain/lower/lower.h"

namespace refract::driver {

enum class Command : uint8_t {
  kBuild,
  kRun,
  kCheck,
  kExplain,
  kTest,
  kTargets,

  kInit,
  kProjectBuild,
  kProjectRun,
  kProjectCheck,
  kProjectTest,
  kClean,

  kPackageCreate,
  kPackageInspect,
  kPackageVerify,
  kPackageInstall,
  kPackageList,
  kPackageRemove,
  /// Makes the SDK's `std.plib`. Only Refract's own build uses it.
  kLibrary,

  kSdkInstall,
  kSdkList,
  kSdkUse,
  kSdkRemove,
  kSdkVerify,
  kTargetAdd,
  kTargetRemove,
  kReleaseKeygen,
  kReleaseCreate,

  kHelp,
  kVersion,
};

/// The phases that `--dump` can show, in the order in which they run.
enum class Phase : uint8_t { kTokens, kAst, kTypes, kMir, kLlvm, kLink };

/// The options that change what a target means.
struct MachineRequest {
  bool freestanding = false;
  bool no_red_zone = false;
  std::string features;
  std::string code_model;
};

/// The C libraries to make in place of a program.
struct LibraryKinds {
  bool is_static = false;
  bool is_shared = false;

  bool any() const { return is_static || is_shared; }
};

struct Request {
  Command command = Command::kHelp;
  DiagnosticFormat diagnostic_format = DiagnosticFormat::kText;
  /// The words after the command's name that are not options.
  std::vector<std::string> operands;
  /// The first of them, or empty.
  std::string input;
  /// The words of every `--target`, with the lists taken apart.
  std::vector<std::string> targets;
  std::optional<std::string> output;
  std::optional<std::string> out_dir;
  std::optional<std::string> cpu;
  std::optional<std::string> sysroot;
  /// What is made: a package, or a program that is not named after its file.
  std::optional<std::string> name;
  std::optional<std::string> version;
  std::optional<std::string> key;
  std::optional<std::string> public_key;
  std::optional<std::string> from;
  std::optional<std::string> compression_level;
  std::optional<std::string> module;
  std::optional<lower::OptLevel> level;
  std::optional<Phase> dump;
  /// For each test.
  std::optional<std::chrono::seconds> time_limit;
  MachineRequest machine;
  LibraryKinds library;
  cc::NativeCode native;
  std::vector<std::string> link_arguments;
  std::vector<std::string> packages;
  /// Pairs of words: a file, and the file to read in its place.
  std::vector<std::string> overlays;
  bool partial = false;
  bool archive = false;
  bool release = false;
  bool update_lock = false;
  bool debug_info = false;
  bool overflow_checks = false;
  bool fast_float = false;
  bool verify = false;
  bool allow_unsafe_modules = false;
  bool timings = false;
  bool json = false;
  /// What follows `--`.
  std::vector<std::string> program_arguments;
};

/// Reads the words after the executable's name. If it raises an error, only the
/// result's `diagnostic_format` is of use.
Request ParseRequest(llvm::ArrayRef<const char*> words,
                     Diagnostics& diagnostics);

void PrintHelp(llvm::raw_ostream& out);

}  // namespace refract::driver
