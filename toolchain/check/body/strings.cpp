#include "toolchain/check/body/strings.h"

#include "toolchain/check/body/expressions.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/dyn.h"

namespace refract::check {
namespace {

/// The most parts of one call. Each count is an instance of its own.
constexpr size_t kPartsPerCall = 16;

Expr* Show(Body& body, Expr* value) {
  const Type* type = value->type;
  if (type->Is(TypeKind::kString) || type->IsError()) return value;
  if (const Impl* impl = FindSyntaxImpl(body.context, type, "Display")) {
    return CallImpl(body, *impl, "show", value, value->span);
  }
  if (type->Is(TypeKind::kDyn)) {
    CallSite site = SiteOf("show", value, value->span);
    if (Expr* call = CallDyn(body, site)) return call;
  }
  return body.Fail(value->span, "`{0}` does not implement `Display`", type);
}

}  // namespace

Expr* CheckInterpolation(Body& body, const ast::InterpolationExpr& syntax) {
  Statements parts;
  for (const ast::Expr* part : syntax.parts) {
    parts.push_back(Show(body, CheckValue(body, *part)));
  }
  return Concatenate(body, parts, syntax.span);
}

Expr* Concatenate(Body& body, llvm::ArrayRef<Expr*> parts, Span span) {
  if (parts.size() == 1) {
    return body.make.Op(Operation::kAlias, parts[0]->type, parts, span);
  }
  if (parts.size() <= kPartsPerCall) {
    return CallLibrary(body, "concat", parts, span);
  }
  Statements groups;
  for (; !parts.empty();
       parts = parts.drop_front(std::min(parts.size(), kPartsPerCall))) {
    groups.push_back(Concatenate(body, parts.take_front(kPartsPerCall), span));
  }
  return Concatenate(body, groups, span);
}

}  // namespace refract::check
