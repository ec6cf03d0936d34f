#include "toolchain/mir/summaries.h"

#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace refract::mir {

std::string WriteSummaries(const Module& module) {
  std::string lines;
  llvm::raw_string_ostream out(lines);
  for (const Function& function : module.functions) {
    if (function.linkage != Linkage::kLibrary) continue;
    out << function.symbol << '\t';
    for (const Param& param : function.params) {
      out << (param.may_escape ? 'e' : '-');
    }
    out << (function.drops == Drops::kListed ? "\t" : "\t?");
    llvm::interleave(
        function.changed, out,
        [&](Location location) { out.write_hex(location); }, ",");
    out << '\n';
  }
  return lines;
}

void Summaries::Add(llvm::StringRef lines) {
  for (llvm::StringRef line : llvm::split(lines, '\n')) {
    auto [symbol, fields] = line.split('\t');
    if (!fields.empty()) fields_[symbol] = fields;
  }
}

void Summaries::Apply(Function& function) const {
  auto found = fields_.find(function.symbol);
  if (found == fields_.end()) return;
  auto [params, locations] = llvm::StringRef(found->second).split('\t');
  for (auto [param, mark] : llvm::zip(function.params, params)) {
    param.may_escape = mark != '-';
  }

  std::vector<Location> changed;
  while (!locations.empty()) {
    if (locations.consumeInteger(16, changed.emplace_back())) return;
    locations.consume_front(",");
  }
  function.drops = Drops::kListed;
  function.changed = std::move(changed);
}

}  // namespace refract::mir
