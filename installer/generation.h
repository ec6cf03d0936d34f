// An installed SDK, with the records of what went into it.
//
//   .install/index.json          an index of its one release
//   .install/source              where that came from
//   .install/components/<name>   the sum of a component, and the state of each
//                                of its files

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "packager/release/index.h"
#include "packager/release/unpack.h"

namespace refract::installer {

struct ComponentRecord {
  /// Of the archive that it was unpacked from.
  std::string sha256;
  packager::FileStates files;
};

/// A part whose record is damaged is empty.
struct Generation {
  std::string path;
  std::optional<packager::Release> release;
  std::string source;
  std::map<std::string, std::optional<ComponentRecord>> components;

  static Generation Read(std::string path);
  /// Writes the records, none of which may be empty, into a new generation.
  llvm::Error WriteRecords() const;

  /// Each of these gives a line for each fault, with paths from `path`.
  std::vector<std::string> FindDamage() const;
  std::vector<std::string> FindDamageIn(const std::string& component) const;
  /// Faults that are no one component's: in the records, and added files.
  std::vector<std::string> FindOtherDamage() const;

  /// Gives `destination` hard links to the files of an undamaged component.
  llvm::Error LinkInto(const std::string& component,
                       const std::string& destination) const;
};

/// The targets of the generation `path`, which is quicker than reading it.
std::vector<std::string> TargetsOf(llvm::StringRef path);

}  // namespace refract::installer
