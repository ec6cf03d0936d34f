// The answers to the queries of `std.reflect` and `std.hash`.

#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"
#include "toolchain/check/body/patterns.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/calls/queries.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/plain_data.h"

namespace refract::check::answer {
namespace {

Expr* Text(Body& body, llvm::StringRef text, Span span) {
  return body.make.Text(text.copy(body.context.program.arena), span);
}

/// `known` has the enums that were met. One that holds itself needs a block.
bool Owns(Context& context, const Type* type,
          llvm::DenseMap<const Type*, bool>& known) {
  type = type->WithoutOptional();
  if (IsPlainData(context, type) || type->Is(TypeKind::kDyn)) return false;
  if (type->Is(TypeKind::kArray)) return !type->IsValueArray();
  if (!type->Is(TypeKind::kEnum)) return true;
  if (auto [entry, is_new] = known.try_emplace(type, true); !is_new) {
    return entry->second;
  }
  for (const Variant& variant : MembersOf(context, type).variants) {
    for (const Field& field : variant.fields) {
      if (field.type->WithoutOptional()->Is(TypeKind::kStruct) ||
          Owns(context, field.type, known)) {
        return true;
      }
    }
  }
  return known[type] = false;
}

/// What lies in place is hashed in turn, and the rest only named.
uint64_t Fingerprint(Context& context, const Type* type) {
  const Members& members = MembersOf(context, type);
  const bool is_plain = IsPlainData(context, type);
  std::string text = type->decl ? "" : NameOf(type);
  llvm::raw_string_ostream out(text);
  auto describe = [&](const Field& field) {
    out << ' ' << field.name << ':';
    if (IsPlainData(context, field.type)) {
      out << Fingerprint(context, field.type);
    } else {
      out << NameOf(field.type);
    }
  };
  llvm::for_each(members.fields, describe);
  for (const Variant& variant : members.variants) {
    out << " |" << variant.name << '=' << variant.number;
    llvm::for_each(variant.fields, describe);
  }
  if (is_plain) {
    const PlainLayout& layout = LayoutOf(context, type);
    out << " /" << layout.size << '/' << layout.align;
    for (uint32_t offset : layout.offsets) out << '@' << offset;
  } else {
    out << " *" << context.target.pointer_bits;
  }
  return llvm::xxh3_64bits(text);
}

/// Whether each pattern of its bytes is one value of it.
bool IsAllBits(Context& context, const Type* type) {
  if (!IsPlainData(context, type)) return false;
  const uint32_t size = LayoutOf(context, type).size;
  if (type->IsNumber()) return type->size == size * 8;
  if (type->Is(TypeKind::kArray)) return IsAllBits(context, type->element());
  if (!HasFixedLayout(type)) return type->decl && type->decl->is_vector;
  uint32_t covered = 0;
  for (const Field& field : type->members.fields) {
    if (!IsAllBits(context, field.type)) return false;
    covered += LayoutOf(context, field.type).size;
  }
  return covered == size;
}

/// The parts of a table or a handle are not its value.
bool HasHashableParts(const Type* type) {
  return type->decl && !type->decl->is_handle &&
         !IsLibraryType(type, "HashMap") && !IsLibraryType(type, "HashSet") &&
         !IsLibraryType(type, "VecDeque");
}

}  // namespace

Expr* AlignOf(Body& body, const Question& question) {
  const Type* type = question.types.front();
  if (!CheckPlainData(body.context, type, question.span))
    return body.make.Error(question.span);
  return body.make.Scalar(body.types.Usize(),
                          exact::Of(LayoutOf(body.context, type).align),
                          question.span);
}

Expr* OwnsMemory(Body& body, const Question& question) {
  llvm::DenseMap<const Type*, bool> known;
  return body.make.Bool(Owns(body.context, question.types.front(), known),
                        question.span);
}

Expr* TypeName(Body& body, const Question& question) {
  return Text(body, NameOf(question.types.front()), question.span);
}

Expr* LayoutFingerprint(Body& body, const Question& question) {
  return body.make.Scalar(
      body.types.Integer(64, /*is_signed=*/false),
      llvm::APInt(64, Fingerprint(body.context, question.types.front())),
      question.span);
}

Expr* SharedSize(Body& body, const Question& question) {
  Context& context = body.context;
  for (const Type* type : question.types) {
    if (IsAllBits(context, type)) continue;
    context.Error(question.span, "`{0}` cannot be transmuted", type)
        .Note({},
              "only numbers and vectors can, and arrays and `repr(C)` structs "
              "of those with no padding");
    return body.make.Error(question.span);
  }
  const Type* from = question.types.front();
  const Type* to = question.types.back();
  const uint32_t size = LayoutOf(context, from).size;
  if (size != LayoutOf(context, to).size) {
    return body.Fail(question.span, "`{0}` has {1} bytes, and `{2}` has {3}",
                     from, size, to, LayoutOf(context, to).size);
  }
  return body.make.Int(size, question.span);
}

Expr* CallerLocation(Body& body, const Question& question) {
  const Instance& instance = body.instance;
  const Span span = question.span;
  if (!instance.markers.is_tracked) {
    return body.Fail(span, "`callerLocation` is only for a `tracked fn`");
  }
  // The instance that a `dyn` call or C reaches knows no caller.
  Span call =
      instance.tracked_call.IsValid() ? instance.tracked_call : instance.span;
  const SourceManager& sources = body.context.tree.sources();
  Position at = sources.Locate(call);
  return CallLibrary(
      body, "sourceLocation",
      {Text(body, sources.StablePath(call.file), span),
       body.make.Int(at.line, span), body.make.Int(at.column, span)},
      span);
}

// Both arguments are parameters of the caller, so they may be read many times.
Expr* FeedParts(Body& body, const Question& question) {
  TreeBuilder& make = body.make;
  const Span span = question.span;
  Expr* hasher = ValueOf(body, question.site.args[0]);
  Expr* value = ValueOf(body, question.site.args[1]);
  if (!HasHashableParts(value->type)) {
    return body.Fail(span, "`{0}` has no structural hash", value->type);
  }
  auto feed = [&](Expr* part) {
    return CallLibrary(body, "feedHasher", {hasher, part}, span);
  };

  const Members& members = MembersOf(body.context, value->type);
  Statements statements;
  for (uint32_t field = 0; field < members.fields.size(); ++field) {
    statements.push_back(feed(make.Field(value, field, span)));
  }
  if (value->type->Is(TypeKind::kEnum)) {
    statements.push_back(feed(
        value->type->IsPlainEnum()
            ? make.Convert(value, members.representation)
            : make.Op(Operation::kTag, members.representation, value, span)));
  }
  for (auto [index, variant] : llvm::enumerate(members.variants)) {
    Statements payloads;
    for (uint32_t field = 0; field < variant.fields.size(); ++field) {
      payloads.push_back(feed(PayloadOf(body, value, index, field, span)));
    }
    if (payloads.empty()) continue;
    statements.push_back(make.If(IsVariant(body, value, index, span),
                                 make.Block(payloads, nullptr, span), nullptr,
                                 span));
  }
  return make.Block(statements, nullptr, span);
}

}  // namespace refract::check::answer
