// Blocks, and the statements that declare names.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

/// With `gives_last`, an expression that ends the block is returned, as in a
/// closure.
Expr* CheckBlock(Body& body, const ast::Block& syntax, bool gives_last = false);

}  // namespace refract::check
