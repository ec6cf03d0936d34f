#include "toolchain/link/link.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "toolchain/link/explain.h"
#include "toolchain/link/lld.h"
#include "toolchain/link/placeholders.h"
#include "toolchain/link/scratch_folder.h"
#include "toolchain/link/user_sysroot.h"

namespace refract::link {
namespace {

using targets::LinkerFlavor;

constexpr llvm::StringLiteral kDebugObjectSuffix = ".debug.o";
constexpr llvm::StringLiteral kLibraryObject = "std.o";
/// Holds the program alone, whose name could be that of any other file.
constexpr llvm::StringLiteral kStagingFolder = "bin";

/// A Mach-O program holds no DWARF, but a map that names the objects that do.
bool KeepsObject(const targets::Target& target, const Options& options) {
  return options.debug_info &&
         target.object_format == targets::ObjectFormat::kMachO;
}

/// The file name of the program's object.
std::string ProgramObject(const targets::Target& target,
                          const Options& options) {
  if (!KeepsObject(target, options)) return "program.o";
  return (llvm::sys::path::filename(options.output) + kDebugObjectSuffix).str();
}

/// Where in the scratch folder the linker writes.
///
/// LLD first writes a file whose path is this one with a suffix added and each
/// `%` replaced by a random digit, so the name must leave room and have none.
std::string StagedProgram(const targets::Target& target,
                          const Options& options) {
  constexpr size_t kMaxNameBytes = 200;
  std::string name =
      options.name.size() > kMaxNameBytes ? "program" : options.name;
  std::ranges::replace(name, '%', '_');
  return (kStagingFolder + "/" + name + target.executable_suffix).str();
}

/// The driver's name, and the options that this folder relies on: `Explain`
/// gets every fault under its plain symbol, and no scratch path is recorded.
/// The emulation (`-m`) tells ELF from MinGW.
std::vector<std::string> CommandStart(LinkerFlavor flavor,
                                      const std::string& scratch) {
  switch (flavor) {
    case LinkerFlavor::kElf:
    case LinkerFlavor::kMinGw:
      return {"ld.lld", "--error-limit=0", "--no-demangle"};
    case LinkerFlavor::kMachO:
      return {"ld64.lld", "--error-limit=0", "-oso_prefix", scratch + "/"};
    case LinkerFlavor::kWasm:
      return {"wasm-ld", "--error-limit=0", "--no-demangle"};
  }
  llvm_unreachable("unknown linker flavour");
}

/// A word of the descriptor's link line, with its real path.
llvm::Expected<std::string> Expand(llvm::StringRef word,
                                   const targets::Target& target,
                                   const Options& options) {
  if (!options.user_sysroot.empty() && NamesCLibraryFile(word)) {
    return FindInUserSysroot(word, options.user_sysroot, target);
  }
  return ExpandPlaceholders(word, {{"{sysroot}", options.sysroot}});
}

/// `output_folder` is another path to `scratch`, for the staged program.
llvm::Expected<std::vector<std::string>> Command(
    const targets::Target& target, const Options& options,
    const std::string& scratch, const std::string& output_folder) {
  const targets::Linker& linker = target.linker;
  std::vector<std::string> command = CommandStart(linker.flavor, scratch);
  auto append = [&](llvm::ArrayRef<std::string> words) -> llvm::Error {
    for (const std::string& word : words) {
      if (auto error =
              Expand(word, target, options).moveInto(command.emplace_back())) {
        return error;
      }
    }
    return llvm::Error::success();
  };

  if (auto error = append(linker.arguments)) return error;
  if (!options.debug_info) llvm::append_range(command, linker.strip_arguments);
  // A system's linker scripts and stubs name other files from its root.
  if (!options.user_sysroot.empty() && linker.flavor == LinkerFlavor::kElf) {
    command.push_back("--sysroot=" + options.user_sysroot);
  }
  if (!options.user_sysroot.empty() && linker.flavor == LinkerFlavor::kMachO) {
    command.insert(command.end(), {"-syslibroot", options.user_sysroot});
  }
  command.insert(command.end(),
                 {"-o", output_folder + "/" + StagedProgram(target, options)});
  if (auto error = append(linker.start_files)) return error;
  command.push_back(scratch + "/" + ProgramObject(target, options));
  command.push_back(scratch + "/" + kLibraryObject.str());
  command.push_back(options.runtime_archive);
  if (auto error = append(linker.libraries)) return error;
  if (auto error = append(linker.end_files)) return error;
  return command;
}

/// Writes the objects and runs the linker on them.
llvm::Expected<LldResult> LinkIn(const ScratchFolder& scratch,
                                 const Objects& objects,
                                 const targets::Target& target,
                                 const Options& options) {
  if (auto error =
          scratch.Write(ProgramObject(target, options), objects.program)) {
    return error;
  }
  if (auto error = scratch.Write(kLibraryObject, objects.library)) return error;
  if (auto error = scratch.CreateFolder(kStagingFolder)) return error;

  // A child works inside the folder, so a `%` on the way there does no harm.
  const std::string& folder = scratch.path();
  bool in_child = !options.is_only_link || llvm::is_contained(folder, '%');
  auto command = Command(target, options, folder, in_child ? "." : folder);
  if (!command) return command.takeError();
  if (!in_child) return RunLld(*command);
  return RunLldInChild(options.child_executable, *command, folder);
}

llvm::Error LinkAndPublish(const mir::Module& module, const Objects& objects,
                           const targets::Target& target,
                           const Options& options, Diagnostics& diagnostics) {
  std::unique_ptr<ScratchFolder> scratch;
  if (auto error =
          ScratchFolder::CreateBeside(options.output).moveInto(scratch)) {
    return error;
  }
  llvm::Expected<LldResult> result = LinkIn(*scratch, objects, target, options);
  if (!result) return result.takeError();
  size_t earlier_errors = diagnostics.error_count();
  Explain(*result, module, target, diagnostics);
  if (diagnostics.error_count() != earlier_errors) {
    return llvm::Error::success();
  }

  if (KeepsObject(target, options)) {
    if (auto error = scratch->Publish(ProgramObject(target, options),
                                      options.output + kDebugObjectSuffix)) {
      return error;
    }
  }
  return scratch->Publish(StagedProgram(target, options), options.output);
}

}  // namespace

void Link(const mir::Module& module, const Objects& objects,
          const targets::Target& target, const Options& options,
          Diagnostics& diagnostics) {
  if (auto error =
          LinkAndPublish(module, objects, target, options, diagnostics)) {
    diagnostics.Error(kLinkFailed, {}, "{0}", toString(std::move(error)));
  }
}

llvm::Error Dump(const targets::Target& target, const Options& options,
                 llvm::raw_ostream& out) {
  Options stable = options;
  stable.sysroot = "{sysroot}";
  stable.runtime_archive =
      ("{runtime}/" + llvm::sys::path::filename(options.runtime_archive)).str();
  auto command = Command(target, stable, "{scratch}", "{scratch}");
  if (!command) return command.takeError();
  for (const std::string& word : *command) out << word << '\n';
  return llvm::Error::success();
}

}  // namespace refract::link
