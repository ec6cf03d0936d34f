#include "installer/generation.h"

#include <filesystem>
#include <set>
#include <utility>

#include "installer/layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "packager/json.h"
#include "packager/names.h"
#include "packager/release/files.h"
#include "toolchain/base/paths.h"

namespace refract::installer {
namespace {

namespace json = llvm::json;
namespace stdfs = std::filesystem;
using packager::CheckFile;
using packager::FileState;

constexpr const char* kIndexRecord = ".install/index.json";
constexpr const char* kSourceRecord = ".install/source";
constexpr const char* kComponentRecords = ".install/components";
constexpr uint64_t kMaxRecordBytes = 64 << 20;

/// In the order of `FileState::Kind`. A state is written `kind:content`.
constexpr llvm::StringLiteral kKindNames[] = {"file", "program", "link",
                                              "folder"};

struct RecordText {
  std::string sha256;
  std::map<std::string, std::string> files;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
bool fromJSON(const json::Value& value, RecordText& text, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("sha256", text.sha256) &&
         object.map("files", text.files);
}

std::string Encode(const ComponentRecord& record) {
  json::Object files;
  for (const auto& [path, state] : record.files) {
    files[path] =
        kKindNames[static_cast<size_t>(state.kind)].str() + ":" + state.content;
  }
  return llvm::formatv("{0:1}\n",
                       json::Value(json::Object{{"sha256", record.sha256},
                                                {"files", std::move(files)}}));
}

std::optional<ComponentRecord> Decode(llvm::StringRef bytes) {
  auto text = llvm::expectedToOptional(
      packager::ParseJson<RecordText>(bytes, "record"));
  if (!text) return std::nullopt;
  ComponentRecord record = {.sha256 = text->sha256};
  for (const auto& [path, state] : text->files) {
    const auto [name, content] = llvm::StringRef(state).split(':');
    const auto* kind = llvm::find(kKindNames, name);
    if (kind == std::end(kKindNames) || !packager::IsPlainPath(path))
      return std::nullopt;
    record.files[path] = {static_cast<FileState::Kind>(kind - kKindNames),
                          content.str()};
  }
  return record;
}

/// Empty if it cannot be read.
std::string ReadRecord(const std::string& path) {
  return llvm::expectedToOptional(packager::ReadFile(path, kMaxRecordBytes))
      .value_or("");
}

}  // namespace

Generation Generation::Read(std::string path) {
  Generation generation = {.source = ReadRecord(PathFrom(path, kSourceRecord))};
  const auto index = llvm::expectedToOptional(
      packager::DecodeIndex(ReadRecord(PathFrom(path, kIndexRecord))));
  if (index && index->size() == 1) generation.release = index->front();

  std::vector<std::string> names = TargetsOf(path);
  names.push_back(packager::kHostComponent.str());
  for (const std::string& name : names) {
    generation.components[name] =
        Decode(ReadRecord(PathFrom(PathFrom(path, kComponentRecords), name)));
  }
  generation.path = std::move(path);
  return generation;
}

llvm::Error Generation::WriteRecords() const {
  std::map<std::string, std::string> records = {
      {kIndexRecord, packager::EncodeIndex({*release})},
      {kSourceRecord, source},
      {layout::kInUse, ""}};
  for (const auto& [name, record] : components)
    records[PathFrom(kComponentRecords, name)] = Encode(*record);

  std::error_code code;
  stdfs::create_directories(PathFrom(path, kComponentRecords), code);
  if (code) return CheckFile(code, "create", PathFrom(path, kComponentRecords));
  for (const auto& [name, text] : records) {
    if (auto error = packager::WriteNewFile(PathFrom(path, name), text))
      return error;
  }
  return llvm::Error::success();
}

std::vector<std::string> Generation::FindDamage() const {
  std::vector<std::string> faults;
  for (const auto& [name, record] : components)
    llvm::append_range(faults, FindDamageIn(name));
  llvm::append_range(faults, FindOtherDamage());
  return faults;
}

std::vector<std::string> Generation::FindDamageIn(
    const std::string& component) const {
  const std::optional<ComponentRecord>& record = components.at(component);
  if (!record) return {"the record of `" + component + "` is damaged"};
  std::vector<std::string> faults;
  for (const auto& [name, state] : record->files) {
    const auto found =
        llvm::expectedToOptional(packager::ReadFileState(PathFrom(path, name)));
    if (found != state)
      faults.push_back(
          "`" + name +
          (found ? "` has changed" : "` is missing or unreadable"));
  }
  return faults;
}

std::vector<std::string> Generation::FindOtherDamage() const {
  std::error_code code;
  if (!release || source.empty() ||
      !stdfs::exists(PathFrom(path, layout::kInUse), code)) {
    return {"the record of its release is damaged"};
  }
  // Without its record, all of a component would seem to have been added.
  if (!llvm::all_of(components,
                    [](const auto& each) { return each.second.has_value(); }))
    return {};

  std::set<std::string> faults;
  for (stdfs::recursive_directory_iterator at(path, code), end;
       !code && at != end; at.increment(code)) {
    const std::string name = at->path().string().substr(path.size() + 1);
    if (llvm::any_of(components, [&](const auto& each) {
          return each.second->files.contains(name);
        }))
      continue;
    at.disable_recursion_pending();
    if (name != layout::kRecords) faults.insert("`" + name + "` was added");
  }
  return {faults.begin(), faults.end()};
}

llvm::Error Generation::LinkInto(const std::string& component,
                                 const std::string& destination) const {
  for (const auto& [name, state] : components.at(component)->files) {
    const std::string target = PathFrom(destination, name);
    std::error_code code;
    if (state.kind == FileState::Kind::kFolder) {
      stdfs::create_directory(target, code);
    } else if (state.kind == FileState::Kind::kLink) {
      stdfs::create_symlink(state.content, target, code);
    } else {
      stdfs::create_hard_link(PathFrom(path, name), target, code);
    }
    if (code) return CheckFile(code, "create", target);
  }
  return llvm::Error::success();
}

// A target whose record is lost still shows by its files, and the reverse.
std::vector<std::string> TargetsOf(llvm::StringRef path) {
  std::set<std::string> names;
  for (const std::string& name : ListFolder(PathFrom(path, kComponentRecords)))
    names.insert(name);
  for (const std::string& name : ListFolder(PathFrom(path, "lib"))) {
    std::error_code ignored;
    if (stdfs::exists(stdfs::path(path.str()) / "lib" / name / "std.section",
                      ignored))
      names.insert(name);
  }
  std::erase_if(names, [](const std::string& name) {
    return name == packager::kHostComponent || !packager::IsValidName(name);
  });
  return {names.begin(), names.end()};
}

}  // namespace refract::installer
