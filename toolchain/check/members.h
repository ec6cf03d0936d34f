// The fields of a struct and the variants of an enum, worked out on first use.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// The members of a concrete struct, enum or closure. A codeset's entries are
/// the variants of a type that no program can name.
const Members& MembersOf(Context& context, const Type* type);

/// The position of the field or variant called `name`.
template <typename T>
std::optional<uint32_t> PositionOf(const std::vector<T>& members,
                                   llvm::StringRef name) {
  for (uint32_t i = 0; i < members.size(); ++i) {
    if (members[i].name == name) return i;
  }
  return std::nullopt;
}

/// An upper bound on the bytes that a field or element of `type` takes. A
/// struct counts in full only once its members are known.
uint64_t BytesInPlace(const Type* type);

}  // namespace refract::check
