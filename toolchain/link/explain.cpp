// LLD has no interface for its faults but its log. A message there is a line
// such as "ld.lld: error: undefined symbol: f", then lines of detail that start
// with ">>>". All four drivers use the same words, but WebAssembly's puts a
// file's name before them and repeats a message for each use of the symbol.

#include "toolchain/link/explain.h"

#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace refract::link {
namespace {

enum class Fault : uint8_t { kUndefined, kDuplicate, kSignature };

struct SymbolFault {
  Fault fault;
  llvm::StringRef symbol;
};

std::optional<SymbolFault> ParseSymbolFault(llvm::StringRef line,
                                            const targets::Target& target) {
  static constexpr std::pair<llvm::StringLiteral, Fault> kPhrases[] = {
      {": undefined symbol: ", Fault::kUndefined},
      {": undefined hidden symbol: ", Fault::kUndefined},
      {": duplicate symbol: ", Fault::kDuplicate},
      // Only a warning to LLD, which replaces the call with a trap.
      {": function signature mismatch: ", Fault::kSignature},
  };
  for (const auto& [phrase, fault] : kPhrases) {
    llvm::StringRef symbol = line.rsplit(phrase).second;
    if (symbol.empty()) continue;
    symbol.consume_front("__declspec(dllimport) ");
    if (target.object_format == targets::ObjectFormat::kMachO) {
      symbol.consume_front("_");
    }
    return SymbolFault{fault, symbol};
  }
  return std::nullopt;
}

/// Where the program declares each symbol that it shares with foreign code.
llvm::StringMap<Span> FindDeclarations(const mir::Module& module) {
  llvm::StringMap<Span> spans;
  auto add_all = [&](const auto& items) {
    for (const auto& item : items) {
      if (item.linkage == mir::Linkage::kForeign ||
          item.linkage == mir::Linkage::kExported) {
        spans.try_emplace(item.symbol, item.span);
      }
    }
  };
  add_all(module.functions);
  add_all(module.globals);
  return spans;
}

void Report(SymbolFault found, Span span, const targets::Target& target,
            Diagnostics& diagnostics) {
  switch (found.fault) {
    case Fault::kUndefined:
      diagnostics
          .Error(kLinkFailed, span,
                 "nothing defines the foreign symbol `{0}` on `{1}`",
                 found.symbol, target.name)
          .Note({},
                target.is_freestanding
                    ? "a freestanding program has no C library; define it with "
                      "`export`, or in C or assembly"
                : span.IsValid()
                    ? "an `extern` must name something in the target's C "
                      "library, or in the C or the libraries that the build is "
                      "given; check its spelling, and that this system has it"
                    : "C or a library in this build needs it, so add the "
                      "source or the library that defines it; if there is "
                      "none, the sysroot or the SDK is incomplete");
      return;
    case Fault::kDuplicate:
      diagnostics
          .Error(kLinkFailed, span,
                 "the symbol `{0}` is defined twice on `{1}`", found.symbol,
                 target.name)
          .Note({},
                "two of the program, its C, its libraries, the runtime and the "
                "C library define it; rename yours");
      return;
    case Fault::kSignature:
      diagnostics
          .Error(kLinkFailed, span,
                 "the foreign function `{0}` has another signature on `{1}`",
                 found.symbol, target.name)
          .Note({},
                "this target can call a function only if the parameters and "
                "the result have the sizes that they have in C");
      return;
  }
}

}  // namespace

void Explain(const LldResult& result, const mir::Module& module,
             const targets::Target& target, Diagnostics& diagnostics) {
  if (result.succeeded && result.log.empty()) return;

  llvm::StringMap<Span> declarations = FindDeclarations(module);
  std::set<llvm::StringRef> reported;
  for (llvm::StringRef line : llvm::split(result.log, '\n')) {
    llvm::StringRef entry = line.split("cannot find entry symbol ").second;
    if (!entry.empty()) {
      diagnostics
          .Warning(kLinkFailed, {}, "nothing defines the entry symbol `{0}`",
                   entry.split(';').first)
          .Note({},
                "export it, or name another with a linker script's `ENTRY`");
    }
    std::optional<SymbolFault> found = ParseSymbolFault(line, target);
    if (found && reported.insert(found->symbol).second) {
      Report(*found, declarations.lookup(found->symbol), target, diagnostics);
    }
  }
  if (result.succeeded || !reported.empty()) return;

  // The source is not at fault: an argument is wrong, a disk is full, or a
  // library is damaged.
  Diagnostic& error = diagnostics.Error(
      kLinkFailed, {}, "cannot link the program for `{0}`", target.name);
  for (llvm::StringRef line : llvm::split(result.log, '\n')) {
    llvm::StringRef cause = line.split(": error: ").second;
    if (!cause.empty()) error.Note({}, "{0}", cause);
  }
  if (error.notes.empty()) {
    error.Note({},
               "the linker gave no reason; unless the disk is full, this is a "
               "fault of Refract");
  }
}

}  // namespace refract::link
