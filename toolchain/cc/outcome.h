// All that comes of compiling one file. The child process hands it to its
// parent in this form.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "toolchain/base/input_log.h"

namespace refract::cc {

struct Message {
  enum class Kind : uint8_t { kError, kWarning, kNote };

  Kind kind = Kind::kError;
  /// Empty for a message with no place. The numbers count from 1.
  std::string path;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string text;
};

struct Outcome {
  std::vector<Message> messages;
  std::string object;
  /// Every path that Clang consulted.
  Fingerprints inputs;

  bool HasErrors() const;
  void AddError(std::string text);
};

std::string Encode(const Outcome& outcome);
/// Gives nothing if `bytes` are not exactly what `Encode` gave.
std::optional<Outcome> Decode(llvm::StringRef bytes);

}  // namespace refract::cc
