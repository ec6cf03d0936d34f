// `refract internal-library DIR --target LIST -o FILE`, with which Refract's
// own build makes `std.plib`. Nothing else reads the library from source files.
//
// Without `-o` it only checks the library. Without `--target` it compiles
// nothing, and the package then serves `refract check` alone.

#include <algorithm>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "packager/writer.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/commands.h"
#include "toolchain/driver/config.h"
#include "toolchain/link/scratch_folder.h"

namespace refract::driver {
namespace {

/// Reads every module below `folder`. The file `a/b.psm` is `std.a.b`.
llvm::Expected<packager::NamedBytes> ReadModules(llvm::StringRef folder) {
  packager::NamedBytes modules;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    llvm::StringRef name = entry->path();
    if (!name.consume_back(".psm")) continue;
    std::string module =
        (kLibraryName + "." + name.drop_front(folder.size()).ltrim('/')).str();
    std::ranges::replace(module, '/', '.');
    auto text = llvm::MemoryBuffer::getFile(entry->path());
    if (!text) return llvm::createFileError(entry->path(), text.getError());
    modules[module] = (*text)->getBuffer();
  }
  if (error) return llvm::createFileError(folder, error);
  return modules;
}

/// The target's code section, which is empty after an error or if `check_only`.
packager::NamedBytes CompileSection(check::SourceTree& tree, bool check_only,
                                    TargetLog& log) {
  check::ProgramPtr program =
      check::Check(tree, *log.target, {.require_main = false}, log.diagnostics);
  log.timings.EndPhase("check");
  if (program == nullptr) return {};
  std::unique_ptr<mir::Module> module = mir::Build(
      *program, {.check_only = check_only, .optimize = true}, log.diagnostics);
  log.timings.EndPhase("mir");
  if (module == nullptr) return {};

  auto compiled = lower::CompileLibrary(*module, tree.sources(), *log.target);
  if (!compiled) {
    Report(kBuildFailed, compiled.takeError(), log.diagnostics);
    return {};
  }
  log.timings.EndBackEnd(compiled->times);
  return {{packager::kBitcodePart.str(), std::move(compiled->bitcode)},
          {packager::kObjectPart.str(), std::move(compiled->object)}};
}

llvm::Error MakeLibrary(const Sdk& sdk, Session& session) {
  const Request& request = session.request();
  bool check_only = !request.output;
  std::vector<const targets::Target*> targets;
  if (check_only || !request.targets.empty()) {
    targets = ResolveTargets(request, sdk, session.diagnostics());
    if (targets.empty()) return llvm::Error::success();
  }

  packager::Package package = {.manifest = {.name = kLibraryName.str(),
                                            .version = Version().str(),
                                            .abi_version = kAbiVersion}};
  if (auto error = ReadModules(request.input).moveInto(package.sources)) {
    return error;
  }
  auto tree = std::make_unique<check::SourceTree>(
      session.sources(), /*entry_path=*/"",
      check::LibrarySources(package.sources.begin(), package.sources.end()));
  std::vector<packager::NamedBytes> sections(targets.size());
  session.ForEachTarget(targets, [&](size_t index, TargetLog& log) {
    sections[index] = CompileSection(*tree, check_only, log);
  });
  llvm::BuryPointer(std::move(tree));
  if (check_only || session.diagnostics().HasErrors()) {
    return llvm::Error::success();
  }

  for (size_t i = 0; i < targets.size(); ++i) {
    package.sections[targets[i]->name] = std::move(sections[i]);
  }
  llvm::Expected<std::string> bytes = packager::WritePackage(package);
  if (!bytes) return bytes.takeError();
  return link::WriteWhole(*request.output, *bytes);
}

}  // namespace

Ending LibraryCommand(const Sdk& sdk, Session& session) {
  if (auto error = MakeLibrary(sdk, session)) {
    Report(kBuildFailed, std::move(error), session.diagnostics());
  }
  return {session.Flush()};
}

}  // namespace refract::driver
