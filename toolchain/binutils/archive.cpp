#include "toolchain/binutils/archive.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/SymbolicFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/base/paths.h"
#include "toolchain/binutils/files.h"

namespace refract::binutils {
namespace {

namespace object = llvm::object;

bool IsArchive(const llvm::MemoryBuffer& file) {
  return llvm::identify_magic(file.getBuffer()) == llvm::file_magic::archive;
}

llvm::Expected<llvm::NewArchiveMember> Prepare(const Member& member,
                                               bool is_deterministic) {
  auto prepared = member.child ? llvm::NewArchiveMember::getOldMember(
                                     *member.child, is_deterministic)
                               : llvm::NewArchiveMember::getFile(
                                     member.path, is_deterministic);
  if (!prepared) return Concerning(member.name, prepared.takeError());
  prepared->MemberName = member.name;
  if (member.contents) {
    prepared->Buf = llvm::MemoryBuffer::getMemBuffer(
        *member.contents, /*RequiresNullTerminator=*/false);
  }
  PrepareToReadSymbols(prepared->Buf->getBuffer());
  return prepared;
}

/// The kind that the linker of the first object expects. Neither the host nor
/// a member that is not code has a say.
ArchiveKind KindFor(llvm::ArrayRef<llvm::NewArchiveMember> members) {
  for (const llvm::NewArchiveMember& member : members) {
    llvm::file_magic magic = llvm::identify_magic(member.Buf->getBuffer());
    if (magic == llvm::file_magic::bitcode ||
        object::SymbolicFile::isSymbolicFile(magic, nullptr)) {
      return member.detectKindFromObject();
    }
  }
  return ArchiveKind::K_GNU;
}

}  // namespace

void AddDeterminismOptions(CommandLine& line, bool& is_deterministic) {
  line.Set("-D --enable-deterministic-archives",
           "Give members no date or owner (the default)", is_deterministic,
           true);
  line.Set("-U --disable-deterministic-archives",
           "Record members' dates, owners and modes", is_deterministic, false);
}

llvm::Error Archive::Load() {
  auto file = ReadFile(path_);
  if (!file) return file.takeError();
  // Scripts make the name with `mktemp` or `touch` first.
  if ((*file)->getBufferSize() == 0) return llvm::Error::success();
  if (!IsArchive(**file)) return Failure("`" + path_ + "` is not an archive");
  auto source = Open(std::move(*file));
  if (!source) return source.takeError();
  if (auto error = MembersOf(*source).moveInto(members_)) return error;
  if (options_.is_thin && !source->isThin() && !members_.empty()) {
    return Failure("`" + path_ + "` holds its members and cannot become thin");
  }
  options_.is_thin |= source->isThin();
  // Only an index tells the kinds apart.
  if (source->hasSymbolTable()) loaded_kind_ = source->kind();
  return llvm::Error::success();
}

llvm::Expected<const object::Archive&> Archive::Open(
    std::unique_ptr<llvm::MemoryBuffer> file) {
  auto source = object::Archive::create(*file);
  if (!source) {
    return Concerning(file->getBufferIdentifier(), source.takeError());
  }
  return *sources_.emplace_back(std::move(*source), std::move(file))
              .getBinary();
}

llvm::Expected<std::string> Archive::NameOf(llvm::StringRef path) const {
  if (is_thin() && llvm::sys::path::is_relative(path)) {
    return llvm::computeArchiveRelativePath(path_, path);
  }
  if (is_thin() || options_.keeps_paths) return path.str();
  return llvm::sys::path::filename(path).str();
}

std::string Archive::ShownName(const Member& member) const {
  if (!is_thin()) return member.name;
  return PathFrom(llvm::sys::path::parent_path(path_), member.name);
}

llvm::Expected<std::vector<Member>> Archive::MembersFrom(llvm::StringRef path,
                                                         bool flattens) {
  auto file = ReadFile(path);
  if (!file) return file.takeError();
  bool both_are_thin =
      is_thin() && (*file)->getBuffer().starts_with(object::ThinArchiveMagic);
  if (!IsArchive(**file) || !(flattens || both_are_thin)) {
    Member member = {.path = path.str(), .contents = std::move(*file)};
    if (auto error = NameOf(path).moveInto(member.name)) return error;
    return std::vector{std::move(member)};
  }

  if (is_thin() && !both_are_thin) {
    return Failure("a thin archive cannot refer to the members of `" + path +
                   "`, which are not files");
  }
  auto source = Open(std::move(*file));
  if (!source) return source.takeError();
  auto members = MembersOf(*source);
  if (!members || !source->isThin()) return members;
  for (Member& member : *members) {
    std::string member_path =
        PathFrom(llvm::sys::path::parent_path(path), member.name);
    if (auto error = NameOf(member_path).moveInto(member.name)) return error;
  }
  return members;
}

llvm::Expected<std::string> Archive::Serialize() const {
  std::vector<llvm::NewArchiveMember> prepared;
  for (const Member& member : members_) {
    if (auto error = Prepare(member, options_.is_deterministic)
                         .moveInto(prepared.emplace_back())) {
      return error;
    }
  }

  ArchiveKind kind = is_thin() ? ArchiveKind::K_GNU : KindFor(prepared);
  // Apple's kind is BSD's with more alignment, and is read as BSD's.
  if (loaded_kind_ &&
      !(loaded_kind_ == ArchiveKind::K_BSD && kind == ArchiveKind::K_DARWIN)) {
    kind = *loaded_kind_;
  }
  kind = options_.kind.value_or(kind);
  if (is_thin() && kind != ArchiveKind::K_GNU && kind != ArchiveKind::K_GNU64) {
    return Failure("only an archive in GNU's format can be thin");
  }

  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  if (auto error = llvm::writeArchiveToStream(
          out, prepared,
          options_.has_index ? llvm::SymtabWritingMode::NormalSymtab
                             : llvm::SymtabWritingMode::NoSymtab,
          kind, options_.is_deterministic, is_thin())) {
    return error;
  }
  return bytes;
}

llvm::Error Archive::Save() const {
  std::string bytes;
  if (auto error = SurviveDamage([&] { return Serialize().moveInto(bytes); })) {
    return Concerning(path_, std::move(error));
  }
  return UpdateFile(path_, bytes);
}

llvm::Expected<std::vector<Member>> MembersOf(const object::Archive& archive) {
  std::vector<Member> members;
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child& child : archive.children(error)) {
    llvm::Expected<llvm::StringRef> name = child.getName();
    if (!name) {
      return Concerning(archive.getFileName(),
                        llvm::joinErrors(std::move(error), name.takeError()));
    }
    members.push_back({.name = name->str(), .child = child});
  }
  if (error) return Concerning(archive.getFileName(), std::move(error));
  return members;
}

llvm::Expected<llvm::MemoryBufferRef> ContentsOf(const Member& member) {
  if (member.contents) return member.contents->getMemBufferRef();
  return member.child->getMemoryBufferRef();
}

}  // namespace refract::binutils
