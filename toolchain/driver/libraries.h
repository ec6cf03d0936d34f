// The packages that one compilation may use, `std` among them.
//
// A package's prebuilt code serves only if it was made with this ABI version
// and against these very dependencies, since it has their layouts, summaries
// and inlined code in it. Otherwise its Prismio code is compiled from the
// sources that it holds, with whatever uses it, as that of a folder always is,
// and as every package's is in a freestanding program.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "packager/reader.h"
#include "targets/target.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/mir/mir.h"
#include "toolchain/mir/summaries.h"
#include "toolchain/project/package_graph.h"

namespace refract::driver {

/// What a compilation requires, and the packages that meet it.
struct Dependencies {
  project::PackageGraph graph;
  std::vector<project::Requirement> requirements;
};

/// Which of the prebuilt code a compilation needs.
struct CodeForm {
  bool threads = false;
  bool extensions = false;

  /// The names of the parts that hold it.
  std::string BitcodePart() const;
  std::string ObjectPart() const;
};

/// What a link takes from packages.
struct LinkedLibraries {
  std::vector<std::string> objects;
  /// The C of those that are folders, which is yet to be compiled.
  std::vector<cc::NativeCode> native_code;
  std::vector<std::string> link_arguments;
};

/// Safe to share between threads. `used` is always the roots of the packages
/// that a compilation imported.
class Libraries {
 public:
  /// Refers to all its arguments. `standard` is null while `std` itself is
  /// compiled. `inputs` may be null. Without `use_prebuilt`, every library is
  /// compiled from its sources.
  Libraries(const packager::PackageReader* standard,
            const Dependencies& dependencies, InputLog* inputs,
            bool use_prebuilt = true);

  /// Fills in the packages of `roots`, and what may be imported from them.
  llvm::Error ReadSources(check::SourceRoots& roots,
                          Diagnostics& diagnostics) const;
  /// Fails if a `.plib` was not made for `target`.
  llvm::Error RequireTarget(const targets::Target& target) const;

  llvm::Expected<mir::Summaries> ReadSummaries(
      const targets::Target& target, llvm::ArrayRef<std::string> used) const;
  /// Whether `module`, or prebuilt code that it uses, may run on several
  /// threads.
  bool NeedsThreads(const mir::Module& module, const targets::Target& target,
                    llvm::ArrayRef<std::string> used) const;
  /// In the order of `lower::LibraryBitcode`.
  llvm::Expected<std::vector<std::string>> ReadBitcode(
      const targets::Target& target, llvm::ArrayRef<std::string> used,
      CodeForm form) const;
  llvm::Expected<LinkedLibraries> ReadForLink(const targets::Target& target,
                                              llvm::ArrayRef<std::string> used,
                                              CodeForm form) const;

  /// How a package that is compiled against these records them.
  std::vector<packager::Dependency> Record() const;

 private:
  bool FitsPrebuilt(const packager::PackageReader& file) const;
  /// That part of each prebuilt one, in the order of `Prebuilt`.
  llvm::Expected<std::vector<std::string>> ReadCode(
      const targets::Target& target, llvm::ArrayRef<std::string> used,
      CodeForm form, std::string (CodeForm::*part)() const) const;
  /// The readers of the prebuilt ones, each before those that it depends on.
  std::vector<const packager::PackageReader*> Prebuilt(
      const targets::Target& target, llvm::ArrayRef<std::string> used) const;

  const packager::PackageReader* standard_;
  const Dependencies& dependencies_;
  InputLog* inputs_;
  /// Each after its own dependencies.
  std::vector<const project::Package*> packages_;
  /// The content hashes of the prebuilt ones, by name.
  llvm::StringMap<std::string> prebuilt_;
};

/// The roots of `packages`.
check::NameSet RootsOf(llvm::ArrayRef<const project::Package*> packages);

/// The contents of the objects and archives that a package's folder lists.
llvm::Expected<std::vector<std::string>> ReadLinkedFiles(
    const project::PackageFolder& folder, InputLog* inputs);

}  // namespace refract::driver
