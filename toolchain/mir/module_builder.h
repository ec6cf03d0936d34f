// Adds functions, globals and method tables to a module as code first mentions
// them, so that a module holds only what its roots can reach.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "toolchain/check/tree.h"
#include "toolchain/mir/build.h"
#include "toolchain/mir/emitter.h"
#include "toolchain/mir/mir.h"
#include "toolchain/mir/type_table.h"

namespace refract::mir {

/// Whether programs link its code only if they call some such module.
bool IsPrebuiltApart(const check::Module& module);

class ModuleBuilder {
 public:
  /// A function that is declared, and whose body is yet to be built.
  struct Pending {
    Function* function = nullptr;
    /// The instance that it stands for, or else the global that it sets.
    const check::Instance* instance = nullptr;
    const check::Global* global = nullptr;
  };

  ModuleBuilder(const check::Program& program, const Options& options,
                Module& module)
      : program_(program),
        options_(options),
        module_(module),
        types_(program.types, module) {}

  const Options& options() const { return options_; }
  Module& module() { return module_; }
  TypeTable& types() { return types_; }

  Function& FunctionFor(const check::Instance& instance);
  bool HasFunctionFor(const check::Instance& instance) const {
    return functions_.contains(&instance);
  }
  /// What C calls for `instance`, by its address or its exported name.
  const Function& CallbackFor(const check::Instance& instance);
  const Global& GlobalFor(const check::Global& global);
  /// The index of the table that holds `methods`.
  uint32_t MethodTableFor(llvm::ArrayRef<const check::Instance*> methods);

  /// The value of `expr` as static data, or null if code must compute it.
  const Constant* StaticValue(const check::Expr* expr);

  std::optional<Pending> TakePending();

  /// Defines the function that calls `main`. No function may be pending.
  void DefineEntry(const Function& main);
  /// Defines the two functions of a library that a program calls around `main`.
  /// No function may be pending.
  void DefineStartAndFinish();
  /// Defines `kStartGlobalsSymbol`, unless it would do nothing.
  void DefineStartOfCLibrary();

 private:
  Function& NewFunction(std::string symbol, const Type* result);
  void StartGlobals(Emitter& emit);
  void FinishGlobals(Emitter& emit);
  /// Calls one of those two functions of every prebuilt package.
  void CallPackages(Emitter& emit, llvm::StringRef suffix);
  /// A function that calls `method` on the value at an address.
  const Function& MethodAdapter(const Function& method);
  /// A function with C's convention that calls `function`.
  Function& CallbackAdapter(const Function& function);
  const Constant* StaticOperation(const check::OperationExpr& expr);
  const Constant* StaticParts(ConstantKind kind, const check::Type* type,
                              llvm::ArrayRef<const check::Expr*> parts);
  const Constant* Keep(Constant constant);

  const check::Program& program_;
  const Options& options_;
  Module& module_;
  TypeTable types_;
  llvm::DenseMap<const check::Instance*, Function*> functions_;
  llvm::DenseMap<const check::Instance*, const Function*> callbacks_;
  llvm::DenseMap<const check::Global*, const Global*> globals_;
  llvm::DenseMap<const Function*, const Function*> adapters_;
  std::map<std::vector<const check::Instance*>, uint32_t> method_tables_;
  std::deque<Pending> pending_;
  /// The functions that set the globals which static data cannot express.
  std::vector<const Function*> initialisers_;
  /// Whether threads that C starts may run the code of the module.
  bool is_open_to_c_ = false;
};

}  // namespace refract::mir
