#include "toolchain/mir/hazards.h"

#include <numeric>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace refract::mir {
namespace {

constexpr HazardMask kEverything = ~HazardMask{0};
constexpr unsigned kAssignedBits = 63;
constexpr HazardMask kOtherLocations = HazardMask{1} << kAssignedBits;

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
  if (function.summary == Summary::kAny) changes = kEverything;
  if (function.summary != Summary::kByTypes) return;

  nodes_[kForeignCode].callers.push_back(id);
  llvm::SetVector<const Type*> types;
  for (const Param& param : function.params) types.insert(param.type);
  for (const Global& global : module.globals) {
    if (global.linkage != Linkage::kImported || global.is_constant) continue;
    if (global.type->is_counted) changes |= Assign({&global, 0});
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
  HazardMask next = HazardMask{1} << (bits_.size() % kAssignedBits);
  return bits_.try_emplace(location, next).first->second;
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
