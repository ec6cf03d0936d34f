// Prismio's codes for the faults that the driver reports.

#pragma once

#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/diagnostics.h"

namespace refract::driver {

inline constexpr llvm::StringLiteral kUnreadableSource = "P1005";
/// Any failure after checking, and any fault of the SDK or the machine.
inline constexpr llvm::StringLiteral kBuildFailed = "P1011";
inline constexpr llvm::StringLiteral kUnknownCommand = "P1039";
inline constexpr llvm::StringLiteral kUnknownTarget = "P1043";
inline constexpr llvm::StringLiteral kBadArgument = "P1050";
inline constexpr llvm::StringLiteral kStepFailed = "P1059";
/// A name that is none of a manifest's targets.
inline constexpr llvm::StringLiteral kUnknownArtifact = "P1080";
inline constexpr llvm::StringLiteral kUnusedOverlay = "P1075";

/// Raises `error`, which must be a failure, with no position.
inline Diagnostic& Report(llvm::StringRef code, llvm::Error error,
                          Diagnostics& diagnostics) {
  return diagnostics.Error(code, {}, "{0}", toString(std::move(error)));
}

}  // namespace refract::driver
