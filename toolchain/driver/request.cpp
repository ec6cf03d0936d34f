#include "toolchain/driver/request.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"
#include "toolchain/base/suggest.h"
#include "toolchain/driver/codes.h"

namespace refract::driver {
namespace {

using llvm::opt::Arg;
using llvm::opt::DefaultVis;

// The option table ------------------------------------------------------------

enum CommandBit : uint8_t {
  kForBuild = DefaultVis << 1,
  kForRun = DefaultVis << 2,
  kForCheck = DefaultVis << 3,
  kForTargets = DefaultVis << 4,
  kForLibrary = DefaultVis << 5,
};

enum OptionId : uint8_t {
  kOptINVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID_WITH_ID_PREFIX(kOpt, __VA_ARGS__),
#include "options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr llvm::opt::OptTable::Info kOptions[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO_WITH_ID_PREFIX(kOpt, __VA_ARGS__),
#include "options.inc"
#undef OPTION
};

class OptionTable : public llvm::opt::GenericOptTable {
 public:
  OptionTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, kOptions) {}
};

// Commands --------------------------------------------------------------------

struct CommandInfo {
  llvm::StringLiteral name;
  Command command;
  CommandBit bit;
};

constexpr CommandInfo kCommands[] = {
    {"build", Command::kBuild, kForBuild},
    {"run", Command::kRun, kForRun},
    {"check", Command::kCheck, kForCheck},
    {"targets", Command::kTargets, kForTargets},
};
constexpr CommandInfo kLibraryCommand = {"internal-library", Command::kLibrary,
                                         kForLibrary};

/// Commands of Prismio, or planned ones, that are refused by name.
constexpr llvm::StringLiteral kCommandsNotOffered[] = {
    "aif",     "ar",       "c++",  "cc",          "clean",
    "dlltool", "dump-ast", "env",  "dump-tokens", "fmt",
    "init",    "lsp",      "nm",   "objcopy",     "library-source",
    "package", "ranlib",   "sdk",  "release",     "runtime-hash",
    "strip",   "target",   "test", "windres"};

bool IsSourceFile(llvm::StringRef word) { return word.ends_with(".psm"); }

const CommandInfo* FindCommand(llvm::StringRef word, Diagnostics& diagnostics) {
  if (word == kLibraryCommand.name) return &kLibraryCommand;
  std::vector<llvm::StringRef> names;
  for (const CommandInfo& info : kCommands) {
    if (info.name == word) return &info;
    names.push_back(info.name);
  }

  bool is_known =
      llvm::is_contained(kCommandsNotOffered, word) || word.starts_with("+");
  Diagnostic& error = diagnostics.Error(
      kUnknownCommand, {},
      is_known ? "Refract does not offer the command `{0}` yet"
               : "unknown command `{0}`",
      word);
  llvm::StringRef nearest = is_known ? "" : NearestName(word, names);
  if (nearest.empty()) {
    error.Note({}, "the commands are {0}", llvm::join(names, ", "));
  } else {
    error.Note({}, "did you mean `{0}`?", nearest);
  }
  return nullptr;
}

// Values ----------------------------------------------------------------------

template <typename T>
using Choice = std::pair<llvm::StringLiteral, T>;

constexpr Choice<lower::OptLevel> kLevels[] = {
    {"0", lower::OptLevel::kO0}, {"1", lower::OptLevel::kO1},
    {"2", lower::OptLevel::kO2}, {"3", lower::OptLevel::kO3},
    {"s", lower::OptLevel::kOs}, {"z", lower::OptLevel::kOz}};

constexpr Choice<Phase> kPhases[] = {
    {"tokens", Phase::kTokens}, {"ast", Phase::kAst},
    {"types", Phase::kTypes},   {"mir", Phase::kMir},
    {"llvm", Phase::kLlvm},     {"link", Phase::kLink}};

constexpr Choice<DiagnosticFormat> kFormats[] = {
    {"text", DiagnosticFormat::kText}, {"json", DiagnosticFormat::kJson}};

/// Turns parsed arguments into a `Request`, reporting each that is wrong.
class RequestReader {
 public:
  RequestReader(llvm::ArrayRef<const char*> words, Diagnostics& diagnostics)
      : arguments_(table_.ParseArgs(words, missing_index_, missing_count_)),
        diagnostics_(diagnostics) {}

  Request Read();

 private:
  /// Reports unknown options, and those that `command` does not take.
  void CheckOptions(const CommandInfo* command);
  void ReadInput(const CommandInfo& command,
                 llvm::ArrayRef<std::string> inputs);
  void ReadOptions();
  /// The values that the option was given, none of which may be empty.
  std::vector<std::string> ReadTexts(OptionId id);
  /// The last of those.
  std::optional<std::string> ReadText(OptionId id);
  template <typename T>
  std::optional<T> ReadChoice(OptionId id, llvm::ArrayRef<Choice<T>> choices);

  template <typename... Args>
  Diagnostic& Error(const char* format, Args&&... args) {
    return diagnostics_.Error(kBadArgument, {}, format,
                              std::forward<Args>(args)...);
  }

  OptionTable table_;
  unsigned missing_index_ = 0;
  unsigned missing_count_ = 0;
  llvm::opt::InputArgList arguments_;
  Diagnostics& diagnostics_;
  Request request_;
};

Request RequestReader::Read() {
  request_.diagnostic_format =
      ReadChoice<DiagnosticFormat>(kOptDiagnosticFormat, kFormats)
          .value_or(DiagnosticFormat::kText);
  if (arguments_.hasArg(kOptHelp, kOptVersion)) {
    request_.command =
        arguments_.hasArg(kOptHelp) ? Command::kHelp : Command::kVersion;
    return request_;
  }

  std::vector<std::string> words = arguments_.getAllArgValues(kOptINPUT);
  if (words.empty()) {
    CheckOptions(nullptr);
    if (!diagnostics_.HasErrors()) {
      diagnostics_.Error(kUnknownCommand, {}, "no command was given")
          .Note({}, "try `refract run app.psm`, or `refract --help`");
    }
    return request_;
  }
  if (IsSourceFile(words.front())) words.insert(words.begin(), "build");
  const CommandInfo* command = FindCommand(words.front(), diagnostics_);
  if (command == nullptr) return request_;
  request_.command = command->command;

  // The value of a wrong option would pass for a surplus input.
  CheckOptions(command);
  if (diagnostics_.HasErrors()) return request_;
  ReadInput(*command, llvm::ArrayRef(words).drop_front());
  ReadOptions();
  return request_;
}

void RequestReader::CheckOptions(const CommandInfo* command) {
  for (const Arg* argument : arguments_) {
    const llvm::opt::Option& option = argument->getOption();
    if (option.matches(kOptINPUT)) continue;
    if (option.matches(kOptUNKNOWN)) {
      Diagnostic& error = Error("unknown option `{0}`", argument->getValue());
      std::string nearest;
      if (table_.findNearest(argument->getValue(), nearest) <= 2) {
        error.Note({}, "did you mean `{0}`?", nearest);
      }
    } else if (option.matches(kOptNotOffered)) {
      Error("Refract does not offer the option `{0}` yet",
            option.getPrefixedName());
      return;
    } else if (command != nullptr && !option.hasVisibilityFlag(command->bit)) {
      Error("`{0}` is not an option of `{1}`", option.getPrefixedName(),
            command->name);
    }
  }
  if (missing_count_ != 0) {
    Error("`{0}` needs a value", arguments_.getArgString(missing_index_));
  }
}

void RequestReader::ReadInput(const CommandInfo& command,
                              llvm::ArrayRef<std::string> inputs) {
  size_t expected = command.command == Command::kTargets ? 0 : 1;
  if (expected != 0) {
    if (!inputs.empty()) request_.input = inputs.front();
    if (command.command != Command::kLibrary && !IsSourceFile(request_.input)) {
      (inputs.empty() ? Error("`{0}` needs a source file", command.name)
                      : Error("`{0}` is not a source file", request_.input))
          .Note({},
                "name one that ends in `.psm`; Refract does not offer "
                "projects (`build.ums`) yet");
      return;
    }
  }
  if (inputs.size() <= expected) return;

  Diagnostic& error = Error("unexpected argument `{0}`", inputs[expected]);
  if (command.command == Command::kRun) {
    error.Note({}, "put the program's own arguments after `--`");
  } else if (expected != 0 && IsSourceFile(inputs[expected])) {
    error.Note({}, "name only the entry file; it imports the others");
  } else if (command.bit == kForBuild && cc::IsNativeSource(inputs[expected])) {
    error.Note({}, "to compile it too, write `--native {0}`", inputs[expected]);
  }
}

void RequestReader::ReadOptions() {
  for (const std::string& list : arguments_.getAllArgValues(kOptTarget)) {
    llvm::SmallVector<llvm::StringRef> names;
    llvm::StringRef(list).split(names, ',');
    if (llvm::is_contained(names, "")) {
      Error("`--target {0}` has an empty name", list);
    }
    request_.targets.insert(request_.targets.end(), names.begin(), names.end());
  }
  request_.output = ReadText(kOptOutput);
  request_.out_dir = ReadText(kOptOutDir);
  request_.cpu = ReadText(kOptCpu);
  request_.sysroot = ReadText(kOptSysroot);
  request_.level = ReadChoice<lower::OptLevel>(kOptOptimize, kLevels);
  request_.dump = ReadChoice<Phase>(kOptDump, kPhases);
  request_.native = {ReadTexts(kOptNative), ReadTexts(kOptNativeFlag)};
  request_.link_arguments = ReadTexts(kOptLinkArg);
  request_.debug_info = arguments_.hasArg(kOptDebugInfo);
  request_.overflow_checks = arguments_.hasArg(kOptOverflowChecks);
  request_.verify = arguments_.hasArg(kOptVerify);
  request_.allow_unsafe_modules = arguments_.hasArg(kOptAllowUnsafeModules);
  request_.timings = arguments_.hasArg(kOptTimings);
  request_.json = arguments_.hasArg(kOptJson);
  request_.program_arguments = arguments_.getAllArgValues(kOptProgramArguments);
}

std::vector<std::string> RequestReader::ReadTexts(OptionId id) {
  std::vector<std::string> values = arguments_.getAllArgValues(id);
  if (llvm::is_contained(values, "")) {
    Error("`{0}` needs a value", table_.getOption(id).getPrefixedName());
  }
  return values;
}

std::optional<std::string> RequestReader::ReadText(OptionId id) {
  std::vector<std::string> values = ReadTexts(id);
  if (values.empty()) return std::nullopt;
  return values.back();
}

template <typename T>
std::optional<T> RequestReader::ReadChoice(OptionId id,
                                           llvm::ArrayRef<Choice<T>> choices) {
  std::optional<T> last;
  for (const Arg* argument : arguments_.filtered(id)) {
    const auto* found = llvm::find_if(choices, [&](const Choice<T>& choice) {
      return choice.first == argument->getValue();
    });
    if (found != choices.end()) {
      last = found->second;
      continue;
    }
    Error("`{0}` does not take `{1}`", argument->getOption().getPrefixedName(),
          argument->getValue())
        .Note({}, "the choices are {0}",
              llvm::join(llvm::make_first_range(choices), ", "));
  }
  return last;
}

}  // namespace

Request ParseRequest(llvm::ArrayRef<const char*> words,
                     Diagnostics& diagnostics) {
  return RequestReader(words, diagnostics).Read();
}

void PrintHelp(llvm::raw_ostream& out) {
  OptionTable().printHelp(
      out,
      "refract COMMAND [OPTIONS]\n"
      "\n"
      "Commands:\n"
      "  build FILE.psm          Compile and link; the word `build` may be "
      "left out\n"
      "  run FILE.psm [-- ARGS]  Build, then run the program with ARGS\n"
      "  check FILE.psm          Report errors, and write nothing\n"
      "  targets                 List the targets, and which are installed\n"
      "  --version               Print the version and the SDK's folder\n"
      "  --help                  Print this text",
      "Refract builds Prismio programs for Linux, Windows, macOS and "
      "WebAssembly.");
}

}  // namespace refract::driver
