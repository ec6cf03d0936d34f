// The assembler. Clang keeps its own in its executable and not in a library, so
// this one drives LLVM's machine-code layer from the same arguments.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "toolchain/cc/outcome.h"

namespace refract::cc {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Puts the object or the errors in `outcome`. `job` is what Clang's driver
/// writes after `-cc1as`; an argument that would have no effect is an error.
void Assemble(llvm::ArrayRef<const char*> job, llvm::MemoryBufferRef source,
              FileSystemPtr files, Outcome& outcome);

}  // namespace refract::cc
