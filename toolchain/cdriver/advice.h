// Clang and LLD say what is missing. The notes that are added here say for
// which target, and what to do about it.

#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "targets/target.h"

namespace refract::cdriver {

class Adviser {
 public:
  explicit Adviser(const targets::Target& target) : target_(target) {}

  /// Writes the note that fits an error's text, unless none does or it has been
  /// written before.
  void Advise(llvm::StringRef error, llvm::raw_ostream& out);

 private:
  const targets::Target& target_;
  llvm::SmallPtrSet<const char*, 4> given_;
};

}  // namespace refract::cdriver
