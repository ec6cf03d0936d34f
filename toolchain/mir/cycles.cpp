#include "toolchain/mir/cycles.h"

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace refract::mir {
namespace {

struct TypeNode {
  Type* type = nullptr;
  std::vector<const TypeNode*> parts;
};

}  // namespace
}  // namespace refract::mir

template <>
struct llvm::GraphTraits<const refract::mir::TypeNode*> {
  using NodeRef = const refract::mir::TypeNode*;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static auto child_begin(NodeRef node) { return node->parts.begin(); }
  static auto child_end(NodeRef node) { return node->parts.end(); }
};

namespace refract::mir {
namespace {

/// A node for each type, and then a root that leads to them all.
std::vector<TypeNode> GraphOf(Module& module) {
  std::vector<TypeNode> nodes(module.types.size() + 1);
  llvm::DenseMap<const Type*, const TypeNode*> by_type;
  llvm::DenseMap<const Type*, const TypeNode*> vecs;
  for (auto [type, node] : llvm::zip(module.types, nodes)) {
    node.type = &type;
    by_type[&type] = &node;
    if (type.kind == TypeKind::kVec) vecs[type.element] = &node;
    nodes.back().parts.push_back(&node);
  }
  for (TypeNode& node : llvm::drop_end(nodes)) {
    const Type& type = *node.type;
    if (type.is_handle) continue;
    auto add = [&](const Type& part) {
      node.parts.push_back(by_type.at(&Referent(part)));
    };
    for (const Field& field : type.fields) {
      add(MayPointIntoOwner(type, field) ? type : *field.type);
    }
    for (const Variant& variant : type.variants) {
      for (const Field& field : variant.fields) add(*field.type);
    }
    if (type.kind == TypeKind::kSlice) {
      node.parts.push_back(vecs.at(type.element));
    } else if (type.kind == TypeKind::kVec || type.kind == TypeKind::kView) {
      add(*type.element);
    }
  }
  return nodes;
}

}  // namespace

void GroupCycles(Module& module) {
  const std::vector<TypeNode> nodes = GraphOf(module);
  auto can_change = [](const TypeNode* node) {
    return node->type->kind == TypeKind::kObject ||
           node->type->kind == TypeKind::kVec;
  };
  uint32_t count = 0;
  for (auto group = llvm::scc_begin(&nodes.back()); !group.isAtEnd(); ++group) {
    if (!group.hasCycle() || llvm::none_of(*group, can_change)) continue;
    ++count;
    for (const TypeNode* node : *group) node->type->cycle_group = count;
  }
  // Whether or not a slice is on a cycle itself, it is a reference to a vector.
  for (const TypeNode& node : llvm::drop_end(nodes)) {
    if (node.type->kind == TypeKind::kSlice) {
      node.type->cycle_group = node.parts.front()->type->cycle_group;
    }
  }
}

const Type& Referent(const Type& type) {
  const Type* referent = &type;
  while (referent->kind == TypeKind::kOptional) referent = referent->element;
  return *referent;
}

bool MayPointIntoOwner(const Type& owner, const Field& field) {
  const Type& wanted = Referent(*field.type);
  if (field.embedded || wanted.kind != TypeKind::kFlat) return false;
  llvm::SmallSetVector<const Type*, 8> inside;
  inside.insert(&owner);
  // The list grows on the way.
  for (size_t next = 0; next < inside.size(); ++next) {
    for (const Field& part : inside[next]->fields) {
      if (part.embedded) inside.insert(part.type);
    }
  }
  return inside.contains(&wanted);
}

}  // namespace refract::mir
