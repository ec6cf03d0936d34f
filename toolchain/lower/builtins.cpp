#include "toolchain/lower/builtins.h"

#include "llvm/Support/ErrorHandling.h"
#include "toolchain/lower/aggregates.h"
#include "toolchain/lower/assembly.h"
#include "toolchain/lower/convention.h"
#include "toolchain/lower/cycles.h"
#include "toolchain/lower/failures.h"
#include "toolchain/lower/lanes.h"

namespace refract::lower {
namespace {

using check::Builtin;

/// Where the text of a short string starts among its 16 bytes.
constexpr uint32_t kInlineTextOffset = 4;

// Strings ---------------------------------------------------------------------

llvm::Value* BufferText(Builder& ir, const Value& string) {
  return ir.CreatePtrAdd(
      ir.CreatePtrAdd(ir.StringBuffer(string), ir.Size(kRefractBufferPrefix)),
      ir.CreateZExt(ir.StringOffset(string), ir.SizeType()));
}

/// A short string is read where it is, in its registers.
llvm::Value* StringByte(Builder& ir, const Value& string, llvm::Value* index) {
  auto from_buffer = [&] {
    return ir.LoadWord(
        ir.getInt8Ty(),
        {ir.CreateInBoundsPtrAdd(BufferText(ir, string), ir.ToSize(index)),
         llvm::Align(1), ir.unit().tags.StringBytes()});
  };
  auto from_words = [&] {
    llvm::Value* at = ir.CreateAdd(index, ir.getInt32(kInlineTextOffset));
    llvm::Value* word =
        ir.CreateSelect(ir.CreateICmpULT(at, ir.getInt32(8)),
                        string[kStringLow], string[kStringHigh]);
    llvm::Value* shift =
        ir.CreateZExt(ir.CreateShl(ir.CreateAnd(at, 7), 3), ir.getInt64Ty());
    return ir.CreateTrunc(ir.CreateLShr(word, shift), ir.getInt8Ty());
  };
  return ir.Choose(ir.HasBuffer(string), from_buffer, from_words);
}

llvm::Value* StringData(Builder& ir, const Operand& string) {
  Place copy = ir.Spill(string.type, string.value);
  return ir.CreateSelect(ir.HasBuffer(string.value),
                         BufferText(ir, string.value),
                         ir.Offset(copy.address, kInlineTextOffset));
}

Value StringShare(Builder& ir, const Operand& string, llvm::Value* start,
                  llvm::Value* length) {
  llvm::Type* word = ir.getInt64Ty();
  llvm::Value* offset = ir.CreateAdd(ir.StringOffset(string.value), start);
  Value part = {ir.CreateOr(ir.CreateShl(ir.CreateZExt(offset, word), 32),
                            ir.CreateZExt(length, word)),
                string.value[kStringHigh]};
  ir.unit().counting.Retain(ir, string.type, part);
  return part;
}

/// The capacity of a string's buffer, or how much of it is used.
Place MarkOf(Builder& ir, llvm::Value* buffer, uint64_t offset) {
  return {ir.Offset(buffer, offset), llvm::Align(4),
          ir.unit().tags.StringMarks()};
}

Value StringAdopt(Builder& ir, llvm::Value* bytes, llvm::Value* length) {
  llvm::Value* buffer = ir.BufferOf(bytes);
  ir.StoreWord(length, MarkOf(ir, buffer, kStringUsedOffset));
  return {ir.CreateZExt(length, ir.getInt64Ty()),
          ir.CreatePtrToInt(buffer, ir.getInt64Ty())};
}

llvm::Value* StringClaim(Builder& ir, const Value& string, llvm::Value* count) {
  auto claim = [&]() -> llvm::Value* {
    llvm::Value* buffer = ir.StringBuffer(string);
    Place mark = MarkOf(ir, buffer, kStringUsedOffset);
    llvm::Value* capacity =
        ir.LoadWord(ir.getInt32Ty(), MarkOf(ir, buffer, kStringCapacityOffset));
    llvm::Value* end =
        ir.CreateAdd(ir.StringOffset(string), ir.StringLength(string));
    llvm::Value* has_room =
        ir.CreateICmpSLE(count, ir.CreateSub(capacity, end));
    llvm::Value* new_end = ir.CreateAdd(end, count);
    if (ir.unit().options.threads) {
      auto exchange = [&] {
        constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
        return ir.CreateExtractValue(
            ir.CreateAtomicCmpXchg(mark.address, end, new_end,
                                   llvm::MaybeAlign(), kRelaxed, kRelaxed),
            1);
      };
      return ir.Choose(has_room, exchange, [&] { return ir.getFalse(); });
    }
    llvm::Value* fits = ir.CreateAnd(
        ir.CreateICmpEQ(end, ir.LoadWord(ir.getInt32Ty(), mark)), has_room);
    ir.If(fits, [&] { ir.StoreWord(new_end, mark); });
    return fits;
  };
  return ir.Choose(ir.HasBuffer(string), claim, [&] { return ir.getFalse(); });
}

// Vectors ---------------------------------------------------------------------

void SetVecWord(Builder& ir, const Operand& vec, uint64_t offset,
                llvm::Value* word) {
  ir.StoreWord(word, ir.VecWord(vec.type, vec.word(), offset));
}

Value VecNew(Builder& ir, const mir::Type& type, Placement placement) {
  Operand vec = {type, NewObject(ir, type, placement)};
  SetVecWord(ir, vec, kVecDataOffset, ir.Null());
  SetVecWord(ir, vec, kVecLengthOffset, ir.getInt32(0));
  SetVecWord(ir, vec, kVecCapacityOffset, ir.getInt32(0));
  return vec.value;
}

void VecReallocate(Builder& ir, const Operand& vec, llvm::Value* capacity) {
  llvm::Value* data = ir.Call(
      Runtime::kResizeVecBuffer,
      {DataOf(ir, vec), ir.VecCount(vec.type, vec.word(), kVecLengthOffset),
       capacity, ir.Size(ir.unit().layouts.Stride(vec.type))});
  SetVecWord(ir, vec, kVecDataOffset, data);
  SetVecWord(ir, vec, kVecCapacityOffset, capacity);
}

void VecPut(Builder& ir, const Operand& vec, llvm::Value* index,
            const Operand& element) {
  AssignElement(ir, vec, index, element.value);
  if (HoldsInPlace(vec.type)) {
    ir.unit().counting.Release(ir, element.type, element.value);
  }
}

Value VecTake(Builder& ir, const Operand& vec, llvm::Value* index) {
  Value element = GetElement(ir, vec, index);
  return HoldsInPlace(vec.type)
             ? CloneFlat(ir, *vec.type.element, element[kFlatAddress])
             : element;
}

void VecMove(Builder& ir, const Operand& vec, llvm::Value* target,
             llvm::Value* source, llvm::Value* count) {
  Unit& unit = ir.unit();
  llvm::Value* data = DataOf(ir, vec);
  Place to = ir.ElementOf(vec.type, data, target);
  Place from = ir.ElementOf(vec.type, data, source);
  llvm::Value* size =
      ir.CreateNUWMul(ir.ToSize(count), ir.Size(unit.layouts.Stride(vec.type)));
  bool is_plain =
      HoldsInPlace(vec.type) || unit.layouts.Of(*vec.type.element).in_memory;
  ir.CreateMemMove(to.address, to.align, from.address, from.align, size)
      ->setMetadata(llvm::LLVMContext::MD_tbaa,
                    is_plain ? unit.tags.Plain() : to.tag);
}

// Numbers ---------------------------------------------------------------------

llvm::Value* AsInt(Builder& ir, llvm::Value* count) {
  return ir.CreateZExtOrTrunc(count, ir.getInt32Ty());
}

/// For `ctlz` and `cttz`. Zero gives the width.
llvm::Value* CountZeros(Builder& ir, llvm::Intrinsic::ID id,
                        llvm::Value* number) {
  return AsInt(ir, ir.CreateBinaryIntrinsic(id, number, ir.getFalse()));
}

// The target ------------------------------------------------------------------

llvm::Value* CallLibrary(Builder& ir, llvm::StringRef symbol,
                         llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> args) {
  llvm::SmallVector<llvm::Type*> params;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  for (llvm::Value* arg : args) {
    params.push_back(arg->getType());
    attributes.push_back(
        arg->getType()->isIntegerTy(32)
            ? IntExtension(ir.unit().module, /*is_signed=*/true)
            : llvm::AttributeSet());
  }
  return CallForeign(
      ir.unit(), ir, symbol,
      {llvm::FunctionType::get(result, params, /*isVarArg=*/false),
       llvm::AttributeList::get(ir.getContext(), {}, {}, attributes)},
      args);
}

llvm::Value* ConsoleWrite(Builder& ir, llvm::Value* descriptor,
                          llvm::Value* bytes, llvm::Value* count) {
  const targets::ConsoleWrite& write = ir.unit().target.console_write;
  llvm::Value* written =
      CallLibrary(ir, write.name, ir.getIntNTy(write.result_bits),
                  {descriptor, bytes,
                   ir.CreateZExt(count, ir.getIntNTy(write.count_bits))});
  return ir.CreateTrunc(written, ir.getInt32Ty());
}

llvm::Value* Errno(Builder& ir) {
  Unit& unit = ir.unit();
  llvm::Value* address =
      unit.target.errno_accessor.empty()
          ? unit.module.getOrInsertGlobal(unit.target.errno_variable,
                                          ir.getInt32Ty())
          : CallLibrary(ir, unit.target.errno_accessor, ir.getPtrTy(), {});
  return ir.LoadWord(ir.getInt32Ty(), {address, llvm::Align(4)});
}

}  // namespace

Value LowerBuiltin(Builder& ir, Builtin builtin, llvm::ArrayRef<Operand> args,
                   const mir::Type* result, Placement placement, Span span) {
  Unit& unit = ir.unit();
  auto word = [&](size_t index) { return args[index].word(); };
  switch (builtin) {
    case Builtin::kStringLength:
      return {ir.StringLength(args[0].value)};
    case Builtin::kStringByte:
      return {StringByte(ir, args[0].value, word(1))};
    case Builtin::kStringLow:
      return {args[0].value[kStringLow]};
    case Builtin::kStringHigh:
      return {args[0].value[kStringHigh]};
    case Builtin::kStringFromWords:
      return {word(0), word(1)};
    case Builtin::kStringData:
      return {StringData(ir, args[0])};
    case Builtin::kStringShare:
      return StringShare(ir, args[0], word(1), word(2));
    case Builtin::kStringAllocate:
      return {ir.Offset(ir.Call(Runtime::kNewStringBuffer, word(0)),
                        kRefractBufferPrefix)};
    case Builtin::kStringAdopt:
      return StringAdopt(ir, word(0), word(1));
    case Builtin::kStringClaim:
      return {StringClaim(ir, args[0].value, word(1))};

    case Builtin::kVecNew:
      return VecNew(ir, *result, placement);
    case Builtin::kVecLength:
      return {ir.VecCount(args[0].type, word(0), kVecLengthOffset)};
    case Builtin::kVecCapacity:
      return {ir.VecCount(args[0].type, word(0), kVecCapacityOffset)};
    case Builtin::kVecData:
      return {DataOf(ir, args[0])};
    case Builtin::kVecSetLength:
      SetVecWord(ir, args[0], kVecLengthOffset, word(1));
      return {};
    case Builtin::kVecReallocate:
      VecReallocate(ir, args[0], word(1));
      return {};
    case Builtin::kVecGet:
      return GetElement(ir, args[0], word(1));
    case Builtin::kVecPut:
      VecPut(ir, args[0], word(1), args[2]);
      return {};
    case Builtin::kVecTake:
      return VecTake(ir, args[0], word(1));
    case Builtin::kVecDrop:
      unit.counting.ReleaseElements(ir, args[0].type, DataOf(ir, args[0]),
                                    word(1), ir.CreateNSWAdd(word(1), word(2)));
      return {};
    case Builtin::kVecMove:
      VecMove(ir, args[0], word(1), word(2), word(3));
      return {};
    case Builtin::kVecSwap:
    case Builtin::kViewSwap:
      SwapElements(ir, args[0], word(1), word(2));
      return {};

    case Builtin::kSliceVec:
      return {args[0].value[kSliceVec]};
    case Builtin::kSliceOffset:
      return {args[0].value[kSliceOffset]};
    case Builtin::kSliceLength:
      return {args[0].value[kSliceLength]};
    case Builtin::kViewLength:
      return {args[0].value[kViewLength]};
    case Builtin::kViewData:
      return {args[0].value[kViewData]};
    case Builtin::kViewAt:
      return {word(0), word(1), ir.Null()};

    case Builtin::kStructData:
      return {FieldsOf(ir, args[0])};
    case Builtin::kClosureCode:
      llvm_unreachable("the checker makes it a constant");
    case Builtin::kIsCounted:
      return {ir.CreateIsNotNull(BlockOf(args[0]))};
    case Builtin::kKeep:
      unit.counting.Keep(ir, args[0].type, BlockOf(args[0]));
      return {};

    case Builtin::kOffset:
      return {ir.CreatePtrAdd(word(0), ir.CreateSExt(word(1), ir.SizeType()))};
    case Builtin::kStep:
      return {ir.CreatePtrAdd(
          word(0), ir.CreateMul(ir.CreateSExt(word(1), ir.SizeType()),
                                ir.ToSize(word(2))))};
    case Builtin::kPointerAt:
      return {ir.CreateIntToPtr(word(0), ir.getPtrTy())};
    case Builtin::kAddress:
      return {ir.CreatePtrToInt(word(0), ir.SizeType())};
    case Builtin::kLoad:
      return ir.Load(*result, {word(0)});
    case Builtin::kStore:
      ir.Store(args[1].type, args[1].value, {word(0)});
      return {};
    case Builtin::kCopyBytes:
      ir.CreateMemMove(word(0), {}, word(1), {}, ir.ToSize(word(2)));
      return {};
    case Builtin::kFence:
      ir.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
      return {};

    case Builtin::kBitCast:
      return {
          ir.CreateBitCast(word(0), unit.layouts.Of(*result).parts[0].type)};
    case Builtin::kBitWidth:
      return {ir.getInt32(word(0)->getType()->getScalarSizeInBits())};
    case Builtin::kIsSigned:
      return {ir.getInt1(args[0].type.is_signed)};
    case Builtin::kCountOnes:
      return {
          AsInt(ir, ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, word(0)))};
    case Builtin::kLeadingZeros:
      return {CountZeros(ir, llvm::Intrinsic::ctlz, word(0))};
    case Builtin::kTrailingZeros:
      return {CountZeros(ir, llvm::Intrinsic::cttz, word(0))};
    case Builtin::kSquareRoot:
      return {ir.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, word(0))};

    case Builtin::kHasLanes:
    case Builtin::kLanesOf:
    case Builtin::kLanesGet:
    case Builtin::kLanesSet:
    case Builtin::kLanesMask:
    case Builtin::kLanesEqual:
    case Builtin::kLanesLess:
    case Builtin::kLanesAdd:
    case Builtin::kLanesSubtract:
    case Builtin::kLanesMultiply:
    case Builtin::kLanesAddSaturating:
    case Builtin::kLanesSubtractSaturating:
    case Builtin::kLanesShiftLeft:
    case Builtin::kLanesShiftRight:
    case Builtin::kLanesDivide:
    case Builtin::kLanesSquareRoot:
    case Builtin::kLanesConvert:
      return {LowerLanes(ir, builtin, args)};

    case Builtin::kAssume:
      ir.CreateAssumption(word(0));
      return {};
    case Builtin::kRuntimeError:
      FailWithText(ir, kRefractFailRuntimeError, args[0].value, span);
      return {};

    case Builtin::kPortIn:
      return {PortIn(ir, word(0), result->bits)};
    case Builtin::kPortOut:
      PortOut(ir, word(0), word(1));
      return {};
    case Builtin::kSystemCall:
      return {SystemCall(ir, args)};
    case Builtin::kSystemCallNumbering:
      return {ir.getInt32(unit.target.system_call.numbering_ordinal)};

    case Builtin::kConsoleWrite:
      return {ConsoleWrite(ir, word(0), word(1), word(2))};
    case Builtin::kErrno:
      return {Errno(ir)};
    case Builtin::kErrnoInterrupted:
      return {ir.getInt32(unit.target.errno_interrupted)};
    case Builtin::kErrnoAgain:
      return {ir.getInt32(unit.target.errno_again)};
    case Builtin::kHasThreads:
      return {ir.getInt1(unit.target.Has(targets::kThreads))};
    case Builtin::kTargetSystem:
      return {ir.getInt32(unit.target.system_ordinal)};
    case Builtin::kTargetArchitecture:
      return {ir.getInt32(unit.target.architecture_ordinal)};
    case Builtin::kTargetEnvironment:
      return {ir.getInt32(unit.target.environment_ordinal)};
  }
  llvm_unreachable("unknown builtin");
}

}  // namespace refract::lower
