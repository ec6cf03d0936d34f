// DWARF for `-g`: lines, functions, lexical blocks, variables and their types.
//
// The unit claims to be C, whose expressions every debugger can evaluate. Paths
// are relative to the source root, so a build is the same in every folder.

#pragma once

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DIBuilder.h"
#include "toolchain/lower/debug_types.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {

class DebugInfo {
 public:
  /// Describes the globals of `source`, which `unit` has declared.
  DebugInfo(Unit& unit, const mir::Module& source);

  /// Must follow the last function.
  void Finish() { builder_.finalize(); }

 private:
  friend class DebugFunction;

  llvm::DIFile* FileOf(FileId file);
  Position Locate(Span span) const;
  void Describe(const mir::Global& global);

  Unit& unit_;
  llvm::DIBuilder builder_;
  DebugTypes types_;
  llvm::DenseMap<FileId, llvm::DIFile*> files_;
  llvm::DICompileUnit* compile_unit_ = nullptr;
};

/// The description of one function, which has a position in the source.
class DebugFunction {
 public:
  DebugFunction(DebugInfo& info, const mir::Function& source,
                llvm::Function& function);

  /// Code with no position in the function's file gets line zero, which a
  /// debugger steps over.
  llvm::DILocation* Locate(mir::ScopeId scope, Span span);

  /// Says, at the end of `block`, that a named local is kept in `slot`.
  void Declare(mir::LocalId id, llvm::Value* slot, llvm::BasicBlock* block);

 private:
  llvm::DILocalScope* ScopeOf(mir::ScopeId scope);

  DebugInfo& info_;
  const mir::Function& source_;
  llvm::DIFile* file_;
  /// Null until first used.
  std::vector<llvm::DILocalScope*> scopes_;
};

}  // namespace refract::lower
