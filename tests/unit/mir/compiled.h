// Compiles the text of a program as far as its MIR.

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/mir/build.h"

namespace refract::mir {

class Compiled {
 public:
  /// `source` must be a correct program. The library is the checkout's.
  explicit Compiled(llvm::StringRef source, const Options& options = {});

  const Module& module() const { return *module_; }
  /// The function that the source calls `name`, or null if it was left out.
  const Function* Find(llvm::StringRef name) const;
  /// How many instructions of the function `name` are an `op`.
  int Count(llvm::StringRef name, Op op) const;
  std::string Text() const;

 private:
  SourceManager sources_;
  std::optional<check::SourceTree> tree_;
  std::unique_ptr<Module> module_;
};

}  // namespace refract::mir
