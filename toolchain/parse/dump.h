// The output of `--dump=ast`.

#pragma once

#include "llvm/Support/raw_ostream.h"
#include "toolchain/parse/ast.h"

namespace refract::parse {

/// Writes `file` as nested lists, with a line for each declaration, statement
/// and arm. It shows no positions, so layout and comments do not change it.
void Dump(const ast::File& file, llvm::raw_ostream& out);

}  // namespace refract::parse
