// The files under `$REFRACT_HOME`. Launchers and SDKs of different versions
// share them, so nothing here may change its meaning.
//
// A *generation* is a whole SDK in the store, which never changes once a link
// in `versions/` leads to it. Installing, repairing and adding a target each
// make a new one and then replace the link, so a killed installer leaves only a
// folder that nothing leads to. Such a folder is deleted once no process holds
// a shared lock on its `in-use` file.

#pragma once

namespace refract::installer::layout {

inline constexpr const char* kHomeVariable = "REFRACT_HOME";
inline constexpr const char* kVersionVariable = "REFRACT_VERSION";
/// The descriptor by which the launcher's lock lasts until the SDK has its own.
inline constexpr const char* kLockVariable = "REFRACT_LAUNCHER_LOCK";
inline constexpr const char* kPinFile = ".refract-version";

// In the home.
inline constexpr const char* kLauncher = "bin/refract";
/// Holds a version and a line feed.
inline constexpr const char* kDefault = "default";
inline constexpr const char* kVersions = "versions";
inline constexpr const char* kStore = "store";
inline constexpr const char* kSources = "sources";
inline constexpr const char* kDownloads = "downloads";
inline constexpr const char* kPackages = "packages";
inline constexpr const char* kObjectCache = "cache/objects";
/// Held by whoever changes the versions.
inline constexpr const char* kLock = "lock";

// In a generation.
inline constexpr const char* kCompiler = "bin/refract";
inline constexpr const char* kLauncherCopy = "libexec/refract-launcher";
inline constexpr const char* kRecords = ".install";
inline constexpr const char* kInUse = ".install/in-use";

}  // namespace refract::installer::layout
