// The arguments of a call or a constructor, and the type arguments that they
// determine.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "toolchain/check/body/body.h"

namespace refract::check {

/// An argument is checked at most once. An open one, such as a literal or
/// `none`, waits until its parameter is known.
struct Argument {
  explicit Argument(Expr* value) : value(value), span(value->span) {}
  Argument(Context& context, const ast::Expr& syntax);

  bool IsOpen() const { return !value && openness > Openness::kShifted; }
  bool IsError() const { return value && value->type->IsError(); }

  const ast::Expr* syntax = nullptr;
  /// Null until it is checked.
  Expr* value = nullptr;
  Openness openness = Openness::kClosed;
  Span span;
};

using Arguments = llvm::SmallVector<Argument, 4>;

/// Adds the arguments in `syntax`, with each `...pack` spliced in.
void AddArguments(Body& body, ast::List<const ast::Expr*> syntax,
                  Arguments& args);

/// The argument's value, checked now with `hint` if it has not been yet.
Expr* ValueOf(Body& body, Argument& arg, const Type* hint = nullptr);

/// The type that an argument has when nothing is expected of it, or null. An
/// array is passed as a view.
const Type* OwnType(Context& context, const Argument& arg);

/// The argument's type, or what it is, for messages.
std::string Describe(Context& context, const Argument& arg);

/// Whether an unchecked argument is written in a way that can give `pattern`.
bool HasShapeOf(Context& context, const Argument& arg, const Type* pattern);

/// What it takes for a checked or open argument to be a `type`, if it can.
std::optional<unsigned> CostOf(Context& context, const Argument& arg,
                               const Type* type);

/// Fills the open entries of `solved` by matching `pattern` with a checked
/// argument, or with the default type of an open one. False if the two cannot
/// have one shape.
bool Infer(Context& context, const Type* pattern, const Argument& arg,
           llvm::MutableArrayRef<const Type*> solved);

}  // namespace refract::check
