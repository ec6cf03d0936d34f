#include "toolchain/check/c_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Unicode.h"

namespace refract::check {
namespace {

/// The keywords of C23 and C++26, then the macros that compilers predefine or
/// that the standard headers spell like variables.
constexpr llvm::StringLiteral kReservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char class co_await co_return co_yield compl concept const const_cast "
    "consteval constexpr constinit continue contract_assert decltype default "
    "delete do double dynamic_cast else enum explicit export extern false "
    "float for friend goto if inline int long mutable namespace new noexcept "
    "not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static "
    "static_assert static_cast struct switch template this thread_local throw "
    "true try typedef typeid typename typeof typeof_unqual union unsigned "
    "using virtual void volatile while xor xor_eq "
    "EOF NULL WIN32 WIN64 WINNT assert complex errno i386 linux main noreturn "
    "offsetof std stderr stdin stdout unix unreachable";

/// The types and the macros of <stddef.h> and <stdint.h>.
constexpr llvm::StringLiteral kReservedPattern =
    "^((u?int|char)[a-z0-9_]*|size|ptrdiff|wchar|nullptr|max_align)_t$|"
    "^(U?INT[A-Z0-9_]*|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)_(MIN|MAX|WIDTH|C)$";

bool IsReserved(llvm::StringRef name) {
  return llvm::is_contained(llvm::split(kReservedWords, ' '), name) ||
         llvm::Regex(kReservedPattern).match(name);
}

/// `text` with one `_` for each run of what no name may hold, and with a start
/// that is not the compiler's own.
std::string Spell(llvm::StringRef text) {
  std::string name;
  for (char c : text) {
    if (llvm::isAlnum(c) || c == '_') {
      name += c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  bool starts_well =
      llvm::isAlpha(name[0]) || (name[0] == '_' && llvm::isLower(name[1]));
  return starts_well ? name : "p" + name;
}

/// Breaks up what would end or nest a comment or make a trigraph, and blanks
/// the characters that cannot be seen.
std::string Defuse(llvm::StringRef line) {
  std::string text;
  const llvm::UTF8* at = line.bytes_begin();
  while (at != line.bytes_end()) {
    const llvm::UTF8* start = at;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&at, line.bytes_end(), &code,
                                  llvm::strictConversion) !=
            llvm::conversionOK ||
        !llvm::sys::unicode::isPrintable(static_cast<int>(code))) {
      at = std::max(at, start + 1);
      text += ' ';
      continue;
    }
    if ((code == '/' && (text.ends_with('*') || text.ends_with("??"))) ||
        (code == '*' && text.ends_with('/'))) {
      text += ' ';
    }
    text.append(start, at);
  }
  return llvm::StringRef(text).rtrim().str();
}

}  // namespace

bool CNames::IsFree(llvm::StringRef wanted) const {
  return Spell(wanted) == wanted && !IsReserved(wanted) &&
         !taken_.contains(wanted);
}

std::string CNames::Take(llvm::StringRef wanted) {
  std::string stem = Spell(wanted);
  if (IsReserved(stem)) stem += '_';
  std::string name = stem;
  for (int count = 2; !taken_.insert(name).second; ++count) {
    name = stem + std::to_string(count);
  }
  return name;
}

std::string CComment(llvm::ArrayRef<std::string> lines,
                     llvm::StringRef indent) {
  if (lines.empty()) return "";
  std::string text = indent.str() + "/*";
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (index != 0) text += "\n" + indent.str() + " *";
    if (std::string words = Defuse(line); !words.empty()) text += " " + words;
  }
  return text + " */\n";
}

}  // namespace refract::check
