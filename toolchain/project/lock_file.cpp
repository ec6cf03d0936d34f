#include "toolchain/project/lock_file.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "packager/semver.h"

namespace refract::project {
namespace {

constexpr llvm::StringLiteral kTitle = "# prismio lockfile ";
constexpr llvm::StringLiteral kVersion = "v1";
constexpr llvm::StringLiteral kLockedMark = "# locked";
constexpr llvm::StringLiteral kHashPrefix = "blake3:";

std::string EscapeLockField(llvm::StringRef text) {
  std::string field;
  for (const char c : text) {
    const size_t index = llvm::StringRef("\t\n\r").find(c);
    if (index == llvm::StringRef::npos) {
      field += c;
    } else {
      field += {'\\', "tnr"[index]};
    }
  }
  return field;
}

std::string Row(llvm::ArrayRef<std::string> fields) {
  return llvm::join(llvm::map_range(fields, EscapeLockField), "\t") + "\n";
}

}  // namespace

std::string FormatLockFile(llvm::ArrayRef<Dependency> entries,
                           llvm::ArrayRef<LockedPackage> packages) {
  std::string text = (kTitle + kVersion + "\n").str();
  text +=
      "# This file is generated from build.ums. Keep it in version control.\n";
  text += Row({"# scope", "name", "constraint", "source", "resolved"});
  for (const Dependency& entry : entries) {
    text +=
        Row({entry.scope, entry.name.text, entry.constraint.text,
             entry.path ? "path" : "registry",
             entry.path ? llvm::sys::path::convert_to_slash(entry.path->text)
                        : "-"});
  }
  for (const LockedPackage& package : packages) {
    text += Row({kLockedMark.str(), package.name, package.version,
                 kHashPrefix.str() + package.hash});
  }
  return text;
}

llvm::Expected<std::vector<LockedPackage>> ParseLockFile(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  llvm::StringRef version = text.split('\n').first.rtrim();
  if (version.consume_front(kTitle) && version != kVersion) {
    return llvm::createStringError("its format is `" + version +
                                   "`, and this version of Refract reads `" +
                                   kVersion + "`");
  }

  std::vector<LockedPackage> packages;
  llvm::StringSet<> names;
  size_t number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (!line.starts_with(kLockedMark)) continue;
    llvm::SmallVector<llvm::StringRef> fields;
    line.rtrim().split(fields, '\t');
    if (fields.size() < 4 || !packager::SemVer::Parse(fields[2]) ||
        !fields[3].consume_front(kHashPrefix)) {
      return llvm::createStringError("line " + llvm::Twine(number) +
                                     " is damaged");
    }
    if (!names.insert(fields[1]).second) {
      return llvm::createStringError("line " + llvm::Twine(number) +
                                     " locks `" + fields[1] + "` again");
    }
    packages.push_back({fields[1].str(), fields[2].str(), fields[3].str()});
  }
  return packages;
}

}  // namespace refract::project
