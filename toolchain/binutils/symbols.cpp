// The letters are those that llvm-nm prints, which scripts such as GNU
// libtool's parse to decide what a library exports.

#include "toolchain/binutils/symbols.h"

#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/COFFImportFile.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Object/MachO.h"
#include "llvm/Object/Wasm.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"
#include "toolchain/binutils/command_line.h"

namespace refract::binutils {
namespace {

namespace object = llvm::object;
using enum object::BasicSymbolRef::Flags;

llvm::StringRef NameOf(const object::SectionRef& section) {
  return llvm::expectedToOptional(section.getName()).value_or("");
}

char ElfLetter(const object::ELFSectionRef& section) {
  uint64_t flags = section.getFlags();
  bool is_writable = (flags & llvm::ELF::SHF_WRITE) != 0;
  if (flags & llvm::ELF::SHF_EXECINSTR) return 't';
  if (section.getType() == llvm::ELF::SHT_NOBITS) return 'b';
  if (flags & llvm::ELF::SHF_ALLOC) return is_writable ? 'd' : 'r';
  if (section.isDebugSection()) return 'N';
  return is_writable ? '?' : 'n';
}

char CoffLetter(const object::COFFObjectFile& file,
                const object::SectionRef& section) {
  using namespace llvm::COFF;
  uint32_t flags = file.getCOFFSection(section)->Characteristics;
  if (section.isDebugSection()) return 'N';
  if (NameOf(section).starts_with(".idata")) return 'i';
  if (flags & IMAGE_SCN_CNT_CODE) return 't';
  if (flags & IMAGE_SCN_CNT_INITIALIZED_DATA) {
    return flags & IMAGE_SCN_MEM_WRITE ? 'd' : 'r';
  }
  if (flags & IMAGE_SCN_CNT_UNINITIALIZED_DATA) return 'b';
  return flags & IMAGE_SCN_LNK_INFO ? 'i' : 's';
}

char MachOLetter(const object::MachOObjectFile& file,
                 const object::SectionRef& section) {
  llvm::StringRef segment =
      file.getSectionFinalSegmentName(section.getRawDataRefImpl());
  llvm::StringRef name = NameOf(section);
  if (segment == "__TEXT" && name == "__text") return 't';
  if (segment == "__DATA" && name == "__data") return 'd';
  if (segment == "__DATA" && name == "__bss") return 'b';
  return 's';
}

/// What kind of place a defined symbol lies in, mostly in lower case.
char PlaceLetter(const object::SymbolicFile& file, object::BasicSymbolRef entry,
                 const Symbol& symbol) {
  if (symbol.Is(SF_Absolute)) return 'a';
  if (auto* import = llvm::dyn_cast<object::COFFImportFile>(&file)) {
    int type = import->getCOFFImportHeader()->getType();
    if (type == llvm::COFF::IMPORT_CODE) return 't';
    return type == llvm::COFF::IMPORT_DATA ? 'd' : 'r';
  }
  auto* bitcode = llvm::dyn_cast<object::IRObjectFile>(&file);
  if (bitcode || file.isWasm()) {
    if (symbol.Is(SF_Executable)) return 't';
    bool is_apple =
        bitcode &&
        llvm::Triple(bitcode->getTargetTriple()).isOSBinFormatMachO();
    return is_apple && symbol.Is(SF_Const) ? 's' : 'd';
  }
  if (file.isMachO() && symbol.Is(SF_FormatSpecific)) return '-';
  if (file.isMachO() && symbol.Is(SF_Indirect)) return 'i';

  auto* code = llvm::dyn_cast<object::ObjectFile>(&file);
  if (!code) return '?';
  auto found = llvm::expectedToOptional(object::SymbolRef(entry).getSection());
  if (!found || *found == code->section_end()) {
    return file.isCOFF() && symbol.Is(SF_FormatSpecific) ? 'n' : '?';
  }
  const object::SectionRef& section = **found;
  if (auto* coff = llvm::dyn_cast<object::COFFObjectFile>(code)) {
    return CoffLetter(*coff, section);
  }
  if (auto* mach_o = llvm::dyn_cast<object::MachOObjectFile>(code)) {
    return MachOLetter(*mach_o, section);
  }
  return file.isELF() ? ElfLetter(section) : '?';
}

char Letter(const object::SymbolicFile& file, object::BasicSymbolRef entry,
            const Symbol& symbol) {
  uint8_t type = llvm::ELF::STT_NOTYPE;
  if (file.isELF()) {
    object::ELFSymbolRef elf(entry);
    if (elf.getBinding() == llvm::ELF::STB_GNU_UNIQUE) return 'u';
    type = elf.getELFType();
  }
  bool is_weak = symbol.Is(SF_Weak) && !file.isMachO();
  bool is_object = type == llvm::ELF::STT_OBJECT;
  if (symbol.Is(SF_Undefined)) return !is_weak ? 'U' : is_object ? 'v' : 'w';
  if (type == llvm::ELF::STT_GNU_IFUNC) return 'i';
  if (is_weak) return is_object ? 'V' : 'W';
  if (symbol.Is(SF_Common)) return 'C';
  char letter = PlaceLetter(file, entry, symbol);
  return symbol.Is(SF_Global) ? llvm::toUpper(letter) : letter;
}

llvm::Expected<Symbol> ReadSymbol(const object::SymbolicFile& file,
                                  object::BasicSymbolRef entry) {
  Symbol symbol;
  llvm::raw_string_ostream name(symbol.name);
  if (auto error = entry.printName(name)) return error;
  if (auto error = entry.getFlags().moveInto(symbol.flags)) return error;
  if (file.isObject()) {
    auto address = object::SymbolRef(entry).getAddress();
    if (!address) return address.takeError();
    symbol.address = *address;
  }
  if (file.isELF()) symbol.size = object::ELFSymbolRef(entry).getSize();
  if (auto* wasm = llvm::dyn_cast<object::WasmObjectFile>(&file)) {
    symbol.size = wasm->getSymbolSize(entry);
  }
  symbol.letter = Letter(file, entry, symbol);
  return symbol;
}

}  // namespace

llvm::Expected<std::vector<Symbol>> ReadSymbols(
    const object::SymbolicFile& file, bool dynamic) {
  object::SymbolicFile::basic_symbol_iterator_range entries = file.symbols();
  std::vector<object::VersionEntry> versions;
  if (dynamic) {
    auto* elf = llvm::dyn_cast<object::ELFObjectFileBase>(&file);
    if (!elf) return Failure("only ELF files have the dynamic symbols of `-D`");
    entries = elf->getDynamicSymbolIterators();
    if (auto error = elf->readDynsymVersions().moveInto(versions)) return error;
  }

  std::vector<Symbol> symbols;
  for (object::BasicSymbolRef entry : entries) {
    auto symbol = ReadSymbol(file, entry);
    if (!symbol) return symbol.takeError();
    if (size_t i = symbols.size();
        i < versions.size() && !versions[i].Name.empty()) {
      symbol->name += (versions[i].IsVerDef ? "@@" : "@") + versions[i].Name;
    }
    symbols.push_back(std::move(*symbol));
  }
  return symbols;
}

}  // namespace refract::binutils
