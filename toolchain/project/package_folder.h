// A package that is still a folder of sources.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/input_log.h"
#include "toolchain/cc/compile.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/project/project.h"

namespace refract::project {

/// Paths are absolute, or relative to the working directory.
struct PackageFolder {
  /// Every `.psm` file below it is a module, except in hidden folders and in
  /// other projects.
  std::string path;
  /// More files and folders to leave out.
  std::vector<std::string> excluded;
  std::vector<std::string> unsafe_files;
  std::string build_module;
  cc::NativeCode native;
  /// Whether all C and assembly below `native.folder`/native counts too.
  bool has_native_folder = false;
  /// Objects and archives to link with, and the names of libraries.
  std::vector<std::string> files;
  std::vector<std::string> libraries;
  std::vector<std::string> frameworks;
};

/// A folder with no manifest to describe it.
PackageFolder PlainFolder(llvm::StringRef path);
/// The folder of a library's entry, less the project's other targets.
PackageFolder FolderOfLibrary(const Project& project, const Artifact& library);

/// The modules of the package `name`. What it imports is left empty.
llvm::Expected<check::PackageSources> ReadModules(const PackageFolder& folder,
                                                  llvm::StringRef name,
                                                  InputLog* inputs,
                                                  Diagnostics& diagnostics);
llvm::Expected<cc::NativeCode> FindNativeCode(const PackageFolder& folder,
                                              InputLog* inputs);

}  // namespace refract::project
