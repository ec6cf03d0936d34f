#include "packager/release/signature.h"

#include <sodium.h>

#include <algorithm>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

namespace refract::packager {
namespace {

constexpr llvm::StringLiteral kEd25519 = "Ed";
/// Ed25519 over the message's BLAKE2b-512 hash.
constexpr llvm::StringLiteral kHashedEd25519 = "ED";
constexpr llvm::StringLiteral kUntrusted = "untrusted comment: ";
constexpr llvm::StringLiteral kTrusted = "trusted comment: ";
constexpr size_t kIdBytes = 8;

// A secret key starts with three tags, for the signature, the derivation of a
// key from a password, and the checksum. That derivation's salt and limits
// follow, then the id, the key and the checksum.
constexpr llvm::StringRef kWithoutPassword("Ed\0\0B2", 6);
constexpr llvm::StringLiteral kWithPassword = "EdScB2";
constexpr size_t kDerivationBytes = 48;
constexpr size_t kChecksumBytes = 32;

void StartSodium() {
  if (sodium_init() < 0) llvm::report_fatal_error("libsodium cannot start");
}

unsigned char* Bytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::string Blake2b(llvm::StringRef bytes, size_t size) {
  StartSodium();
  std::string hash(size, '\0');
  crypto_generichash(Bytes(hash), size, bytes.bytes_begin(), bytes.size(),
                     nullptr, 0);
  return hash;
}

bool IsSigned(llvm::StringRef bytes, llvm::StringRef signature,
              llvm::StringRef key) {
  StartSodium();
  return signature.size() == crypto_sign_BYTES &&
         crypto_sign_verify_detached(signature.bytes_begin(),
                                     bytes.bytes_begin(), bytes.size(),
                                     key.bytes_begin()) == 0;
}

/// Empty unless `text` is Base64.
std::string Decode(llvm::StringRef text) {
  std::vector<char> bytes;
  if (llvm::errorToBool(llvm::decodeBase64(text.trim(), bytes))) return "";
  return {bytes.begin(), bytes.end()};
}

llvm::StringRef WithoutComment(llvm::StringRef text) {
  return text.starts_with(kUntrusted) ? text.split('\n').second : text;
}

/// minisign shows an id as a little-endian number.
std::string ShowId(llvm::StringRef id) {
  return llvm::toHex(std::string(id.rbegin(), id.rend()));
}

}  // namespace

llvm::Expected<PublicKey> PublicKey::Parse(llvm::StringRef text,
                                           llvm::StringRef name) {
  std::string decoded = Decode(WithoutComment(text));
  llvm::StringRef bytes = decoded;
  if (!bytes.consume_front(kEd25519) ||
      bytes.size() != kIdBytes + crypto_sign_PUBLICKEYBYTES) {
    return llvm::createStringError(
        "`" + name +
        "` is not a public key; that is the `.pub` file which `refract "
        "release keygen` writes");
  }
  return PublicKey(bytes.take_front(kIdBytes).str(),
                   bytes.drop_front(kIdBytes).str());
}

std::string PublicKey::Word() const {
  return llvm::encodeBase64(kEd25519.str() + id_ + key_);
}

std::string PublicKey::FileText() const {
  return kUntrusted.str() + "minisign public key " + Id() + "\n" + Word() +
         "\n";
}

std::string PublicKey::Id() const { return ShowId(id_); }

llvm::Error PublicKey::Verify(llvm::StringRef message,
                              llvm::StringRef signature) const {
  auto [first_line, rest] = WithoutComment(signature).split('\n');
  auto [comment, last_line] = rest.split('\n');
  comment.consume_back("\r");
  std::string decoded = Decode(first_line);
  llvm::StringRef bytes = decoded;
  if (!bytes.consume_front(kHashedEd25519) ||
      bytes.size() != kIdBytes + crypto_sign_BYTES ||
      !comment.consume_front(kTrusted)) {
    return llvm::createStringError("the signature is not in minisign's format");
  }
  if (!bytes.consume_front(id_)) {
    return llvm::createStringError("the signature was made with the key " +
                                   ShowId(bytes.take_front(kIdBytes)) +
                                   ", not with the trusted key " + Id());
  }
  if (!IsSigned(Blake2b(message, crypto_generichash_BYTES_MAX), bytes, key_) ||
      !IsSigned((bytes + comment).str(), Decode(last_line), key_)) {
    return llvm::createStringError(
        "the signature does not match, so one of the two was changed or is "
        "stale");
  }
  return llvm::Error::success();
}

SecretKey SecretKey::Generate() {
  StartSodium();
  std::string id(kIdBytes, '\0');
  randombytes_buf(id.data(), id.size());
  std::string public_key(crypto_sign_PUBLICKEYBYTES, '\0');
  std::string key(crypto_sign_SECRETKEYBYTES, '\0');
  crypto_sign_keypair(Bytes(public_key), Bytes(key));
  return {std::move(id), std::move(key)};
}

llvm::Expected<SecretKey> SecretKey::Parse(llvm::StringRef text,
                                           llvm::StringRef name) {
  std::string decoded = Decode(WithoutComment(text));
  llvm::StringRef bytes = decoded;
  if (bytes.starts_with(kWithPassword)) {
    return llvm::createStringError(
        "the key `" + name +
        "` has a password, which Refract cannot ask for; `minisign -C -W` "
        "removes it");
  }
  if (!bytes.consume_front(kWithoutPassword) ||
      bytes.size() != kDerivationBytes + kIdBytes + crypto_sign_SECRETKEYBYTES +
                          kChecksumBytes) {
    return llvm::createStringError(
        "`" + name +
        "` is not a secret key; `refract release keygen` makes one");
  }
  bytes = bytes.drop_front(kDerivationBytes).drop_back(kChecksumBytes);

  // minisign leaves the checksum zero when there is no password, so the test
  // for damage is that the seed gives the same key again.
  StartSodium();
  llvm::StringRef stored = bytes.drop_front(kIdBytes);
  std::string public_key(crypto_sign_PUBLICKEYBYTES, '\0');
  std::string key(crypto_sign_SECRETKEYBYTES, '\0');
  crypto_sign_seed_keypair(Bytes(public_key), Bytes(key), stored.bytes_begin());
  if (key != stored) {
    return llvm::createStringError("the secret key `" + name + "` is damaged");
  }
  return SecretKey(bytes.take_front(kIdBytes).str(), std::move(key));
}

std::string SecretKey::FileText() const {
  std::string bytes = kWithoutPassword.str() +
                      std::string(kDerivationBytes, '\0') + id_ + key_ +
                      Blake2b(kEd25519.str() + id_ + key_, kChecksumBytes);
  return kUntrusted.str() + "minisign secret key, without a password\n" +
         llvm::encodeBase64(bytes) + "\n";
}

PublicKey SecretKey::Public() const {
  return {id_, key_.substr(crypto_sign_SEEDBYTES)};
}

std::string SecretKey::SignBytes(llvm::StringRef bytes) const {
  std::string signature(crypto_sign_BYTES, '\0');
  crypto_sign_detached(Bytes(signature), nullptr, bytes.bytes_begin(),
                       bytes.size(), llvm::StringRef(key_).bytes_begin());
  return signature;
}

std::string SecretKey::Sign(llvm::StringRef message,
                            llvm::StringRef comment) const {
  std::string signature =
      SignBytes(Blake2b(message, crypto_generichash_BYTES_MAX));
  return kUntrusted.str() + "signature from a Refract release key\n" +
         llvm::encodeBase64(kHashedEd25519.str() + id_ + signature) + "\n" +
         kTrusted.str() + comment.str() + "\n" +
         llvm::encodeBase64(SignBytes(signature + comment.str())) + "\n";
}

}  // namespace refract::packager
