// What may be done with the place that an expression names: moving out of it,
// changing it, and keeping a view of it.

#pragma once

#include "toolchain/check/body/body.h"

namespace refract::check {

/// Marks `value` as stored: an owner name is moved, anything else is shared.
Expr* Store(Expr* value);

/// As `Store`, and a borrowed name is an error.
Expr* Consume(Body& body, Expr* value);

/// The class of a local that `value` initialises.
Ownership OwnershipFrom(const Expr* value);

bool IsChangeable(const Expr* place);
bool IsReadOnlySlice(const Expr* value);

/// Reports a place whose contents cannot change.
void RequireChangeable(Body& body, const Expr* place);

/// Whether `value` may be or hold a view of an array in this function's frame.
bool ViewsFrame(const Expr* value);

/// Keeps the variable at the root of `place` alive to the end of its block.
void Pin(const Expr* place);

/// Makes each `map[key]` on the way to `place` give the stored value itself,
/// where it would give a copy.
void ReachInPlace(Body& body, Expr* place);

}  // namespace refract::check
