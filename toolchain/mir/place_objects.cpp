#include "toolchain/mir/place_objects.h"

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/effects.h"

namespace refract::mir {
namespace {

void PlaceInFrame(Function& function, FunctionId id, const Escapes& escapes) {
  auto is_in_frame = [&](LocalId local) {
    return local != kNoLocal && escapes.IsInFrame(id, local);
  };
  for (Block& block : function.blocks) {
    for (Instr& instr : block.instrs) {
      if (instr.op == Op::kRelease && is_in_frame(instr.operands[0])) {
        instr.op = Op::kEmpty;
      } else if (!is_in_frame(instr.result)) {
        continue;
      } else if (MakesObject(function, instr)) {
        instr.storage = Storage::kFrame;
      } else if (function.locals[instr.result].is_owner) {
        instr.op = Op::kRelocate;
      }
    }
    std::erase_if(block.instrs, [&](const Instr& instr) {
      return instr.op == Op::kEmpty &&
             function.locals[instr.operands[0]].type->kind == TypeKind::kFlat;
    });
  }
}

/// A flat struct may lie in a block of any type, so it has none to hand on.
const Type* BlockTypeOf(const Function& function, LocalId local) {
  const Type* type = function.locals[local].type;
  if (type->kind == TypeKind::kOptional) type = type->element;
  return type->kind == TypeKind::kObject || type->kind == TypeKind::kBoxedEnum
             ? type
             : nullptr;
}

}  // namespace

void PlaceInFrames(Module& module, const Escapes& escapes) {
  for (auto [id, function] : llvm::enumerate(module.functions)) {
    function.fills_result = escapes.FillsResult(id);
    if (function.blocks.empty() || function.markers.is_naked) continue;
    for (auto [position, param] : llvm::enumerate(function.params)) {
      param.may_escape = escapes.MayEscape(id, position);
    }
  }
  for (auto [id, function] : llvm::enumerate(module.functions)) {
    PlaceInFrame(function, id, escapes);
  }
}

void RecycleBlocks(Function& function, const Type& address) {
  llvm::DenseMap<const Type*, llvm::SmallVector<Instr*, 2>> releases;
  for (Block& block : function.blocks) {
    releases.clear();
    for (Instr& instr : block.instrs) {
      if (instr.op == Op::kRelease) {
        if (const Type* type = BlockTypeOf(function, instr.operands[0])) {
          releases[type].push_back(&instr);
        }
      }
      if (instr.op == Op::kCall || instr.storage != Storage::kHeap ||
          !MakesObject(function, instr)) {
        continue;
      }
      auto found = releases.find(function.locals[instr.result].type);
      if (found == releases.end() || found->second.empty()) continue;

      Instr& release = *found->second.pop_back_val();
      release.op = Op::kRecycle;
      release.index = instr.index;
      release.result = function.locals.size();
      function.locals.push_back({.type = &address, .scope = instr.scope});
      instr.storage = Storage::kRecycled;
      instr.operands.push_back(release.result);
    }
  }
}

}  // namespace refract::mir
