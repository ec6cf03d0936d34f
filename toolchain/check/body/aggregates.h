// The values of structs, tuples and enums.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "toolchain/check/body/body.h"
#include "toolchain/check/body/paths.h"
#include "toolchain/check/calls/arguments.h"

namespace refract::check {

/// `Path { name: value }`: a struct, or a variant with named fields.
Expr* CheckStructLiteral(Body& body, const ast::StructExpr& syntax,
                         const Type* hint);

/// `{ name: value }`: a struct where one is expected, and otherwise a map.
Expr* CheckBraces(Body& body, const ast::BraceExpr& syntax, const Type* hint);

Expr* CheckTuple(Body& body, const ast::TupleExpr& syntax, const Type* hint);

/// Whether `path` is an enum with that variant, or a codeset with that entry.
bool HasVariant(const Path& path, llvm::StringRef name);

/// The variant `name`, which `path` has, from its payloads in their order.
Expr* MakeVariant(Body& body, const Path& path, const ast::Name& name,
                  Arguments payloads, const Type* hint, Span span);

}  // namespace refract::check
