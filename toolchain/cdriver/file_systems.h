// The two ways in which Clang's view of the disk differs from the real one.

#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace refract::cdriver {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Hides the files that name this machine's distribution, by which Clang's
/// driver would choose options for the linker.
FileSystemPtr HideDistribution();

/// Finds a path below `folder` in whatever case it is written, as Windows does.
/// A file then goes by its real name, in dependency files too.
FileSystemPtr IgnoreCaseBelow(llvm::StringRef folder);

}  // namespace refract::cdriver
