// Keys and signatures in minisign's formats, which docs/installing.md
// describes.

#pragma once

#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace refract::packager {

class PublicKey {
 public:
  /// Reads the text of a `.pub` file, or just its line of Base64. Errors call
  /// it `name`.
  static llvm::Expected<PublicKey> Parse(llvm::StringRef text,
                                         llvm::StringRef name);

  /// The key as one word of Base64.
  std::string Word() const;
  /// The text of its `.pub` file.
  std::string FileText() const;
  /// The sixteen hexadecimal digits by which people tell keys apart.
  std::string Id() const;

  /// Fails unless `signature`, the text of a `.minisig` file, was made over
  /// `message` with this key. The error is a clause about "the signature".
  llvm::Error Verify(llvm::StringRef message, llvm::StringRef signature) const;

  bool operator==(const PublicKey&) const = default;

 private:
  friend class SecretKey;
  PublicKey(std::string id, std::string key)
      : id_(std::move(id)), key_(std::move(key)) {}

  std::string id_;
  std::string key_;
};

class SecretKey {
 public:
  static SecretKey Generate();
  /// Reads the text of a key file that has no password.
  static llvm::Expected<SecretKey> Parse(llvm::StringRef text,
                                         llvm::StringRef name);

  std::string FileText() const;
  PublicKey Public() const;

  /// The text of a `.minisig` file, which is the same every time. `comment` is
  /// one line, and is signed too.
  std::string Sign(llvm::StringRef message, llvm::StringRef comment) const;

 private:
  SecretKey(std::string id, std::string key)
      : id_(std::move(id)), key_(std::move(key)) {}

  std::string SignBytes(llvm::StringRef bytes) const;

  std::string id_;
  /// libsodium's form: the seed, then the public key.
  std::string key_;
};

/// No key or signature file is larger.
inline constexpr size_t kMaxKeyFileBytes = 16 * 1024;

}  // namespace refract::packager
