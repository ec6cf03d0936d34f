// The entry to the lexer.

#pragma once

#include "llvm/Support/Allocator.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/lex/token.h"

namespace refract::lex {

/// Splits `file` into tokens and pairs their brackets. Values that are not in
/// the source text are kept in `arena`.
///
/// A fault whose meaning is plain (`&&`, a bad escape) is reported and gives
/// the token that was meant; any other gives a `kError` token. A file that is
/// not UTF-8, or is past a limit, gives only `kEnd`. Unpaired brackets are
/// marked and left for the parser to report.
TokenList Lex(const SourceManager& sources, FileId file,
              llvm::BumpPtrAllocator& arena, Diagnostics& diagnostics);

}  // namespace refract::lex
