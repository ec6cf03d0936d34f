// What a build will do. It is decided here, once: later code picks no default.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/cc/compile.h"
#include "toolchain/check/check.h"
#include "toolchain/driver/c_library.h"
#include "toolchain/driver/libraries.h"
#include "toolchain/driver/request.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/link/link.h"
#include "toolchain/lower/lower.h"
#include "toolchain/mir/build.h"

namespace refract::driver {

/// Where programs for several targets go, and archives, unless the user says.
inline constexpr llvm::StringLiteral kDistFolder = "dist";

enum class Product : uint8_t {
  /// Only diagnostics.
  kNothing,
  /// The phase `BuildConfig::dump`, on standard output.
  kDump,
  /// Where the program's objects live, on standard output.
  kExplanation,
  kIrFile,
  /// Or a C library, with `mir::Options::is_c_library`.
  kProgram,
};

struct TargetConfig {
  /// As the options have adapted it.
  std::shared_ptr<const targets::Target> target;
  /// `link.output` is also the path of a `kIrFile`.
  link::Options link;
  cc::Options cc;
  /// Of a C library. `link.output` is then its shared form, if it has one.
  CLibraryFiles library;

  /// The paths of all that is made for users.
  std::vector<std::string> Outputs() const {
    return library.header.empty() ? std::vector{link.output} : library.All();
  }
};

struct BuildConfig {
  std::string entry;
  /// As in `check::SourceRoots`.
  std::string entry_module;
  std::string own_root;
  std::vector<check::Overlay> overlays;
  Product product = Product::kNothing;
  std::optional<Phase> dump;
  /// At least one, and none twice. A dump has exactly one.
  std::vector<TargetConfig> targets;
  cc::NativeCode native;
  Dependencies dependencies;
  /// Gives the text of the module `build`.
  std::function<llvm::Expected<std::string>()> build_module;
  /// If not null, it gains the sources that are consulted for any target.
  InputLog* inputs = nullptr;
  check::Options check;
  mir::Options mir;
  lower::Options lower;
};

/// The targets that `request` names, each once, or else the default one. Gives
/// none if it raises an error.
std::vector<const targets::Target*> ResolveTargets(const Request& request,
                                                   const Sdk& sdk,
                                                   Diagnostics& diagnostics);

/// How to compile C for `target`, with temporary files beside `output`.
cc::Options NativeOptions(const Sdk& sdk, const targets::Target& target,
                          std::string output);

/// The entry file's name without `.psm`, unless the request gives another.
std::string ProgramName(const Request& request);

/// The packages that `--package` names, and those that they need.
Dependencies ResolvePackages(const Request& request, const Sdk& sdk,
                             SourceManager& sources, Diagnostics& diagnostics);

/// Resolves a `build`, `run` or `check` apart from its packages, or names the
/// conflict and gives nothing. An output that the user did not place goes in
/// `default_folder`, which is empty for the working directory. The result
/// refers to `sdk`.
std::optional<BuildConfig> ResolveConfig(const Request& request, const Sdk& sdk,
                                         llvm::StringRef default_folder,
                                         Diagnostics& diagnostics);

}  // namespace refract::driver
