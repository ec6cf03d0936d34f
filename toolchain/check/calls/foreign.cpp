#include "toolchain/check/calls/foreign.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/instances.h"
#include "toolchain/check/plain_data.h"

namespace refract::check {
namespace {

using ast::ContractKind;

constexpr llvm::StringLiteral kBytesCode = "P4110";
constexpr llvm::StringLiteral kProduceCode = "P4112";

bool IsPointer(const Type* type) {
  return type->WithoutOptional()->Is(TypeKind::kPtr);
}

bool IsText(const Type* type) {
  return type->WithoutOptional()->Is(TypeKind::kString);
}

/// Whether C sees the address of what a value holds.
bool CrossesAsAddress(const Type* type) {
  return IsText(type) || type->WithoutOptional()->Is(TypeKind::kStruct) ||
         type->IsArrayOrView();
}

/// Reports a type that cannot cross to C, or come back from it.
bool CheckCrosses(Context& context, const Type* type, Span span,
                  bool is_result) {
  if (type->IsError() || type->IsWord() ||
      (type->IsArrayOrView() ? type->element()->IsWord() && !is_result
                             : CrossesAsAddress(type))) {
    return true;
  }
  context.Error(span, "`{0}` has no form in C", type);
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
  } else if (const Type* value = type->WithoutOptional();
             contract.kind == ContractKind::kConsume &&
             value->Is(TypeKind::kStruct) && !IsPlainData(context, value)) {
    context
        .Error(contract.span, "C cannot free `{0}`, which owns memory", value)
        .Note({}, "`retain` lets C keep it");
  } else if (contract.kind == ContractKind::kRetainIn &&
             (contract.holder == position ||
              contract.holder >= syntax.params.size())) {
    context.Error(contract.span,
                  "`retain_in` takes the position of another parameter");
  }
}

/// The declaration of a C function with the types that C sees.
Instance& DeclareC(Body& body, const Instance& callee, llvm::StringRef symbol,
                   llvm::ArrayRef<const Type*> fixed, const Type* result) {
  Instance& declaration = body.context.program.instances.emplace_back(
      Instance{.function = callee.function,
               .kind = InstanceKind::kForeign,
               .name = symbol.str(),
               .symbol = symbol.str(),
               .span = callee.span,
               .scope = callee.scope,
               .result = result});
  for (const Type* type : fixed) {
    declaration.params.push_back(NewParam(body.context, declaration, {}, type));
  }
  return declaration;
}

/// C's default promotions, for an argument that `...` takes.
Expr* Promote(Body& body, Expr* value) {
  const Type* type = value->type;
  if (type->IsError() || IsText(type) || IsPointer(type)) return value;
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
      value = Pass(value, ContractAt(position));
    }

    Expr* result = body_.make.Call(DeclareForC(body_, callee_), held, span_);
    if (result->type->Is(TypeKind::kVoid)) {
      statements_.push_back(result);
      result = nullptr;
    } else {
      result = body_.Hold(result, statements_);
    }
    if (IsText(callee_.result)) result = TakeText(result);
    statements_.append(cleanups_);
    return body_.make.Block(statements_, result, span_);
  }

 private:
  ContractKind ContractAt(size_t position) const {
    return position < syntax_.params.size()
               ? syntax_.params[position].contract.kind
               : ContractKind::kNone;
  }

  static bool Keeps(ContractKind contract) {
    return contract == ContractKind::kRetain ||
           contract == ContractKind::kRetainIn;
  }

  Expr* Query(Builtin builtin, const Type* result, Expr* value) {
    return body_.make.CallBuiltin(builtin, result, value, span_);
  }

  Expr* Null() { return body_.make.Zero(body_.types.Ptr(), span_); }

  /// What C is given for `value`, which is held.
  Expr* Pass(Expr* value, ContractKind contract) {
    if (!CrossesAsAddress(value->type)) return value;
    Pin(value);
    Expr* address = nullptr;
    if (value->type->Is(TypeKind::kOptional)) {
      address = body_.make.IfValue(body_.types.Ptr(), body_.make.IsSome(value),
                                   ToC(body_.make.Unwrap(value), contract),
                                   Null(), span_);
    } else {
      address = ToC(value, contract);
    }
    address = body_.Hold(address, statements_);
    if (IsText(value->type) && contract != ContractKind::kBytes &&
        contract != ContractKind::kConsume && !Keeps(contract)) {
      cleanups_.push_back(CallLibrary(body_, "freeCString", address, span_));
    }
    return address;
  }

  Expr* ToC(Expr* value, ContractKind contract) {
    if (value->type->Is(TypeKind::kString)) {
      return contract == ContractKind::kBytes
                 ? Query(Builtin::kStringData, body_.types.Ptr(), value)
                 : CallLibrary(body_, "newCString", value, span_);
    }
    bool is_view = value->type->Is(TypeKind::kView);
    Expr* address = Query(is_view ? Builtin::kViewData : Builtin::kStructData,
                          body_.types.Ptr(), value);
    if (Keeps(contract)) {
      return body_.make.After(Query(Builtin::kKeep, body_.types.Void(), value),
                              address);
    }
    if (contract != ContractKind::kConsume) return address;
    if (is_view) {
      return CopyForC(address,
                      Query(Builtin::kViewLength, body_.types.Int(), value),
                      value->type->element());
    }
    // A struct that came from C goes back as it is.
    return body_.make.IfValue(
        body_.types.Ptr(),
        Query(Builtin::kIsCounted, body_.types.Bool(), value),
        CopyForC(address, body_.make.Int(1, span_), value->type), address,
        span_);
  }

  Expr* CopyForC(Expr* address, Expr* count, const Type* element) {
    Expr* stride = body_.make.Int(LayoutOf(body_.context, element).size, span_);
    return CallLibrary(body_, "newCCopy", {address, count, stride}, span_);
  }

  Expr* TakeText(Expr* pointer) {
    bool is_optional = callee_.result->Is(TypeKind::kOptional);
    Expr* text = body_.Hold(
        CallLibrary(body_, is_optional ? "fromOptionalCString" : "fromCString",
                    pointer, span_),
        statements_);
    const ast::Contract& contract = syntax_.result_contract;
    if (contract.kind == ContractKind::kProduce) {
      Instance& release = DeclareC(body_, callee_, contract.deallocator,
                                   pointer->type, body_.types.Void());
      Expr* is_null =
          body_.make.Binary(ast::BinaryOp::kEqual, pointer, Null(), span_);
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
  if (!syntax.result ||
      !CheckCrosses(context, signature.result, syntax.result->span,
                    /*is_result=*/true)) {
    return;
  }
  if (syntax.result_contract.kind == ContractKind::kProduce &&
      signature.result->WithoutOptional()->Is(TypeKind::kStruct)) {
    context
        .Report(Severity::kError, kProduceCode, syntax.result_contract.span,
                "a struct from C is never freed for the program, so it takes "
                "no `produce`")
        .Note({}, "return a `Ptr<T>`, and free that when it is done with");
  }
}

Instance& DeclareForC(Body& body, const Instance& function) {
  TypeList fixed;
  for (const Variable* param : function.params) {
    fixed.push_back(CrossesAsAddress(param->type) ? body.types.Ptr()
                                                  : param->type);
  }
  Instance& declaration =
      DeclareC(body, function, function.symbol, fixed,
               IsText(function.result) ? body.types.Ptr() : function.result);
  declaration.markers = function.markers;
  declaration.is_c_variadic = function.function->syntax->is_c_variadic;
  return declaration;
}

Expr* CallForeign(Body& body, Instance& callee, llvm::ArrayRef<Expr*> args,
                  Span span) {
  return ForeignCall(body, callee, span).Make(args);
}

}  // namespace refract::check
