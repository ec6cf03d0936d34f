#include "toolchain/base/input_log.h"

#include <sys/stat.h>

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "toolchain/base/paths.h"

namespace refract {
namespace {

using namespace std::chrono_literals;

/// Ends the path of a listing.
constexpr llvm::StringLiteral kListingMark = "/*";
constexpr off_t kMaxDigestBytes = 4 << 20;

/// LLVM's `file_status` lacks the change time.
using Status = struct stat;

std::optional<Status> StatusOf(const std::string& path) {
  Status status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

std::string StampOf(const Status& status) {
  return llvm::formatv("{0} {1} {2}.{3} {4}.{5}", status.st_ino, status.st_size,
                       status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// Whether another write could leave the file's stamp as it is.
bool IsWithinTick(const Status& status) {
  const timespec changed = status.st_ctim;
  // Some file systems count in whole seconds, or in pairs of them.
  const std::chrono::milliseconds tick = changed.tv_nsec == 0 ? 3s : 50ms;
  return std::chrono::system_clock::now().time_since_epoch() <
         1s * changed.tv_sec + 1ns * changed.tv_nsec + tick;
}

std::string DigestOfListing(llvm::StringRef folder) {
  std::vector<std::string> names = ListFolder(folder);
  std::erase_if(names,
                [](const std::string& name) { return name.starts_with("."); });
  return DigestOf(names);
}

Fingerprint FingerprintOf(const std::string& path) {
  if (llvm::StringRef folder = path; folder.consume_back(kListingMark)) {
    return {.digest = DigestOfListing(folder)};
  }
  const std::optional<Status> status = StatusOf(path);
  if (!status) return {.digest = "absent"};
  if (S_ISDIR(status->st_mode)) return {.digest = "folder"};
  if (S_ISREG(status->st_mode) && status->st_size <= kMaxDigestBytes) {
    const bool is_settled = !IsWithinTick(*status);
    if (auto bytes = llvm::MemoryBuffer::getFileAsStream(path)) {
      return {is_settled ? StampOf(*status) : "",
              DigestOf({llvm::utostr(status->st_mode),
                        (*bytes)->getBuffer().str()})};
    }
  }
  return {.stamp = StampOf(*status)};
}

}  // namespace

void InputLog::Add(const llvm::Twine& path) {
  std::string text = path.str();
  std::scoped_lock lock(mutex_);
  if (!all_.contains(text)) all_.emplace(text, FingerprintOf(text));
}

void InputLog::AddListing(const llvm::Twine& folder) {
  std::string text = folder.str();
  Add((text.empty() ? "." : text) + kListingMark);
}

void InputLog::Merge(const Fingerprints& others) {
  std::scoped_lock lock(mutex_);
  for (const auto& [path, fingerprint] : others) {
    Fingerprint& known = all_.try_emplace(path, fingerprint).first->second;
    // The work saw two states of the file, so no one state matches.
    if (known.digest != fingerprint.digest) known = {};
  }
}

Fingerprints InputLog::all() const {
  std::scoped_lock lock(mutex_);
  return all_;
}

bool AreUnchanged(const Fingerprints& fingerprints) {
  return llvm::all_of(fingerprints, [](const auto& entry) {
    const auto& [path, was] = entry;
    if (!was.stamp.empty()) {
      const std::optional<Status> status = StatusOf(path);
      if (status && StampOf(*status) == was.stamp) return true;
    }
    return !was.digest.empty() && FingerprintOf(path).digest == was.digest;
  });
}

std::string DigestOf(llvm::ArrayRef<std::string> fields) {
  llvm::BLAKE3 hasher;
  for (const std::string& field : fields) {
    hasher.update(llvm::utostr(field.size()) + ":");
    hasher.update(field);
  }
  return llvm::toHex(hasher.final<16>(), /*LowerCase=*/true);
}

}  // namespace refract
