#include "toolchain/driver/explain.h"

#include <set>
#include <string>
#include <tuple>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "toolchain/mir/effects.h"

namespace refract::driver {
namespace {

std::string CauseOf(const mir::Escape& escape) {
  switch (escape.kind) {
    using enum mir::Escape::Kind;
    case kStored:
      return "it is stored in another object or in a global";
    case kWrapped:
      return "an optional or a slice takes it over";
    case kPassed:
      return llvm::formatv("it is passed to `{0}`, which may keep it",
                           escape.callee->name);
    case kExposed:
      return "its address is taken, or it is passed as a `dyn`";
    case kReturned:
      return "it is returned";
    case kShared:
      return "a second owner refers to it";
    case kMixed:
      return "its variable may also hold an object from elsewhere";
    case kMoved:
      return "it is assigned to another variable, and its size may vary";
    case kTooLarge:
      return "the stack frame has no room for it";
  }
  llvm_unreachable("unknown kind of escape");
}

std::string OnHeap(const mir::Site& site, const SourceManager& sources) {
  std::string text = site.instr->storage == mir::Storage::kRecycled
                         ? "heap, in the block just released if that is free: "
                         : "heap: ";
  text += CauseOf(*site.escape);
  Span where = site.escape->span;
  if (where.file == site.instr->span.file) {
    text += llvm::formatv(" (line {0})", sources.Locate(where).line);
  }
  return text;
}

std::string FromLibrary(const mir::Site& site) {
  return llvm::formatv(
      site.type().kind == mir::TypeKind::kString
          ? "inline up to 12 bytes, else heap: it comes from `{0}`"
          : "heap: it comes from `{0}`",
      site.instr->callee->name);
}

std::string Verdict(const mir::Site& site, const lower::AllocationTrace& trace,
                    const SourceManager& sources) {
  if (!mir::MakesObject(*site.function, *site.instr)) return FromLibrary(site);
  std::string text;
  if (!site.escape) {
    text = llvm::formatv(site.is_result
                             ? "caller's place: `{0}` returns it by value"
                             : "stack: it does not outlive `{0}`",
                         site.function->name);
  } else if (trace.StillAllocates(*site.instr)) {
    text = OnHeap(site, sources);
  } else {
    text = "registers: inlining shows that it needs no block";
  }
  if (site.type().kind == mir::TypeKind::kVec) {
    text += "; its elements are in a buffer on the heap";
  }
  return text;
}

}  // namespace

void Explain(llvm::ArrayRef<mir::Site> sites,
             const lower::AllocationTrace& trace, const SourceManager& sources,
             llvm::raw_ostream& out) {
  std::set<std::tuple<llvm::StringRef, uint32_t, uint32_t, std::string>> lines;
  for (const mir::Site& site : sites) {
    Position at = sources.Locate(site.instr->span);
    lines.emplace(at.path, at.line, at.column,
                  llvm::formatv("`{0}`: {1}", site.type().name,
                                Verdict(site, trace, sources)));
  }
  for (const auto& [path, line, column, text] : lines) {
    out << path << ':' << line << ':' << column << ": " << text << '\n';
  }
}

}  // namespace refract::driver
