// The limits on a program. Each is far above what real programs need, and
// passing one is an ordinary error. docs/differences.md lists them.

#pragma once

#include <cstddef>
#include <cstdint>

namespace refract::limits {

/// Bytes in one source file.
inline constexpr size_t kFileBytes = size_t{64} << 20;
/// Brackets, blocks, prefixes and types inside one another.
inline constexpr unsigned kNestingDepth = 256;
/// Height of a syntax tree, which chains of operators, suffixes and `else if`
/// add to without nesting.
inline constexpr unsigned kTreeHeight = 10'000;
/// Errors that the lexer, and then the parser, report in one file before they
/// give up on it.
inline constexpr unsigned kSyntaxErrors = 500;
/// Type arguments inside type arguments, and bounds that need other bounds.
inline constexpr unsigned kGenericDepth = 64;
/// Instances of one generic function or type.
inline constexpr unsigned kInstances = 20'000;
/// Arguments of one call of a pack function.
inline constexpr unsigned kPackArguments = 256;
/// Steps, and nested calls, in computing one constant.
inline constexpr uint64_t kConstSteps = 50'000'000;
inline constexpr unsigned kConstCallDepth = 2'000;
/// Bits of `Int<N>` and `UInt<N>`.
inline constexpr unsigned kIntegerBits = 8'388'608;
/// Fields and elements in one default value. An array of zeros counts as one.
inline constexpr uint64_t kDefaultParts = 20'000;
/// Digits of a decimal literal. Converting one takes quadratic time.
inline constexpr size_t kDecimalDigits = 100'000;
/// Bytes of one array or struct stored in place.
inline constexpr uint64_t kValueBytes = uint64_t{1} << 30;

/// The stack of a thread that compiles. The phases recurse over trees, and
/// this holds the deepest that the limits above allow.
inline constexpr size_t kCompilerStackBytes = size_t{1} << 30;

}  // namespace refract::limits
