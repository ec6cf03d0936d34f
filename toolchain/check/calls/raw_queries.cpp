#include "toolchain/check/calls/raw_queries.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/calls/foreign.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/plain_data.h"

namespace refract::check {
namespace {

struct Question {
  /// The type argument and the string literal, where the function has them.
  const Type* type = nullptr;
  ast::Name text;
  Span span;
};

Expr* Size(Body& body, uint32_t size, Span span) {
  return body.make.Scalar(body.types.Usize(), exact::Of(size), span);
}

Expr* SizeOf(Body& body, const Question& question) {
  return Size(body, LayoutOf(body.context, question.type).size, question.span);
}

Expr* OffsetOf(Body& body, const Question& question) {
  const Type* type = question.type;
  const ast::StructDecl* syntax =
      type->decl ? type->decl->struct_syntax : nullptr;
  if (!syntax || !(syntax->is_repr_c || syntax->is_packed)) {
    return body.Fail(
        question.span,
        "`offsetOf` takes a `repr(C)` or `packed` struct, and `{0}` is neither",
        type);
  }
  std::optional<uint32_t> field =
      FindField(body.context, type, question.text.text);
  if (!field) {
    return body.Fail(question.text.span, "`{0}` has no field `{1}`", type,
                     question.text.text);
  }
  return Size(body, LayoutOf(body.context, type).offsets[*field],
              question.span);
}

Expr* CString(Body& body, const Question& question) {
  auto* address = body.make.New<AddressExpr>(body.types.Ptr(), question.span);
  address->text = question.text.text;
  return address;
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

Expr* FunctionAddress(Body& body, const Question& question) {
  Context& context = body.context;
  auto [name, span] = question.text;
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

struct Query {
  llvm::StringLiteral name;
  Expr* (*answer)(Body&, const Question&);
};

constexpr auto kQueries = std::to_array<Query>({
    {"sizeOf", SizeOf},
    {"offsetOf", OffsetOf},
    {"cString", CString},
    {"functionAddress", FunctionAddress},
});

const Query* FindQuery(const Function& function) {
  if (function.module->path != "std.raw") return nullptr;
  const auto* found = llvm::find_if(kQueries, [&](const Query& query) {
    return query.name == function.name;
  });
  return found == kQueries.end() ? nullptr : found;
}

}  // namespace

bool IsRawQuery(const Function& function) { return FindQuery(function); }

Expr* AnswerRawQuery(Body& body, const Match& match, const CallSite& site) {
  Question question = {.span = site.span};
  if (!match.instance_args.types.empty()) {
    question.type = match.instance_args.types.front();
    if (!CheckPlainData(body.context, question.type, site.span)) {
      return body.make.Error(site.span);
    }
  }
  if (!site.args.empty()) {
    const Argument& arg = site.args.front();
    const auto* literal =
        llvm::dyn_cast_if_present<ast::StringExpr>(arg.syntax);
    if (!literal) {
      return body.Fail(arg.span, "`{0}` takes a string literal",
                       match.function->name);
    }
    question.text = {literal->value, arg.span};
  }
  return FindQuery(*match.function)->answer(body, question);
}

}  // namespace refract::check
