// Reading and assigning variables, globals, fields and elements.
//
// The right side of an assignment may grow the vector that is stored into. So a
// place is evaluated in two steps: first what the source computes, which is its
// references and indexes, and only at the access the checks and the addresses.

#include <utility>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/mir/body_builder.h"

namespace refract::mir {
namespace {

using check::Builtin;

Instr GlobalInstr(Op op, const Global* global, Operands operands = {}) {
  Instr instr = MakeInstr(op, operands);
  instr.global = global;
  return instr;
}

/// Whether `expr` is a flat struct whose fields lie in what holds it.
bool IsFlatInPlace(const check::Expr* expr) {
  const auto* part = llvm::dyn_cast<check::OperationExpr>(expr);
  if (!part || !expr->type->members.is_flat) return false;
  check::TypeKind holder = part->operands.empty()
                               ? check::TypeKind::kVoid
                               : part->operands[0]->type->kind;
  if (part->operation == check::Operation::kField) {
    return holder == check::TypeKind::kStruct;
  }
  return part->operation == check::Operation::kElement &&
         (holder == check::TypeKind::kVec || holder == check::TypeKind::kSlice);
}

}  // namespace

BodyBuilder::Place BodyBuilder::PlaceOf(const check::Expr* expr) {
  if (const auto* local = llvm::dyn_cast<check::LocalExpr>(expr)) {
    Mark(local->moves ? Op::kMarkMoved : Op::kMarkRead, *local->variable,
         local->span);
    return PlaceOfVariable(*local);
  }
  Place place = {.type = TypeOf(expr), .span = expr->span};
  const auto* part = llvm::dyn_cast<check::OperationExpr>(expr);
  if (expr->type->IsError()) {
    emit_.Unreachable();
  } else if (const auto* read = llvm::dyn_cast<check::GlobalExpr>(expr)) {
    place.kind = Place::Kind::kGlobal;
    place.global = &module_.GlobalFor(*read->global);
  } else if (part && part->operation == check::Operation::kField) {
    place.kind = Place::Kind::kField;
    place.base = std::make_unique<Place>(BaseOf(part->operands[0]));
    place.field = part->index;
  } else if (part && part->operation == check::Operation::kElement) {
    place.kind = Place::Kind::kElement;
    place.base = std::make_unique<Place>(BaseOf(part->operands[0]));
    place.local = Snapshot(part->operands[1]);
  } else {
    place.local = Value(expr);
  }
  return place;
}

BodyBuilder::Place BodyBuilder::BaseOf(const check::Expr* expr) {
  if (expr->type->IsValueArray() || IsFlatInPlace(expr)) return PlaceOf(expr);
  return {.type = TypeOf(expr), .span = expr->span, .local = Snapshot(expr)};
}

BodyBuilder::Place BodyBuilder::PlaceOfVariable(const check::LocalExpr& expr) {
  Place place = {.type = TypeOf(&expr), .span = expr.span};
  if (std::optional<uint32_t> field = expr.variable->capture) {
    place.kind = Place::Kind::kField;
    place.field = *field;
    place.base = std::make_unique<Place>(
        Place{.type = emit_.function().params[0].type, .local = 0});
  } else {
    place.local = LocalOf(*expr.variable);
  }
  return place;
}

LocalId BodyBuilder::Load(const Place& place) {
  if (!emit_.IsReachable()) return kNoLocal;
  switch (place.kind) {
    case Place::Kind::kLocal:
      return place.local;
    case Place::Kind::kGlobal:
      return emit_.Value(place.type, GlobalInstr(Op::kGetGlobal, place.global));
    case Place::Kind::kField:
      return emit_.Value(place.type, Op::kGetField, Load(*place.base),
                         place.field);
    case Place::Kind::kElement: {
      Slot slot = SlotOf(place);
      return emit_.Value(place.type, Op::kGetElement,
                         {slot.container, slot.index});
    }
  }
  llvm_unreachable("unknown kind of place");
}

void BodyBuilder::Store(const Place& place, LocalId value) {
  if (!emit_.IsReachable()) return;
  switch (place.kind) {
    case Place::Kind::kLocal:
      emit_.Assign(place.local, value);
      break;
    case Place::Kind::kGlobal:
      emit_.Effect(GlobalInstr(Op::kSetGlobal, place.global, value));
      break;
    case Place::Kind::kField:
      emit_.Effect(Op::kSetField, {Load(*place.base), value}, place.field);
      break;
    case Place::Kind::kElement: {
      Slot slot = SlotOf(place);
      emit_.Effect(Op::kSetElement, {slot.container, slot.index, value});
      break;
    }
  }
}

LocalId BodyBuilder::ViewOf(const Place& array) {
  if (!emit_.IsReachable() || array.type->kind != TypeKind::kArray) {
    return Load(array);
  }
  const Type* view = types_.View(array.type->element);
  switch (array.kind) {
    case Place::Kind::kLocal: {
      LocalId storage = array.local;
      if (!emit_.function().locals[storage].is_variable) {
        storage = emit_.NewLocal(array.type, /*is_variable=*/true);
        emit_.Assign(storage, array.local);
      }
      return emit_.Value(view, Op::kLocalView, storage);
    }
    case Place::Kind::kGlobal:
      return emit_.Value(view, GlobalInstr(Op::kGlobalView, array.global));
    case Place::Kind::kField:
      return emit_.Value(view, Op::kFieldView, Load(*array.base), array.field);
    case Place::Kind::kElement: {
      Slot slot = SlotOf(array);
      return emit_.Value(view, Op::kElementView, {slot.container, slot.index});
    }
  }
  llvm_unreachable("unknown kind of place");
}

BodyBuilder::Slot BodyBuilder::SlotOf(const Place& element) {
  llvm::SaveAndRestore span(emit_.span, element.span);
  const Type* type = element.base->type;
  LocalId container = ViewOf(*element.base);
  LocalId length = LengthOf(type, container);
  if (type->kind != TypeKind::kSlice) {
    Failure failure = type->kind == TypeKind::kVec ? Failure::kVecIndex
                                                   : Failure::kArrayIndex;
    return {container, CheckIndex(failure, element.local, length)};
  }

  // The vector may have shrunk since the slice was cut.
  LocalId index = CheckIndex(Failure::kSliceIndex, element.local, length);
  const Type* vec_type = types_.Vec(type->element);
  LocalId vec = emit_.Builtin(vec_type, Builtin::kSliceVec, container);
  LocalId offset =
      emit_.Builtin(types_.Int(), Builtin::kSliceOffset, container);
  index = emit_.Value(types_.Int(), Op::kExactAdd, {offset, index});
  return {vec, CheckIndex(Failure::kVecIndex, index, LengthOf(vec_type, vec))};
}

LocalId BodyBuilder::CheckIndex(Failure failure, LocalId index,
                                LocalId length) {
  emit_.Check(failure, {IsWithin(Op::kLess, index, length), index, length});
  return emit_.Convert(types_.Int(), index);
}

LocalId BodyBuilder::LengthOf(const Type* type, LocalId container) {
  switch (type->kind) {
    case TypeKind::kArray:
      return emit_.Integer(types_.Int(), type->length);
    case TypeKind::kVec:
      return emit_.Builtin(types_.Int(), Builtin::kVecLength, container);
    case TypeKind::kSlice:
      return emit_.Builtin(types_.Int(), Builtin::kSliceLength, container);
    default:
      return emit_.Builtin(types_.Int(), Builtin::kViewLength, container);
  }
}

LocalId BodyBuilder::Slice(const check::OperationExpr& expr) {
  llvm::SmallVector<LocalId, 4> operands = Values(expr.operands);
  const Type* source = TypeOf(expr.operands[0]);
  const Type* integer = types_.Int();
  LocalId vec = operands[0];
  LocalId start = operands[1];
  LocalId end = operands[2];
  if (expr.index == 1) {
    end = emit_.Value(integer, Op::kAdd, {end, emit_.Integer(integer, 1)});
  }

  LocalId limit = LengthOf(source, vec);
  emit_.Check(Failure::kSliceRange,
              {IsWithin(Op::kLessEqual, end, limit), start, end, limit});
  emit_.Check(Failure::kSliceRange,
              {IsWithin(Op::kLessEqual, start, end), start, end, limit});
  LocalId length = emit_.Value(integer, Op::kSubtract, {end, start});
  if (source->kind == TypeKind::kSlice) {
    LocalId offset = emit_.Builtin(integer, Builtin::kSliceOffset, vec);
    start = emit_.Value(integer, Op::kExactAdd, {offset, start});
    vec = emit_.Builtin(types_.Vec(source->element), Builtin::kSliceVec, vec);
  }
  return emit_.Value(TypeOf(&expr), Op::kMakeSlice, {vec, start, length});
}

void BodyBuilder::Assign(const check::AssignExpr& expr) {
  // Being assigned as a whole is no use of a variable.
  const auto* local = llvm::dyn_cast<check::LocalExpr>(expr.target);
  Place place =
      local && !expr.current ? PlaceOfVariable(*local) : PlaceOf(expr.target);
  if (expr.current) Bind(*expr.current, Load(place));
  Store(place, Value(expr.value));
  if (local) Mark(Op::kMarkAssigned, *local->variable, local->span);
}

}  // namespace refract::mir
