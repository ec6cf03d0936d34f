#include "installer/operations.h"

#include <set>

#include "installer/assemble.h"
#include "installer/download.h"
#include "installer/layout.h"
#include "installer/trust.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "packager/semver.h"
#include "toolchain/base/paths.h"

namespace refract::installer {
namespace {

using packager::Component;
using packager::kHostComponent;
using Names = std::set<std::string>;

constexpr uint64_t kMaxLauncherBytes = 64 << 20;

llvm::Error RequireInstalled(llvm::StringRef version, const Home& home) {
  if (!home.GenerationOf(version).empty()) return llvm::Error::success();
  const std::vector<std::string> versions = home.Versions();
  std::string message = "Refract " + version.str() + " is not installed";
  if (!versions.empty())
    message += "; the installed versions are " + llvm::join(versions, ", ");
  if (packager::SemVer::Parse(version))
    message += "; `refract sdk install " + version.str() + "` adds it";
  return llvm::createStringError(message);
}

/// Begins a transaction on a version, which must be installed.
llvm::Expected<std::unique_ptr<Transaction>> BeginOn(llvm::StringRef version,
                                                     const Home& home) {
  // The first check spares making a home, and the second follows any waiting.
  if (auto error = RequireInstalled(version, home)) return error;
  auto transaction = Transaction::Begin(home);
  if (!transaction) return transaction;
  if (auto error = RequireInstalled(version, home)) return error;
  return transaction;
}

/// The components of the targets that `words` name.
llvm::Expected<Names> FindTargets(llvm::ArrayRef<std::string> words,
                                  const packager::Release& release) {
  Names offered;
  Names in_all;
  for (const Component& each : release.components) {
    if (each.name != kHostComponent) offered.insert(each.name);
    if (each.in_all) in_all.insert(each.name);
  }
  Names names;
  for (const std::string& word : words) {
    const Component* component = release.Find(word);
    if (word == "all") {
      names.insert(in_all.begin(), in_all.end());
    } else if (component != nullptr && offered.contains(component->name)) {
      names.insert(component->name);
    } else {
      return llvm::createStringError("Refract " + release.version +
                                     " has no target `" + word + "`; it has " +
                                     llvm::join(offered, ", "));
    }
  }
  return names;
}

/// A generation's own launcher, if that is whole.
std::optional<packager::FileState> LauncherOf(const Generation& generation) {
  const std::optional<ComponentRecord>& host =
      generation.components.at(kHostComponent.str());
  auto state = llvm::expectedToOptional(packager::ReadFileState(
      PathFrom(generation.path, layout::kLauncherCopy)));
  if (!host || !host->files.contains(layout::kLauncherCopy) ||
      state != host->files.at(layout::kLauncherCopy))
    return std::nullopt;
  return state;
}

llvm::Error CopyLauncher(const Generation& generation,
                         const Transaction& transaction) {
  auto bytes = packager::ReadFile(
      PathFrom(generation.path, layout::kLauncherCopy), kMaxLauncherBytes);
  if (!bytes) return bytes.takeError();
  return transaction.Replace(layout::kLauncher, *bytes, /*mode=*/0777);
}

/// Makes the launcher that of the newest version but `leaving`.
llvm::Error UpdateLauncher(const Transaction& transaction,
                           llvm::StringRef leaving = "") {
  const Home& home = transaction.home();
  const std::vector<std::string> versions = home.Versions();
  for (const std::string& version : llvm::reverse(versions)) {
    if (version == leaving) continue;
    const Generation generation = Generation::Read(home.GenerationOf(version));
    if (LauncherOf(generation)) return CopyLauncher(generation, transaction);
  }
  return llvm::Error::success();
}

llvm::Error SetDefault(llvm::StringRef version,
                       const Transaction& transaction) {
  return transaction.Replace(layout::kDefault, version.str() + "\n");
}

/// Carries out `plan`, and says whether that changed the version.
llvm::Expected<bool> Apply(const Plan& plan, const Generation* old,
                           const Transaction& transaction) {
  const std::string& version = plan.release.version;
  auto made = Assemble(plan, old, transaction);
  if (!made) return made.takeError();
  // A version that is listed must work at once, so the first needs these
  // before.
  const Home& home = transaction.home();
  if (home.Versions().empty()) {
    if (auto error = CopyLauncher(*made, transaction)) return error;
  }
  if (home.DefaultVersion().empty()) {
    if (auto error = SetDefault(version, transaction)) return error;
  }
  const bool is_new = old == nullptr || made->path != old->path;
  if (is_new) {
    if (auto error = transaction.Publish(version, made->path)) return error;
  }
  ClearDownloads(transaction);
  if (auto error = UpdateLauncher(transaction)) return error;
  return is_new;
}

enum class Change : uint8_t { kAdd, kRemove };

llvm::Error ChangeTargets(Change change, llvm::StringRef version,
                          llvm::ArrayRef<std::string> words,
                          const std::optional<std::string>& from,
                          const Home& home) {
  auto transaction = BeginOn(version, home);
  if (!transaction) return transaction.takeError();
  const Generation old = Generation::Read(home.GenerationOf(version));
  if (!old.release) {
    return llvm::createStringError("the record of Refract " + version +
                                   " is damaged; run `refract sdk install " +
                                   version + "`");
  }
  auto names = FindTargets(words, *old.release);
  if (!names) return names.takeError();

  Plan plan = {.release = *old.release, .source = old.source};
  if (from) {
    // The sums were signed and recorded, so a mirror needs no key.
    auto mirror = Source::Parse(*from);
    if (!mirror) return mirror.takeError();
    plan.source = mirror->location();
  }
  for (const Component& each : plan.release.components) {
    if (names->contains(each.name) ? change == Change::kAdd
                                   : old.components.contains(each.name))
      plan.components.insert(each.name);
  }
  if (auto error = Apply(plan, &old, **transaction).takeError()) return error;

  for (const std::string& name : *names) {
    const bool was_there = old.components.contains(name);
    if (change == Change::kAdd) {
      llvm::outs() << (was_there ? "Kept " : "Added ") << name << '\n';
    } else {
      llvm::outs() << (was_there ? "Removed " + name
                                 : name + " was not installed")
                   << '\n';
    }
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error Install(const InstallRequest& request, const Home& home) {
  const std::string& version = request.version;
  if (!packager::SemVer::Parse(version)) {
    return llvm::createStringError("`" + version + "` is not a version; " +
                                   packager::kVersionRule);
  }
  auto transaction = Transaction::Begin(home);
  if (!transaction) return transaction.takeError();
  std::optional<Generation> old;
  if (std::string path = home.GenerationOf(version); !path.empty())
    old = Generation::Read(std::move(path));

  auto offer = FindRelease(version, request.from, request.key,
                           old ? old->source : "", **transaction);
  if (!offer) return offer.takeError();
  const packager::Release& release = offer->release;
  if (release.host != REFRACT_DEFAULT_TARGET) {
    return llvm::createStringError(
        "Refract " + version + " runs on `" + release.host +
        "`, and this machine is `" REFRACT_DEFAULT_TARGET "`");
  }
  Plan plan = {.release = release, .source = offer->source.location()};
  if (auto error =
          FindTargets(request.targets, release).moveInto(plan.components))
    return error;
  for (const Component& each : release.components) {
    if (each.name == kHostComponent ||
        (old ? old->components.contains(each.name) : each.name == release.host))
      plan.components.insert(each.name);
  }

  llvm::Expected<bool> has_changed =
      Apply(plan, old ? &*old : nullptr, **transaction);
  if (!has_changed) return has_changed.takeError();
  if (request.make_default) {
    if (auto error = SetDefault(version, **transaction)) return error;
  }
  llvm::outs() << (*has_changed
                       ? "Installed Refract " + version
                       : "Refract " + version + " is installed and undamaged")
               << '\n';
  return llvm::Error::success();
}

llvm::Error AddTargets(llvm::StringRef version,
                       llvm::ArrayRef<std::string> targets,
                       const std::optional<std::string>& from,
                       const Home& home) {
  return ChangeTargets(Change::kAdd, version, targets, from, home);
}

llvm::Error RemoveTargets(llvm::StringRef version,
                          llvm::ArrayRef<std::string> targets,
                          const Home& home) {
  return ChangeTargets(Change::kRemove, version, targets, std::nullopt, home);
}

llvm::Error Use(llvm::StringRef version, const Home& home) {
  auto transaction = BeginOn(version, home);
  if (!transaction) return transaction.takeError();
  if (auto error = SetDefault(version, **transaction)) return error;
  llvm::outs() << "The default is Refract " << version << '\n';
  return llvm::Error::success();
}

llvm::Error Remove(llvm::StringRef version, const Home& home) {
  // Even if the version is gone, this finishes a removal that was killed.
  auto transaction = Transaction::Begin(home);
  if (!transaction) return transaction.takeError();
  if (auto error = RequireInstalled(version, home)) return error;
  std::vector<std::string> others = home.Versions();
  std::erase(others, version);
  if (home.DefaultVersion() == version && !others.empty()) {
    if (auto error = SetDefault(others.back(), **transaction)) return error;
    llvm::outs() << "The default is Refract " << others.back() << '\n';
  }
  if (auto error = UpdateLauncher(**transaction, version)) return error;
  if (auto error = (*transaction)->Unpublish(version)) return error;
  llvm::outs() << "Removed Refract " << version << '\n';
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> Verify(llvm::StringRef version,
                                                const Home& home) {
  if (auto error = RequireInstalled(version, home)) return error;
  const std::string path = home.GenerationOf(version);
  KeepWhileRunning(path);
  std::vector<std::string> faults = Generation::Read(path).FindDamage();

  const auto launcher = llvm::expectedToOptional(
      packager::ReadFileState(home.PathOf(layout::kLauncher)));
  auto is_its_origin = [&](const std::string& each) {
    return launcher &&
           LauncherOf(Generation::Read(home.GenerationOf(each))) == launcher;
  };
  if (faults.empty() && llvm::none_of(home.Versions(), is_its_origin)) {
    faults.push_back("the launcher `" + home.PathOf(layout::kLauncher) +
                     "` has changed or is missing");
  }
  return faults;
}

}  // namespace refract::installer
