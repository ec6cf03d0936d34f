#include "toolchain/check/calls/foreign.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/instances.h"

namespace refract::check {
namespace {

using ast::ContractKind;

constexpr llvm::StringLiteral kBytesCode = "P4110";

bool IsPointer(const Type* type) {
  return type->WithoutOptional()->Is(TypeKind::kPtr);
}

/// Reports a type that cannot cross to C, or come back from it.
bool CheckCrosses(Context& context, const Type* type, Span span,
                  bool is_result) {
  const Type* value = type->WithoutOptional();
  if (type->IsError() || type->IsScalar() || IsPointer(type) ||
      type->Is(TypeKind::kString) || type->Is(TypeKind::kVoid) ||
      (type->IsArrayOrView() && type->element()->IsScalar() && !is_result)) {
    return true;
  }
  if (value->Is(TypeKind::kStruct) || value->Is(TypeKind::kString)) {
    context.Refuse(span, "structs and optional strings in an `extern fn`");
  } else {
    context.Error(span, "`{0}` has no form in C", type);
  }
  return false;
}

void CheckContract(Context& context, const ast::FunctionDecl& syntax,
                   size_t position, const Type* type) {
  const ast::Contract& contract = syntax.params[position].contract;
  if (contract.kind == ContractKind::kNone || type->IsError()) return;
  if (contract.kind == ContractKind::kBytes && !type->Is(TypeKind::kString)) {
    context.Report(Severity::kError, kBytesCode, contract.span,
                   "`bytes` is a contract for a `String` only");
  } else if (type->IsScalar() && !IsPointer(type)) {
    context.Error(contract.span, "`{0}` is copied, so it takes no contract",
                  type);
  } else if (contract.kind == ContractKind::kRetainIn &&
             (contract.holder == position ||
              contract.holder >= syntax.params.size())) {
    context.Error(contract.span,
                  "`retain_in` takes the position of another parameter");
  }
}

/// The declaration of a C function with the types that C sees.
Instance& DeclareC(Body& body, const Instance& callee, llvm::StringRef symbol,
                   llvm::ArrayRef<Expr*> fixed, const Type* result) {
  Instance& declaration = body.context.program.instances.emplace_back(
      Instance{.function = callee.function,
               .kind = InstanceKind::kForeign,
               .name = symbol.str(),
               .symbol = symbol.str(),
               .span = callee.span,
               .scope = callee.scope,
               .result = result});
  for (const Expr* arg : fixed) {
    declaration.params.push_back(
        NewParam(body.context, declaration, {}, arg->type));
  }
  return declaration;
}

/// C's default promotions, for an argument that `...` takes.
Expr* Promote(Body& body, Expr* value) {
  const Type* type = value->type;
  if (type->IsError() || type->Is(TypeKind::kString) || IsPointer(type)) {
    return value;
  }
  if (!type->IsScalar() || type->IsPlainEnum()) {
    return body.Fail(value->span, "`{0}` cannot be passed through `...`", type);
  }
  if (type->Is(TypeKind::kFloat)) {
    return type->size < 64 ? body.make.Convert(value, body.types.Float())
                           : value;
  }
  return type->size < 32 ? body.make.Convert(value, body.types.Int()) : value;
}

/// One call. Its arguments are evaluated first, and the C strings that it only
/// borrows are freed last, since the result may point into one.
class ForeignCall {
 public:
  ForeignCall(Body& body, Instance& callee, Span span)
      : body_(body),
        callee_(callee),
        syntax_(*callee.function->syntax),
        span_(span) {}

  Expr* Make(llvm::ArrayRef<Expr*> args) {
    Statements held;
    for (auto [position, arg] : llvm::enumerate(args)) {
      Expr* value =
          position < syntax_.params.size() ? arg : Promote(body_, arg);
      if (ContractAt(position) == ContractKind::kConsume) Consume(body_, value);
      held.push_back(body_.Hold(ViewOf(body_, value), statements_));
    }
    for (auto [position, value] : llvm::enumerate(held)) {
      value = ToC(value, ContractAt(position));
    }

    bool gives_text = callee_.result->Is(TypeKind::kString);
    Instance& declaration =
        DeclareC(body_, callee_, callee_.symbol,
                 llvm::ArrayRef(held).take_front(syntax_.params.size()),
                 gives_text ? body_.types.Ptr() : callee_.result);
    declaration.markers = callee_.markers;
    declaration.is_c_variadic = syntax_.is_c_variadic;
    Expr* result = body_.make.Call(declaration, held, span_);
    if (result->type->Is(TypeKind::kVoid)) {
      statements_.push_back(result);
      result = nullptr;
    } else {
      result = body_.Hold(result, statements_);
    }
    if (gives_text) result = TakeText(result);
    statements_.append(cleanups_);
    return body_.make.Block(statements_, result, span_);
  }

 private:
  ContractKind ContractAt(size_t position) const {
    return position < syntax_.params.size()
               ? syntax_.params[position].contract.kind
               : ContractKind::kNone;
  }

  Expr* AddressOf(Builtin builtin, Expr* value) {
    Pin(value);
    return body_.make.CallBuiltin(builtin, body_.types.Ptr(), value, span_);
  }

  Expr* ToC(Expr* value, ContractKind contract) {
    if (value->type->Is(TypeKind::kView)) {
      return AddressOf(Builtin::kViewData, value);
    }
    if (!value->type->Is(TypeKind::kString)) return value;
    if (contract == ContractKind::kBytes) {
      return AddressOf(Builtin::kStringData, value);
    }
    Expr* copy =
        body_.Hold(CallLibrary(body_, "newCString", value, span_), statements_);
    if (contract != ContractKind::kConsume &&
        contract != ContractKind::kRetain &&
        contract != ContractKind::kRetainIn) {
      cleanups_.push_back(CallLibrary(body_, "freeCString", copy, span_));
    }
    return copy;
  }

  Expr* TakeText(Expr* pointer) {
    Expr* text = body_.Hold(CallLibrary(body_, "fromCString", pointer, span_),
                            statements_);
    const ast::Contract& contract = syntax_.result_contract;
    if (contract.kind == ContractKind::kProduce) {
      Instance& release = DeclareC(body_, callee_, contract.deallocator,
                                   pointer, body_.types.Void());
      Expr* is_null =
          body_.make.Binary(ast::BinaryOp::kEqual, pointer,
                            body_.make.Zero(body_.types.Ptr(), span_), span_);
      statements_.push_back(body_.make.If(
          body_.make.Not(is_null), body_.make.Call(release, pointer, span_),
          nullptr, span_));
    }
    return text;
  }

  Body& body_;
  Instance& callee_;
  const ast::FunctionDecl& syntax_;
  Span span_;
  Statements statements_;
  Statements cleanups_;
};

}  // namespace

void ValidateForeign(Context& context, const Function& function) {
  const ast::FunctionDecl& syntax = *function.syntax;
  const Signature& signature = SignatureOf(context, function);
  if (IsTemplate(context, function)) {
    context.Error(function.span,
                  "an `extern fn` has neither type parameters nor a pack");
    return;
  }
  for (auto [position, type] : llvm::enumerate(signature.fixed)) {
    const ast::Param& param = syntax.params[position];
    if (CheckCrosses(context, type, param.name.span, /*is_result=*/false)) {
      CheckContract(context, syntax, position, type);
    }
  }
  if (syntax.result) {
    CheckCrosses(context, signature.result, syntax.result->span,
                 /*is_result=*/true);
  }
}

Expr* CallForeign(Body& body, Instance& callee, llvm::ArrayRef<Expr*> args,
                  Span span) {
  return ForeignCall(body, callee, span).Make(args);
}

}  // namespace refract::check
