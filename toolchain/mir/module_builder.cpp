#include "toolchain/mir/module_builder.h"

#include <numeric>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/emitter.h"

namespace refract::mir {
namespace {

// They follow a library's name in the symbols of its start and its finish.
constexpr llvm::StringLiteral kStartSuffix = "/start";
constexpr llvm::StringLiteral kFinishSuffix = "/finish";

Linkage LinkageOfInstance(const check::Instance& instance) {
  switch (instance.kind) {
    case check::InstanceKind::kForeign:
      return Linkage::kForeign;
    case check::InstanceKind::kImported:
      return Linkage::kImported;
    case check::InstanceKind::kLibrary:
      return Linkage::kLibrary;
    default:
      return Linkage::kInternal;
  }
}

Linkage LinkageOf(const check::Global& global) {
  if (global.syntax->is_extern) return Linkage::kForeign;
  check::Code code = global.module->code;
  if (code == check::Code::kPrebuilt) return Linkage::kImported;
  if (global.syntax->placement.is_export) return Linkage::kExported;
  return code == check::Code::kLibrary ? Linkage::kLibrary : Linkage::kInternal;
}

/// Whether C passes a value of `type` otherwise than Prismio does.
bool DiffersInC(const Type& type) {
  switch (type.kind) {
    case TypeKind::kOptional:
      return DiffersInC(*type.element);
    case TypeKind::kFloat:
      return type.float_kind != FloatKind::kF32 &&
             type.float_kind != FloatKind::kF64;
    default:
      return type.kind == TypeKind::kFlat || type.kind == TypeKind::kObject ||
             type.kind == TypeKind::kView;
  }
}

/// Gives `function` the plain name of `instance`, if that is exported.
void NameExport(const check::Instance& instance, Function& function) {
  if (!instance.markers.placement.is_export) return;
  function.symbol = instance.function->name;
  if (function.linkage != Linkage::kImported)
    function.linkage = Linkage::kExported;
}

std::string SymbolOf(const check::Global& global) {
  if (global.syntax->is_extern || global.syntax->placement.is_export) {
    return global.name.str();
  }
  std::string owner;
  if (const check::Impl* impl = global.impl) {
    owner = check::UniqueNameOf(impl->target) + ".";
    if (impl->trait) owner += impl->trait->name.str() + ".";
  }
  return global.module->path + "." + owner + global.name.str();
}

}  // namespace

bool IsPrebuiltApart(const check::Module& module) {
  return module.is_extension && !module.is_prelude;
}

Function& ModuleBuilder::FunctionFor(const check::Instance& instance) {
  if (Function* known = functions_.lookup(&instance)) return *known;
  Function& function =
      NewFunction(instance.symbol,
                  instance.result ? types_.Of(instance.result) : types_.Void());
  function.name = instance.name;
  function.span = instance.span;
  function.linkage = LinkageOfInstance(instance);
  const check::Module& home = *instance.function->module;
  function.is_from_library = home.is_library || home.origin != nullptr;
  function.is_extension = IsPrebuiltApart(home);
  function.markers = instance.markers;
  function.is_c_variadic = instance.is_c_variadic;
  for (const check::Variable* param : instance.params) {
    const Type* type = types_.Of(param->type);
    function.params.push_back(
        {.type = type,
         .is_owned = type->is_counted && param->mode == ast::ParamMode::kSink});
  }
  if (function.linkage == Linkage::kImported) {
    if (home.is_library) function.drops = Drops::kByTypes;
    options_.summaries.Apply(function);
  }
  functions_[&instance] = &function;
  // Assembly knows only C's convention, and no adapter may stand before it.
  if (function.markers.is_naked) {
    function.is_callback = true;
    NameExport(instance, function);
  }
  if (function.linkage != Linkage::kForeign &&
      function.linkage != Linkage::kImported) {
    pending_.push_back({.function = &function, .instance = &instance});
  }
  return function;
}

const Function& ModuleBuilder::CallbackFor(const check::Instance& instance) {
  if (const Function* known = callbacks_.lookup(&instance)) return *known;
  Function* function = &FunctionFor(instance);
  if (function->linkage == Linkage::kForeign) return *function;
  if (function->markers.is_naked) return *function;
  // A library's function has callers that expect its own symbol and convention.
  bool is_imported = function->linkage == Linkage::kImported;
  if (function->linkage != Linkage::kInternal ||
      DiffersInC(*function->result) ||
      llvm::any_of(function->params, [](const Param& param) {
        return DiffersInC(*param.type);
      })) {
    function = &CallbackAdapter(*function);
  }
  function->is_callback = module_.has_callbacks = true;
  // Only the runtime's tasks get the address of a closure.
  is_open_to_c_ |= instance.params.empty() ||
                   !instance.params[0]->type->Is(check::TypeKind::kClosure);
  if (!is_imported) NameExport(instance, *function);
  callbacks_[&instance] = function;
  return *function;
}

const Global& ModuleBuilder::GlobalFor(const check::Global& source) {
  if (const Global* known = globals_.lookup(&source)) return *known;
  Global& global = module_.globals.emplace_back(
      Global{.symbol = SymbolOf(source),
             .name = source.name.str(),
             .span = source.span,
             .linkage = LinkageOf(source),
             .type = types_.Of(source.type),
             .placement = source.syntax->placement});
  globals_[&source] = &global;
  if (global.linkage == Linkage::kForeign) return global;

  const Constant* value =
      source.value ? StaticValue(source.value) : Keep({.type = global.type});
  // A `let mut` view of an immutable array can store into it.
  global.is_constant =
      value && !source.syntax->is_mut && global.type->kind != TypeKind::kArray;
  if (global.linkage == Linkage::kImported) return global;

  global.value = value ? value : Keep({.type = global.type});
  if (!value) {
    Function& initialiser = NewFunction(global.symbol + ".set", types_.Void());
    initialisers_.push_back(&initialiser);
    pending_.push_back({.function = &initialiser, .global = &source});
  }
  return global;
}

uint32_t ModuleBuilder::MethodTableFor(
    llvm::ArrayRef<const check::Instance*> methods) {
  auto [entry, is_new] =
      method_tables_.try_emplace(methods.vec(), module_.method_tables.size());
  if (is_new) {
    MethodTable& table = module_.method_tables.emplace_back();
    for (const check::Instance* method : methods) {
      table.push_back(&MethodAdapter(FunctionFor(*method)));
    }
  }
  return entry->second;
}

std::optional<ModuleBuilder::Pending> ModuleBuilder::TakePending() {
  if (pending_.empty()) return std::nullopt;
  Pending next = pending_.front();
  pending_.pop_front();
  return next;
}

void ModuleBuilder::DefineEntry(const Function& main) {
  bool is_hosted = !program_.is_freestanding;
  if (!is_hosted && main.markers.placement.is_export) return;
  Function& entry =
      NewFunction((is_hosted ? kEntrySymbol : kFreestandingEntrySymbol).str(),
                  types_.Int());
  entry.linkage = Linkage::kExported;
  if (!is_hosted) entry.markers.placement = main.markers.placement;
  Emitter emit(module_, types_, entry);
  CallPackages(emit, kStartSuffix);
  StartGlobals(emit);
  LocalId status = emit.Call(main, {});
  if (status == kNoLocal) status = emit.Zero(types_.Int());
  if (!is_hosted) return emit.Return(status);
  if (module_.has_callbacks || !module_.is_whole_program) {
    Function& leave = NewFunction("refract_leave_tasks", types_.Void());
    leave.linkage = Linkage::kForeign;
    leave.params = {{.type = types_.Int()}};
    emit.Call(leave, status);
  }
  FinishGlobals(emit);
  CallPackages(emit, kFinishSuffix);
  emit.Return(status);
}

void ModuleBuilder::DefineStartAndFinish() {
  for (auto [suffix, step] :
       {std::pair(kStartSuffix, &ModuleBuilder::StartGlobals),
        std::pair(kFinishSuffix, &ModuleBuilder::FinishGlobals)}) {
    Function& function =
        NewFunction(program_.library_name + suffix.str(), types_.Void());
    function.linkage = Linkage::kLibrary;
    Emitter emit(module_, types_, function);
    (this->*step)(emit);
    emit.Return(kNoLocal);
  }
}

void ModuleBuilder::DefineStartOfCLibrary() {
  if (initialisers_.empty()) return;
  Function& function = NewFunction(kStartGlobalsSymbol.str(), types_.Void());
  function.linkage = Linkage::kExported;
  Emitter emit(module_, types_, function);
  StartGlobals(emit);
  emit.Return(kNoLocal);
}

void ModuleBuilder::StartGlobals(Emitter& emit) {
  if (is_open_to_c_ && !program_.is_freestanding) {
    Function& expect = NewFunction("refract_expect_strangers", types_.Void());
    expect.linkage = Linkage::kForeign;
    emit.Call(expect, {});
  }
  for (const Function* initialiser : initialisers_) emit.Call(*initialiser, {});
}

// What the globals hold is released, so that the ledger ends empty.
void ModuleBuilder::FinishGlobals(Emitter& emit) {
  for (const Global& global : module_.globals) {
    if (!global.value || global.is_constant || !global.type->is_counted) {
      continue;
    }
    Instr clear = MakeInstr(Op::kSetGlobal, emit.Zero(global.type));
    clear.global = &global;
    emit.Effect(std::move(clear));
  }
}

// The order does not matter, since no global's value is computed from another.
void ModuleBuilder::CallPackages(Emitter& emit, llvm::StringRef suffix) {
  for (const std::string& package : program_.prebuilt_packages) {
    Function& function = NewFunction(package + suffix.str(), types_.Void());
    function.linkage = Linkage::kImported;
    emit.Call(function, {});
  }
}

Function& ModuleBuilder::NewFunction(std::string symbol, const Type* result) {
  return module_.functions.emplace_back(
      Function{.symbol = symbol, .name = std::move(symbol), .result = result});
}

// An adapter borrows every argument, whatever the method's own modes are, so
// that a `dyn` call need not know them.
const Function& ModuleBuilder::MethodAdapter(const Function& method) {
  const Function*& known = adapters_[&method];
  if (known) return *known;
  Function& adapter = NewFunction(method.symbol + ".dyn", method.result);
  for (const Param& param : method.params) {
    adapter.params.push_back({.type = param.type});
  }
  adapter.params.front().type = types_.Pointer();

  Emitter emit(module_, types_, adapter);
  std::vector<LocalId> args(adapter.params.size());
  std::iota(args.begin(), args.end(), 0);
  args[0] = emit.Value(method.params.front().type, Op::kDynValue, args[0]);
  emit.Return(emit.Call(method, args));
  known = &adapter;
  return adapter;
}

Function& ModuleBuilder::CallbackAdapter(const Function& function) {
  Function& adapter =
      NewFunction(function.symbol + ".callback", function.result);
  adapter.params = function.params;
  adapter.markers.placement = function.markers.placement;

  Emitter emit(module_, types_, adapter);
  std::vector<LocalId> args(adapter.params.size());
  std::iota(args.begin(), args.end(), 0);
  emit.Return(emit.Call(function, args));
  return adapter;
}

// Static data -----------------------------------------------------------------

const Constant* ModuleBuilder::StaticValue(const check::Expr* expr) {
  if (const auto* leaf = llvm::dyn_cast<check::ConstantExpr>(expr)) {
    Constant constant = {.type = types_.Of(expr->type)};
    if (leaf->bits) {
      constant.kind = ConstantKind::kBits;
      constant.bits = *leaf->bits;
    } else if (!leaf->text.empty()) {
      constant.kind = ConstantKind::kString;
      constant.text = leaf->text;
    }
    return Keep(std::move(constant));
  }
  if (const auto* address = llvm::dyn_cast<check::AddressExpr>(expr)) {
    const check::Instance* function = address->function;
    return Keep(
        {.kind = function ? ConstantKind::kFunction : ConstantKind::kCString,
         .type = types_.Of(expr->type),
         .text = address->text.str(),
         .function = function ? &CallbackFor(*function) : nullptr});
  }
  if (const auto* operation = llvm::dyn_cast<check::OperationExpr>(expr)) {
    return StaticOperation(*operation);
  }
  const auto* literal = llvm::dyn_cast<check::StructExpr>(expr);
  // An immortal object would never release what its fields come to hold, which
  // matters only to a program that ends.
  if (!literal || !(expr->type->members.is_flat || program_.is_freestanding))
    return nullptr;
  std::vector<const check::Expr*> fields(literal->fields.size());
  for (auto [field, value] : llvm::zip(literal->fields, literal->values)) {
    fields[field] = value;
  }
  return StaticParts(ConstantKind::kParts, expr->type, fields);
}

const Constant* ModuleBuilder::StaticOperation(
    const check::OperationExpr& expr) {
  switch (expr.operation) {
    case check::Operation::kSome:
      return StaticParts(ConstantKind::kSome, expr.type, expr.operands);
    case check::Operation::kArray:
      return StaticParts(ConstantKind::kParts, expr.type, expr.operands);
    default:
      return nullptr;
  }
}

const Constant* ModuleBuilder::StaticParts(
    ConstantKind kind, const check::Type* type,
    llvm::ArrayRef<const check::Expr*> parts) {
  Constant constant = {.kind = kind, .type = types_.Of(type)};
  for (const check::Expr* part : parts) {
    constant.parts.push_back(StaticValue(part));
    if (!constant.parts.back()) return nullptr;
  }
  return Keep(std::move(constant));
}

const Constant* ModuleBuilder::Keep(Constant constant) {
  return &module_.constants.emplace_back(std::move(constant));
}

}  // namespace refract::mir
