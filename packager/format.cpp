#include "packager/format.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "packager/json.h"
#include "packager/names.h"
#include "packager/semver.h"

namespace refract::packager {

namespace json = llvm::json;

// LLVM's JSON library finds these by name and argument type.
// NOLINTBEGIN(readability-identifier-naming)

static json::Value toJSON(const Frame& frame) {
  return json::Object{{"offset", frame.offset},
                      {"size", frame.size},
                      {"contentSize", frame.content_size},
                      {"hash", frame.hash}};
}

static bool fromJSON(const json::Value& value, Frame& frame, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("offset", frame.offset) &&
         object.map("size", frame.size) &&
         object.map("contentSize", frame.content_size) &&
         object.map("hash", frame.hash);
}

static json::Value toJSON(const Dependency& dependency) {
  return json::Object{{"name", dependency.name},
                      {"version", dependency.version},
                      {"contentHash", dependency.content_hash},
                      {"constraint", dependency.constraint},
                      {"api", dependency.is_api}};
}

static bool fromJSON(const json::Value& value, Dependency& dependency,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", dependency.name) &&
         object.map("version", dependency.version) &&
         object.map("contentHash", dependency.content_hash) &&
         object.map("constraint", dependency.constraint) &&
         object.map("api", dependency.is_api);
}

static json::Value toJSON(const Manifest& manifest) {
  return json::Object{{"name", manifest.name},
                      {"version", manifest.version},
                      {"abiVersion", manifest.abi_version},
                      {"dependencies", manifest.dependencies},
                      {"unsafeModules", manifest.unsafe_modules},
                      {"libraries", manifest.libraries},
                      {"frameworks", manifest.frameworks}};
}

static bool fromJSON(const json::Value& value, Manifest& manifest,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", manifest.name) &&
         object.map("version", manifest.version) &&
         object.map("abiVersion", manifest.abi_version) &&
         object.map("dependencies", manifest.dependencies) &&
         object.map("unsafeModules", manifest.unsafe_modules) &&
         object.map("libraries", manifest.libraries) &&
         object.map("frameworks", manifest.frameworks);
}

static bool fromJSON(const json::Value& value, Table& table, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("manifest", table.manifest) &&
         object.map("sources", table.sources) &&
         object.map("sections", table.sections) &&
         object.map("sectionFiles", table.section_files);
}

// NOLINTEND(readability-identifier-naming)

static llvm::Error CheckNames(const Table& table) {
  std::optional<std::string> bad;
  auto check = [&](bool is_valid, llvm::StringRef name) {
    if (!is_valid && !bad) bad = name;
  };
  auto check_package = [&](const auto& package) {
    check(IsValidName(package.name), package.name);
    check(SemVer::Parse(package.version).has_value(), package.version);
  };
  const Manifest& manifest = table.manifest;
  check_package(manifest);
  llvm::for_each(manifest.dependencies, check_package);
  for (const std::string& name : llvm::concat<const std::string>(
           manifest.libraries, manifest.frameworks)) {
    check(IsLibraryName(name), name);
  }
  const std::string root = ImportRoot(manifest.name) + ".";
  for (llvm::StringRef module : llvm::make_first_range(table.sources)) {
    check(module == kBuildSource ||
              (module.starts_with(root) && IsModulePath(module)),
          module);
  }
  for (llvm::StringRef target : llvm::make_first_range(table.sections)) {
    check(IsValidName(target), target);
  }
  for (const auto& [target, path] : table.section_files) {
    check(table.sections.contains(target) && IsPlainPath(path), path);
  }
  if (!bad) return llvm::Error::success();
  return llvm::createStringError("its table has the invalid name `" + *bad +
                                 "`");
}

std::string Hash(llvm::StringRef bytes) {
  return llvm::toHex(
      llvm::BLAKE3::hash<kHashBytes>(llvm::arrayRefFromStringRef(bytes)),
      /*LowerCase=*/true);
}

json::Value ManifestAsJson(const Manifest& manifest) { return manifest; }

std::string EncodeTable(const Table& table) {
  json::Object sections;
  for (const auto& [target, parts] : table.sections) {
    sections[target] = ObjectOf(parts);
  }
  json::Value value =
      json::Object{{"manifest", table.manifest},
                   {"sources", ObjectOf(table.sources)},
                   {"sections", std::move(sections)},
                   {"sectionFiles", ObjectOf(table.section_files)}};
  return llvm::formatv("{0}", value);
}

llvm::Expected<Table> DecodeTable(llvm::StringRef json) {
  llvm::Expected<Table> table = ParseJson<Table>(json, "table");
  if (!table) return table;
  if (auto error = CheckNames(*table)) return error;
  return table;
}

}  // namespace refract::packager
