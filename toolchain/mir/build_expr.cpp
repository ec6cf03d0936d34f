// Functions, and the expressions that neither branch nor name a place.

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/mir/body_builder.h"

namespace refract::mir {
namespace {

using check::ExprKind;

/// Whether evaluating `expr` surely changes no variable.
bool IsLeaf(const check::Expr* expr) {
  return llvm::isa<check::ConstantExpr, check::LocalExpr>(expr);
}

}  // namespace

void BodyBuilder::BuildFunction(const check::Instance& instance) {
  // A package behaves the same whether its code is prebuilt or not.
  bool is_own = !emit_.function().is_from_library;
  checks_overflow_ = is_own && module_.options().overflow_checks;
  relaxes_floats_ = is_own && module_.options().fast_float;
  for (auto [position, param] : llvm::enumerate(instance.params)) {
    BindParam(*param, position);
  }
  LocalId value = Value(instance.body);
  Span whole = instance.body->span;
  if (whole.end > whole.begin)
    emit_.span = {whole.file, whole.end - 1, whole.end};
  EndKept(0);
  if (emit_.function().result->kind == TypeKind::kVoid) {
    emit_.Return(kNoLocal);
  } else if (value != kNoLocal) {
    emit_.Return(value);
  }
  Finish();
}

void BodyBuilder::BuildInitialiser(const check::Global& global) {
  is_initialiser_ = true;
  Store({.kind = Place::Kind::kGlobal, .global = &module_.GlobalFor(global)},
        Value(global.value));
  emit_.Return(kNoLocal);
  Finish();
}

LocalId BodyBuilder::Value(const check::Expr* expr) {
  if (!expr || !emit_.IsReachable()) return kNoLocal;
  llvm::SaveAndRestore span(emit_.span,
                            expr->span.IsValid() ? expr->span : emit_.span);
  if (expr->type->IsError()) {
    emit_.Unreachable();
    return kNoLocal;
  }
  return Dispatch(expr);
}

LocalId BodyBuilder::Snapshot(const check::Expr* expr) {
  LocalId value = Value(expr);
  if (value == kNoLocal || !emit_.function().locals[value].is_variable) {
    return value;
  }
  return emit_.Value(TypeOf(expr), Op::kCopy, value);
}

llvm::SmallVector<LocalId, 4> BodyBuilder::Values(
    llvm::ArrayRef<check::Expr*> exprs) {
  size_t exposed = exprs.size();
  while (exposed > 0 && IsLeaf(exprs[exposed - 1])) --exposed;
  llvm::SmallVector<LocalId, 4> values;
  for (auto [position, expr] : llvm::enumerate(exprs)) {
    values.push_back(position + 1 < exposed ? Snapshot(expr) : Value(expr));
  }
  return values;
}

LocalId BodyBuilder::Dispatch(const check::Expr* expr) {
  switch (expr->kind) {
    case ExprKind::kConstant:
    case ExprKind::kAddress:
      return emit_.Constant(module_.StaticValue(expr));
    case ExprKind::kLocal:
    case ExprKind::kGlobal:
      return Load(PlaceOf(expr));
    case ExprKind::kOperation:
      return Operation(*llvm::cast<check::OperationExpr>(expr));
    case ExprKind::kCall:
      return Call(*llvm::cast<check::CallExpr>(expr));
    case ExprKind::kBuiltin: {
      const auto* call = llvm::cast<check::BuiltinExpr>(expr);
      LocalId result =
          emit_.Builtin(TypeOf(expr), call->builtin, Values(call->args));
      if (call->builtin == check::Builtin::kRuntimeError) emit_.Unreachable();
      return result;
    }
    case ExprKind::kAccess: {
      const auto* access = llvm::cast<check::AccessExpr>(expr);
      Instr instr = MakeInstr(Op::kAccess, Values(access->operands));
      instr.access = access->access;
      return emit_.Value(TypeOf(expr), std::move(instr));
    }
    case ExprKind::kAssembly: {
      const auto* node = llvm::cast<check::AssemblyExpr>(expr);
      Instr instr = MakeInstr(Op::kAssembly, Values(node->operands));
      instr.assembly =
          &module_.module().assemblies.emplace_back(node->assembly);
      return emit_.Value(TypeOf(expr), std::move(instr));
    }
    case ExprKind::kStruct:
      return Struct(*llvm::cast<check::StructExpr>(expr));
    case ExprKind::kDyn: {
      const auto* dyn = llvm::cast<check::DynExpr>(expr);
      LocalId value = Snapshot(dyn->value);
      KeepThroughFunction(value);
      return MakeDyn(*dyn, value);
    }
    case ExprKind::kBlock:
      return Block(*llvm::cast<check::BlockExpr>(expr));
    case ExprKind::kIf:
      return If(*llvm::cast<check::IfExpr>(expr));
    case ExprKind::kLet:
      Let(*llvm::cast<check::LetExpr>(expr));
      break;
    case ExprKind::kAssign:
      Assign(*llvm::cast<check::AssignExpr>(expr));
      break;
    case ExprKind::kLoop:
      Loop(*llvm::cast<check::LoopExpr>(expr));
      break;
    case ExprKind::kJump:
      Jump(*llvm::cast<check::JumpExpr>(expr));
      break;
    case ExprKind::kReturn:
      Return(llvm::cast<check::ReturnExpr>(expr)->value);
      break;
    case ExprKind::kError:
      emit_.Unreachable();
      break;
  }
  return kNoLocal;
}

LocalId BodyBuilder::Operation(const check::OperationExpr& expr) {
  using enum check::Operation;
  const Type* type = TypeOf(&expr);
  auto plain = [&](Op op) {
    Instr instr = MakeInstr(op, Values(expr.operands), expr.index);
    instr.field = expr.field;
    return emit_.Value(type, std::move(instr));
  };
  switch (expr.operation) {
    case kBinary:
      return Binary(expr);
    case kNegate:
      return plain(Op::kNegate);
    case kNot:
      return plain(Op::kNot);
    case kConvert:
      return emit_.Convert(type, Value(expr.operands[0]));
    case kAlias:
      return Value(expr.operands[0]);
    case kSome:
      return plain(Op::kSome);
    case kIsSome:
      return plain(Op::kIsSome);
    case kUnwrap:
      return plain(Op::kUnwrap);
    case kExpect: {
      LocalId optional = Value(expr.operands[0]);
      emit_.Check(Failure::kExpectNone,
                  emit_.Value(types_.Bool(), Op::kIsSome, optional));
      return emit_.Value(type, Op::kUnwrap, optional);
    }
    case kField:
    case kElement:
      return Load(PlaceOf(&expr));
    case kVariant:
      return plain(Op::kMakeVariant);
    case kTag:
      return plain(Op::kGetTag);
    case kPayload:
      return plain(Op::kGetPayload);
    case kArray:
      return Array(expr);
    case kView:
      return View(expr);
    case kCheckedIndex:
      return CheckIndex(Failure::kArrayIndex, Value(expr.operands[0]),
                        emit_.Integer(types_.Int(), expr.index));
    case kSlice:
      return Slice(expr);
    case kCallDyn:
      return plain(Op::kCallDyn);
    case kPanic:
      Fail(Failure::kPanic, Values(expr.operands));
      break;
    case kEnteredUnreachable:
      Fail(Failure::kEnteredUnreachable, Values(expr.operands));
      break;
    case kBareAssertion:
      Fail(Failure::kBareAssertion, Values(expr.operands));
      break;
    case kAssertion:
      Fail(Failure::kAssertion, Values(expr.operands));
      break;
    case kExit:
      Fail(Failure::kExit, Values(expr.operands));
      break;
    case kUnreachable:
      emit_.Unreachable();
      break;
  }
  return kNoLocal;
}

LocalId BodyBuilder::Array(const check::OperationExpr& expr) {
  const Type* type = TypeOf(&expr);
  if (type->kind == TypeKind::kArray) {
    if (const Constant* table = module_.StaticValue(&expr)) {
      return emit_.Constant(table);
    }
  }
  return emit_.Value(type, Op::kMakeArray, Values(expr.operands));
}

LocalId BodyBuilder::View(const check::OperationExpr& expr) {
  const check::OperationExpr* literal =
      check::AsOperation(expr.operands[0], check::Operation::kArray);
  // What a global refers to must outlast the frame that makes it.
  if (literal && is_initialiser_) {
    return emit_.Value(TypeOf(&expr), Op::kMakeArray,
                       Values(literal->operands));
  }
  return ViewOf(BaseOf(expr.operands[0]));
}

LocalId BodyBuilder::Struct(const check::StructExpr& expr) {
  llvm::SmallVector<LocalId, 4> values = Values(expr.values);
  llvm::SmallVector<LocalId, 4> fields(expr.type->members.fields.size(),
                                       kNoLocal);
  for (auto [field, value] : llvm::zip(expr.fields, values)) {
    fields[field] = value;
  }
  return emit_.Value(TypeOf(&expr), Op::kMakeStruct, fields);
}

// A `dyn` value is not counted, so what it was made from is kept alive: across
// the call, unless the call may give it back.
LocalId BodyBuilder::Call(const check::CallExpr& expr) {
  const Function& callee = module_.FunctionFor(*expr.callee);
  if (callee.result->kind == TypeKind::kDyn ||
      llvm::none_of(expr.args, llvm::IsaPred<check::DynExpr>)) {
    return emit_.Call(callee, Values(expr.args));
  }
  llvm::SmallVector<LocalId, 4> args;
  llvm::SmallVector<LocalId, 2> wrapped;
  for (const check::Expr* arg : expr.args) {
    const auto* dyn = llvm::dyn_cast<check::DynExpr>(arg);
    args.push_back(
        dyn ? MakeDyn(*dyn, wrapped.emplace_back(Snapshot(dyn->value)))
            : Snapshot(arg));
  }
  LocalId result = emit_.Call(callee, args);
  for (LocalId value : wrapped) emit_.Effect(Op::kKeepAlive, value);
  return result;
}

LocalId BodyBuilder::MakeDyn(const check::DynExpr& expr, LocalId value) {
  return emit_.Value(TypeOf(&expr), Op::kMakeDyn, value,
                     module_.MethodTableFor(expr.methods));
}

void BodyBuilder::Fail(Failure failure, Operands operands) {
  Instr instr = MakeInstr(Op::kFail, operands);
  instr.failure = failure;
  emit_.Effect(std::move(instr));
  emit_.Unreachable();
}

}  // namespace refract::mir
