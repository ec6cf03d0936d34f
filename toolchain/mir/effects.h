// What each instruction does with references: which operands it takes over,
// where its result comes from, and which stored references it may drop.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Where the references in an instruction's result come from.
enum class Origin : uint8_t {
  /// The result owns them.
  kFresh,
  /// They are immortal, so counting them does nothing.
  kStatic,
  /// The caller keeps them alive, or foreign code does.
  kCaller,
  /// They are those of operand 0.
  kSame,
  /// Operand 0 holds them, or else a global does.
  kPart,
};

Origin OriginOf(const Instr& instr);

/// Whether `instr` takes over the references of that operand.
bool Consumes(const Function& function, const Instr& instr, size_t position);

/// Whether `instr` makes an object for which its `storage` is chosen.
bool MakesObject(const Function& function, const Instr& instr);

/// Whether the result of `instr` is operand 0 in another form, or points into
/// its block.
bool SharesBlock(const Function& function, const Instr& instr);

/// Whether `instr` shows its operands' addresses to code that may do anything
/// with them. A `kCall` is judged by its callee instead.
bool Exposes(const Instr& instr);

Location GlobalLocation(const Global& global);
Location FieldLocation(const Type& type, uint32_t field);
/// The references in a vector, slice or view. For elements that lie in a
/// vector's buffer, the vector's reference to that buffer.
Location ElementLocation(const Type& container);

/// The location that keeps a result of `Origin::kPart` alive, unless that is a
/// fixed part of operand 0.
std::optional<Location> LocationRead(const Function& function,
                                     const Instr& instr);

/// Whether `instr` stores over a reference, which must then be released.
bool OverwritesReference(const Function& function, const Instr& instr);

/// The location from which `instr` itself, not a callee, may drop references.
std::optional<Location> LocationChanged(const Function& function,
                                        const Instr& instr);

}  // namespace refract::mir
