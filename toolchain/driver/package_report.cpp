#include "toolchain/driver/package_report.h"

#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "toolchain/base/excerpt.h"

namespace refract::driver {
namespace {

std::vector<std::string> ModulesOf(const packager::PackageReader& package) {
  std::vector<std::string> modules;
  for (const auto& [path, frame] : package.table().sources) {
    if (path != packager::kBuildSource) modules.push_back(path);
  }
  return modules;
}

}  // namespace

void PrintPackage(const packager::PackageReader& package,
                  llvm::raw_ostream& out) {
  auto line = [&](llvm::StringRef label, const std::string& value) {
    if (!value.empty())
      out << llvm::formatv("{0,-16}{1}\n", label, Printable(value));
  };
  const packager::Manifest& manifest = package.manifest();
  line("name", manifest.name);
  line("version", manifest.version);
  line("format version", std::to_string(packager::kFormatVersion));
  line("ABI version", std::to_string(manifest.abi_version));
  line("content hash", package.content_hash());
  for (const packager::Dependency& each : manifest.dependencies) {
    line("dependency",
         each.name + " " + each.version +
             (each.constraint.empty() ? "" : " (" + each.constraint + ")"));
  }
  line("modules", llvm::join(ModulesOf(package), ", "));
  line("unsafe modules", llvm::join(manifest.unsafe_modules, ", "));
  line("libraries", llvm::join(manifest.libraries, ", "));
  line("frameworks", llvm::join(manifest.frameworks, ", "));
  for (const std::string& target : package.Targets()) {
    uint64_t size = 0;
    for (const auto& [part, frame] : package.table().sections.at(target))
      size += frame.size;
    line("target", llvm::formatv("{0} ({1:N} bytes)", target, size));
  }
}

void PrintPackageAsJson(const packager::PackageReader& package,
                        llvm::raw_ostream& out) {
  llvm::json::Value report = packager::ManifestAsJson(package.manifest());
  llvm::json::Object& object = *report.getAsObject();
  object["formatVersion"] = packager::kFormatVersion;
  object["contentHash"] = package.content_hash();
  object["modules"] = ModulesOf(package);
  object["targets"] = package.Targets();
  out << llvm::formatv("{0:2}\n", report);
}

}  // namespace refract::driver
