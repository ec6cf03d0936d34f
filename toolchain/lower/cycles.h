// What generated code does for the collector in runtime/cycles.c.
//
// A cycle is closed by an assignment, so that is where a block becomes a
// suspect. Retains and releases do nothing more than for any other type.

#pragma once

#include "toolchain/lower/builder.h"

namespace refract::lower {

/// As `SetField` and `SetElement`, for an object that others may already reach.
void AssignField(Builder& ir, const Operand& owner, size_t index,
                 const Value& value);
void AssignElement(Builder& ir, const Operand& container, llvm::Value* index,
                   const Value& value);

/// Tells the collector that `block` is dead, if it is a suspect.
void ClearOfSuspicion(Builder& ir, const mir::Type& type, llvm::Value* block);

}  // namespace refract::lower
