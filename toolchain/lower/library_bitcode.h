// How a program inlines functions that a library has compiled already.
//
// The library's bitcode declares all its functions, with what LLVM inferred of
// them, and holds the optimised bodies of the small ones. A program takes those
// bodies as `available_externally`: LLVM may inline them, and any call that
// remains goes to the library's object, so nothing is compiled twice.

#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace refract::lower {

/// Returns the bitcode of an optimised library. What a body in it may refer to
/// is given a symbol in `library`, which starts with `name`, so the object must
/// be emitted afterwards.
std::string ExportBitcode(llvm::Module& library, llvm::StringRef name);

/// Gives the functions that `program` declares their bodies and attributes.
llvm::Error ImportBitcode(llvm::Module& program, llvm::StringRef bitcode);

}  // namespace refract::lower
