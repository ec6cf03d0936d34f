// Prints diagnostics in Prismio's two formats: text for people, and one JSON
// object per line for tools.

#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"

namespace refract {

enum class DiagnosticFormat : uint8_t { kText, kJson };

struct PrintOptions {
  DiagnosticFormat format = DiagnosticFormat::kText;
  /// Colours text with ANSI escapes. JSON never has any.
  bool color = false;
};

/// Prints the diagnostics of a whole run, which has one list for each target.
///
/// Identical diagnostics are printed once. Files come in order of first
/// appearance, and each file's diagnostics in order of position. Text ends with
/// a line that counts the errors, if there are any. JSON always ends with a
/// summary, so call this exactly once in a run, even with nothing to report.
void PrintDiagnostics(const SourceManager& sources,
                      llvm::ArrayRef<const Diagnostics*> lists,
                      PrintOptions options, llvm::raw_ostream& out);

}  // namespace refract
