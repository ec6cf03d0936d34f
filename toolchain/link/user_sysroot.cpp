#include "toolchain/link/user_sysroot.h"

#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::link {

bool NamesCLibraryFile(llvm::StringRef word) {
  return word.consume_front("{sysroot}/lib/") &&
         !word.starts_with("libclang_rt.");
}

std::vector<std::string> UserSysrootFolders(llvm::StringRef root,
                                            const targets::Target& target) {
  // Debian's folder, then Red Hat's, where plain `lib` holds 32-bit files.
  llvm::Triple triple(target.triple);
  std::string base = root.rtrim('/').str();
  return {
      (base + "/usr/lib/" + llvm::Triple::getArchTypeName(triple.getArch()) +
       "-" + triple.getOSAndEnvironmentName())
          .str(),
      base + "/usr/lib64", base + "/usr/lib", base + "/lib"};
}

llvm::Expected<std::string> FindInUserSysroot(llvm::StringRef word,
                                              llvm::StringRef root,
                                              const targets::Target& target) {
  const std::vector<std::string> folders = UserSysrootFolders(root, target);

  // Since glibc 2.34, libpthread and its like are only empty archives.
  llvm::StringRef name = llvm::sys::path::filename(word);
  std::vector<std::string> names = {name.str()};
  if (name.consume_back(".so")) names.push_back((name + ".a").str());
  // The SDK's quicker form of one of Apple's lists of symbols.
  if (name.consume_back(".stub")) names = {(name + ".tbd").str()};

  for (const std::string& folder : folders) {
    for (const std::string& candidate : names) {
      llvm::SmallString<256> path(folder);
      llvm::sys::path::append(path, candidate);
      if (llvm::sys::fs::exists(path)) return path.str().str();
    }
  }
  return llvm::createStringError("the sysroot `" + root + "` has no `" +
                                 names.front() + "`, which `" + target.name +
                                 "` needs, in " + llvm::join(folders, ", "));
}

}  // namespace refract::link
