// The entry to the parser.

#pragma once

#include <memory>
#include <vector>

#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/parse/ast.h"

namespace refract::parse {

/// Lexes and parses `file`, reporting every independent syntax error.
///
/// The result is never null, and refers to the text held by `sources`. After an
/// error it is still well formed, but lacks each statement or declaration that
/// could not be read. `dropped`, unless it is null, is set to their text.
std::unique_ptr<ast::File> Parse(const SourceManager& sources, FileId file,
                                 Diagnostics& diagnostics,
                                 std::vector<Span>* dropped = nullptr);

}  // namespace refract::parse
