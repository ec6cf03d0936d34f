// Checks an expression. A `hint` is the type that the place where it stands
// wants, if that is known. It gives literals their types and binds nothing: the
// caller still compares.

#pragma once

#include <cstdint>

#include "toolchain/check/body/body.h"
#include "toolchain/check/body/paths.h"

namespace refract::check {

/// The result may have no value.
Expr* CheckExpr(Body& body, const ast::Expr& syntax,
                const Type* hint = nullptr);

/// As `CheckExpr`, and one without a value is an error.
Expr* CheckValue(Body& body, const ast::Expr& syntax,
                 const Type* hint = nullptr);

/// The expression as a value of `type`.
Expr* CheckAs(Body& body, const ast::Expr& syntax, const Type* type);

/// The value of a `let` whose type may be `written`. Where that is `[T]`, an
/// array keeps its length.
Expr* CheckInitialValue(Body& body, const ast::Expr& syntax,
                        const Type* written);

/// Field `index` of `object`, if the file may see it.
Expr* ReadField(Body& body, Expr* object, uint32_t index, Span span);

/// Reports a field that the file may not see.
bool CheckFieldVisible(Body& body, const Type* type, uint32_t index, Span span);

/// The length of an array, which is not evaluated, or of a view.
Expr* LengthOfArray(Body& body, Expr* array);

/// Reports that the type or trait has nothing called `name`.
Expr* ReportNoMember(Body& body, const Path& path, const ast::Name& name);

/// The global that `syntax` names, with or without its module, or null.
const Global* FindGlobal(Body& body, const ast::Expr& syntax);

}  // namespace refract::check
