#include "toolchain/lex/dump.h"

#include "llvm/Support/Allocator.h"
#include "toolchain/lex/lex.h"

namespace refract::lex {
namespace {

constexpr const char* kKindNames[] = {
#define REFRACT_TOKEN(name, description) #name,
#define REFRACT_KEYWORD(name, spelling) "Keyword",
#define REFRACT_PUNCTUATION(name, spelling) "Punctuation",
#include "toolchain/lex/tokens.def"
};

}  // namespace

void Dump(const SourceManager& sources, FileId file, Diagnostics& diagnostics,
          llvm::raw_ostream& out) {
  llvm::BumpPtrAllocator arena;
  const TokenList list = Lex(sources, file, arena, diagnostics);
  for (const Token& token : list.tokens) {
    const Position position = sources.Locate({file, token.begin, token.end});
    out << position.line << ':' << position.column << ' '
        << kKindNames[static_cast<size_t>(token.kind)];
    switch (token.kind) {
      case TokenKind::kEnd:
      case TokenKind::kError:
        break;
      case TokenKind::kChar:
      case TokenKind::kString:
      case TokenKind::kStringStart:
      case TokenKind::kStringMiddle:
      case TokenKind::kStringEnd:
        out << " \"";
        out.write_escaped(list.Value(token), /*UseHexEscapes=*/true) << '"';
        break;
      default:
        out << ' '
            << (IsOpeningBracket(token.kind) ? list.Text(token)
                                             : list.Value(token));
    }
    out << '\n';
  }
}

}  // namespace refract::lex
