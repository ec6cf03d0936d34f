#include "toolchain/link/static_library.h"

#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "toolchain/link/placeholders.h"

namespace refract::link {
namespace {

using llvm::object::Archive;

bool IsObjectOrArchive(llvm::StringRef path) {
  llvm::file_magic magic;
  if (llvm::identify_magic(path, magic)) return false;
  return llvm::is_contained(
      {llvm::file_magic::archive, llvm::file_magic::coff_object,
       llvm::file_magic::elf_relocatable, llvm::file_magic::macho_object,
       llvm::file_magic::wasm_object},
      magic);
}

class Members {
 public:
  /// Adds an object, or every member of an archive.
  llvm::Error Add(llvm::MemoryBufferRef file) {
    if (llvm::identify_magic(file.getBuffer()) != llvm::file_magic::archive) {
      AddObject(file);
      return llvm::Error::success();
    }
    auto archive = Archive::create(file);
    if (!archive) return archive.takeError();
    llvm::Error walk = llvm::Error::success();
    for (const Archive::Child& child : (*archive)->children(walk)) {
      auto member = child.getMemoryBufferRef();
      if (!member) return member.takeError();
      AddObject(*member);
    }
    return walk;
  }

  llvm::Error AddFile(const std::string& path, InputLog* inputs) {
    if (inputs != nullptr) inputs->Add(path);
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) return llvm::createFileError(path, file.getError());
    if (auto error = Add(**file)) {
      return llvm::createFileError(path, std::move(error));
    }
    return llvm::Error::success();
  }

  llvm::Expected<std::string> Write(targets::ObjectFormat format) const {
    auto archive = llvm::writeArchiveToBuffer(
        members_, llvm::SymtabWritingMode::NormalSymtab,
        format == targets::ObjectFormat::kMachO ? Archive::K_DARWIN
                                                : Archive::K_GNU,
        /*Deterministic=*/true, /*Thin=*/false);
    if (!archive) return archive.takeError();
    return (*archive)->getBuffer().str();
  }

 private:
  void AddObject(llvm::MemoryBufferRef object) {
    llvm::NewArchiveMember& member = members_.emplace_back();
    member.Buf = llvm::MemoryBuffer::getMemBufferCopy(
        object.getBuffer(),
        llvm::sys::path::filename(object.getBufferIdentifier()));
    member.MemberName = member.Buf->getBufferIdentifier();
  }

  std::vector<llvm::NewArchiveMember> members_;
};

}  // namespace

llvm::Expected<StaticLibrary> MakeStaticLibrary(const Objects& objects,
                                                const targets::Target& target,
                                                const Options& options) {
  Members members;
  std::vector<llvm::StringRef> own = {objects.program};
  llvm::append_range(own, objects.others);
  llvm::append_range(own, objects.packaged);
  for (auto [index, bytes] : llvm::enumerate(own)) {
    std::string name = llvm::formatv("prismio.{0}.o", index);
    if (auto error = members.Add({bytes, name})) return error;
  }

  StaticLibrary library;
  llvm::ArrayRef<std::string> words = options.user_arguments;
  while (!words.empty()) {
    const std::string& word = words.consume_front();
    if ((word == "-l" || word == "-framework") && !words.empty()) {
      library.needs.push_back(word + " " + words.consume_front());
    } else if (word.starts_with("-l") || word == "-pthread") {
      library.needs.push_back(word);
    } else if (IsObjectOrArchive(word)) {
      if (auto error = members.AddFile(word, options.inputs)) return error;
    } else if (!options.shared) {
      return llvm::createStringError(
          "a static library is not linked, so it takes only objects, archives, "
          "`-lNAME` and `-framework NAME`, and `" +
          word + "` is none of those");
    }
  }

  // No C library will bring `memcpy` or the helpers for arithmetic.
  if (target.is_freestanding) {
    std::vector<std::string> helpers;
    if (!target.tuning.soft_float) helpers = target.linker.float_libraries;
    llvm::append_range(helpers, target.linker.libraries);
    for (const std::string& word : helpers) {
      if (auto error = members.AddFile(
              ExpandPlaceholders(word, {{"{sysroot}", options.sysroot}}),
              options.inputs)) {
        return error;
      }
    }
  }
  if (auto error = members.Write(target.object_format).moveInto(library.bytes))
    return error;
  return library;
}

}  // namespace refract::link
