// Turns source text, which may hold any bytes, into text for a terminal.

#pragma once

#include <cstddef>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace refract {

/// One line of source, and the terminal columns of it to underline.
struct Excerpt {
  std::string text;
  unsigned mark_column = 0;
  unsigned mark_width = 1;
};

/// Shows `line` with the `length` bytes at `offset` marked. Tabs become spaces,
/// other characters are shown as by `Printable`, and a long line is cut to a
/// window round the mark. The cost does not depend on the line's length.
Excerpt MakeExcerpt(llvm::StringRef line, size_t offset, size_t length);

/// `text` with control and invisible characters written as `<U+202E>`, and
/// bytes that are not UTF-8 as `<FF>`. Line breaks and tabs are kept.
std::string Printable(llvm::StringRef text);

}  // namespace refract
