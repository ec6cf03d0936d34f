// Makes a package look as if an SDK with another ABI had compiled it:
//
//   rewrite_package INPUT OUTPUT ABI_VERSION
//
// Its Prismio code becomes garbage, so a build that uses that cannot succeed.

#include <string>

#include "packager/reader.h"
#include "packager/writer.h"
#include "toolchain/base/scratch_folder.h"

int main(int argc, char** argv) {
  using namespace refract::packager;
  if (argc != 4) return 1;
  const llvm::ExitOnError check;
  const PackageReader reader = check(PackageReader::Open(argv[1]));
  Package package = {.manifest = reader.manifest(),
                     .sources = check(reader.ReadSources())};
  package.manifest.abi_version = std::stoi(argv[3]);
  for (const auto& [target, parts] : reader.table().sections) {
    for (const auto& [part, frame] : parts) {
      package.sections[target][part] =
          part.starts_with(kNativePartPrefix)
              ? check(reader.ReadPart(target, part))
              : "garbage";
    }
  }
  check(refract::WriteWhole(argv[2], check(WritePackage(package))));
}
