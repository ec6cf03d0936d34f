#include "packager/format.h"

#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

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
                      {"contentHash", dependency.content_hash}};
}

static bool fromJSON(const json::Value& value, Dependency& dependency,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", dependency.name) &&
         object.map("version", dependency.version) &&
         object.map("contentHash", dependency.content_hash);
}

static json::Value toJSON(const Manifest& manifest) {
  return json::Object{{"name", manifest.name},
                      {"version", manifest.version},
                      {"abiVersion", manifest.abi_version},
                      {"dependencies", manifest.dependencies}};
}

static bool fromJSON(const json::Value& value, Manifest& manifest,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", manifest.name) &&
         object.map("version", manifest.version) &&
         object.map("abiVersion", manifest.abi_version) &&
         object.map("dependencies", manifest.dependencies);
}

static bool fromJSON(const json::Value& value, Table& table, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("manifest", table.manifest) &&
         object.map("sources", table.sources) &&
         object.map("sections", table.sections);
}

// NOLINTEND(readability-identifier-naming)

static json::Value Encode(const NamedFrames& frames) {
  json::Object object;
  for (const auto& [name, frame] : frames) object[name] = frame;
  return object;
}

std::string Hash(llvm::StringRef bytes) {
  return llvm::toHex(
      llvm::BLAKE3::hash<kHashBytes>(llvm::arrayRefFromStringRef(bytes)),
      /*LowerCase=*/true);
}

std::string EncodeTable(const Table& table) {
  json::Object sections;
  for (const auto& [target, parts] : table.sections) {
    sections[target] = Encode(parts);
  }
  json::Value value = json::Object{{"manifest", table.manifest},
                                   {"sources", Encode(table.sources)},
                                   {"sections", std::move(sections)}};
  return llvm::formatv("{0}", value);
}

llvm::Expected<Table> DecodeTable(llvm::StringRef json) {
  return json::parse<Table>(json, "table");
}

}  // namespace refract::packager
