#include "toolchain/driver/command_table.h"

#include <limits>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/suggest.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/tools.h"

namespace refract::driver {
namespace {

using enum Command;
constexpr size_t kAny = std::numeric_limits<size_t>::max();

constexpr CommandInfo kCommands[] = {
    {"build", kBuild, kForBuild, 1, 1, "FILE.psm",
     "Compile and link; the word `build` may be left out"},
    {"run", kRun, kForRun, 1, 1, "FILE.psm [-- ARGS]",
     "Build, then run the program with ARGS"},
    {"check", kCheck, kForCheck, 1, 1, "FILE.psm",
     "Report errors, and write nothing"},
    {"explain", kExplain, kForExplain, 1, 1, "FILE.psm",
     "Say where each of its objects lives, and why"},
    {"test", kTest, kForTest, 1, kAny, "FILE.psm [FILTER...]",
     "Run each of its `test fn`s in a process of its own"},
    {"targets", kTargets, kForReports, 0, 0, "",
     "List the targets, and which are installed"},

    {"init", kInit, kForOthers, 0, 1, "[NAME]", "Start a project"},
    {"build", kProjectBuild, kForProjectBuild, 0, kAny, "[NAME...]",
     "Build the project of the nearest build.ums"},
    {"run", kProjectRun, kForProjectRun, 0, 1, "[NAME] [-- ARGS]",
     "Build and run one of its executables"},
    {"test", kProjectTest, kForProjectTest, 0, kAny, "[NAME...]",
     "Build and run its tests"},
    {"check", kProjectCheck, kForOthers, 1, 1, "build.ums",
     "Report its errors, and write nothing"},
    {"clean", kClean, kForClean, 0, 0, "", "Remove what a profile built"},

    {"package create", kPackageCreate, kForPackageCreate, 1, 1,
     "DIR --name N --version V", "Compile a folder into a .plib"},
    {"package inspect", kPackageInspect, kForReports, 1, 1, "FILE",
     "Show what a package holds"},
    {"package verify", kPackageVerify, kForReports, 1, 1, "FILE",
     "Check every byte of it"},
    {"package install", kPackageInstall, kForOthers, 1, 1, "FILE",
     "Make it available by name"},
    {"package list", kPackageList, kForReports, 0, 0, "",
     "List the installed packages"},
    {"package remove", kPackageRemove, kForOthers, 1, 1, "NAME[@V]",
     "Remove an installed package"},

    {"sdk install", kSdkInstall, kForSdkInstall, 1, 1, "V --from SOURCE",
     "Install a version of Refract"},
    {"sdk list", kSdkList, kForReports, 0, 0, "",
     "List the installed versions"},
    {"sdk use", kSdkUse, kForOthers, 1, 1, "V", "Make one the default"},
    {"sdk remove", kSdkRemove, kForOthers, 1, 1, "V", "Remove one"},
    {"sdk verify", kSdkVerify, kForOthers, 0, 1, "[V]",
     "Look for damaged files"},
    {"target add", kTargetAdd, kForTargetAdd, 1, kAny, "TARGET...",
     "Install targets for the version in use"},
    {"target remove", kTargetRemove, kForOthers, 1, kAny, "TARGET...",
     "Remove them"},
    {"release keygen", kReleaseKeygen, kForKeygen, 0, 0, "--key FILE",
     "Make a key pair for signing"},
    {"release create", kReleaseCreate, kForReleaseCreate, 0, 0,
     "--key FILE --out-dir DIR", "Pack this SDK for others to install"},

    {"internal-library", kLibrary, kForLibrary, 1, 1, "DIR", ""},
};

/// Commands of Prismio, or planned ones, that are refused by name.
constexpr llvm::StringLiteral kCommandsNotOffered[] = {
    "aif", "bootstrap",      "dump-ast", "dump-tokens",
    "fmt", "library-source", "lsp",      "runtime-hash"};

const CommandInfo& Get(Command command) {
  return *llvm::find_if(kCommands, [&](const CommandInfo& info) {
    return info.command == command;
  });
}

/// The entry for `name`. `build`, `run`, `test` and `check` have two, and their
/// operands choose.
const CommandInfo* Find(llvm::StringRef name,
                        llvm::ArrayRef<std::string> operands) {
  bool has_source = llvm::any_of(operands, IsSourceFile);
  if (name == "build") return &Get(has_source ? kBuild : kProjectBuild);
  if (name == "run") return &Get(has_source ? kRun : kProjectRun);
  if (name == "test") return &Get(has_source ? kTest : kProjectTest);
  if (name == "check" && !operands.empty() &&
      llvm::sys::path::extension(operands.front()) == ".ums") {
    return &Get(kProjectCheck);
  }
  const CommandInfo* found = llvm::find_if(
      kCommands, [&](const CommandInfo& info) { return info.name == name; });
  return found == std::end(kCommands) ? nullptr : found;
}

/// The words that can follow `group`, or that can come first if it is empty.
std::vector<llvm::StringRef> NextWords(llvm::StringRef group) {
  llvm::SetVector<llvm::StringRef> words;
  for (const CommandInfo& info : kCommands) {
    auto [first, second] = info.name.split(' ');
    if (group.empty() && !info.summary.empty()) words.insert(first);
    if (group == first && !second.empty()) words.insert(second);
  }
  if (group.empty()) {
    for (const Tool& tool : Tools()) {
      if (tool.IsCommand()) words.insert(tool.name);
    }
  }
  return {words.begin(), words.end()};
}

void Suggest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> choices,
             Diagnostic& error) {
  llvm::StringRef nearest = word.empty() ? "" : NearestName(word, choices);
  if (nearest.empty()) {
    error.Note({}, "the commands are {0}", llvm::join(choices, ", "));
  } else {
    error.Note({}, "did you mean `{0}`?", nearest);
  }
}

void ReportUnknown(llvm::ArrayRef<std::string> words,
                   Diagnostics& diagnostics) {
  auto error = [&](const char* format, const auto&... parts) -> Diagnostic& {
    return diagnostics.Error(kUnknownCommand, {}, format, parts...);
  };
  llvm::StringRef first = words.front();
  std::vector<llvm::StringRef> seconds;
  if (!first.empty()) seconds = NextWords(first);
  if (!seconds.empty() && words.size() == 1) {
    Suggest("", seconds, error("`{0}` needs one of its commands", first));
  } else if (!seconds.empty()) {
    Suggest(words[1], seconds,
            error("unknown command `{0} {1}`", first, words[1]));
  } else if (first.starts_with("+")) {
    error("only the launcher can choose a version, as `{0}` does", first)
        .Note({}, "a release's `install.sh` puts it in `~/.refract/bin`");
  } else if (FindToolCommand(first) != nullptr) {
    error("`{0}` must come first, since it has options of its own", first);
  } else if (llvm::is_contained(kCommandsNotOffered, first)) {
    Suggest("", NextWords(""),
            error("Refract does not offer the command `{0}` yet", first));
  } else {
    Suggest(first, NextWords(""), error("unknown command `{0}`", first));
  }
}

}  // namespace

const CommandInfo* TakeCommand(std::vector<std::string>& words,
                               Diagnostics& diagnostics) {
  if (IsSourceFile(words.front())) return &Get(kBuild);
  llvm::ArrayRef<std::string> all = words;
  for (size_t length = 1; length <= std::min<size_t>(2, all.size()); ++length) {
    std::string name = llvm::join(all.take_front(length), " ");
    if (const CommandInfo* info = Find(name, all.drop_front(length))) {
      words = all.drop_front(length).vec();
      return info;
    }
  }
  ReportUnknown(words, diagnostics);
  return nullptr;
}

bool IsCommand(llvm::StringRef word) {
  return llvm::any_of(kCommands,
                      [&](const CommandInfo& info) {
                        return info.name.split(' ').first == word;
                      }) ||
         FindToolCommand(word) != nullptr ||
         llvm::is_contained(kCommandsNotOffered, word);
}

bool TakesVersion(llvm::ArrayRef<std::string> words) {
  if (words.size() < 2) return false;
  const CommandInfo* info = Find(words[0] + " " + words[1], {});
  return info == &Get(kPackageCreate) || info == &Get(kReleaseCreate);
}

std::string DescribeCommands() {
  std::string text;
  auto add = [&](const llvm::Twine& form, llvm::StringRef summary) {
    text += llvm::formatv("  {0,-41}{1}\n", form.str(), summary);
  };
  for (const CommandInfo& info : kCommands) {
    if (!info.summary.empty()) add(info.name + " " + info.usage, info.summary);
  }
  for (const Tool& tool : Tools()) {
    if (tool.IsCommand()) add(tool.name + " " + tool.usage, tool.summary);
  }
  add("--version", "Print the version and the SDK's folder");
  add("--help", "Print this text");
  text.pop_back();
  return text;
}

}  // namespace refract::driver
