#include "toolchain/check/calls/pointer_members.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/calls/apply.h"
#include "toolchain/check/exact.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/plain_data.h"

namespace refract::check {
namespace {

using enum AccessKind;

/// One call of a member. `type` is that of the receiver, or the one that is
/// written before the dot.
class PointerCall {
 public:
  PointerCall(Body& body, CallSite& site, const Type* type)
      : body_(body),
        make_(body.make),
        types_(body.types),
        site_(site),
        type_(type) {}

  template <AccessKind kKind, bool kIsVolatile>
  Expr* Plain() {
    if (!pointee()->IsWord()) {
      return body_.Fail(site_.span,
                        "`{0}` takes a pointer to a scalar, found `{1}`",
                        site_.name.text, type_);
    }
    AccessExpr* node = Touch(kKind, site_.args.size() - 1);
    node->access.is_volatile |= kIsVolatile;
    return node;
  }

  template <AccessKind kKind>
  Expr* Atomic() {
    return MakeAtomic(kKind);
  }

  Expr* Address() { return AddressOf(receiver()); }

  Expr* SameAs() {
    return make_.Binary(ast::BinaryOp::kEqual, Address(),
                        AddressOf(AnyPointer(1)), site_.span);
  }

  Expr* IsAligned() {
    Expr* align = ValueOf(body_, site_.args[1], types_.Usize());
    align = align->type->Is(TypeKind::kInt)
                ? make_.Convert(align, types_.Usize())
                : Operand(1, types_.Usize());
    return Library("pointerIsAligned", types_.Bool(),
                   {Opaque(receiver()), align});
  }

  Expr* OffsetFrom() {
    return Library("pointerDistance", types_.Int(),
                   {Opaque(receiver()), Sibling(1), Stride()});
  }

  Expr* Advance() {
    return Library(
        "pointerAdvance", types_.Optional(type_),
        {Opaque(receiver()), Operand(1, types_.Int()), Sibling(2), Stride()});
  }

  Expr* Offset() {
    return make_.CallBuiltin(Builtin::kStep, type_,
                             {receiver(), Operand(1, types_.Int()), Stride()},
                             site_.span);
  }

  Expr* ByteOffset() {
    return make_.CallBuiltin(Builtin::kOffset, type_,
                             {receiver(), Operand(1, types_.Int())},
                             site_.span);
  }

  Expr* At() { return IfAligned(AtUnchecked()); }

  Expr* AtUnchecked() {
    return make_.CallBuiltin(Builtin::kPointerAt, type_,
                             Operand(0, types_.Usize()), site_.span);
  }

  Expr* Cast() {
    Expr* cast = CastUnchecked();
    const Type* source = site_.args[0].value->type;
    if (cast->type->IsError() || !source->IsTypedPointer() ||
        AlignOf(pointee()) <= AlignOf(source->element())) {
      return cast;
    }
    body_.context
        .Error(site_.span, "`{0}` needs more alignment than `{1}` promises",
               pointee(), source)
        .Note({},
              "`castAligned` tests the address, and `castUnchecked` trusts it");
    return make_.Error(site_.span);
  }

  Expr* CastAligned() { return IfAligned(CastUnchecked()); }

  Expr* CastUnchecked() {
    Expr* source = AnyPointer(0);
    const Type* from = source->type;
    if (from->IsError()) return source;
    if (from->IsTypedPointer() && type_->HasMode(kPointerMut) &&
        !from->HasMode(kPointerMut)) {
      return body_.Fail(site_.span, "a cast cannot add `mut` to `{0}`", from);
    }
    if (from->HasMode(kPointerVolatile) && !type_->HasMode(kPointerVolatile)) {
      return body_.Fail(site_.span, "a cast cannot drop `volatile` from `{0}`",
                        from);
    }
    return As(type_, source);
  }

 private:
  const Type* pointee() const { return type_->element(); }
  Expr* receiver() const { return site_.args.front().value; }
  uint32_t AlignOf(const Type* type) {
    return LayoutOf(body_.context, type).align;
  }
  Expr* Stride() {
    return make_.Int(LayoutOf(body_.context, pointee()).size, site_.span);
  }

  Expr* Operand(size_t position, const Type* type) {
    return Pass(body_, site_.args[position], type, ast::ParamMode::kBorrow);
  }

  Expr* AnyPointer(size_t position) {
    Expr* value = ValueOf(body_, site_.args[position]);
    if (value->type->Is(TypeKind::kPtr) || value->type->IsError()) return value;
    return body_.Fail(value->span, "expected a pointer, found `{0}`",
                      value->type);
  }

  /// A pointer to the same type as the receiver, with any modes.
  Expr* Sibling(size_t position) {
    Expr* value = AnyPointer(position);
    if (value->type->IsError() || value->type->args == type_->args)
      return Opaque(value);
    return body_.Fail(value->span, "expected a pointer to `{0}`, found `{1}`",
                      pointee(), value->type);
  }

  Expr* As(const Type* type, Expr* value) {
    if (value->type->IsError()) return value;
    return make_.Op(Operation::kAlias, type, value, site_.span);
  }
  Expr* Opaque(Expr* pointer) { return As(types_.Ptr(), pointer); }

  Expr* AddressOf(Expr* pointer) {
    return make_.CallBuiltin(Builtin::kAddress, types_.Usize(), pointer,
                             site_.span);
  }

  Expr* Library(llvm::StringRef name, const Type* result,
                llvm::ArrayRef<Expr*> args) {
    return As(result, CallLibrary(body_, name, args, site_.span));
  }

  Expr* IfAligned(Expr* pointer) {
    Expr* align =
        make_.Scalar(types_.Usize(), exact::Of(AlignOf(pointee())), site_.span);
    return Library("pointerIfAligned", types_.Optional(type_),
                   {Opaque(pointer), align});
  }

  /// An access whose values are the first `count` arguments after the receiver.
  AccessExpr* Touch(AccessKind kind, size_t count) {
    Statements operands = {receiver()};
    for (size_t position = 1; position <= count; ++position) {
      operands.push_back(Operand(position, pointee()));
    }
    return MakeAccess(body_, kind, kind == kStore ? types_.Void() : pointee(),
                      operands, site_.span);
  }

  Expr* MakeAtomic(AccessKind kind) {
    if (!pointee()->Is(TypeKind::kInt) ||
        !llvm::is_contained({8U, 16U, 32U, 64U}, pointee()->size)) {
      return body_.Fail(
          site_.span,
          "an atomic is an integer of 8, 16, 32 or 64 bits, not `{0}`",
          pointee());
    }
    AccessExpr* node = Touch(kind, site_.args.size() - 2);
    std::optional<MemoryOrder> order = ReadOrder(kind);
    if (!order) return make_.Error(site_.span);
    node->access.order = *order;
    return node;
  }

  std::optional<MemoryOrder> ReadOrder(AccessKind kind) {
    Argument& arg = site_.args.back();
    Expr* value = ValueOf(body_, arg);
    if (value->type->IsError()) return std::nullopt;
    const auto* variant = llvm::dyn_cast<ConstantExpr>(value);
    if (!variant || !IsLibraryType(value->type, "AtomicOrder") ||
        !llvm::isa_and_present<ast::MemberExpr>(arg.syntax)) {
      body_.context.Error(
          arg.span,
          "the order must be a variant of `AtomicOrder`, written here");
      return std::nullopt;
    }
    uint64_t number = variant->bits->getZExtValue();
    auto order = static_cast<MemoryOrder>(number);
    bool is_both = order == MemoryOrder::kAcquireRelease;
    if ((kind == kLoad && (is_both || order == MemoryOrder::kRelease)) ||
        (kind == kStore && (is_both || order == MemoryOrder::kAcquire))) {
      body_.context.Error(arg.span, "`{0}` cannot have the order `{1}`",
                          site_.name.text,
                          value->type->members.variants[number].name);
      return std::nullopt;
    }
    return order;
  }

  Body& body_;
  TreeBuilder& make_;
  TypeStore& types_;
  CallSite& site_;
  const Type* type_;
};

enum class Needs : uint8_t {
  kNothing,
  /// A `Ptr<mut T>`.
  kMut,
  /// That the calling file imports `std.raw`.
  kRaw,
};

struct Member {
  llvm::StringLiteral name;
  /// Besides the receiver.
  size_t argument_count;
  Needs needs;
  Expr* (PointerCall::*call)();
  bool is_property = false;
};

constexpr auto kMembers = std::to_array<Member>({
    {"load", 0, Needs::kNothing, &PointerCall::Plain<kLoad, false>},
    {"store", 1, Needs::kMut, &PointerCall::Plain<kStore, false>},
    {"readVolatile", 0, Needs::kNothing, &PointerCall::Plain<kLoad, true>},
    {"writeVolatile", 1, Needs::kMut, &PointerCall::Plain<kStore, true>},
    {"addr", 0, Needs::kNothing, &PointerCall::Address, /*is_property=*/true},
    {"sameAs", 1, Needs::kNothing, &PointerCall::SameAs},
    {"isAligned", 1, Needs::kNothing, &PointerCall::IsAligned},
    {"offsetFrom", 1, Needs::kNothing, &PointerCall::OffsetFrom},
    {"advance", 2, Needs::kNothing, &PointerCall::Advance},
    {"offset", 1, Needs::kRaw, &PointerCall::Offset},
    {"wrappingOffset", 1, Needs::kRaw, &PointerCall::Offset},
    {"byteOffset", 1, Needs::kRaw, &PointerCall::ByteOffset},
    {"atomicLoad", 1, Needs::kNothing, &PointerCall::Atomic<kLoad>},
    {"atomicStore", 2, Needs::kMut, &PointerCall::Atomic<kStore>},
    {"atomicSwap", 2, Needs::kMut, &PointerCall::Atomic<kSwap>},
    {"atomicAdd", 2, Needs::kMut, &PointerCall::Atomic<kAdd>},
    {"atomicSub", 2, Needs::kMut, &PointerCall::Atomic<kSubtract>},
    {"atomicAnd", 2, Needs::kMut, &PointerCall::Atomic<kAnd>},
    {"atomicOr", 2, Needs::kMut, &PointerCall::Atomic<kOr>},
    {"atomicXor", 2, Needs::kMut, &PointerCall::Atomic<kXor>},
    {"atomicCompareExchange", 3, Needs::kMut,
     &PointerCall::Atomic<kCompareExchange>},
});

constexpr auto kMakers = std::to_array<Member>({
    {"at", 1, Needs::kRaw, &PointerCall::At},
    {"atUnchecked", 1, Needs::kRaw, &PointerCall::AtUnchecked},
    {"cast", 1, Needs::kRaw, &PointerCall::Cast},
    {"castAligned", 1, Needs::kRaw, &PointerCall::CastAligned},
    {"castUnchecked", 1, Needs::kRaw, &PointerCall::CastUnchecked},
});

bool ImportsRaw(const Body& body) {
  auto raw = body.context.modules.find("std.raw");
  return raw != body.context.modules.end() &&
         (raw->second == body.module().whole ||
          body.module().imports.contains(raw->second));
}

/// Reports a call that is not written as `member` wants.
bool CheckUse(Body& body, const Member& member, const Type* type,
              const CallSite& site) {
  Context& context = body.context;
  size_t count = site.args.size() - (site.has_receiver ? 1 : 0);
  if (site.is_property != member.is_property) {
    ReportCallForm(body, site);
  } else if (count != member.argument_count || !site.type_args.empty()) {
    context.Error(site.span,
                  "`{0}` takes {1} argument{2}, and no type arguments",
                  member.name, member.argument_count,
                  member.argument_count == 1 ? "" : "s");
  } else if (member.needs == Needs::kMut && !type->HasMode(kPointerMut)) {
    context.Error(site.span, "cannot write through a read-only pointer")
        .Note({}, "`{0}` takes a `Ptr<mut T>`, and this is `{1}`", member.name,
              NameOf(type));
  } else if (member.needs == Needs::kRaw && !ImportsRaw(body)) {
    SuggestImport(
        context.Error(site.name.span,
                      "`{0}` is unchecked, so this file must import `std.raw`",
                      member.name),
        "std.raw");
  } else {
    return true;
  }
  return false;
}

Expr* CallFrom(Body& body, llvm::ArrayRef<Member> members, const Type* type,
               CallSite& site) {
  const Member* member = llvm::find_if(
      members, [&](const Member& each) { return each.name == site.name.text; });
  if (member == members.end()) return nullptr;
  if (!CheckUse(body, *member, type, site)) return body.make.Error(site.span);
  return (PointerCall(body, site, type).*member->call)();
}

}  // namespace

Expr* CallPointerMember(Body& body, CallSite& site) {
  return CallFrom(body, kMembers, site.args.front().value->type, site);
}

Expr* MakePointer(Body& body, const Type* type, CallSite& site) {
  return CallFrom(body, kMakers, type, site);
}

std::vector<llvm::StringRef> PointerMemberNames() {
  auto names = llvm::map_range(
      kMembers, [](const Member& member) { return member.name; });
  return {names.begin(), names.end()};
}

}  // namespace refract::check
