// The assembler. Clang keeps its own in its executable and not in a library, so
// this one drives LLVM's machine-code layer from the same arguments.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace refract::cc {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;
using AssemblerReport = llvm::function_ref<void(const llvm::SMDiagnostic&)>;

struct Assembled {
  llvm::SmallString<0> object;
  /// What `-gsplit-dwarf` moves out of the object.
  llvm::SmallString<0> split_dwarf;
};

/// `words` are what Clang's driver writes after `-cc1as`.
llvm::opt::InputArgList ParseAssemblerJob(llvm::ArrayRef<const char*> words);

/// Reads and writes none of the files that `job` names. An argument that would
/// have no effect is an error, and after an error the result is of no use.
Assembled Assemble(const llvm::opt::InputArgList& job,
                   llvm::MemoryBufferRef source, FileSystemPtr files,
                   AssemblerReport report);

}  // namespace refract::cc
