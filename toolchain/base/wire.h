// The encoding of Refract's private files: numbers, and strings that each
// follow their length, with a digest of it all at the end. Unlike JSON, it
// holds paths and objects that are not UTF-8.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "toolchain/base/input_log.h"

namespace refract {

class WireWriter {
 public:
  void Number(uint32_t value);
  void String(llvm::StringRef value);
  void Inputs(const Fingerprints& inputs);

  std::string Finish() const { return bytes_ + DigestOf(bytes_); }

 private:
  std::string bytes_;
};

/// Takes the values back in the order in which they were written. Past the end
/// they are zero or empty.
class WireReader {
 public:
  /// Gives nothing if `bytes`, which the reader refers to, are damaged.
  static std::optional<WireReader> Open(llvm::StringRef bytes);

  uint32_t Number();
  std::string String() { return Take(Number()).str(); }
  Fingerprints Inputs();

 private:
  explicit WireReader(llvm::StringRef rest) : rest_(rest) {}
  llvm::StringRef Take(size_t size);

  llvm::StringRef rest_;
};

}  // namespace refract
