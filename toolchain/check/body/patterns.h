// A pattern as a test of a value, and the names that it binds.

#pragma once

#include <cstdint>
#include <optional>

#include "toolchain/check/body/body.h"

namespace refract::check {

struct PatternTree {
  /// Null if the pattern always fits.
  Expr* test = nullptr;
  /// A `let` for each name. They may run once `test` has held.
  Statements bindings;
  /// The variant that the pattern names.
  std::optional<uint32_t> variant;
  /// Whether it tests more than a variant or one scalar: a range, a string, or
  /// something inside a variant.
  bool is_refined = false;
  bool has_error = false;
};

/// The pattern of a `match` arm. `subject` can be evaluated repeatedly.
PatternTree CheckArmPattern(Body& body, const ast::Pattern& syntax,
                            Expr* subject);

/// The pattern of an `if let`, a `while let` or a `let ... else`. It always has
/// a test.
PatternTree CheckLetPattern(Body& body, const ast::Pattern& syntax,
                            Expr* subject);

/// Brings the pattern's names into the current scope.
void DeclareBindings(Body& body, const PatternTree& pattern);

/// Declares the names of a destructuring `let`, and adds their statements.
void Destructure(Body& body, const ast::DestructureStmt& syntax,
                 Statements& statements);

Expr* IsVariant(Body& body, Expr* subject, uint32_t variant, Span span);
Expr* PayloadOf(Body& body, Expr* subject, uint32_t variant, uint32_t field,
                Span span);

}  // namespace refract::check
