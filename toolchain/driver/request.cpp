#include "toolchain/driver/request.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"
#include "toolchain/driver/codes.h"
#include "toolchain/driver/command_table.h"

namespace refract::driver {
namespace {

using llvm::opt::Arg;
using llvm::opt::DefaultVis;

// The option table ------------------------------------------------------------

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
  /// Takes `--help` or `--version` as the command, or gives false.
  bool ReadQuestion(llvm::ArrayRef<std::string> words);
  void CheckOperands(const CommandInfo& command);
  void CheckRequiredOptions(const CommandInfo& command);
  void ReadOptions();
  void ReadLibraryKinds();
  void ReadTimeLimit();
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
  std::vector<std::string> words = arguments_.getAllArgValues(kOptINPUT);
  if (ReadQuestion(words)) return request_;
  if (words.empty()) {
    CheckOptions(nullptr);
    if (!diagnostics_.HasErrors()) {
      diagnostics_.Error(kUnknownCommand, {}, "no command was given")
          .Note({}, "try `refract run app.psm`, or `refract --help`");
    }
    return request_;
  }
  const CommandInfo* command = TakeCommand(words, diagnostics_);
  if (command == nullptr) return request_;
  request_.command = command->command;
  request_.operands = std::move(words);
  if (!request_.operands.empty()) request_.input = request_.operands.front();

  // The value of a wrong option would pass for a surplus operand.
  CheckOptions(command);
  if (diagnostics_.HasErrors()) return request_;
  CheckOperands(*command);
  CheckRequiredOptions(*command);
  ReadOptions();
  return request_;
}

bool RequestReader::ReadQuestion(llvm::ArrayRef<std::string> words) {
  if (arguments_.hasArg(kOptHelp)) {
    request_.command = Command::kHelp;
    return true;
  }
  bool has_version =
      arguments_.hasArg(kOptVersion) ||
      (missing_count_ != 0 &&
       llvm::StringRef(arguments_.getArgString(missing_index_)) == "--version");
  if (!has_version || TakesVersion(words)) return false;
  request_.command = Command::kVersion;
  return true;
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
      Diagnostic& error = Error("`{0}` is not an option of `{1}`",
                                option.getPrefixedName(), command->name);
      if (command->IsOnProject() && option.hasVisibilityFlag(kForRun)) {
        error.Note({},
                   "it needs a source file that ends in `.psm`; a project "
                   "takes its settings from `build.ums`");
      } else if (option.matches(kOptRelease) && command->IsOnSourceFile()) {
        error.Note({},
                   "it chooses a project's profile; a single file is optimised "
                   "by default");
      }
    }
  }
  if (missing_count_ != 0) {
    Error("`{0}` needs a value", arguments_.getArgString(missing_index_));
  }
}

void RequestReader::CheckOperands(const CommandInfo& command) {
  llvm::ArrayRef<std::string> operands = request_.operands;
  if (operands.size() < command.min_operands) {
    Error("`{0}` needs an argument", command.name)
        .Note({}, "write `refract {0} {1}`", command.name, command.usage);
    return;
  }
  if (command.IsOnSourceFile() && !IsSourceFile(request_.input)) {
    Error("`{0}` is not a source file", request_.input)
        .Note({}, "name one that ends in `.psm`");
    return;
  }
  if (operands.size() <= command.max_operands) return;

  const std::string& surplus = operands[command.max_operands];
  Diagnostic& error = Error("unexpected argument `{0}`", surplus);
  if (command.bit == kForRun || command.bit == kForProjectRun) {
    error.Note({}, "put the program's own arguments after `--`");
  } else if (command.IsOnSourceFile() && IsSourceFile(surplus)) {
    error.Note({}, "name only the entry file; it imports the others");
  } else if (command.bit == kForBuild && cc::IsNativeSource(surplus)) {
    error.Note({}, "to compile it too, write `--native {0}`", surplus);
  }
}

void RequestReader::CheckRequiredOptions(const CommandInfo& command) {
  static constexpr std::pair<CommandBit, OptionId> kRequired[] = {
      {kForPackageCreate, kOptPackageName},
      {kForPackageCreate, kOptVersion},
      {kForKeygen, kOptKey},
      {kForReleaseCreate, kOptKey},
      {kForReleaseCreate, kOptOutDir}};
  for (auto [bit, id] : kRequired) {
    if (bit != command.bit || arguments_.hasArg(id)) continue;
    Error("`{0}` needs `{1}`", command.name,
          table_.getOption(id).getPrefixedName())
        .Note({}, "write `refract {0} {1}`", command.name, command.usage);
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
  ReadLibraryKinds();
  ReadTimeLimit();
  request_.cpu = ReadText(kOptCpu);
  request_.machine = {
      .freestanding = arguments_.hasArg(kOptFreestanding),
      .no_red_zone = arguments_.hasArg(kOptNoRedZone),
      .features = llvm::join(ReadTexts(kOptTargetFeatures), ","),
      .code_model = ReadText(kOptCodeModel).value_or("")};
  request_.sysroot = ReadText(kOptSysroot);
  request_.level = ReadChoice<lower::OptLevel>(kOptOptimize, kLevels);
  request_.dump = ReadChoice<Phase>(kOptDump, kPhases);
  request_.name = ReadText(kOptPackageName);
  request_.version = ReadText(kOptVersion);
  request_.key = ReadText(kOptKey);
  request_.public_key = ReadText(kOptPublicKey);
  request_.from = ReadText(kOptFrom);
  request_.compression_level = ReadText(kOptLevel);
  request_.native = {.sources = ReadTexts(kOptNative),
                     .flags = ReadTexts(kOptNativeFlag)};
  request_.packages = ReadTexts(kOptPackage);
  request_.module = ReadText(kOptModule);
  request_.overlays = ReadTexts(kOptOverlay);
  request_.partial = arguments_.hasArg(kOptPartial);
  request_.archive = arguments_.hasArg(kOptArchive);
  request_.release = arguments_.hasArg(kOptRelease);
  request_.update_lock = arguments_.hasArg(kOptUpdateLock);
  request_.link_arguments = ReadTexts(kOptLinkArg);
  request_.debug_info = arguments_.hasArg(kOptDebugInfo);
  request_.overflow_checks = arguments_.hasArg(kOptOverflowChecks);
  request_.fast_float =
      arguments_.hasFlag(kOptFastFloat, kOptStrictFloat, false);
  request_.verify = arguments_.hasArg(kOptVerify);
  request_.allow_unsafe_modules = arguments_.hasArg(kOptAllowUnsafeModules);
  request_.timings = arguments_.hasArg(kOptTimings);
  request_.json = arguments_.hasArg(kOptJson);
  request_.program_arguments = arguments_.getAllArgValues(kOptProgramArguments);
}

void RequestReader::ReadLibraryKinds() {
  for (const std::string& list : arguments_.getAllArgValues(kOptLibrary)) {
    for (llvm::StringRef kind : llvm::split(list, ',')) {
      if (kind == "static") {
        request_.library.is_static = true;
      } else if (kind == "shared") {
        request_.library.is_shared = true;
      } else {
        Error("`--library` does not take `{0}`", kind)
            .Note({}, "the choices are static, shared");
      }
    }
  }
}

void RequestReader::ReadTimeLimit() {
  std::optional<std::string> text = ReadText(kOptTimeout);
  if (!text) return;
  int32_t seconds = 0;
  if (!llvm::to_integer(*text, seconds, 10) || seconds <= 0) {
    Error("`--timeout` takes a positive number of seconds, not `{0}`", *text);
  }
  request_.time_limit = std::chrono::seconds(seconds);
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
  std::string usage =
      "refract COMMAND [OPTIONS]\n\nCommands:\n" + DescribeCommands();
  OptionTable().printHelp(
      out, usage.c_str(),
      "Refract builds Prismio, C and C++ for Linux, Windows, macOS and "
      "WebAssembly.");
}

}  // namespace refract::driver
