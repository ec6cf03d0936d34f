// A symbol is an identifier, so quotes are enough to keep it from being a
// keyword of a linker's file.

#include "toolchain/link/exports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace refract::link {

Exports DescribeExports(const SharedLibrary& library, llvm::StringRef file_name,
                        targets::LinkerFlavor flavor,
                        const std::string& scratch) {
  const std::string name = file_name.str();
  const std::string path = scratch + "/" + kExportsFile.str();
  auto symbols =
      llvm::concat<const std::string>(library.functions, library.variables);
  auto lines = [](auto&& names, const std::string& ending) {
    std::string text;
    for (llvm::StringRef each : names)
      text += ("  \"" + each + "\"" + ending).str();
    return text;
  };
  Exports exports;
  switch (flavor) {
    case targets::LinkerFlavor::kElf:
      exports = {{"--soname=" + name, "--version-script=" + path},
                 "{ global:\n" + lines(symbols, ";\n") + "local: *; };\n"};
      break;
    case targets::LinkerFlavor::kMinGw:
      exports = {
          {path, "--out-implib=" + scratch + "/" + kImportLibraryFile.str()},
          "LIBRARY \"" + name + "\"\nEXPORTS\n" +
              lines(library.functions, "\n") +
              lines(library.variables, " DATA\n")};
      break;
    case targets::LinkerFlavor::kMachO:
      exports.words = {"-install_name", "@rpath/" + name,
                       "-exported_symbols_list", path};
      for (const std::string& each : symbols) exports.file += "_" + each + "\n";
      break;
    case targets::LinkerFlavor::kWasm:
      for (const std::string& each : symbols)
        exports.words.push_back("--export=" + each);
      break;
  }
  return exports;
}

}  // namespace refract::link
