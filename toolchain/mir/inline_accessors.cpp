#include "toolchain/mir/inline_accessors.h"

#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/effects.h"
#include "toolchain/mir/emitter.h"

namespace refract::mir {
namespace {

constexpr size_t kMostInstrs = 24;

/// Whether a local may be, or point to, storage that lasts only for the call.
bool DependsOnFrame(const Local& local) {
  TypeKind kind = local.type->kind;
  return kind == TypeKind::kArray || kind == TypeKind::kPointer ||
         kind == TypeKind::kDyn;
}

bool IsAccessor(const Function& function) {
  if (function.blocks.size() != 1 || !function.result->is_counted ||
      function.markers.is_cold || function.markers.is_naked ||
      function.markers.inlining == ast::Inlining::kNever) {
    return false;
  }
  const Block& body = function.blocks.front();
  return body.exit.kind == ExitKind::kReturn &&
         body.instrs.size() <= kMostInstrs &&
         llvm::none_of(function.locals, DependsOnFrame) &&
         llvm::none_of(body.instrs, [](const Instr& instr) {
           return instr.op == Op::kCall;
         });
}

/// Appends to `out` the body of what `call` calls.
void Expand(Function& caller, const Instr& call, std::vector<Instr>& out) {
  const Function& callee = *call.callee;
  std::vector<LocalId> renamed(call.operands.begin(), call.operands.end());
  for (const Local& local : llvm::drop_begin(callee.locals, renamed.size())) {
    renamed.push_back(caller.locals.size());
    caller.locals.push_back({.type = local.type,
                             .is_variable = local.is_variable,
                             .scope = call.scope});
  }

  const Block& body = callee.blocks.front();
  for (Instr instr : body.instrs) {
    if (instr.result != kNoLocal) instr.result = renamed[instr.result];
    for (LocalId& operand : instr.operands) operand = renamed[operand];
    instr.scope = call.scope;
    // A user is told of an object at the call that asks for it.
    if (MakesObject(caller, instr)) instr.span = call.span;
    out.push_back(std::move(instr));
  }
  Instr& copy =
      out.emplace_back(MakeInstr(Op::kCopy, renamed[body.exit.value]));
  copy.result = call.result;
  copy.span = call.span;
  copy.scope = call.scope;
}

}  // namespace

void InlineAccessors(Module& module, const CallGraph& graph) {
  llvm::DenseSet<const Function*> accessors;
  auto is_inlined = [&](const Instr& instr) {
    return instr.op == Op::kCall && accessors.contains(instr.callee);
  };
  for (FunctionId id : graph.CalleesFirst()) {
    Function& function = module.functions[id];
    for (Block& block : function.blocks) {
      if (llvm::none_of(block.instrs, is_inlined)) continue;
      for (Instr& instr : std::exchange(block.instrs, {})) {
        if (is_inlined(instr)) {
          Expand(function, instr, block.instrs);
        } else {
          block.instrs.push_back(std::move(instr));
        }
      }
    }
    if (IsAccessor(function)) accessors.insert(&function);
  }
  for (Function& function : module.functions) {
    if (accessors.contains(&function) &&
        function.linkage == Linkage::kInternal && !function.is_callback) {
      function.blocks.clear();
    }
  }
}

}  // namespace refract::mir
