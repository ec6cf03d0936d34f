// The four loops, with `break` and `continue`.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckWhile(Body& body, const ast::WhileStmt& syntax);
Expr* CheckLoop(Body& body, const ast::LoopStmt& syntax);
Expr* CheckRepeat(Body& body, const ast::RepeatStmt& syntax);
Expr* CheckFor(Body& body, const ast::ForStmt& syntax);

/// `label` may be empty.
Expr* CheckJump(Body& body, const ast::Name& label, bool is_break, Span span);

}  // namespace refract::check
