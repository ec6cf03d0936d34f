#include "toolchain/project/build_module.h"

#include <cstdint>
#include <limits>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "packager/semver.h"
#include "toolchain/project/project.h"

namespace refract::project {
namespace {

std::string Literal(llvm::StringRef text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (llvm::isAlnum(c)) {
      literal += c;
    } else {
      literal += "\\x" + llvm::toHex(llvm::StringRef(&c, 1));
    }
  }
  return literal + "\"";
}

}  // namespace

std::string BuildModuleText(const Metadata& project) {
  std::string text;
  auto add_string = [&](llvm::StringRef name, llvm::StringRef value) {
    text += llvm::formatv("public const BUILD_{0}: String = {1}\n", name,
                          Literal(value));
  };
  add_string("NAME", project.name);
  add_string("VERSION", project.version);
  add_string("PRISMIO", project.prismio);
  add_string("DESCRIPTION", project.description);
  add_string("LICENSE", project.license);
  add_string("LICENSE_FILE", project.license_file.text);

  constexpr llvm::StringLiteral kParts[] = {"MAJOR", "MINOR", "PATCH"};
  const packager::SemVer version = *packager::SemVer::Parse(project.version);
  for (const auto [part, number] : llvm::zip(kParts, version.numbers)) {
    const bool fits = number <= std::numeric_limits<int32_t>::max();
    text += llvm::formatv("public const BUILD_VERSION_{0}: Int = {1}\n", part,
                          fits ? number : 0);
  }

  text += "public fn buildAuthors() -> Vec<String> {\n";
  text += "    let mut authors: Vec<String> = []\n";
  for (const std::string& author : project.authors) {
    text += "    authors.push(" + Literal(author) + ")\n";
  }
  return text + "    return authors\n}\n";
}

llvm::Expected<std::string> FindBuildModule(llvm::StringRef folder) {
  const std::optional<std::string> path = FindManifest(folder);
  if (!path)
    return llvm::createStringError(
        "there is none in this file's folder or above");
  SourceManager sources;
  Diagnostics diagnostics;
  const Project project = LoadProject(*path, sources, diagnostics);
  if (diagnostics.HasErrors()) {
    return llvm::createStringError(
        "`" + *path + "` is not: " + diagnostics.all().front().message);
  }
  return BuildModuleText(project.manifest.project);
}

}  // namespace refract::project
