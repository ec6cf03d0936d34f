// What a dotted name in an expression stands for when it is not a value: the
// `Point` of `Point.new()`, or the `shop.cart` of `shop.cart.total(c)`.

#pragma once

#include <optional>

#include "toolchain/check/body/body.h"
#include "toolchain/check/lookup.h"

namespace refract::check {

/// A type, a trait or some modules.
struct Path {
  /// Null for a generic type without its arguments.
  const Type* type = nullptr;
  const TypeDecl* decl = nullptr;
  /// Whether it is `Vec` without its argument.
  bool is_open_vec = false;
  const Trait* trait = nullptr;
  Qualifier modules;

  bool IsType() const { return type || decl || is_open_vec; }
  bool IsError() const { return type && type->IsError(); }
  std::string Name() const;
};

/// Nothing if `syntax` is a value, or names nothing.
std::optional<Path> ResolvePath(Body& body, const ast::Expr& syntax);

/// Whether `impl` is one of the type that `path` names.
bool IsImplOf(const Impl& impl, const Path& path);

TypeList ResolveTypeArgs(Body& body, ast::List<const ast::Type*> syntax);

}  // namespace refract::check
