#include "toolchain/cdriver/build_systems.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace refract::cdriver {
namespace {

using llvm::formatv;
using llvm::StringRef;
using llvm::Triple;

/// A launcher, and what the shell and Meson call it. Not every target has each.
struct Role {
  StringRef tool;
  StringRef variable;
  StringRef meson_key;
};

constexpr Role kRoles[] = {
    {"cc", "CC", "c"},
    {"c++", "CXX", "cpp"},
    {"cc", "", "objc"},
    {"c++", "", "objcpp"},
    {"ld", "LD", ""},
    {"ar", "AR", "ar"},
    {"ranlib", "RANLIB", "ranlib"},
    {"nm", "NM", "nm"},
    {"strip", "STRIP", "strip"},
    {"objcopy", "OBJCOPY", "objcopy"},
    {"dlltool", "DLLTOOL", "dlltool"},
    {"windres", "WINDRES", "windres"},
    {"windres", "RC", ""},
    {"install_name_tool", "INSTALL_NAME_TOOL", "install_name_tool"},
};

/// The system's name as Autoconf's `config.sub` has long known it.
std::string AutoconfHost(const Triple& triple) {
  const std::string cpu = Triple::getArchTypeName(triple.getArch()).str();
  if (triple.isOSWindows()) return cpu + "-w64-mingw32";
  if (triple.isMacOSX()) return cpu + "-apple-darwin";
  if (triple.isOSWASI()) return cpu + "-unknown-wasi";
  if (triple.isOSLinux()) return triple.str();
  return triple.getArchName().str() + "-unknown-elf";
}

std::string PackageFolder(const Toolchain& toolchain) {
  return toolchain.Sysroot() + "/lib/pkgconfig";
}

std::string ShellQuoted(StringRef text) {
  return "'" + llvm::join(llvm::split(text, '\''), "'\\''") + "'";
}

}  // namespace

std::string CMakeToolchainFile(const Toolchain& toolchain) {
  return formatv("{0}/share/cmake/{1}.cmake", toolchain.root(),
                 toolchain.target().name);
}

std::string ShellExports(const Toolchain& toolchain) {
  // Make splits a command's path at spaces, so the tools are found on PATH.
  // Builds for macOS call some by their bare names.
  std::string folders = toolchain.root().str() + "/bin:";
  if (toolchain.Makes(targets::ObjectFormat::kMachO))
    folders += toolchain.root().str() + "/libexec/apple:";
  std::string text = "export PATH=" + ShellQuoted(folders) + "\"$PATH\"\n";

  auto add = [&](StringRef name, StringRef value) {
    text += formatv("export {0}={1}\n", name, ShellQuoted(value));
  };
  for (const Role& role : kRoles) {
    const std::string launcher = toolchain.Launcher(role.tool);
    if (!role.variable.empty() && llvm::sys::fs::exists(launcher))
      add(role.variable, llvm::sys::path::filename(launcher));
  }
  const std::string host = AutoconfHost(Triple(toolchain.target().triple));
  add("CHOST", host);
  add("host_alias", host);
  // Or GNU libtool would make no DLL that needs a static library, as -lpthread
  // and the C++ runtime are.
  if (toolchain.Makes(targets::ObjectFormat::kCoff))
    add("lt_cv_deplibs_check_method", "pass_all");
  add("PKG_CONFIG_LIBDIR", PackageFolder(toolchain));
  add("PKG_CONFIG_PATH", "");
  add("CMAKE_TOOLCHAIN_FILE", CMakeToolchainFile(toolchain));
  return text;
}

llvm::Expected<std::string> MesonCrossFile(const Toolchain& toolchain,
                                           bool can_run) {
  // Its strings have no escapes.
  if (toolchain.root().contains("'''") || toolchain.root().contains('\n')) {
    return llvm::createStringError(
        "Meson cannot read the SDK's path, which has a line break or three "
        "quotes in a row; move the SDK");
  }
  std::string text = "[binaries]\n";
  auto add = [&](StringRef key, StringRef value) {
    text += formatv("{0} = '''{1}'''\n", key, value);
  };
  for (const Role& role : kRoles) {
    const std::string launcher = toolchain.Launcher(role.tool);
    if (!role.meson_key.empty() && llvm::sys::fs::exists(launcher))
      add(role.meson_key, launcher);
  }
  if (can_run) add("exe_wrapper", toolchain.Launcher("run"));
  // Meson 1.3 renamed the key, and takes both.
  add("pkgconfig", "pkg-config");
  add("pkg-config", "pkg-config");

  text += "\n[properties]\nneeds_exe_wrapper = true\n";
  add("pkg_config_libdir", PackageFolder(toolchain));
  add("cmake_toolchain_file", CMakeToolchainFile(toolchain));
  text += "\n[built-in options]\npkg_config_path = []\n";

  const Triple triple(toolchain.target().triple);
  text += "\n[host_machine]\n";
  add("system", triple.isMacOSX() ? "darwin" : toolchain.target().system);
  add("cpu_family", triple.getArch() == Triple::x86
                        ? "x86"
                        : Triple::getArchTypeName(triple.getArch()));
  add("cpu", triple.getArchName());
  add("endian", triple.isLittleEndian() ? "little" : "big");
  return text;
}

}  // namespace refract::cdriver
