// Collects the errors and warnings of a compilation. Printing them is the job
// of `diagnostic_printer.h`.

#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include "toolchain/base/source.h"

namespace refract {

enum class Severity : uint8_t { kError, kWarning };

struct DiagnosticNote {
  Span span;
  std::string message;
  /// The module whose import would mend the error, or empty.
  std::string add_import;

  bool operator==(const DiagnosticNote&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::kError;
  /// Prismio's code for this kind of fault, such as "P4001".
  llvm::StringRef code;
  Span span;
  std::string message;
  std::vector<DiagnosticNote> notes;

  /// Adds a note. `span` may be empty. `format` is that of `llvm::formatv`.
  template <typename... Args>
  Diagnostic& Note(Span note_span, const char* format, Args&&... args) {
    notes.push_back({note_span,
                     llvm::formatv(format, std::forward<Args>(args)...).str(),
                     {}});
    return *this;
  }

  bool operator==(const Diagnostic&) const = default;
};

/// The diagnostics of one compilation, in the order they were raised.
class Diagnostics {
 public:
  /// Raises an error. The result stays valid, for adding notes.
  template <typename... Args>
  Diagnostic& Error(llvm::StringRef code, Span span, const char* format,
                    Args&&... args) {
    return Add({Severity::kError,
                code,
                span,
                llvm::formatv(format, std::forward<Args>(args)...).str(),
                {}});
  }

  template <typename... Args>
  Diagnostic& Warning(llvm::StringRef code, Span span, const char* format,
                      Args&&... args) {
    return Add({Severity::kWarning,
                code,
                span,
                llvm::formatv(format, std::forward<Args>(args)...).str(),
                {}});
  }

  Diagnostic& Add(Diagnostic diagnostic) {
    error_count_ += diagnostic.severity == Severity::kError ? 1 : 0;
    return all_.emplace_back(std::move(diagnostic));
  }

  void Append(const Diagnostics& others) {
    for (const Diagnostic& diagnostic : others.all_) Add(diagnostic);
  }

  size_t error_count() const { return error_count_; }
  bool HasErrors() const { return error_count_ != 0; }
  const std::deque<Diagnostic>& all() const { return all_; }

 private:
  std::deque<Diagnostic> all_;
  size_t error_count_ = 0;
};

}  // namespace refract
