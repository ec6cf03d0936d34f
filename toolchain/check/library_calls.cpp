#include "toolchain/check/library_calls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"
#include "toolchain/check/tree.h"

namespace refract::check {
namespace {

/// The expressions directly inside `expr`. Some may be null.
llvm::SmallVector<const Expr*> PartsOf(const Expr& expr) {
  using Parts = llvm::SmallVector<const Expr*>;
  auto all = [](Exprs parts) { return Parts(parts.begin(), parts.end()); };
  return llvm::TypeSwitch<const Expr*, Parts>(&expr)
      .Case<OperationExpr, AccessExpr>(
          [&](const auto* each) { return all(each->operands); })
      .Case<CallExpr, BuiltinExpr>(
          [&](const auto* each) { return all(each->args); })
      .Case([&](const StructExpr* each) { return all(each->values); })
      .Case<DynExpr, LetExpr, ReturnExpr>(
          [](const auto* each) { return Parts{each->value}; })
      .Case([&](const BlockExpr* block) {
        Parts parts = all(block->statements);
        parts.push_back(block->value);
        return parts;
      })
      .Case([](const AssignExpr* assign) {
        return Parts{assign->target, assign->value};
      })
      .Case([](const IfExpr* branch) {
        return Parts{branch->condition, branch->then, branch->otherwise};
      })
      .Case([](const LoopExpr* loop) {
        return Parts{loop->start, loop->end, loop->step, loop->body};
      })
      .Default([](const Expr*) { return Parts(); });
}

void FindCallees(const Expr* expr, llvm::SetVector<const Function*>& callees) {
  if (!expr) return;
  for (const Expr* part : PartsOf(*expr)) FindCallees(part, callees);
  const auto* call = llvm::dyn_cast<CallExpr>(expr);
  if (call && call->callee->function) callees.insert(call->callee->function);
}

}  // namespace

void DumpLibraryCalls(const Program& program, const SourceManager& sources,
                      llvm::raw_ostream& out) {
  llvm::SetVector<const Function*> callees;
  for (const Instance& instance : program.instances) {
    const Module& module = *instance.scope.module;
    if (!module.is_library && !module.origin) {
      FindCallees(instance.body, callees);
    }
  }
  for (const Function* callee : callees) {
    if (!callee->module->is_library) continue;
    out << "calls " << callee->name << " of " << callee->module->path << ":"
        << sources.Locate(callee->span).line << "\n";
  }
}

}  // namespace refract::check
