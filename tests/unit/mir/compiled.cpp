#include "tests/unit/mir/compiled.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "targets/target_set.h"

namespace refract::mir {
namespace {

using Buffers = std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>>;

Buffers ReadLibrary() {
  Buffers modules;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator("std")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".psm") continue;
    auto text =
        llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path.string()));
    std::string name = path.replace_extension().generic_string();
    std::ranges::replace(name, '/', '.');
    modules[name] = llvm::cantFail(std::move(text));
  }
  return modules;
}

check::LibrarySources Library() {
  static const Buffers kModules = ReadLibrary();
  check::LibrarySources sources;
  for (const auto& [name, text] : kModules) sources[name] = text->getBuffer();
  return sources;
}

const targets::Target& AnyTarget() {
  static const targets::TargetSet kTargets =
      llvm::cantFail(targets::TargetSet::Load("targets"));
  return llvm::cantFail(kTargets.Find("x86_64-linux-musl"));
}

}  // namespace

Compiled::Compiled(llvm::StringRef source, const Options& options) {
  llvm::SmallString<128> path;
  int descriptor = 0;
  llvm::cantFail(llvm::errorCodeToError(
      llvm::sys::fs::createTemporaryFile("program", "psm", descriptor, path)));
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << source;

  tree_.emplace(sources_, check::SourceRoots{.entry_path = path.str().str(),
                                             .standard_library = Library()});
  Diagnostics diagnostics;
  if (check::ProgramPtr program =
          check::Check(*tree_, AnyTarget(), {}, diagnostics)) {
    module_ = Build(*program, options, diagnostics);
  }
  if (!module_) {
    llvm::report_fatal_error(llvm::Twine("the test's program is refused: ") +
                             diagnostics.all().front().message);
  }
}

const Function* Compiled::Find(llvm::StringRef name) const {
  auto found = llvm::find_if(module_->functions, [&](const Function& function) {
    return function.name == name;
  });
  return found == module_->functions.end() ? nullptr : &*found;
}

int Compiled::Count(llvm::StringRef name, Op op) const {
  const Function* function = Find(name);
  if (!function) llvm::report_fatal_error("there is no function " + name);
  int count = 0;
  for (const Block& block : function->blocks) {
    for (const Instr& instr : block.instrs) count += instr.op == op ? 1 : 0;
  }
  return count;
}

std::string Compiled::Text() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  Dump(*module_, out);
  return text;
}

}  // namespace refract::mir
