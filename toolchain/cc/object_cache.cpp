#include "toolchain/cc/object_cache.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::cc {
namespace {

constexpr uint64_t kMaxCacheBytes = 1024 * 1024 * 1024;
/// LLVM prunes only the files whose names start so.
constexpr llvm::StringLiteral kEntryPrefix = "llvmcache-";

}  // namespace

CacheEntry::CacheEntry(llvm::StringRef folder,
                       llvm::ArrayRef<std::string> command) {
  if (folder.empty()) return;
  path_ = (folder + "/" + kEntryPrefix + DigestOf(command)).str();
  compiler_.Add(command.front());
}

std::optional<Outcome> CacheEntry::Load() const {
  if (path_.empty()) return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(path_);
  if (!file) return std::nullopt;
  std::optional<Outcome> outcome = Decode((*file)->getBuffer());
  if (!outcome || !AreUnchanged(outcome->inputs)) return std::nullopt;
  return outcome;
}

void CacheEntry::Store(Outcome outcome) const {
  if (path_.empty()) return;
  outcome.inputs.merge(compiler_.all());
  if (llvm::errorToBool(WriteWhole(path_, Encode(outcome)))) return;
  llvm::pruneCache(llvm::sys::path::parent_path(path_),
                   {.MaxSizeBytes = kMaxCacheBytes});
}

}  // namespace refract::cc
