#include "toolchain/check/members.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/constants.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// No reference, string or view is larger.
constexpr uint64_t kReferenceBytes = 24;

std::vector<Field> ResolveFields(Context& context, const TypeScope& scope,
                                 ast::List<ast::Field> syntax) {
  std::vector<Field> fields;
  llvm::StringSet<> names;
  for (const ast::Field& field : syntax) {
    if (!field.name.text.empty() && !names.insert(field.name.text).second) {
      context.Error(field.name.span, "the field `{0}` is declared twice",
                    field.name.text);
    }
    const Type* type = ResolveType(context, scope, *field.type);
    if (!CheckStorable(context, type, field.type->span, "a field")) {
      type = context.types.Error();
    }
    fields.push_back({field.name.text, type,
                      field.visibility == ast::Visibility::kUnmarked
                          ? ast::Visibility::kPrivate
                          : field.visibility});
  }
  return fields;
}

bool IsFlatField(const Type* type) {
  if (type->Is(TypeKind::kArray)) return type->element()->IsWord();
  return type->IsWord() || type->members.is_flat;
}

bool IsPackable(const Type* type) {
  if (type->Is(TypeKind::kStruct)) return type->decl->struct_syntax->is_packed;
  if (type->Is(TypeKind::kArray)) {
    const Type* element = type->element();
    return element->Is(TypeKind::kInt) && element->size == 8 &&
           !element->is_signed;
  }
  return type->IsWord() || type->IsError();
}

void CompleteStruct(Context& context, const TypeScope& scope,
                    const Type* type) {
  const ast::StructDecl& syntax = *type->decl->struct_syntax;
  Members& members = type->members;
  members.fields = ResolveFields(context, scope, syntax.fields);
  bool is_flat = true;
  for (auto [field, written] : llvm::zip(members.fields, syntax.fields)) {
    if (field.type->Is(TypeKind::kStruct) &&
        MembersOf(context, field.type).progress != Progress::kDone) {
      context
          .Error(written.type->span, "struct `{0}` contains itself", field.type)
          .Note({}, "hold it as `{0}?` or in a `Vec`", NameOf(field.type));
      field.type = context.types.Error();
    }
    if (syntax.is_packed && !IsPackable(field.type)) {
      context.Error(written.type->span,
                    "a packed struct cannot hold a field of type `{0}`",
                    field.type);
    }
    is_flat &= IsFlatField(field.type);
    members.bytes += BytesInPlace(field.type);
  }
  members.is_flat = is_flat;
  if (members.bytes > limits::kValueBytes) {
    context.Error(type->decl->span, "struct `{0}` is over the limit of {1} MiB",
                  type, limits::kValueBytes >> 20);
    members.bytes = 0;
  }
}

/// The narrowest standard integer that holds every entry of a codeset.
const Type* CodesetType(Context& context, llvm::ArrayRef<llvm::APInt> numbers) {
  bool is_signed = llvm::any_of(
      numbers, [](const llvm::APInt& number) { return number.isNegative(); });
  for (uint32_t bits : {8, 16, 32}) {
    const Type* type = context.types.Integer(bits, is_signed);
    if (llvm::all_of(numbers, [&](const llvm::APInt& number) {
          return exact::Fits(number, type);
        })) {
      return type;
    }
  }
  return context.types.Integer(64, is_signed);
}

const Type* ResolveRepresentation(Context& context, const TypeScope& scope,
                                  const ast::Type& syntax) {
  const Type* type = ResolveType(context, scope, syntax);
  if (type->Is(TypeKind::kInt)) return type;
  if (!type->IsError()) {
    context.Error(syntax.span,
                  "variants are numbered with an integer type, not `{0}`",
                  type);
  }
  return context.types.Int();
}

void CompleteEnum(Context& context, const TypeScope& scope, const Type* type) {
  const ast::EnumDecl& syntax = *type->decl->enum_syntax;
  Members& members = type->members;
  members.representation =
      syntax.representation
          ? ResolveRepresentation(context, scope, *syntax.representation)
          : context.types.Int();

  std::vector<llvm::APInt> numbers;
  llvm::APInt next = exact::Of(0);
  for (const ast::Variant& variant : syntax.variants) {
    if (variant.number) {
      next =
          EvaluateInteger(context, scope, *variant.number, "a variant's number")
              .value_or(next);
    }
    numbers.push_back(next);
    next = exact::Add(next, exact::Of(1));
  }
  if (syntax.is_codeset && !syntax.representation) {
    members.representation = CodesetType(context, numbers);
  }

  llvm::StringSet<> names;
  std::map<llvm::APSInt, llvm::StringRef> taken;
  for (auto [variant, number] : llvm::zip(syntax.variants, numbers)) {
    const ast::Name& name = variant.name;
    llvm::APInt bits = number.sextOrTrunc(members.representation->size);
    if (!names.insert(name.text).second) {
      context.Error(name.span, "`{0}` is declared twice", name.text);
    } else if (!exact::Fits(number, members.representation)) {
      context.Error(name.span, "the number of `{0}`, {1}, does not fit `{2}`",
                    name.text, exact::Text(number), members.representation);
    } else if (auto [first, is_new] = taken.emplace(bits, name.text);
               !is_new && !syntax.is_codeset) {
      context.Error(name.span, "`{0}` has the number {1}, as `{2}` has",
                    name.text, exact::Text(number), first->second);
    }
    members.variants.push_back(
        {name.text, bits, ResolveFields(context, scope, variant.fields)});
  }
}

std::optional<uint32_t> FindMember(const Type* type, llvm::StringRef name,
                                   size_t known) {
  if (known == 0) return std::nullopt;
  auto found = type->decl->positions.find(name);
  if (found == type->decl->positions.end() || found->second >= known) {
    return std::nullopt;
  }
  return found->second;
}

}  // namespace

std::optional<uint32_t> FindField(Context& context, const Type* type,
                                  llvm::StringRef name) {
  if (!type->Is(TypeKind::kStruct)) return std::nullopt;
  return FindMember(type, name, MembersOf(context, type).fields.size());
}

std::optional<uint32_t> FindVariant(Context& context, const Type* type,
                                    llvm::StringRef name) {
  return FindMember(type, name, MembersOf(context, type).variants.size());
}

const Members& MembersOf(Context& context, const Type* type) {
  Members& members = type->members;
  if (members.progress != Progress::kNotStarted || !type->decl) return members;
  members.progress = Progress::kStarted;
  const TypeDecl& decl = *type->decl;
  ++decl.instance_count;
  TypeScope scope = BindScope(*decl.module, decl.params, type->args);
  scope.owner = &decl;
  scope.self = type;
  // The library's own fields meet their bounds whenever its types do.
  scope.is_pattern = decl.module->is_library && !type->args.empty();
  if (decl.struct_syntax) {
    CompleteStruct(context, scope, type);
  } else {
    CompleteEnum(context, scope, type);
  }
  members.progress = Progress::kDone;
  return members;
}

uint64_t BytesInPlace(const Type* type) {
  switch (type->kind) {
    case TypeKind::kBool:
    case TypeKind::kChar:
    case TypeKind::kInt:
    case TypeKind::kFloat:
      return llvm::PowerOf2Ceil(llvm::divideCeil(type->size, 8));
    case TypeKind::kOptional:
      return type->element()->IsScalar() ? 2 * BytesInPlace(type->element())
                                         : kReferenceBytes;
    case TypeKind::kArray:
      return type->IsValueArray() ? BytesInPlace(type->element()) * type->size
                                  : kReferenceBytes;
    case TypeKind::kStruct:
      return type->members.is_flat ? type->members.bytes : kReferenceBytes;
    default:
      return kReferenceBytes;
  }
}

}  // namespace refract::check
