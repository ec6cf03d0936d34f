// The output of `--dump=tokens`.

#pragma once

#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"

namespace refract::lex {

/// Lexes `file` and writes its tokens, one a line, each with its position.
void Dump(const SourceManager& sources, FileId file, Diagnostics& diagnostics,
          llvm::raw_ostream& out);

}  // namespace refract::lex
