// Reading the tools' inputs, and writing their outputs by rename.

#pragma once

#include <memory>
#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace refract::binutils {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(
    llvm::StringRef path);

/// Where a written file differs from any new one.
struct Attributes {
  /// Before the umask.
  std::optional<llvm::sys::fs::perms> mode;
  std::optional<llvm::sys::TimePoint<>> modified;
};

/// Makes the file `path`, in place of whatever has that name.
llvm::Error WriteFile(llvm::StringRef path, llvm::StringRef bytes,
                      const Attributes& attributes = {});

/// Gives new contents to the file that `path` leads to, which keeps its mode
/// and, where the user may give files away, its owner. Makes it if need be.
llvm::Error UpdateFile(llvm::StringRef path, llvm::StringRef bytes,
                       std::optional<llvm::sys::TimePoint<>> modified = {});

/// Must come before LLVM is asked for the symbols in `contents`. Those of
/// bitcode include what its inline assembly defines, so it needs an assembler.
void PrepareToReadSymbols(llvm::StringRef contents);

/// Runs `parse`. LLVM's readers trust some of a file's counts and offsets, and
/// abort on damaged WebAssembly; here that becomes an error.
llvm::Error SurviveDamage(llvm::function_ref<llvm::Error()> parse);

}  // namespace refract::binutils
