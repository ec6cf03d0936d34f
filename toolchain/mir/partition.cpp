#include "toolchain/mir/partition.h"

#include <algorithm>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "toolchain/mir/call_graph.h"

namespace refract::mir {
namespace {

// In instructions. A line of source has about five.
constexpr size_t kSmallestPart = 25'000;
constexpr size_t kLargestCopy = 120;
/// Each part declares every global and method table.
constexpr size_t kMostParts = 32;

size_t SizeOf(const Function& function) {
  size_t size = 0;
  for (const Block& block : function.blocks) size += block.instrs.size() + 1;
  return size;
}

/// Gives each part a run of functions, in an order that keeps callers and
/// callees together.
std::vector<Part> Distribute(const Module& module, const CallGraph& graph,
                             size_t total, size_t count) {
  std::vector<Part> parts(count);
  size_t done = 0;
  for (FunctionId id : graph.CalleesFirst()) {
    const Function& function = module.functions[id];
    if (function.blocks.empty()) continue;
    parts[done * count / total].defined.push_back(&function);
    done += SizeOf(function);
  }
  std::erase_if(parts, [](const Part& part) { return part.defined.empty(); });
  return parts;
}

/// `visit` may define more functions, whose callees it is then shown too.
void ForEachCallee(const Part& part,
                   llvm::function_ref<void(const Function&)> visit) {
  for (size_t next = 0; next < part.defined.size();) {
    for (const Block& block : part.defined[next++]->blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.op == Op::kCall) visit(*instr.callee);
      }
    }
  }
}

/// Declares what `part` refers to, or copies it while that costs at most `room`
/// instructions in all.
void Complete(Part& part, llvm::ArrayRef<const Function*> addressed,
              const CallGraph& graph, llvm::ArrayRef<size_t> sizes,
              size_t room) {
  llvm::DenseSet<const Function*> known(llvm::from_range, part.defined);
  for (const Function* function : addressed) {
    if (known.insert(function).second) part.declared.push_back(function);
  }
  auto add = [&](const Function& callee) {
    if (!known.insert(&callee).second) return;
    size_t size = sizes[graph.IdOf(callee)];
    if (callee.linkage == Linkage::kInternal &&
        size <= std::min(room, kLargestCopy)) {
      room -= size;
      part.defined.push_back(&callee);
    } else {
      part.declared.push_back(&callee);
    }
  };
  ForEachCallee(part, add);
}

/// The functions that static data refers to.
llvm::SetVector<const Function*> AddressedIn(const Module& module) {
  llvm::SetVector<const Function*> addressed;
  for (const MethodTable& table : module.method_tables) {
    addressed.insert_range(table);
  }
  for (const Constant& constant : module.constants) {
    if (constant.function != nullptr) addressed.insert(constant.function);
  }
  return addressed;
}

}  // namespace

Part WholeOf(const Module& module) {
  Part whole;
  for (const Function& function : module.functions) {
    if (!function.blocks.empty()) {
      whole.defined.push_back(&function);
    } else if (function.linkage != Linkage::kInternal) {
      whole.declared.push_back(&function);
    }
  }
  return whole;
}

Part PartOfStandard(const Module& module, bool extensions) {
  Part part;
  part.is_first = !extensions;
  part.is_only = false;
  llvm::DenseSet<const Function*> known;
  auto add = [&](const Function& function) {
    if (!known.insert(&function).second) return;
    bool is_own = function.linkage == Linkage::kLibrary
                      ? function.is_extension == extensions
                      : !function.blocks.empty();
    (is_own ? part.defined : part.declared).push_back(&function);
  };
  for (const Function& function : module.functions) {
    if (function.linkage == Linkage::kLibrary &&
        function.is_extension == extensions) {
      add(function);
    }
  }
  for (const Function* function : AddressedIn(module)) add(*function);
  ForEachCallee(part, add);
  return part;
}

std::vector<Part> Partition(const Module& module, bool for_inlining) {
  std::vector<size_t> sizes;
  size_t total = 0;
  for (const Function& function : module.functions) {
    total += sizes.emplace_back(SizeOf(function));
  }
  // An even number keeps two processors equally busy.
  size_t count = std::min(total / kSmallestPart, kMostParts) & ~size_t{1};
  // Assembly may name a label that only its own object sees.
  if (count == 0 || !module.assemblies.empty() ||
      !module.top_level_assembly.empty()) {
    return {WholeOf(module)};
  }

  CallGraph graph(module);
  std::vector<Part> parts = Distribute(module, graph, total, count);
  std::vector<Part*> homes(sizes.size());
  for (Part& part : parts) {
    for (const Function* own : part.defined) homes[graph.IdOf(*own)] = &part;
  }
  llvm::SetVector<const Function*> addressed = AddressedIn(module);
  for (Part& part : parts) {
    part.is_first = &part == &parts.front();
    part.is_only = parts.size() == 1;
    Complete(part, addressed.getArrayRef(), graph, sizes,
             for_inlining ? total / count / 2 : 0);
    for (const Function* function : part.declared) {
      if (function->linkage != Linkage::kInternal) continue;
      FunctionId id = graph.IdOf(*function);
      part.shared[function] = homes[id]->shared[function] = id;
    }
  }
  return parts;
}

}  // namespace refract::mir
