#include "toolchain/check/body/aggregates.h"

#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/collections.h"
#include "toolchain/check/body/defaults.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/members.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// The initialisers of a literal in the order written, and each one's field.
struct Initialisers {
  llvm::SmallVector<uint32_t> fields;
  Arguments values;
};

llvm::SmallVector<uint32_t> InOrder(size_t count) {
  return llvm::to_vector(llvm::seq<uint32_t>(count));
}

std::optional<Initialisers> MatchFields(Body& body,
                                        ast::List<ast::Field> fields,
                                        llvm::ArrayRef<ast::FieldInit> written,
                                        const std::string& owner) {
  llvm::StringMap<uint32_t> unused;
  for (auto [position, field] : llvm::enumerate(fields)) {
    unused.try_emplace(field.name.text, position);
  }
  Initialisers matched;
  for (const auto& [name, value] : written) {
    if (auto field = unused.find(name.text); field != unused.end()) {
      matched.fields.push_back(field->second);
      matched.values.emplace_back(body.context, *value);
      unused.erase(field);
    } else if (llvm::any_of(fields, [&](const ast::Field& field) {
                 return field.name.text == name.text;
               })) {
      body.context.Error(name.span, "the field `{0}` is given twice",
                         name.text);
      return std::nullopt;
    } else {
      std::vector<llvm::StringRef> known;
      for (const ast::Field& field : fields) known.push_back(field.name.text);
      SuggestName(body.context.Missing(name, "{0} has no field `{1}`", owner,
                                       name.text),
                  name.text, known);
      return std::nullopt;
    }
  }
  return matched;
}

/// The type that a literal of `path` has. Open type arguments come from the
/// hint, or else from the initialisers of `fields`.
const Type* ChooseType(Body& body, const Path& path,
                       ast::List<ast::Field> fields, Initialisers& given,
                       const Type* hint, Span span) {
  if (path.type) return path.type;
  const TypeDecl& decl = *path.decl;
  if (hint && (hint->WithoutOptional()->decl == &decl || hint->IsError())) {
    return hint->WithoutOptional();
  }
  Context& context = body.context;
  TypeScope scope = PatternScope(context, *decl.module, decl.params);
  scope.owner = &decl;
  scope.self =
      context.types.Named(decl, ParamPatterns(context, decl.params.size()));
  TypeList solved(decl.params.size(), nullptr);
  for (bool open : {false, true}) {
    for (auto [field, value] : llvm::zip(given.fields, given.values)) {
      if (value.IsOpen() != open) continue;
      const Type* pattern = context.types.Substitute(
          ResolveType(context, scope, *fields[field].type), solved);
      if (!pattern->is_pattern) continue;
      if (!open && ValueOf(body, value)->type->IsError()) {
        return context.types.Error();
      }
      if (pattern->Is(TypeKind::kParam) && value.value) {
        solved[pattern->size] = value.value->type;
      } else {
        Infer(context, pattern, value, solved);
      }
    }
  }
  if (const auto* open = llvm::find(solved, nullptr); open != solved.end()) {
    context
        .Error(span, "cannot infer the type argument `{0}` of `{1}`",
               decl.params[open - solved.begin()].name.text, decl.full_name)
        .Note({}, "write the type arguments, or give the value a type");
    return context.types.Error();
  }
  return ApplyType(context, body.scope, decl, solved, span);
}

Statements StoreAll(Body& body, const std::vector<Field>& fields,
                    Initialisers& given) {
  Statements values;
  for (auto [field, value] : llvm::zip(given.fields, given.values)) {
    const Type* type = fields[field].type;
    values.push_back(Store(Coerce(body, ValueOf(body, value, type), type)));
  }
  return values;
}

Expr* MakeStruct(Body& body, const Path& path,
                 llvm::ArrayRef<ast::FieldInit> written, const Type* hint,
                 Span span) {
  ast::List<ast::Field> declared = path.decl->struct_syntax->fields;
  std::optional<Initialisers> given = MatchFields(
      body, declared, written, "struct `" + path.decl->full_name + "`");
  if (!given) return body.make.Error(span);
  const Type* type = ChooseType(body, path, declared, *given, hint, span);
  if (type->IsError()) return body.make.Error(span);

  const std::vector<Field>& fields = MembersOf(body.context, type).fields;
  if (fields.size() != declared.size()) {
    return body.Fail(span, "`{0}` is used in its own declaration", type);
  }
  for (uint32_t field = 0; field < fields.size(); ++field) {
    if (!CheckFieldVisible(body, type, field, span)) break;
  }
  Statements values = StoreAll(body, fields, *given);
  std::vector<bool> is_given(fields.size());
  for (uint32_t field : given->fields) is_given[field] = true;

  for (auto [position, field] : llvm::enumerate(fields)) {
    if (is_given[position]) continue;
    Expr* zero = FindZero(body, field.type, span);
    if (!zero) {
      return body.Fail(span,
                       "the field `{0}` must be given, since `{1}` has no zero",
                       field.name, field.type);
    }
    given->fields.push_back(position);
    values.push_back(zero);
  }
  return body.make.Struct(type, given->fields, values, span);
}

uint32_t VariantIndex(const Path& path, llvm::StringRef name) {
  return path.decl->positions.lookup(name);
}

Expr* BuildVariant(Body& body, const Path& path, uint32_t index,
                   Initialisers& given, const Type* hint, Span span) {
  const ast::Variant& declared = path.decl->enum_syntax->variants[index];
  if (given.values.size() != declared.fields.size()) {
    return body.Fail(
        span, "`{0}.{1}` holds {2} value{3}, found {4}", path.decl->full_name,
        declared.name.text, declared.fields.size(),
        declared.fields.size() == 1 ? "" : "s", given.values.size());
  }
  const Type* type = ChooseType(body, path, declared.fields, given, hint, span);
  if (type->IsError()) return body.make.Error(span);
  const Members& members = MembersOf(body.context, type);
  if (index >= members.variants.size()) {
    return body.Fail(span, "`{0}` is used in its own declaration", type);
  }
  const Variant& variant = members.variants[index];
  if (!path.decl->has_payload) {
    return body.make.Scalar(
        path.decl->IsCodeset() ? members.representation : type, variant.number,
        span);
  }

  // Payloads are evaluated as written, and stored as declared.
  Statements values = StoreAll(body, variant.fields, given);
  Statements before;
  Statements payloads(values.size());
  bool is_in_order = llvm::is_sorted(given.fields);
  for (auto [field, value] : llvm::zip(given.fields, values)) {
    payloads[field] = is_in_order ? value : body.Hold(value, before);
  }
  return body.make.After(
      before, body.make.Op(Operation::kVariant, type, payloads, span, index));
}

}  // namespace

Expr* CheckStructLiteral(Body& body, const ast::StructExpr& syntax,
                         const Type* hint) {
  std::optional<Path> path = ResolvePath(body, *syntax.path);
  if (path && path->IsError()) return body.make.Error(syntax.span);
  if (path && path->decl && path->decl->struct_syntax) {
    return MakeStruct(body, *path, syntax.fields, hint, syntax.span);
  }
  if (path) {
    return body.Fail(syntax.path->span, "`{0}` is not a struct", path->Name());
  }
  const auto* member = llvm::dyn_cast<ast::MemberExpr>(syntax.path);
  if (member) path = ResolvePath(body, *member->base);
  if (!path) {
    if (!CheckExpr(body, *syntax.path)->type->IsError()) {
      body.context.Error(syntax.path->span, "this is not the name of a struct");
    }
    return body.make.Error(syntax.span);
  }
  if (!HasVariant(*path, member->name.text)) {
    return ReportNoMember(body, *path, member->name);
  }
  uint32_t index = VariantIndex(*path, member->name.text);
  std::optional<Initialisers> given = MatchFields(
      body, path->decl->enum_syntax->variants[index].fields, syntax.fields,
      "`" + path->decl->full_name + "." + member->name.text.str() + "`");
  if (!given) return body.make.Error(syntax.span);
  return BuildVariant(body, *path, index, *given, hint, syntax.span);
}

Expr* CheckBraces(Body& body, const ast::BraceExpr& syntax, const Type* hint) {
  const Type* type = hint ? hint->WithoutOptional() : nullptr;
  if (type && type->IsError()) return body.make.Error(syntax.span);
  if (!type || !type->Is(TypeKind::kStruct) || IsLibraryType(type, "HashMap")) {
    return CheckMapLiteral(body, syntax, type);
  }
  if (syntax.entries.empty() && StartsEmpty(type)) {
    return MakeDefault(body, type, syntax.span);
  }
  llvm::SmallVector<ast::FieldInit> written;
  for (const auto& [key, value] : syntax.entries) {
    const auto* name = llvm::dyn_cast<ast::NameExpr>(key);
    if (!name) {
      return body.Fail(key->span, "expected the name of a field of `{0}`",
                       type);
    }
    written.push_back({{name->name, name->span}, value});
  }
  return MakeStruct(body, {.type = type, .decl = type->decl}, written, nullptr,
                    syntax.span);
}

Expr* CheckTuple(Body& body, const ast::TupleExpr& syntax, const Type* hint) {
  const Type* wanted = hint ? hint->WithoutOptional() : body.types.Void();
  bool has_types = wanted->decl && wanted->decl->is_tuple &&
                   wanted->args.size() == syntax.elements.size();
  Statements values;
  TypeList types;
  for (auto [position, element] : llvm::enumerate(syntax.elements)) {
    const Type* type = has_types ? wanted->args[position] : nullptr;
    Expr* value = CheckValue(body, *element, wanted->IsError() ? wanted : type);
    if (type && CoercionCost(body.context, value, type)) {
      value = Coerce(body, value, type);
    }
    values.push_back(Consume(body, value));
    types.push_back(value->type);
  }
  const Type* type = TupleOf(body.context, body.scope, types, syntax.span);
  if (type->IsError()) return body.make.Error(syntax.span);
  return body.make.Struct(type, InOrder(values.size()), values, syntax.span);
}

bool HasVariant(const Path& path, llvm::StringRef name) {
  return path.decl && path.decl->enum_syntax &&
         path.decl->positions.contains(name);
}

Expr* MakeVariant(Body& body, const Path& path, const ast::Name& name,
                  Arguments payloads, const Type* hint, Span span) {
  Initialisers given = {InOrder(payloads.size()), std::move(payloads)};
  return BuildVariant(body, path, VariantIndex(path, name.text), given, hint,
                      span);
}

}  // namespace refract::check
