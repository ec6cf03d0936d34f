#include "toolchain/link/inputs.h"

#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace refract::link {

using targets::LinkerFlavor;

std::vector<std::string> LibraryFiles(llvm::StringRef name,
                                      LinkerFlavor flavor) {
  if (name.consume_front(":")) return {name.str()};
  std::string bare = name.str();
  std::string stem = "lib" + bare;
  switch (flavor) {
    case LinkerFlavor::kElf:
    case LinkerFlavor::kWasm:
      return {stem + ".so", stem + ".a"};
    case LinkerFlavor::kMachO:
      return {stem + ".tbd", stem + ".dylib", stem + ".so", stem + ".a"};
    case LinkerFlavor::kMinGw:
      return {stem + ".dll.a", bare + ".dll.a", stem + ".a",  bare + ".lib",
              stem + ".lib",   stem + ".dll",   bare + ".dll"};
  }
  llvm_unreachable("unknown linker flavour");
}

LinkInputs::LinkInputs(std::vector<std::string>& command, LinkerFlavor flavor,
                       std::string scratch, InputLog* log)
    : scratch_(std::move(scratch)), log_(log) {
  if (log_ == nullptr) return;
  std::vector<std::string> folders;
  std::vector<std::string> libraries;
  for (llvm::StringRef word : command) {
    if (word.consume_front("-L")) {
      folders.push_back(word.str());
    } else if (word.consume_front("-l")) {
      libraries.push_back(word.str());
    } else {
      // An option's value may be a file, as in `--version-script=FILE`.
      for (llvm::StringRef path : {word, word.split('=').second}) {
        if (llvm::sys::fs::is_regular_file(path)) Add(path);
      }
    }
  }
  for (const std::string& library : libraries) {
    for (const std::string& file : LibraryFiles(library, flavor)) {
      for (const std::string& folder : folders) {
        log_->Add(llvm::Twine(folder) + "/" + file);
      }
    }
  }
  if (flavor == LinkerFlavor::kElf) {
    command.insert(command.begin() + 1, "--dependency-file=" + report_);
  }
}

// The report is in Make's syntax, and ends with a line `PATH:` for each file.
void LinkInputs::AddReported() const {
  if (log_ == nullptr) return;
  auto report = llvm::MemoryBuffer::getFile(report_);
  if (!report) return;
  for (llvm::StringRef line : llvm::split((*report)->getBuffer(), '\n')) {
    if (!line.consume_back(":")) continue;
    std::string path;
    for (; !line.empty(); line = line.drop_front()) {
      if (line.starts_with("\\ ") || line.starts_with("\\#") ||
          line.starts_with("$$")) {
        line = line.drop_front();
      }
      path += line.front();
    }
    Add(path);
  }
}

void LinkInputs::Add(llvm::StringRef path) const {
  if (!path.starts_with(scratch_)) log_->Add(path);
}

}  // namespace refract::link
