// The blocks of `std.mem`, which a program frees itself. They come from the
// allocator of counted blocks, so the ledger sees them, and are aligned to 16.

#pragma once

#include <stddef.h>

/// Replaces `block`, which may be null, by one of `size` bytes that starts with
/// as many of the same bytes as both have. Never returns null.
void* refract_manual_resize(void* block, size_t size);

/// `block` may be null.
void refract_manual_free(void* block);
