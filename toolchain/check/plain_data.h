// Plain data: the types that own no memory, and so may lie behind a typed
// pointer. They are laid out as C does on every target, so the checker can give
// their sizes and offsets as constants.

#pragma once

#include "toolchain/check/context.h"

namespace refract::check {

bool IsPlainData(Context& context, const Type* type);

/// Reports a type that is not plain data. True if it is.
bool CheckPlainData(Context& context, const Type* type, Span span);

/// Whether it is a `repr(C)` or `packed` struct.
bool HasFixedLayout(const Type* type);

/// Means nothing unless `type` is plain data. The result stays valid.
const PlainLayout& LayoutOf(Context& context, const Type* type);

}  // namespace refract::check
