// Prismio's codes for the faults that the driver reports.

#pragma once

#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/lower/lower.h"

namespace refract::driver {

inline constexpr llvm::StringLiteral kUnreadableSource = "P1005";
/// Any failure after checking, and any fault of the SDK or the machine.
inline constexpr llvm::StringLiteral kBuildFailed = "P1011";
inline constexpr llvm::StringLiteral kUnknownCommand = "P1039";
inline constexpr llvm::StringLiteral kUnknownTarget = "P1043";
inline constexpr llvm::StringLiteral kBadArgument = "P1050";
inline constexpr llvm::StringLiteral kStepFailed = "P1059";
inline constexpr llvm::StringLiteral kUnusedOverlay = "P1075";
/// A name that is none of a manifest's targets.
inline constexpr llvm::StringLiteral kUnknownArtifact = "P1080";

/// Raises `error`, which must be a failure, at its place if it has one.
inline Diagnostic& Report(llvm::StringRef code, llvm::Error error,
                          Diagnostics& diagnostics) {
  Span span;
  llvm::visitErrors(error, [&](const llvm::ErrorInfoBase& fault) {
    if (fault.isA<lower::SourceError>())
      span = static_cast<const lower::SourceError&>(fault).span;
  });
  return diagnostics.Error(code, span, "{0}", toString(std::move(error)));
}

}  // namespace refract::driver
