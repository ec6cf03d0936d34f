#include "toolchain/base/excerpt.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace refract {
namespace {

constexpr unsigned kTabWidth = 4;
// A line of more bytes than this is cut, and shown from `kLeadBytes` before the
// mark.
constexpr size_t kWindowBytes = 160;
constexpr size_t kLeadBytes = 60;
constexpr llvm::StringLiteral kEllipsis = "...";

struct Glyph {
  std::string text;
  unsigned width = 0;
};

Glyph Escaped(const std::string& code) {
  return {"<" + code + ">", static_cast<unsigned>(code.size() + 2)};
}

// Removes the first character of `text`, or its first byte if it is ill-formed.
Glyph TakeGlyph(llvm::StringRef& text) {
  const llvm::UTF8* next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK) {
    const std::string byte = llvm::toHex(text.take_front());
    text = text.drop_front();
    return Escaped(byte);
  }
  const llvm::StringRef bytes = text.take_front(next - text.bytes_begin());
  text = text.drop_front(bytes.size());
  const int width = llvm::sys::unicode::columnWidthUTF8(bytes);
  if (width < 0 || llvm::sys::unicode::isFormatting(static_cast<int>(code))) {
    const unsigned digits = code > 0xFFFF ? 0 : 4;
    return Escaped("U+" + llvm::utohexstr(code, /*LowerCase=*/false, digits));
  }
  return {bytes.str(), static_cast<unsigned>(width)};
}

// Moves `offset` back to the start of the character that it is in.
size_t CharacterStart(llvm::StringRef line, size_t offset) {
  const size_t lowest = offset - std::min<size_t>(offset, 3);
  while (offset > lowest && offset < line.size() &&
         (line[offset] & 0xC0) == 0x80) {
    --offset;
  }
  return offset;
}

}  // namespace

Excerpt MakeExcerpt(llvm::StringRef line, size_t offset, size_t length) {
  offset = std::min(offset, line.size());
  size_t begin = 0;
  size_t end = line.size();
  if (line.size() > kWindowBytes) {
    begin = CharacterStart(line, offset - std::min(offset, kLeadBytes));
    end = CharacterStart(line, std::min(begin + kWindowBytes, end));
  }

  Excerpt excerpt;
  unsigned column = 0;
  const auto append = [&](llvm::StringRef text) {
    while (!text.empty()) {
      const unsigned to_tab_stop = kTabWidth - (column % kTabWidth);
      const Glyph glyph =
          text.consume_front("\t")
              ? Glyph{std::string(to_tab_stop, ' '), to_tab_stop}
              : TakeGlyph(text);
      excerpt.text += glyph.text;
      column += glyph.width;
    }
  };
  const size_t mark_end = std::min(offset + length, end);
  if (begin > 0) append(kEllipsis);
  append(line.slice(begin, offset));
  excerpt.mark_column = column;
  append(line.slice(offset, mark_end));
  excerpt.mark_width = std::max(column - excerpt.mark_column, 1U);
  append(line.slice(mark_end, end));
  if (end < line.size()) append(kEllipsis);
  return excerpt;
}

std::string Printable(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    const char first = text.front();
    if (llvm::isPrint(first) || first == '\n' || first == '\t') {
      result += first;
      text = text.drop_front();
    } else {
      result += TakeGlyph(text).text;
    }
  }
  return result;
}

}  // namespace refract
