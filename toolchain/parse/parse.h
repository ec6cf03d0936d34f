// The entry to the parser.

#pragma once

#include <memory>

#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"
#include "toolchain/parse/ast.h"

namespace refract::parse {

/// Lexes and parses `file`, reporting every independent syntax error.
///
/// The result is never null, and refers to the text held by `sources`. After an
/// error it is still well formed but lacks the declarations that could not be
/// read: its imports can be followed, but checking it would report names that
/// are only missing for that reason.
std::unique_ptr<ast::File> Parse(const SourceManager& sources, FileId file,
                                 Diagnostics& diagnostics);

}  // namespace refract::parse
