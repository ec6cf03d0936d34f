#include "toolchain/check/body/expressions.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/aggregates.h"
#include "toolchain/check/body/branches.h"
#include "toolchain/check/body/casts.h"
#include "toolchain/check/body/check_function.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/collections.h"
#include "toolchain/check/body/defaults.h"
#include "toolchain/check/body/indexing.h"
#include "toolchain/check/body/literals.h"
#include "toolchain/check/body/operators.h"
#include "toolchain/check/body/optionals.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/body/strings.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/calls.h"
#include "toolchain/check/constants.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/globals.h"
#include "toolchain/check/library_names.h"
#include "toolchain/check/members.h"

namespace refract::check {
namespace {

Expr* ReportUnknownName(Body& body, const ast::NameExpr& syntax) {
  ast::Name name = {syntax.name, syntax.span};
  if (std::optional<Path> path = ResolvePath(body, syntax)) {
    if (path->IsError()) return body.make.Error(syntax.span);
    return body.Fail(syntax.span, "`{0}` is a {1}, not a value", name.text,
                     path->IsType() ? "type"
                     : path->trait  ? "trait"
                                    : "module");
  }
  if (llvm::any_of(FindCandidates(body, name.text), [](const Candidate& each) {
        return each.reach != Reach::kNone && !each.function->module->is_library;
      })) {
    body.context.Missing(name, "`{0}` is a function, not a value", name.text)
        .Note({}, "to pass it on, call it in a closure");
  } else if (!RefuseReservedName(body.context, body.module(), name)) {
    ReportUnknown(body.context, "name", name, [&] {
      std::vector<llvm::StringRef> known;
      body.AddLocalNames(known);
      AddVisibleNames(body.context.global_names, body.module(), known);
      return known;
    });
  }
  return body.make.Error(syntax.span);
}

Expr* CheckName(Body& body, const ast::NameExpr& syntax) {
  if (const Local* local = body.Find(syntax.name)) {
    if (local->variable) return body.Read(local->variable, syntax.span);
    if (local->constant)
      return CopyConstant(body, *local->constant, syntax.span);
    return body.Fail(syntax.span,
                     "`{0}` is a pack: index it, loop over it, or write "
                     "`...{0}` in a call",
                     syntax.name);
  }
  if (const Global* global = FindGlobal(body, syntax)) {
    return ReadGlobal(body, *global, syntax.span);
  }
  return ReportUnknownName(body, syntax);
}

Expr* CheckPackMember(Body& body, const Local& pack,
                      const ast::MemberExpr& syntax) {
  llvm::StringRef name = syntax.name.text;
  llvm::ArrayRef<Typelist::Entry> group;
  if (pack.sequence) group = EntriesOf(body.context, *pack.sequence);
  for (auto [entry, element] : llvm::zip(group, pack.elements)) {
    if (pack.is_group && entry.name == name) {
      return body.Read(element, syntax.span);
    }
  }
  auto length = static_cast<int64_t>(pack.elements.size());
  if (name == "length") return body.make.Int(length, syntax.span);
  if (name == "count" && !group.empty()) {
    return body.make.Int(length / std::ssize(group), syntax.span);
  }
  return body.Fail(syntax.name.span, "the pack `{0}` has no `{1}`", pack.name,
                   name);
}

Expr* CheckPathMember(Body& body, const Path& path,
                      const ast::MemberExpr& syntax, const Type* hint) {
  if (path.IsError()) return body.make.Error(syntax.span);
  if (HasVariant(path, syntax.name.text)) {
    return MakeVariant(body, path, syntax.name, {}, hint, syntax.span);
  }
  if (const Global* global = FindGlobal(body, syntax)) {
    return ReadGlobal(body, *global, syntax.span);
  }
  for (const Global* constant :
       Declarations(body.context.associated_constants, syntax.name.text)) {
    if (path.IsType() && IsImplOf(*constant->impl, path)) {
      return ReadGlobal(body, *constant, syntax.span);
    }
  }
  return ReportNoMember(body, path, syntax.name);
}

/// `length`, `first` or `last` of an array or view. Null for any other name.
Expr* CheckArrayMember(Body& body, Expr* array, const ast::MemberExpr& syntax) {
  llvm::StringRef name = syntax.name.text;
  Span span = syntax.span;
  bool is_view = array->type->Is(TypeKind::kView);
  Statements before;
  if (name == "length") {
    if (!is_view && !llvm::isa<LocalExpr, GlobalExpr>(array)) {
      before.push_back(array);
    }
    Expr* length = LengthOfArray(body, array);
    length->span = span;
    return body.make.After(before, length);
  }
  if (name != "first" && name != "last") return nullptr;
  Expr* index = body.make.Int(0, span);
  if (name == "last") {
    if (is_view) array = body.Hold(array, before);
    index =
        body.make.Binary(ast::BinaryOp::kSubtract, LengthOfArray(body, array),
                         body.make.Int(1, span), span);
  }
  return body.make.After(
      before, body.make.Op(Operation::kElement, array->type->element(),
                           {array, index}, span));
}

/// Whether a field is the library's own business, which hides no property.
bool IsLibrarySecret(const Body& body, const Type* type, uint32_t index) {
  const Module& owner = *type->decl->module;
  return owner.is_library && !IsVisible(type->members.fields[index].visibility,
                                        owner, body.module());
}

Expr* CheckMember(Body& body, const ast::MemberExpr& syntax, const Type* hint) {
  if (const Local* pack = FindPack(body, *syntax.base)) {
    return CheckPackMember(body, *pack, syntax);
  }
  if (std::optional<Path> path = ResolvePath(body, *syntax.base)) {
    return CheckPathMember(body, *path, syntax, hint);
  }
  CallSite site = {.name = syntax.name,
                   .span = syntax.span,
                   .args = {Argument(body.context, *syntax.base)},
                   .hint = hint,
                   .has_receiver = true,
                   .is_property = true};
  if (site.args[0].IsOpen()) return CallMethod(body, site);

  Expr* object = ValueOf(body, site.args[0]);
  const Type* type = object->type;
  if (auto index = FindField(body.context, type, syntax.name.text);
      index && !IsLibrarySecret(body, type, *index)) {
    return ReadField(body, object, *index, syntax.span);
  }
  if (type->IsTypedPointer()) {
    if (auto index =
            FindField(body.context, type->element(), syntax.name.text)) {
      return PointeeField(body, object, *index, syntax.span);
    }
  }
  if (type->IsArrayOrView()) {
    if (Expr* member = CheckArrayMember(body, object, syntax)) return member;
  }
  return CallMethod(body, site);
}

Expr* CheckNone(Body& body, Span span, const Type* hint) {
  if (hint && hint->IsError()) return body.make.Error(span);
  if (hint && hint->Is(TypeKind::kOptional)) return body.make.Zero(hint, span);
  if (hint) return body.Fail(span, "expected `{0}`, found `none`", hint);
  return body.Fail(span, "nothing here says which optional `none` is");
}

}  // namespace

Expr* CheckExpr(Body& body, const ast::Expr& syntax, const Type* hint) {
  using Kind = ast::ExprKind;
  using llvm::cast;
  Span span = syntax.span;
  if (std::optional<NumberLiteral> literal = AsNumberLiteral(syntax)) {
    return CheckNumberLiteral(body, *literal, hint, span);
  }
  switch (syntax.kind) {
    case Kind::kInt:
    case Kind::kFloat:
      break;
    case Kind::kChar:
      return body.make.Scalar(body.types.Char(),
                              exact::Of(cast<ast::CharExpr>(syntax).value),
                              span);
    case Kind::kString:
      return body.make.Text(cast<ast::StringExpr>(syntax).value, span);
    case Kind::kInterpolation:
      return CheckInterpolation(body, cast<ast::InterpolationExpr>(syntax));
    case Kind::kBool:
      return body.make.Bool(cast<ast::BoolExpr>(syntax).value, span);
    case Kind::kNone:
      return CheckNone(body, span, hint);
    case Kind::kDefault:
      return hint ? MakeDefault(body, hint, span)
                  : body.Fail(span, "nothing here says which `default` it is");
    case Kind::kName:
      return CheckName(body, cast<ast::NameExpr>(syntax));
    case Kind::kParen:
      return CheckExpr(body, WithoutParens(syntax), hint);
    case Kind::kUnary:
      return CheckUnary(body, cast<ast::UnaryExpr>(syntax), hint);
    case Kind::kBinary:
      return CheckBinary(body, cast<ast::BinaryExpr>(syntax), hint);
    case Kind::kCast:
      return CheckCast(body, cast<ast::CastExpr>(syntax));
    case Kind::kCall:
      return CheckCall(body, cast<ast::CallExpr>(syntax), hint);
    case Kind::kSpread:
      return body.Fail(span, "`...` splices a pack into a call only");
    case Kind::kIndex:
      return CheckIndex(body, cast<ast::IndexExpr>(syntax));
    case Kind::kSlice:
      return CheckSlice(body, cast<ast::SliceExpr>(syntax));
    case Kind::kMember:
      return CheckMember(body, cast<ast::MemberExpr>(syntax), hint);
    case Kind::kTry:
      return CheckTry(body, cast<ast::TryExpr>(syntax));
    case Kind::kStruct:
      return CheckStructLiteral(body, cast<ast::StructExpr>(syntax), hint);
    case Kind::kBrace:
      return CheckBraces(body, cast<ast::BraceExpr>(syntax), hint);
    case Kind::kArray:
      return CheckArrayLiteral(body, cast<ast::ArrayExpr>(syntax), hint);
    case Kind::kTuple:
      return CheckTuple(body, cast<ast::TupleExpr>(syntax), hint);
    case Kind::kClosure:
      return CheckClosure(body, cast<ast::ClosureExpr>(syntax));
    case Kind::kIf:
      return CheckIfValue(body, cast<ast::IfExpr>(syntax), hint);
    case Kind::kMatch:
      return CheckMatchValue(body, cast<ast::MatchExpr>(syntax), hint);
    case Kind::kTask:
      return CheckTask(body, cast<ast::TaskExpr>(syntax), hint);
  }
  llvm_unreachable("a number is checked as a literal");
}

Expr* CheckValue(Body& body, const ast::Expr& syntax, const Type* hint) {
  Expr* value = CheckExpr(body, syntax, hint);
  if (!value->type->Is(TypeKind::kVoid)) return value;
  return body.Fail(syntax.span, "a value is needed here, and this gives none");
}

Expr* CheckAs(Body& body, const ast::Expr& syntax, const Type* type) {
  return Coerce(body, CheckExpr(body, syntax, type), type);
}

Expr* CheckInitialValue(Body& body, const ast::Expr& syntax,
                        const Type* written) {
  Expr* value = CheckValue(body, syntax, written);
  return !written || ViewedType(body.types, value->type) == written
             ? value
             : Coerce(body, value, written);
}

bool CheckFieldVisible(Body& body, const Type* type, uint32_t index,
                       Span span) {
  const Field& field = type->members.fields[index];
  if (Permits(field.visibility, *type->decl->module, body.module())) {
    return true;
  }
  body.context.Error(span, "field `{0}` of `{1}` is {2}", field.name,
                     type->decl->full_name, DescribeHidden(field.visibility));
  return false;
}

Expr* ReadField(Body& body, Expr* object, uint32_t index, Span span) {
  CheckFieldVisible(body, object->type, index, span);
  Expr* field = body.make.Field(object, index, span);
  if (!field->type->IsMoveOnly()) ReachInPlace(body, field);
  return field;
}

Expr* LengthOfArray(Body& body, Expr* array) {
  if (array->type->Is(TypeKind::kArray)) {
    return body.make.Int(array->type->size, array->span);
  }
  return body.make.CallBuiltin(Builtin::kViewLength, body.types.Int(), array,
                               array->span);
}

Expr* ReportNoMember(Body& body, const Path& path, const ast::Name& name) {
  const ast::EnumDecl* as_enum = path.decl ? path.decl->enum_syntax : nullptr;
  if (!as_enum) {
    Diagnostic& error = body.context.Missing(name, "`{0}` has no `{1}`",
                                             path.Name(), name.text);
    if (path.type && !path.decl) {
      std::string module = FindInUnloadedLibrary(body.context, name.text);
      if (!module.empty()) SuggestImport(error, module);
    }
    return body.make.Error(name.span);
  }
  std::vector<llvm::StringRef> known;
  for (const ast::Variant& variant : as_enum->variants) {
    known.push_back(variant.name.text);
  }
  SuggestName(body.context.Missing(name, "`{0}` has no variant `{1}`",
                                   path.Name(), name.text),
              name.text, known);
  return body.make.Error(name.span);
}

const Global* FindGlobal(Body& body, const ast::Expr& syntax) {
  Context& context = body.context;
  if (const auto* name = llvm::dyn_cast<ast::NameExpr>(&syntax)) {
    if (body.Find(name->name)) return nullptr;
    return Lookup(context, context.global_names, body.module(),
                  {name->name, name->span});
  }
  const auto* member = llvm::dyn_cast<ast::MemberExpr>(&syntax);
  std::optional<Path> path =
      member ? ResolvePath(body, *member->base) : std::nullopt;
  if (!path || path->modules.empty()) return nullptr;
  return Lookup(context, context.global_names, body.module(), member->name,
                path->modules);
}

}  // namespace refract::check
