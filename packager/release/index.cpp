#include "packager/release/index.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "packager/json.h"
#include "packager/names.h"
#include "packager/semver.h"

namespace refract::packager {

namespace json = llvm::json;

static bool Require(bool holds, json::Path path, llvm::StringLiteral fault) {
  if (!holds) path.report(fault);
  return holds;
}

static bool IsFileName(llvm::StringRef name) {
  return !name.empty() && llvm::isAlnum(name.front()) &&
         llvm::all_of(name, [](char c) {
           return llvm::isAlnum(c) || llvm::StringRef("._+-").contains(c);
         });
}

static bool IsSum(llvm::StringRef text) {
  constexpr size_t kDigits = 64;
  return text.size() == kDigits && llvm::all_of(text, llvm::isHexDigit);
}

// LLVM's JSON library finds these by name and argument type.
// NOLINTBEGIN(readability-identifier-naming)

static json::Value toJSON(const ReleaseFile& file) {
  return json::Object{
      {"name", file.name}, {"size", file.size}, {"sha256", file.sha256}};
}

static bool fromJSON(const json::Value& value, ReleaseFile& file,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", file.name) &&
         object.map("size", file.size) && object.map("sha256", file.sha256) &&
         Require(IsFileName(file.name), path, "invalid file name") &&
         Require(IsSum(file.sha256), path, "invalid sum");
}

static json::Value toJSON(const Component& component) {
  return json::Object{{"name", component.name},
                      {"aliases", component.aliases},
                      {"inAll", component.in_all},
                      {"archive", component.archive},
                      {"unpackedSize", component.unpacked_size}};
}

static bool fromJSON(const json::Value& value, Component& component,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", component.name) &&
         object.map("aliases", component.aliases) &&
         object.map("inAll", component.in_all) &&
         object.map("archive", component.archive) &&
         object.map("unpackedSize", component.unpacked_size) &&
         Require(IsValidName(component.name), path, "invalid name");
}

static json::Value toJSON(const Release& release) {
  return json::Object{{"version", release.version},
                      {"host", release.host},
                      {"components", release.components},
                      {"otherFiles", release.other_files}};
}

static bool fromJSON(const json::Value& value, Release& release,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  llvm::StringSet<> names;
  auto is_new = [&](const Component& each) {
    return names.insert(each.name).second;
  };
  return object && object.map("version", release.version) &&
         object.map("host", release.host) &&
         object.map("components", release.components) &&
         object.map("otherFiles", release.other_files) &&
         Require(SemVer::Parse(release.version).has_value(), path,
                 "invalid version") &&
         Require(llvm::all_of(release.components, is_new), path,
                 "repeated component") &&
         Require(names.contains(kHostComponent), path, "no host component");
}

namespace {

struct Document {
  int format_version = 0;
  Index releases;
};

bool fromJSON(const json::Value& value, Document& document, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("formatVersion", document.format_version) &&
         (document.format_version != kIndexFormatVersion ||
          object.map("releases", document.releases));
}

}  // namespace

// NOLINTEND(readability-identifier-naming)

const Component* Release::Find(llvm::StringRef name) const {
  const auto found = llvm::find_if(components, [&](const Component& each) {
    return each.name == name || llvm::is_contained(each.aliases, name);
  });
  return found == components.end() ? nullptr : &*found;
}

std::string EncodeIndex(const Index& index) {
  const json::Value value =
      json::Object{{"formatVersion", kIndexFormatVersion}, {"releases", index}};
  return llvm::formatv("{0:2}\n", value);
}

llvm::Expected<Index> DecodeIndex(llvm::StringRef json) {
  llvm::Expected<Document> document = ParseJson<Document>(json, "index");
  if (!document) return document.takeError();
  if (document->format_version == kIndexFormatVersion)
    return document->releases;
  return llvm::createStringError(
      llvm::formatv("it has format version {0}, and this SDK reads version "
                    "{1}; use that source's `install.sh`",
                    document->format_version, kIndexFormatVersion));
}

}  // namespace refract::packager
