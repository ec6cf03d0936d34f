#include "installer/trust.h"

#include <algorithm>
#include <vector>

#include "installer/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "packager/format.h"
#include "toolchain/base/paths.h"

namespace refract::installer {
namespace {

using packager::PublicKey;

/// The file that remembers a source, from the home.
std::string MemoryOf(const Source& source) {
  return PathFrom(layout::kSources, packager::Hash(source.location()));
}

std::vector<std::string> RememberedSources(const Home& home) {
  std::vector<std::string> locations;
  const std::string folder = home.PathOf(layout::kSources);
  for (const std::string& name : ListFolder(folder)) {
    const auto text = llvm::expectedToOptional(
        packager::ReadFile(PathFrom(folder, name), packager::kMaxKeyFileBytes));
    if (text)
      locations.push_back(llvm::StringRef(*text).split('\n').second.str());
  }
  return locations;
}

llvm::Expected<PublicKey> ChooseKey(const Source& source,
                                    const std::optional<PublicKey>& given,
                                    const Home& home) {
  const std::string path = home.PathOf(MemoryOf(source));
  if (!llvm::sys::fs::exists(path)) {
    if (given) return *given;
    return llvm::createStringError(
        "no key is known for `" + source.location() +
        "`; give its publisher's with `--public-key FILE`");
  }
  auto text = packager::ReadFile(path, packager::kMaxKeyFileBytes);
  if (!text) return text.takeError();
  auto known = PublicKey::Parse(llvm::StringRef(*text).split('\n').first, path);
  if (!known || !given || *known == *given) return known;
  return llvm::createStringError(
      "`" + source.location() + "` is trusted with the key " + known->Id() +
      ", not " + given->Id() +
      "; if its publisher has really changed keys, delete `" + path + "`");
}

llvm::Expected<packager::Index> FetchIndex(const Source& source,
                                           const PublicKey& key) {
  auto text = source.Read(packager::kIndexFile, packager::kMaxIndexBytes);
  if (llvm::Error error = text.takeError()) {
    if (!HasCode(error, std::errc::no_such_file_or_directory)) return error;
    return llvm::createStringError(
        "`" + source.location() +
        "` offers no releases: " + toString(std::move(error)));
  }
  std::string signature;
  packager::Index index;
  llvm::Error error =
      source.Read(packager::kSignatureFile, packager::kMaxKeyFileBytes)
          .moveInto(signature);
  if (!error) error = key.Verify(*text, signature);
  if (!error) error = packager::DecodeIndex(*text).moveInto(index);
  if (!error) return index;
  return llvm::createStringError("the index of `" + source.location() +
                                 "` is refused: " + toString(std::move(error)));
}

llvm::Expected<Offer> FindIn(llvm::StringRef location, llvm::StringRef version,
                             const std::optional<PublicKey>& given,
                             const Transaction& transaction) {
  auto source = Source::Parse(location);
  if (!source) return source.takeError();
  auto key = ChooseKey(*source, given, transaction.home());
  if (!key) return key.takeError();
  auto index = FetchIndex(*source, *key);
  if (!index) return index.takeError();
  // A URL may hold a password.
  if (auto error = transaction.Replace(MemoryOf(*source),
                                       key->Word() + "\n" + source->location(),
                                       /*mode=*/0600))
    return error;

  std::vector<llvm::StringRef> versions;
  for (const packager::Release& release : *index) {
    if (release.version == version) return Offer{*source, release};
    versions.emplace_back(release.version);
  }
  return llvm::createStringError(
      "`" + source->location() + "` has no version " + version + "; it has " +
      (versions.empty() ? "none" : llvm::join(versions, ", ")));
}

}  // namespace

llvm::Expected<Offer> FindRelease(llvm::StringRef version,
                                  const std::optional<std::string>& from,
                                  const std::optional<PublicKey>& key,
                                  llvm::StringRef preferred,
                                  const Transaction& transaction) {
  if (from) return FindIn(*from, version, key, transaction);
  std::vector<std::string> locations = RememberedSources(transaction.home());
  std::ranges::stable_partition(
      locations, [&](const std::string& each) { return each == preferred; });
  std::string failures;
  for (const std::string& location : locations) {
    llvm::Expected<Offer> offer = FindIn(location, version, key, transaction);
    if (offer) return offer;
    failures += toString(offer.takeError()) + "; ";
  }
  return llvm::createStringError(
      (failures.empty() ? "there is no default server; " : failures) +
      "name a folder or a URL that has " + version + " with `--from`");
}

}  // namespace refract::installer
