#include "toolchain/lower/lanes.h"

#include <algorithm>

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Target/TargetMachine.h"

namespace refract::lower {
namespace {

using check::Builtin;
using llvm::FixedVectorType;

constexpr unsigned kVectorBits = 128;

FixedVectorType* VectorOf(llvm::Type* lane) {
  return FixedVectorType::get(lane, kVectorBits / lane->getScalarSizeInBits());
}

bool IsFloat(const Operand& lane) {
  return lane.type.kind == mir::TypeKind::kFloat;
}

bool HasLanes(Builder& ir) {
  return ir.unit()
      .machine.getTargetTransformInfo(*ir.GetInsertBlock()->getParent())
      .isTypeLegal(VectorOf(ir.getInt8Ty()));
}

llvm::Value* Combine(Builder& ir, Builtin builtin, const Operand& lane,
                     llvm::Value* left, llvm::Value* right) {
  using enum llvm::CmpInst::Predicate;
  namespace intrinsic = llvm::Intrinsic;
  const bool is_float = IsFloat(lane);
  const bool is_signed = lane.type.is_signed;
  auto compare = [&](llvm::CmpInst::Predicate predicate) {
    return ir.CreateSExt(
        ir.CreateCmp(predicate, left, right),
        llvm::VectorType::getInteger(VectorOf(lane.word()->getType())));
  };
  switch (builtin) {
    case Builtin::kLanesEqual:
      return compare(is_float ? FCMP_OEQ : ICMP_EQ);
    case Builtin::kLanesLess:
      if (is_float) return compare(FCMP_OLT);
      return compare(is_signed ? ICMP_SLT : ICMP_ULT);
    case Builtin::kLanesAdd:
      return is_float ? ir.CreateFAdd(left, right) : ir.CreateAdd(left, right);
    case Builtin::kLanesSubtract:
      return is_float ? ir.CreateFSub(left, right) : ir.CreateSub(left, right);
    case Builtin::kLanesMultiply:
      return is_float ? ir.CreateFMul(left, right) : ir.CreateMul(left, right);
    case Builtin::kLanesDivide:
      return ir.CreateFDiv(left, right);
    case Builtin::kLanesAddSaturating:
      return ir.CreateBinaryIntrinsic(
          is_signed ? intrinsic::sadd_sat : intrinsic::uadd_sat, left, right);
    case Builtin::kLanesSubtractSaturating:
      return ir.CreateBinaryIntrinsic(
          is_signed ? intrinsic::ssub_sat : intrinsic::usub_sat, left, right);
    case Builtin::kLanesShiftLeft:
      return ir.CreateShl(left, right);
    case Builtin::kLanesShiftRight:
      return is_signed ? ir.CreateAShr(left, right)
                       : ir.CreateLShr(left, right);
    default:
      llvm_unreachable("not an operation on two vectors");
  }
}

llvm::Value* Convert(Builder& ir, const Operand& from, const Operand& to,
                     llvm::Value* lanes) {
  llvm::Type* lane = to.word()->getType();
  const unsigned wanted = VectorOf(lane)->getNumElements();
  const unsigned count =
      std::min(wanted, VectorOf(from.word()->getType())->getNumElements());
  auto first = [](unsigned n) {
    return llvm::to_vector_of<int>(llvm::seq<unsigned>(n));
  };
  lanes = ir.CreateShuffleVector(lanes, first(count));
  llvm::Type* type = FixedVectorType::get(lane, count);
  if (IsFloat(from) && !IsFloat(to)) {
    lanes = ir.CreateIntrinsic(type,
                               to.type.is_signed ? llvm::Intrinsic::fptosi_sat
                                                 : llvm::Intrinsic::fptoui_sat,
                               lanes);
  } else {
    lanes =
        ir.CreateCast(llvm::CastInst::getCastOpcode(lanes, from.type.is_signed,
                                                    type, to.type.is_signed),
                      lanes, type);
  }
  llvm::SmallVector<int> places = first(count);
  places.resize(wanted, static_cast<int>(count));
  return ir.CreateShuffleVector(lanes, llvm::Constant::getNullValue(type),
                                places);
}

}  // namespace

llvm::Value* LowerLanes(Builder& ir, Builtin builtin,
                        llvm::ArrayRef<Operand> args) {
  if (builtin == Builtin::kHasLanes) return ir.getInt1(HasLanes(ir));
  const Operand& lane = args[0];
  FixedVectorType* type = VectorOf(lane.word()->getType());
  auto lanes = [&](size_t index) {
    return ir.CreateBitCast(args[index].word(), type);
  };
  auto number = [&](llvm::Value* vector) {
    return ir.CreateBitCast(vector, ir.getIntNTy(kVectorBits));
  };
  switch (builtin) {
    case Builtin::kLanesOf:
      return number(ir.CreateVectorSplat(type->getNumElements(), lane.word()));
    case Builtin::kLanesGet:
      return ir.CreateExtractElement(lanes(1), args[2].word());
    case Builtin::kLanesSet:
      return number(
          ir.CreateInsertElement(lanes(1), lane.word(), args[2].word()));
    case Builtin::kLanesMask: {
      llvm::Value* tops = ir.CreateIsNeg(
          ir.CreateBitCast(args[1].word(), llvm::VectorType::getInteger(type)));
      return ir.CreateZExt(
          ir.CreateBitCast(tops, ir.getIntNTy(type->getNumElements())),
          ir.getInt32Ty());
    }
    case Builtin::kLanesSquareRoot:
      return number(ir.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, lanes(1)));
    case Builtin::kLanesConvert:
      return number(Convert(ir, lane, args[1], lanes(2)));
    default:
      return number(Combine(ir, builtin, lane, lanes(1), lanes(2)));
  }
}

}  // namespace refract::lower
