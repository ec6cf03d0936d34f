// The builtins of builtins.def as an enum. The checker resolves a builtin's
// name once; later phases see only this.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace refract::check {

enum class Builtin : uint8_t {
#define REFRACT_BUILTIN(Name, Effect, Signature) k##Name,
#include "toolchain/check/builtins.def"
};

enum class BuiltinEffect : uint8_t { kPure, kBorrows, kChanges };

BuiltinEffect EffectOf(Builtin builtin);

/// The enumerator's name, such as "VecPut", for dumps.
llvm::StringRef NameOf(Builtin builtin);

/// Whether the builtin takes over the references of that operand.
bool ConsumesOperand(Builtin builtin, size_t position);

/// Prismio source that declares every builtin, in the order of the enum.
std::string BuiltinDeclarations();

}  // namespace refract::check
