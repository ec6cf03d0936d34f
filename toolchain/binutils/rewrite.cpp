#include "toolchain/binutils/rewrite.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/MachO.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Object/MachOUniversalWriter.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/binutils/archive.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"

namespace refract::binutils {
namespace {

namespace fs = llvm::sys::fs;
namespace objcopy = llvm::objcopy;
namespace object = llvm::object;

llvm::Expected<Choice<Formats>> FormatOf(const object::Binary& binary) {
  if (binary.isELF()) return Choice<Formats>{"ELF", kElf};
  if (binary.isCOFF()) return Choice<Formats>{"COFF", kCoff};
  if (binary.isWasm()) return Choice<Formats>{"WebAssembly", kWasm};
  if (binary.isMachO()) return Choice<Formats>{"Mach-O", kMachO};
  return Failure("not an object or an archive");
}

bool RelocatesAgainstLocals(const object::MachOObjectFile& file) {
  for (const object::SectionRef& section : file.sections()) {
    for (const object::RelocationRef& relocation : section.relocations()) {
      object::symbol_iterator symbol = relocation.getSymbol();
      if (symbol == file.symbol_end()) continue;
      uint32_t flags = llvm::expectedToOptional(symbol->getFlags()).value_or(0);
      if (!(flags & object::SymbolRef::SF_Global)) return true;
    }
  }
  return false;
}

/// Says what the options mean for `binary` in the library's terms.
void Adapt(objcopy::ConfigManager& config, const object::Binary& binary) {
  objcopy::CommonConfig& common = config.Common;
  // Debug information refers to local symbols, so it goes with them.
  if (common.DiscardMode == objcopy::DiscardType::All) {
    common.StripDebug = config.ELF.KeepFileSymbols = true;
  }
  // LLVM's own StripAll also takes `.comment` and any other unloaded section.
  if (binary.isELF())
    common.StripAllGNU = std::exchange(common.StripAll, false);
  // GNU libtool gives this to whatever calls itself GNU strip, on any target.
  if (!binary.isELF() && !binary.isCOFF() &&
      std::exchange(common.StripUnneeded, false)) {
    common.StripDebug = true;
    if (!binary.isWasm()) common.DiscardMode = objcopy::DiscardType::All;
  }
  // The library would remove those symbols too, and corrupt the relocations.
  if (auto* file = llvm::dyn_cast<object::MachOObjectFile>(&binary);
      file && RelocatesAgainstLocals(*file)) {
    common.DiscardMode = objcopy::DiscardType::None;
  }
}

/// A linked Mach-O file's sections cannot move, and the library does not notice
/// when longer load commands run into the first.
llvm::Error CheckRoom(const object::MachOObjectFile& old,
                      llvm::StringRef rewritten) {
  using llvm::MachO::mach_header;
  if (old.isRelocatableObject()) return llvm::Error::success();
  uint64_t end = (old.is64Bit() ? sizeof(llvm::MachO::mach_header_64)
                                : sizeof(mach_header)) +
                 llvm::support::endian::read32(
                     rewritten.data() + offsetof(mach_header, sizeofcmds),
                     old.isLittleEndian() ? llvm::endianness::little
                                          : llvm::endianness::big);
  for (const object::SectionRef& section : old.sections()) {
    object::DataRefImpl place = section.getRawDataRefImpl();
    uint32_t offset = old.is64Bit() ? old.getSection64(place).offset
                                    : old.getSection(place).offset;
    if (offset != 0 && offset < end) {
      return Failure(
          "the longer load commands do not fit; link the file with "
          "`-Wl,-headerpad_max_install_names`");
    }
  }
  return llvm::Error::success();
}

/// The library knows only plain and weak dependencies, and would report any
/// other by its number.
llvm::Error CheckDependencies(const object::MachOObjectFile& file) {
  for (const auto& command : file.load_commands()) {
    if (command.C.cmd == llvm::MachO::LC_REEXPORT_DYLIB ||
        command.C.cmd == llvm::MachO::LC_LOAD_UPWARD_DYLIB ||
        command.C.cmd == llvm::MachO::LC_LAZY_LOAD_DYLIB) {
      llvm::StringRef name =
          command.Ptr + file.getDylibIDLoadCommand(command).dylib.name;
      return Failure(
          "a file with a re-exported, upward or lazy dependency, as `" + name +
          "` is, cannot be edited; link it again instead");
    }
  }
  return llvm::Error::success();
}

/// The library puts the input's name into some errors, and callers into all.
llvm::Error WithoutFileName(llvm::Error error) {
  return llvm::handleErrors(std::move(error), [](const llvm::FileError& cause) {
    return Failure(cause.messageWithoutFileInfo());
  });
}

llvm::Expected<std::string> RewriteContents(const Rewrite& rewrite,
                                            llvm::MemoryBufferRef contents);

llvm::Expected<std::string> RewriteObject(const Rewrite& rewrite,
                                          object::Binary& binary) {
  auto format = FormatOf(binary);
  if (!format) return format.takeError();
  for (const Rewrite::Use& use : rewrite.uses) {
    if (!(use.formats & format->value)) {
      return Failure("`" + use.option + "` is not supported for " +
                     format->name + " files");
    }
  }
  auto* mach_o = llvm::dyn_cast<object::MachOObjectFile>(&binary);
  if (mach_o) {
    if (auto error = CheckDependencies(*mach_o)) return error;
  }
  objcopy::ConfigManager config = rewrite.config;
  Adapt(config, binary);
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  if (auto error = objcopy::executeObjcopyOnBinary(config, binary, out)) {
    return WithoutFileName(std::move(error));
  }
  if (mach_o) {
    if (auto error = CheckRoom(*mach_o, bytes)) return error;
  }
  return bytes;
}

llvm::Expected<std::string> RewriteArchive(const Rewrite& rewrite,
                                           const object::Archive& old) {
  if (old.isThin()) {
    return Failure("a thin archive holds no objects; name its members instead");
  }
  Archive archive(
      old.getFileName(),
      {.has_index = old.hasSymbolTable(),
       .is_deterministic = rewrite.config.Common.DeterministicArchives});
  if (auto error = MembersOf(old).moveInto(archive.members())) return error;
  for (Member& member : archive.members()) {
    auto contents = ContentsOf(member);
    if (!contents) return Concerning(member.name, contents.takeError());
    llvm::file_magic magic = llvm::identify_magic(contents->getBuffer());
    if (rewrite.skips_other_members &&
        (magic == llvm::file_magic::coff_import_library ||
         !object::SymbolicFile::isSymbolicFile(magic, nullptr))) {
      continue;
    }
    auto bytes = RewriteContents(rewrite, *contents);
    if (!bytes) return Concerning(member.name, bytes.takeError());
    member.contents = llvm::MemoryBuffer::getMemBufferCopy(*bytes, member.name);
  }
  return archive.Serialize();
}

/// Each slice gets the care that a file of its own would.
llvm::Expected<std::string> RewriteUniversal(
    const Rewrite& rewrite, const object::MachOUniversalBinary& old) {
  std::vector<object::OwningBinary<object::Binary>> parts;
  std::vector<object::Slice> slices;
  for (const auto& slice : old.objects()) {
    std::string name = slice.getArchFlagName();
    auto bytes = RewriteContents(
        rewrite,
        {old.getData().substr(slice.getOffset(), slice.getSize()), name});
    if (!bytes) return Concerning(name, bytes.takeError());
    auto buffer = llvm::MemoryBuffer::getMemBufferCopy(*bytes, name);
    auto binary = object::createBinary(*buffer);
    if (!binary) return Concerning(name, binary.takeError());
    if (auto* archive = llvm::dyn_cast<object::Archive>(binary->get())) {
      slices.emplace_back(*archive, slice.getCPUType(), slice.getCPUSubType(),
                          name, slice.getAlign());
    } else if (auto* file =
                   llvm::dyn_cast<object::MachOObjectFile>(binary->get())) {
      slices.emplace_back(*file, slice.getAlign());
    } else {
      return Failure("the slice for " + name + " is not Mach-O");
    }
    parts.emplace_back(std::move(*binary), std::move(buffer));
  }
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  if (auto error = object::writeUniversalBinaryToStream(slices, out)) {
    return error;
  }
  return bytes;
}

llvm::Expected<std::string> RewriteContents(const Rewrite& rewrite,
                                            llvm::MemoryBufferRef contents) {
  if (llvm::identify_magic(contents.getBuffer()) == llvm::file_magic::bitcode) {
    return Failure("bitcode cannot be edited; compile it without `-flto`");
  }
  auto binary = object::createBinary(contents);
  if (!binary) return binary.takeError();
  if (auto* archive = llvm::dyn_cast<object::Archive>(binary->get())) {
    return RewriteArchive(rewrite, *archive);
  }
  if (auto* all = llvm::dyn_cast<object::MachOUniversalBinary>(binary->get())) {
    return RewriteUniversal(rewrite, *all);
  }
  return RewriteObject(rewrite, **binary);
}

/// The library reads raw bytes and Intel's hex records as if they were ELF.
llvm::Expected<std::string> RewriteInput(const Rewrite& rewrite,
                                         llvm::MemoryBuffer& file) {
  const objcopy::ConfigManager& config = rewrite.config;
  objcopy::FileFormat format = config.Common.InputFormat;
  if (format != objcopy::FileFormat::Binary &&
      format != objcopy::FileFormat::IHex) {
    return RewriteContents(rewrite, file);
  }
  auto convert = format == objcopy::FileFormat::Binary
                     ? objcopy::elf::executeObjcopyOnRawBinary
                     : objcopy::elf::executeObjcopyOnIHex;
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  if (auto error = convert(config.Common, config.ELF, file, out)) {
    return WithoutFileName(std::move(error));
  }
  return bytes;
}

}  // namespace

llvm::Error RewriteFile(const Rewrite& rewrite, llvm::StringRef input,
                        llvm::StringRef output) {
  auto file = ReadFile(input);
  if (!file) return file.takeError();
  fs::file_status status;
  if (auto error = fs::status(input, status)) {
    return Concerning(input, llvm::errorCodeToError(error));
  }
  if (output.empty()) output = input;

  // A Mach-O signature is made anew, and holds the output's name.
  Rewrite named = rewrite;
  named.config.Common.InputFilename = input;
  named.config.Common.OutputFilename = output;
  std::string bytes;
  if (auto error = SurviveDamage(
          [&] { return RewriteInput(named, **file).moveInto(bytes); })) {
    return Concerning(input, std::move(error));
  }

  Attributes attributes = {.mode = status.permissions()};
  if (rewrite.keeps_date)
    attributes.modified = status.getLastModificationTime();
  return output == input ? UpdateFile(output, bytes, attributes.modified)
                         : WriteFile(output, bytes, attributes);
}

}  // namespace refract::binutils
