// An archive as a list of members that can be edited and written anew.
//
// A thin archive holds no contents. Its members' names are paths, which lead
// from the archive's own folder.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/Binary.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "toolchain/binutils/command_line.h"

namespace refract::binutils {

using ArchiveKind = llvm::object::Archive::Kind;

struct Member {
  std::string name;
  /// Its place in an archive that was read. If none, it is the file `path`.
  std::optional<llvm::object::Archive::Child> child;
  std::string path;
  /// If set, what is written instead of the contents that it had.
  std::shared_ptr<llvm::MemoryBuffer> contents;
};

struct ArchiveOptions {
  /// If none, the archive keeps its kind, or takes that of its first object.
  std::optional<ArchiveKind> kind;
  bool is_thin = false;
  bool has_index = true;
  /// Whether dates and owners are written as zero, and modes as 644.
  bool is_deterministic = true;
  /// Whether a member's name is the whole path that it was given by.
  bool keeps_paths = false;
};

/// Declares `-D` and `-U`, which every tool that writes archives has.
void AddDeterminismOptions(CommandLine& line, bool& is_deterministic);

class Archive {
 public:
  /// An empty one, which is to be the file `path`.
  Archive(llvm::StringRef path, const ArchiveOptions& options)
      : path_(path), options_(options) {}

  /// Takes the members, kind and thinness of the file that is there now.
  llvm::Error Load();

  std::vector<Member>& members() { return members_; }
  bool is_thin() const { return options_.is_thin; }

  /// The name that the file `path` has as a member.
  llvm::Expected<std::string> NameOf(llvm::StringRef path) const;
  /// The path from the working directory of a thin archive's member, or else
  /// the member's name.
  std::string ShownName(const Member& member) const;

  /// What adding the file `path` adds: itself, or if it is an archive and
  /// `flattens`, its members. A thin archive is always flattened into another.
  llvm::Expected<std::vector<Member>> MembersFrom(llvm::StringRef path,
                                                  bool flattens);

  llvm::Expected<std::string> Serialize() const;
  /// Replaces the file, or leaves it as it was.
  llvm::Error Save() const;

 private:
  /// Reads the archive in `file`, which then lasts as long as this object.
  llvm::Expected<const llvm::object::Archive&> Open(
      std::unique_ptr<llvm::MemoryBuffer> file);

  std::string path_;
  ArchiveOptions options_;
  std::vector<Member> members_;
  std::optional<ArchiveKind> loaded_kind_;
  std::vector<llvm::object::OwningBinary<llvm::object::Archive>> sources_;
};

llvm::Expected<std::vector<Member>> MembersOf(
    const llvm::object::Archive& archive);

/// The bytes of a member, which last as long as it and its archive do.
llvm::Expected<llvm::MemoryBufferRef> ContentsOf(const Member& member);

}  // namespace refract::binutils
