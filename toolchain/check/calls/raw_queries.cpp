// The answers to the queries of `std.raw`.

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/calls/foreign.h"
#include "toolchain/check/calls/queries.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/plain_data.h"

namespace refract::check::answer {
namespace {

/// The argument, which is reported unless it is a string literal.
std::optional<ast::Name> LiteralOf(Body& body, const Question& question) {
  const Argument& arg = question.site.args.front();
  if (const auto* literal =
          llvm::dyn_cast_if_present<ast::StringExpr>(arg.syntax)) {
    return ast::Name{literal->value, arg.span};
  }
  body.context.Error(arg.span, "`{0}` takes a string literal",
                     question.function.name);
  return std::nullopt;
}

Expr* Size(Body& body, uint32_t size, Span span) {
  return body.make.Scalar(body.types.Usize(), exact::Of(size), span);
}

/// The program's functions called `name`, with one for all the declarations of
/// a C function, and none if the program defines that itself.
llvm::SmallVector<const Function*, 2> FindAddressable(Context& context,
                                                      llvm::StringRef name) {
  llvm::SmallVector<const Function*, 2> found;
  const Function* foreign = nullptr;
  for (const Function* function : Declarations(context.function_names, name)) {
    if (function->module->is_library || function->impl) continue;
    if (function->syntax->is_extern) {
      foreign = function;
    } else {
      found.push_back(function);
    }
  }
  bool is_exported = llvm::any_of(found, [](const Function* function) {
    return function->syntax->markers.placement.is_export;
  });
  if (foreign && !is_exported) found.push_back(foreign);
  return found;
}

}  // namespace

Expr* SizeOf(Body& body, const Question& question) {
  const Type* type = question.types.front();
  if (!CheckPlainData(body.context, type, question.span))
    return body.make.Error(question.span);
  return Size(body, LayoutOf(body.context, type).size, question.span);
}

Expr* OffsetOf(Body& body, const Question& question) {
  const Type* type = question.types.front();
  if (!CheckPlainData(body.context, type, question.span))
    return body.make.Error(question.span);
  std::optional<ast::Name> name = LiteralOf(body, question);
  if (!name) return body.make.Error(question.span);
  if (!HasFixedLayout(type)) {
    return body.Fail(
        question.span,
        "`offsetOf` takes a `repr(C)` or `packed` struct, and `{0}` is neither",
        type);
  }
  std::optional<uint32_t> field = FindField(body.context, type, name->text);
  if (!field) {
    return body.Fail(name->span, "`{0}` has no field `{1}`", type, name->text);
  }
  return Size(body, LayoutOf(body.context, type).offsets[*field],
              question.span);
}

Expr* CString(Body& body, const Question& question) {
  std::optional<ast::Name> literal = LiteralOf(body, question);
  if (!literal) return body.make.Error(question.span);
  auto* address = body.make.New<AddressExpr>(body.types.Ptr(), question.span);
  address->text = literal->text;
  return address;
}

Expr* FunctionAddress(Body& body, const Question& question) {
  Context& context = body.context;
  std::optional<ast::Name> literal = LiteralOf(body, question);
  if (!literal) return body.make.Error(question.span);
  auto [name, span] = *literal;
  llvm::SmallVector<const Function*, 2> found = FindAddressable(context, name);
  if (found.empty()) {
    return body.Fail(span, "the program has no function `{0}`", name);
  }
  if (found.size() > 1) {
    context.Error(span, "the program has several functions called `{0}`", name)
        .Note(found[0]->span, "one is here")
        .Note(found[1]->span, "another is here");
    return body.make.Error(span);
  }
  if (IsTemplate(context, *found[0])) {
    return body.Fail(span, "`{0}` is generic, so it has no one address", name);
  }
  const Instance* function = Instantiate(context, *found[0], {}, question.span);
  if (!function) return body.make.Error(span);
  auto* address = body.make.New<AddressExpr>(body.types.Usize(), question.span);
  address->function = function->kind == InstanceKind::kForeign
                          ? &DeclareForC(body, *function)
                          : function;
  return address;
}

}  // namespace refract::check::answer
