// Apple's `libtool -static`, which merges objects and archives into a new
// archive. It makes no universal files, so the result has one architecture.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/base/paths.h"
#include "toolchain/binutils/archive.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

using Architecture = llvm::Triple::ArchType;

struct Request {
  llvm::StringRef output;
  std::vector<llvm::StringRef> file_lists;
  std::vector<llvm::StringRef> libraries;
  std::vector<llvm::StringRef> folders;
  std::optional<Architecture> only;
  ArchiveOptions options = {.kind = ArchiveKind::K_DARWIN};
};

constexpr Choice<Architecture> kArchitectures[] = {
    {"arm64", llvm::Triple::aarch64}, {"x86_64", llvm::Triple::x86_64}};

llvm::Expected<Architecture> ArchitectureOf(const Member& member) {
  auto contents = ContentsOf(member);
  if (!contents) return contents.takeError();
  llvm::file_magic magic = llvm::identify_magic(contents->getBuffer());
  if (magic == llvm::file_magic::macho_object) {
    auto object = llvm::object::ObjectFile::createObjectFile(*contents);
    if (!object) return object.takeError();
    return (*object)->getArch();
  }
  if (magic == llvm::file_magic::bitcode) {
    auto name = llvm::getBitcodeTargetTriple(*contents);
    if (!name) return name.takeError();
    llvm::Triple triple(*name);
    if (triple.isOSBinFormatMachO()) return triple.getArch();
  }
  return Failure("not a Mach-O object of one architecture");
}

llvm::Expected<std::vector<std::string>> FindInputs(const Request& request,
                                                    Words operands) {
  std::vector<std::string> inputs;
  for (llvm::StringRef value : request.file_lists) {
    auto [path, folder] = value.split(',');
    auto list = ReadFile(path);
    if (!list) return list.takeError();
    for (llvm::StringRef line : llvm::split((*list)->getBuffer(), '\n')) {
      if (!line.empty()) inputs.push_back(PathFrom(folder, line));
    }
  }
  for (llvm::StringRef operand : operands) {
    // CocoaPods and Xcode's scripts end the options so.
    if (operand != "-") inputs.push_back(operand.str());
  }
  for (llvm::StringRef library : request.libraries) {
    std::string name = ("lib" + library + ".a").str();
    auto folder = llvm::find_if(request.folders, [&](llvm::StringRef folder) {
      return llvm::sys::fs::exists(PathFrom(folder, name));
    });
    if (folder == request.folders.end()) {
      return Failure("no folder given with `-L` has `" + name + "`");
    }
    inputs.push_back(PathFrom(*folder, name));
  }
  return inputs;
}

llvm::Error RunLibtool(const Request& request, Words operands) {
  if (request.output.empty()) return Failure("`-o FILE` is needed");
  auto inputs = FindInputs(request, operands);
  if (!inputs) return inputs.takeError();
  if (inputs->empty()) return Failure("an input must be named");

  Archive archive(request.output, request.options);
  std::optional<Architecture> wanted = request.only;
  for (const std::string& input : *inputs) {
    auto members = archive.MembersFrom(input, /*flattens=*/true);
    if (!members) return members.takeError();
    for (Member& member : *members) {
      std::string name = member.child ? input + "(" + member.name + ")" : input;
      auto architecture = ArchitectureOf(member);
      if (!architecture) return Concerning(name, architecture.takeError());
      if (!wanted) wanted = *architecture;
      if (wanted == *architecture) {
        archive.members().push_back(std::move(member));
      } else if (!request.only) {
        return Failure("`" + name + "` is for another architecture than the " +
                       "inputs before it; choose one with `-arch_only`");
      }
    }
  }
  if (request.only && archive.members().empty()) {
    return Failure("no input has the architecture of `-arch_only`");
  }
  return archive.Save();
}

}  // namespace

int Libtool(const Invocation& invocation) {
  CommandLine line({.name = "libtool",
                    .family = "Apple's cctools",
                    .usage = "[-static] -o FILE [OPTION]... INPUT..."});
  Request request;
  line.Accept("-static", "Make an archive (the default)");
  line.Add("-dynamic", "Refused", [](Words) {
    return Failure("make a dynamic library with `refract cc -dynamiclib`");
  });
  line.Store("-o FILE", "Write it here", request.output);
  line.Collect("-filelist FILE[,DIR]", "Add the files named on its lines",
               request.file_lists);
  line.Collect("-l NAME", "Add libNAME.a", request.libraries);
  line.Collect("-L DIR", "Look for those here", request.folders);
  line.Add("-arch_only NAME", "Leave out other architectures' objects",
           [&](Words values) {
             return Choose(values[0], kArchitectures, request.only);
           });
  AddDeterminismOptions(line, request.options.is_deterministic);
  line.Accept("-a -s", "Write a symbol index (the default)");
  line.Accept("-c", "Index common symbols too (the default)");
  line.Accept("-no_warning_for_no_symbols", "Be silent (the default)");
  return line.Run(invocation.words, [&](Words operands) {
    return RunLibtool(request, operands);
  });
}

}  // namespace refract::binutils
