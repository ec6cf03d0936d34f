#include "toolchain/cdriver/libraries.h"

#include <vector>

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "toolchain/base/paths.h"

namespace refract::cdriver {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace options = clang::options;

/// The user's part of a link line, in the syntax of GNU ld.
class LinkLine {
 public:
  explicit LinkLine(const llvm::opt::ArgList& arguments);

  bool NeedsLoader() const;
  /// The first file in the folders with one of the names, or an empty path.
  std::string Find(llvm::ArrayRef<std::string> names) const;

 private:
  /// The value of an option, if one of its spellings is at `index`, which then
  /// moves to the option's last word.
  std::optional<StringRef> TakeValue(size_t& index, StringRef letter,
                                     StringRef word) const;
  std::string FindLibrary(StringRef name) const;

  llvm::BumpPtrAllocator allocator_;
  llvm::opt::ArgStringList words_;
  std::vector<StringRef> folders_;
};

bool IsSharedObject(StringRef path) {
  // Reading a pipe would take away its first bytes.
  llvm::file_magic magic;
  return fs::is_regular_file(path) && !llvm::identify_magic(path, magic) &&
         magic == llvm::file_magic::elf_shared_object;
}

LinkLine::LinkLine(const llvm::opt::ArgList& arguments) {
  for (const llvm::opt::Arg* argument : arguments) {
    const llvm::opt::Option& option = argument->getOption();
    if (option.matches(options::OPT__DASH_DASH)) {
      llvm::append_range(words_, argument->getValues());
    } else if (option.matches(options::OPT_INPUT) ||
               option.matches(options::OPT_L) ||
               option.hasFlag(options::LinkerInput)) {
      argument->renderAsInput(arguments, words_);
    }
  }
  // The linker will report a response file that it cannot read.
  llvm::consumeError(
      llvm::cl::ExpansionContext(allocator_, llvm::cl::TokenizeGNUCommandLine)
          .expandResponseFiles(words_));
  for (size_t index = 0; index < words_.size(); ++index) {
    if (auto folder = TakeValue(index, "-L", "--library-path"))
      folders_.push_back(*folder);
  }
}

std::optional<StringRef> LinkLine::TakeValue(size_t& index, StringRef letter,
                                             StringRef word) const {
  StringRef text = words_[index];
  if (text == letter || text == word) {
    if (index + 1 == words_.size()) return std::nullopt;
    return words_[++index];
  }
  if (text.consume_front(letter) || text.consume_front((word + "=").str()))
    return text;
  return std::nullopt;
}

std::string LinkLine::Find(llvm::ArrayRef<std::string> names) const {
  for (StringRef folder : folders_) {
    for (const std::string& name : names) {
      std::string path = PathFrom(folder, name);
      if (fs::exists(path)) return path;
    }
  }
  return "";
}

std::string LinkLine::FindLibrary(StringRef name) const {
  if (name.consume_front(":")) return Find({name.str()});
  return Find({("lib" + name + ".so").str(), ("lib" + name + ".a").str()});
}

bool LinkLine::NeedsLoader() const {
  // What `--push-state` saved, and last the present state.
  std::vector<bool> takes_shared = {true};
  for (size_t index = 0; index < words_.size(); ++index) {
    const StringRef word = words_[index];
    const StringRef option = word.starts_with("-") ? word.ltrim('-') : "";
    if (option.starts_with("dynamic-linker")) return true;
    if (option == "Bstatic" || option == "static" || option == "Bdynamic") {
      takes_shared.back() = option == "Bdynamic";
    } else if (option == "push-state") {
      takes_shared.push_back(takes_shared.back());
    } else if (option == "pop-state" && takes_shared.size() > 1) {
      takes_shared.pop_back();
    } else if (auto name = TakeValue(index, "-l", "--library")) {
      // A file named `.so` may be a script that names the real one.
      const std::string path = FindLibrary(*name);
      if (takes_shared.back() &&
          (path.ends_with(".so") || IsSharedObject(path)))
        return true;
    } else if (option.empty() && IsSharedObject(word)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool NeedsLoader(const llvm::opt::ArgList& arguments) {
  return LinkLine(arguments).NeedsLoader();
}

std::optional<std::string> RespellLibrary(StringRef name,
                                          const llvm::opt::ArgList& arguments,
                                          StringRef system_folder) {
  const std::string archive = ("lib" + name + ".a").str();
  if (fs::exists(PathFrom(system_folder, archive))) return std::nullopt;

  std::vector<std::string> names;
  for (const char* form : {"lib{0}.dll.a", "{0}.dll.a", "lib{0}.a", "{0}.lib",
                           "lib{0}.dll", "{0}.dll"}) {
    names.push_back(llvm::formatv(form, name));
  }
  if (!LinkLine(arguments).Find(names).empty()) return std::nullopt;

  for (StringRef file : ListFolder(system_folder)) {
    if (file.equals_insensitive(archive))
      return file.substr(StringRef("lib").size(), name.size()).str();
  }
  return std::nullopt;
}

}  // namespace refract::cdriver
