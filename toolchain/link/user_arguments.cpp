// Prismio hands link arguments to a C compiler, so that is the dialect which
// users write. The few words that only a compiler knows are translated here,
// and the rest reach LLD as written and in order.

#include "toolchain/link/user_arguments.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"
#include "toolchain/link/inputs.h"

namespace refract::link {
namespace {

using targets::LinkerFlavor;

/// Libraries that some systems keep apart from their C library, and that every
/// program is linked with anyway where they exist.
constexpr llvm::StringLiteral kAlwaysLinked[] = {
    "c", "m", "pthread", "dl", "rt", "util", "atomic", "gcc", "gcc_s"};

/// What tells a C compiler to link as a freestanding build does anyway.
constexpr llvm::StringLiteral kFreestandingWords[] = {
    "-ffreestanding", "-nodefaultlibs", "-nolibc", "-nostartfiles"};

constexpr int kMaxResponseFiles = 256;

llvm::StringRef ExportDynamicOption(LinkerFlavor flavor) {
  switch (flavor) {
    case LinkerFlavor::kElf:
    case LinkerFlavor::kWasm:
      return "--export-dynamic";
    case LinkerFlavor::kMachO:
      return "-export_dynamic";
    case LinkerFlavor::kMinGw:
      return "--export-all-symbols";
  }
  llvm_unreachable("unknown linker flavour");
}

class Translator {
 public:
  Translator(const targets::Target& target, bool links_elsewhere,
             InputLog* inputs)
      : target_(target), links_elsewhere_(links_elsewhere), inputs_(inputs) {}

  llvm::Error AddCompilerWord(llvm::StringRef word);
  llvm::Expected<std::vector<std::string>> Finish(
      llvm::ArrayRef<std::string> system_folders);

 private:
  /// An option whose value is the next word.
  enum class Pending : uint8_t { kNothing, kLibrary, kSearch, kLinkerWord };

  llvm::Error AddLinkerWord(llvm::StringRef word);
  llvm::Error AddResponseFile(llvm::StringRef path);
  /// Gives the name under which LLD will find the library, or nothing if it is
  /// linked already.
  llvm::Expected<std::string> FindLibrary(const std::string& name) const;
  bool HasLibrary(llvm::StringRef name) const;

  /// `word`, as the linker must be given it if it is a path.
  std::string Anchored(llvm::StringRef word) const;

  const targets::Target& target_;
  bool links_elsewhere_;
  InputLog* inputs_;
  std::vector<std::string> words_;
  std::vector<std::string> search_;
  /// The indexes in `words_` of those that are still a library's bare name.
  std::vector<size_t> libraries_;
  Pending pending_ = Pending::kNothing;
  int response_files_ = 0;
};

llvm::Error Translator::AddCompilerWord(llvm::StringRef word) {
  if (pending_ != Pending::kNothing) return AddLinkerWord(word);
  if (word.consume_front("-Wl,")) {
    for (llvm::StringRef part : llvm::split(word, ',')) {
      if (auto error = AddLinkerWord(part)) return error;
    }
  } else if (word == "-Xlinker") {
    pending_ = Pending::kLinkerWord;
  } else if (word == "-rdynamic") {
    words_.push_back(ExportDynamicOption(target_.linker.flavor).str());
  } else if (target_.is_freestanding &&
             llvm::is_contained(kFreestandingWords, word)) {
    return llvm::Error::success();
  } else if (word != "-pthread" && !word.starts_with("-fuse-ld=")) {
    // Those two ask for threads and for a linker, which every link has.
    return AddLinkerWord(word);
  }
  return llvm::Error::success();
}

llvm::Error Translator::AddLinkerWord(llvm::StringRef word) {
  Pending pending = std::exchange(pending_, Pending::kNothing);
  if (pending == Pending::kNothing && (word == "-l" || word == "-L")) {
    pending_ = word == "-l" ? Pending::kLibrary : Pending::kSearch;
  } else if (pending == Pending::kLibrary ||
             (pending != Pending::kSearch && word.consume_front("-l"))) {
    libraries_.push_back(words_.size());
    words_.push_back(word.str());
  } else if (pending == Pending::kSearch || word.consume_front("-L")) {
    search_.push_back(Anchored(word));
  } else if (word.consume_front("@")) {
    return AddResponseFile(word);
  } else {
    words_.push_back(Anchored(word));
  }
  return llvm::Error::success();
}

llvm::Error Translator::AddResponseFile(llvm::StringRef path) {
  if (++response_files_ > kMaxResponseFiles) {
    return llvm::createStringError(llvm::formatv(
        "a link reads at most {0} response files; does `{1}` name itself?",
        kMaxResponseFiles, path));
  }
  if (inputs_ != nullptr) inputs_->Add(path);
  auto text = llvm::MemoryBuffer::getFile(path);
  if (!text) return llvm::createFileError(path, text.getError());
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine((*text)->getBuffer(), saver, words);
  for (const char* word : words) {
    if (auto error = AddCompilerWord(word)) return error;
  }
  return llvm::Error::success();
}

std::string Translator::Anchored(llvm::StringRef word) const {
  llvm::SmallString<256> path;
  bool is_found = links_elsewhere_ && !llvm::sys::fs::real_path(word, path);
  return (is_found ? path.str() : word).str();
}

bool Translator::HasLibrary(llvm::StringRef name) const {
  for (const std::string& folder : search_) {
    for (const std::string& file : LibraryFiles(name, target_.linker.flavor)) {
      if (llvm::sys::fs::exists(llvm::Twine(folder) + "/" + file)) return true;
    }
  }
  return false;
}

llvm::Expected<std::string> Translator::FindLibrary(
    const std::string& name) const {
  if (llvm::is_contained(kAlwaysLinked, name)) return "";
  if (HasLibrary(name)) return name;
  // Windows ignores case, and its import libraries are stored in lower case.
  std::string lower = llvm::StringRef(name).lower();
  if (target_.linker.flavor == LinkerFlavor::kMinGw && HasLibrary(lower)) {
    return lower;
  }
  return llvm::createStringError(llvm::formatv(
      "there is no library `{0}` for `{1}`; this machine's own libraries are "
      "never searched, so name the folder that holds a build for that target",
      name, target_.name));
}

llvm::Expected<std::vector<std::string>> Translator::Finish(
    llvm::ArrayRef<std::string> system_folders) {
  if (pending_ != Pending::kNothing) {
    return llvm::createStringError("the last link argument needs a value");
  }
  if (words_.empty()) return words_;
  llvm::append_range(search_, system_folders);
  for (size_t index : libraries_) {
    llvm::Expected<std::string> name = FindLibrary(words_[index]);
    if (!name) return name.takeError();
    words_[index] = name->empty() ? "" : "-l" + *name;
  }
  std::erase(words_, "");

  std::vector<std::string> command;
  // Mach-O's driver alone has folders of its own to search.
  if (target_.linker.flavor == LinkerFlavor::kMachO) command.emplace_back("-Z");
  for (const std::string& folder : search_) command.push_back("-L" + folder);
  llvm::append_range(command, words_);
  return command;
}

}  // namespace

llvm::Expected<std::vector<std::string>> TranslateUserArguments(
    llvm::ArrayRef<std::string> arguments,
    llvm::ArrayRef<std::string> system_folders, const targets::Target& target,
    bool links_elsewhere, InputLog* inputs) {
  Translator translator(target, links_elsewhere, inputs);
  for (const std::string& word : arguments) {
    if (auto error = translator.AddCompilerWord(word)) return error;
  }
  return translator.Finish(system_folders);
}

}  // namespace refract::link
