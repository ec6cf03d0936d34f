#include "packager/release/create.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"
#include "packager/release/archive.h"
#include "packager/release/files.h"
#include "packager/release/index.h"
#include "packager/semver.h"
#include "toolchain/base/paths.h"
#include "toolchain/base/scratch_folder.h"

namespace refract::packager {
namespace {

namespace stdfs = std::filesystem;
using Entries = std::vector<ArchiveEntry>;

// Paths in an SDK.
constexpr llvm::StringLiteral kHostPaths[] = {"bin",
                                              "lib/clang",
                                              "lib/std.plib",
                                              "libexec",
                                              "share/cmake",
                                              "share/licenses/refract",
                                              "share/run-wasi.mjs",
                                              "targets"};
constexpr llvm::StringLiteral kLicenses = "share/licenses/";
constexpr llvm::StringLiteral kInputsFile = "/inputs.txt";
constexpr llvm::StringLiteral kBootstrap = "refract-bootstrap";
constexpr llvm::StringLiteral kScriptTemplate = "libexec/install.sh.in";

constexpr llvm::StringLiteral kScript = "install.sh";
constexpr uint64_t kMaxTextBytes = 16 << 20;

class Creator {
 public:
  Creator(const ReleaseConfig& config, const SecretKey& key,
          const ScratchFolder& scratch)
      : config_(config),
        key_(key),
        scratch_(scratch),
        release_{.version = config.version, .host = config.host} {}

  llvm::Expected<std::vector<std::string>> Run();

 private:
  llvm::Expected<Index> ReadOldIndex() const;
  llvm::Error PlanComponents();
  llvm::Error AddComponent(Component component,
                           llvm::ArrayRef<std::string> paths);
  llvm::Error WriteComponents();
  llvm::Error WriteNotices();
  llvm::Error WriteBootstrap();
  llvm::Error WriteScript(const ReleaseFile& bootstrap) const;
  llvm::Error WriteIndex(Index& index) const;

  std::string FileName(const llvm::Twine& ending) const {
    return ("refract-" + config_.version + "-" + ending).str();
  }
  /// Describes the file `name` of the scratch folder.
  llvm::Expected<ReleaseFile> Measure(const std::string& name) const;

  const ReleaseConfig& config_;
  const SecretKey& key_;
  const ScratchFolder& scratch_;
  Release release_;
  /// For each of `release_.components`.
  std::vector<Entries> entries_;
};

llvm::Expected<std::vector<std::string>> Creator::Run() {
  llvm::Expected<Index> index = ReadOldIndex();
  if (!index) return index.takeError();
  for (auto step : {&Creator::PlanComponents, &Creator::WriteComponents,
                    &Creator::WriteNotices, &Creator::WriteBootstrap}) {
    if (auto error = (this->*step)()) return error;
  }
  if (auto error = WriteIndex(*index)) return error;

  std::vector<std::string> names;
  names.reserve(release_.components.size());
  for (const Component& each : release_.components)
    names.push_back(each.archive.name);
  for (const ReleaseFile& file : release_.other_files)
    names.push_back(file.name);
  names.insert(names.end(), {kIndexFile.str(), kSignatureFile.str()});
  // A fix to an old version must not become what newcomers get.
  if (index->back().version == config_.version) names.push_back(kScript.str());

  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (auto error = scratch_.Publish(
            name, paths.emplace_back(PathFrom(config_.folder, name))))
      return error;
  }
  return paths;
}

llvm::Expected<Index> Creator::ReadOldIndex() const {
  const std::string path = PathFrom(config_.folder, kIndexFile);
  Index index;
  if (!llvm::sys::fs::exists(path)) return index;
  std::string text;
  std::string signature;
  llvm::Error error = ReadFile(path, kMaxIndexBytes).moveInto(text);
  if (!error)
    error = ReadFile(PathFrom(config_.folder, kSignatureFile), kMaxKeyFileBytes)
                .moveInto(signature);
  if (!error) error = key_.Public().Verify(text, signature);
  if (!error) error = DecodeIndex(text).moveInto(index);
  if (!error) return index;
  return llvm::createStringError("cannot add to `" + path +
                                 "`: " + toString(std::move(error)) +
                                 "; use another folder, or delete that index");
}

llvm::Error Creator::PlanComponents() {
  if (auto error = AddComponent({.name = kHostComponent.str()},
                                llvm::to_vector_of<std::string>(kHostPaths)))
    return error;
  const std::string stamp = config_.version + "\n";
  entries_.back().push_back(
      {kVersionFile.str(), scratch_.PathOf(kVersionFile)});
  release_.components.back().unpacked_size += stamp.size();
  if (auto error = scratch_.Write(kVersionFile, stamp)) return error;

  for (const targets::Target* target : config_.targets) {
    if (auto error = AddComponent(
            {.name = target->name,
             .aliases = target->aliases,
             .in_all = target->in_all},
            {"lib/" + target->name, kLicenses.str() + target->sysroot,
             "sysroots/" + target->sysroot})) {
      return error;
    }
  }
  return llvm::Error::success();
}

llvm::Error Creator::AddComponent(Component component,
                                  llvm::ArrayRef<std::string> paths) {
  Entries& entries = entries_.emplace_back();
  std::vector<std::string> pending = paths;
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    const std::string source = PathFrom(config_.sdk_root, name);
    std::error_code code;
    const stdfs::file_status status = stdfs::symlink_status(source, code);
    if (is_regular_file(status))
      component.unpacked_size += stdfs::file_size(source, code);
    if (is_directory(status)) {
      for (stdfs::directory_iterator at(source, code), end; !code && at != end;
           at.increment(code)) {
        pending.push_back(PathFrom(name, at->path().filename().string()));
      }
    }
    if (code) return CheckFile(code, "read", source);
    entries.push_back({name, source});
  }
  release_.components.push_back(std::move(component));
  return llvm::Error::success();
}

llvm::Error Creator::WriteComponents() {
  std::vector<std::string> failures(entries_.size());
  llvm::DefaultThreadPool pool;
  for (size_t i = 0; i < entries_.size(); ++i) {
    pool.async([&, i] {
      Component& component = release_.components[i];
      const std::string name =
          FileName(component.name + ArchiveSuffix(ArchiveFormat::kTarZst));
      llvm::Error error =
          WriteArchive(scratch_.PathOf(name), ArchiveFormat::kTarZst,
                       entries_[i], config_.level);
      if (!error) error = Measure(name).moveInto(component.archive);
      failures[i] = toString(std::move(error));
    });
  }
  pool.wait();
  std::erase(failures, "");
  if (failures.empty()) return llvm::Error::success();
  return llvm::createStringError(failures.front());
}

// Each component holds its own notices. These two files gather them, for those
// who must review a release before they unpack it.
llvm::Error Creator::WriteNotices() {
  std::string contents = "refract " + config_.version + "\n";
  // Many targets share a licence.
  std::map<std::string, std::vector<std::string>> names_by_text;
  for (const auto& [component, entries] :
       llvm::zip(release_.components, entries_)) {
    for (const auto& [name, source] : entries) {
      if (!name.starts_with(kLicenses) ||
          !llvm::sys::fs::is_regular_file(source))
        continue;
      llvm::Expected<std::string> text = ReadFile(source, kMaxTextBytes);
      if (!text) return text.takeError();
      if (name.ends_with(kInputsFile)) {
        contents += "\n[" + component.name + "]\n" + *text;
      } else {
        names_by_text[*text].push_back(name);
      }
    }
  }
  std::string licenses;
  for (auto& [text, names] : names_by_text) {
    std::ranges::sort(names);
    licenses += "==> " + llvm::join(names, "\n==> ") + "\n\n" + text + "\n";
  }
  for (const auto& [name, text] :
       {std::pair(FileName("contents.txt"), contents),
        std::pair(FileName("licenses.txt"), licenses)}) {
    if (auto error = scratch_.Write(name, text)) return error;
    if (auto error =
            Measure(name).moveInto(release_.other_files.emplace_back()))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error Creator::WriteBootstrap() {
  const std::string name =
      FileName("bootstrap" + ArchiveSuffix(ArchiveFormat::kTarGz));
  if (auto error =
          WriteArchive(scratch_.PathOf(name), ArchiveFormat::kTarGz,
                       {{kBootstrap.str(),
                         config_.sdk_root + "/libexec/" + kBootstrap.str()}})) {
    return error;
  }
  ReleaseFile& bootstrap = release_.other_files.emplace_back();
  if (auto error = Measure(name).moveInto(bootstrap)) return error;
  return WriteScript(bootstrap);
}

// None of the values can hold a quote.
llvm::Error Creator::WriteScript(const ReleaseFile& bootstrap) const {
  llvm::Expected<std::string> script =
      ReadFile(PathFrom(config_.sdk_root, kScriptTemplate), kMaxTextBytes);
  if (!script) return script.takeError();
  const std::pair<llvm::StringRef, std::string> values[] = {
      {"@VERSION@", config_.version},
      {"@PUBLIC_KEY@", key_.Public().Word()},
      {"@BOOTSTRAP@", bootstrap.name},
      {"@BOOTSTRAP_SUM@", bootstrap.sha256}};
  for (const auto& [mark, value] : values) {
    const size_t at = script->find(mark);
    if (at == std::string::npos)
      return llvm::createStringError("the SDK's `" + kScriptTemplate +
                                     "` is damaged");
    script->replace(at, mark.size(), value);
  }
  return WriteNewFile(scratch_.PathOf(kScript), *script, /*mode=*/0777);
}

llvm::Error Creator::WriteIndex(Index& index) const {
  std::erase_if(index, [&](const Release& each) {
    return each.version == config_.version;
  });
  index.push_back(release_);
  std::ranges::stable_sort(index, {}, [](const Release& each) {
    return *SemVer::Parse(each.version);
  });
  const std::string text = EncodeIndex(index);
  if (auto error = scratch_.Write(kIndexFile, text)) return error;
  return scratch_.Write(kSignatureFile,
                        key_.Sign(text, "index of Refract releases up to " +
                                            index.back().version));
}

llvm::Expected<ReleaseFile> Creator::Measure(const std::string& name) const {
  ReleaseFile file = {.name = name};
  const std::string path = scratch_.PathOf(name);
  if (auto error =
          CheckFile(llvm::sys::fs::file_size(path, file.size), "read", path))
    return error;
  if (auto error = Sha256OfFile(path).moveInto(file.sha256)) return error;
  return file;
}

}  // namespace

llvm::Expected<std::vector<std::string>> CreateRelease(
    const ReleaseConfig& config, const SecretKey& key) {
  auto scratch = ScratchFolder::CreateIn(config.folder);
  if (!scratch) return scratch.takeError();
  return Creator(config, key, **scratch).Run();
}

}  // namespace refract::packager
