// Whatever LLVM can tell from a triple is compared here. What only a C library
// knows, such as EAGAIN, is compared with its headers by tests/cross.

#include "targets/consistency.h"

#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::targets {
namespace {

using llvm::Triple;

// The ordinals of std.platform's enums.
enum Platform : int { kWindows, kLinux, kMacOs, kOtherPlatform };
enum Architecture : int { kX64, kArm64, kOtherArchitecture };
enum Environment : int { kGnu, kMusl, kMsvc, kMinGw, kOtherEnvironment };

constexpr auto kCapabilities = std::to_array<std::string_view>(
    {"threads", "processes", "sockets", "dynamic-libraries"});

// What follows from the operating system alone.
struct System {
  llvm::StringRef name;
  Platform platform;
  ObjectFormat object_format;
  LinkerFlavor linker;
};

std::optional<System> SystemOf(const Triple& triple) {
  if (triple.isOSLinux()) {
    return System{"linux", kLinux, ObjectFormat::kElf, LinkerFlavor::kElf};
  }
  if (triple.isOSWindows()) {
    return System{"windows", kWindows, ObjectFormat::kCoff,
                  LinkerFlavor::kMinGw};
  }
  if (triple.isMacOSX()) {
    return System{"macos", kMacOs, ObjectFormat::kMachO, LinkerFlavor::kMachO};
  }
  if (triple.isOSWASI()) {
    return System{"wasi", kOtherPlatform, ObjectFormat::kWasm,
                  LinkerFlavor::kWasm};
  }
  if (triple.getOS() == Triple::UnknownOS && triple.isOSBinFormatELF() &&
      llvm::is_contained(llvm::split(triple.str(), '-'), "none")) {
    return System{"none", kOtherPlatform, ObjectFormat::kElf,
                  LinkerFlavor::kElf};
  }
  return std::nullopt;
}

Architecture ArchitectureOf(const Triple& triple) {
  if (triple.getArch() == Triple::x86_64) return kX64;
  if (triple.getArch() == Triple::aarch64) return kArm64;
  return kOtherArchitecture;
}

Environment EnvironmentOf(const Triple& triple) {
  if (triple.isWindowsGNUEnvironment()) return kMinGw;
  if (triple.isWindowsMSVCEnvironment()) return kMsvc;
  if (triple.isMusl()) return kMusl;
  if (triple.isGNUEnvironment()) return kGnu;
  return kOtherEnvironment;
}

std::optional<std::string> CompareWithTriple(const Target& target) {
  const Triple triple(target.triple);
  const std::optional<System> system = SystemOf(triple);
  if (!system || triple.getArch() == Triple::UnknownArch) {
    return "`triple` names an unknown CPU or system: " + target.triple;
  }
  const std::pair<const char*, bool> agreements[] = {
      {"pointer_bits",
       std::cmp_equal(target.pointer_bits, triple.getArchPointerBitWidth())},
      {"system", target.system == system->name},
      {"freestanding", target.is_freestanding == (system->name == "none")},
      {"platform", target.system_ordinal == system->platform},
      {"architecture", target.architecture_ordinal == ArchitectureOf(triple)},
      {"environment", target.environment_ordinal == EnvironmentOf(triple)},
      {"object_format", target.object_format == system->object_format},
      {"linker.flavor", target.linker.flavor == system->linker},
  };
  for (const auto& [key, agrees] : agreements) {
    if (!agrees) {
      return "`" + std::string(key) + "` contradicts the triple " +
             target.triple;
    }
  }
  return std::nullopt;
}

std::optional<std::string> CheckCLibrary(const Target& target) {
  if (target.errno_accessor.empty() == target.errno_variable.empty()) {
    return "exactly one of `errno.accessor` and `errno.variable` is needed";
  }
  if (target.errno_interrupted == target.errno_again) {
    return "`errno.interrupted` and `errno.again` must differ";
  }
  for (const int bits :
       {target.console_write.count_bits, target.console_write.result_bits}) {
    if (bits != 32 && bits != target.pointer_bits) {
      return "the widths in `console_write` must be 32 or `pointer_bits`";
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindContradiction(const Target& target) {
  std::optional<std::string> conflict = CompareWithTriple(target);
  if (!conflict && !target.is_freestanding) conflict = CheckCLibrary(target);
  if (conflict) return conflict;
  if (target.system_call.text.empty() !=
      target.system_call.constraints.empty()) {
    return "`system_call.text` and `system_call.constraints` need each other";
  }
  for (const unsigned alignment : {target.alignment_64, target.alignment_128}) {
    if (!std::has_single_bit(alignment)) {
      return "an alignment must be a power of two";
    }
  }
  if (target.runner.command.empty() != target.runner.package.empty()) {
    return "`runner.command` and `runner.package` need each other";
  }
  for (const std::string& capability : target.capabilities) {
    if (!llvm::is_contained(kCapabilities, capability)) {
      return "`capabilities` has the unknown entry `" + capability + "`";
    }
  }
  return std::nullopt;
}

}  // namespace refract::targets
