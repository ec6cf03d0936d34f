// Apple's `install_name_tool`, which edits the paths in a Mach-O file's load
// commands.

#include "llvm/ADT/DenseMap.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/rewrite.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

llvm::Error Rename(llvm::DenseMap<llvm::StringRef, llvm::StringRef>& names,
                   Words values) {
  if (names.try_emplace(values[0], values[1]).first->second == values[1]) {
    return llvm::Error::success();
  }
  return Failure("`" + values[0] + "` is given two new names");
}

}  // namespace

int InstallNameTool(const Invocation& invocation) {
  CommandLine line({.name = "install_name_tool",
                    .family = "cctools",
                    .usage = "OPTION... FILE"});
  Rewrite rewrite;
  llvm::objcopy::MachOConfig& config = rewrite.config.MachO;
  auto add = [&](llvm::StringRef spelling, llvm::StringRef help, auto action) {
    line.Add(spelling, help, [&, action](Words values) -> llvm::Error {
      if (llvm::is_contained(values, "")) return Failure("a name is empty");
      rewrite.uses.push_back({line.current_option(), kMachO});
      return action(values);
    });
  };
  add("-id NAME", "Set a library's own install name", [&](Words values) {
    config.SharedLibId = values[0];
    return llvm::Error::success();
  });
  add("-change OLD NEW", "Change a dependency's install name",
      [&](Words values) {
        return Rename(config.InstallNamesToUpdate, values);
      });
  add("-rpath OLD NEW", "Change a search path",
      [&](Words values) { return Rename(config.RPathsToUpdate, values); });
  add("-add_rpath PATH", "Add a search path, last", [&](Words values) {
    config.RPathToAdd.push_back(values[0]);
    return llvm::Error::success();
  });
  add("-prepend_rpath PATH", "Add a search path, first", [&](Words values) {
    config.RPathToPrepend.push_back(values[0]);
    return llvm::Error::success();
  });
  add("-delete_rpath PATH", "Remove a search path", [&](Words values) {
    config.RPathsToRemove.insert(values[0]);
    return llvm::Error::success();
  });
  add("-delete_all_rpaths", "Remove them all", [&](Words) {
    config.RemoveAllRpaths = true;
    return llvm::Error::success();
  });
  return line.Run(invocation.words, [&](Words paths) {
    if (paths.size() != 1) return Failure("one file must be named");
    if (rewrite.uses.empty())
      return Failure("an option must say what to change");
    return RewriteFile(rewrite, paths.front(), "");
  });
}

}  // namespace refract::binutils
