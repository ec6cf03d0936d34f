// The commands. Each does what the session's request asks, flushes the session,
// and says how the process is to end.

#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/driver/sdk.h"
#include "toolchain/driver/session.h"
#include "toolchain/driver/signals.h"

namespace refract::driver {

/// `build`, `check` and `explain`, on a source file.
Ending BuildCommand(const Sdk& sdk, Session& session);
Ending RunCommand(const Sdk& sdk, Session& session);
Ending TestCommand(const Sdk& sdk, Session& session);
Ending TargetsCommand(const Sdk& sdk, Session& session);

Ending InitCommand(Session& session);
Ending CleanCommand(const Sdk& sdk, Session& session);
Ending ProjectBuildCommand(const Sdk& sdk, Session& session);
Ending ProjectRunCommand(const Sdk& sdk, Session& session);
Ending ProjectCheckCommand(const Sdk& sdk, Session& session);
Ending ProjectTestCommand(const Sdk& sdk, Session& session);

/// Whether `word` is for the nearest manifest to answer: that declares such a
/// command, or has errors that may hide one.
bool IsManifestCommand(llvm::StringRef word);
/// `words` are its name and its arguments.
Ending ManifestCommand(llvm::ArrayRef<const char*> words, const Sdk& sdk,
                       Session& session);
/// The part of `--help` that the nearest manifest adds.
void PrintManifestCommands(llvm::raw_ostream& out);

/// `package ...`.
Ending PackageCommand(const Sdk& sdk, Session& session);
/// Compiles a folder of modules into the standard library's package.
Ending LibraryCommand(const Sdk& sdk, Session& session);
/// `release ...`.
Ending ReleaseCommand(const Sdk& sdk, Session& session);
/// `sdk ...` and `target ...`. They work in a damaged SDK too, to repair it.
Ending InstallCommand(const char* argv0, Session& session);

// What several commands share.

/// Says that the file `path` is ready.
void Announce(llvm::StringRef path);
/// Flushes the session and then, unless it had an error, runs `command`.
Ending FlushAndRun(llvm::ArrayRef<std::string> command, Session& session);

}  // namespace refract::driver
