// How values cross calls.
//
// Between Prismio functions each part of a value is an argument of its own, and
// a result of several parts is an LLVM struct. A value that stays in memory is
// passed by address and copied by the callee; as a result it is written to an
// address that comes before the other arguments.
//
// Toward C a struct, or an optional one, is the address of its first field, a
// view is the address of its first element, and F16, BF16 and F128 are C's
// types where the target has them. Everything else is the same.

#pragma once

#include <cstdint>

#include "llvm/IR/Attributes.h"
#include "toolchain/lower/builder.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {

enum class Convention : uint8_t { kPrismio, kC };

/// How C's integers of 32 bits fill a register. RISC-V, for one, extends them
/// all with their top bit, and its code relies on that.
llvm::AttributeSet IntExtension(const llvm::Module& module, bool is_signed);

Convention ConventionOf(const mir::Function& function);

struct Signature {
  llvm::FunctionType* type = nullptr;
  llvm::AttributeList attributes;
};

/// `result` may be null for none.
Signature SignatureOf(Unit& unit, Convention convention,
                      llvm::ArrayRef<mir::Param> params,
                      const mir::Type* result, bool is_c_variadic);
Signature SignatureOf(Unit& unit, const mir::Function& function);

bool ReturnsInMemory(Unit& unit, const mir::Type* result);

/// The types of the scalars that carry a value of `type` across a call.
llvm::SmallVector<llvm::Type*, 3> CarriersOf(Unit& unit, Convention convention,
                                             const mir::Type& type);
Value ToCarriers(Unit& unit, Builder& ir, Convention convention,
                 const mir::Type& type, const Value& value);
Value FromCarriers(Unit& unit, Builder& ir, Convention convention,
                   const mir::Type& type, const Value& carriers);

/// The C function `symbol`, which is declared if the module lacks it, by the
/// name that the C library's headers would give it.
llvm::Function* DeclareForeign(Unit& unit, llvm::StringRef symbol,
                               const Signature& signature);

/// Calls the C function `symbol` as `signature` says, whatever other signatures
/// the module uses for it. Returns null if the signature has no result.
llvm::Value* CallForeign(Unit& unit, Builder& ir, llvm::StringRef symbol,
                         const Signature& signature,
                         llvm::ArrayRef<llvm::Value*> args);

}  // namespace refract::lower
