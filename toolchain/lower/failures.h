// The calls that stop a program; see runtime/failure.h. None of them ends the
// basic block.

#pragma once

#include "toolchain/lower/builder.h"

namespace refract::lower {

/// `operands` are those that `failure` lists.
void Fail(Builder& ir, mir::Failure failure, llvm::ArrayRef<Operand> operands,
          Span span);

/// For a failure with nothing to show.
void FailPlainly(Builder& ir, RefractFailure failure, Span span);

void FailWithText(Builder& ir, RefractFailure failure, const Value& text,
                  Span span);

}  // namespace refract::lower
