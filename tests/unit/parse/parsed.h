// A text, parsed for a test. The errors themselves are tested in tests/syntax.

#pragma once

#include <memory>
#include <string>
#include <utility>

#include "toolchain/parse/dump.h"
#include "toolchain/parse/parse.h"

namespace refract::parse {

struct Parsed {
  explicit Parsed(std::string text)
      : file(Parse(sources, sources.Add("a.psm", "a.psm", std::move(text)),
                   diagnostics)) {}

  /// The messages, a line for each.
  std::string Errors() const {
    std::string text;
    for (const Diagnostic& error : diagnostics.all()) {
      text += error.message + "\n";
    }
    return text;
  }

  std::string Dumped() const {
    std::string text;
    llvm::raw_string_ostream out(text);
    Dump(*file, out);
    return text;
  }

  SourceManager sources;
  Diagnostics diagnostics;
  std::unique_ptr<ast::File> file;
};

}  // namespace refract::parse
