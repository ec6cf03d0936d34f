// `place = value` and `place op= value`.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

Expr* CheckAssignment(Body& body, const ast::AssignStmt& syntax);

}  // namespace refract::check
