// `dlltool`, which makes an import library from a module-definition file.
//
// LLVM's driver does the work. It passes over options that it does not know,
// and takes its default machine from the host, so it gets a checked command.

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/COFFModuleDefinition.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/ToolDrivers/llvm-dlltool/DlltoolDriver.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

constexpr Choice<llvm::Triple::ArchType> kMachines[] = {
    {"i386:x86-64", llvm::Triple::x86_64},
    {"arm64", llvm::Triple::aarch64},
    {"i386", llvm::Triple::x86},
    {"arm", llvm::Triple::arm}};

struct Request {
  llvm::Triple::ArchType machine = llvm::Triple::x86_64;
  llvm::StringRef definitions;
  llvm::StringRef output;
  llvm::StringRef dll_name;
  llvm::StringRef to_identify;
  bool is_strict = false;
  bool kills_at = false;
  bool has_underscores = true;
};

/// The driver would call every fault in the file "invalid data".
llvm::Error CheckDefinitions(llvm::StringRef path) {
  auto file = ReadFile(path);
  if (!file) return file.takeError();
  return Concerning(path, llvm::object::parseCOFFModuleDefinition(
                              **file, llvm::COFF::IMAGE_FILE_MACHINE_AMD64,
                              /*MingwDef=*/true)
                              .takeError());
}

/// The driver prints the cause of a failure, but not always the file.
llvm::Error CallDriver(llvm::StringRef input,
                       const std::vector<std::string>& words) {
  std::vector<const char*> command = {"dlltool"};
  for (const std::string& word : words) command.push_back(word.c_str());
  if (llvm::dlltoolDriverMain(command) == 0) return llvm::Error::success();
  return Failure("cannot use `" + input + "`");
}

llvm::Error RunDlltool(const Request& request, llvm::StringRef target) {
  if (!request.to_identify.empty()) {
    if (!request.output.empty()) return Failure("`-I` and `-l` conflict");
    std::vector<std::string> words = {"-I", request.to_identify.str()};
    if (request.is_strict) words.emplace_back("--identify-strict");
    return CallDriver(request.to_identify, words);
  }

  if (request.definitions.empty() || request.output.empty()) {
    return Failure("`-d FILE` and `-l FILE` are needed");
  }
  const auto* machine = llvm::find_if(kMachines, [&](const auto& choice) {
    return choice.value == request.machine;
  });
  if (machine == std::end(kMachines)) {
    return Failure("Windows does not run on the processor of " + target +
                   "; name a machine with `-m`");
  }
  if (auto error = CheckDefinitions(request.definitions)) return error;
  auto scratch = ScratchFolder::CreateBeside(request.output);
  if (!scratch) return scratch.takeError();
  std::vector<std::string> words = {"-m", machine->name.str(),
                                    "-d", request.definitions.str(),
                                    "-l", (*scratch)->PathOf("library")};
  if (!request.dll_name.empty()) {
    words.insert(words.end(), {"-D", request.dll_name.str()});
  }
  if (request.kills_at) words.emplace_back("-k");
  if (!request.has_underscores) words.emplace_back("--no-leading-underscore");
  if (auto error = CallDriver(request.definitions, words)) return error;
  return (*scratch)->Publish("library", request.output);
}

}  // namespace

int Dlltool(const Invocation& invocation) {
  CommandLine line({.name = "dlltool",
                    .usage = "-d FILE -l FILE [OPTION]...\n"
                             "       refract dlltool -I FILE"});
  Request request;
  if (!invocation.triple.empty()) {
    request.machine = llvm::Triple(invocation.triple).getArch();
  }
  line.Store("-d --input-def --def FILE", "Read these definitions",
             request.definitions);
  line.Store("-l --output-lib FILE", "Write this import library",
             request.output);
  line.Store("-D --dllname NAME", "The DLL, if not the definitions' LIBRARY",
             request.dll_name);
  line.Add("-m --machine NAME", "i386:x86-64, arm64, i386 or arm",
           [&](Words values) {
             return Choose(values[0], kMachines, request.machine);
           });
  line.Set("-k --kill-at", "On i386, import `f@8` as `f`", request.kills_at,
           true);
  line.Set("--no-leading-underscore", "On i386, add no `_` to symbols",
           request.has_underscores, false);
  line.Store("-I --identify FILE", "Print the DLLs of this import library",
             request.to_identify);
  line.Set("--identify-strict", "Fail if there are several", request.is_strict,
           true);
  line.Accept("--deterministic-libraries", "Record no dates (the default)");
  line.Accept("-S --as NAME", "Unused: nothing is assembled");
  line.Accept("-f --as-flags FLAGS", "Unused, likewise");
  line.Accept("-t --temp-prefix TEXT", "Unused, likewise");
  return line.Run(invocation.words, [&](Words operands) {
    if (operands.empty()) return RunDlltool(request, invocation.target);
    return Failure("exports are not read from objects such as `" +
                   operands.front() + "`; link with `-Wl,--out-implib,FILE`");
  });
}

}  // namespace refract::binutils
