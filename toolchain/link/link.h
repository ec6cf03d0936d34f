// The entry to the linker: from object files to a program, or a shared library,
// in its place.
//
// The command comes from the target's descriptor alone, and the program's
// bytes from the inputs alone: not from the time, the output's path or the
// names of temporary files.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/base/input_log.h"
#include "toolchain/link/exports.h"
#include "toolchain/mir/mir.h"

namespace refract::link {

struct Options {
  /// The program's own name, which Mach-O and WebAssembly files record. It must
  /// be usable as a file name.
  std::string name;
  /// The path to write. Missing folders are made.
  std::string output;
  /// Set to make a shared library rather than a program.
  std::optional<SharedLibrary> shared;
  /// Absolute paths. A library's object has its runtime in it, and no archive.
  std::string sysroot;
  std::string runtime_archive;
  /// An absolute path whose C library replaces that of `sysroot`, or empty.
  std::string user_sysroot;
  /// Whether to keep debug information. Mach-O leaves it in the object files,
  /// which are then kept beside the program: its own as `<output>.debug.o`, and
  /// the others as `<output>.debug.1.o` and so on.
  bool debug_info = false;
  /// The executable in which to link, when that takes a child process.
  std::string child_executable;
  /// Whether this process links no other program, and so needs no child.
  bool is_only_link = false;
  /// More arguments, as a C compiler takes them.
  std::vector<std::string> user_arguments;
  /// If not null, it gains the files that the linker reads or looks for, and
  /// those that it writes.
  InputLog* inputs = nullptr;
};

/// The contents of object files.
struct Objects {
  llvm::StringRef program;
  /// The rest of what was compiled for this build: the further parts of a large
  /// program, and C and assembly.
  std::vector<llvm::StringRef> others;
  /// The objects and archives that come from packages, `std` included.
  std::vector<llvm::StringRef> packaged;
};

/// Links the objects, of which the program's was made from `module`. If that
/// raises an error, the output is as it was.
void Link(const mir::Module& module, const Objects& objects,
          const targets::Target& target, const Options& options,
          Diagnostics& diagnostics);

/// Writes the linker's command, a word on each line, with `{sysroot}`,
/// `{runtime}` and `{scratch}` for the folders that differ between machines.
llvm::Error Dump(const targets::Target& target, const Options& options,
                 llvm::raw_ostream& out);

}  // namespace refract::link
