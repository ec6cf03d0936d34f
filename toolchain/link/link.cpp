#include "toolchain/link/link.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "toolchain/base/scratch_folder.h"
#include "toolchain/link/explain.h"
#include "toolchain/link/inputs.h"
#include "toolchain/link/lld.h"
#include "toolchain/link/placeholders.h"
#include "toolchain/link/user_arguments.h"
#include "toolchain/link/user_sysroot.h"

namespace refract::link {
namespace {

using targets::LinkerFlavor;

/// Holds the program alone, whose name could be that of any other file.
constexpr llvm::StringLiteral kStagingFolder = "bin";

/// A Mach-O program holds no DWARF, but a map that names the objects that do.
bool KeepsObject(const targets::Target& target, const Options& options) {
  return options.debug_info &&
         target.object_format == targets::ObjectFormat::kMachO;
}

/// An object as it is laid in the scratch folder.
struct ObjectFile {
  std::string name;
  llvm::StringRef bytes;
  /// Whether it is published beside the program, under the same name.
  bool is_kept = false;
};

std::vector<ObjectFile> NameObjects(const Objects& objects,
                                    const targets::Target& target,
                                    const Options& options) {
  bool keep = KeepsObject(target, options);
  std::string stem =
      keep ? (llvm::sys::path::filename(options.output) + ".debug").str()
           : "program";
  std::vector<ObjectFile> files = {{stem + ".o", objects.program, keep}};
  for (auto [index, bytes] : llvm::enumerate(objects.others)) {
    files.push_back({llvm::formatv("{0}.{1}.o", stem, index + 1), bytes, keep});
  }
  for (auto [index, bytes] : llvm::enumerate(objects.packaged)) {
    files.push_back({llvm::formatv("packaged.{0}.o", index + 1), bytes});
  }
  return files;
}

/// Where in the scratch folder the linker writes.
///
/// LLD first writes a file whose path is this one with a suffix added and each
/// `%` replaced by a random digit, so the name must leave room and have none.
std::string StagedProgram(const targets::Target& target,
                          const Options& options) {
  constexpr size_t kMaxNameBytes = 200;
  std::string name = options.name;
  std::string suffix = target.executable_suffix;
  if (options.shared) {
    name = llvm::sys::path::filename(options.output);
    suffix.clear();
  }
  if (name.size() > kMaxNameBytes) name = "program";
  std::ranges::replace(name, '%', '_');
  return (kStagingFolder + "/" + name + suffix).str();
}

Exports ExportsOf(const targets::Target& target, const Options& options,
                  const std::string& scratch) {
  return DescribeExports(*options.shared,
                         llvm::sys::path::filename(options.output),
                         target.linker.flavor, scratch);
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
    llvm::ArrayRef<ObjectFile> objects, const targets::Target& target,
    const Options& options, const std::string& scratch,
    const std::string& output_folder) {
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
  if (options.shared) {
    if (auto error = append(linker.shared_arguments)) return error;
    llvm::append_range(command,
                       ExportsOf(target, options, output_folder).words);
  }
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
  if (auto error = append(options.shared ? linker.shared_start_files
                                         : linker.start_files)) {
    return error;
  }
  for (const ObjectFile& object : objects) {
    command.push_back(scratch + "/" + object.name);
  }
  auto user_words = TranslateUserArguments(
      options.user_arguments,
      options.user_sysroot.empty()
          ? std::vector{options.sysroot + "/lib"}
          : UserSysrootFolders(options.user_sysroot, target),
      target, /*links_elsewhere=*/output_folder != scratch, options.inputs);
  if (!user_words) return user_words.takeError();
  llvm::append_range(command, *user_words);
  if (!options.shared) command.push_back(options.runtime_archive);
  if (!target.tuning.soft_float) {
    if (auto error = append(linker.float_libraries)) return error;
  }
  if (auto error = append(options.shared && !linker.shared_libraries.empty()
                              ? linker.shared_libraries
                              : linker.libraries)) {
    return error;
  }
  if (auto error = append(linker.end_files)) return error;
  return command;
}

/// Writes the objects and runs the linker on them.
llvm::Expected<LldResult> LinkIn(const ScratchFolder& scratch,
                                 llvm::ArrayRef<ObjectFile> objects,
                                 const targets::Target& target,
                                 const Options& options) {
  for (const ObjectFile& object : objects) {
    if (auto error = scratch.Write(object.name, object.bytes)) return error;
  }
  if (auto error = scratch.CreateFolder(kStagingFolder)) return error;
  if (options.shared) {
    if (auto error = scratch.Write(
            kExportsFile, ExportsOf(target, options, scratch.path()).file)) {
      return error;
    }
  }

  // A `%` on the way to the folder does no harm if the linker works inside it.
  const std::string& folder = scratch.path();
  bool works_inside = llvm::is_contained(folder, '%');
  auto command =
      Command(objects, target, options, folder, works_inside ? "." : folder);
  if (!command) return command.takeError();
  const LinkInputs inputs(*command, target.linker.flavor, folder,
                          options.inputs);
  llvm::Expected<LldResult> result =
      options.is_only_link && !works_inside
          ? RunLld(*command)
          : RunLldInChild(options.child_executable, *command,
                          works_inside ? folder : ".", scratch.PathOf("log"));
  inputs.AddReported();
  return result;
}

llvm::Error LinkAndPublish(const mir::Module& module, const Objects& objects,
                           const targets::Target& target,
                           const Options& options, Diagnostics& diagnostics) {
  std::unique_ptr<ScratchFolder> scratch;
  if (auto error =
          ScratchFolder::CreateBeside(options.output).moveInto(scratch)) {
    return error;
  }
  std::vector<ObjectFile> files = NameObjects(objects, target, options);
  llvm::Expected<LldResult> result = LinkIn(*scratch, files, target, options);
  if (!result) return result.takeError();
  size_t earlier_errors = diagnostics.error_count();
  Explain(*result, module, target, diagnostics);
  if (diagnostics.error_count() != earlier_errors) {
    return llvm::Error::success();
  }

  auto publish = [&](llvm::StringRef name, llvm::StringRef output) {
    llvm::Error error = scratch->Publish(name, output);
    if (options.inputs != nullptr) options.inputs->Add(output);
    return error;
  };
  for (const ObjectFile& file : files) {
    if (!file.is_kept) continue;
    llvm::SmallString<256> beside =
        llvm::sys::path::parent_path(options.output);
    llvm::sys::path::append(beside, file.name);
    if (auto error = publish(file.name, beside)) return error;
  }
  if (options.shared && !options.shared->import_library.empty()) {
    if (auto error =
            publish(kImportLibraryFile, options.shared->import_library)) {
      return error;
    }
  }
  return publish(StagedProgram(target, options), options.output);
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
  auto command = Command(NameObjects({.packaged = {""}}, target, options),
                         target, options, "{scratch}", "{scratch}");
  if (!command) return command.takeError();
  for (llvm::StringRef word : *command) {
    if (word == options.runtime_archive) {
      out << "{runtime}/" << llvm::sys::path::filename(word) << '\n';
    } else if (size_t at = word.find(options.sysroot);
               at != llvm::StringRef::npos) {
      out << word.take_front(at) << "{sysroot}"
          << word.drop_front(at + options.sysroot.size()) << '\n';
    } else {
      out << word << '\n';
    }
  }
  return llvm::Error::success();
}

}  // namespace refract::link
