// A local that is assigned once is simply its LLVM values; the blocks come in
// reverse post-order, so those exist before any use. A variable, and any local
// of a type that stays in memory, lives in a slot of the frame. For a debugger
// every named local is stored in a slot as well.

#include "toolchain/lower/function.h"

#include <optional>
#include <utility>
#include <vector>

#include "llvm/Support/ErrorHandling.h"
#include "toolchain/lower/access.h"
#include "toolchain/lower/aggregates.h"
#include "toolchain/lower/assembly.h"
#include "toolchain/lower/builder.h"
#include "toolchain/lower/builtins.h"
#include "toolchain/lower/calls.h"
#include "toolchain/lower/cycles.h"
#include "toolchain/lower/debug_info.h"
#include "toolchain/lower/failures.h"
#include "toolchain/lower/numbers.h"

namespace refract::lower {
namespace {

using mir::LocalId;
using mir::Op;

/// `ReorderSums` takes this flag as its permission too.
llvm::Value* Relax(llvm::Value* result, const mir::Instr& instr) {
  auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(result);
  if (instr.is_relaxed && operation != nullptr) {
    operation->setHasAllowContract(true);
  }
  return result;
}

class BodyLowering {
 public:
  BodyLowering(Unit& unit, const mir::Function& source, DebugInfo* debug_info)
      : unit_(unit),
        source_(source),
        ir_(unit, unit.functions.at(&source)),
        values_(source.locals.size()),
        slots_(source.locals.size()) {
    if (debug_info != nullptr && source.span.IsValid()) {
      debug_.emplace(*debug_info, source, *unit.functions.at(&source));
    }
  }

  void Run();

 private:
  const mir::Type& TypeOf(LocalId local) const {
    return *source_.locals[local].type;
  }
  bool LivesInSlot(LocalId local);
  void MakeSlots();
  Operand Read(LocalId local);
  void Write(LocalId local, Value value);
  void MoveTo(mir::ScopeId scope, Span span);

  void LowerInstr(const mir::Instr& instr);
  /// `type` and `slot` are those of the result, if it has them.
  Value Evaluate(const mir::Instr& instr, llvm::ArrayRef<Operand> args,
                 const mir::Type* type, const Place& slot);
  Value Constant(const mir::Constant& constant, const Place& slot);
  Value Relocate(LocalId owner, const Operand& object);
  Place PlaceOf(const mir::Global& global);
  void LowerExit(const mir::Exit& exit);

  Unit& unit_;
  const mir::Function& source_;
  Builder ir_;
  std::optional<DebugFunction> debug_;
  std::vector<Value> values_;
  std::vector<Place> slots_;
  /// The object in the frame that belongs to each local which is moved to.
  llvm::DenseMap<LocalId, Value> homes_;
  std::vector<llvm::BasicBlock*> blocks_;
};

void BodyLowering::Run() {
  llvm::BasicBlock* entry = ir_.GetInsertBlock();
  blocks_.push_back(entry);
  while (blocks_.size() < source_.blocks.size()) {
    blocks_.push_back(
        llvm::BasicBlock::Create(ir_.getContext(), "", entry->getParent()));
  }

  // This code has no position, which makes it the prologue to a debugger.
  MakeSlots();
  if (!source_.markers.is_naked) {
    for (auto [local, value] : llvm::enumerate(ReceiveParams(ir_, source_))) {
      Write(local, value);
    }
  }

  for (auto [block, start] : llvm::zip_equal(source_.blocks, blocks_)) {
    ir_.SetInsertPoint(start);
    for (const mir::Instr& instr : block.instrs) {
      LowerInstr(instr);
    }
    LowerExit(block.exit);
  }
}

bool BodyLowering::LivesInSlot(LocalId local) {
  return source_.locals[local].is_variable ||
         unit_.layouts.Of(TypeOf(local)).in_memory;
}

void BodyLowering::MakeSlots() {
  for (auto [id, local] : llvm::enumerate(source_.locals)) {
    bool is_shown = debug_ && !local.name.empty() &&
                    !source_.markers.is_naked &&
                    local.type->kind != mir::TypeKind::kVoid;
    if (is_shown || LivesInSlot(id)) {
      slots_[id] = ir_.Temporary(*local.type);
      slots_[id].address->setName(local.name);
    }
    if (is_shown) {
      debug_->Declare(id, slots_[id].address, ir_.GetInsertBlock());
    }
  }
}

Operand BodyLowering::Read(LocalId local) {
  const mir::Type& type = TypeOf(local);
  return {type,
          LivesInSlot(local) ? ir_.Load(type, slots_[local]) : values_[local]};
}

void BodyLowering::Write(LocalId local, Value value) {
  if (slots_[local].address != nullptr) {
    ir_.Store(TypeOf(local), value, slots_[local]);
  }
  values_[local] = std::move(value);
}

void BodyLowering::MoveTo(mir::ScopeId scope, Span span) {
  if (debug_) {
    ir_.SetCurrentDebugLocation(debug_->Locate(scope, span));
  }
}

void BodyLowering::LowerInstr(const mir::Instr& instr) {
  MoveTo(instr.scope, instr.span);
  ir_.origin = &instr;
  llvm::SmallVector<Operand, 4> args;
  for (LocalId operand : instr.operands) {
    args.push_back(Read(operand));
  }
  if (instr.result == mir::kNoLocal) {
    Evaluate(instr, args, nullptr, {});
  } else {
    Write(instr.result,
          Evaluate(instr, args, &TypeOf(instr.result), slots_[instr.result]));
  }
}

Value BodyLowering::Evaluate(const mir::Instr& instr,
                             llvm::ArrayRef<Operand> args,
                             const mir::Type* type, const Place& slot) {
  Placement placement = {instr.storage};
  if (instr.storage == mir::Storage::kRecycled) {
    placement.recycled = args.consume_back().word();
  }
  switch (instr.op) {
    case Op::kConstant:
      return Constant(*instr.constant, slot);
    case Op::kCopy:
      return args[0].value;

    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kRemainder:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kShiftLeft:
    case Op::kShiftRight:
    case Op::kExactAdd:
      return {Relax(Arithmetic(ir_, instr.op, args[0], args[1]), instr)};
    case Op::kCheckedAdd:
    case Op::kCheckedSubtract:
    case Op::kCheckedMultiply:
      return {CheckedArithmetic(ir_, instr.op, args[0], args[1], instr.span)};
    case Op::kNegate:
      return {Negate(ir_, args[0])};
    case Op::kNot:
      return {ir_.CreateNot(args[0].word())};
    case Op::kEqual:
    case Op::kNotEqual:
    case Op::kLess:
    case Op::kLessEqual:
      return {Compare(ir_, instr.op, args[0], args[1])};
    case Op::kConvert:
      return {Convert(ir_, args[0], *type)};

    case Op::kCheck:
      ir_.StopUnless(args[0].word(), [&] {
        Fail(ir_, instr.failure, args.drop_front(), instr.span);
      });
      return {};
    case Op::kFail:
      Fail(ir_, instr.failure, args, instr.span);
      return {};

    case Op::kSome:
      return MakeSome(ir_, *type, args[0], slot);
    case Op::kIsSome:
      return {IsSome(ir_, args[0])};
    case Op::kUnwrap:
      return Unwrap(ir_, args[0]);

    case Op::kMakeStruct:
      return MakeStruct(ir_, *type, args, placement);
    case Op::kGetField:
      return GetField(ir_, args[0], instr.index);
    case Op::kSetField:
      AssignField(ir_, args[0], instr.index, args[1].value);
      return {};
    case Op::kFieldView:
      return FieldView(ir_, args[0], instr.index);

    case Op::kMakeVariant:
      return MakeVariant(ir_, *type, instr.index, args, slot, placement);
    case Op::kGetTag:
      return {GetTag(ir_, args[0])};
    case Op::kGetPayload:
      return GetPayload(ir_, args[0], instr.index, instr.field);

    case Op::kMakeArray:
      return MakeArray(ir_, *type, args, slot, placement);
    case Op::kLocalView:
      return ViewOf(ir_, args[0].type, args[0].word(), ir_.Null());
    case Op::kGetElement:
      return GetElement(ir_, args[0], args[1].word());
    case Op::kSetElement:
      AssignElement(ir_, args[0], args[1].word(), args[2].value);
      return {};
    case Op::kElementView:
      return ElementView(ir_, args[0], args[1].word());
    case Op::kMakeSlice:
      return {args[0].word(), args[1].word(), args[2].word()};

    case Op::kGetGlobal:
      return ir_.Load(*type, PlaceOf(*instr.global));
    case Op::kSetGlobal:
      ir_.Store(args[0].type, args[0].value, PlaceOf(*instr.global));
      return {};
    case Op::kGlobalView:
      return ViewOf(ir_, *instr.global->type, PlaceOf(*instr.global).address,
                    ir_.Null());

    case Op::kAccess:
      return LowerAccess(ir_, instr.access, args, type, slot);
    case Op::kAssembly:
      return LowerAssembly(ir_, *instr.assembly, args, type, instr.span);
    case Op::kCall:
      return CallFunction(ir_, *instr.callee, args, slot, placement);
    case Op::kBuiltin:
      return LowerBuiltin(ir_, instr.builtin, args, type, placement,
                          instr.span);
    case Op::kMakeDyn: {
      Place copy = ir_.Temporary(args[0].type);
      ir_.Store(args[0].type, args[0].value, copy);
      return {copy.address, unit_.method_tables[instr.index]};
    }
    case Op::kCallDyn:
      return CallMethod(ir_, instr.index, args, type, slot);
    case Op::kDynValue:
      return ir_.Load(*type, {args[0].word(), unit_.layouts.Of(*type).align});

    case Op::kRetain:
      unit_.counting.Retain(ir_, args[0].type, args[0].value);
      return {};
    case Op::kRelease:
      unit_.counting.Release(ir_, args[0].type, args[0].value);
      return {};
    case Op::kRecycle:
      return {unit_.counting.Recycle(ir_, args[0].type, args[0].word(),
                                     instr.index)};
    case Op::kRelocate:
      return Relocate(instr.result, args[0]);
    case Op::kEmpty:
      unit_.counting.Empty(ir_, args[0].type, args[0].value);
      return {};

    case Op::kKeepAlive:
    case Op::kMarkDeclared:
    case Op::kMarkAssigned:
    case Op::kMarkRead:
    case Op::kMarkMoved:
      break;
  }
  llvm_unreachable("the passes of MIR remove this instruction");
}

Value BodyLowering::Constant(const mir::Constant& constant, const Place& slot) {
  const Layout& layout = unit_.layouts.Of(*constant.type);
  if (layout.in_memory && constant.kind == mir::ConstantKind::kZero) {
    ir_.CreateMemSet(slot.address, ir_.getInt8(0), ir_.Size(layout.size),
                     slot.align);
    return {slot.address};
  }
  return unit_.data.ValueOf(constant);
}

Value BodyLowering::Relocate(LocalId owner, const Operand& object) {
  Value& home = homes_[owner];
  if (home.empty()) home = NewObject(ir_, object.type, {mir::Storage::kFrame});
  CopyObject(ir_, object.type, home.front(), object.word());
  return home;
}

Place BodyLowering::PlaceOf(const mir::Global& global) {
  // Foreign code may change its own global at any time, as from a signal
  // handler.
  return {.address = unit_.globals.at(&global),
          .align = unit_.layouts.Of(*global.type).align,
          .tag = unit_.tags.Global(),
          .is_volatile = global.linkage == mir::Linkage::kForeign};
}

void BodyLowering::LowerExit(const mir::Exit& exit) {
  MoveTo(exit.scope, exit.span);
  switch (exit.kind) {
    case mir::ExitKind::kUnreachable:
      ir_.CreateUnreachable();
      break;
    case mir::ExitKind::kJump:
      ir_.CreateBr(blocks_[exit.targets[0]]);
      break;
    case mir::ExitKind::kBranch:
      ir_.CreateCondBr(Read(exit.value).word(), blocks_[exit.targets[0]],
                       blocks_[exit.targets[1]]);
      break;
    case mir::ExitKind::kReturn:
      Return(ir_, source_,
             exit.value == mir::kNoLocal ? Value() : Read(exit.value).value);
      break;
  }
}

}  // namespace

void LowerBody(Unit& unit, const mir::Function& source, DebugInfo* debug_info) {
  BodyLowering(unit, source, debug_info).Run();
}

}  // namespace refract::lower
