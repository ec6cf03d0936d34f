// `nm`: chooses, sorts and prints symbols, in llvm-nm's layout.

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/binutils/archive.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/symbols.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

namespace object = llvm::object;
using enum object::BasicSymbolRef::Flags;

enum class Format { kBsd, kPosix, kNames };
enum class Order { kName, kAddress, kSize, kFile };

constexpr Choice<Format> kFormats[] = {{"bsd", Format::kBsd},
                                       {"posix", Format::kPosix},
                                       {"just-symbols", Format::kNames}};
constexpr Choice<unsigned> kRadixes[] = {{"d", 10}, {"o", 8}, {"x", 16}};

struct Request {
  Format format = Format::kBsd;
  Order order = Order::kName;
  unsigned radix = 16;
  bool is_reversed = false;
  bool dynamic = false;
  bool all = false;
  bool only_external = false;
  bool only_defined = false;
  bool only_undefined = false;
  bool hides_weak = false;
  bool demangles = false;
  bool shows_file = false;
  bool shows_size = false;
  bool shows_index = false;
  bool is_quiet = false;
};

/// Where an object was found.
struct Origin {
  llvm::StringRef path;
  /// Its name in the archive at `path`, or empty.
  llvm::StringRef member;
  /// Of a slice of a universal file, or empty.
  std::string architecture;
  bool needs_heading = false;
};

class Lister {
 public:
  explicit Lister(const Request& request) : request_(request) {}

  llvm::Error List(llvm::MemoryBufferRef contents, const Origin& origin) {
    PrepareToReadSymbols(contents.getBuffer());
    auto binary = object::createBinary(contents, &context_);
    if (!binary) return binary.takeError();
    if (auto* file = llvm::dyn_cast<object::SymbolicFile>(binary->get())) {
      return ListObject(*file, origin);
    }
    if (auto* archive = llvm::dyn_cast<object::Archive>(binary->get())) {
      return ListArchive(*archive, origin);
    }
    auto* whole = llvm::dyn_cast<object::MachOUniversalBinary>(binary->get());
    if (!whole) return Failure("not an object or an archive");
    for (const auto& slice : whole->objects()) {
      llvm::MemoryBufferRef part(
          whole->getData().substr(slice.getOffset(), slice.getSize()),
          origin.path);
      if (auto error = List(part, {origin.path, origin.member,
                                   slice.getArchFlagName(), true})) {
        return error;
      }
    }
    return llvm::Error::success();
  }

 private:
  llvm::Error ListArchive(const object::Archive& archive, Origin origin) {
    if (request_.shows_index) {
      if (auto error = ListIndex(archive)) return error;
    }
    auto members = MembersOf(archive);
    if (!members) return members.takeError();
    origin.needs_heading = true;
    for (const Member& member : *members) {
      auto contents = ContentsOf(member);
      if (!contents) return Concerning(member.name, contents.takeError());
      if (!object::SymbolicFile::isSymbolicFile(
              llvm::identify_magic(contents->getBuffer()), &context_)) {
        continue;
      }
      origin.member = member.name;
      if (auto error = List(*contents, origin)) {
        return Concerning(member.name, std::move(error));
      }
    }
    return llvm::Error::success();
  }

  static llvm::Error ListIndex(const object::Archive& archive) {
    if (archive.symbols().empty()) return llvm::Error::success();
    llvm::outs() << "Archive map\n";
    for (const object::Archive::Symbol& symbol : archive.symbols()) {
      auto member = symbol.getMember();
      if (!member) return member.takeError();
      auto name = member->getName();
      if (!name) return name.takeError();
      llvm::outs() << symbol.getName() << " in " << *name << '\n';
    }
    llvm::outs() << '\n';
    return llvm::Error::success();
  }

  llvm::Error ListObject(const object::SymbolicFile& file,
                         const Origin& origin) const {
    auto symbols = ReadSymbols(file, request_.dynamic);
    if (!symbols) return symbols.takeError();

    std::string path = origin.path.str();
    std::string member = origin.member.str();
    std::string slice = origin.architecture.empty()
                            ? ""
                            : " (for architecture " + origin.architecture + ")";
    std::string name = member.empty() ? path : path + ":" + member;
    std::string prefix;
    if (request_.shows_file) {
      if (request_.format == Format::kPosix && !member.empty()) {
        name = path + "[" + member + "]";
      }
      prefix = name + slice + ": ";
    } else if (origin.needs_heading) {
      llvm::outs() << '\n'
                   << (member.empty() ? path : member) << slice << ":\n";
    }
    // A member with no symbols is ordinary; a whole file was likely stripped.
    if (symbols->empty() && member.empty() && !request_.is_quiet) {
      llvm::outs().flush();
      llvm::errs() << name << ": no symbols\n";
    }

    llvm::erase_if(*symbols, [&](const Symbol& each) { return !Wants(each); });
    Sort(*symbols);
    for (const Symbol& symbol : *symbols) {
      llvm::outs() << prefix;
      Print(symbol, file);
    }
    return llvm::Error::success();
  }

  bool Wants(const Symbol& symbol) const {
    if (symbol.Is(SF_FormatSpecific) && !request_.all) return false;
    if (symbol.Is(SF_Weak) && request_.hides_weak) return false;
    if (!symbol.Is(SF_Global) && request_.only_external) return false;
    return symbol.Is(SF_Undefined) ? !request_.only_defined
                                   : !request_.only_undefined;
  }

  void Sort(std::vector<Symbol>& symbols) const {
    if (request_.order == Order::kFile) return;
    auto key = [&](const Symbol& symbol) {
      std::pair<bool, uint64_t> first;
      if (request_.order == Order::kSize) first.second = symbol.size;
      if (request_.order == Order::kAddress) {
        first = {!symbol.Is(SF_Undefined), symbol.address};
      }
      return std::tuple(first, llvm::StringRef(symbol.name), symbol.size,
                        symbol.address);
    };
    llvm::stable_sort(symbols, [&](const Symbol& left, const Symbol& right) {
      return key(left) < key(right);
    });
    if (request_.is_reversed) std::ranges::reverse(symbols);
  }

  /// With zeros before it, to at least `width` digits.
  std::string Digits(uint64_t value, size_t width) const {
    std::string digits =
        llvm::toString(llvm::APInt(64, value), request_.radix, /*Signed=*/false,
                       /*formatAsCLiteral=*/false, /*UpperCase=*/false);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  }

  std::string NameOf(const Symbol& symbol) const {
    if (!request_.demangles) return symbol.name;
    size_t version = std::min(symbol.name.find('@'), symbol.name.size());
    // Microsoft's names start with `?` and are full of `@`.
    if (symbol.name.starts_with('?')) version = symbol.name.size();
    return llvm::demangle(symbol.name.substr(0, version)) +
           symbol.name.substr(version);
  }

  void Print(const Symbol& symbol, const object::SymbolicFile& file) const {
    llvm::raw_ostream& out = llvm::outs();
    // Apple's `nm -u` prints bare names, and scripts for it count on that.
    if (request_.format == Format::kNames ||
        (request_.format == Format::kBsd && request_.only_undefined &&
         file.isMachO())) {
      out << NameOf(symbol) << '\n';
      return;
    }
    size_t width = file.is64Bit() ? 16 : 8;
    bool is_posix = request_.format == Format::kPosix;
    std::string address = Digits(symbol.address, is_posix ? 0 : width);
    std::string size = Digits(symbol.size, is_posix ? 0 : width);
    if (!symbol.Is(SF_Undefined)) {
      if (file.isIR()) address.assign(width, '-');
    } else if (!is_posix) {
      address = size = std::string(width, ' ');
    }
    if (is_posix) {
      out << NameOf(symbol) << ' ' << symbol.letter << ' ' << address << ' '
          << size << '\n';
      return;
    }
    bool size_stands_alone =
        request_.order == Order::kSize && !request_.shows_size;
    out << (size_stands_alone ? size : address) << ' ';
    if (request_.shows_size) out << size << ' ';
    out << symbol.letter << ' ' << NameOf(symbol) << '\n';
  }

  const Request& request_;
  llvm::LLVMContext context_;
};

llvm::Error RunNm(const Request& request, Words paths) {
  constexpr llvm::StringRef kDefaultPath = "a.out";
  if (paths.empty()) paths = kDefaultPath;
  Lister lister(request);
  llvm::Error errors = llvm::Error::success();
  for (llvm::StringRef path : paths) {
    auto file = ReadFile(path);
    Origin origin = {.path = path, .needs_heading = paths.size() > 1};
    auto list = [&] { return lister.List(**file, origin); };
    errors = llvm::joinErrors(
        std::move(errors),
        file ? Concerning(path, SurviveDamage(list)) : file.takeError());
  }
  return errors;
}

}  // namespace

int Nm(const Invocation& invocation) {
  CommandLine line({.name = "nm", .usage = "[OPTION]... [FILE]..."});
  Request request;
  line.Set("-a --debug-syms", "Also symbols for debuggers", request.all, true);
  line.Set("-D --dynamic", "ELF's dynamic symbols", request.dynamic, true);
  line.Set("-g --extern-only", "Only global symbols", request.only_external,
           true);
  line.Set("-u --undefined-only", "Only undefined symbols",
           request.only_undefined, true);
  line.Set("-U --defined-only", "Only defined symbols", request.only_defined,
           true);
  line.Set("-W --no-weak", "No weak symbols", request.hides_weak, true);

  line.Set("-n -v --numeric-sort", "Sort by address", request.order,
           Order::kAddress);
  line.Set("--size-sort", "Sort by size", request.order, Order::kSize);
  line.Set("-p --no-sort", "Keep the file's order", request.order,
           Order::kFile);
  line.Set("-r --reverse-sort", "Sort backwards", request.is_reversed, true);

  line.Add("-f --format NAME", "bsd, posix or just-symbols", [&](Words values) {
    return Choose(values[0], kFormats, request.format);
  });
  line.Set("-B", "The format bsd (the default)", request.format, Format::kBsd);
  line.Set("-P --portability", "The format posix", request.format,
           Format::kPosix);
  line.Set("-j --just-symbols", "Names alone", request.format, Format::kNames);
  line.Add("-t --radix LETTER", "d, o or x", [&](Words values) {
    return Choose(values[0], kRadixes, request.radix);
  });
  line.Set("-A -o --print-file-name", "Start each line with the file",
           request.shows_file, true);
  line.Set("-C --demangle", "Decode C++ and Rust names", request.demangles,
           true);
  line.Set("--no-demangle", "Do not (the default)", request.demangles, false);
  line.Set("-S --print-size", "Print sizes", request.shows_size, true);
  line.Set("-s --print-armap", "Print an archive's index", request.shows_index,
           true);
  line.Set("--quiet", "Do not say that a file has no symbols", request.is_quiet,
           true);
  line.Accept("--with-symbol-versions", "Print versions with -D (the default)");
  line.Accept("--plugin FILE", "Not loaded: bitcode is read without one");
  return line.Run(invocation.words,
                  [&](Words paths) { return RunNm(request, paths); });
}

}  // namespace refract::binutils
