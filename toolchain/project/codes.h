// The codes of a manifest's faults. Prismio gives each stage a range: UMS0xxx
// for finding the file, UMS1xxx for syntax and constants, UMS2xxx for contents
// and UMS3xxx for planning.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace refract::project {

inline constexpr llvm::StringLiteral kNoManifest = "UMS0001";
inline constexpr llvm::StringLiteral kUnreadableManifest = "UMS0002";

inline constexpr llvm::StringLiteral kBadToken = "UMS1001";
inline constexpr llvm::StringLiteral kBadSyntax = "UMS1101";
inline constexpr llvm::StringLiteral kBadConstant = "UMS1201";
inline constexpr llvm::StringLiteral kOverLimit = "UMS1901";

inline constexpr llvm::StringLiteral kUnknownElement = "UMS2001";
inline constexpr llvm::StringLiteral kRepeatedElement = "UMS2002";
inline constexpr llvm::StringLiteral kMissingElement = "UMS2003";
inline constexpr llvm::StringLiteral kWrongKind = "UMS2004";
inline constexpr llvm::StringLiteral kBadValue = "UMS2005";
inline constexpr llvm::StringLiteral kMissingPath = "UMS2006";
inline constexpr llvm::StringLiteral kBadDependencyPath = "UMS2210";
inline constexpr llvm::StringLiteral kNotInstalled = "UMS2211";
inline constexpr llvm::StringLiteral kMissingEntry = "UMS2310";

inline constexpr llvm::StringLiteral kUnmetConstraint = "UMS3101";
inline constexpr llvm::StringLiteral kUncheckedConstraint = "UMS3102";
inline constexpr llvm::StringLiteral kDependencyConflict = "UMS3103";
inline constexpr llvm::StringLiteral kDependencyCycle = "UMS3104";
inline constexpr llvm::StringLiteral kLockMismatch = "UMS3105";
inline constexpr llvm::StringLiteral kBadLockFile = "UMS3106";

// Faults of a manifest that Prismio counts among its driver's.
inline constexpr llvm::StringLiteral kReservedCommand = "P1062";
inline constexpr llvm::StringLiteral kNewerPrismio = "P1078";
inline constexpr llvm::StringLiteral kNotImportable = "P1081";

}  // namespace refract::project
