// `objcopy` and `strip`, which share most options but not all their letters.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/CRC.h"
#include "toolchain/binutils/archive.h"
#include "toolchain/binutils/command_line.h"
#include "toolchain/binutils/files.h"
#include "toolchain/binutils/rewrite.h"
#include "toolchain/binutils/tools.h"

namespace refract::binutils {
namespace {

namespace objcopy = llvm::objcopy;
using objcopy::FileFormat;
using objcopy::NameMatcher;

struct BfdFormat {
  FileFormat format = FileFormat::ELF;
  uint16_t machine = llvm::ELF::EM_NONE;
  bool is_64_bit = false;
};

constexpr Choice<BfdFormat> kBfdFormats[] = {
    {"binary", {.format = FileFormat::Binary}},
    {"ihex", {.format = FileFormat::IHex}},
    {"srec", {.format = FileFormat::SREC}},
    {"elf32-i386", {.machine = llvm::ELF::EM_386}},
    {"elf32-littlearm", {.machine = llvm::ELF::EM_ARM}},
    {"elf32-littleriscv", {.machine = llvm::ELF::EM_RISCV}},
    {"elf64-littleaarch64",
     {.machine = llvm::ELF::EM_AARCH64, .is_64_bit = true}},
    {"elf64-littleriscv", {.machine = llvm::ELF::EM_RISCV, .is_64_bit = true}},
    {"elf64-x86-64", {.machine = llvm::ELF::EM_X86_64, .is_64_bit = true}}};

constexpr Choice<objcopy::SectionFlag> kSectionFlags[] = {
    {"alloc", objcopy::SecAlloc},       {"code", objcopy::SecCode},
    {"contents", objcopy::SecContents}, {"data", objcopy::SecData},
    {"debug", objcopy::SecDebug},       {"exclude", objcopy::SecExclude},
    {"load", objcopy::SecLoad},         {"merge", objcopy::SecMerge},
    {"noload", objcopy::SecNoload},     {"readonly", objcopy::SecReadonly},
    {"rom", objcopy::SecRom},           {"share", objcopy::SecShare},
    {"strings", objcopy::SecStrings}};

constexpr Choice<llvm::DebugCompressionType> kCompressions[] = {
    {"none", llvm::DebugCompressionType::None},
    {"zlib", llvm::DebugCompressionType::Zlib},
    {"zlib-gabi", llvm::DebugCompressionType::Zlib},
    {"zstd", llvm::DebugCompressionType::Zstd}};

llvm::Error ReadSectionFlags(llvm::StringRef list, objcopy::SectionFlag& all) {
  all = objcopy::SecNone;
  for (llvm::StringRef name : llvm::split(list, ',')) {
    objcopy::SectionFlag flag = objcopy::SecNone;
    if (auto error = Choose(name.lower(), kSectionFlags, flag)) return error;
    all = static_cast<objcopy::SectionFlag>(unsigned{all} | unsigned{flag});
  }
  return llvm::Error::success();
}

llvm::Error AddPattern(NameMatcher& matcher, llvm::StringRef pattern,
                       objcopy::MatchStyle style) {
  return matcher.addMatcher(objcopy::NameOrPattern::create(
      pattern, style, [](llvm::Error error) { return error; }));
}

/// Declares options on a command line, and gathers what they ask for.
class Options {
 public:
  explicit Options(CommandLine& line) : line_(line) {}

  void DeclareForStrip();
  void DeclareForObjcopy();

  /// What was asked for, once the whole command line has been read.
  llvm::Expected<Rewrite&> Finish();

 private:
  using Text = llvm::StringRef;
  using OneValue = std::function<llvm::Error(Text)>;
  using TwoValues = std::function<llvm::Error(Text, Text)>;

  void DeclareShared();
  void DeclareSections();
  void DeclareSymbols();
  void DeclareFormats();

  /// The value is empty for an option that has none.
  void Add(Text spelling, Formats formats, Text help, OneValue action) {
    line_.Add(spelling, help,
              [this, formats, action = std::move(action)](Words values) {
                rewrite_.uses.push_back({line_.current_option(), formats});
                return action(values.empty() ? "" : values.front());
              });
  }

  template <typename T>
  void Set(Text spelling, Formats formats, Text help, T& setting, T value) {
    Add(spelling, formats, help, [&setting, value](Text) {
      setting = value;
      return llvm::Error::success();
    });
  }

  /// An option whose value is `LEFT=RIGHT`.
  void AddPair(Text spelling, Formats formats, Text help, TwoValues action) {
    Add(spelling, formats, help,
        [spelling, action = std::move(action)](Text value) {
          auto [left, right] = value.split('=');
          if (!left.empty() && !right.empty()) return action(left, right);
          return Failure("`" + value + "` is not " +
                         spelling.rsplit(' ').second);
        });
  }

  /// An option whose file has a value on each line, and comments after `#`.
  void AddList(Text spelling, Formats formats, Text help, OneValue action) {
    Add(spelling, formats, help,
        [this, action = std::move(action)](Text path) -> llvm::Error {
          auto file = ReadFile(path);
          if (!file) return file.takeError();
          for (Text line :
               llvm::split(line_.Save((*file)->getBuffer()), '\n')) {
            line = line.split('#').first.trim();
            if (line.empty()) continue;
            if (auto error = action(line)) return error;
          }
          return llvm::Error::success();
        });
  }

  static OneValue SectionsInto(NameMatcher& matcher) {
    return [&matcher](Text pattern) {
      return AddPattern(matcher, pattern, objcopy::MatchStyle::Wildcard);
    };
  }

  OneValue SymbolsInto(NameMatcher& matcher) {
    return [this, &matcher](Text name) {
      symbols_.emplace_back(&matcher, name);
      return llvm::Error::success();
    };
  }

  static TwoValues ContentsInto(
      llvm::SmallVectorImpl<objcopy::NewSectionInfo>& sections) {
    return [&sections](Text name, Text path) -> llvm::Error {
      auto file = ReadFile(path);
      if (!file) return file.takeError();
      sections.emplace_back(name, std::move(*file));
      return llvm::Error::success();
    };
  }

  llvm::Error RenameSymbol(Text old_name, Text new_name) {
    if (common_.SymbolsToRename.try_emplace(old_name, new_name).second) {
      return llvm::Error::success();
    }
    return Failure("`" + old_name + "` is renamed twice");
  }

  CommandLine& line_;
  Rewrite rewrite_;
  objcopy::CommonConfig& common_ = rewrite_.config.Common;
  /// These wait for the end, since a later `-w` makes patterns of them.
  std::vector<std::pair<NameMatcher*, Text>> symbols_;
  objcopy::MatchStyle symbol_style_ = objcopy::MatchStyle::Literal;
};

void Options::DeclareShared() {
  Set("--strip-unneeded", kAllFormats, "Remove what linking does not need",
      common_.StripUnneeded, true);
  Set("-x --discard-all", kElf | kCoff | kMachO, "Remove local symbols",
      common_.DiscardMode, objcopy::DiscardType::All);
  Set("-X --discard-locals", kElf, "Remove the compiler's labels",
      common_.DiscardMode, objcopy::DiscardType::Locals);
  Set("--only-keep-debug", kElf | kCoff | kWasm,
      "Keep only what a debugger needs", common_.OnlyKeepDebug, true);
  Set("--strip-dwo", kElf, "Remove split DWARF's sections", common_.StripDWO,
      true);
  Add("-R --remove-section PATTERN", kAllFormats, "Remove these sections",
      SectionsInto(common_.ToRemove));
  Add("--keep-section PATTERN", kElf | kWasm, "Keep these sections",
      SectionsInto(common_.KeepSection));
  Add("-N --strip-symbol NAME", kElf | kCoff, "Remove this symbol",
      SymbolsInto(common_.SymbolsToRemove));
  Add("-K --keep-symbol NAME", kElf, "Keep this symbol",
      SymbolsInto(common_.SymbolsToKeep));
  Set("--keep-file-symbols", kElf, "Keep the names of source files",
      rewrite_.config.ELF.KeepFileSymbols, true);
  line_.Set("-w --wildcard", "Symbols' names are patterns too", symbol_style_,
            objcopy::MatchStyle::Wildcard);
  line_.Set("-p --preserve-dates", "Keep the file's date", rewrite_.keeps_date,
            true);
  AddDeterminismOptions(line_, common_.DeterministicArchives);
}

void Options::DeclareForStrip() {
  rewrite_.skips_other_members = true;
  Set("-s --strip-all", kAllFormats, "Remove all symbols (the default)",
      common_.StripAll, true);
  Set("-g -S -d --strip-debug", kAllFormats, "Remove debug information",
      common_.StripDebug, true);
  DeclareShared();
  Set("-u", kMachO, "Keep undefined symbols",
      rewrite_.config.MachO.KeepUndefined, true);
  line_.Accept("-r", "Keep symbols that dyld looks up (the default)");
}

void Options::DeclareForObjcopy() {
  Set("-S --strip-all", kAllFormats, "Remove all symbols", common_.StripAll,
      true);
  Set("-g --strip-debug", kAllFormats, "Remove debug information",
      common_.StripDebug, true);
  DeclareShared();
  DeclareSections();
  DeclareSymbols();
  DeclareFormats();
}

void Options::DeclareSections() {
  Add("-j --only-section PATTERN", kAllFormats, "Keep only these sections",
      SectionsInto(common_.OnlySection));
  AddPair("--add-section NAME=FILE", kAllFormats, "Add a section",
          ContentsInto(common_.AddSection));
  AddPair("--update-section NAME=FILE", kElf | kCoff | kMachO,
          "Replace a section's contents", ContentsInto(common_.UpdateSection));
  AddPair("--dump-section NAME=FILE", kAllFormats, "Write a section's contents",
          [this](Text name, Text path) {
            common_.DumpSection.push_back(line_.Save(name + "=" + path));
            return llvm::Error::success();
          });
  AddPair("--rename-section OLD=NEW[,FLAG...]", kElf, "Rename a section",
          [this](Text old_name, Text rest) -> llvm::Error {
            auto [new_name, flags] = rest.split(',');
            objcopy::SectionRename& rename = common_.SectionsToRename[old_name];
            rename = {old_name, new_name, std::nullopt};
            if (flags.empty()) return llvm::Error::success();
            return ReadSectionFlags(flags, rename.NewFlags.emplace());
          });
  AddPair("--set-section-flags NAME=FLAG,...", kElf | kCoff,
          "Set a section's flags", [this](Text name, Text flags) {
            objcopy::SectionFlagsUpdate& update = common_.SetSectionFlags[name];
            update.Name = name;
            return ReadSectionFlags(flags, update.NewFlags);
          });
  AddPair("--set-section-alignment NAME=BYTES", kElf,
          "Set a section's alignment", [this](Text name, Text bytes) {
            return ReadNumber(bytes, common_.SetSectionAlignment[name]);
          });
  Add("--add-gnu-debuglink FILE", kElf | kCoff,
      "Name the file that has the debug information",
      [this](Text path) -> llvm::Error {
        auto file = ReadFile(path);
        if (!file) return file.takeError();
        common_.AddGnuDebugLink = path;
        common_.GnuDebugLinkCRC32 =
            llvm::crc32(llvm::arrayRefFromStringRef((*file)->getBuffer()));
        return llvm::Error::success();
      });
  Add("--compress-debug-sections [=KIND]", kElf, "With zlib, or zstd",
      [this](Text kind) {
        return Choose(kind.empty() ? "zlib" : kind, kCompressions,
                      common_.CompressionType);
      });
  Set("--decompress-debug-sections", kElf, "Undo that",
      common_.DecompressDebugSections, true);
  Set("--extract-dwo", kElf, "Keep only split DWARF's sections",
      common_.ExtractDWO, true);
}

void Options::DeclareSymbols() {
  constexpr Text kListHelp = "The same for each line of the file";
  AddList("--strip-symbols FILE", kElf | kCoff, "Remove the symbols listed",
          SymbolsInto(common_.SymbolsToRemove));
  AddList("--keep-symbols FILE", kElf, "Keep the symbols listed",
          SymbolsInto(common_.SymbolsToKeep));
  Add("-L --localize-symbol NAME", kElf, "Make this symbol local",
      SymbolsInto(common_.SymbolsToLocalize));
  AddList("--localize-symbols FILE", kElf, kListHelp,
          SymbolsInto(common_.SymbolsToLocalize));
  Add("-G --keep-global-symbol NAME", kElf, "Make all other symbols local",
      SymbolsInto(common_.SymbolsToKeepGlobal));
  AddList("--keep-global-symbols FILE", kElf, kListHelp,
          SymbolsInto(common_.SymbolsToKeepGlobal));
  Add("--globalize-symbol NAME", kElf, "Make this symbol global",
      SymbolsInto(common_.SymbolsToGlobalize));
  AddList("--globalize-symbols FILE", kElf, kListHelp,
          SymbolsInto(common_.SymbolsToGlobalize));
  Add("-W --weaken-symbol NAME", kElf | kMachO, "Make this symbol weak",
      SymbolsInto(common_.SymbolsToWeaken));
  AddList("--weaken-symbols FILE", kElf | kMachO, kListHelp,
          SymbolsInto(common_.SymbolsToWeaken));
  AddPair("--redefine-sym OLD=NEW", kElf | kCoff | kMachO, "Rename a symbol",
          [this](Text old_name, Text new_name) {
            return RenameSymbol(old_name, new_name);
          });
  AddList("--redefine-syms FILE", kElf | kCoff | kMachO,
          "The same for each line `OLD NEW` of the file", [this](Text line) {
            auto [old_name, new_name] = llvm::getToken(line);
            if (new_name.empty())
              return Failure("`" + line + "` is not OLD NEW");
            return RenameSymbol(old_name, new_name.trim());
          });
  Set("--weaken", kElf | kMachO, "Make all global symbols weak", common_.Weaken,
      true);
  Set("--localize-hidden", kElf, "Make hidden symbols local",
      rewrite_.config.ELF.LocalizeHidden, true);
  Add("--prefix-symbols TEXT", kElf, "Put this before every symbol's name",
      [this](Text prefix) {
        common_.SymbolsPrefix = prefix;
        return llvm::Error::success();
      });
}

void Options::DeclareFormats() {
  Add("-I --input-target FORMAT", kElf, "binary, ihex or an ELF format",
      [this](Text name) -> llvm::Error {
        BfdFormat input;
        if (auto error = Choose(name, kBfdFormats, input)) return error;
        if (input.format == FileFormat::SREC) {
          return Failure("srec can only be written");
        }
        common_.InputFormat = input.format;
        return llvm::Error::success();
      });
  Add("-O --output-target FORMAT", kElf,
      "binary, ihex, srec, or such as elf64-x86-64",
      [this](Text name) -> llvm::Error {
        BfdFormat output;
        if (auto error = Choose(name, kBfdFormats, output)) return error;
        common_.OutputFormat = output.format;
        common_.OutputArch.reset();
        if (output.format == FileFormat::ELF) {
          common_.OutputArch.emplace(output.machine, output.is_64_bit,
                                     /*IsLittle=*/true);
        }
        return llvm::Error::success();
      });
  line_.Accept("-B --binary-architecture NAME", "Implied by -O");
  Add("--gap-fill BYTE", kElf, "With -O binary, what lies between sections",
      [this](Text value) { return ReadNumber(value, common_.GapFill); });
  Add("--pad-to ADDRESS", kElf, "With -O binary, where the output ends",
      [this](Text value) { return ReadNumber(value, common_.PadTo); });
}

llvm::Expected<Rewrite&> Options::Finish() {
  for (auto [matcher, name] : symbols_) {
    if (auto error = AddPattern(*matcher, name, symbol_style_)) {
      return Concerning(name, std::move(error));
    }
  }
  if (common_.OutputFormat == FileFormat::Unspecified) {
    common_.OutputFormat = common_.InputFormat;
  }
  if ((common_.GapFill != 0 || common_.PadTo != 0) &&
      common_.OutputFormat != FileFormat::Binary) {
    return Failure("`--gap-fill` and `--pad-to` need `-O binary`");
  }
  return rewrite_;
}

}  // namespace

int Objcopy(const Invocation& invocation) {
  CommandLine line({.name = "objcopy", .usage = "[OPTION]... INPUT [OUTPUT]"});
  Options options(line);
  options.DeclareForObjcopy();
  return line.Run(invocation.words, [&](Words paths) -> llvm::Error {
    if (paths.empty() || paths.size() > 2) {
      return Failure("an input must be named, and at most one output");
    }
    auto rewrite = options.Finish();
    if (!rewrite) return rewrite.takeError();
    return RewriteFile(*rewrite, paths.front(), paths.back());
  });
}

int Strip(const Invocation& invocation) {
  CommandLine line({.name = "strip", .usage = "[OPTION]... FILE..."});
  Options options(line);
  options.DeclareForStrip();
  llvm::StringRef output;
  line.Store("-o FILE", "Write here, and leave the input", output);
  return line.Run(invocation.words, [&](Words paths) -> llvm::Error {
    if (paths.empty()) return Failure("a file must be named");
    if (paths.size() > 1 && !output.empty()) {
      return Failure("`-o` takes the result of one file only");
    }
    auto rewrite = options.Finish();
    if (!rewrite) return rewrite.takeError();
    objcopy::CommonConfig& common = rewrite->config.Common;
    common.StripAll |= !common.StripDebug && !common.StripUnneeded &&
                       !common.StripDWO && !common.OnlyKeepDebug &&
                       common.DiscardMode == objcopy::DiscardType::None &&
                       common.SymbolsToRemove.empty();
    llvm::Error errors = llvm::Error::success();
    for (llvm::StringRef path : paths) {
      errors = llvm::joinErrors(std::move(errors),
                                RewriteFile(*rewrite, path, output));
    }
    return errors;
  });
}

}  // namespace refract::binutils
