// Making and taking apart optionals, structs, enums, arrays and vectors.
//
// Each function is the instruction of mir.h with the same name. One that takes
// a `slot` builds its result there if the type stays in memory. Any other
// result of such a type is the address of the original, for the caller to copy.

#pragma once

#include <cstddef>

#include "toolchain/lower/builder.h"
#include "toolchain/lower/objects.h"

namespace refract::lower {

Value MakeSome(Builder& ir, const mir::Type& optional, const Operand& held,
               const Place& slot);
llvm::Value* IsSome(Builder& ir, const Operand& optional);
Value Unwrap(Builder& ir, const Operand& optional);

Value MakeStruct(Builder& ir, const mir::Type& type,
                 llvm::ArrayRef<Operand> fields, Placement placement);
/// The address of a struct's first field.
llvm::Value* FieldsOf(Builder& ir, const Operand& owner);
/// The block that holds a struct or a view's elements, which may be null.
llvm::Value* BlockOf(const Operand& value);
Value GetField(Builder& ir, const Operand& owner, size_t index);
void SetField(Builder& ir, const Operand& owner, size_t index,
              const Value& value);
Value FieldView(Builder& ir, const Operand& owner, size_t index);

Value MakeVariant(Builder& ir, const mir::Type& type, size_t variant,
                  llvm::ArrayRef<Operand> fields, const Place& slot,
                  Placement placement);
llvm::Value* GetTag(Builder& ir, const Operand& subject);
Value GetPayload(Builder& ir, const Operand& subject, size_t variant,
                 size_t index);

Value MakeArray(Builder& ir, const mir::Type& type,
                llvm::ArrayRef<Operand> elements, const Place& slot,
                Placement placement);
Value GetElement(Builder& ir, const Operand& container, llvm::Value* index);
void SetElement(Builder& ir, const Operand& container, llvm::Value* index,
                const Value& value);
Value ElementView(Builder& ir, const Operand& container, llvm::Value* index);

/// A view of the `array` at `address`, which lies in `block`.
Value ViewOf(Builder& ir, const mir::Type& array, llvm::Value* address,
             llvm::Value* block);
/// The address of the first element of a vector or view.
llvm::Value* DataOf(Builder& ir, const Operand& container);
/// A new flat struct with a copy of the fields at `source`.
Value CloneFlat(Builder& ir, const mir::Type& type, llvm::Value* source);
void SwapElements(Builder& ir, const Operand& container, llvm::Value* first,
                  llvm::Value* second);

}  // namespace refract::lower
