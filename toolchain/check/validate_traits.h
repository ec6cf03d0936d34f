// The rules of traits and impls: conformance and coherence.

#pragma once

#include "toolchain/check/context.h"

namespace refract::check {

void ValidateTrait(Context& context, const Trait& trait);
void ValidateImpl(Context& context, const Impl& impl);

/// Reports the program's impls of `trait` that could apply to one type. The
/// library's may overlap, and then the most specific applies.
void ValidateCoherence(Context& context, const Trait& trait);

}  // namespace refract::check
