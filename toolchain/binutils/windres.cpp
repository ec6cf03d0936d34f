// `windres`: GNU's command line for the resource compiler. A script is
// preprocessed by `refract cc`, so it finds the target's <windows.h>.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/resources.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

enum class Format { kScript, kResources, kObject };

constexpr Choice<Format> kInputFormats[] = {{"rc", Format::kScript},
                                            {"res", Format::kResources}};
constexpr Choice<Format> kOutputFormats[] = {{"coff", Format::kObject},
                                             {"res", Format::kResources}};
/// GNU's names for targets. The first is the default.
constexpr Choice<llvm::StringRef> kBfdTargets[] = {
    {"pe-x86-64", "x86_64-windows-gnu"},
    {"pe-aarch64-little", "aarch64-windows-gnu"},
    {"pe-i386", "i686-windows-gnu"}};

struct Request {
  llvm::StringRef input;
  llvm::StringRef output;
  std::optional<Format> input_format;
  std::optional<Format> output_format;
  llvm::StringRef target;
  llvm::Triple triple;
  llvm::StringRef preprocessor;
  /// Those of `-D`, `-U` and `--preprocessor-arg`, in order.
  std::vector<std::string> arguments;
  bool arguments_are_literal = false;
  bool is_verbose = false;
  ScriptOptions script;
};

/// GNU's windres starts the preprocessor through a shell, so builds quote its
/// arguments twice: `-DV=\\\"1.0\\\"`. This takes the second layer off, and
/// expands nothing.
std::string Unquote(llvm::StringRef word) {
  std::string result;
  for (size_t i = 0; i < word.size(); ++i) {
    if (word[i] == '\\' && i + 1 < word.size()) {
      result += word[++i];
    } else if (word[i] != '"') {
      result += word[i];
    }
  }
  return result;
}

/// The user's preprocessor is a program, or a program and its options.
llvm::Expected<std::vector<std::string>> FindPreprocessor(
    llvm::StringRef text) {
  if (llvm::sys::path::has_parent_path(text) &&
      llvm::sys::fs::can_execute(text)) {
    return std::vector{text.str()};
  }
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  std::vector<std::string> command(words.begin(), words.end());
  if (!command.empty()) {
    if (auto path = llvm::sys::findProgramByName(command.front())) {
      command.front() = *path;
      return command;
    }
  }
  return Failure("cannot find the preprocessor `" + text + "`");
}

llvm::Error Preprocess(const Request& request, llvm::StringRef executable,
                       llvm::StringRef output) {
  std::vector<std::string> command = {
      executable.str(), "cc", "--target=" + request.target.str(), "-E", "-xc",
      "-DRC_INVOKED"};
  if (!request.preprocessor.empty()) {
    if (auto error = FindPreprocessor(request.preprocessor).moveInto(command)) {
      return error;
    }
  }
  for (const std::string& word : request.arguments) {
    command.push_back(request.arguments_are_literal ? word : Unquote(word));
  }
  for (llvm::StringRef folder : request.script.folders) {
    command.push_back("-I" + folder.str());
  }
  bool looks_special =
      request.input != "-" &&
      (request.input.starts_with("-") || request.input.starts_with("@"));
  command.push_back((looks_special ? "./" : "") + request.input.str());
  if (request.is_verbose) llvm::errs() << llvm::join(command, " ") << '\n';

  std::string cause;
  if (llvm::sys::ExecuteAndWait(
          command.front(), llvm::to_vector_of<llvm::StringRef>(command),
          /*Env=*/std::nullopt, {std::nullopt, output, std::nullopt},
          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &cause) == 0) {
    return llvm::Error::success();
  }
  return Failure("cannot preprocess `" + request.input + "`" +
                 (cause.empty() ? "" : ": " + cause));
}

/// Takes the files that no option named from `operands`, and the formats that
/// none did from the files' names.
llvm::Error Complete(Request& request, Words operands) {
  for (llvm::StringRef* path : {&request.input, &request.output}) {
    if (path->empty() && !operands.empty()) *path = operands.consume_front();
  }
  if (!operands.empty()) {
    return Failure("`" + operands.front() + "` is one file too many");
  }
  if (request.output.empty()) return Failure("an output must be named");
  if (request.input.empty()) request.input = "-";
  request.script.path = request.input;

  auto format_of = [](llvm::StringRef path, Format otherwise) {
    std::string suffix = llvm::sys::path::extension(path).lower();
    if (suffix == ".rc") return Format::kScript;
    if (suffix == ".res") return Format::kResources;
    return suffix == ".o" || suffix == ".obj" ? Format::kObject : otherwise;
  };
  if (!request.input_format) {
    request.input_format = format_of(request.input, Format::kScript);
  }
  if (!request.output_format) {
    request.output_format = format_of(request.output, Format::kObject);
  }
  if (request.input_format == Format::kObject ||
      request.output_format == Format::kScript) {
    return Failure(
        "resources cannot be decompiled: the input must be .rc or "
        ".res, and the output .res or COFF");
  }
  if (!request.triple.isOSWindows()) {
    return Failure("the target " + request.target + " is not Windows");
  }
  return llvm::Error::success();
}

llvm::Error RunWindres(const Request& request, llvm::StringRef executable) {
  auto scratch = ScratchFolder::CreateBeside(request.output);
  if (!scratch) return scratch.takeError();
  std::string resources_path = request.input.str();
  if (request.input_format == Format::kScript) {
    std::string script_path = (*scratch)->PathOf("script");
    if (auto error = Preprocess(request, executable, script_path)) return error;
    auto script = ReadFile(script_path);
    if (!script) return script.takeError();
    resources_path = (*scratch)->PathOf("resources");
    if (auto error = CompileScript((*script)->getBuffer(), request.script,
                                   resources_path)) {
      return Concerning(request.input, std::move(error));
    }
  }

  auto resources = ReadFile(resources_path);
  if (!resources) return resources.takeError();
  llvm::StringRef bytes = (*resources)->getBuffer();
  if (request.output_format == Format::kResources) {
    return WriteFile(request.output, bytes);
  }
  auto object =
      ResourceObject({bytes, request.input}, request.triple.getArch());
  if (!object) return Concerning(request.input, object.takeError());
  return WriteFile(request.output, *object);
}

}  // namespace

int Windres(const Invocation& invocation) {
  CommandLine line(
      {.name = "windres", .usage = "[OPTION]... [INPUT] [OUTPUT]"});
  Request request;
  auto set_target = [&](llvm::StringRef name, llvm::StringRef triple) {
    request.target = name;
    request.triple = llvm::Triple(llvm::Triple::normalize(triple));
  };
  set_target(kBfdTargets[0].value, kBfdTargets[0].value);
  if (!invocation.target.empty()) {
    set_target(invocation.target, invocation.triple);
  }
  auto pass_on = [&](llvm::StringRef prefix) {
    return [&request, prefix](Words values) {
      request.arguments.push_back((prefix + values[0]).str());
      return llvm::Error::success();
    };
  };

  line.Store("-i --input FILE", "Read this, not the standard input",
             request.input);
  line.Store("-o --output FILE", "Write this", request.output);
  line.Add("-J --input-format NAME", "rc or res", [&](Words values) {
    return Choose(values[0].lower(), kInputFormats, request.input_format);
  });
  line.Add("-O --output-format NAME", "coff or res", [&](Words values) {
    return Choose(values[0].lower(), kOutputFormats, request.output_format);
  });
  line.Add("-F --target NAME", "A target, or such as pe-x86-64",
           [&](Words values) -> llvm::Error {
             llvm::StringRef name = values[0];
             if (name.starts_with("pe-")) {
               if (auto error = Choose(name, kBfdTargets, name)) return error;
             }
             set_target(name, name);
             return llvm::Error::success();
           });
  line.Collect("-I --include-dir --include DIR",
               "Look here for headers, icons and other files",
               request.script.folders);
  line.Add("-D --define NAME[=VALUE]", "Define a macro", pass_on("-D"));
  line.Add("-U --undefine NAME", "Undefine a macro", pass_on("-U"));
  line.Store("--preprocessor COMMAND", "Run this instead of `refract cc -E`",
             request.preprocessor);
  line.Add("--preprocessor-arg WORD", "Give the preprocessor this",
           pass_on(""));
  line.Set("--use-temp-file", "Leave quotes and backslashes in those words",
           request.arguments_are_literal, true);
  line.Set("--no-use-temp-file", "Read them as a shell does (the default)",
           request.arguments_are_literal, false);
  line.Add("-c --codepage NUMBER", "1252 (the default), or 65001 for UTF-8",
           [&](Words values) {
             return ReadNumber(values[0], request.script.code_page);
           });
  line.Add("-l --language HEX", "The default language, if not 409",
           [&](Words values) {
             llvm::StringRef digits = values[0];
             digits.consume_front_insensitive("0x");
             return ReadNumber("0x" + digits.str(), request.script.language);
           });
  line.Set("-v --verbose", "Print the preprocessor's command",
           request.is_verbose, true);
  return line.Run(invocation.words, [&](Words operands) -> llvm::Error {
    if (auto error = Complete(request, operands)) return error;
    return RunWindres(request, invocation.executable);
  });
}

}  // namespace refract::binutils
