// The files of a C library: where they go, and the writing of them.

#pragma once

#include <string>

#include "toolchain/check/c_interface.h"
#include "toolchain/driver/request.h"
#include "toolchain/link/link.h"

namespace refract::driver {

/// The paths for one target. Those that were not asked for are empty.
struct CLibraryFiles {
  /// What `-l` takes.
  std::string name;
  std::string static_library;
  std::string shared_library;
  std::string import_library;
  std::string header;

  /// Those that are not empty. The first is a library.
  std::vector<std::string> All() const;
};

/// Puts the files of the library `name` in `folder`, unless the request has an
/// output, which then gives both. Fails if the target lacks a kind that is
/// asked for, or a file cannot go in its place.
llvm::Expected<CLibraryFiles> PlaceCLibrary(const Request& request,
                                            const targets::Target& target,
                                            llvm::StringRef folder,
                                            llvm::StringRef name);

/// Writes the files. If the link raises an error, they are all as they were.
llvm::Error WriteCLibrary(const CLibraryFiles& files,
                          const check::CInterface& interface,
                          const mir::Module& module,
                          const link::Objects& objects,
                          const targets::Target& target, link::Options options,
                          Diagnostics& diagnostics);

/// Makes `code` fit to be part of a shared library, wherever it ends up.
void AskForPositionIndependence(cc::NativeCode& code,
                                const targets::Target& target);

}  // namespace refract::driver
