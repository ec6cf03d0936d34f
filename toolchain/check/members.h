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

/// The position of a struct's field or an enum's variant. There is none while
/// the type's own members are being worked out.
std::optional<uint32_t> FindField(Context& context, const Type* type,
                                  llvm::StringRef name);
std::optional<uint32_t> FindVariant(Context& context, const Type* type,
                                    llvm::StringRef name);

/// An upper bound on the bytes that a field or element of `type` takes. A
/// struct counts in full only once its members are known.
uint64_t BytesInPlace(const Type* type);

}  // namespace refract::check
