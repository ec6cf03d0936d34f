// The tools for objects and archives that C projects' builds call. Each reads
// the command line of the tool that it is named after, has LLVM's libraries do
// the work, and gives an exit status. An option takes effect or is refused by
// name.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace refract::binutils {

struct Invocation {
  /// The words after the tool's name. Response files are not yet expanded.
  llvm::ArrayRef<const char*> words;
  /// The name and the triple of the target whose launcher was called. Both are
  /// empty for `refract TOOL`.
  llvm::StringRef target;
  llvm::StringRef triple;
  /// The path of `refract`.
  llvm::StringRef executable;
};

int Ar(const Invocation& invocation);
int Ranlib(const Invocation& invocation);
int Nm(const Invocation& invocation);
int Strip(const Invocation& invocation);
int Objcopy(const Invocation& invocation);
int Dlltool(const Invocation& invocation);
int Windres(const Invocation& invocation);
int InstallNameTool(const Invocation& invocation);
/// Apple's, which makes archives. GNU's is a script that comes with a project.
int Libtool(const Invocation& invocation);

}  // namespace refract::binutils
