#include "toolchain/mir/sites.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/effects.h"

namespace refract::mir {
namespace {

/// An optional is left out, since it is usually a part of an argument.
bool GetsFromLibrary(const Instr& instr) {
  return instr.op == Op::kCall && instr.callee->is_from_library &&
         instr.callee->result->is_counted &&
         instr.callee->result->kind != TypeKind::kOptional;
}

}  // namespace

std::vector<Site> FindSites(const Module& module, const Escapes& escapes) {
  std::vector<Site> sites;
  for (auto [id, function] : llvm::enumerate(module.functions)) {
    if (function.is_from_library || !function.span.IsValid()) continue;
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (MakesObject(function, instr)) {
          sites.push_back({&function, &instr,
                           escapes.WhyOnHeap(id, instr.result),
                           escapes.IsReturned(id, instr.result)});
        } else if (GetsFromLibrary(instr)) {
          sites.push_back({.function = &function, .instr = &instr});
        }
      }
    }
  }
  return sites;
}

}  // namespace refract::mir
