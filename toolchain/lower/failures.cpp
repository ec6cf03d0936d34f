#include "toolchain/lower/failures.h"

#include "toolchain/lower/soft_float.h"

namespace refract::lower {
namespace {

/// Calls `function` with `shown` and then the path, line and column of `span`.
void CallAt(Builder& ir, Runtime function, llvm::ArrayRef<llvm::Value*> shown,
            Span span) {
  Unit& unit = ir.unit();
  llvm::Value* path = ir.Null();
  Position position;
  if (span.IsValid()) {
    path = unit.data.CString(unit.sources.StablePath(span.file));
    position = unit.sources.Locate(span);
  }
  llvm::SmallVector<llvm::Value*, 8> args(shown);
  args.append({path, ir.getInt32(position.line), ir.getInt32(position.column)});
  ir.Call(function, args);
}

llvm::Value* AsI64(Builder& ir, const Operand& number) {
  return ir.CreateIntCast(number.word(), ir.getInt64Ty(),
                          number.type.is_signed);
}

void FailWithNumber(Builder& ir, RefractFailure failure, const Operand& number,
                    llvm::Value* length, Span span) {
  llvm::Value* code = ir.getInt32(failure);
  if (number.type.bits <= (number.type.is_signed ? 64 : 63)) {
    CallAt(ir, Runtime::kFailNumber, {code, AsI64(ir, number), length}, span);
    return;
  }
  Words words = SpillWords(ir, number);
  CallAt(ir, Runtime::kFailWideNumber,
         {code, words.address, words.count, length}, span);
}

}  // namespace

void Fail(Builder& ir, mir::Failure failure, llvm::ArrayRef<Operand> operands,
          Span span) {
  auto fail_index = [&](RefractFailure kind) {
    FailWithNumber(ir, kind, operands[0], operands[1].word(), span);
  };
  switch (failure) {
    case mir::Failure::kPanic:
      FailWithText(ir, kRefractFailPanic, operands[0].value, span);
      break;
    case mir::Failure::kEnteredUnreachable:
      FailWithText(ir, kRefractFailUnreachable, operands[0].value, span);
      break;
    case mir::Failure::kBareAssertion:
      FailWithText(ir, kRefractFailBareAssertion, operands[0].value, span);
      break;
    case mir::Failure::kAssertion:
      FailWithText(ir, kRefractFailAssertion, operands[0].value, span);
      break;
    case mir::Failure::kVecIndex:
      fail_index(kRefractFailVecIndex);
      break;
    case mir::Failure::kArrayIndex:
      fail_index(kRefractFailArrayIndex);
      break;
    case mir::Failure::kSliceIndex:
      fail_index(kRefractFailSliceIndex);
      break;
    case mir::Failure::kSliceRange:
      CallAt(
          ir, Runtime::kFailRange,
          {AsI64(ir, operands[0]), AsI64(ir, operands[1]), operands[2].word()},
          span);
      break;
    case mir::Failure::kStep:
      FailWithNumber(ir, kRefractFailStep, operands[0], ir.getInt32(0), span);
      break;
    case mir::Failure::kDivisionByZero:
      FailPlainly(ir, kRefractFailDivisionByZero, span);
      break;
    case mir::Failure::kExpectNone:
      FailPlainly(ir, kRefractFailExpectNone, span);
      break;
    case mir::Failure::kExit:
      ir.Call(Runtime::kExit, operands[0].word());
      break;
  }
}

void FailPlainly(Builder& ir, RefractFailure failure, Span span) {
  CallAt(ir, Runtime::kFail, ir.getInt32(failure), span);
}

void FailWithText(Builder& ir, RefractFailure failure, const Value& text,
                  Span span) {
  CallAt(ir, Runtime::kFailText,
         {ir.getInt32(failure), text[kStringLow], text[kStringHigh]}, span);
}

}  // namespace refract::lower
