// What a program lacks after a syntax error or a failed import. `check
// --partial` goes on regardless, and withholds the errors that a gap could
// explain.

#pragma once

#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"
#include "toolchain/base/source.h"

namespace refract::check {

class Gaps {
 public:
  void AddUnreadModule() { lacks_module_ = true; }
  /// Records `text`, which the parser dropped at `span`.
  void AddDropped(Span span, llvm::StringRef text);

  bool empty() const { return !lacks_module_ && dropped_.empty(); }
  /// Whether `name` could be declared in what is lacking.
  bool MayDeclare(llvm::StringRef name) const {
    return lacks_module_ || words_.contains(name);
  }
  bool HasDroppedIn(Span span) const;

 private:
  bool lacks_module_ = false;
  std::vector<Span> dropped_;
  llvm::StringSet<> words_;
};

}  // namespace refract::check
