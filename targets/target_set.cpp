#include "targets/target_set.h"

#include <string>
#include <system_error>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "targets/descriptor.h"

namespace refract::targets {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

// The name, then the aliases.
llvm::SmallVector<StringRef, 10> SpellingsOf(const Target& target) {
  llvm::SmallVector<StringRef, 10> spellings = {target.name};
  llvm::append_range(spellings, target.aliases);
  return spellings;
}

Expected<std::vector<std::string>> ListDescriptors(StringRef directory) {
  std::vector<std::string> names;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error)) {
    if (llvm::sys::path::extension(entry->path()) == ".toml") {
      names.emplace_back(llvm::sys::path::stem(entry->path()));
    }
  }
  if (error) return llvm::createFileError(directory, error);
  if (names.empty()) {
    return createStringError(directory + " holds no target descriptors");
  }
  llvm::sort(names);
  return names;
}

llvm::Error CheckSpellingsDiffer(llvm::ArrayRef<Target> targets,
                                 StringRef directory) {
  llvm::StringMap<StringRef> owners;
  for (const Target& target : targets) {
    for (const StringRef spelling : SpellingsOf(target)) {
      const auto [owner, is_new] = owners.try_emplace(spelling, target.name);
      if (!is_new) {
        return createStringError(directory + ": both " + owner->second +
                                 ".toml and " + target.name +
                                 ".toml claim the name `" + spelling + "`");
      }
    }
  }
  return llvm::Error::success();
}

// The target with a spelling that is fewest edits from `text`, or null if that
// would change more than a third of it.
const Target* Nearest(llvm::ArrayRef<Target> targets, StringRef text) {
  const Target* nearest = nullptr;
  unsigned bound = (text.size() / 3) + 1;
  for (const Target& target : targets) {
    for (const StringRef spelling : SpellingsOf(target)) {
      const unsigned edits = text.edit_distance_insensitive(
          spelling, /*AllowReplacements=*/true, /*MaxEditDistance=*/bound);
      if (edits < bound) {
        nearest = &target;
        bound = edits;
      }
    }
  }
  return nearest;
}

// The versions of glibc that can follow `base` and a dot, in order.
std::vector<StringRef> VersionsOf(llvm::ArrayRef<Target> targets,
                                  StringRef base) {
  std::vector<StringRef> versions;
  for (const Target& target : targets) {
    for (const StringRef spelling : SpellingsOf(target)) {
      const auto [before, version] = spelling.split('.');
      if (before == base && !version.empty()) versions.push_back(version);
    }
  }
  llvm::sort(versions);
  return versions;
}

}  // namespace

Expected<TargetSet> TargetSet::Load(StringRef directory) {
  Expected<std::vector<std::string>> names = ListDescriptors(directory);
  if (!names) return names.takeError();
  Expected<std::vector<Target>> targets = ReadDescriptors(directory, *names);
  if (!targets) return targets.takeError();
  if (llvm::Error error = CheckSpellingsDiffer(*targets, directory)) {
    return error;
  }
  return TargetSet(std::move(*targets));
}

Expected<const Target&> TargetSet::Find(StringRef name) const {
  for (const Target& target : targets_) {
    if (llvm::is_contained(SpellingsOf(target), name)) return target;
  }
  std::string message = "unknown target `" + name.str() + "`; ";
  const auto [base, version] = name.split('.');
  const std::vector<StringRef> versions = VersionsOf(targets_, base);
  if (!version.empty() && !versions.empty()) {
    message += "there is no sysroot for glibc " + version.str() +
               ", only for " + llvm::join(versions, ", ") +
               ", whose programs also run on later versions. The";
  } else if (const Target* nearest = Nearest(targets_, name)) {
    message += "did you mean `" + nearest->name + "`? The";
  } else {
    message += "the";
  }
  const auto names = llvm::map_range(
      targets_, [](const Target& target) { return StringRef(target.name); });
  return createStringError(message + " targets are " + llvm::join(names, ", "));
}

}  // namespace refract::targets
