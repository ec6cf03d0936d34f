// Everything that differs between targets, as read from a descriptor.
//
// Code asks a `Target` for a property and never matches its name. The
// descriptors are the TOML files beside this header, and `TargetSet` in
// target_set.h loads them.

#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace refract::targets {

enum class ObjectFormat : uint8_t { kElf, kCoff, kMachO, kWasm };

enum class RelocationModel : uint8_t { kStatic, kPic };

// How a frame larger than a page is kept from skipping the stack's guard.
enum class StackProbe : uint8_t {
  kNone,    // The target has no guard page.
  kInline,  // Functions need the attribute "probe-stack"="inline-asm".
  kCall,    // LLVM calls the system's probe routine without being asked.
  kEntry,   // LLVM has no probes here, so the compiler adds its own.
};

// Other spellings of some names.
using Renames = std::map<std::string, std::string, std::less<>>;

// What `renames` gives for `name`, or else `name` itself.
inline std::string_view Renamed(const Renames& renames, std::string_view name) {
  const auto found = renames.find(name);
  return found == renames.end() ? name : found->second;
}

// Which of LLD's drivers reads the link line.
enum class LinkerFlavor : uint8_t { kElf, kMinGw, kMachO, kWasm };

// A complete link line. In order, it is:
//
//   arguments, strip_arguments (unless -g), -o OUTPUT, start_files,
//   the program's objects and the runtime, libraries, end_files
//
// The text `{sysroot}` in any element stands for <sdk>/sysroots/<sysroot>.
struct Linker {
  LinkerFlavor flavor = LinkerFlavor::kElf;
  std::vector<std::string> arguments;
  std::vector<std::string> strip_arguments;
  std::vector<std::string> start_files;
  std::vector<std::string> libraries;
  // They come before `libraries` if floats are passed in their own registers.
  std::vector<std::string> float_libraries;
  std::vector<std::string> end_files;

  // A shared library's file, with `{name}` for its name; empty if the target
  // has no such thing.
  std::string shared_file;
  // Its link line is a program's, but for these. The first follow `arguments`,
  // and so win. The second replace `start_files`, and the third `libraries`
  // unless there are none.
  std::vector<std::string> shared_arguments;
  std::vector<std::string> shared_start_files;
  std::vector<std::string> shared_libraries;
  // The parts of the C library that a C compiler links only on request, by the
  // names that `-l` takes. A static library asks for them itself.
  std::vector<std::string> dependent_libraries;
};

// What `refract cc` adds to the command lines that Clang's driver makes. Each
// list comes before the user's own words, which therefore win.
struct CCompiler {
  // For the driver.
  std::vector<std::string> arguments;
  // For LLD.
  std::vector<std::string> link_arguments;
  // For LLD too, but last, and left out wherever the C library is.
  std::vector<std::string> libraries;
  // Whether a program that uses no shared library is linked statically.
  bool prefers_static = false;
};

// The C function `result name(int descriptor, const void* bytes, count)`.
// A width that the descriptor leaves out is that of a pointer.
struct ConsoleWrite {
  std::string name;
  int count_bits = 0;
  int result_bits = 0;
};

// Inline assembly that takes a number and six operands and enters the kernel.
// It gives a result, or `-errno`. Empty if the system has no such interface.
struct SystemCall {
  std::string text;
  std::string constraints;
  // Which of Linux's tables numbers the calls, as a column of those in
  // std.syscall: "generic", which every new processor uses, "x86-64" or "arm".
  int numbering_ordinal = 0;
};

// Features, in LLVM's form, that tell how floats are passed.
struct Floats {
  // With all of these, floats have registers of their own.
  std::string features;
  // Without them, LLVM must also be given these, and Clang this ABI.
  std::string soft_features;
  std::string soft_abi;
};

// What a build's options ask beyond the descriptor.
struct Tuning {
  // In LLVM's form. They follow the descriptor's `features`, and so win.
  std::string features;
  // Empty for "small", or one of `Target::code_models`.
  std::string code_model;
  bool no_red_zone = false;
  // Whether the features leave no registers for floats.
  bool soft_float = false;
};

// How a machine that is not the target runs one of its programs.
struct Runner {
  // The words before the program's path; empty if there is no such way. The
  // first is looked up on PATH. `{sysroot}` is as in `Linker`, and `{sdk}` is
  // the SDK's root.
  std::vector<std::string> command;
  // The Debian package that provides the command.
  std::string package;
};

// The capability that tasks need.
inline constexpr std::string_view kThreads = "threads";

struct Target {
  bool Has(std::string_view capability) const {
    return std::ranges::find(capabilities, capability) != capabilities.end();
  }
  // The descriptor's file name without ".toml", such as "x86_64-linux-musl".
  std::string name;
  // Other spellings of the name: LLVM's, Rust's and Zig's.
  std::vector<std::string> aliases;
  // Whether `--target all` includes this target.
  bool in_all = false;

  // Code generation.
  std::string triple;
  std::string cpu;
  std::string features;  // In LLVM's form, "+a,-b"; may be empty.
  std::string abi;       // LLVM's name; empty for the triple's own.
  // The features that a processor must have, or lack, whatever the options say.
  std::string cpu_needs;
  // How Clang is told a processor's name.
  std::string cpu_option = "-mcpu=";
  // How it is told `cpu` and `features`, if the name alone does not do that.
  std::string baseline_option;
  Floats floats;
  int pointer_bits = 0;
  ObjectFormat object_format = ObjectFormat::kElf;
  RelocationModel relocation_model = RelocationModel::kStatic;
  StackProbe stack_probe = StackProbe::kNone;
  // Those that `--code-model` may name besides "small".
  std::vector<std::string> code_models;
  // The alignment in bytes of a number of 64 bits.
  int alignment_64 = 8;
  // That of every wider one.
  int alignment_128 = 16;
  // LLVM's names for the registers that assembly spells otherwise.
  Renames registers;
  Tuning tuning;

  // Whether programs have no C library, and supply their own start.
  bool is_freestanding = false;
  // For `--freestanding`: the target that lends this one its sysroot, runtime
  // and link line. Empty if there is none.
  std::string freestanding_twin;

  // What platform blocks match: "linux", "macos", "windows", "wasi" or "none".
  std::string system;
  // Ordinals in std.platform's `Platform`, `Architecture` and `Environment`.
  int system_ordinal = 0;
  int architecture_ordinal = 0;
  int environment_ordinal = 0;
  // What programs can do here, from "threads", "processes", "sockets" and
  // "dynamic-libraries".
  std::vector<std::string> capabilities;

  // The C library's. Exactly one of the first two is set: a function
  // `int* f(void)`, or a plain `int` variable.
  std::string errno_accessor;
  std::string errno_variable;
  int errno_interrupted = 0;  // EINTR
  int errno_again = 0;        // EAGAIN
  ConsoleWrite console_write;
  // The symbols for which its headers exchange some functions' names.
  Renames c_symbols;
  SystemCall system_call;

  // The folder under <sdk>/sysroots/.
  std::string sysroot;
  // What built it: a file in sysroots/recipes/, then that recipe's arguments.
  std::vector<std::string> sysroot_recipe;
  // Which of the runtime's files it takes: those whose names end in these
  // words.
  std::vector<std::string> runtime_platforms;
  std::string executable_suffix;  // "", ".exe" or ".wasm"
  std::string object_suffix;      // ".o" or ".obj"
  Linker linker;
  CCompiler cc;
  Runner runner;
};

}  // namespace refract::targets
