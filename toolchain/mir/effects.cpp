#include "toolchain/mir/effects.h"

#include "llvm/Support/xxhash.h"

namespace refract::mir {
namespace {

using check::Builtin;

const Type& BaseType(const Function& function, const Instr& instr) {
  return *function.locals[instr.operands[0]].type;
}

/// Whether references to a container's elements point into a vector's buffer.
bool LendsBuffer(const Type& container) {
  return container.kind == TypeKind::kVec &&
         (container.element->kind == TypeKind::kFlat ||
          container.element->kind == TypeKind::kArray);
}

bool HoldsReferences(const Type& container) {
  return container.element->is_counted && !LendsBuffer(container);
}

bool HoldsReference(const Field& field) {
  return field.type->is_counted && !field.embedded;
}

// Moving and swapping slots drops nothing, and neither does a new buffer unless
// something points into the old one.
bool DropsElements(const Function& function, const Instr& instr) {
  switch (instr.builtin) {
    case Builtin::kVecReallocate:
      return LendsBuffer(BaseType(function, instr));
    case Builtin::kVecTake:
    case Builtin::kVecDrop:
      return HoldsReferences(BaseType(function, instr));
    default:
      return false;
  }
}

// Two classes with one hash would only be taken for one, which is safe. The top
// bit stays clear, since a `DenseMap` reserves the greatest keys.
Location LocationNamed(llvm::StringRef name, uint32_t part) {
  return (llvm::xxh3_64bits(name) >> 2) + part;
}

}  // namespace

Origin OriginOf(const Instr& instr) {
  switch (instr.op) {
    case Op::kConstant:
    case Op::kLocalView:
    case Op::kGlobalView:
      return Origin::kStatic;
    case Op::kMakeVariant:
    case Op::kMakeStruct:
      return instr.operands.empty() ? Origin::kStatic : Origin::kFresh;
    case Op::kDynValue:
      return Origin::kCaller;
    case Op::kCall:
      // A struct from C is owned elsewhere.
      return instr.callee->linkage == Linkage::kForeign ? Origin::kCaller
                                                        : Origin::kFresh;
    case Op::kCopy:
    case Op::kSome:
    case Op::kUnwrap:
    case Op::kMakeSlice:
      return Origin::kSame;
    case Op::kGetField:
    case Op::kFieldView:
    case Op::kGetPayload:
    case Op::kGetElement:
    case Op::kElementView:
    case Op::kGetGlobal:
      return Origin::kPart;
    case Op::kBuiltin:
      return EffectOf(instr.builtin) == check::BuiltinEffect::kBorrows
                 ? Origin::kPart
                 : Origin::kFresh;
    default:
      return Origin::kFresh;
  }
}

bool Consumes(const Function& function, const Instr& instr, size_t position) {
  switch (instr.op) {
    case Op::kMakeStruct:
      return HoldsReference(
          function.locals[instr.result].type->fields[position]);
    case Op::kMakeVariant:
    case Op::kMakeArray:
      return true;
    case Op::kSetField:
    case Op::kSetElement:
    case Op::kSetGlobal:
      return position + 1 == instr.operands.size() &&
             OverwritesReference(function, instr);
    case Op::kCall:
      return position < instr.callee->params.size() &&
             instr.callee->params[position].is_owned;
    case Op::kBuiltin:
      return ConsumesOperand(instr.builtin, position);
    default:
      return false;
  }
}

bool MakesObject(const Function& function, const Instr& instr) {
  switch (instr.op) {
    case Op::kMakeStruct:
    case Op::kMakeVariant:
    case Op::kMakeArray:
      return !instr.operands.empty() &&
             function.locals[instr.result].type->is_counted;
    case Op::kBuiltin:
      return instr.builtin == Builtin::kVecNew;
    case Op::kCall:
      return instr.callee->fills_result;
    default:
      return false;
  }
}

bool SharesBlock(const Function& function, const Instr& instr) {
  switch (instr.op) {
    case Op::kGetField:
      return BaseType(function, instr).fields[instr.index].embedded;
    case Op::kFieldView:
      return true;
    case Op::kElementView:
      return BaseType(function, instr).kind == TypeKind::kView;
    case Op::kBuiltin:
      return instr.builtin == Builtin::kSliceVec;
    default:
      return OriginOf(instr) == Origin::kSame;
  }
}

bool Exposes(const Instr& instr) {
  if (instr.op != Op::kBuiltin) {
    return instr.op == Op::kMakeDyn || instr.op == Op::kCallDyn ||
           instr.op == Op::kAccess || instr.op == Op::kAssembly;
  }
  switch (instr.builtin) {
    case Builtin::kViewData:
    case Builtin::kStructData:
    case Builtin::kIsCounted:
    case Builtin::kKeep:
    case Builtin::kStore:
    case Builtin::kBitCast:
      return true;
    default:
      return false;
  }
}

Location GlobalLocation(const Global& global) {
  return LocationNamed(global.symbol, 0);
}

Location FieldLocation(const Type& type, uint32_t field) {
  return LocationNamed(type.unique_name, field);
}

Location ElementLocation(const Type& container) {
  // No struct has this many fields. A slice's slots are those of its vector.
  constexpr uint32_t kVecSlots = 0xFFFF'FFF0;
  return LocationNamed(
      container.element->unique_name,
      container.kind == TypeKind::kView ? kVecSlots + 1 : kVecSlots);
}

std::optional<Location> LocationRead(const Function& function,
                                     const Instr& instr) {
  switch (instr.op) {
    case Op::kGetGlobal:
      if (instr.global->is_constant) return std::nullopt;
      return GlobalLocation(*instr.global);
    case Op::kGetField: {
      const Type& owner = BaseType(function, instr);
      if (!HoldsReference(owner.fields[instr.index])) return std::nullopt;
      return FieldLocation(owner, instr.index);
    }
    case Op::kBuiltin:
      if (instr.builtin != Builtin::kVecGet) return std::nullopt;
      [[fallthrough]];
    case Op::kGetElement:
    case Op::kElementView:
      return ElementLocation(BaseType(function, instr));
    default:
      return std::nullopt;
  }
}

bool OverwritesReference(const Function& function, const Instr& instr) {
  switch (instr.op) {
    case Op::kSetGlobal:
      return instr.global->type->is_counted;
    case Op::kSetField:
      return HoldsReference(BaseType(function, instr).fields[instr.index]);
    case Op::kSetElement:
      return HoldsReferences(BaseType(function, instr));
    default:
      return false;
  }
}

std::optional<Location> LocationChanged(const Function& function,
                                        const Instr& instr) {
  if (instr.op == Op::kBuiltin ? !DropsElements(function, instr)
                               : !OverwritesReference(function, instr)) {
    return std::nullopt;
  }
  if (instr.op == Op::kSetGlobal) return GlobalLocation(*instr.global);
  const Type& base = BaseType(function, instr);
  return instr.op == Op::kSetField ? FieldLocation(base, instr.index)
                                   : ElementLocation(base);
}

}  // namespace refract::mir
