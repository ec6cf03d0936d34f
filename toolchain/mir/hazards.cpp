#include "toolchain/mir/hazards.h"

#include <bit>
#include <numeric>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace refract::mir {
namespace {

constexpr HazardMask kEverything = ~HazardMask{0};
constexpr unsigned kAssignedBits = 63;
constexpr HazardMask kOtherLocations = HazardMask{1} << kAssignedBits;
constexpr size_t kLongestList = 32;

}  // namespace

Hazards::Hazards(const Module& module) : nodes_(kForeignCode + 1) {
  for (const Function& function : module.functions) {
    node_ids_[&function] = nodes_.size();
    nodes_.emplace_back();
  }
  // A method or a callback may belong to code that is not seen here.
  if (!module.is_whole_program) {
    nodes_[kAnyMethod].changes = kEverything;
    nodes_[kForeignCode].changes = kEverything;
  }
  // While a callback waits in foreign code, another thread may do anything.
  if (module.has_callbacks) nodes_[kForeignCode].changes = kEverything;
  for (const MethodTable& table : module.method_tables) {
    for (const Function* method : table) {
      nodes_[node_ids_.at(method)].callers.push_back(kAnyMethod);
    }
  }

  for (const Function& function : module.functions) {
    NodeId id = node_ids_.at(&function);
    if (function.linkage == Linkage::kForeign) {
      nodes_[kForeignCode].callers.push_back(id);
    } else if (function.linkage == Linkage::kImported) {
      SummariseImported(module, function);
    } else {
      Summarise(function);
    }
  }
  Propagate();
}

HazardMask Hazards::Of(Location location) const {
  return bits_.lookup_or(location, kOtherLocations);
}

HazardMask Hazards::Of(const Function& function) const {
  return nodes_[node_ids_.at(&function)].changes;
}

HazardMask Hazards::Of(const Function& function, const Instr& instr) const {
  if (instr.op == Op::kCall) return Of(*instr.callee);
  if (instr.op == Op::kCallDyn) return nodes_[kAnyMethod].changes;
  if (instr.op == Op::kAssembly) return nodes_[kForeignCode].changes;
  std::optional<Location> location = LocationChanged(function, instr);
  return location ? Of(*location) : 0;
}

std::optional<std::vector<Location>> Hazards::List(
    const Function& function) const {
  HazardMask mask = Of(function);
  if ((mask & kOtherLocations) != 0) return std::nullopt;
  std::vector<Location> listed;
  for (; mask != 0; mask &= mask - 1) {
    llvm::ArrayRef<Location> more = locations_[std::countr_zero(mask)];
    if (listed.size() + more.size() > kLongestList) return std::nullopt;
    llvm::append_range(listed, more);
  }
  return listed;
}

void Hazards::Summarise(const Function& function) {
  NodeId id = node_ids_.at(&function);
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::kCall) {
        nodes_[node_ids_.at(instr.callee)].callers.push_back(id);
      } else if (instr.op == Op::kCallDyn) {
        nodes_[kAnyMethod].callers.push_back(id);
      } else if (instr.op == Op::kAssembly) {
        nodes_[kForeignCode].callers.push_back(id);
      } else if (auto location = LocationChanged(function, instr)) {
        nodes_[id].changes |= Assign(*location);
      }
    }
  }
}

void Hazards::SummariseImported(const Module& module,
                                const Function& function) {
  NodeId id = node_ids_.at(&function);
  HazardMask& changes = nodes_[id].changes;
  for (Location location : function.changed) changes |= Assign(location);
  if (function.drops == Drops::kAny) changes = kEverything;
  if (function.drops != Drops::kByTypes) return;

  nodes_[kForeignCode].callers.push_back(id);
  llvm::SetVector<const Type*> types;
  for (const Param& param : function.params) types.insert(param.type);
  for (const Global& global : module.globals) {
    if (global.linkage != Linkage::kImported || global.is_constant) continue;
    if (global.type->is_counted) changes |= Assign(GlobalLocation(global));
    types.insert(global.type);
  }

  for (size_t next = 0; next < types.size(); ++next) {
    const Type& type = *types[next];
    if (type.kind == TypeKind::kDyn) nodes_[kAnyMethod].callers.push_back(id);
    if (!type.is_counted) continue;
    if (type.element) types.insert(type.element);
    for (const Variant& variant : type.variants) {
      for (const Field& field : variant.fields) types.insert(field.type);
    }
    for (auto [index, field] : llvm::enumerate(type.fields)) {
      if (!field.type->is_counted || field.embedded) continue;
      changes |= Assign(FieldLocation(type, index));
      types.insert(field.type);
    }
    if (type.kind == TypeKind::kVec || type.kind == TypeKind::kView ||
        type.kind == TypeKind::kSlice) {
      changes |= Assign(ElementLocation(type));
    }
  }
}

HazardMask Hazards::Assign(Location location) {
  size_t bit = bits_.size() % kAssignedBits;
  auto [entry, is_new] = bits_.try_emplace(location, HazardMask{1} << bit);
  if (is_new) locations_[bit].push_back(location);
  return entry->second;
}

// A mask grows at most 64 times, so this is linear in the calls.
void Hazards::Propagate() {
  std::vector<NodeId> changed(nodes_.size());
  std::iota(changed.begin(), changed.end(), 0);
  while (!changed.empty()) {
    const Node& callee = nodes_[changed.back()];
    changed.pop_back();
    for (NodeId caller : callee.callers) {
      if ((callee.changes & ~nodes_[caller].changes) == 0) continue;
      nodes_[caller].changes |= callee.changes;
      changed.push_back(caller);
    }
  }
}

}  // namespace refract::mir
