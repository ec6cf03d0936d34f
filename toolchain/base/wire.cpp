#include "toolchain/base/wire.h"

#include "llvm/Support/Endian.h"

namespace refract {

void WireWriter::Number(uint32_t value) {
  char bytes[sizeof value];
  llvm::support::endian::write32le(bytes, value);
  bytes_.append(bytes, sizeof bytes);
}

void WireWriter::String(llvm::StringRef value) {
  Number(value.size());
  bytes_ += value;
}

void WireWriter::Inputs(const Fingerprints& inputs) {
  Number(inputs.size());
  for (const auto& [path, fingerprint] : inputs) {
    String(path);
    String(fingerprint.stamp);
    String(fingerprint.digest);
  }
}

std::optional<WireReader> WireReader::Open(llvm::StringRef bytes) {
  llvm::StringRef digest = bytes.take_back(DigestOf({}).size());
  bytes = bytes.drop_back(digest.size());
  if (DigestOf(bytes.str()) != digest) return std::nullopt;
  return WireReader(bytes);
}

uint32_t WireReader::Number() {
  llvm::StringRef bytes = Take(sizeof(uint32_t));
  if (bytes.size() < sizeof(uint32_t)) return 0;
  return llvm::support::endian::read32le(bytes.bytes_begin());
}

Fingerprints WireReader::Inputs() {
  Fingerprints inputs;
  for (uint32_t left = Number(); left > 0; --left) {
    std::string path = String();
    inputs[path] = {String(), String()};
  }
  return inputs;
}

llvm::StringRef WireReader::Take(size_t size) {
  llvm::StringRef taken = rest_.take_front(size);
  rest_ = rest_.drop_front(taken.size());
  return taken;
}

}  // namespace refract
