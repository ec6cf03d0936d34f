#include "toolchain/check/gaps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace refract::check {

static bool IsInWord(char byte) {
  return llvm::isAlnum(byte) || byte == '_' || !llvm::isASCII(byte);
}

// The text is not lexed, since an unclosed quote would hide the names after it.
void Gaps::AddDropped(Span span, llvm::StringRef text) {
  dropped_.push_back(span);
  while (!(text = text.drop_until(IsInWord)).empty()) {
    llvm::StringRef word = text.take_while(IsInWord);
    words_.insert(word);
    if (word == "import") AddUnreadModule();
    text = text.drop_front(word.size());
  }
}

bool Gaps::HasDroppedIn(Span span) const {
  return llvm::any_of(dropped_, [&](Span gap) {
    return gap.file == span.file && gap.begin >= span.begin &&
           gap.begin < span.end;
  });
}

}  // namespace refract::check
